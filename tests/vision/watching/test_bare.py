"""Nothing that lands goes unreported, and what never arrived is no die."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.watching.staging import DIE, HEIGHT, WIDTH, Coin, Drawn, Shadow, Stage
from vision.reading import NO_DIE

A, B = Drawn(2, 4, 150, 200), Drawn(6, 1, 450, 150, 40)


@settings(max_examples=8)
@given(st.integers(50, 300), st.integers(50, 430), st.integers(0, 90), st.integers(1, 6))
def test_an_unread_die_goes_out_with_its_throw_wherever_it_lands(x, y, turn, outer):
    stage = Stage(10).show(0.5).show(1.5, Drawn(outer, 3, x, y, turn), B, read=[B.reading()])
    assert stage.thrown == [["?", "6/1"]]
    unread = stage.throws[0].dice[0]
    assert not unread.sure
    assert unread.center == pytest.approx((x / WIDTH, y / HEIGHT), abs=0.04)


def test_an_unread_die_that_touches_a_read_one_is_reported():
    beside = replace(A, outer=5, x=A.x + 1.05 * DIE, y=A.y + 12)
    assert Stage(10).show(0.5).show(1.5, A, beside, read=[A.reading()]).thrown == [["2/4", "?"]]


def test_the_very_first_die_may_be_unread():
    assert Stage(10).show(0.5).show(1.5, A, read=[]).thrown == [["?"]]


def test_a_closer_look_reads_what_the_first_missed():
    stage = Stage(10).show(0.5).show(0.5, A, B, read=[B.reading()], closer=[A.reading()])
    assert stage.thrown == [["2/4", "6/1"]]


def test_an_unread_die_in_the_place_of_an_earlier_one_is_reported():
    stage = Stage(10).show(0.5).show(0.5, A).show(1.5, replace(A, outer=5, turn=50), read=[])
    assert stage.thrown == [["2/4"], ["?"]]


def test_a_coin_is_asked_about_once_and_is_never_a_kept_die():
    coin = Coin(300, 300)
    stage = Stage(10).show(0.5).show(1.5, coin, read=[]).show(0.5, coin, A, read=[A.reading()]).show(1.5)
    assert stage.thrown == [["?"], ["2/4"]]
    assert stage.throws[1].kept == ()


def test_a_die_that_is_read_after_it_went_out_unread_is_not_thrown_twice():
    assert Stage(10).show(0.5).show(1.5, A, blur=2.5, read=[]).show(0.6, A).thrown == [["?"]]


def test_the_place_of_something_that_was_taken_away_is_no_die():
    assert Stage(10).show(0.5, Coin(300, 300), A, read=[A.reading()]).show(1.5).thrown == []


def test_a_long_shadow_is_no_die():
    assert Stage(10).show(0.5).show(1.5, Shadow(A), A, read=[A.reading()]).thrown == [["2/4"]]


def test_what_was_always_there_is_neither_thrown_nor_kept():
    coin, phantom = Coin(450, 150), B.reading(sure=False, doubt=NO_DIE)
    stage = Stage(10).show(0.5, coin, read=[]).show(0.5, coin, A, read=[A.reading(), phantom])
    assert (stage.thrown, stage.throws[0].kept) == ([["2/4"]], ())


def test_a_throw_that_is_picked_up_while_it_waits_for_an_unread_die_is_not_lost():
    stage = Stage(10).show(0.5).show(0.4, A, B, read=[B.reading()])
    for y in (300, 200, 100):
        stage.show(0, A, B, hand=(B.x, y), read=[])
    assert stage.show(0.6).thrown == [["?", "6/1"]]


@pytest.mark.parametrize(("others", "expected"), [((), ["?"]), ((B,), ["?", "6/1"])])
def test_an_unread_die_that_is_the_first_to_be_picked_up_is_not_lost(others, expected):
    read = [die.reading() for die in others]
    stage = Stage(10).show(0.5).show(0.4, A, *others, read=read)
    for y in (450, 350, 250, 150):
        stage.show(0, A, *others, hand=(A.x, y), read=read)
    assert stage.show(1.2, *others).thrown == [expected]


def test_a_die_that_was_read_once_stays_in_a_throw_that_waits_for_another():
    stage = Stage().show(0.5)
    for step in range(12):
        stage.show(0, A, replace(B, y=400 - 20 * step, turn=33 * step), read=[A.reading()])
    assert stage.show(0.6, A, B, read=[B.reading()]).thrown == [["2/4", "6/1"]]


def test_a_camera_that_drifts_over_a_speckled_table_invents_nothing():
    stage = Stage(10)
    for x, y in np.random.default_rng(0).integers(0, (WIDTH, HEIGHT), (90, 2)).tolist():
        cv2.circle(stage.felt, (x, y), 4, (200, 220, 200), cv2.FILLED)
    stage.show(0.5).felt = np.roll(stage.felt, (9, 12), (0, 1))
    assert stage.show(1.5, A).thrown == [["2/4"]]
