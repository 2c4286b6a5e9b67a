"""Reading a game file, its mistakes and its odds."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from companion.engine import Chance, Refused
from companion.engine.bots import play_out
from companion.engine.play import Play
from companion.shelf import new_setup
from companion.shelf.own_games import reading, toml_text
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.folder import EXAMPLES, game_files
from companion.shelf.own_games.game import own_game
from companion.shelf.own_games.odds import odds_of
from companion.shelf.own_games.reading import read_game
from companion.web.own_games import Draft
from drivers.refusal import Refusal
from tests.support import doubledice

GAME = 'title = "Café"\ndice = "2d6"\n\n[[trigger]]\nid = "seven"\nsum = 7\nmatch = false\nsay = "Hi {player}"\n'


@pytest.mark.parametrize(
    "content",
    [
        *(GAME.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        GAME.replace("\n", "\r\n").encode(),
        f"```toml\n{GAME}```".replace(" =", "\xa0=").encode(),
        'Title="Café"\nDICE=["D6","d6"]\n[[Triggers]]\nID="Seven"\nSum="7"\nMatch=False\nSay="Hi {Player}"'.encode(),
    ],
)
def test_a_file_as_people_save_it(content):
    assert read_game(toml_text.decoded(content)) == read_game(GAME)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sum = 7", "summ = 7", "Line 6, trigger 1: there is no setting 'summ'. Perhaps you meant sum"),
        ("sum = 7", "sum = \"__import__('os')\"", "Line 6, trigger 1: sum must be numbers such as"),
        ("sum = 7", "inner = 3", "Line 6, trigger 1: inner needs a die with another inside"),
        ("sum = 7", 'faces = "3/4"', 'Line 6, trigger 1: faces must be a whole throw .* "3 3"'),
        ("sum = 7", "players = 3", "Line 6, .* belongs at the top"),
        ("sum = 7", "streak = 2\nnth = 3", "Line 7, .* cannot go together"),
        ("{player}", "{player.__class__}", r"Line 8, trigger 1: say may hold \{player\}"),
        ('say = "Hi {player}"', "", "Line 4, trigger 1: it does nothing"),
        ('"2d6"', "2d6", "Line 2, column 9: .*quotation marks"),
        ('"2d6"', '"2d7"', "Line 2: dice must be"),
        ('"Café"', "“Café”", "Line 1, .*curly"),
        ('title = "Café"', "", "The game: it needs a title"),
        ('title = "Café"', "format = 3\nboard = 1", "Line 1: .*newer doubledice"),
        ('}"\n', '}"\n[[trigger]]\nid = "seven"\nscore = 1', "Line 10, trigger 2: an earlier trigger"),
        ('}"\n', '}"\n[end]\nrounds = 0', r"Line 10, \[end\]: rounds must be a whole number from 1"),
        pytest.param("7", "[\n" * 20_000, "nested too deeply", id="deep"),
        pytest.param("7", "7\n" + "#\n" * 40_000, "at most 64 kB", id="large"),
    ],
)
def test_a_mistake_is_named_by_place_and_cause(old, new, message):
    with pytest.raises(Refused, match=message):
        read_game(GAME.replace(old, new))


@pytest.mark.parametrize(
    ("dice", "condition", "chance"),
    [
        ("2d6", "sum = 7", 1 / 6),
        ("2d6", 'faces = "2 1"', 2 / 36),
        ("double_d6", 'faces = ["3/4", "1/1"]', 2 / 36),
        ("double_d6", "inner_above_outer = true", 15 / 36),
        ("double_d6", "match = true\nstreak = 2", 1 / 42),
        ("d20", 'sum = "19+"\nevery = 5', 1 / 50),
        ("d6 + d20", "any = 6", 1 - 5 / 6 * 19 / 20),
        ("5d6", "of_a_kind = 5", 1 / 1296),
        ("triple_d6", 'all = "<3"', 1 / 81),
        ("double_d10", 'percentile = ">90"', 0.1),
        ("double_d10", 'percentile = "00"', 0.01),
        ("double_d10", 'percentile = "96-00"', 0.05),
        ("2d6", "sum = 13", 0),
    ],
)
def test_odds(dice, condition, chance):
    (odds,) = odds_of(read_game(f'title = "x"\ndice = "{dice}"\n[[trigger]]\nsay = "x"\n{condition}'))
    assert (odds.chance, odds.exact) == (pytest.approx(chance), True)


def test_odds_of_too_many_throws_to_count_are_sampled_and_say_so():
    (odds,) = odds_of(read_game('title = "x"\ndice = "6d20"\n[[trigger]]\nsay = "x"\nany = 20'))
    assert odds.chance == pytest.approx(1 - 0.95**6, abs=0.02) and odds.text.startswith("about")


WORDS = ["sum", "-inner", "2-6", "3/4", "win", "end", "again", "pot", "score", "others", "{pot}", "double_d10", "any"]
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.integers(-1, 7) | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)


def tables(settings):
    return st.dictionaries(st.sampled_from(list(settings)), VALUES, max_size=2)


@given(
    game=tables(reading._GAME),
    dice=st.sampled_from(["d6", "3d6", "double_d6", "any", "d4 + double_d10"]),
    triggers=st.lists(tables(reading._TRIGGER).map(lambda trigger: {"say": "{dice}"} | trigger), max_size=2),
    end=st.just({}) | tables(reading._END),
)
def test_any_file_is_refused_in_words_or_can_be_played(game, dice, triggers, end):
    try:
        definition = read_game(toml_text.written({"title": "x", "dice": dice, "trigger": triggers, "end": end} | game))
    except Refused as mistake:
        assert str(mistake).startswith(("Line ", "The game: ", "At the end"))
        return
    playable = own_game("x", definition)
    play = Play(playable, new_setup(playable, "ABCDEFGHIJKL"[: definition.players[0]], seed=1))
    play_out(play, Chance(1), limit=30)
    assert play.view(None).headline and playable.box.guide()["sections"]
    sheet, scores = play.rules.sheet(play.table, play.state), [score.total for score in play.scores()]
    assert list(sheet[-1].cells) == scores if sheet else len(set(scores)) == 1


@given(
    name=st.sampled_from(["omens", "pig"]),
    place=st.integers(0, 1400),
    cut=st.integers(0, 5),
    junk=st.binary(max_size=4) | st.sampled_from([b"[", b"[[end]]\n", b"="]),
)
def test_a_damaged_file_gives_no_traceback(name, place, cut, junk):
    sound = (EXAMPLES / f"{name}.toml").read_bytes()
    try:
        assert read_game(toml_text.decoded(sound[:place] + junk + sound[place + cut :])).title
    except Refusal as mistake:
        assert "\n" not in str(mistake)


def test_the_examples_are_sound_and_every_trigger_can_go_off(tmp_path):
    files = game_files(tmp_path)
    assert [file.mistake for file in files.values()] == [None] * len(list(EXAMPLES.glob("*.toml")))
    format_1 = [file.game for file in files.values() if isinstance(file.game, Definition)]
    assert format_1 and all(odds.chance for game in format_1 for odds in odds_of(game))


def test_a_file_that_is_no_text_spoils_only_itself(tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "odd.toml").write_bytes(b"\x8d" + GAME.encode())
    assert game_files(tmp_path)["odd"].mistake.startswith("odd.toml: This is not text")


def test_the_command(tmp_path):
    (path := tmp_path / "My Café.toml").write_text(GAME, encoding="utf-8")
    checked = json.loads(doubledice("check", path, "--json", "--data", tmp_path).stdout)
    assert (checked["id"], checked["triggers"][0]["text"]) == ("my-cafe", "16.7% of rolls (1 in 6)")


def test_a_huge_form_is_refused_as_a_whole_and_the_largest_real_one_is_taken():
    with pytest.raises(ValidationError, match="at most 5,000 settings") as refused:
        Draft(fields={str(number): [[]] for number in range(10_000)})
    assert refused.value.error_count() == 1
    triggers = [dict.fromkeys(reading._TRIGGER, "")] * reading.MOST_TRIGGERS
    assert Draft(fields={"trigger": triggers}).fields == {"trigger": triggers}


@given(typed=st.text(st.characters(codec="utf-8") | st.sampled_from('"\\\n\x1b\x7f')).map("a{}".format))
def test_what_is_typed_in_the_form_is_what_the_file_holds(typed):
    fields = {"title": typed, "trigger": [{"say": typed, "score": "-5", "match": "true", "pot": ""}], "end": {}}
    text = typed.replace("\r\n", "\n")
    assert tomllib.loads(toml_text.written(fields)) == {
        "title": text,
        "trigger": [{"say": text, "score": -5, "match": True}],
    }
