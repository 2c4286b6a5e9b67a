"""The roll log."""

import base64
import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from drivers.dice import Die, die_from_json
from drivers.event import VERSION

Status = Literal["applied", "logged", "unsure", "surplus", "stray", "late", "undone", "dismissed", "voided"]
OFFERED: tuple[Status, ...] = ("unsure", "surplus", "stray", "late")
"""Rolls that wait for a person."""

_COLUMNS = "table_name, id, at, source, dice, reading, status, why, player, game, play, simulated, hidden"
_MARKS = ", ".join("?" * len(_COLUMNS.split()))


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

    def to_json(self) -> dict[str, Any]:
        """A line of `doubledice log`."""
        event = {"v": VERSION, "id": self.id, "source": self.source, "at": self.at, "dice": _plain(self.dice)}
        where_they_apply = {
            "player": self.player,
            "game": self.game,
            "reading": self.reading and _plain(self.reading),
            "voided": self.status == "voided",
            "simulated": self.simulated,
        }
        return event | {"table": self.table} | {name: value for name, value in where_they_apply.items() if value}


def _plain(dice: Iterable[Die]) -> list[dict[str, Any]]:
    return [die.to_json() for die in dice]


def _stored(dice: Iterable[Die]) -> str:
    return json.dumps(_plain(dice), separators=(",", ":"))


def _loaded(dice: str) -> tuple[Die, ...]:
    return tuple(map(die_from_json, json.loads(dice)))


def _values(roll: LoggedRoll) -> tuple[Any, ...]:
    dice = _stored(roll.dice), roll.reading and _stored(roll.reading)
    use = roll.status, roll.why, roll.player, roll.game, roll.play, roll.simulated, roll.hidden
    return roll.table, roll.id, roll.at, roll.source, *dice, *use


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
    )


def add(db: sqlite3.Connection, roll: LoggedRoll, crops: Sequence[str | None] = ()) -> None:
    roll.seq = db.execute(f"INSERT INTO rolls ({_COLUMNS}) VALUES ({_MARKS})", _values(roll)).lastrowid or 0
    for die, crop in enumerate(crops):
        if crop:
            db.execute("INSERT INTO crops VALUES (?, ?, ?)", (roll.seq, die, base64.b64decode(crop)))


def save(db: sqlite3.Connection, roll: LoggedRoll) -> None:
    db.execute(f"UPDATE rolls SET ({_COLUMNS}) = ({_MARKS}) WHERE seq = ?", (*_values(roll), roll.seq))


def has(db: sqlite3.Connection, table: str, roll_id: str) -> bool:
    return db.execute("SELECT 1 FROM rolls WHERE table_name = ? AND id = ?", (table, roll_id)).fetchone() is not None


def find(db: sqlite3.Connection, table: str, roll_id: str) -> LoggedRoll | None:
    row = db.execute("SELECT * FROM rolls WHERE table_name = ? AND id = ?", (table, roll_id)).fetchone()
    return from_row(row) if row else None


def latest(db: sqlite3.Connection, table: str, count: int) -> list[LoggedRoll]:
    """Oldest first."""
    rows = db.execute("SELECT * FROM rolls WHERE table_name = ? ORDER BY seq DESC LIMIT ?", (table, count))
    return [from_row(row) for row in rows][::-1]


def set_status(db: sqlite3.Connection, table: str, roll_id: str, status: Status, why: str | None = None) -> None:
    db.execute("UPDATE rolls SET status = ?, why = ? WHERE table_name = ? AND id = ?", (status, why, table, roll_id))


def hide(db: sqlite3.Connection, table: str, roll_ids: Iterable[str]) -> None:
    db.executemany("UPDATE rolls SET hidden = 1 WHERE table_name = ? AND id = ?", [(table, i) for i in roll_ids])


def reveal(db: sqlite3.Connection, play: int) -> None:
    db.execute("UPDATE rolls SET hidden = 0 WHERE play = ? AND hidden", (play,))


def crop(db: sqlite3.Connection, seq: int, die: int) -> bytes | None:
    row = db.execute("SELECT jpeg FROM crops WHERE roll = ? AND die = ?", (seq, die)).fetchone()
    return row[0] if row else None


def cropped_dice(db: sqlite3.Connection, seq: int) -> set[int]:
    return {die for (die,) in db.execute("SELECT die FROM crops WHERE roll = ?", (seq,))}
