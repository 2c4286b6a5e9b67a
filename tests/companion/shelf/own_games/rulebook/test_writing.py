"""Games written from the manual alone, and the mistakes of those who write them."""

import json
import re
from pathlib import Path

import pytest

from companion.engine import Refused
from companion.engine.bots import simulate
from companion.shelf import new_setup
from companion.shelf.own_games import folder, toml_text
from companion.shelf.own_games.game import own_game
from companion.shelf.own_games.reading import read_game
from companion.shelf.own_games.rulebook.advice import bots_answer, chances
from companion.shelf.own_games.rulebook.expressions import Vocabulary
from companion.shelf.own_games.rulebook.functions import in_words
from companion.shelf.own_games.trial import tried
from companion.web.own_games import _opened
from tests.companion.shelf.own_games.rulebook.positions import start_of, text_of
from tests.support import doubledice

MANUAL = (Path(__file__).parents[5] / "docs" / "game-files.md").read_text(encoding="utf-8")
CRAPS, LITTLE_SHEET = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
FOLK = {path.stem: path.read_text() for path in sorted((Path(__file__).parent / "folk").glob("*.toml"))}


def begin(evening, text, names=("Ann", "Bo")):
    folder.save(evening.data, "mine", text)
    return evening.start("mine", names)


def throw(evening, *throws):
    return [evening.throw(dice) for dice in throws]


def test_the_manuals_examples_of_functions():
    position, examples = start_of(CRAPS), re.findall(r"\| `(\w+\(.*\))` \| (.*) \|", MANUAL)
    position.lay((2, 3, 3, 4, 6))
    results = [in_words(position.value(Vocabulary(["dice"]).expression(text, ()))) for text, _ in examples]
    assert len(examples) > 10 and results == [result for _, result in examples]


async def test_craps(evening):
    throw(begin(evening, CRAPS), "5 6", "1 1", "2 2", "6 5", "1/3", "4 4")
    assert evening.triggers == ["natural", "craps", "new-point", "point-made", "new-point"]
    view = evening.screen()["play"]["view"]
    odds = {fact["label"]: fact["value"] for fact in view["panels"][0]["facts"]}
    assert view["headline"] == "Point: 8 · Round 1 of 5"
    assert odds == {"Point made, next throw": "13.9%", "Seven out, next throw": "16.7%"}
    throw(evening, "3 4")
    assert (evening.state["scores"], evening.state["turn"]) == ([10, 10], "Bo")


def test_the_shooter_wins_244_in_495():
    one_bet = CRAPS.replace('then = "throw again"', 'then = "end turn"', 2).replace(
        'do = "point = 0"', 'then = "end turn"'
    )
    one_bet += '[[trigger]]\nid = "won"\nat = "turn end"\nwhen = "score > 10"\nodds = "turn"'
    assert chances(start_of(one_bet))[-1][2] == pytest.approx(244 / 495)


def test_a_ship_captain_and_crew_come_in_54_turns_of_100():
    assert chances(start_of(FOLK["ship-captain-crew"]))[0][2] == pytest.approx(0.5400, abs=1e-4)


async def test_players_who_lose_their_last_lives_together_share_the_win(evening):
    begin(evening, FOLK["mexico"].replace("score = 3", "score = 1"), ["Ann", "Bo", "Cy"])
    throw(evening, "3 1", "2 2")
    evening.answer("stand")
    throw(evening, "1 4", "1 3", "2 3", "6 5")
    assert "Bo is out." in evening.history[-2]
    throw(evening, "5 4")
    evening.answer("stand")
    assert throw(evening, "4 5")[0].player == "Cy"
    assert evening.state["result"]["winners"] == ["Ann", "Cy"]


async def test_chips_pass_to_the_neighbours_and_a_player_with_none_is_passed_over(evening):
    throw(begin(evening, FOLK["pass-the-chips"], ["Ann", "Bo", "Cy"]), "4 5 6", "1 1 1", "1 1 6")
    assert (evening.state["scores"], evening.state["turn"]) == ([0, 4, 3], "Bo")


@pytest.mark.parametrize(("play_on", "turns"), [("no", 2), ("round", 3), ("one turn each", 4)])
async def test_playing_on_after_the_goal(evening, play_on, turns):
    text = f'title = "A"\ndice = "d6"\n[[trigger]]\npoints = "sum"\n[end]\nscore = 5\nplay_on = "{play_on}"'
    rolls = throw(begin(evening, text, ["Ann", "Bo", "Cy"]), "1", "5", "2", "3", "1")
    assert [roll.player for roll in rolls if roll.player] == ["Ann", "Bo", "Cy", "Ann"][:turns]
    assert evening.state["result"]["winners"] == ["Bo"]


@pytest.mark.parametrize("text", [CRAPS, LITTLE_SHEET, *FOLK.values()], ids=["craps", "little-sheet", *FOLK])
def test_bots_finish_each(text):
    game = own_game("mine", read_game(text))
    assert simulate(game, new_setup(game, ["Ann", "Bo", "Cy"], seed=1), 2, limit=5000).finished == 2


