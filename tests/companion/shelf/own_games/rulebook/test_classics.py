"""The shipped games of format 2, against their published rules and odds."""

from collections import Counter
from copy import deepcopy
from itertools import combinations_with_replacement

import pytest

from companion.engine import Chance
from companion.engine.bots import simulate
from companion.shelf import box_of, find_game, new_setup, warming_up
from companion.shelf.own_games import folder
from companion.shelf.own_games.rulebook.advice import chances
from companion.tracker.match import WouldLose
from drivers.dice import parse_dice
from tests.companion.shelf.own_games.rulebook.positions import gains, start_of, text_of

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three-of-a-kind", "four-of-a-kind", "full-house", "small-straight", "large-straight", "chance"]
HANDS = list(combinations_with_replacement(range(1, 7), 5))


def odds(position):
    return {label: chance for _, label, chance in chances(position)}


def test_every_hand_in_every_box():
    five_dice, yatzy = start_of(text_of("five-dice")), start_of(text_of("yatzy"))
    for hand in HANDS:
        counts, total, spelt = Counter(hand), sum(hand), "".join(map(str, sorted(set(hand))))
        shape, pairs = sorted(counts.values()), [face for face in counts if counts[face] > 1]
        most, commonest = shape[-1], counts.most_common(1)[0][0]
        both = {box: face * counts[face] for face, box in enumerate(UPPER, 1)}
        both |= {"five-of-a-kind": 50 if most == 5 else 0, "chance": total}
        assert gains(five_dice, hand) == both | {
            "three-of-a-kind": total if most >= 3 else 0,
            "four-of-a-kind": total if most >= 4 else 0,
            "full-house": 25 if shape == [2, 3] else 0,
            "small-straight": 30 if any(run in spelt for run in ("1234", "2345", "3456")) else 0,
            "large-straight": 40 if spelt in ("12345", "23456") else 0,
        }
        assert gains(yatzy, hand) == both | {
            "pair": 2 * max(pairs, default=0),
            "two-pairs": 2 * sum(pairs) if len(pairs) == 2 else 0,
            "three-of-a-kind": 3 * commonest if most >= 3 else 0,
            "four-of-a-kind": 4 * commonest if most >= 4 else 0,
            "full-house": total if shape == [2, 3] else 0,
            "small-straight": 15 if spelt == "12345" else 0,
            "large-straight": 20 if spelt == "23456" else 0,
        }


def test_a_second_five_alike():
    def fours(scored, **house_rules):
        return gains(start_of(text_of("five-dice"), scored, **house_rules), [4] * 5)

    fifty, in_full = {"five-of-a-kind": 50}, dict(zip(LOWER, [20, 20, 25, 30, 40, 20], strict=True))
    assert fours(fifty) == {"fours": 120}
    assert fours({"five-of-a-kind": 0}) == {"fours": 20}
    assert fours(fifty | {"fours": 8}) == {box: points + 100 for box, points in in_full.items()}
    assert fours(fifty | dict.fromkeys(["fours", *LOWER], 0)) == {box: 100 for box in UPPER if box != "fours"}
    assert fours(fifty | {"fives": 25, "sixes": 18}) == {"fours": 20 + 35 + 100}
    free = fours(fifty, jokers="may go in any box", extra_hundreds=False)
    assert (len(free), free["fours"], free["full-house"]) == (12, 20, 0)
    assert fours(fifty | {"fours": 8}, jokers="is no joker")["large-straight"] == 100


def test_yatzys_bonus_and_orders():
    def boxes(scored=None, **house_rules):
        return gains(start_of(text_of("yatzy"), scored, **house_rules), [1, 1, 1, 2, 2])

    assert [boxes({"sixes": upper})["ones"] for upper in (59, 60)] == [3, 53]
    assert list(boxes(order="from the top down")) == ["ones"]
    assert list(boxes(order="upper boxes first")) == UPPER


def test_the_chances_of_one_turn_with_five_dice():
    position = start_of(text_of("five-dice"))
    assert odds(position)["Five of a kind"] == pytest.approx(2_783_176 / 6**10)
    position.throw((2, 3, 4, 5, 5))
    assert odds(position)["Large straight"] == pytest.approx(1 - (4 / 6) ** 2)
    assert "Small straight" not in odds(position)


@pytest.mark.parametrize(("rule", "percent"), [("once the tiles above 6 are shut", 9.76), ("never", 7.14)])
def test_best_play_shuts_the_box(rule, percent):
    chance = odds(start_of(text_of("shut-the-box"), one_die_rule=rule))["Shut the box, this turn"]
    assert round(100 * chance, 2) == percent


def test_pigs_odds():
    assert odds(start_of(text_of("pig")))["Bust, next throw"] == pytest.approx(1 / 6)
    with_two = odds(start_of(text_of("pig"), two_dice=True, goal=50))
    assert (with_two["Bust, next throw"], with_two["Snake eyes, next throw"]) == pytest.approx((10 / 36, 1 / 36))


@pytest.mark.parametrize(("name", "least"), [("five-dice", 205), ("yatzy", 215)])
def test_the_bots_fill_a_sheet_well(tmp_path, name, least):
    """Twelve games catch only a broken bot. tests/benchmarks/sheets.py measures the means."""
    game = find_game(name, tmp_path)
    tally = simulate(game, new_setup(game, ["Bot"], seed=1), 12)
    assert tally.finished == 12 and sum(tally.scores.elements()) / 12 > least


