"""Telling what a file is by what it holds, and which of its tables to read."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from companion.records.importing.account import SheetRead
from companion.records.importing.columns import Told
from companion.records.importing.entry import READING, Entry, Job, refusal_at
from companion.records.importing.json_lines import read_json_lines
from companion.records.importing.pixels import is_pixels, read_pixels
from companion.records.importing.sheet import Sheet
from companion.records.importing.table import HEADER_WITHIN, Header, Row, Table, find_table, head_of
from companion.records.importing.workbook import open_tabs, without_margin
from drivers.files import encoding_of
from drivers.refusal import Refusal
from drivers.text import shown

MAX_FILE_BYTES = 2 * 2**30
MAX_LINE = 4 * 2**20
SEPARATORS = ";\t,|"
LEAST_FOR_A_LOG = 10
"""A tab with fewer numbers, and no heading that we know, is likelier to be notes."""

_CODE_FENCE = re.compile(r"```\w*\s*")
_PIXELS = "A session of the Pixels app."
_NO_DICE = (
    "No column was found to hold dice, or counts of their faces. Percentages do not tell how many throws there were. "
    "If the rolls are there, say which column holds the dice with --column. Nothing was imported."
)
_NO_ROLLS = (
    f"No header was found in the first {HEADER_WITHIN} rows, nor a list of faces. Name the columns in a row above the "
    "rolls: outer and inner, or roll. Or say which column holds the dice with --column. Nothing was imported."
)


def read_file(path: Path, job: Job) -> Iterator[Entry]:
    """Its rolls. By the time they end, `job.account` says how they were read."""
    for told in job.columns:
        Told.of(told)
    return _counted(_entries(path, job), job)


def _counted(entries: Iterator[Entry], job: Job) -> Iterator[Entry]:
    while some := list(itertools.islice(entries, 500)):
        job.account.throws += len(some)
        job.account.dice.update(itertools.chain.from_iterable([entry.dice.each for entry in some]))
        yield from some


def _entries(path: Path, job: Job) -> Iterator[Entry]:
    if not path.is_file():
        raise Refusal(f"{path} is a folder. Name a file in it." if path.is_dir() else f"There is no file {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Refusal(f"A file to import has at most {MAX_FILE_BYTES // 2**30} GB. Split it.", reason="too_much")
    with path.open("rb") as file:
        start = file.read(16)
        if start.startswith(b"PK\x03\x04"):
            return _read_workbook(path, job)
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            raise Refusal("This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.")
        if start.startswith(b"SQLite format"):
            raise Refusal("This is a database. If it is a backup, use `doubledice restore`.")
        file.seek(0)
        return _read_text(_TextFile(path, encoding_of(_excerpt(file)), job), job)


def _excerpt(file: BinaryIO) -> bytes:
    """A long log is never held whole: this is its start, and its first block that is not ASCII, in whole characters."""
    blocks = iter(partial(file.read, 4096), b"")
    excerpt = next(blocks, b"")
    if excerpt.isascii():
        excerpt += next(itertools.filterfalse(bytes.isascii, blocks), b"")
    while not excerpt[-2:].isascii() and len(excerpt) < MAX_LINE and (block := next(blocks, b"")):
        excerpt += block
    return excerpt


@dataclass
class _TextFile:
    path: Path
    encoding: str
    job: Job

    def lines(self) -> Iterator[str]:
        size = self.path.stat().st_size
        with self.path.open("rb") as raw, io.TextIOWrapper(raw, self.encoding) as file:
            try:
                for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
                    if len(line) == MAX_LINE:
                        raise refusal_at(f"Line {number}", f"A line has at most {MAX_LINE // 2**20} MB.")
                    if number % 2000 == 0:
                        self.job.progress(READING, raw.tell() / size)
                    line = line.removeprefix("\ufeff")
                    yield "\n" if _CODE_FENCE.fullmatch(line) else line
            except UnicodeError:
                raise Refusal("This is not text in UTF-8, UTF-16 or Windows-1252, nor an .xlsx workbook.") from None

    def rows(self, separator: str) -> Iterator[Row]:
        reader = csv.reader(self.lines(), delimiter=separator, skipinitialspace=True)
        number = 1
        try:
            for cells in reader:
                if reader.line_num > number and cells[-1].endswith("\n"):
                    raise csv.Error
                yield number, cells
                number = reader.line_num + 1
        except csv.Error:
            raise refusal_at(f"Line {number}", "A quotation mark is never closed, or a cell is too long.") from None


def _read_text(file: _TextFile, job: Job) -> Iterator[Entry]:
    csv.field_size_limit(MAX_LINE)
    written = (line.strip() for line in file.lines())
    first = next((line for line in written if line and not line.startswith("//")), None)
    if first is None:
        job.notes.append("The file is empty.")
        return iter(())
    if first.startswith(("{", "[{")) or first == "[":
        _check_told([], job)
        job.account.sheets.append(SheetRead(None, "JSON lines, a roll on each."))
        return read_json_lines(file.lines(), job)
    parted = [partial(file.rows, separator) for separator in f"{SEPARATORS} "]
    *ways, at_spaces = (Table(rows, head_of(rows()), Header(0, ())) for rows in parted)
    if pixels := next((way for way in ways if is_pixels(way.head)), None):
        _check_told([], job)
        job.account.sheets.append(SheetRead(None, _PIXELS))
        return read_pixels(pixels.rows(), job)
    if (table := find_table(ways, job.header, at_spaces)) is None:
        raise Refusal(_NO_ROLLS)
    sheet = Sheet(table, job)
    job.account.sheets.append(sheet.account)
    _check_told([sheet], job)
    if not sheet.has_dice:
        raise Refusal(_NO_DICE)
    return sheet.entries()


def _check_told(sheets: Sequence[Sheet], job: Job, tabs: Sequence[str | None] = ()) -> None:
    """Whatever a person said must be of something that is there."""
    for told in map(Told.of, job.columns):
        if not any(told.columns_among(sheet.columns, sheet.table.tab) for sheet in sheets):
            there = [column.heading or column.letter for sheet in sheets for column in sheet.columns]
            listed = f" It has {', '.join(map(shown, list(dict.fromkeys(there))[:30]))}." if there else ""
            raise Refusal(f"The file has no column {shown(told.target)}.{listed} Nothing was imported.")
    for tab in job.tabs:
        if tab not in tabs:
            listed = f"Its tabs are {', '.join(map(shown, tabs))}." if any(tabs) else "It has none to choose from."
            raise Refusal(f"The file has no tab {shown(tab)}. {listed} Nothing was imported.")


def _read_workbook(path: Path, job: Job) -> Iterator[Entry]:
    with open_tabs(path, job) as tabs:
        found = [None if is_pixels(tab.head) else find_table([tab], job.header) for tab in tabs]
        sheets = [Sheet(without_margin(table, job), job) if table else None for table in found]
        ranks = [_rank(tab, sheet) for tab, sheet in zip(tabs, sheets, strict=True)]
        chosen = []
        for tab, sheet, rank in zip(tabs, sheets, ranks, strict=True):
            job.account.sheets.append(account := sheet.account if sheet else SheetRead(tab.tab, _PIXELS))
            if why := _why_left_out(tab, sheet, rank, max(ranks), job):
                account.is_read, account.words = False, f"Left out, since it {why}."
                job.notes.append(f"The sheet {tab.tab or ''!r} was left out, since it {why}.")
            else:
                chosen.append(sheet.entries() if sheet else read_pixels(tab.rows(), job))
        _check_told([sheet for sheet in sheets if sheet], job, [tab.tab for tab in tabs])
        if not chosen:
            raise Refusal(_NO_ROLLS)
        yield from itertools.chain(*chosen)


def _rank(tab: Table, sheet: Sheet | None) -> int:
    """How surely a tab holds a workbook's rolls. Only the surest are read, so that a summary adds nothing twice."""
    if sheet is None or not sheet.has_dice:
        return 5 if is_pixels(tab.head) else 0
    if sheet.is_counted:
        return 2 if re.search("summary|total|overall", tab.tab or "", re.IGNORECASE) else 3
    if sheet.table.header.is_known or any(column.is_told or column.kind for column in sheet.columns):
        return 5
    return 4 if sum(len(column.numbers) for column in sheet.columns) >= LEAST_FOR_A_LOG else 1


def _why_left_out(tab: Table, sheet: Sheet | None, rank: int, best: int, job: Job) -> str | None:
    if not rank:
        return "has no column of dice"
    if job.tabs:
        return None if tab.tab in job.tabs else "was not chosen"
    if rank == best or (rank, best) == (1, 4):
        return None
    what = "counts of faces, which may sum up the other tabs" if sheet and sheet.is_counted else "no heading for dice"
    return f"has {what}. If it holds rolls of its own, choose it with --tab"
