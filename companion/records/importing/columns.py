"""Finding a sheet's header, and what its columns mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from companion.records.history.cells import COLUMNS
from drivers.dice import PLAIN_KINDS

_ALSO_CALLED = {
    "outer": "outer_die outer_face outer_value outer_roll outer_d6 outside shell big_die large_die",
    "inner": "inner_die inner_dice inner_face inner_value inner_roll inner_d6 inside core small_die",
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
"""Columns that may hold a whole throw as text, likeliest first."""
SEVERAL_DICE = (*(f"die{number}" for number in range(1, 10)), *PLAIN_KINDS)
"""Columns that each hold one die of the row's throw."""
INNER_DICE = ("inner1", "inner2", "inner3")

_MEANINGS = {
    spelling.replace("_", ""): column
    for column in (*COLUMNS, *_ALSO_CALLED, *THROWN, *SEVERAL_DICE, *INNER_DICE)
    for spelling in (column, *_ALSO_CALLED.get(column, "").split())
} | {f"dice{number}": f"die{number}" for number in range(1, 10)}
_TALLIES = {"count", "counts", "frequency", "tally", "times", "timesrolled", "occurrences"}
_FACES = re.compile(r"\d[\d., ]*|.*/ ?\d.*|\w+:\d+")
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

    @property
    def tally(self) -> int | None:
        """The place of a column that may say how often each face came up."""
        return next((place for place, cell in enumerate(self.cells[:1000]) if _spelling(cell) in _TALLIES), None)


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
    """The row that names the most columns. A title such as "Dice" gives way to a header with no rolls in between."""
    best, may_be_title = None, False
    for line, cells in rows:
        may_be_title &= not any(_FACES.fullmatch(cell[:100].strip()) for cell in cells[:1000])
        header = _as_header(line, cells)
        if header and (best is None or len(header.columns) + may_be_title > len(best.columns)):
            best, may_be_title = header, True
    return best


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column runs 1, 2, 3 and so on. It may start afresh now and then, as on each evening."""
    numbers = [int(match[1]) for cell in cells if (match := re.fullmatch(r"#?(\d{1,9})(?:[.,]0*)?", cell))]
    steps = [after == before + 1 for before, after in pairwise(numbers)]
    return sum(steps) > len(steps) / 2


def likeliest_throws(samples: dict[str, list[str]]) -> str:
    """Which of these columns holds the throws, by its first cells. The others number the rows, add up or comment."""

    def likelihood(name: str) -> tuple[bool, ...]:
        cells = [cell[:100] for cell in samples[name] if cell]
        faces = [cell for cell in cells if _FACES.fullmatch(cell)]
        return len(faces) > len(cells) / 2, any("/" in cell for cell in faces), not counts_rows(cells)

    return max(samples, key=likelihood)
