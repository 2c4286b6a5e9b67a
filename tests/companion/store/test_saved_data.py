"""Formats, migrations, backups, restoring, and damage."""

import contextlib
import sqlite3
from datetime import date

import pytest

from companion.store import backup, database, opening, recovery, schema
from companion.store.database import FILE
from companion.store.opening import open_database, reading
from drivers.refusal import Refusal
from tests.companion.tracker.evening import Evening


def logged(data):
    with reading(data) as db:
        return [row["id"] for row in db.execute("SELECT id FROM rolls ORDER BY seq")]


@pytest.fixture
async def saved(tmp_path):
    evening = Evening(tmp_path).start(dice_only=True)
    evening.throw("3/4", "first")
    evening.tracker.close()
    return tmp_path


def next_format(monkeypatch, script):
    for module in (database, opening):
        monkeypatch.setattr(module, "MIGRATIONS", [*schema.MIGRATIONS, script])


def test_an_older_format_is_backed_up_then_migrated(saved, monkeypatch):
    next_format(monkeypatch, "ALTER TABLE rolls ADD COLUMN mood TEXT")
    with reading(saved) as db:
        assert [tuple(row) for row in db.execute("SELECT id, mood FROM rolls")] == [("first", None)]
    (before,) = backup.backups(saved)
    with contextlib.closing(sqlite3.connect(before)) as old:
        assert old.execute("PRAGMA user_version").fetchone() == (len(schema.MIGRATIONS),)


def test_a_migration_that_fails_changes_nothing(saved, monkeypatch):
    next_format(monkeypatch, "DELETE FROM rolls; ALTER TABLE nowhere ADD COLUMN x")
    with pytest.raises(Refusal):
        open_database(saved)
    monkeypatch.undo()
    assert logged(saved) == ["first"]


def test_a_newer_format_is_refused_and_left_as_it_is(saved):
    with contextlib.closing(sqlite3.connect(saved / FILE)) as db:
        db.execute("PRAGMA user_version=999")
    before = (saved / FILE).read_bytes()
    for attempt in (recovery.open_or_recover, logged):
        with pytest.raises(Refusal, match="format 999, from a newer doubledice"):
            attempt(saved)
    assert (saved / FILE).read_bytes() == before


def test_reading_makes_no_database(tmp_path):
    assert logged(tmp_path / "nothing") == [] and not (tmp_path / "nothing").exists()


async def test_backup_and_restore_work_under_a_running_game(saved):
    evening = Evening(saved).answer("quest", 0, 3)
    copy = backup.back_up(saved)
    evening.answer("quest", 1, 8).throw("2/2", "later")
    kept = recovery.restore(saved, copy)
    evening.throw("3/4", "after")
    assert (evening.state["scores"], evening.state["minigame"]) == ([3, 0, 0], "hurricane")
    assert logged(saved) == ["first", "after"] and "The game was restored from a backup." in evening.history
    recovery.restore(saved, kept)
    evening.tracker.look_for_restore()
    assert (evening.state["scores"], logged(saved)) == ([3, 8, 0], ["first", "later"])


@pytest.mark.parametrize("contents", [b"", b"no database" * 500, None])
def test_restoring_from_something_else_is_refused_and_changes_nothing(saved, contents):
    other = saved / "other.db"
    if contents is None:
        with contextlib.closing(sqlite3.connect(other)) as db:
            db.execute("CREATE TABLE recipes (name)")
    else:
        other.write_bytes(contents)
    with pytest.raises(Refusal, match=r"other\.db"):
        recovery.restore(saved, other)
    assert logged(saved) == ["first"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"\0" * 100 + good[100:],
        lambda good: good[:8192] + b"\xff" * (len(good) - 8192),
        lambda good: good[:5000],
    ],
)
@pytest.mark.parametrize("has_backup", [True, False])
def test_a_damaged_file_is_set_aside_and_the_newest_sound_backup_takes_its_place(saved, damage, has_backup):
    if has_backup:
        backup.back_up_daily(saved)
        (saved / "backups" / "newer-but-broken.sqlite3").write_bytes(b"junk" * 2000)
    broken = damage((saved / FILE).read_bytes())
    (saved / FILE).write_bytes(broken)
    db, notice = recovery.open_or_recover(saved)
    db.close()
    (aside,) = saved.glob("damaged-*.sqlite3")
    assert aside.read_bytes() == broken and aside.name in notice
    assert logged(saved) == ["first"] * has_backup


def test_one_backup_a_day_and_the_newest_are_kept(saved, monkeypatch):
    for day in (*range(1, 20), 19):
        monkeypatch.setattr(backup, "date", type("Day", (), {"today": lambda day=day: date(2030, 1, day)}))
        backup.back_up_daily(saved)
    assert sorted(path.stem for path in backup.backups(saved)) == [f"daily-2030-01-{day:02}" for day in range(6, 20)]


def test_no_roll_can_be_committed_between_the_safety_copy_and_the_restore(saved, monkeypatch):
    copy, keep = backup.back_up(saved), backup.back_up_before

    def keep_then_try_to_write(data, change):
        kept = keep(data, change)
        other = sqlite3.connect(data / FILE, timeout=0)
        with contextlib.closing(other), pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")
        return kept

    monkeypatch.setattr(recovery, "back_up_before", keep_then_try_to_write)
    assert recovery.restore(saved, copy).name.startswith("before-restore")
