"""Opening the database: as it is, after a migration, or from a backup that takes its place."""

import contextlib
import math
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.store.backup import back_up_before, backups, check_soundness, checked_copy, unused_path
from companion.store.database import FILE, Damaged, connect, explained, format_of, migrate, set_meta
from companion.store.schema import MIGRATIONS
from drivers.event import new_id
from drivers.refusal import Refusal

CHECKED_AT_START_BYTES = 100 * 2**20
"""A larger file would delay the start. Its daily backup checks it."""
GENERATION = "generation"
"""A `meta` entry that changes with each restore, so that a running tracker reloads its games."""


def open_database(data: Path) -> sqlite3.Connection:
    """For writing. Makes the database if there is none, and backs up an older one before migrating it."""
    path = data / FILE
    with explained(path), contextlib.ExitStack() as on_failure:
        data.mkdir(parents=True, exist_ok=True)
        db = on_failure.enter_context(contextlib.closing(connect(path)))
        version = format_of(db, path)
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
        db = _reader(path) if path.exists() else None
        if db is None:
            db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            db.row_factory = sqlite3.Row
            migrate(db, 0)
        with contextlib.closing(db):
            yield db


def _reader(path: Path) -> sqlite3.Connection | None:
    db = connect(path, read_only=True)
    try:
        version = format_of(db, path)
    except sqlite3.OperationalError:
        # A read-only folder has no room for the WAL's index. With no WAL, the file alone is the whole database.
        if path.with_name(f"{path.name}-wal").exists():
            raise
        db = connect(path, immutable=True)
        version = format_of(db, path)
    if version == len(MIGRATIONS):
        return db
    db.close()
    return open_database(path.parent) if version else None


def restore(data: Path, backup: Path) -> Path | None:
    """Replace the database with a backup. Returns where the database that was replaced is kept."""
    if not backup.is_file():
        raise Refusal(f"There is no file {backup}.")
    with explained(data / FILE), checked_copy(backup, data) as copy, contextlib.closing(connect(copy)) as source:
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


def _check_file(path: Path, up_to_bytes: float = math.inf) -> None:
    with explained(path):
        if path.exists() and path.stat().st_size < up_to_bytes:
            with contextlib.closing(connect(path, read_only=True)) as db:
                format_of(db, path)
                check_soundness(db, path)


def _set_aside(data: Path) -> Path:
    aside = unused_path(data, "damaged", ".sqlite3")
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            (data / f"{FILE}{suffix}").rename(f"{aside}{suffix}")
    return aside
