"""Making backups, each checked before it counts. It works while a game is running."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path

from companion.store.database import FILE, Damaged, connect, explained, format_of
from drivers.refusal import Refusal

DAILY_BACKUPS_KEPT = 14


def backups(data: Path) -> list[Path]:
    """Newest first."""
    return sorted((data / "backups").glob("*.sqlite3"), key=lambda path: path.stat().st_mtime, reverse=True)


def back_up(data: Path, target: Path | None = None) -> Path:
    source = data / FILE
    if not source.exists():
        raise Refusal(f"There is nothing to back up: {source} does not exist.")
    if target is None or target.is_dir():
        target = unused_path(target or data / "backups", "backup", ".sqlite3")
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup never overwrites a file.")
    with explained(target), checked_copy(source, target.parent) as copy:
        with copy.open("r+b") as file:
            os.fsync(file.fileno())
        copy.replace(target)
    return target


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
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".copying-") as scratch:
        path = Path(scratch) / FILE
        with contextlib.closing(connect(path)) as copy:
            try:
                with contextlib.closing(connect(source, read_only=True)) as original:
                    format_of(original, source)
                    original.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                check_soundness(copy, source)
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError as error:
                raise Damaged(f"{source} is damaged ({error}).") from None
        yield path


def check_soundness(db: sqlite3.Connection, path: Path) -> None:
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise Damaged(f"{path} is damaged ({' '.join(verdict.split())}).")


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    stamped = f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stamped}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stamped}-{number}{suffix}"
    return path
