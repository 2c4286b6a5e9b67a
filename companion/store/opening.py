"""Opening the database, as it is or after a migration."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.store.backup import CURE, back_up_before, backups, suspected
from companion.store.database import FILE, Damaged, connect, connect_to_read, explained, format_of, migrate
from companion.store.schema import MIGRATIONS
from companion.store.soundness import check_contents, check_length
from drivers.refusal import Refusal

GENERATION = "generation"
"""A `meta` entry that changes with each restore, so that a running tracker reloads its games."""


def _check_not_lost(data: Path) -> None:
    """Beside backups, an empty database is no fresh start, and a new one would hide the loss."""
    path = data / FILE
    if not (path.exists() and path.stat().st_size) and backups(data):
        raise Damaged(f"{path} is {'empty' if path.exists() else 'missing'}, though it has backups. {CURE}")


def open_database(data: Path, *, even_if_lost: bool = False) -> sqlite3.Connection:
    """For writing. Makes the database if there is none, and backs up an older one before migrating it."""
    path = data / FILE
    with explained(path), contextlib.ExitStack() as on_failure:
        if not even_if_lost:
            _check_not_lost(data)
        data.mkdir(parents=True, exist_ok=True)
        db = on_failure.enter_context(contextlib.closing(connect(path)))
        version = format_of(db, path)
        check_length(db, path)
        # On macOS only fullfsync reaches the disk itself; elsewhere it does nothing.
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")
        if 0 < version < len(MIGRATIONS):
            back_up_before(data, f"format-{len(MIGRATIONS)}")
        migrate(db, version)
        on_failure.pop_all()
    return db


@contextlib.contextmanager
def reading(data: Path) -> Iterator[sqlite3.Connection]:
    """For reading, server running or not. Where there is no database yet, an empty one stands in and none is made."""
    path = data / FILE
    with explained(path):
        _check_not_lost(data)
        db = _reader(path) if path.exists() else None
        if db is None:
            db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            db.row_factory = sqlite3.Row
            migrate(db, 0)
        with contextlib.closing(db):
            try:
                if path.exists():
                    check_length(db, path)
                yield db
            except Damaged as damage:
                raise suspected(data, damage) from None
            except (ValueError, LookupError, TypeError, sqlite3.OperationalError) as error:
                # Checking every row first would slow every reader, so it is done only to explain a failure.
                if not isinstance(error, Refusal):
                    _blame_damage(db, path)
                raise


def _blame_damage(db: sqlite3.Connection, path: Path) -> None:
    try:
        check_contents(db, path, whatever_its_size=True)
    except Damaged as damage:
        raise suspected(path.parent, damage) from None


def _reader(path: Path) -> sqlite3.Connection | None:
    db = connect_to_read(path)
    version = format_of(db, path)
    if version == len(MIGRATIONS):
        return db
    with contextlib.closing(db):
        if not version:
            return None
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            return open_database(path.parent)
        # What cannot be written cannot be migrated where it lies. SQLite deletes a file with no name on closing it.
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        copy.row_factory = sqlite3.Row
        db.backup(copy)
        migrate(copy, version)
        return copy
