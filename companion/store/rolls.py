"""The roll log."""

import base64
import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from drivers.dice import Die, die_from_json

Status = Literal["applied", "logged", "unsure", "surplus", "stray", "late", "undone", "dismissed", "voided"]
OFFERED: tuple[Status, ...] = ("unsure", "surplus", "stray", "late")
"""Rolls that wait for a person."""
COUNTS = "counts"
"""The source of rolls that came as a count for each face, whose order in the log therefore means nothing."""

_COLUMNS = "table_name, id, at, source, dice, reading, status, why, player, game, play, simulated, hidden, kept"
_SETTLED = ("dice", "reading", "kept", "status", "why", "player", "game", "play")
_MARKS = ", ".join("?" * len(_COLUMNS.split()))
_compact = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(slots=True)
class LoggedRoll:
    table: str
    id: str
    at: str
    source: str
    dice: tuple[Die, ...]
    reading: tuple[Die, ...] | None = None
    status: Status = "logged"
    why: str | None = None
    player: str | None = None
    game: str | None = None
    play: int | None = None
    simulated: bool = False
    hidden: bool = False
    seq: int = 0
    kept: tuple[Die, ...] | None = None
    imported: int | None = None


def stored(dice: Iterable[Die]) -> str:
    return _compact([die.to_json() for die in dice])


def seconds_of(at: str) -> float | None:
    """A time with no offset is local."""
    try:
        return datetime.fromisoformat(at).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def names_of(dice: Iterable[Die]) -> set[str]:
    """What these dice are found by in the history."""
    return {name for die in dice for name in (die.kind, die.colour, die.die_id) if name}


def add_labels(db: sqlite3.Connection, labels: Iterable[tuple[str, str | None]]) -> None:
    db.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?)", [label for label in labels if label[1]])


def _label(db: sqlite3.Connection, roll: LoggedRoll) -> None:
    labels = [("table", roll.table), ("source", roll.source), ("player", roll.player), ("game", roll.game)]
    add_labels(db, labels + [("die", name) for name in names_of(roll.dice)])


def _loaded(dice: str) -> tuple[Die, ...]:
    return tuple(map(die_from_json, json.loads(dice)))


def _values(roll: LoggedRoll) -> tuple[Any, ...]:
    dice = stored(roll.dice), roll.reading and stored(roll.reading)
    use = roll.status, roll.why, roll.player, roll.game, roll.play, roll.simulated, roll.hidden
    return roll.table, roll.id, roll.at, roll.source, *dice, *use, None if roll.kept is None else stored(roll.kept)


def from_row(row: sqlite3.Row) -> LoggedRoll:
    return LoggedRoll(
        table=row["table_name"],
        id=row["id"],
        at=row["at"],
        source=row["source"],
        dice=_loaded(row["dice"]),
        reading=row["reading"] and _loaded(row["reading"]),
        status=row["status"],
        why=row["why"],
        player=row["player"],
        game=row["game"],
        play=row["play"],
        simulated=bool(row["simulated"]),
        hidden=bool(row["hidden"]),
        seq=row["seq"],
        imported=row["imported"],
        kept=row["kept"] and _loaded(row["kept"]),
    )


def add(db: sqlite3.Connection, roll: LoggedRoll, crops: Sequence[str | None] = ()) -> None:
    # Last in the log, even if the clock has been set back.
    place = "max(?, coalesce((SELECT max(place) FROM rolls), 0))"
    query = f"INSERT INTO rolls ({_COLUMNS}, thrown, place) VALUES ({_MARKS}, ?, {place})"
    roll.seq = db.execute(query, (*_values(roll), seconds_of(roll.at), time.time())).lastrowid or 0
    _label(db, roll)
    for die, crop in enumerate(crops):
        if crop:
            db.execute("INSERT INTO crops VALUES (?, ?, ?)", (roll.seq, die, base64.b64decode(crop)))


def save(db: sqlite3.Connection, roll: LoggedRoll) -> None:
    db.execute(f"UPDATE rolls SET ({_COLUMNS}) = ({_MARKS}) WHERE seq = ?", (*_values(roll), roll.seq))
    _label(db, roll)


