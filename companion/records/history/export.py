"""The log as JSON lines or CSV, a piece at a time."""

import csv
import io
import json
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

from companion.records.history.cells import COLUMNS, THROW_COLUMNS, guarded
from companion.records.history.selection import Selection, oldest_first
from drivers.event import VERSION
from drivers.text import tidy

Format = Literal["jsonl", "csv"]

ROLLS_IN_A_PIECE = 500
_READ = """id, at, table_name, source, game, player, dice, reading, status = 'voided' AS voided, simulated, kept,
    CASE WHEN status IN ('undone', 'dismissed') THEN status END AS unused"""
_quoted = json.JSONEncoder().encode


def export(db: sqlite3.Connection, selection: Selection, form: Format) -> Iterator[str]:
    rows = oldest_first(db, selection, _READ)
    if form == "csv":
        yield ",".join(COLUMNS) + "\r\n"
    while piece := rows.fetchmany(ROLLS_IN_A_PIECE):
        yield _csv(piece) if form == "csv" else "".join(map(_json_line, piece))


def _json_line(row: sqlite3.Row) -> str:
    """The dice are stored as JSON, and go out as they are."""
    roll_id, at, table, source, game, player, dice, reading, voided, simulated, kept, unused = row
    fields = (
        f'"v":{VERSION},"id":{_quoted(roll_id)},"source":{_quoted(source)}',
        at and f'"at":{_quoted(at)}',
        f'"dice":{dice},"table":{_quoted(table)}',
        player and f'"player":{_quoted(player)}',
        game and f'"game":{_quoted(game)}',
        kept and f'"kept":{kept}',
        reading and f'"reading":{reading}',
        voided and '"voided":true',
        simulated and '"simulated":true',
        unused and f'"unused":"{unused}"',
    )
    return "{" + ",".join(filter(None, fields)) + "}\n"


def _csv(rows: list[sqlite3.Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        exact: dict[str, Any] = {"kept": json.loads(row["kept"])} if row["kept"] else {}
        if row["unused"]:
            exact["unused"] = row["unused"]
        throw = [_cell(name, row[place], exact) for place, name in enumerate(THROW_COLUMNS)]
        marks = [_flag(row["voided"]), _flag(row["simulated"]), row["reading"]]
        for number, (die, rest) in enumerate(_dice_cells(row["dice"]), 1):
            details = _quoted(exact | rest) if exact or rest else ""
            writer.writerow([*throw, number, *die, *marks, details])
    return text.getvalue()


def _cell(name: str, text: str | None, details: dict[str, Any]) -> str:
    """Text that a cell would not keep letter for letter also goes into `details`."""
    cell = tidy(text or "")
    if text and cell != text:
        details[name] = text
    return guarded(cell)


def _flag(value: object) -> str:
    return "true" if value else ""


@lru_cache(maxsize=2048)
def _dice_cells(dice: str) -> list[tuple[list[Any], dict[str, Any]]]:
    rows = []
    for die in json.loads(dice):
        details = {name: die[name] for name in ("center", "runners_up", "doubt") if name in die}
        faces = [die["kind"], die["outer"], " ".join(map(str, die["inner"])), " ".join(die.get("bearings", ()))]
        names = [_cell(name, die.get(name), details) for name in ("colour", "die_id")]
        how_read = [_flag(die.get("set_by_hand")), die.get("confidence"), str(die.get("sure", "")).lower()]
        rows.append(([*faces, *names, *how_read], details))
    return rows