@pytest.mark.parametrize("name", ["five-dice", "yatzy", "shut-the-box", "pig"])
def test_each_is_whole_and_ends_between_bots_and_random_players(tmp_path, name):
    game = find_game(name, tmp_path)
    assert (
        game.house_rules and game.calls and len(box_of(game).guide()["sections"]) > 2 and "<path" in box_of(game).art()
    )
    setup = new_setup(game, ["Ann", "Bo"], dice_only=True, seed=2)
    assert not setup.dice_only and simulate(game, setup, 1, at_random=[0]).finished == 1


async def test_five_dice_at_one_tap_a_turn(evening):
    evening.start("five-dice", ["Ann", "Bo"])
    evening.throw("6 6 1 2 3")
    evening.throw("6 2 4", kept=parse_dice("6 6"))
    last = evening.throw("6 6", kept=parse_dice("6 6 6"))
    assert [(said.trigger, said.roll) for said in evening.spoken if said.trigger] == [("five-alike", last.id)]
    assert {option.value: option.badge for option in evening.prompt.options}["sixes"] == "30"
    evening = evening.restarted().answer("five-of-a-kind")
    evening.throw("2 2 3 3 3")
    evening.answer("full-house")
    evening.throw("5 5 5 5 5")
    assert [option.label for option in evening.prompt.options] == ["Fives: 25 + 100"]
    assert evening.answer("fives").state["scores"] == [175, 25]
    rows = {row["label"]: row["cells"] for row in evening.screen()["play"]["sheet"]}
    assert (rows["Upper sum"], rows["Bonus"], rows["Five alike again"]) == ([25, 0], [None, None], [100, None])
    assert (rows["Full house"], rows["Total"]) == ([None, 25], [175, 25])


async def test_a_guessed_hand_is_neither_called_nor_scored_unasked(evening):
    evening.start("five-dice", ["Ann"])
    evening.throw("6 6 6 6 1")
    evening.throw("6")
    evening.answer("five-of-a-kind")
    assert (evening.triggers, evening.state["scores"], evening.prompt.key) == ([], [0], "kept")
    assert evening.answer("kept:6,6,6,6").state["scores"] == [50]


async def test_shut_the_box(evening):
    evening.start("shut-the-box", ["Ann", "Bo"], options={"show_odds": False})
    evening.throw("1/1")
    assert evening.state["scores"] == [43, 45]
    evening.throw("4 4")
    assert [option.value for option in evening.prompt.options] == ["8", "1+7", "3+5", "1+3+4"]
    evening.answer("8")
    for dice, tiles in (("4 5", "9"), ("3 4", "7")):
        evening.throw(dice)
        evening.answer(tiles)
    evening.throw("6")
    assert (evening.state["scores"], evening.prompt.key) == ([19, 45], "throw")
    evening.throw("5")
    evening.answer("5+6", "one-die")
    evening.throw("2")
    assert (evening.state["scores"], evening.state["turn"], evening.triggers) == ([8, 45], "Bo", ["stuck"])
    for dice, tiles in (("6 6", "3+9"), ("6 6", "4+8"), ("6 6", "5+7")):
        evening.throw(dice)
        evening.answer(tiles)
    evening.throw("4 5")
    assert (evening.state["scores"], evening.state["result"]) == ([8, 0], {"winners": ["Bo"], "cause": "Shut the box"})


async def test_a_correction_that_a_later_choice_no_longer_fits_is_warned_of(evening):
    evening.start("shut-the-box", ["Ann", "Bo"], options={"show_odds": False})
    first = evening.throw("1 1")
    evening.throw("4 4")
    evening.answer("3+5")
    with pytest.raises(WouldLose):
        evening.tap("correct", roll=first.id, text="1 2")
    assert evening.state["scores"] == [35, 45]


async def test_a_game_of_pig_by_the_file_of_format_1_goes_on(evening):
    old = 'title = "Pig"\ndice = "d6"\nturn = "until passed"\n[[trigger]]\nsum = "2-6"\npot = "sum"'
    folder.save(evening.data, "pig", old)
    evening.start("pig", ["Ann", "Bo"])
    evening.throw("5")
    folder.remove(evening.data, "pig")
    evening = evening.restarted()
    evening.throw("1")
    assert evening.answer("pass").state["scores"] == [5, 0]


@pytest.mark.parametrize("name", ["five-dice", "shut-the-box", "pig"])
async def test_undo_and_a_restart_give_back_the_same_game(evening, name):
    def standing():
        play = evening.screen()["play"]
        return evening.match.play.state, play["sheet"], play["view"], evening.prompt.describe(True)

    evening.start(name, ["Ann", "Bo", "Cy"], options={"show_odds": False})
    chance = Chance(3)
    for move in range(12):
        before = deepcopy(standing())
        evening.move(chance, like_a_bot=name == "pig").step("undo")
        evening = evening if move % 6 else evening.restarted()
        assert standing() == before
        evening.step("redo")


async def test_a_users_own_file_wins_over_a_shipped_game(evening):
    folder.save(evening.data, "yatzy", 'title = "Ours"\ndice = "d6"\n[[trigger]]\nscore = "sum"')
    evening.start("yatzy", ["Ann"])
    evening.throw("4")
    assert (evening.state["title"], evening.state["scores"]) == ("Ours", [4])


async def test_the_first_odds_are_counted_in_steps_as_a_game_starts_and_only_once(evening):
    def steps(names):
        pig = find_game("pig", evening.data)
        return len(list(warming_up(pig, new_setup(pig, names, options={"goal": 50}))))

    evening.start("pig", "ABCDEFG", options={"goal": 50})
    assert steps("ABCDEF") > 50 and steps("ABCDEFG") == 0
