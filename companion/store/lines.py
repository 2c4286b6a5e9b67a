"""What was said during a game, so that its history opens without a replay."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from companion.engine import Seat
from companion.engine.game import adapter
from companion.engine.history import Work
from companion.engine.picture import Picture
from companion.engine.table import Said

_POSITIONS_AT_ONCE = 100


@dataclass(slots=True)
class Line:
    seq: int
    said: Said
    struck: bool = False
    position: int | None = None
    """How many inputs had been taken, where the game said it."""

    def to_json(self) -> dict[str, Any]:
        said = self.said
        words = {"text": said.text, "then": said.then, "spoken": said.spoken, "trigger": said.trigger}
        place = {"roll": said.roll, "position": self.position}
        picture = {"picture": adapter(Picture).dump_python(said.picture, mode="json")} if said.picture else {}
        return {"id": self.seq, **words, **picture, **place, "private": said.to is not None, "struck": self.struck}


def _picture_of(said: Said) -> str | None:
    return adapter(Picture).dump_json(said.picture, exclude_defaults=True).decode() if said.picture else None


def add(db: sqlite3.Connection, play: int, position: int | None, said: Said) -> Line:
    values = (play, position, said.text, said.spoken, said.then, said.trigger, said.roll, said.to, _picture_of(said))
    query = "INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)"
    return Line(db.execute(query, values).lastrowid or 0, said)


def _line(row: sqlite3.Row) -> Line:
    picture = row["picture"] and adapter(Picture).validate_json(row["picture"])
    said = Said(row["text"], bool(row["spoken"]), row["next_step"], row["minigame"], row["roll"], row["seat"], picture)
    return Line(row["seq"], said, bool(row["struck"]), row["position"])


def latest(db: sqlite3.Connection, play: int, seat: Seat, count: int) -> list[Line]:
    """What this seat may read, oldest first."""
    query = "SELECT * FROM lines WHERE play = ? AND (seat IS NULL OR seat = ?) ORDER BY seq DESC LIMIT ?"
    return [_line(row) for row in db.execute(query, (play, seat, count))][::-1]


def newest_to(db: sqlite3.Connection, play: int, seat: Seat) -> int:
    """The `seq` of the last line for this seat alone, or with None for everyone. 0 if there is none."""
    query = "SELECT seq FROM lines WHERE play = ? AND seat IS ? ORDER BY seq DESC LIMIT 1"
    return next((seq for (seq,) in db.execute(query, (play, seat))), 0)


def after(db: sqlite3.Connection, play: int, position: int) -> Work[list[Line]]:
    """All that was said after this many inputs, struck or not."""
    query = "SELECT * FROM lines WHERE play = ? AND position > ? AND position <= ? ORDER BY position, seq"
    (last,) = db.execute("SELECT max(position) FROM lines WHERE play = ?", (play,)).fetchone()
    found: list[Line] = []
    for start in range(position, last or 0, _POSITIONS_AT_ONCE):
        found += map(_line, db.execute(query, (play, start, start + _POSITIONS_AT_ONCE)))
        yield
    return found


def strike(db: sqlite3.Connection, seqs: Iterable[int]) -> None:
    db.executemany("UPDATE lines SET struck = 1 WHERE seq = ?", [(seq,) for seq in seqs])


def place(db: sqlite3.Connection, placed: Iterable[tuple[int, int]]) -> None:
    """Have each line stand at a position: pairs of that and its `seq`."""
    db.executemany("UPDATE lines SET position = ?, struck = 0 WHERE seq = ?", placed)


def reword(db: sqlite3.Connection, reworded: Iterable[tuple[Said, int]]) -> None:
    """Give lines other words and pictures: pairs of what is now said and its `seq`."""
    values = [(said.text, said.then, _picture_of(said), seq) for said, seq in reworded]
    db.executemany("UPDATE lines SET text = ?, next_step = ?, picture = ? WHERE seq = ?", values)
