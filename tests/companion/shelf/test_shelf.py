from collections import Counter
from dataclasses import replace
from importlib import metadata

import pytest

from companion.engine import Refused
from companion.shelf import all_games, box_of, check_own_id, find_game, games_at, groups_at, new_setup
from companion.shelf.own_games.folder import remove, save
from tests.support import ROOT

RELEASED_HARVEST = (ROOT / "tests/companion/games/harvest/released.toml").read_text(encoding="utf-8")


def test_recommended_house_rules_are_preselected():
    assert new_setup(find_game("Lowly_Tale"), "ABC").options["cthulhu_stops"] is True


@pytest.mark.parametrize(
    ("names", "choices", "cause"),
    [
        (["Ann", "ann ", "Cy"], {}, "Two players"),
        (["Ann", " ", "Cy"], {}, "1 to 40"),
        (["Ann", "B" * 41, "Cy"], {}, "1 to 40"),
        (["Ann", "\x1b[2J", "Cy"], {}, "printable"),
        ("ABC", {"options": {"cthulhu_stops": 1}}, "cannot be 1"),
        ("ABC", {"options": {"flying": True}}, "no house rule"),
        ("ABC", {"stand_ins": ["d20"]}, "cannot stand in"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(names, choices, cause):
    with pytest.raises(Refused, match=cause):
        new_setup(find_game("lowly-tale"), names, **choices)


def groups(data):
    return groups_at(data, games_at(data).values())


def test_every_shipped_game_has_its_group(tmp_path):
    assert Counter(groups(tmp_path).values()) == {"well-known": 5, "double-dice": 9, "helpers": 5}


@pytest.mark.parametrize("game_id", ["farkle", "battle", "times-tables", "harvest", "yatzy", "pig"])
def test_a_users_file_takes_the_place_of_a_well_known_game(tmp_path, game_id):
    check_own_id(game_id)
    save(tmp_path, game_id, RELEASED_HARVEST.replace('"Harvest"', '"Ours"'))
    assert find_game(game_id, tmp_path).title == games_at(tmp_path)[game_id].title == "Ours"
    assert groups(tmp_path)[game_id] == "own"
    remove(tmp_path, game_id)
    assert find_game(game_id, tmp_path).title != "Ours"


def test_no_file_takes_the_place_of_a_board_game(tmp_path):
    save(tmp_path, "ants", RELEASED_HARVEST)
    assert games_at(tmp_path)["ants"] is find_game("ants", tmp_path) is all_games()["ants"]


THEIR_FARKLE = replace(find_game("ants"), id="farkle", package="tests", box=box_of(find_game("ants")))


def test_an_installed_package_takes_the_place_of_a_well_known_game(tmp_path, monkeypatch, request):
    theirs = metadata.EntryPoint("farkle", f"{__name__}:THEIR_FARKLE", "doubledice.games")
    monkeypatch.setattr(metadata, "entry_points", lambda **_: [theirs])
    all_games.cache_clear()
    request.addfinalizer(all_games.cache_clear)
    assert find_game("farkle") is THEIR_FARKLE and groups(tmp_path)["farkle"] == "own"


async def test_a_harvest_that_began_as_a_file_goes_on_by_that_file(evening):
    save(evening.data, "harvest", RELEASED_HARVEST)
    evening.start("harvest").throw("2/4")
    remove(evening.data, "harvest")
    evening = evening.restarted()
    evening.throw("3/4")
    assert "Seven! Bo moves the raider." in evening.history and evening.state["turn"] == "Cy"
    evening.start("harvest").throw("3/4")
    assert evening.state["turn"] == "Ann"
