"""Telling what a file is by what it holds, and taking it apart into lines or rows of cells."""

import csv
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from companion.records.importing.columns import Header, find_header
from companion.records.importing.entry import Entry, Job, refusal_at
from companion.records.importing.json_lines import read_json_lines
from companion.records.importing.pixels import is_pixels, read_pixels
from companion.records.importing.sheet import Row, read_sheet
from companion.records.importing.unpacking import check_unpacked_size
from drivers.files import encoding_of
from drivers.refusal import Refusal

MAX_FILE_BYTES = 2 * 2**30
MAX_LINE = 4 * 2**20
MAX_WORKBOOK_ROWS = 2**20
MAX_WORKBOOK_COLUMNS = 200
HEADER_WITHIN = 100
READING = "Checking"

_CODE_FENCE = re.compile(r"```\w*\s*")
_NO_HEADER = (
    f"No header was found in the first {HEADER_WITHIN} rows. Name the columns in a row above the rolls: "
    "outer and inner, or roll for dice written as 3/4. Nothing was imported."
)


def read_file(path: Path, job: Job) -> Iterator[Entry]:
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
        return read_json_lines(file.lines(), job)
    heads = {separator: _head(file.rows(separator)) for separator in ";\t,|"}
    for separator, head in heads.items():
        if is_pixels(head):
            return read_pixels(file.rows(separator), job)
    headers = {separator: header for separator, head in heads.items() if (header := find_header(head))}
    if not headers:
        raise Refusal(_NO_HEADER)
    separator = max(headers, key=lambda separator: (len(headers[separator].columns), len(headers[separator].cells)))
    return read_sheet(partial(file.rows, separator), headers[separator], "Line", job)


def _head(rows: Iterator[Row]) -> list[Row]:
    """The first rows, as far as they can be read with a separator that may be the wrong one."""
    head: list[Row] = []
    size = 0
    try:
        for row in itertools.islice(rows, HEADER_WITHIN):
            head.append(row)
            size += len(row[1]) + sum(map(len, row[1]))
            if size > MAX_LINE:
                break
    except Refusal:
        if not head:
            raise
    return head


def _read_workbook(path: Path, job: Job) -> Iterator[Entry]:
    import openpyxl

    def open_book() -> Any:
        check_unpacked_size(file)
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        tabs, found = _unless_damaged(open_book).worksheets, False
        for tab in tabs:
            rows = partial(_workbook_rows, tab, tab.max_row, job)
            head = list(itertools.islice(rows(), HEADER_WITHIN))
            if is_pixels(head):
                yield from read_pixels(iter(head), job)
            elif header := find_header(head):
                row_word = f"Sheet {tab.title!r}, row" if len(tabs) > 1 else "Row"
                yield from read_sheet(partial(_under_header, rows, header, job), header, row_word, job)
            else:
                job.notes.append(f"The sheet {tab.title!r} has no column of dice, and was left out.")
                continue
            found = True
    if not found:
        raise Refusal(_NO_HEADER)


def _under_header(rows: Callable[[], Iterator[Row]], header: Header, job: Job) -> Iterator[Row]:
    """In a workbook, a cell beyond the header is a remark in the margin, and not the work of a stray comma."""
    width = len(header.cells)
    for number, cells in rows():
        if number > header.line and any(cells[width:]):
            job.note_once("Cells to the right of the last heading were left out.")
        yield number, cells[:width]


def _unless_damaged(step: Callable[[], Any]) -> Any:
    try:
        return step()
    except Refusal:
        raise
    except Exception:  # openpyxl lets through whatever zipfile, the XML parser and its own checks raise.
        raise Refusal("This is not a sound .xlsx workbook. Save it again as .xlsx or CSV.") from None


def _workbook_rows(tab: Any, stated_rows: int | None, job: Job) -> Iterator[Row]:
    tab.reset_dimensions()  # Some programs state a wrong size, and openpyxl would stop there.
    step = partial(next, tab.iter_rows(values_only=True), None)
    for number in range(1, MAX_WORKBOOK_ROWS + 2):
        values: Sequence[object] | None = _unless_damaged(step)
        if values is None:
            return
        if number % 2000 == 0:
            job.progress(READING, min(1.0, number / (stated_rows or MAX_WORKBOOK_ROWS)))
        yield number, [_as_text(value) for value in values[:MAX_WORKBOOK_COLUMNS]]
    raise Refusal(f"A sheet has at most {MAX_WORKBOOK_ROWS:,} rows.", reason="too_much")


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, datetime) else "" if value is None else str(value)
