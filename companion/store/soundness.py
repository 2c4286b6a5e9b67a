"""Telling a damaged database from a sound one. SQLite checks its own structure, but not what the rows hold."""

import contextlib
import json
import sqlite3
from pathlib import Path

from companion.store.database import Damaged, migrate

READ_WHOLE_BYTES = 30 * 2**20
"""Up to this size every row is read. That takes about a second here, and more would delay the start."""
JSON_COLUMNS = {
    "rolls": {"dice", "reading", "kept"},
    "plays": {"setup", "content"},
    "progress": {"details"},
    "inputs": {"body"},
    "lines": {"picture"},
    "changes": {"deed", "patch"},
    "snapshots": {"totals", "of_table", "state"},
}


def columns_of(version: int) -> dict[str, list[str]]:
    """The tables of a format, and their columns."""
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as blank:
        migrate(blank, 0, up_to=version)
        tables = [name for (name,) in blank.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: [row[1] for row in blank.execute(f"PRAGMA table_info({table})")] for table in tables}


def is_sound(table: str, row: sqlite3.Row) -> bool:
    try:
        for column in JSON_COLUMNS.get(table, set()).intersection(row.keys()):  # An earlier format lacks some.
            if row[column] is not None:
                json.loads(row[column])
    except (ValueError, TypeError):
        return False
    return True


def check_length(db: sqlite3.Connection, path: Path) -> None:
    """SQLite fills a last page that is cut short with zeros, and says nothing."""
    wal = path.with_name(f"{path.name}-wal")
    if path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
        with contextlib.suppress(FileNotFoundError):
            if wal.stat().st_size:
                return  # A full disk leaves it so, and the whole page is then in the WAL.
        raise Damaged(f"{path} is damaged (it is cut short).")


def check_contents(db: sqlite3.Connection, path: Path, *, whatever_its_size: bool = False) -> None:
    pages, page_size, version = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size", "user_version")
    )
    reads_whole = whatever_its_size or pages * page_size <= READ_WHOLE_BYTES
    try:
        verdict = db.execute(f"PRAGMA {'integrity_check' if reads_whole else 'quick_check'}(1)").fetchone()[0]
        if verdict != "ok":
            raise Damaged(f"{path} is damaged ({' '.join(verdict.split())}).")
        for table, columns in columns_of(version).items() if reads_whole else ():
            if not all(is_sound(table, row) for row in db.execute(f"SELECT {', '.join(columns)} FROM {table}")):
                raise Damaged(f"{path} is damaged (one of its {table} cannot be read).")
    except sqlite3.OperationalError as error:
        # Text that does not decode has no code, and a column that is gone has the plain one. The rest is the disk's.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
            raise
        raise Damaged(f"{path} is damaged (a table cannot be read).") from None