def has(db: sqlite3.Connection, table: str, roll_id: str) -> bool:
    return db.execute("SELECT 1 FROM rolls WHERE table_name = ? AND id = ?", (table, roll_id)).fetchone() is not None


def find(db: sqlite3.Connection, table: str, roll_id: str) -> LoggedRoll | None:
    row = db.execute("SELECT * FROM rolls WHERE table_name = ? AND id = ?", (table, roll_id)).fetchone()
    return from_row(row) if row else None


def latest(db: sqlite3.Connection, table: str, count: int, before: int = 2**62) -> list[LoggedRoll]:
    """Those thrown at this table, not imported, with a `seq` below `before`. Oldest first."""
    query = "SELECT * FROM rolls WHERE table_name = ? AND imported IS NULL AND seq < ? ORDER BY seq DESC LIMIT ?"
    return [from_row(row) for row in db.execute(query, (table, before, count))][::-1]


def latest_of_play(db: sqlite3.Connection, play: int, count: int, before: int) -> list[LoggedRoll]:
    """Those with a `seq` below `before`. Oldest first."""
    query = "SELECT * FROM rolls WHERE play = ? AND seq < ? ORDER BY seq DESC LIMIT ?"
    return [from_row(row) for row in db.execute(query, (play, before, count))][::-1]


def copy_of(db: sqlite3.Connection, seq: int) -> dict[str, Any]:
    """All that a person can change of a roll, as plain data."""
    row = db.execute(f"SELECT seq, {', '.join(_SETTLED)} FROM rolls WHERE seq = ?", (seq,)).fetchone()
    crops = db.execute("SELECT die, jpeg FROM crops WHERE roll = ?", (seq,))
    return {**row, "crops": [[die, base64.b64encode(jpeg).decode()] for die, jpeg in crops]}


def put_back(db: sqlite3.Connection, copy: dict[str, Any]) -> LoggedRoll:
    db.execute(f"UPDATE rolls SET {', '.join(f'{name} = :{name}' for name in _SETTLED)} WHERE seq = :seq", copy)
    db.execute("DELETE FROM crops WHERE roll = :seq", copy)
    db.executemany(
        "INSERT INTO crops VALUES (?, ?, ?)", [(copy["seq"], d, base64.b64decode(c)) for d, c in copy["crops"]]
    )
    return from_row(db.execute("SELECT * FROM rolls WHERE seq = :seq", copy).fetchone())


def arrival(db: sqlite3.Connection, roll: LoggedRoll) -> float:
    """When it was logged, by the wall clock."""
    return float(db.execute("SELECT place FROM rolls WHERE seq = ?", (roll.seq,)).fetchone()[0])


def set_status(db: sqlite3.Connection, table: str, roll_id: str, status: Status, why: str | None = None) -> None:
    db.execute("UPDATE rolls SET status = ?, why = ? WHERE table_name = ? AND id = ?", (status, why, table, roll_id))


def hide(db: sqlite3.Connection, table: str, roll_ids: Iterable[str]) -> None:
    db.executemany("UPDATE rolls SET hidden = 1 WHERE table_name = ? AND id = ?", [(table, i) for i in roll_ids])


def reveal(db: sqlite3.Connection, play: int, *, only_applied: bool = False) -> None:
    query = "UPDATE rolls SET hidden = 0 WHERE play = ? AND hidden AND (status = 'applied' OR NOT ?)"
    db.execute(query, (play, only_applied))


def crop(db: sqlite3.Connection, seq: int, die: int) -> bytes | None:
    row = db.execute("SELECT jpeg FROM crops WHERE roll = ? AND die = ?", (seq, die)).fetchone()
    return row[0] if row else None


def remove_crop(db: sqlite3.Connection, seq: int, die: int) -> None:
    """That die has left the roll, and those after it move up."""
    db.execute("DELETE FROM crops WHERE roll = ? AND die = ?", (seq, die))
    for later in sorted(place for place in cropped_dice(db, seq) if place > die):
        db.execute("UPDATE crops SET die = die - 1 WHERE roll = ? AND die = ?", (seq, later))


def cropped_dice(db: sqlite3.Connection, seq: int) -> set[int]:
    return {die for (die,) in db.execute("SELECT die FROM crops WHERE roll = ?", (seq,))}
