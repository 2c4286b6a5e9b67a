"""The database's file: connecting to it, telling and raising its format, and writing to it."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.store.schema import APPLICATION_ID, MIGRATIONS
from drivers.refusal import Refusal

FILE = "doubledice.sqlite3"


class Damaged(Refusal):
    """The file is not a sound database."""

    reason = "damaged"


def connect(path: Path, *, read_only: bool = False, immutable: bool = False) -> sqlite3.Connection:
    # SQLite takes no host in a URI, so a Windows network share becomes file:////server/share.
    address = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri())
    address += "?immutable=1" if immutable else "?mode=ro" if read_only else ""
    db = sqlite3.connect(address, uri=True, isolation_level=None, timeout=30, check_same_thread=False)
    db.row_factory = sqlite3.Row
    return db


def connect_to_read(path: Path) -> sqlite3.Connection:
    with contextlib.ExitStack() as on_failure:
        db = on_failure.enter_context(contextlib.closing(connect(path, read_only=True)))
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.OperationalError:
            # A read-only folder has no room for the WAL's index. With no WAL, the file alone is the whole database.
            if path.with_name(f"{path.name}-wal").exists():
                raise
            return connect(path, immutable=True)
        on_failure.pop_all()
    return db


def folder_of(db: sqlite3.Connection) -> Path:
    return Path(db.execute("PRAGMA database_list").fetchone()[2]).parent


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what SQLite and the system raise about this file into a refusal."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(
            f"Cannot use {path}: {cause}. Check that its folder can be written and has room.", reason="cannot_write"
        ) from None
    except UnicodeDecodeError:  # SQLite quoted a damaged part of the file.
        raise Damaged(f"{path} is damaged.") from None
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise Damaged(f"{path} is damaged ({error}).") from None


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """The file's format version; 0 if it is empty. Refuses someone else's database, and a newer format."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    is_empty = not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not is_empty and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise Refusal(f"{path} is not a doubledice database.")
    if version > len(MIGRATIONS):
        raise Refusal(
            f"{path} has format {version}, from a newer doubledice; this one reads up to format {len(MIGRATIONS)}. "
            "Upgrade doubledice. The file was not changed."
        )
    return version


def migrate(db: sqlite3.Connection, version: int, up_to: int | None = None) -> None:
    for number, script in enumerate(MIGRATIONS[version:up_to], version + 1):
        stamp = f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={number}"
        db.executescript(f"BEGIN IMMEDIATE; {script}; {stamp}; COMMIT")


@contextlib.contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


@contextlib.contextmanager
def all_or_nothing(db: sqlite3.Connection) -> Iterator[None]:
    """Writes that may fail together, inside a transaction or not, without failing what surrounds them."""
    db.execute("SAVEPOINT attempt")
    try:
        yield
    except BaseException:
        if db.in_transaction:  # A full disk may have ended it already.
            db.execute("ROLLBACK TO attempt")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE attempt")


def meta(db: sqlite3.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def set_meta(db: sqlite3.Connection, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))
