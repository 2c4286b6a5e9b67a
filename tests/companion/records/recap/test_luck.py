import pytest

from companion.engine import Chance, Die, Luck, pips
from companion.engine.bots import bot_input
from companion.engine.play import Play
from companion.records.recap.luck import luckiest
from companion.records.throws import Throw, as_stood_in
from companion.shelf import all_games, new_setup
from drivers.dice import parse_dice

NAMES = ("Ann", "Bo")


def thrown(seat, dice, key="throw", **marks):
    marks = {"goes_on_with_die": False, "is_by_hand": False, "is_picked": False} | marks
    return [Throw(0, key, seat, None, parse_dice(each), **marks) for each in dice.split()]


def percents(found):
    return {share.seat: share.percent for share in found.shares}


def test_a_die_beats_those_below_it_and_half_of_its_equals():
    found = luckiest(thrown(0, "1 2 3 4 5 6") + thrown(1, "6 6 6"), NAMES, Luck("high", {"throw": pips}))
    assert percents(found) == {1: 92, 0: 50}
    assert found.text == "On average, Bo's 3 dice beat 92% of fair ones; 50% is even. Good here means high."


def test_dice_that_nobody_is_known_to_have_thrown_or_that_were_picked_or_thrown_for_else_count_for_nobody():
    own = thrown(0, "3 3 3") + thrown(1, "4 4 4")
    others = thrown(None, "6 6 6") + thrown(0, "6 6 6", key="pirate") + thrown(0, "6 6 6", is_picked=True)
    assert percents(luckiest(own + others, NAMES, Luck("high", {"throw": pips}))) == {1: 58, 0: 42}
    assert luckiest(thrown(0, "6 6 6") + thrown(1, "1"), NAMES, None) is None


def test_where_a_game_does_not_say_what_is_good_nobody_is_called_lucky():
    found = luckiest(thrown(0, "3 3 3") + thrown(1, "4 4 4"), NAMES, None)
    assert (found.title, found.seats) == ("Highest roller", [1]) and "need not be good" in found.text


def test_a_stand_in_counts_as_the_die_that_it_stood_for():
    def double_d10(seat, outer):
        return thrown(seat, outer) + thrown(seat, "1/1", goes_on_with_die=True)

    throws = 3 * (double_d10(0, "2/5") + double_d10(1, "2/4"))  # An outer 1, and an outer 10.
    as_read = list(as_stood_in(throws, "double_d10"))
    assert percents(luckiest(as_read, NAMES, Luck("high", {"throw": lambda die: die.shell}))) == {1: 95, 0: 5}


@pytest.mark.parametrize(
    ("game", "lucky", "unlucky"),
    [
        ("pig", "2 2", "6 1"),
        ("farkle", "1 1 1 1 2 3", "6 6 4 4 3 2"),
        ("five-dice", "1 2 3 4 5", "6 6 5 4 1"),
    ],
)
async def test_high_is_not_lucky_where_the_game_wants_something_else(evening, game, lucky, unlucky):
    play = evening.start(game, NAMES, options={"two_dice": True} if game == "pig" else {}).match.play
    throws = [
        Throw(0, "throw", seat, None, parse_dice(dice), *[False] * 3) for seat, dice in enumerate((unlucky, lucky))
    ]
    found = luckiest(3 * throws, NAMES, play.game.luck(play.setting))
    assert (found.title, found.seats) == ("Luckiest", [1])


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_a_game_values_dice_that_its_rules_do_ask_for(game):
    play = Play(game, new_setup(game, ("Ann", "Bo", "Cy"), seed=1))
    luck, chance = game.luck(play.setting), Chance(1)
    while luck:
        given = bot_input(play, next(iter(play.waiting)), chance)
        play.submit(given)
        if given.action == "roll" and (worth := luck.of_die.get(given.key)):
            assert all(isinstance(worth(Die(die.kind, die.outer, die.inner)), int) for die in given.dice)
            break
        if given.action == "roll" and given.key in luck.of_throw:
            break
        assert play.waiting, "no roll of a whole game counts for luck"
