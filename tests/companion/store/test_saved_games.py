"""Every release opens the database of every earlier format, and plays its games on."""

import gzip
import json

import pytest

from companion.store import lines, rolls
from companion.store.database import FILE
from companion.store.schema import MIGRATIONS
from companion.tracker.screen import Viewer, screen
from companion.tracker.taps.facts import facts
from companion.tracker.taps.undoing import may_redo
from drivers.dice import dice_text
from tests.companion.store.saved_games import SAVED, play_on, standing
from tests.companion.tracker.evening import TABLE, Evening


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_saved_database_opens_whole_and_its_games_resume(tmp_path, version):
    (tmp_path / FILE).write_bytes(gzip.decompress((SAVED / f"format-{version}.sqlite3.gz").read_bytes()))
    expected = json.loads((SAVED / f"format-{version}.json").read_text())
    evening = Evening(tmp_path)
    assert standing(evening.tracker.db) == expected
    corrected = evening.roll("misread", "free play")
    assert (dice_text(corrected.reading), dice_text(corrected.dice)) == ("3/5", "3/4")
    for name, saved in expected.items():
        table = evening.tracker.look_at(name)
        assert screen(table, Viewer(TABLE), ())["play"]["game"] == saved["game"], table.trouble
        if saved["winners"] is not None:
            assert "win" in lines.latest(table.db, table.match.stored.id, None, 1)[0].said.text
        else:
            assert play_on(evening, name, 20_000).table.result


@pytest.fixture
async def mid_game(tmp_path):
    """Games that the first release saved half way, with stand-ins, corrections, voids and undos."""
    (tmp_path / FILE).write_bytes(gzip.decompress((SAVED / "format-1-mid-game.sqlite3.gz").read_bytes()))
    evening = Evening(tmp_path)
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    return evening


async def test_games_saved_half_way_resume_whole_and_can_redo_what_was_undone(mid_game):
    def now(play):
        waiting = [[seat, prompt.key] for seat, prompt in play.waiting.items()]
        return {"scores": [score.total for score in play.scores()], "active": play.table.active, "waiting": waiting}

    for name, saved in json.loads((SAVED / "format-1-mid-game.json").read_text()).items():
        table, redone = mid_game.tracker.look_at(name), saved.pop("redone")
        shown = screen(table, Viewer(TABLE), ())
        assert saved == now(table.match.play) | {
            "last line": shown["history"][-1]["text"],
            "can_redo": shown["play"]["can_redo"],
            "rolls": [roll.status for roll in rolls.latest(table.db, name, 1000)],
        }, name
        while may_redo(table.match, TABLE):
            mid_game.tap("redo", table=name, version=table.match.version)
        assert now(table.match.play) == redone, name


async def test_what_the_first_release_saved_is_a_ledger_too(mid_game):
    quest, wood, surplus = (mid_game.tracker.look_at(name) for name in ("quest", "wood", "surplus"))
    mid_game.tap("void", table="quest", roll="roll 4")
    mid_game.tap("edit", table="quest", answer=facts(quest.match)["facts"][0]["answers"][0]["id"], choices=[2])
    assert [score.total for score in quest.match.play.scores()] == [0, 0, 8]
    mid_game.tap("void", table="wood", roll="3/4").throw("4/4", table="wood")
    history = screen(wood, Viewer(TABLE), ())["history"]
    assert [line["text"][-8:-1] for line in history if "reads" in line["text"] and not line["struck"]] == [
        "2/2,1,5",
        "1/1,4,4",
    ]
    assert mid_game.tap("correct", table="surplus", roll="two", text="5 4") and surplus.match.play.state.pot == 4
