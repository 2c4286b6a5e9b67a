"""What programs were last told of each roll, so that none is told twice and no correction comes before its roll."""

import sqlite3

from companion.store.rolls import LoggedRoll, from_row

_LATEST = 200
"""More rolls than one round of secret answers can hold."""


def note(db: sqlite3.Connection, seq: int, words: str | None) -> None:
    db.execute("UPDATE rolls SET told = ? WHERE seq = ?", (words, seq))


def of_roll(db: sqlite3.Connection, seq: int) -> tuple[LoggedRoll, str | None]:
    """The roll as it is stored, and what was told of it: None if nothing, and "" if that is not known."""
    row = db.execute("SELECT * FROM rolls WHERE seq = ?", (seq,)).fetchone()
    return from_row(row), row["told"]


def untold(db: sqlite3.Connection, play: int) -> set[int]:
    """The `seq` of each of a play's latest rolls of which nothing was told."""
    query = "SELECT seq, told FROM rolls WHERE play = ? ORDER BY seq DESC LIMIT ?"
    return {seq for seq, words in db.execute(query, (play, _LATEST)) if words is None}


def last_that_stands(db: sqlite3.Connection, table: str) -> LoggedRoll | None:
    """The latest roll at a table that all may know of, unless it came late or was taken back."""
    query = """SELECT * FROM rolls WHERE table_name = ? AND imported IS NULL AND told IS NOT NULL AND NOT hidden
        AND status IN ('applied', 'logged', 'stray', 'surplus') ORDER BY seq DESC LIMIT 1"""
    return next(map(from_row, db.execute(query, (table,))), None)
