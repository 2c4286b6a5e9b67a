"""Sheets laid out for the eye, with a block for each die: one below the other under titles, or side by side."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from companion.records.importing.columns import TITLE, Column, Told
from companion.records.importing.entry import Job
from companion.records.importing.faces import THROW, looks_like_face
from companion.records.importing.headings import NAMES_A_DIE, SUMMARY, THROWN, names_a_die, spelling, term_for, words
from companion.records.importing.table import COMMENT, TOTALS, TOTALS_OR_NAME, Header, Table
from drivers.text import tidy

LONGEST_BLOCK = 20_000
"""In rows. The search for titles ends after so many without one, so that a long log is not read twice."""
MOST_TITLES = 10_000


def with_blocks(table: Table, job: Job) -> Table:
    return _with_titles(_with_upper_headings(table), job)


def title_column(table: Table) -> Column:
    """It stands after the table's own columns and that of the tab's name."""
    why = f"if these name dice, say so with --column {TITLE}=die_id"
    return Column(len(table.header.cells) + 1, TITLE, "", [*table.titles.values()], "ignore", why=why)


def are_of_dice(titles: Iterable[str]) -> bool:
    """Unlike "Monday" and "Tuesday", or a title and a remark."""
    return all(map(_is_of_a_die, titles))


def _is_of_a_die(title: str) -> bool:
    plain = words(title)
    if names_a_die(title):
        return len(plain.split()) <= 4
    return len(plain.split()) <= 2 and bool(NAMES_A_DIE.search(plain))


def _with_upper_headings(table: Table) -> Table:
    """Where only the row above tells repeated headings apart, as "Red,,Blue," does for "face,count,face,count"."""
    headings = table.header.cells
    if _are_distinct(headings):
        return table
    above = dict(table.head).get(table.header.line - 1, ())[: len(headings)]
    joined, upper = [], ""
    for heading, cell in itertools.zip_longest(headings, above, fillvalue=""):
        upper = cell.strip() or upper  # A merged cell is saved in its first column.
        joined.append(heading and f"{upper} {heading}".strip())
    if not _are_distinct(joined):
        return table
    head = [row for row in table.head if row[0] != table.header.line - 1]
    return replace(table, head=head, header=Header(table.header.line, joined))


def _are_distinct(headings: Sequence[str]) -> bool:
    spelt = list(filter(None, map(spelling, headings)))
    return len(set(spelt)) == len(spelt)


def _with_titles(table: Table, job: Job) -> Table:
    """The first title stands above the headings, or is the one heading that there is."""
    headings = list(filter(None, map(str.strip, table.header.cells)))
    is_heading = len(headings) == 1 and term_for(headings[0]) not in THROWN
    above = [headings] if is_heading else [cells for _, cells in table.title()]
    first = _as_title(above[-1]) if above else ""
    if not first or not (later := dict(itertools.islice(_later_titles(table), MOST_TITLES))):
        return table
    table = replace(table, titles={0: first} | later)
    column = title_column(table)
    is_told = any(Told.of(told).columns_among([column], table.tab) for told in job.columns)
    if is_heading and (is_told or are_of_dice(column.cells)):
        return replace(table, header=Header(table.header.line, [""] * len(table.header.cells)))
    return table


def _later_titles(table: Table) -> Iterator[tuple[int, str]]:
    """Words alone on a line, with rolls below. A gap, a colon or what they say tells them from a remark: "cocked"."""
    last_line = title_line = table.header.line
    title = ""
    for line, pieces in itertools.groupby(table.body(table.rows()), itemgetter(0)):
        if line > title_line + LONGEST_BLOCK:
            return
        cells = [cell for _, piece, _ in itertools.islice(pieces, 10) for cell in map(str.strip, piece) if cell]
        is_alone = (len(cells) == 1 or table.header.is_bare) and not any(map(looks_like_face, cells))
        if is_alone and (text := _as_title(cells)):
            if line > last_line + 1 or cells[-1].endswith(":") or COMMENT.match(cells[0]) or _is_of_a_die(text):
                title_line, title = line, text
        elif title:
            yield title_line, title
            title = ""
        last_line = line


def _as_title(cells: Sequence[str]) -> str:
    text = tidy(" ".join(cells[:10])[:100]).strip("#/*=-:[] ")
    is_other = THROW.fullmatch(text) or TOTALS.match(text) or TOTALS_OR_NAME.fullmatch(text)
    is_other = is_other or SUMMARY.search(words(text))
    return text if re.search(r"[^\W\d_]", text) and not is_other else ""
