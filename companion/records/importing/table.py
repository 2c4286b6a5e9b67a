"""Rows of cells: where the headings are, if there are any, and which rows lie below them."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_high
from typing import NamedTuple

from companion.records.importing.faces import (
    THROW,
    UNSAVED,
    are_runs_of_digits,
    is_blank,
    looks_like_face,
    whole_number,
)
from companion.records.importing.headings import (
    COUNT,
    NAMES_A_DIE,
    NUMBERED,
    NUMBERS_ROWS,
    WORKED_OUT,
    face_in,
    is_dice,
    term_for,
    words,
)
from companion.records.importing.kinds import kind_in
from drivers.dice import MAX_DICE
from drivers.refusal import Refusal

Row = tuple[int, Sequence[str]]
"""A line's number and its cells."""

HEADER_WITHIN = 100
HEAD_ROWS = 400
HEAD_SIZE = 2**20
MAX_COLUMNS = 2**14
MAX_CELLS = 100_000_000
WIDEST_LIST = 30
"""A list with more numbers on a line is one long column."""

TOTALS = re.compile(
    rf"\**(grand |sub)?(totals?|summe|average)[:*]*|{UNSAVED}=(sum|average|counta?)\(([a-z]+)\d+:\4\d+\)", re.IGNORECASE
)
TOTALS_OR_NAME = re.compile(r"(sum|mean|count|avg|median|mode|min|max|stdev|variance):?", re.IGNORECASE)
COMMENT = re.compile(r"#(?!\d|N/A|[A-Z/0]+[!?])|//")
"""But not #1, nor a spreadsheet's #REF!."""

_RULED_LINE = re.compile(r"[\s:]*-{3}[-:\s]*")
_PLACE_IN_LIST = re.compile(r"\s*\[\d+\]")
_LABELLED = re.compile(r"([^:#]+): +(\d\S*)")


class Header(NamedTuple):
    line: int
    """Where there are no headings, the line before the first roll."""
    cells: Sequence[str]
    is_known: bool = False
    """Whether one of our own words for dice is among them."""

    @property
    def is_bare(self) -> bool:
        return not any(self.cells)


