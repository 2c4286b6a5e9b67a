"""What Undo and Redo would do. A plain move needs no row to be undone: it is its game's last input by a person."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from companion.engine import Seat


@dataclass(frozen=True)
class Deed:
    """Something that a person did."""

    words: str
    seat: Seat = None
    """The one seat whose phone may take it back. With None, any seated phone may."""
    by_the_table: bool = False
    """No phone may."""
    is_move: bool = False


@dataclass
class Patch:
    """How to get back to an earlier state of a game."""

    length: int | None = None
    """How many inputs it had. With None, up to the last of `inputs`."""
    inputs: list[int] = field(default_factory=list)
    """The `seq` of each dropped input that stood in it."""
    rolls: list[dict[str, Any]] = field(default_factory=list)
    """The rolls that were settled since, as `rolls.copy_of` gives them."""
    seat: int | None = None
    """The seat that has changed hands since."""
    chair: dict[str, Any] = field(default_factory=dict)
    """The fields of its chair that have changed with that, as they were, and perhaps its `name`."""


@dataclass(frozen=True)
class Change:
    seq: int
    deed: Deed
    made_at: int
    """How many inputs the game had afterwards."""


def push(db: sqlite3.Connection, play: int, deed: Deed, made_at: int, patch: Patch, *, is_undone: bool) -> None:
    values = (play, is_undone, made_at, json.dumps(asdict(deed)), json.dumps(vars(patch)))
    db.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", values)


def top(db: sqlite3.Connection, play: int, *, is_undone: bool) -> Change | None:
    query = "SELECT seq, deed, made_at FROM changes WHERE play = ? AND is_undone = ? ORDER BY seq DESC LIMIT 1"
    row = db.execute(query, (play, is_undone)).fetchone()
    return Change(row["seq"], Deed(**json.loads(row["deed"])), row["made_at"]) if row else None


def patch_of(db: sqlite3.Connection, change: Change) -> Patch:
    return Patch(**json.loads(db.execute("SELECT patch FROM changes WHERE seq = ?", (change.seq,)).fetchone()[0]))


def remove(db: sqlite3.Connection, change: Change) -> None:
    db.execute("DELETE FROM changes WHERE seq = ?", (change.seq,))


def forget_undone(db: sqlite3.Connection, play: int) -> None:
    db.execute("DELETE FROM changes WHERE play = ? AND is_undone = 1", (play,))
