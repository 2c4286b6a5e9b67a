import json
import os
import shutil

import pytest

from companion.engine import Refused
from companion.shelf import find_game, new_setup
from tests.support import ROOT, doubledice


def test_an_installed_package_adds_a_game_and_a_broken_one_harms_no_other(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "companion/games/lowly_tale", tmp_path / "goose", ignore=shutil.ignore_patterns("*.py*"))
    (tmp_path / "goose/__init__.py").write_text(
        "import dataclasses\nfrom companion.games import lowly_tale\n"
        "GAME = dataclasses.replace(lowly_tale.GAME, id='goose', title='Goose', package=__name__)\n"
    )
    (about := tmp_path / "goose-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: goose\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[doubledice.games]\ngoose = goose:GAME\nbroken = nowhere:GAME\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    listing = doubledice("games", "--json")
    assert [game["id"] for game in json.loads(listing.stdout)][9:] == ["goose"] and "broken" in listing.stderr
    assert json.loads(doubledice("simulate", "goose", "--games", 1, "--json").stdout)["finished"] == 1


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
