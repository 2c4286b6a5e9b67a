"""The inputs of games, and the snapshots between them. An input that leaves its game stays in the file, `dropped`."""

import json
import sqlite3
from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, TypeAlias

from companion.engine.history import Record, Work, at_once
from companion.engine.inputs import Context, Input
from companion.engine.menu import MENU, PASS
from companion.engine.play import Snapshot
from companion.engine.prompts import Prompt, Split
from drivers.dice import die_from_json

Values: TypeAlias = tuple[Any, ...]
"""An input or a snapshot as it is written, which is also how two are compared."""

END = 2**62
_ANSWERS_REMEMBERED = 30
_ROWS_AT_ONCE = 100
_IN_PLAY = "play = ? AND NOT dropped"
_STANDING = f"{_IN_PLAY} AND struck_by IS NULL"
_MORE_DICE = ("kept", "reading")
_UNSAID = {field.name: field.default for field in fields(Context)}


def values_of(given: Input) -> Values:
    dice = [die.to_json() for die in given.dice]
    body = {"seat": given.seat, "action": given.action, "key": given.key, "choice": given.choice, "dice": dice}
    if given.places is not None:
        body["places"] = given.places
    for name in _MORE_DICE:
        if (more := getattr(given, name)) is not None:
            body[name] = [die.to_json() for die in more]
    if context := given.context:
        body["context"] = {name: v for name, default in _UNSAID.items() if (v := getattr(context, name)) != default}
    return json.dumps(body), given.roll, given.automatic, given.id, given.struck_by


def _loaded(row: sqlite3.Row) -> Input:
    body = json.loads(row["body"])
    dice = tuple(map(die_from_json, body["dice"]))
    given = Input(body["seat"], body["action"], body["choice"], dice, row["roll"], body["key"])
    given.automatic, given.id, given.struck_by = bool(row["automatic"]), row["id"] or row["seq"], row["struck_by"]
    if "places" in body:
        given.places = tuple(body["places"])
    for name in body.keys() & _MORE_DICE:
        setattr(given, name, tuple(map(die_from_json, body[name])))
    if "context" in body:
        given.context = Context(**body["context"] | {"fixed": tuple(body["context"].get("fixed", ()))})
    return given


def add(db: sqlite3.Connection, play: int, placed: Iterable[tuple[int, Values]]) -> None:
    query = "INSERT INTO inputs (play, position, body, roll, automatic, id, struck_by) VALUES (?, ?, ?, ?, ?, ?, ?)"
    db.executemany(query, [(play, position, *values) for position, values in placed])


def drop(db: sqlite3.Connection, play: int, positions: Iterable[int]) -> list[int]:
    """Returns the `seq` of each row, by which `dropped` finds it again."""
    query = f"SELECT seq FROM inputs WHERE {_IN_PLAY} AND position IN (SELECT value FROM json_each(?))"
    seqs = [seq for (seq,) in db.execute(query, (play, json.dumps(list(positions))))]
    db.execute("UPDATE inputs SET dropped = 1 WHERE seq IN (SELECT value FROM json_each(?))", (json.dumps(seqs),))
    return seqs


def dropped(db: sqlite3.Connection, seqs: list[int]) -> Work[dict[int, Input]]:
    """By position."""
    found = {}
    query = "SELECT * FROM inputs WHERE seq IN (SELECT value FROM json_each(?))"
    for row in db.execute(query, (json.dumps(seqs),)).fetchall():
        found[row["position"]] = _loaded(row)
        yield
    return found


def annotate(db: sqlite3.Connection, play: int, position: int, given: Input) -> None:
    db.execute(f"UPDATE inputs SET body = ? WHERE {_IN_PLAY} AND position = ?", (values_of(given)[0], play, position))


def _select(db: sqlite3.Connection, clauses: str, *values: Any) -> list[tuple[int, Input]]:
    return [(row["position"], _loaded(row)) for row in db.execute(f"SELECT * FROM inputs WHERE {clauses}", values)]


def _last(db: sqlite3.Connection, clauses: str, *values: Any) -> tuple[int, Input] | None:
    """With its position."""
    return next(iter(_select(db, f"{clauses} ORDER BY position DESC LIMIT 1", *values)), None)


def last_by_a_person(db: sqlite3.Connection, play: int) -> tuple[int, Input] | None:
    return _last(db, f"{_STANDING} AND NOT automatic", play)


def with_id(db: sqlite3.Connection, play: int, input_id: int) -> tuple[int, Input] | None:
    return _last(db, f"{_STANDING} AND coalesce(id, seq) = ?", play, input_id)


def of_roll(db: sqlite3.Connection, play: int, roll: str) -> list[tuple[int, Input]]:
    """At most one of them stands."""
    return _select(db, f"{_IN_PLAY} AND roll = ?", play, roll)


