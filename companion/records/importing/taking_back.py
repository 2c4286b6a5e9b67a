"""Taking an import back. One short transaction takes its rolls out of the log, and they are swept up afterwards."""

import contextlib
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import from_json

from companion.records.importing.turns import BATCHES_WHEN_ALONE, ROLLS_IN_A_BATCH, Turns, only_import
from companion.store import imports
from companion.store.opening import reading
from drivers.refusal import Refusal

_COLUMN_OF = {"table": "table_name", "source": "source", "player": "player", "game": "game"}


@dataclass
class TakenBack:
    imports: list[int]
    rolls: int


def take_back(data: Path, number: int) -> TakenBack:
    with reading(data) as db:
        imports.check_stands(db, number)
    with only_import(data), contextlib.closing(Turns(data)) as turns:
        with turns.deciding_turn():
            imports.check_stands(turns.db, number)
            imports.withdraw(turns.db, going := imports.with_continuations(turns.db, [number]))
        sweep_if_possible(turns)
    return TakenBack([each.number for each in going], sum(each.rolls for each in going))


def sweep_if_possible(turns: Turns) -> None:
    """The log is right already, so a full disk or a restore is no failure here. The next import sweeps again."""
    with contextlib.suppress(sqlite3.OperationalError, Refusal):
        sweep(turns)


def sweep(turns: Turns) -> None:
    """Delete what was taken back, and what a killed import left. Its row stays, so that no number is used twice."""
    db, some = turns.db, "SELECT seq FROM rolls WHERE seq > ? AND imported = ? ORDER BY seq LIMIT ?"
    waiting = db.execute("SELECT number, after_seq FROM imports WHERE digest IS NULL").fetchall()
    for number, after in waiting:
        while True:
            size = ROLLS_IN_A_BATCH * (1 if turns.is_shared else BATCHES_WHEN_ALONE)
            if (last := db.execute(f"SELECT max(seq) FROM ({some})", (after, number, size)).fetchone()[0]) is None:
                break
            with turns.turn():
                db.execute("DELETE FROM rolls WHERE seq > ? AND seq <= ? AND imported = ?", (after, last, number))
            after = last
    if waiting:
        unused = _unused_labels(db)
        with turns.turn():
            db.executemany("DELETE FROM labels WHERE facet = ? AND value = ?", unused)
            db.execute("UPDATE imports SET digest = '', rolls = 0 WHERE digest IS NULL")


def _unused_labels(db: sqlite3.Connection) -> set[tuple[str, str]]:
    """Otherwise the filters would go on offering players and dice that have no roll."""
    labels = {(facet, value) for facet, value in db.execute("SELECT facet, value FROM labels")}
    for facet, column in _COLUMN_OF.items():
        query = f"SELECT DISTINCT {column} FROM rolls WHERE {column} IS NOT NULL"
        labels -= {(facet, value) for (value,) in db.execute(query)}
    for (dice,) in db.execute("SELECT DISTINCT dice FROM rolls"):
        labels -= {("die", die.get(name)) for die in from_json(dice) for name in ("kind", "colour", "die_id")}
    return labels
