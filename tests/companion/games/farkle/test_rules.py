from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest

from companion.engine import Chance, Refused
from companion.engine.bots import bot_input
from companion.games.farkle.odds import chance_of_gaining, expected, farkles
from companion.games.farkle.scoring import best_worth, scoring_of, worth
from drivers.dice import parse_dice
from tests.companion.games.sitting import Sitting

NOTHING = "2 2 3 3 4 6"


def scoring(**options):
    return scoring_of(Sitting("farkle", **options).table.setting)


def faces(text):
    return tuple(sorted(map(int, text)))


@pytest.mark.parametrize(
    ("throw", "points"),
    {
        **{"1": 100, "5": 50, "1155": 300, "111": 300, "222": 200, "666": 600, "1111": 1000, "33333": 2000},
        **{"444444": 3000, "123456": 1500, "223366": 1500, "222233": 1500, "111155": 1500, "222333": 2500},
        **{"122225": 1150, "122222": 2100, "233345": 350, "12345": 150, "2233": 0, "223346": 0},
    }.items(),
)
def test_a_throw_is_taken_at_its_best_reading(throw, points):
    assert best_worth(scoring(), faces(throw)) == points


def test_every_keep_is_worth_its_best_split_into_printed_combinations():
    def printed(dice):
        shape = sorted(Counter(dice).values())
        if len(shape) == 1:
            triple = 300 if dice[0] == 1 else 100 * dice[0]
            return [{1: 100, 5: 50}.get(dice[0], 0), 0, triple, 1000, 2000, 3000][len(dice) - 1]
        return 2500 if shape == [3, 3] else 1500 if shape in ([1] * 6, [2, 2, 2], [2, 4]) else 0

    best, rules = {(): 0}, scoring()
    for count in range(1, 7):
        for kept in combinations_with_replacement(range(1, 7), count):
            parts = {part for size in range(1, count + 1) for part in combinations(kept, size) if printed(part)}
            rests = {part: tuple((Counter(kept) - Counter(part)).elements()) for part in parts}
            if splits := [printed(part) + best[rest] for part, rest in rests.items() if rest in best]:
                best[kept] = max(splits)
            assert worth(rules, kept) == best.get(kept, 0), kept


def test_nothing_scores_as_often_as_published():
    assert [farkles(scoring(), dice) for dice in range(1, 7)] == [4, 16, 60, 204, 600, 1080]
    assert farkles(scoring(no_sets_of_six=True), 6) == 1440


@pytest.mark.parametrize(
    ("rule", "throw", "points"),
    [
        ("big_ones", "111", 1000),
        ("big_ones", "1111", 1100),
        ("doubling", "44444", 1600),
        ("no_sets_of_six", "123456", 150),
        ("no_sets_of_six", "222333", 500),
    ],
)
def test_house_rules_change_the_table(rule, throw, points):
    assert best_worth(scoring(**{rule: True}), faces(throw)) == points


def test_only_dice_of_one_throw_combine_and_a_bank_takes_the_best_of_the_last():
    game = Sitting("farkle").roll("5 5 2 3 4 4", "5 2 3 3", "1 1 1")
    assert "450 so far" in game.prompt.text
    assert game.roll("1 5 2 3 4 4").choose("bank").totals == [600, 0]
    assert game.triggers == ["hot-dice", "on-the-board"] and game.prompt.seat == 1


def test_a_first_bank_needs_500_and_a_later_one_does_not():
    game = Sitting("farkle").roll("4 4 4 5 2 3")
    with pytest.raises(Refused, match="A first bank needs 500"):
        game.choose("bank")
    game.roll("5 2").choose("bank").roll(NOTHING, "5 2 3 3 4 6").choose("bank")
    assert game.totals == [550, 0]


