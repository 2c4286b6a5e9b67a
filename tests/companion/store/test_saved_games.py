"""Every release opens the database of every earlier format, and plays its games on."""

import gzip
import json

import pytest

from companion.store import lines
from companion.store.database import FILE
from companion.store.schema import MIGRATIONS
from companion.tracker.screen import Viewer, screen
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