def test_a_bot_follows_the_rules_and_not_the_name():
    class Menu:
        key = "menu"

    def holds_at(text):
        position = start_of(text)
        while bots_answer(position, Menu) != "pass":
            position.throw((2,))
        return position["pot"]

    assert holds_at(text_of("pig")) in (20, 22)
    assert holds_at(text_of("pig").replace("lowest == 1", "lowest in [1, 5, 6]")) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sum == point", "sum == piont", "Line 35, trigger 4: when uses 'piont'.* Perhaps you meant point"),
        ('when = "sum == point"', "sum = 7", 'Line 35, trigger 4: .* as in when = "sum == 7"'),
        ("point = sum", "bet = sum", r"Line 29, trigger 3: do changes 'bet', .* under \[player\]"),
        ("point = sum", "point == sum", "Line 29, trigger 3: do must change a counter"),
        ("{point}", "{pot}", "Line 30, trigger 3: say uses 'pot'"),
        ("\npoint = 0", "\nsum = 0", r"Line 10, \[turn\]: sum has a meaning of its own"),
        ("\npoint = 0", "\npoint = 0\nthrows = 3", r"Line 11, \[turn\]: throws .* belongs at the top"),
        ("\npoint = 0", '\npoint = 0\n[formulas]\na = "b"\nb = 1', r"Line 12, \[formulas\]: .* only those above"),
        ('id = "craps"', 'id = "craps"\nat = "turn start"', "Line 21, trigger 2: .* no dice are thrown yet"),
        ("rounds = 5", 'rounds = "score"', r"Line 50, \[end\]: rounds uses 'score'"),
        ("rounds = 5", 'rounds = "five"\n[[house_rule]]\nid = "five"\nvalues = ["a"]', "Line 50, .*a number is needed"),
        ("rounds = 5", 'rounds = 5\n[[choice]]\n[[choice]]\npoints = "it"', "Line 52, choice 2: `it` means"),
        ('"2d6"', '"d6 + d8"\nkeep = true', "Line 4: keep needs up to 10 plain dice of one kind"),
        ("score = 10", "score = [10]", r"Line 7, \[player\]: .*a number is needed"),
        ("rounds = 5", "rounds = -5", "Line 50, .*below 0"),
        ("rounds = 5", 'rounds = 5\n[[choice]]\n[[choice]]\neach = "numbers(1, 100)"', "Line 53, .*than 100 choices"),
        ("format = 2", "format = 1", "Line 4: .* It needs format = 2"),
        ("point = sum", "point = 12 / (sum - 6)", "Line 29, trigger 3: .* divided by 0"),
        ("sum == point", "dice == point", "Line 35, trigger 4: .* cannot be compared with"),
    ],
)
def test_a_mistake_is_named_by_line_and_cause(old, new, message):
    assert old in CRAPS
    with pytest.raises(Refused, match=message):
        tried(read_game(CRAPS.replace(old, new, 1)))


def test_a_move_that_would_take_long_is_refused():
    heavy = " + ".join(["count(ways(numbers(1, 12), 77))"] * 14)
    steps = f'[[choice]]\neach = "numbers(1, 100)"\nwhen = "{heavy}"\n' * 40
    with pytest.raises(Refused, match="one move has taken more than"):
        tried(read_game(f'title = "Slow"\ndice = "d6"\n{steps}'))


async def test_a_mistake_met_at_the_table_costs_only_that_roll(evening):
    begin(evening, CRAPS.replace("point = sum", "point = 12 / (sum - 6)"))
    bad, good = throw(evening, "3 3", "3 4")
    assert (bad.status, good.status) == ("stray", "applied") and "Line 29" in bad.why


async def test_a_game_goes_on_by_the_file_that_it_began_with(evening):
    throw(begin(evening, CRAPS), "2 2")
    folder.remove(evening.data, "mine")
    throw(evening := evening.restarted(), "1 3")
    assert evening.state["scores"] == [11, 10]


@pytest.mark.parametrize("name", ["five-dice", "yatzy", "shut-the-box", "pig", *FOLK])
def test_the_form_gives_back_the_game_that_it_opened(name):
    def meaning(book):
        written = [[part.text for part in step.expressions] for step in book.steps]
        firsts = {name: first.text.lower() for owned in book.counters.values() for name, first in owned.items()}
        settings = [(step.id, step.at, step.once, step.then, str(step.say), step.group) for step in book.steps]
        return written, firsts, settings, book.house_rules, book.rules, book.minutes, book.keep, book.hide

    text = FOLK.get(name) or text_of(name)
    assert meaning(read_game(toml_text.written(_opened(text)))) == meaning(read_game(text))


def test_simulate_takes_a_file_and_gives_the_scores(tmp_path):
    (file := tmp_path / "Old Pig.toml").write_text(
        'title = "Old"\ndice = "d6"\nturn = "until passed"\n[end]\nscore = 50\n'
        '[[trigger]]\nsum = "2-6"\npot = "sum"\n[[trigger]]\nsum = 1\nlose = "pot"\nturn = "end"'
    )
    tally = json.loads(doubledice("simulate", file, "--games", "20", "--json", "--data", tmp_path).stdout)
    score = tally["score"]
    assert tally["finished"] == 20 and 50 <= score["min"] < score["mean"] < score["max"] <= 55 and 0 < score["sd"] < 3
