"""Hands of dice."""

from dataclasses import replace

import pytest

from tests.vision.watching.staging import Drawn, Stage, name
from vision.reading import KEPT_OR_THROWN

A, B, C = Drawn(2, 4, 130, 120), Drawn(6, 1, 480, 110, 40), Drawn(4, 4, 310, 130, 70)
A_ASIDE, B_ASIDE = replace(A, y=400), replace(B, y=390, turn=75)
FRESH = Drawn(3, 5, 330, 260, 25)


@pytest.fixture
def stage():
    stage = Stage(10).show(0.4).show(0.4, A, B, C)
    stage.throws.clear()
    return stage


def doubts(throw):
    return [die.doubt for die in throw.dice]


def tumble(stage, die, *lying):
    for step in (3, 2, 1):
        flying = replace(die, x=die.x + 45 * step, outer=step, turn=die.turn + 35 * step)
        stage.show(0, *lying, flying, read=[each.reading() for each in lying], hand_of_dice=True)
    return stage.show(0.5, *lying, die, hand_of_dice=True)


def test_dice_carried_aside_are_kept_and_listed_with_those_left_lying(stage):
    stage.show(0.4, A_ASIDE, B_ASIDE, C, hand_of_dice=True).show(0.4, A_ASIDE, B_ASIDE, hand_of_dice=True)
    stage.show(0.4, A_ASIDE, B_ASIDE, FRESH, hand_of_dice=True)
    stage.show(0.4, A_ASIDE, FRESH, replace(B, outer=1), hand_of_dice=True)
    assert stage.thrown == [["3/5"], ["1/1"]]
    assert [sorted(map(name, throw.kept)) for throw in stage.throws] == [["2/4", "6/1"], ["2/4", "3/5"]]


def test_outside_a_hand_a_die_that_moved_is_thrown(stage):
    assert stage.show(0.4, A_ASIDE, B, C).thrown == [["2/4"]]


def test_a_die_slid_by_a_finger_is_kept(stage):
    for y in range(120, 401, 40):
        stage.show(0, replace(A, y=y), B, C, hand=(A.x, y), hand_of_dice=True)
    assert stage.show(0.5, replace(A_ASIDE, turn=40), B, C, hand_of_dice=True).thrown == []


def test_a_die_seen_to_tumble_to_the_same_face_is_thrown(stage):
    tumble(stage.show(0.4, B, C, hand_of_dice=True), replace(A, x=200, y=300, turn=55), B, C)
    assert (stage.thrown, doubts(stage.throws[0])) == ([["2/4"]], [None])


def test_a_die_that_was_picked_up_and_comes_down_with_others_is_thrown_whatever_it_shows(stage):
    stage.show(0.4, B, hand_of_dice=True).show(0.4, B, replace(A_ASIDE, turn=55), FRESH, hand_of_dice=True)
    assert (stage.thrown, doubts(stage.throws[0])) == ([["2/4", "3/5"]], [None, None])


@pytest.mark.parametrize(
    ("lying", "expected"),
    [((A, B_ASIDE, C), [KEPT_OR_THROWN]), ((A, B_ASIDE, FRESH), [None, KEPT_OR_THROWN])],
    ids=["alone", "with a throw"],
)
def test_where_nothing_tells_the_two_apart_the_table_is_asked(stage, lying, expected):
    (throw,) = stage.show(0.4, *lying, hand_of_dice=True).throws
    assert doubts(throw) == expected
    assert not throw.dice[-1].sure
