"""The imports that stand in the log. One whose `digest` is NULL is unfinished or taken back, and counts for nothing."""

import sqlite3
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from textwrap import shorten

from pydantic_core import from_json

from drivers.dice import dice_from_json, dice_text
from drivers.refusal import Refusal

FIRST_ROLLS_SHOWN = 4
ROLLS_OF = "seq > :after_seq AND seq <= :last_seq AND imported = :number"
"""Finds an import's rolls with no index, which would slow every import."""


@dataclass(frozen=True)
class Import:
    number: int
    name: str | None
    """Of its file. Earlier releases kept neither this nor `at`."""
    at: str | None
    rolls: int
    continues: int | None
    """The import whose sheet had grown, and from which this one took only the new rows."""
    _: KW_ONLY
    begins: str
    """Its first rolls, to know it by."""

    def __str__(self) -> str:
        when = self.at and f"of {datetime.fromisoformat(self.at).astimezone():%Y-%m-%d %H:%M}"
        return f"import {self.number} ({', '.join(filter(None, (self.name, when))) or f'which begins {self.begins}'})"


def standing(db: sqlite3.Connection) -> list[Import]:
    """Oldest first."""
    query = (
        "SELECT number, name, at, rolls, continues, after_seq, last_seq FROM imports WHERE digest NOT NULL AND rolls"
    )
    return [Import(*row[:5], begins=_beginning(db, row)) for row in db.execute(f"{query} ORDER BY number").fetchall()]


def _beginning(db: sqlite3.Connection, row: sqlite3.Row) -> str:
    first = db.execute(f"SELECT dice FROM rolls WHERE {ROLLS_OF} ORDER BY seq LIMIT {FIRST_ROLLS_SHOWN}", dict(row))
    return shorten(", ".join(dice_text(dice_from_json(from_json(dice))) for (dice,) in first), 40, placeholder=" …")


def check_stands(db: sqlite3.Connection, number: int) -> None:
    if not db.execute("SELECT 1 FROM imports WHERE number = ? AND digest NOT NULL AND rolls", (number,)).fetchone():
        raise Refusal(f"There is no import {number} in the log. `doubledice imports` lists them.", reason="not_found")


def with_continuations(db: sqlite3.Connection, numbers: Collection[int]) -> list[Import]:
    """A sheet that grew between imports is one whole: its end cannot stay once its beginning has gone."""
    found: dict[int, Import] = {}
    for each in standing(db) if numbers else ():
        if each.number in numbers or each.continues in found:
            found[each.number] = each
    return list(found.values())


def withdraw(db: sqlite3.Connection, going: Collection[Import]) -> None:
    """Their rolls leave the log at once, and wait in the table to be swept up."""
    db.executemany("UPDATE imports SET digest = NULL, faces = NULL WHERE number = ?", [(i.number,) for i in going])
    if going:  # An import that found all its rolls there already can no longer vouch for them.
        db.execute("UPDATE imports SET digest = '' WHERE digest NOT NULL AND NOT rolls")
