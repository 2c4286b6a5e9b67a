"""Games, finished or not: their set-up, inputs, snapshots, and what came out."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from companion.engine.game import adapter
from companion.engine.history import Record
from companion.engine.play import Input, Setup, Snapshot
from companion.engine.table import Result
from companion.engine.view import Score
from drivers.dice import die_from_json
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


@dataclass
class Progress:
    chairs: list[Chair]
    scores: list[Score] = field(default_factory=list)
    result: Result | None = None
    epoch: int = 0
    """Counts rewritings of history, so that a tap made before one is stale."""
    turn_opened: float = 0.0
    """By the wall clock. It is used only to carry the age of a turn across a restart."""
    redo: list[list[int]] = field(default_factory=list)
    """For each undo that can be redone, the `seq` of each input that it dropped."""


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


@dataclass(frozen=True)
class StoredInput:
    seq: int
    position: int
    input: Input
    automatic: bool


def create(db: sqlite3.Connection, table: str, game: str, title: str, setup: Setup, chairs: list[Chair]) -> StoredPlay:
    choices, uid, now = asdict(setup), new_id(), now_text()
    content = choices.pop("content")
    values = (uid, table, game, title, json.dumps(choices), now, content)
    play_id = db.execute("INSERT INTO plays VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
    return StoredPlay(play_id, uid, table, game, title, setup, now, now, True, Progress(chairs))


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


def add_input(db: sqlite3.Connection, play: int, position: int, given: Input, automatic: bool) -> None:
    dice = [die.bare().to_json() for die in given.dice]
    body = json.dumps(
        {"seat": given.seat, "action": given.action, "key": given.key, "choice": given.choice, "dice": dice}
    )
    db.execute("INSERT INTO inputs VALUES (NULL, ?, ?, ?, ?, ?, 0)", (play, position, body, given.roll, automatic))


def _inputs(db: sqlite3.Connection, clauses: str, *values: Any) -> list[StoredInput]:
    def load(row: sqlite3.Row) -> StoredInput:
        body = json.loads(row["body"])
        dice = tuple(map(die_from_json, body["dice"]))
        given = Input(body["seat"], body["action"], body["choice"], dice, row["roll"], body["key"])
        return StoredInput(row["seq"], row["position"], given, bool(row["automatic"]))

    return [load(row) for row in db.execute(f"SELECT * FROM inputs WHERE {clauses}", values)]


def inputs_from(db: sqlite3.Connection, play: int, position: int) -> list[StoredInput]:
    return _inputs(db, "play = ? AND NOT dropped AND position >= ? ORDER BY position", play, position)


def input_numbered(db: sqlite3.Connection, seq: int) -> StoredInput:
    return _inputs(db, "seq = ?", seq)[0]


def last_by_a_person(db: sqlite3.Connection, play: int) -> StoredInput | None:
    return next(
        iter(_inputs(db, "play = ? AND NOT dropped AND NOT automatic ORDER BY position DESC LIMIT 1", play)), None
    )


def input_of_roll(db: sqlite3.Connection, play: int, roll: str) -> StoredInput | None:
    return next(
        iter(_inputs(db, "play = ? AND NOT dropped AND roll = ? ORDER BY position DESC LIMIT 1", play, roll)), None
    )


def add_snapshot(db: sqlite3.Connection, play: int, snapshot: Snapshot, totals: list[int | None]) -> None:
    values = (play, snapshot.position, json.dumps(totals), json.dumps(snapshot.table), snapshot.state)
    db.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", values)


def record_from(db: sqlite3.Connection, play: int, position: int = 2**62) -> Record:
    """The nearest snapshot at or before this position, and every input since."""
    query = "SELECT * FROM snapshots WHERE play = ? AND position <= ? ORDER BY position DESC LIMIT 1"
    row = db.execute(query, (play, position)).fetchone()
    snapshot = Snapshot(row["position"], row["state"], json.loads(row["of_table"]))
    return Record(snapshot, [stored.input for stored in inputs_from(db, play, snapshot.position)])


def cut_at(db: sqlite3.Connection, play: int, position: int) -> None:
    """Take the inputs from here on out of the game. They stay in the file."""
    db.execute("UPDATE inputs SET dropped = 1 WHERE play = ? AND NOT dropped AND position >= ?", (play, position))
    db.execute("DELETE FROM snapshots WHERE play = ? AND position > ?", (play, position))


def totals_by_turn(db: sqlite3.Connection, play: int) -> list[list[int | None]]:
    return [
        json.loads(row[0])
        for row in db.execute("SELECT totals FROM snapshots WHERE play = ? ORDER BY position", (play,))
    ]
