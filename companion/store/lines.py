"""What was said during a game, so that its history opens without a replay."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from companion.engine import Seat
from companion.engine.table import Said


@dataclass(slots=True)
class Line:
    seq: int
    said: Said
    struck: bool = False

    def to_json(self) -> dict[str, Any]:
        said = self.said
        words = {"text": said.text, "then": said.then, "spoken": said.spoken, "trigger": said.trigger}
        return {"id": self.seq, **words, "roll": said.roll, "private": said.to is not None, "struck": self.struck}


def add(db: sqlite3.Connection, play: int, position: int | None, said: Said) -> Line:
    values = (play, position, said.text, said.spoken, said.then, said.trigger, said.roll, said.to)
    return Line(db.execute("INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)", values).lastrowid or 0, said)


def _line(row: sqlite3.Row) -> Line:
    said = Said(row["text"], bool(row["spoken"]), row["next_step"], row["minigame"], row["roll"], row["seat"])
    return Line(row["seq"], said, bool(row["struck"]))


def latest(db: sqlite3.Connection, play: int, seat: Seat, count: int) -> list[Line]:
    """What this seat may read, oldest first."""
    query = "SELECT * FROM lines WHERE play = ? AND (seat IS NULL OR seat = ?) ORDER BY seq DESC LIMIT ?"
    return [_line(row) for row in db.execute(query, (play, seat, count))][::-1]


def newest_to(db: sqlite3.Connection, play: int, seat: Seat) -> int:
    """The `seq` of the last line for this seat alone, or with None for everyone. 0 if there is none."""
    query = "SELECT seq FROM lines WHERE play = ? AND seat IS ? ORDER BY seq DESC LIMIT 1"
    return next((seq for (seq,) in db.execute(query, (play, seat))), 0)


def after(db: sqlite3.Connection, play: int, position: int) -> list[Line]:
    """What still stands of all that was said after this many inputs."""
    query = "SELECT * FROM lines WHERE play = ? AND position > ? AND NOT struck ORDER BY position, seq"
    return [_line(row) for row in db.execute(query, (play, position))]


def strike(db: sqlite3.Connection, line: Line) -> None:
    db.execute("UPDATE lines SET struck = 1 WHERE seq = ?", (line.seq,))


def move(db: sqlite3.Connection, line: Line, position: int) -> None:
    db.execute("UPDATE lines SET position = ? WHERE seq = ?", (position, line.seq))