def struck_by(db: sqlite3.Connection, play: int, change: str) -> list[tuple[int, Input]]:
    return _select(db, f"{_IN_PLAY} AND struck_by = ? ORDER BY position", play, change)


def last_fact(db: sqlite3.Connection, play: int, before: int) -> list[tuple[int, Input]]:
    """What stands of the last entry before this position in which something was chosen, other than to pass or go on."""
    key, choice, opens = (f"json_extract(body, '$.{path}')" for path in ("key", "choice", "context.opens"))
    is_chosen = f"roll IS NULL AND ({key} != ? OR ({opens} IS NOT NULL AND {choice} != ?))"
    if (chosen := _last(db, f"{_STANDING} AND position < ? AND {is_chosen}", play, before, MENU, PASS)) is None:
        return []
    opener = _last(db, f"{_STANDING} AND position <= ? AND {opens} IS NOT NULL", play, chosen[0])
    query = f"SELECT position FROM inputs WHERE {_STANDING} AND position > ? AND {opens} IS NOT NULL ORDER BY position"
    (end,) = db.execute(f"{query} LIMIT 1", (play, chosen[0])).fetchone() or (END,)
    span = "position >= ? AND position < ? ORDER BY position"
    return _select(db, f"{_STANDING} AND {span}", play, opener[0] if opener else 0, end)


def last_answer(db: sqlite3.Connection, play: int, prompt: Prompt) -> Any:
    """What its seat last chose when it was asked this in the same words, if it ever was. Numbers go part by part."""
    is_same = " AND ".join(f"json_extract(body, '$.{path}') IS ?" for path in ("key", "seat", "context.question"))
    query = f"{_STANDING} AND {is_same} ORDER BY position DESC LIMIT {_ANSWERS_REMEMBERED}"
    choices = [given.choice for _, given in _select(db, query, play, prompt.key, prompt.seat, prompt.text)]
    return dict(ChainMap(*choices)) if choices and isinstance(prompt, Split) else next(iter(choices), None)


def lacks_context(db: sqlite3.Connection, play: int) -> bool:
    """Whether the game was begun in format 1."""
    first = _select(db, f"{_IN_PLAY} AND position = 0", play)
    return bool(first) and first[0][1].context is None


def _by_position(db: sqlite3.Connection, what: str, play: int, start: int, end: int = END) -> Iterator[sqlite3.Row]:
    """A few rows at a time, so that no query is long, or left open while the caller pauses."""
    query = f"SELECT {what} AND position >= ? AND position < ? ORDER BY position LIMIT {_ROWS_AT_ONCE}"
    while rows := db.execute(query, (play, start, end)).fetchall():
        yield from rows
        start = rows[-1]["position"] + 1


def reading_from(db: sqlite3.Connection, play: int, position: int, end: int = END) -> Work[Record]:
    """The nearest snapshot at or before this position, and every input since."""
    query = "SELECT * FROM snapshots WHERE play = ? AND position <= ? ORDER BY position DESC LIMIT 1"
    at = db.execute(query, (play, position)).fetchone()
    since = []
    for row in _by_position(db, f"* FROM inputs WHERE {_IN_PLAY}", play, at["position"], end):
        since.append(_loaded(row))
        yield
    return Record(Snapshot(at["position"], at["state"], json.loads(at["of_table"])), since)


def record_from(db: sqlite3.Connection, play: int, position: int = END, end: int = END) -> Record:
    return at_once(reading_from(db, play, position, end))


def snapshot_values(snapshot: Snapshot, totals: list[int | None]) -> Values:
    return snapshot.position, json.dumps(totals), json.dumps(snapshot.table), snapshot.state


def snapshots_after(db: sqlite3.Connection, play: int, position: int) -> Work[dict[int, Values]]:
    found = {}
    for row in _by_position(db, "position, totals, of_table, state FROM snapshots WHERE play = ?", play, position + 1):
        found[row["position"]] = tuple(row)
        yield
    return found


def put_snapshots(db: sqlite3.Connection, play: int, snapshots: Iterable[Values]) -> None:
    changed = "totals = excluded.totals, of_table = excluded.of_table, state = excluded.state"
    query = f"INSERT INTO snapshots VALUES (?, ?, ?, ?, ?) ON CONFLICT (play, position) DO UPDATE SET {changed}"
    db.executemany(query, [(play, *values) for values in snapshots])


def remove_snapshots(db: sqlite3.Connection, play: int, positions: Iterable[int]) -> None:
    db.executemany("DELETE FROM snapshots WHERE play = ? AND position = ?", [(play, at) for at in positions])