@pytest.mark.parametrize(("keep", "cause"), [("keep:0,1", "A 2 does not score"), ("keep:3,4", "Two 4s do not score")])
def test_keeping_a_die_that_does_not_score_is_refused_with_the_cause(keep, cause):
    game = Sitting("farkle").roll("1 2 3 4 4 6")
    with pytest.raises(Refused, match=cause):
        game.choose(keep)
    with pytest.raises(Refused, match="does not score"):
        game.roll("1 1 1 1")
    with pytest.raises(Refused, match="Set aside at least one"):
        game.roll("1 1 1 1 1 1")


def test_a_farkle_loses_the_turn_and_a_third_may_cost_more():
    game = Sitting("farkle", three_farkles=500).roll("6 6 6 2 3 4", "2 3 4")
    assert "Farkle! Ann loses 600." in game.heard and game.totals == [0, 0]
    game.roll(NOTHING, NOTHING, "1 2 3 4 5 6").choose("bank").roll(NOTHING, NOTHING)
    assert game.totals == [-500, 1500] and game.triggers.count("three-farkles") == 1


def test_a_guess_that_changes_the_bank_is_asked_about():
    game = Sitting("farkle", opening=0).roll("1 5 2 3 4 4", "1 2 3 4 4").choose("bank")
    assert [option.label for option in game.prompt.options] == ["Kept 1 (Bank 200)", "Kept 5 (Bank 150)"]
    assert game.choose("kept:5").totals == [150, 0]


def test_every_other_player_has_one_more_turn_and_may_overtake():
    game = Sitting("farkle", 3, goal=2500).roll(NOTHING, "2 2 2 3 3 3").choose("bank")
    assert game.triggers[-1] == "last-round" and not game.result
    game.roll("4 4 4 4 4 4").choose("bank")
    assert not game.result
    assert game.roll(NOTHING).result.winners == (2,)
    assert Sitting("farkle", goal=2500, sudden_end=True).roll("2 2 2 3 3 3").choose("bank").result.winners == (0,)


def test_the_screen_gives_each_keep_with_its_risk():
    cards = Sitting("farkle").roll("1 5 2 3 4 4").play.view(None).panels[0].cards
    shown = [(card.title, card.badge, *(fact.value for fact in card.facts)) for card in cards]
    assert shown == [("Keep 1", "100", "5 dice", "8%"), ("Keep 1 5", "150", "4 dice", "16%")]


def test_the_plan_for_a_turn_agrees_with_a_count():
    assert chance_of_gaining(scoring(), 50, 2) == pytest.approx(20 / 36)
    assert chance_of_gaining(scoring(), 100, 1) == pytest.approx((1 + 1 - 1080 / 46656) / 6)
    assert expected(scoring(), 0, 6, 500) < expected(scoring(), 0, 6)


def test_the_bot_weighs_the_risk_and_goes_on_when_a_bank_would_lose():
    def choice(game):
        return bot_input(game.play, game.prompt.seat, Chance(0)).choice

    assert choice(Sitting("farkle", opening=0).roll("1 5 2 3 4 4")) == "keep:0"
    assert choice(Sitting("farkle").roll("1 2 3 4 5 6")) == "keep:0,1,2,3,4,5"
    assert choice(Sitting("farkle").roll("6 6 6 6 1 2")) == "bank"
    assert choice(Sitting("farkle", goal=2500).roll("2 2 2 3 3 3").choose("bank").roll("6 6 6 6 1 2")) != "bank"


async def test_a_camera_turn_costs_one_tap(evening):
    evening.start("farkle", ("Ann", "Bo"))
    evening.throw("1 5 2 3 4 4", kept=())
    evening.throw("6 6 6 2 3", kept=parse_dice("5"))
    stray = evening.throw("1", kept=parse_dice("5 6 6 6 2"))
    assert (stray.status, stray.why[:18]) == ("stray", "A 2 does not score")
    evening.throw("1 3", kept=parse_dice("5 6 6 6"))
    assert [score.total for score in evening.answer("bank").match.play.scores()] == [750, 0]
