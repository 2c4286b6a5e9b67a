from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.watching.staging import DIE, SKIN, Drawn, Fingertip, Stage
from vision.reading import IN_HAND, NO_DIE, Faces

A, B, C = Drawn(2, 4, 150, 200), Drawn(6, 1, 450, 150, 40), Drawn(4, 4, 330, 330, 70)
MISREAD = Faces("double_d6", 5, (3,))


@pytest.mark.parametrize("rate", [2, 5, 12, 30, 60])
def test_one_event_for_each_throw_at_any_frame_rate(rate):
    stage = Stage(rate).show(1).show(1, A).show(1, B, C).show(1).show(1, A)
    assert stage.thrown == [["2/4"], ["4/4", "6/1"], ["2/4"]]


@pytest.mark.parametrize("rate", [10, 15, 24, 25, 30, 60])
def test_a_throw_is_reported_within_a_third_of_a_second_of_video(rate):
    stage = Stage(rate).show(0.8)
    rested = stage.time
    assert 0.16 < stage.show(0.6, A).throws[0].time - rested < 0.34


def test_dice_present_at_the_start_are_no_throw_and_stay_out_of_later_ones():
    assert Stage().show(1, A, B).show(1, A, B, C).thrown == [["4/4"]]


def test_dice_that_the_first_light_shows_are_no_throw():
    stage = Stage().show(0.5, A, light=0.02, read=[]).show(0.5, A, light=0.3, read=[]).show(1, A)
    assert stage.show(1, A, B).thrown == [["6/1"]]


def test_the_same_values_twice_are_two_throws():
    stage = Stage().show(0.5).show(0.6, A).show(0.6, replace(A, x=A.x + 0.6 * DIE))
    assert (stage.thrown, stage.throws[1].dice[0].sure) == ([["2/4"], ["2/4"]], True)


@pytest.mark.parametrize("change", [{"inner": 5}, {"inner": 2}, {"outer": 3}])
def test_a_die_in_the_same_place_is_thrown_if_one_pip_changed(change):
    after = replace(A, **change)
    assert Stage().show(0.5, A, B).show(0.6, after, B).thrown == [[f"{after.outer}/{after.inner}"]]


@settings(max_examples=12)
@given(st.floats(-0.33, 0.33), st.floats(-0.33, 0.33), st.floats(-25, 25), st.booleans())
def test_a_nudge_is_no_throw_even_if_the_die_is_then_misread(across, down, turn, misread):
    nudged = replace(A, x=A.x + across * DIE, y=A.y + down * DIE, turn=A.turn + turn)
    reading = nudged.reading(faces=MISREAD) if misread else nudged.reading()
    assert Stage().show(0.4, A).show(0.5, nudged, read=[reading]).thrown == []


def test_nudges_do_not_add_up_to_a_throw():
    stage = Stage().show(0.4, A)
    for step in range(1, 5):
        stage.show(0.5, replace(A, x=A.x + 0.3 * DIE * step))
    assert stage.thrown == []


def test_a_reader_that_flickers_on_a_lying_die_throws_nothing():
    stage = Stage().show(0.5, A, read=[])
    stage.show(0.5, A, B).show(0.5, A, B, C, read=[A.reading(faces=MISREAD), C.reading()])
    assert stage.show(0.5, A, B).thrown == [["6/1"], ["4/4"]]


@pytest.mark.parametrize("shake", [False, True])
@pytest.mark.parametrize("pause", [0, 1, 4])
def test_a_hand_that_passes_or_rests_over_dice_is_no_throw(pause, shake):
    stage = Stage().show(0.5, A, B, shake=shake)
    for x in range(50, 600, 50):
        stage.show(pause if x == 150 else 0, A, B, hand=(x, 150), shake=shake)
    assert stage.show(0.6, A, B, shake=shake).show(0.6, A, B, C).thrown == [["4/4"]]


def test_half_a_die_under_a_resting_hand_is_not_read_as_a_throw():
    stage = Stage().show(0.5, A).show(4, A, hand=(A.x + 75, A.y), read=[A.reading(faces=MISREAD)])
    assert stage.show(0.6, A).thrown == []


def test_a_lamp_and_drifting_exposure_are_no_throw():
    stage = Stage().show(0.5, A, B).show(0.6, A, B, light=1.7, read=[A.reading(faces=MISREAD), B.reading()])
    for light in np.linspace(1.7, 0.6, 20):
        stage.show(0, A, B, light=light)
    from_one_side = np.linspace(0.6, 1.8, 640)[None, :, None]
    stage.show(0.6, A, B, light=from_one_side).show(0.6, A, B, light=0.01, read=[]).show(0.6, A, B)
    assert stage.show(0.6, A, B, C).thrown == [["4/4"]]


@pytest.mark.parametrize("dice", [(A,), (A, B)])
def test_a_knock_to_the_camera_is_asked_about_and_play_goes_on(dice):
    stage, shifted = Stage(10).show(0.4, *dice), [replace(die, x=die.x + 60, y=die.y + 25) for die in dice]
    stage.felt = np.roll(stage.felt, (25, 60), (0, 1))
    knock, throw = stage.show(1.2, *shifted).show(0.4, *shifted, C).throws
    assert ["knocked" in die.doubt and not die.sure for die in knock.dice] == [True] * len(dice)
    assert throw.dice == (C.reading(),)


