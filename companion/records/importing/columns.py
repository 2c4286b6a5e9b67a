"""A table's columns: what each holds in its first rows, what it may be taken as, and what a person has said of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from companion.records.importing import headings
from companion.records.importing.faces import UNSAVED, count_in, is_blank, looks_like_face, whole_number
from companion.records.importing.kinds import kind_called
from drivers.refusal import Refusal
from drivers.text import shown, tidy

MEANINGS = {
    "roll": "dice of the row's throw",
    "named_die": "the die that its heading names",
    "own_throw": "a throw of its own",
    "player_throw": "a throw by the player in its heading",
    "outer": "the outer face",
    "inner": "the inner face",
    "count": "how often a face came up",
    "die_id": "which die it was",
    "set": "the die's set",
    "kind": "the kind of die",
    "colour": "the die's colour",
    "player": "the player",
    "date": "the date",
    "time": "the time",
    "game": "the game",
    "source": "the source",
    "voided": "whether it was voided",
    "simulated": "whether it was simulated",
    "set_by_hand": "whether it was set by hand",
    "ignore": "left out",
}
"""What a person may say that a column is. Our own exports have a few more."""
ROLLS = ("roll", "named_die", "own_throw", "player_throw")
FACES = (*ROLLS, "outer", "inner")
TAB, TITLE = "tab", "title"
"""The name of a workbook's tab and the title over a block each count as a column, which has this for its letter."""


@dataclass(eq=False)
class Column:
    place: int
    letter: str
    heading: str
    cells: Sequence[str] = field(repr=False)
    meaning: str = ""
    kind: str | None = None
    name: str = ""
    """Of its die."""
    face: int | None = None
    """The one that it counts, where its heading gives it."""
    why: str = ""
    """Why it is left out."""
    is_told: bool = False

    def __post_init__(self) -> None:
        self.term, self.words = headings.term_for(self.heading), headings.words(self.heading)
        self.filled = [cell for cell in self.cells if not is_blank(cell)]

    @cached_property
    def numbers(self) -> list[int]:
        plain = (cell.removeprefix("#").rstrip(".:)") for cell in self.filled)
        return [number for cell in plain if (number := whole_number(cell)) is not None]

    @cached_property
    def holds_faces(self) -> bool:
        is_flag = 0 in self.numbers and max(self.numbers) <= 1
        return not is_flag and sum(map(looks_like_face, self.filled)) > 0.6 * len(self.filled)

    @cached_property
    def holds_counts(self) -> bool:
        return sum(count_in(cell) is not None or UNSAVED in cell for cell in self.filled) > 0.6 * len(self.filled)

    @cached_property
    def heads_blocks(self) -> bool:
        """Whether it is filled only where it changes, as merged cells are."""
        tops = [row for row, cell in enumerate(self.cells) if not is_blank(cell)]
        is_pattern = len(self.cells) >= (6 if len(tops) > 1 else 12)  # A few empty cells may just be unknown.
        return is_pattern and min(tops, default=2) < 2 and all(after - before > 2 for before, after in pairwise(tops))

    @cached_property
    def runs(self) -> bool:
        """Whether it mostly goes 1, 2, 3. It may start afresh now and then, as on each evening."""
        steps = [after == before + 1 for before, after in pairwise(self.numbers)]
        return sum(steps) > len(steps) / 2

    @cached_property
    def numbers_rows(self) -> bool:
        """Whether it runs, or never falls, for longer than dice would."""
        numbers = self.numbers
        if len(numbers) >= 12:
            return self.runs or (numbers == sorted(numbers) and (numbers[0] <= 1 or len({*numbers}) == len(numbers)))
        return len(numbers) >= 3 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def letter_of(place: int) -> str:
    return (letter_of(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


class Told(NamedTuple):
    """What a person has said of a column, as in `B=roll`, `Total=2d6` or `Green=named_die:d20`."""

    target: str
    meaning: str
    kind: str | None

    @classmethod
    def of(cls, text: str) -> "Told":
        target, _, said = text.rpartition("=")
        word, _, kind = said.partition(":")
        if not kind and kind_called(word):
            word, kind = "", word
        meaning = _SAID_AS.get(headings.spelling(word)) or _SAID_AS.get(headings.term_for(word), "")
        if not target.strip() or not (meaning or kind) or (word and not meaning) or (kind and not kind_called(kind)):
            raise Refusal(
                f"{shown(text)} does not say what a column is. Write its heading, letter or number, then =, then a "
                f"kind of die such as d20 or 2d6, or one of {', '.join(MEANINGS)}."
            )
        return cls(target.strip(), meaning, kind_called(kind))

    def columns_among(self, columns: Sequence[Column], tab: str | None) -> list[Column]:
        """By heading before letter and number. `$B` is always the letter, `B-F` a range, and `Tab!B` on one tab."""
        target = self.target.removeprefix(f"{tab}!") if tab is not None else self.target
        if found := _called(target, columns):
            return found
        for first, last in _ends(target):
            if (starts := _called(first, columns)) and (ends := _called(last, columns)):
                return [column for column in columns if starts[0].place <= column.place <= ends[-1].place]
        return []


_SAID_AS = {headings.spelling(meaning): meaning for meaning in MEANINGS} | {"die": "die_id", "at": "date"}


def _ends(target: str) -> Iterator[tuple[str, str]]:
    return ((target[: dash.start()], target[dash.end() :]) for dash in re.finditer("[-:]", target[:200]))


def _called(name: str, columns: Sequence[Column]) -> list[Column]:
    name = tidy(name).casefold()
    by_heading = [column for column in columns if name and column.heading.casefold() == name]
    return by_heading or [
        column for column in columns if name.removeprefix("$") in (column.letter.lower(), str(column.place + 1))
    ]
