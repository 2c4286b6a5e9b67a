"""The ids of the taps that each table has taken, so that one which is sent again changes nothing."""

import sqlite3


def has(db: sqlite3.Connection, table: str, tap_id: str) -> bool:
    return db.execute("SELECT 1 FROM taps WHERE table_name = ? AND id = ?", (table, tap_id)).fetchone() is not None


def add(db: sqlite3.Connection, table: str, tap_id: str) -> None:
    db.execute("INSERT INTO taps VALUES (?, ?)", (table, tap_id))
