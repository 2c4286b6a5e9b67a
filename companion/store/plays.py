"""Games, finished or not: their set-up, who plays, and what came out."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from companion.engine.game import adapter
from companion.engine.play import Setup
from companion.engine.table import Result
from companion.engine.view import Row, Score
from drivers.event import new_id, now_text


@dataclass
class Chair:
    """Who is in a seat."""

    bot: bool = False
    device: str | None = None
    """A hash of the token of the phone that has taken it."""
    dice: list[str] = field(default_factory=list)
    """The colours or ids of the dice that are this player's own."""
    was_a_person: bool = False
    """A bot has taken it over during the game."""
    easy: bool = False
    """Its bot is an easy one."""
    away: bool = False
    """It sits out. This follows the game, for those who read it without a replay."""


@dataclass
class Progress:
    chairs: list[Chair]
    scores: list[Score] = field(default_factory=list)
    result: Result | None = None
    epoch: int = 0
    """Counts rewritings of history, so that a tap made before one is stale."""
    turn_opened: float = 0.0
    """By the wall clock. It is used only to carry the age of a turn across a restart."""
    deeds: int = 0
    """Counts what people did or undid besides moves, so that a second tap on Undo is stale."""
    revised: int = 0
    """The `seq` of the line that tells of the last change to the past. What was called before it is no longer news."""
    sheet: list[Row] = field(default_factory=list)
    """As it was when the game ended or was put away."""
    sound_until: int | None = None
    """While a change to the past is still saving its snapshots, those after this position are out of date."""
    told_winners: tuple[int, ...] | None = None
    """Those of the last `finish` event, which a redo must not repeat."""
    guided: bool = False
    """Screens begin with the guide's steps on."""
    discarded: bool = False
    """It is no longer offered on the shelf, though it is kept whole."""
    spare_chairs: dict[str, Chair] = field(default_factory=dict)
    """By name, those of latecomers whose joining was undone."""


@dataclass
class StoredPlay:
    id: int
    uid: str
    table: str
    game: str
    title: str
    setup: Setup
    started: str
    updated: str
    is_open: bool
    progress: Progress


def create(db: sqlite3.Connection, table: str, game: str, title: str, setup: Setup, chairs: list[Chair]) -> StoredPlay:
    uid, now = new_id(), now_text()
    values = (uid, table, game, title, _choices(setup), now, setup.content)
    play_id = db.execute("INSERT INTO plays VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
    return StoredPlay(play_id, uid, table, game, title, setup, now, now, True, Progress(chairs))


def _choices(setup: Setup) -> str:
    return json.dumps({name: value for name, value in asdict(setup).items() if name != "content"})


def save_setup(db: sqlite3.Connection, play: StoredPlay) -> None:
    """Its names have changed."""
    db.execute("UPDATE plays SET setup = ? WHERE id = ?", (_choices(play.setup), play.id))


def save(db: sqlite3.Connection, play: StoredPlay) -> None:
    details = adapter(Progress).dump_json(play.progress).decode()
    db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?)", (play.id, play.is_open, play.updated, details))


def _select(db: sqlite3.Connection, clauses: str, *values: Any) -> list[StoredPlay]:
    return [
        StoredPlay(
            id=row["id"],
            uid=row["uid"],
            table=row["table_name"],
            game=row["game"],
            title=row["title"],
            setup=adapter(Setup).validate_python(json.loads(row["setup"]) | {"content": row["content"]}),
            started=row["started"],
            updated=row["updated"],
            is_open=bool(row["is_open"]),
            progress=adapter(Progress).validate_json(row["details"]),
        )
        for row in db.execute(f"SELECT * FROM plays JOIN progress ON play = id {clauses}", values)
    ]


def find(db: sqlite3.Connection, play_id: int) -> StoredPlay | None:
    return next(iter(_select(db, "WHERE id = ?", play_id)), None) if 0 < play_id < 2**63 else None


def on_table(db: sqlite3.Connection, table: str) -> StoredPlay | None:
    return next(iter(_select(db, "WHERE is_open AND table_name = ?", table)), None)


def latest(db: sqlite3.Connection, count: int) -> list[StoredPlay]:
    """Every unfinished play, and the newest `count` of the rest. Newest first."""
    recent = "id IN (SELECT id FROM plays ORDER BY id DESC LIMIT ?)"
    return _select(
        db, f"WHERE {recent} OR json_extract(details, '$.result') IS NULL ORDER BY updated DESC, id DESC", count
    )


def tables_in_use(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT table_name FROM plays JOIN progress ON play = id WHERE is_open")]


def starting_seat(db: sqlite3.Connection, play: int) -> int | None:
    """Who had the first turn. None where all play at once, or nobody said."""
    query = """SELECT json_extract(of_table, '$.active') FROM snapshots
        WHERE play = ? AND json_extract(of_table, '$.turn') ORDER BY position LIMIT 1"""
    return next((seat for (seat,) in db.execute(query, (play,))), None)


def totals_by_turn(db: sqlite3.Connection, play: int) -> list[list[int | None]]:
    return [
        json.loads(row[0])
        for row in db.execute("SELECT totals FROM snapshots WHERE play = ? ORDER BY position", (play,))
    ]
