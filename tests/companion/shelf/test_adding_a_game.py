"""The game in docs/adding-a-game.md, taken from the page itself, built, installed and played."""

import json
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest

from companion import shelf
from companion.engine import Refused
from companion.shelf.guides import worked_turn
from tests.companion.games.sitting import Sitting
from tests.packages import installed
from tests.support import ROOT, doubledice

PAGE = (ROOT / "docs/adding-a-game.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^### `(.+?)`\n.*?^```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


@pytest.fixture
def goose(tmp_path, monkeypatch):
    """The installed package's folder. Nothing has imported it yet."""
    for name, text in FILES.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text, encoding="utf-8")
    with installed(tmp_path / "project", tmp_path) as packages:
        monkeypatch.syspath_prepend(packages)
        shelf.all_games.cache_clear()
        yield packages / "goose"
    sys.modules.pop("goose", None)
    shelf.all_games.cache_clear()
    shelf.content_of.cache_clear()


def test_the_commands_on_the_page_do_what_it_shows(goose):
    simulate, referee, answer = re.search(r"```console\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
    tally = json.loads(doubledice(*shlex.split(simulate)[2:], "--json").stdout)
    assert tally["finished"] == tally["games"] and tally["minigames"]["fox"]
    _, _, case, _, _, *arguments = shlex.split(referee)
    assert doubledice(*arguments, stdin=case).stdout.strip() == answer


@pytest.mark.parametrize("dice_only", [False, True])
def test_it_is_played_to_the_end(goose, dice_only):
    game = Sitting("goose", dice_only=dice_only).roll("6/1", "4/2", "6/2", "3/3", "2/5")
    assert (game.totals, game.triggers) == ([12, 0], ["fox"])
    assert game.roll("6/6", "5/2", "1/2", "5/1").result.winners == (0,)


def test_it_has_its_board_guide_and_art(goose):
    play = Sitting("goose").roll("6/1").play
    box, geese = shelf.box_of(play.game), play.view(None).board.tokens
    assert [token.space for token in geese] == ["6", "0"]
    assert box.guide().keys() == shelf.box_of(shelf.find_game("ants")).guide().keys()
    assert [token.space for token in worked_turn(play.game).after.board.tokens] == ["4", "0"]
    assert {symbol.get("id") for symbol in ElementTree.fromstring(box.art())} == {"cover", "fox", geese[0].icon}


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("__init__.py", "def fox(table, seat):", "def fox(table, seat)", "{file}, line {line}: expected ':'"),
        ("__init__.py", "on_roll=run", "on_roll=rnu", "{file}, line {line}: NameError: name 'rnu'"),
        ("__init__.py", "from dataclasses", "from dataklasses", "{file}, line {line}: ModuleNotFoundError"),
        ("__init__.py", "MENU = Menu(text", "MENU = Menu(txt", "{file}, line {line}: TypeError"),
        ("__init__.py", "GAME =", "GOOSE =", "module 'goose' has no attribute 'GAME'"),
        ("content.toml", "length = 20", "length = twenty", "{file}: Invalid value (at line {line},"),
        ("content.toml", "length = 20", "lenght = 20", "{file} is not legal at length: Field required"),
    ],
)
def test_a_game_that_does_not_load_says_where_and_harms_no_other(goose, caplog, name, right, wrong, cause):
    text = (goose / name).read_text(encoding="utf-8")
    (goose / name).write_text(text.replace(right, wrong), encoding="utf-8")
    cause = cause.format(file=goose / name, line=text[: text.index(right)].count("\n") + 1)
    assert "goose" not in shelf.all_games() and "ants" in shelf.all_games()
    assert cause in caplog.text
    with pytest.raises(Refused, match=re.escape(cause)):
        shelf.find_game("goose")


def test_the_list_of_games_names_the_fault_without_a_traceback(goose):
    (goose / "__init__.py").write_text("import json\n\njson.loads('{')\n")
    listing = doubledice("games", "--json")
    assert "ants" in [game["id"] for game in json.loads(listing.stdout)]
    assert f"{goose / '__init__.py'}, line 3: JSONDecodeError" in listing.stderr and "Traceback" not in listing.stderr
