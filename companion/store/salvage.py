"""Making a sound database from all that can be read of a damaged one, so that one bad page does not cost an evening."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.store.database import connect, migrate, transaction
from companion.store.schema import MIGRATIONS
from companion.store.soundness import columns_of, is_sound


def copy_what_is_sound(damaged: Path, mended: sqlite3.Connection) -> set[str] | None:
    """Fill an empty database. Returns the tables that have lost rows, or None if no roll or game could be read."""
    if not (damaged.exists() and damaged.stat().st_size):
        return None
    with contextlib.closing(connect(damaged, read_only=True)) as source:
        source.text_factory = lambda text: text.decode(errors="surrogateescape")  # Then only that row fails.
        try:
            source.execute("PRAGMA writable_schema=ON")  # Only so does SQLite open a file that is cut short.
            version = source.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError:
            return None
        if not 0 < version <= len(MIGRATIONS):
            return None
        migrate(mended, 0, up_to=version)
        with transaction(mended):
            short = {table for table, columns in columns_of(version).items() if _copy(source, mended, table, columns)}
    migrate(mended, version)
    return short if mended.execute("SELECT 1 FROM rolls UNION ALL SELECT 1 FROM plays").fetchone() else None


def _copy(source: sqlite3.Connection, mended: sqlite3.Connection, table: str, columns: list[str]) -> bool:
    """Returns whether any row was lost."""
    is_short = False
    insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
    for row in _rows(source, f"SELECT {', '.join(columns)} FROM {table} NOT INDEXED"):
        try:
            is_short |= row is None or not is_sound(table, row) or not mended.execute(insert, tuple(row)).rowcount
        except (sqlite3.IntegrityError, UnicodeEncodeError):
            is_short = True
    return is_short


def _rows(source: sqlite3.Connection, query: str) -> Iterator[sqlite3.Row | None]:
    """From the first row up to any damage, for which None stands, and then from the last row back to it."""
    for order in ("", " ORDER BY rowid DESC"):
        try:
            yield from source.execute(query + order)
            return
        except (sqlite3.DatabaseError, UnicodeError):
            yield None


def fill_in(mended: sqlite3.Connection, backup: sqlite3.Connection, tables: set[str]) -> None:
    """Add the rows of these tables that only the backup has."""
    with transaction(mended):
        for table, columns in columns_of(len(MIGRATIONS)).items():
            # A later snapshot may be of moves that were undone since. The first one and a replay do as well.
            which = "position = 0" if table == "snapshots" else "true"
            if table in tables:
                rows = backup.execute(f"SELECT {', '.join(columns)} FROM {table} WHERE {which}")
                mended.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def drop_loose_ends(mended: sqlite3.Connection) -> None:
    """A game goes back to just before the first move that it lacks. One that cannot be opened at all goes."""
    moves = "SELECT position FROM inputs WHERE play = ? AND NOT dropped ORDER BY position"
    with transaction(mended):
        for (play,) in mended.execute("SELECT id FROM plays").fetchall():
            positions = [position for (position,) in mended.execute(moves, (play,))]
            gap = next((place for place, position in enumerate(positions) if place != position), len(positions))
            mended.execute("UPDATE inputs SET dropped = 1 WHERE play = ? AND position >= ?", (play, gap))
            mended.execute("DELETE FROM snapshots WHERE play = ? AND position > ?", (play, gap))
            mended.execute("UPDATE lines SET struck = 1 WHERE play = ? AND position > ?", (play, gap))
        mended.execute("DELETE FROM changes")
        mended.execute(
            "DELETE FROM plays WHERE id NOT IN "
            "(SELECT play FROM progress JOIN snapshots USING (play) WHERE position = 0)"
        )
        # What is left of a lost game or roll must not join the next one that gets its number.
        mended.execute("UPDATE rolls SET play = NULL WHERE play NOT IN (SELECT id FROM plays)")
        mended.execute("DELETE FROM crops WHERE roll NOT IN (SELECT seq FROM rolls)")
        for table, columns in columns_of(len(MIGRATIONS)).items():
            if "play" in columns and table != "rolls":
                mended.execute(f"DELETE FROM {table} WHERE play NOT IN (SELECT id FROM plays)")
