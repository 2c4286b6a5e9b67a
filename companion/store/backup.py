"""Making backups, each checked before it counts. It works while a game is running.

A backup is a copy of the database that also holds the data folder's other files.
"""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from time import time

from companion.store import own_files
from companion.store.database import (
    FILE,
    Damaged,
    connect,
    connect_to_read,
    explained,
    format_of,
    meta,
    set_meta,
    transaction,
)
from companion.store.soundness import check_contents, check_length
from drivers.refusal import Refusal

DAILY_BACKUPS_KEPT = 14
MADE = "backed up"
"""A backup's `meta` entry for when it was made, in seconds since 1970."""
SUSPECT = ".suspect"
"""A file that has the next start check the whole database, however large."""
CURE = "Start doubledice again, and it recovers what it can."


def backups(data: Path) -> list[Path]:
    """Newest first."""
    return sorted((data / "backups").glob("*.sqlite3"), key=lambda path: (_made(path), path.name), reverse=True)


def _made(backup: Path) -> float:
    """By what it holds, since a copied folder loses its files' times. The first release wrote down only the play."""
    last_play = """SELECT strftime('%s', updated) FROM progress
        UNION ALL SELECT * FROM (SELECT place FROM rolls WHERE imported IS NULL ORDER BY seq DESC LIMIT 1)"""
    with contextlib.suppress(sqlite3.Error, ValueError), contextlib.closing(connect(backup, immutable=True)) as db:
        times = [meta(db, MADE), *(row[0] for row in db.execute(last_play))]
        return float(times[0] or max(float(seconds or 0) for seconds in times))
    return 0


def back_up(data: Path, target: Path | None = None) -> Path:
    source = data / FILE
    if not source.exists():
        raise Refusal(f"There is nothing to back up: {source} does not exist.")
    if target is None or target.is_dir():
        target = unused_path(target or data / "backups", "backup", ".sqlite3")
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup never overwrites a file.")
    try:
        with explained(target), checked_copy(source, target.parent) as copy:
            with contextlib.closing(connect(copy)) as db, transaction(db):
                own_files.pack(db, data)
                set_meta(db, MADE, str(time()))
            with copy.open("r+b") as file:
                os.fsync(file.fileno())
            copy.replace(target)
    except Damaged as damage:
        raise suspected(data, damage) from None
    return target


def suspected(data: Path, damage: Damaged) -> Damaged:
    """See that the next start finds this damage too. Returns the refusal, with that cure."""
    with contextlib.suppress(OSError):
        (data / SUSPECT).touch()
    return Damaged(f"{damage} {CURE}")


def back_up_before(data: Path, change: str) -> Path:
    return back_up(data, unused_path(data / "backups", f"before-{change}", ".sqlite3"))


def back_up_daily(data: Path) -> None:
    today = data / "backups" / f"daily-{date.today()}.sqlite3"
    if not today.exists():
        back_up(data, today)
        for old in [path for path in backups(data) if path.name.startswith("daily-")][DAILY_BACKUPS_KEPT:]:
            old.unlink()


@contextlib.contextmanager
def checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """A consistent, sound copy in one file. It lies in `folder`, so that it can be renamed into place."""
    if not source.stat().st_size:
        raise Damaged(f"{source} is empty.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".copying-") as scratch:
        path = Path(scratch) / FILE
        path.touch(0o600)  # A camera's address can hold a password.
        with contextlib.closing(connect(path)) as copy:
            try:
                with contextlib.closing(connect_to_read(source)) as original:
                    if not format_of(original, source):
                        raise Damaged(f"{source} is empty.")
                    check_length(original, source)
                    original.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                check_contents(copy, source)
            except sqlite3.OperationalError:
                raise
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                raise Damaged(f"{source} is damaged ({error}).") from None
        yield path


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    stamped = f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stamped}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stamped}-{number}{suffix}"
    return path
