"""Sheets laid out for the eye, with a block for each die: one below the other under titles, or side by side."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from companion.records.importing.columns import TITLE, Column, Told
from companion.records.importing.entry import Job
from companion.records.importing.faces import THROW, looks_like_face
from companion.records.importing.headings import COLOUR, NAMES_A_DIE, SUMMARY, THROWN, spelling, term_for, words
from companion.records.importing.kinds import kind_in
from companion.records.importing.table import COMMENT, TOTALS, TOTALS_OR_NAME, Header, Table
from drivers.text import tidy

LONGEST_BLOCK = 20_000
"""In rows. The search for titles ends after so many without one, so that a long log is not read twice."""
MOST_TITLES = 10_000


def with_blocks(table: Table, job: Job) -> Table:
    return _with_titles(_with_upper_headings(table), job)


def are_of_dice(titles: Sequence[str]) -> bool:
    """Unlike "Monday" and "Tuesday", or a title and a remark."""
    return all(map(_is_of_a_die, titles))


def _is_of_a_die(title: str) -> bool:
    plain = words(title)
    is_telling = kind_in(title)[0] or COLOUR.search(plain)
    return len(plain.split()) <= (4 if is_telling else 2) and bool(is_telling or NAMES_A_DIE.search(plain))


def _with_upper_headings(table: Table) -> Table:
    """Where only the row above tells repeated headings apart, as "Red,,Blue," does for "face,count,face,count"."""
    headings = table.header.cells
    above = dict(table.head).get(table.header.line - 1, ())[: len(headings)]
    joined, upper = [], ""
    for heading, cell in itertools.zip_longest(headings, above, fillvalue=""):
        upper = cell.strip() or upper  # A merged cell is saved in its first column.
        joined.append(heading and f"{upper} {heading}".strip())
    if _are_distinct(headings) or not _are_distinct(joined):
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
    titles = {0: first} | later
    column = Column(len(table.header.cells) + 1, TITLE, "", [*titles.values()])
    is_told = any(Told.of(told).columns_among([column], table.tab) for told in job.columns)
    if is_heading and (is_told or are_of_dice(column.cells)):
        table = replace(table, header=Header(table.header.line, [""] * len(table.header.cells)))
    return replace(table, titles=titles)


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