@dataclass
class Table:
    rows: Callable[[], Iterator[Row]]
    """From the top, each time it is called."""
    head: Sequence[Row]
    header: Header
    row_word: str = "Line"
    tab: str | None = None
    """Its name, in a workbook of several."""
    has_unsaved_formulas: bool = False
    is_by_digit: bool = False
    """Whether its numbers were cut up into their digits."""
    titles: dict[int, str] = field(default_factory=dict)
    """Where the rolls stand in blocks, the title of each by its line. The first is at 0."""

    def body(self, rows: Iterable[Row]) -> Iterator[tuple[int, Sequence[str], str]]:
        """The rows below the header that hold anything, each with all its text."""
        after, heading = self.header.line, "".join(self.header.cells).strip().lower()
        if not any(map(str.isalpha, heading)):
            heading = ""
        for line, cells in rows:
            text = "".join(cells).strip()
            if (
                line > after
                and text
                and text.lower() != heading
                and not ("---" in text and _RULED_LINE.fullmatch(text))
            ):
                yield line, cells, text

    def sample(self) -> list[Row]:
        """The first rows that may be rolls, as wide as the header."""
        sample: list[Row] = []
        width, before_totals = len(self.header.cells), 0
        for line, cells, text in itertools.islice(self.body(self.head), max(1, HEAD_SIZE // max(1, width))):
            first = next(filter(None, map(str.strip, cells)))
            is_remark = text.startswith(("# ", "//")) or (self.header.is_bare and not any(map(str.isdigit, text)))
            if not (is_remark or line in self.titles or TOTALS.fullmatch(first)):
                sample.append((line, [cell[:100].strip() for cell in cells[:width]] + [""] * (width - len(cells))))
                before_totals = before_totals if TOTALS_OR_NAME.fullmatch(first) else len(sample)
        return sample[: before_totals or None]

    def title(self) -> list[Row]:
        """The rows that are left out at the top."""
        last = self.header.line if self.header.is_bare else self.header.line - 1
        return [(line, cells) for line, cells in self.head if line <= last and "".join(cells).strip()]


def head_of(rows: Iterator[Row]) -> list[Row]:
    """The first rows, as far as they can be read with a separator that may be the wrong one."""
    head: list[Row] = []
    size = 0
    try:
        for row in itertools.islice(rows, HEAD_ROWS):
            head.append((row[0], row[1][: MAX_COLUMNS + 1]))
            size += len(row[1]) + sum(map(len, row[1]))
            if size > HEAD_SIZE:
                break
    except Refusal:
        if not head:
            raise
    return head


def find_table(ways: Sequence[Table], header_line: int | None, at_spaces: Table | None = None) -> Table | None:
    """The likeliest of several ways to part the same lines into cells, now with its header."""
    known = [replace(way, header=header) for way in ways if (header := _known_header(way.head, header_line))]
    best = max(known, key=lambda way: (len(_terms(way.header.cells)), len(way.header.cells)), default=None)
    way = max(ways, key=lambda way: len(_lines_with_faces(way)))
    if at_spaces and _is_parted_by_spaces(at_spaces, _lines_with_faces(way)):
        way = at_spaces
    guess = _guessed_header(way.head, header_line)
    # Parted at its spaces, any title could pass for headings.
    if guess and way is at_spaces and header_line is None and not all(map(_is_a_heading, filter(None, guess.cells))):
        guess = guess._replace(cells=())
    if best and not (guess and _gives_way(best, guess)):
        return _with_index(best)
    return guess and (_as_list(way, guess.line) if guess.is_bare else _with_index(replace(way, header=guess)))


def _with_index(table: Table) -> Table:
    """R writes no heading, not even an empty one, over the numbers of its rows."""
    header = table.header
    rows = [cells for _, cells, _ in table.body(table.head)]
    if _are_numbered(rows) and all(len(cells) == len(header.cells) + 1 and cells[-1].strip() for cells in rows):
        return replace(table, header=header._replace(cells=["", *header.cells]))
    return table


def _are_numbered(rows: Sequence[Sequence[str]]) -> bool:
    numbers = [whole_number(cells[0].strip()) for cells in rows]
    return len(rows) > 2 and numbers in ([*range(len(rows))], [*range(1, len(rows) + 1)])


def _terms(cells: Sequence[str]) -> set[str]:
    return set(map(term_for, cells[:1000])) - {""}


def _is_a_heading(word: str) -> bool:
    plain = words(word)
    patterns = (NAMES_A_DIE, NUMBERED, NUMBERS_ROWS, COUNT, WORKED_OUT)
    return bool(term_for(word) or kind_in(word)[0] or any(pattern.search(plain) for pattern in patterns))


def _known_header(head: Sequence[Row], header_line: int | None) -> Header | None:
    """The row that names the most columns. A title such as "Dice" gives way to a header with no rolls in between."""
    best, most, may_be_title = None, 0, False
    for line, cells in head[:HEADER_WITHIN] if header_line is None else [row for row in head if row[0] == header_line]:
        may_be_title &= not any(THROW.fullmatch(cell[:100].strip()) for cell in cells[:1000])
        terms = _terms(cells)
        if any(map(is_dice, terms)) and len(terms) + may_be_title > most:
            best, most, may_be_title = Header(line, cells, is_known=True), len(terms), True
    return best


def _gives_way(known: Table, guess: Header) -> bool:
    """Whether what looked like a header is a title over fuller headings, or over a line too long for one throw."""
    filled = sum(map(bool, known.header.cells))
    if guess.line > known.header.line and sum(map(bool, guess.cells)) > filled:
        return True
    return filled == 1 and any(_is_too_long_for_a_throw(cells) for _, cells in known.head)


def _is_too_long_for_a_throw(cells: Sequence[str]) -> bool:
    numbers = re.findall(r"\d+", " ".join(cells))
    return max([len(numbers), *map(len, numbers)]) > MAX_DICE


def _plain_cells(cells: Sequence[str]) -> Iterator[str]:
    """Without a comment at the end, and the marks of a list such as "[3, 4]", "1. 17", "[1] 3 4" or "Red: 3, 4, 1"."""
    if len(cells) > 1 and _PLACE_IN_LIST.fullmatch(cells[0]) and not _PLACE_IN_LIST.fullmatch(cells[1]):
        cells = cells[1:]
    elif len(cells) > 2 and (labelled := _LABELLED.fullmatch(cells[0][:100])):
        cells = [*labelled.groups(), *cells[1:]]
    for cell in cells:
        before, *comment = COMMENT.split(cell, maxsplit=1)
        yield before.strip().strip("[](").rstrip(".:),")
        if comment:
            return


def _faces_and_words(cells: Sequence[str]) -> tuple[int, int]:
    filled = [cell for cell in _plain_cells(cells[:1000]) if not is_blank(cell)]
    faces = sum(map(looks_like_face, filled))
    return faces, len(filled) - faces


def _lines_with_faces(way: Table) -> set[int]:
    return {line for line, cells in way.head if _faces_and_words(cells)[0]}


def _is_parted_by_spaces(way: Table, read_otherwise: set[int]) -> bool:
    rest = [_faces_and_words(cells) for line, cells in way.head if line not in read_otherwise]
    return any(faces and (not read_otherwise or (faces > 1 and not others)) for faces, others in rest)


def _guessed_header(head: Sequence[Row], header_line: int | None) -> Header | None:
    """The row above the first that is made like most, if it is wide enough to head it."""
    if header_line is not None:
        return Header(header_line, dict(head).get(header_line, ()))
    rows = [
        (line, cells, *_faces_and_words(cells)) for line, cells in head if not _RULED_LINE.fullmatch("".join(cells))
    ]
    rows = [row for row in rows if "".join(row[1]).strip()]
    if not (with_faces := [row for row in rows if row[2]]):
        return None
    usual_faces, usual_words = median_high(row[2] for row in with_faces), median_high(row[3] for row in with_faces)
    above: Header | None = None
    for line, cells, faces, others in rows[:HEADER_WITHIN]:
        if _are_numbers_of_columns(cells) and len(with_faces) > 1:
            return Header(line, cells)
        if faces > others or (faces and others <= usual_words + (faces > 1) and 2 * faces >= usual_faces):
            headings = [cell.strip() for cell in above.cells if cell.strip()] if above else []
            is_title = len(headings) == 1 and (COMMENT.match(headings[0]) or _is_too_long_for_a_throw(cells))
            is_indexed = above and not above.cells[0].strip() and _are_numbered([row[1] for row in with_faces])
            least = max(faces - 1, 1 if is_indexed else min(2, faces))
            is_as_wide = least <= len(headings) <= max(len(row[1]) for row in with_faces)
            return above if is_as_wide and not is_title else Header(line - 1, ())
        above = above if faces else Header(line, cells)  # A slip in the first row leaves the headings as they are.
    return None


def _are_numbers_of_columns(cells: Sequence[str]) -> bool:
    """Headings such as "die, 1, 2, 3, 4, 5, 6, total", or the ",0,1" of a data frame."""
    numbers = [face for cell in cells[:1000] if (face := face_in(cell)) is not None]
    steps = {after - before for before, after in itertools.pairwise(numbers)}
    if not cells[0].strip() and numbers == list(range(len(cells) - 1)):
        return True
    return len(numbers) >= 4 + (len(numbers) == len(cells)) and numbers[0] <= 3 and steps in ({1}, {10})


def _as_list(way: Table, after: int) -> Table:
    """With no headings, a line of any length is read: one that is too long for the columns goes on in a next row."""
    lines = [
        plain for line, cells in way.head if line > after and any(map(looks_like_face, plain := [*_plain_cells(cells)]))
    ]
    width = max((len(cells) - (not cells[-1]) for cells in lines), default=1)
    has_no_labels = all(whole_number(cells[0] or "0") is not None or "/" in cells[0] for cells in lines)
    is_by_digit = are_runs_of_digits([cell for cells in lines for cell in cells if cell])
    if is_by_digit or (width > WIDEST_LIST and has_no_labels):
        width = 1

    def wrapped(rows: Iterable[Row]) -> Iterator[Row]:
        for line, cells in rows:
            if line <= after or not any(_plain_cells(cells)):
                yield line, [" ".join(cells)]
                continue
            plain = _plain_cells(cells)
            if is_by_digit:
                plain = (each for cell in plain for each in (cell if cell.isdecimal() else [cell]))
            while piece := list(itertools.islice(plain, width)):
                yield line, piece

    head = head_of(wrapped(way.head))
    return replace(
        way, rows=lambda: wrapped(way.rows()), head=head, header=Header(after, [""] * width), is_by_digit=is_by_digit
    )
