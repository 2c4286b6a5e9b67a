"""How a file was read, for the person who brought it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

DICE_LISTED = 40
LINES_LISTED = 5


@dataclass
class ColumnRead:
    column: str
    """Its letter, or those of the first and last of a run of like columns."""
    heading: str
    meaning: str
    kind: str | None
    words: str
    examples: list[str]


@dataclass
class RowsLeftOut:
    why: str
    rows: int = 0
    lines: list[int] = field(default_factory=list)
    """The first few."""


@dataclass
class SheetRead:
    tab: str | None
    words: str
    """What it was taken for, or why it was left out."""
    is_read: bool = True
    columns: list[ColumnRead] = field(default_factory=list)
    left_out: list[RowsLeftOut] = field(default_factory=list)

    def leave_out(self, line: int, why: str) -> None:
        rows = next((rows for rows in self.left_out if rows.why == why), None)
        if rows is None:
            self.left_out.append(rows := RowsLeftOut(why))
        rows.rows += 1
        if len(rows.lines) < LINES_LISTED:
            rows.lines.append(line)


@dataclass
class Account:
    sheets: list[SheetRead] = field(default_factory=list)
    throws: int = 0
    dice: Counter[str] = field(default_factory=Counter)
    """How often each die was thrown."""

    def summary(self) -> str:
        listed = [f"{times:,} × {die}" for die, times in list(self.dice.items())[:DICE_LISTED]]
        more = [f"and {len(self.dice) - DICE_LISTED:,} more"] if len(self.dice) > DICE_LISTED else []
        throws, dice = self.throws, self.dice.total()
        found = f"{throws:,} {'throw' if throws == 1 else 'throws'}, with {dice:,} {'die' if dice == 1 else 'dice'}"
        return f"Found {found} in all: {', '.join(listed + more)}." if throws else "Found no throws."

    def to_json(self) -> dict[str, Any]:
        sheets = [
            vars(sheet) | {"columns": [*map(vars, sheet.columns)], "left_out": [*map(vars, sheet.left_out)]}
            for sheet in self.sheets
        ]
        return {"throws": self.throws, "dice": self.dice.total(), "summary": self.summary(), "sheets": sheets}

    def lines(self) -> Iterator[str]:
        """Each sheet, and its columns as a table."""
        for sheet in self.sheets:
            yield sheet.words if sheet.tab is None else f"Tab {sheet.tab!r}: {sheet.words}"
            columns = sheet.columns if sheet.is_read else []
            letters = max((len(column.column) for column in columns), default=0)
            headings = min(30, max((len(column.heading) for column in columns), default=0))
            for column in columns:
                yield f"  {column.column:{letters}}  {column.heading:{headings}}  {column.words}"
