"""Backups, restoring one, and what becomes of a damaged database. All of it works while a game is running."""

import contextlib
import math
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path

from companion.store.database import FILE, Damaged, connect, explained, format_of, migrate, open_database, set_meta
from drivers.event import new_id
from drivers.refusal import Refusal

DAILY_BACKUPS_KEPT = 14
CHECKED_AT_START_BYTES = 100 * 2**20
"""A larger file would delay the start. Its daily backup checks it."""

GENERATION = "generation"
"""A `meta` entry that changes with each restore, so that a running tracker reloads its games."""


def backups(data: Path) -> list[Path]:
    """Newest first."""
    return sorted((data / "backups").glob("*.sqlite3"), key=lambda path: path.stat().st_mtime, reverse=True)


def back_up(data: Path, target: Path | None = None) -> Path:
    source = data / FILE
    if not source.exists():
        raise Refusal(f"There is nothing to back up: {source} does not exist.")
    if target is None or target.is_dir():
        target = _unused(target or data / "backups", "backup", ".sqlite3")
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup never overwrites a file.")
    with explained(target), _checked_copy(source, target.parent) as copy:
        with copy.open("r+b") as file:
            os.fsync(file.fileno())
        copy.replace(target)
    return target


def back_up_before(data: Path, change: str) -> Path:
    return back_up(data, _unused(data / "backups", f"before-{change}", ".sqlite3"))


def back_up_daily(data: Path) -> None:
    today = data / "backups" / f"daily-{date.today()}.sqlite3"
    if not today.exists():
        back_up(data, today)
        for old in [path for path in backups(data) if path.name.startswith("daily-")][DAILY_BACKUPS_KEPT:]:
            old.unlink()


def restore(data: Path, backup: Path) -> Path | None:
    """Replace the database with a backup. Returns where the database that was replaced is kept."""
    if not backup.is_file():
        raise Refusal(f"There is no file {backup}.")
    with explained(data / FILE), _checked_copy(backup, data) as copy, contextlib.closing(connect(copy)) as source:
        if not (version := format_of(source, backup)):
            raise Refusal(f"{backup} is empty: it is not a backup.")
        migrate(source, version)
        set_meta(source, GENERATION, new_id())
        kept, had_database = None, (data / FILE).exists()
        try:
            _check_file(data / FILE)
        except Damaged:
            kept = _set_aside(data)

        def keep_what_is_replaced(status: int, *_: int) -> None:
            # From its first page on, the copy holds the write lock, so no roll can fall between the two files.
            nonlocal kept
            if had_database and kept is None and status == sqlite3.SQLITE_OK:
                kept = back_up_before(data, "restore")

        with contextlib.closing(open_database(data)) as live:
            source.backup(live, pages=1, progress=keep_what_is_replaced)
    return kept


def open_or_recover(data: Path) -> tuple[sqlite3.Connection, str | None]:
    """The database, and a sentence for the table if it was damaged and the newest sound backup has taken its place."""
    path = data / FILE
    try:
        _check_file(path, CHECKED_AT_START_BYTES)
        return open_database(data), None
    except Damaged:
        with explained(path):
            notice = f"The database was damaged, and is set aside as {_set_aside(data)}."
    for backup in backups(data):
        with contextlib.suppress(Damaged):
            restore(data, backup)
            return open_database(data), f"{notice} Play goes on from the backup {backup.name}."
    return open_database(data), f"{notice} There was no backup, so the log starts afresh."


@contextlib.contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """A consistent, sound copy in one file. It lies in `folder`, so that it can be renamed into place."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".copying-") as scratch:
        path = Path(scratch) / FILE
        with contextlib.closing(connect(path)) as copy:
            try:
                with contextlib.closing(connect(source, read_only=True)) as original:
                    format_of(original, source)
                    original.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                _check(copy, source)
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError as error:
                raise Damaged(f"{source} is damaged ({error}).") from None
        yield path


def _check_file(path: Path, up_to_bytes: float = math.inf) -> None:
    with explained(path):
        if path.exists() and path.stat().st_size < up_to_bytes:
            with contextlib.closing(connect(path, read_only=True)) as db:
                format_of(db, path)
                _check(db, path)


def _check(db: sqlite3.Connection, path: Path) -> None:
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise Damaged(f"{path} is damaged ({' '.join(verdict.split())}).")


def _set_aside(data: Path) -> Path:
    aside = _unused(data, "damaged", ".sqlite3")
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            (data / f"{FILE}{suffix}").rename(f"{aside}{suffix}")
    return aside


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    stamped = f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stamped}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stamped}-{number}{suffix}"
    return path
