"""Finding a sheet's header, and what its columns mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from companion.history.cells import COLUMNS

_ALSO_CALLED = {
    "outer": "outer_die outer_face outer_value outside shell big_die large_die",
    "inner": "inner_die inner_dice inner_face inner_value inside core small_die",
    "at": "date when timestamp datetime date_time date_and_time rolled_at",
    "time": "time_of_day",
    "player": "name who roller player_name rolled_by",
    "kind": "type die_type dice_type die_kind",
    "colour": "color die_colour die_color",
    "die_id": "die_name",
    "voided": "void",
    "set_by_hand": "by_hand",
}
THROWN = ("face", "value", "result", "rolled", "roll", "rolls", "dice", "throw", "die")
"""Columns that may hold a whole throw as text, likeliest first: beside `value`, a `roll` only counts the rows."""
PLAIN_KINDS = ("d4", "d6", "d8", "d10", "d12", "d20")
SEVERAL_DICE = (*(f"die{number}" for number in range(1, 10)), *PLAIN_KINDS)
"""Columns that each hold one die of the row's throw."""
INNER_DICE = ("inner1", "inner2", "inner3")

_MEANINGS = {
    spelling.replace("_", ""): column
    for column in (*COLUMNS, *_ALSO_CALLED, *THROWN, *SEVERAL_DICE, *INNER_DICE)
    for spelling in (column, *_ALSO_CALLED.get(column, "").split())
} | {f"dice{number}": f"die{number}" for number in range(1, 10)}
_OURS = {"id", "table", "source", "die_number"}


@dataclass(frozen=True)
class Header:
    line: int
    cells: Sequence[str]
    columns: dict[str, int]
    twice: str | None
    """A column that is there more than once."""

    @property
    def is_ours(self) -> bool:
        return self.columns.keys() >= _OURS


def _spelling(cell: str) -> str:
    without_unit = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", unicodedata.normalize("NFKC", cell[:100]))
    return "".join(letter for letter in without_unit.lower() if letter.isalnum() or letter == "#")


def _as_header(line: int, cells: Sequence[str]) -> Header | None:
    columns: dict[str, int] = {}
    twice = None
    spellings = [_spelling(cell) for cell in cells[:1000]]
    for place, spelling in enumerate(spellings):
        if column := _MEANINGS.get(spelling):
            if column in columns and (column in ("outer", "inner") or spellings[columns[column]] == spelling):
                twice = column
            if column not in columns or spelling == column.replace("_", ""):
                columns[column] = place
    has_dice = columns.keys() & {"outer", "inner", *SEVERAL_DICE, *THROWN}
    return Header(line, cells, columns, twice) if has_dice else None


def find_header(rows: Sequence[tuple[int, Sequence[str]]]) -> Header | None:
    """The row that names the most columns. A title such as "Dice" gives way to a header right below it."""
    best, follows_best = None, False
    for line, cells in rows:
        if any(cell.strip() for cell in cells):
            header = _as_header(line, cells)
            is_better = header and (best is None or len(header.columns) + follows_best > len(best.columns))
            best, follows_best = (header, True) if is_better else (best, False)
    return best
