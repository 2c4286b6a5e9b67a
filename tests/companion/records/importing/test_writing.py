"""Nothing twice, all or nothing, and no hold on a running game."""

import subprocess
import sys

import pytest

from companion.records.importing import turns, writing
from companion.records.importing.entry import Job
from companion.store.backup import back_up
from companion.store.recovery import restore
from companion.store.running import sole_use
from drivers.refusal import Refusal
from tests.companion.tracker.evening import Evening
from tests.support import ROOT

LONG = "outer,inner\n" + "3,4\n" * 2500

KILLED_HALF_WAY = """
import os, sys
from pathlib import Path
from companion.records.importing import entry, writing
job = entry.Job(progress=lambda stage, share: stage == writing.WRITING and share > 0.9 and os._exit(9))
writing.import_rolls(Path(sys.argv[1]), Path(sys.argv[2]), job)
"""


@pytest.fixture
def long_file(book):
    """Beside a server, an import writes a batch at a time."""
    (book.data / "long.csv").write_text(LONG)
    with sole_use(book.data):
        yield book.data / "long.csv"


def test_equal_rows_all_count_but_the_same_file_counts_once(book):
    sheet = "outer,inner\n" + "3,4\n" * 5
    assert book.add(sheet).added == 5
    again = book.add(sheet.replace(",", ";").encode("utf-16"))
    assert (again.added, again.already_there) == (0, 5)


def test_a_sheet_that_has_grown_adds_its_new_rows_and_another_that_starts_alike_adds_all(book):
    sheet = "outer,inner\n1,1\n2,2\n3,3\n4,4\n"
    assert [book.add(sheet + more).added for more in ("", "5,5\n", "5,5\n6,6\n", "5,5\n")] == [4, 1, 1, 0]
    assert book.add("outer,inner\n1,1\n2,2\n6,5\n").added == 3
    assert book.add(sheet, die="the other one", again="add").added == 4


def test_a_killed_import_adds_nothing_and_the_next_clears_up(book, long_file):
    book.add("roll\n1/1\n")
    killed = subprocess.run([sys.executable, "-c", KILLED_HALF_WAY, book.data, long_file], cwd=ROOT)
    assert killed.returncode == 9
    with writing.reading(book.data) as db:
        assert db.execute("SELECT count(*) FROM rolls").fetchone()[0] > 1000
    assert (book.throws(), book.stats()["rolls"]) == (["1/1"], 1)
    assert book.add(LONG).added == 2500
    assert len(book.rolls()) == 2501


async def test_a_tracker_writes_between_an_imports_batches(book, long_file, monkeypatch):
    evening, seen = Evening(book.data), []

    def pause(_):
        evening.throw("6/6")
        seen.append(len(book.rolls(source="import")))

    monkeypatch.setattr(turns.time, "sleep", pause)
    writing.import_rolls(book.data, long_file, Job())
    assert seen == [0, 0, 0, 0, 2500]
    assert [roll["text"] for roll in evening.screen()["rolls"]] == ["6/6"] * 5


def test_a_restore_in_the_middle_ends_the_import(book, long_file, monkeypatch):
    book.add("roll\n1/1\n")
    backup = back_up(book.data)
    monkeypatch.setattr(turns.time, "sleep", lambda _: restore(book.data, backup))
    with pytest.raises(Refusal, match="restored during the import"):
        writing.import_rolls(book.data, long_file, Job())
    assert book.throws() == ["1/1"]