def test_a_throw_waits_for_its_last_die():
    stage = Stage().show(0.5)
    for step in range(12):
        stage.show(0, A, replace(B, y=400 - 20 * step, turn=33 * step), read=[A.reading()])
    assert stage.show(0.6, A, B).thrown == [["2/4", "6/1"]]


def test_a_throw_does_not_wait_for_a_hand_elsewhere():
    stage = Stage().show(0.5)
    for step in range(8):
        stage.show(0, A, hand=(420 + 12 * step, 250))
    assert stage.thrown == [["2/4"]]
    assert stage.show(1, A).thrown == [["2/4"]]


def test_a_die_shown_in_the_hand_is_no_throw():
    held = replace(A, x=320, y=300)
    assert Stage().show(0.5).show(0.45, held, palm=(320, 260)).show(0.6, B).thrown == [["6/1"]]


@pytest.mark.parametrize(("shake", "expected"), [(False, []), (True, [["2/4"]])])
def test_a_die_picked_up_and_put_back_counts_only_where_a_shake_is_awaited(shake, expected):
    stage = Stage().show(0.5, A, B, shake=shake)
    for step, lying in enumerate([(A, B), (A, B), (B,), (B,), (B,)]):
        stage.show(0, *lying, hand=(150, 150 + 10 * step), shake=shake)
    assert stage.show(0.6, replace(A, x=A.x + 6, turn=60), B, shake=shake).thrown == expected


def test_a_throw_just_before_the_end_is_not_lost():
    stage = Stage(30).show(0.5).show(0.17, A)
    assert stage.thrown == []
    assert stage.watcher.finish().dice == (A.reading(),)


@pytest.mark.parametrize("noise", [3, 14])
def test_a_quiet_table_is_not_read_again(noise):
    stage = Stage(noise=noise).show(0.5, A)
    looks = stage.looks
    assert stage.show(3, A).looks == looks
    assert stage.show(0.6, A, B).thrown == [["6/1"]]


def test_throws_are_found_on_a_new_mat_though_someone_never_stops_moving():
    stage = Stage().show(0.5)
    stage.felt[100:300, :300] = (200, 90, 60)
    for step in range(70):
        stage.show(0, *([A] if step > 60 else []), hand=(560, 380 + 9 * (step % 7)))
    assert stage.thrown == [["2/4"]]
    assert stage.throws[0].dice[0].sure


def test_a_die_under_a_hand_that_stays_through_a_throw_is_still_known():
    stage = Stage().show(0.5, A).show(4, A, hand=(150, 150)).show(0.6, A, B, hand=(150, 150))
    assert stage.show(0.6, A, B).thrown == [["6/1"]]


def test_a_throw_that_lands_out_of_focus_is_reported_once_it_can_be_read():
    stage = Stage().show(0.5, B).show(0.6, A, B, blur=2.5, read=[]).show(0.6, A, B)
    assert stage.thrown == [["2/4"]]


def test_a_die_hidden_by_something_small_has_not_left_the_table():
    assert Stage().show(0.5).show(0.6, A).show(1, Fingertip(A), read=[]).show(0.6, A).thrown == [["2/4"]]


def test_a_die_that_lay_there_at_the_start_can_be_taken_away_and_thrown_to_the_same_place():
    assert Stage().show(0.5, A).show(0.6).show(0.6, A).thrown == [["2/4"]]


def test_a_die_in_a_hand_that_keeps_quite_still_is_asked_about():
    (throw,) = Stage().show(0.5).show(1.5, A, palm=(A.x, A.y - 40)).throws
    assert (throw.dice[0].sure, throw.dice[0].doubt) == (False, "the die may be in a hand")


def test_dice_in_another_scene_are_thrown():
    stage = Stage().show(0.5, A)
    stage.felt = np.full_like(stage.felt, SKIN)
    assert stage.show(0.4, B).thrown == [["6/1"]]


def test_a_throw_waits_a_moment_for_a_die_that_cannot_be_read_yet():
    stage = Stage().show(0.5).show(0.6, A, B, blur=2.5, read=[B.reading()]).show(0.6, A, B)
    assert stage.thrown == [["2/4", "6/1"]]


@pytest.mark.parametrize(("doubt", "expected"), [("glare", [["2/4"]]), (NO_DIE, [])])
def test_an_unsure_die_on_something_new_is_asked_about_but_a_knuckle_is_not(doubt, expected):
    stage = Stage().show(0.5).show(1.5, A, palm=(A.x, A.y - 40), read=[A.reading(sure=False, doubt=doubt)])
    assert stage.thrown == expected


def test_a_die_that_changed_where_it_lay_is_asked_about_if_it_is_hard_to_read():
    after = replace(A, inner=5)
    assert Stage().show(0.5, A).show(0.6, after, read=[after.reading(sure=False)]).thrown == [["2/5"]]


def test_a_die_in_a_palm_that_fills_the_picture_is_never_sure():
    stage = Stage().show(0.5)
    felt, stage.felt = stage.felt, np.full_like(stage.felt, SKIN)
    stage.show(0.4, A).felt = felt
    held, thrown = (throw.dice[0] for throw in stage.show(0.6, B).throws)
    assert (held.sure, held.doubt, thrown.sure) == (False, IN_HAND, True)
