"""Which rolls of the log someone wants, and the queries that find them."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from drivers.refusal import Refusal
from drivers.text import is_storable, shown

FACETS = ("game", "player", "die", "source", "table")
MAX_CHOICES = 500


@dataclass(frozen=True)
class Selection:
    game: str | None = None
    player: str | None = None
    die: str | None = None
    """A die's id, colour or kind."""
    source: str | None = None
    table: str | None = None
    since: str | None = None
    until: str | None = None
    """A day, which is included, or a time."""
    with_secrets: bool = False
    """Include the rolls of secret answers that are not yet revealed."""
    imported: int | None = None
    """The number of an import."""

    def __post_init__(self) -> None:
        for facet in FACETS:
            if not is_storable(getattr(self, facet) or ""):
                raise Refusal(f"The {facet} to look for is not valid text.")
        self.where()  # Refuses a bad date before anything is written.

    def where(self) -> tuple[str, dict[str, Any]]:
        tests = ["1" if self.with_secrets else "NOT hidden"]
        values: dict[str, Any] = {}
        # The plus keeps SQLite from finding a table's rolls by id, and then having to sort them all.
        for facet, column in {"game": "game", "player": "player", "source": "source", "table": "+table_name"}.items():
            if value := getattr(self, facet):
                tests.append(f"{column} = :{facet}")
                values[facet] = value
        if self.die:
            tests.append("(instr(dice, :die_id) OR instr(dice, :colour) OR instr(dice, :kind))")
            values |= {field: f'"{field}":{json.dumps(self.die)}' for field in ("die_id", "colour", "kind")}
        if self.imported is not None:
            bounds = "SELECT {} FROM imports WHERE number = :imported"
            after, last = bounds.format("after_seq"), bounds.format("last_seq")
            tests.append(f"seq > ({after}) AND seq <= ({last}) AND imported = :imported")
            values["imported"] = self.imported
        if self.since:
            tests.append("thrown >= :since")
            values["since"] = seconds_named(self.since, days_on=0)
        if self.until:
            tests.append("thrown < :until")
            values["until"] = seconds_named(self.until, days_on=1)
        return " AND ".join(tests), values


def seconds_named(text: str, days_on: int) -> float:
    try:
        moment = datetime.fromisoformat(text.strip())
        is_a_day = len(text.strip()) <= len(str(date.max))
        return (moment + timedelta(days_on if is_a_day else 0)).timestamp()
    except (ValueError, OverflowError, OSError):
        raise Refusal(f"{shown(text)} is not a date. Write it as 2026-01-31, or as 2026-01-31T20:15.") from None


def oldest_first(db: sqlite3.Connection, selection: Selection, columns: str = "*") -> sqlite3.Cursor:
    where, values = selection.where()
    return db.execute(f"SELECT {columns} FROM log WHERE {where} ORDER BY place, seq", values)


def as_logged(db: sqlite3.Connection, selection: Selection, columns: str) -> sqlite3.Cursor:
    """In an order that no later import changes."""
    where, values = selection.where()
    return db.execute(f"SELECT {columns} FROM log WHERE {where} ORDER BY seq", values)


def newest_first(db: sqlite3.Connection, selection: Selection, count: int, before: int | None) -> list[sqlite3.Row]:
    """One page. `before` is the `seq` of the last roll of the page before."""
    where, values = selection.where()
    if before is not None:
        where += " AND (place, seq) < ((SELECT place FROM rolls WHERE seq = :before), :before)"
    query = f"SELECT * FROM log WHERE {where} ORDER BY place DESC, seq DESC LIMIT :count"
    return db.execute(query, values | {"before": before, "count": count}).fetchall()


def choices(db: sqlite3.Connection) -> dict[str, list[str]]:
    query = "SELECT value FROM labels WHERE facet = ? ORDER BY value LIMIT ?"
    return {facet: [value for (value,) in db.execute(query, (facet, MAX_CHOICES))] for facet in FACETS}
