import pytest

from vision.reading import Faces, Reading
from vision.watching.standin import StandIn

PAIR = StandIn.of(["red", "white"])


def plain(colour, value, *others, confidence=0.99):
    runners_up = tuple(Faces("d6", other) for other in others)
    return Reading(Faces("d6", value), colour, (value / 10, 0.5), 80, confidence, confidence > 0.9, runners_up)


def test_a_pair_becomes_one_double_die_and_other_dice_stay():
    dice, problem = PAIR.pair([plain("white", 4), plain("blue", 6), plain("red", 3)])
    assert ([die.faces for die in dice], problem) == ([Faces("double_d6", 3, (4,)), Faces("d6", 6)], None)


def test_doubt_about_one_half_is_doubt_about_the_whole():
    (die,), _ = PAIR.pair([plain("red", 3, 2), plain("white", 4, 5, confidence=0.6)])
    assert (die.sure, die.center) == (False, (0.4, 0.5))
    assert die.runners_up == (Faces("double_d6", 3, (5,)), Faces("double_d6", 2, (4,)))


@pytest.mark.parametrize(
    ("colours", "cause"), [(["red"], "No white die"), (["white"], "No red die"), (["red", "red", "white"], "2 red")]
)
def test_a_missing_or_ambiguous_half_is_not_guessed(colours, cause):
    thrown = [plain(colour, 2) for colour in colours]
    dice, problem = PAIR.pair(thrown)
    assert dice == thrown
    assert cause in problem


def test_in_a_shake_the_outer_half_may_lie_still():
    (die,), _ = PAIR.pair([plain("white", 1)], lying=[plain("red", 6)])
    assert die.faces == Faces("double_d6", 6, (1,))


@pytest.mark.parametrize("colours", [["red"], ["red", "red"], ["red", "mauve"], ["red", "blue", "white"]])
def test_the_colours_are_two_that_the_reader_tells_apart(colours):
    with pytest.raises(ValueError, match="two different colours"):
        StandIn.of(colours)


def test_two_halves_that_are_each_just_sure_make_an_unsure_whole():
    (die,), _ = PAIR.pair([plain("red", 3, confidence=0.91), plain("white", 4, confidence=0.91)])
    assert not die.sure
