"""The tabs of an .xlsx workbook, as rows of text."""

import contextlib
import itertools
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from companion.records.importing.entry import READING, Job
from companion.records.importing.faces import UNSAVED
from companion.records.importing.table import MAX_CELLS, Header, Row, Table, head_of
from companion.records.importing.unpacking import check_unpacked_size, has_unsaved_formulas
from drivers.refusal import Refusal

MAX_WORKBOOK_ROWS = 2**20


@contextlib.contextmanager
def open_tabs(path: Path, job: Job) -> Iterator[list[Table]]:
    """Each tab, with its header still to be found."""
    import openpyxl

    def tabs(*, results: bool) -> list[Any]:
        return list(openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False).worksheets)

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        _unless_damaged(partial(check_unpacked_size, file))
        results = _unless_damaged(partial(tabs, results=True))
        # openpyxl gives a formula's result or the formula, never both, and a missing result as an empty cell.
        is_unsaved = _unless_damaged(partial(has_unsaved_formulas, file))
        formulas = _unless_damaged(partial(tabs, results=False)) if is_unsaved else [None] * len(results)
        tables = []
        for tab, as_typed in zip(results, formulas, strict=True):
            rows, name = partial(_rows, tab, as_typed, tab.max_row, job), tab.title if len(results) > 1 else None
            row_word = "Row" if name is None else f"Sheet {name!r}, row"
            tables.append(Table(rows, head_of(rows()), Header(0, ()), row_word, name, is_unsaved))
        yield tables


def without_margin(table: Table, job: Job) -> Table:
    """In a workbook, a cell beyond the header is a remark in the margin, and not the work of a stray comma."""
    width = len(table.header.cells)

    def rows() -> Iterator[Row]:
        for number, cells in table.rows():
            if number > table.header.line and any(cells[width:]):
                job.note_once("Cells to the right of the last heading were left out.")
            yield number, cells[:width]

    return replace(table, rows=rows)


def _unless_damaged(step: Callable[[], Any]) -> Any:
    try:
        return step()
    except Refusal:
        raise
    except Exception:  # openpyxl lets through whatever zipfile, the XML parser and its own checks raise.
        raise Refusal("This is not a sound .xlsx workbook. Save it again as .xlsx or CSV.") from None


def _values(tab: Any) -> Iterator[Sequence[object]]:
    tab.reset_dimensions()  # Some programs state a wrong size, and openpyxl would stop there.
    return iter(partial(_unless_damaged, partial(next, tab.iter_rows(values_only=True), None)), None)


def _rows(tab: Any, as_typed: Any, stated_rows: int | None, job: Job) -> Iterator[Row]:
    typed, cells_so_far = _values(as_typed) if as_typed else itertools.repeat(()), 0
    for number, (values, formulas) in enumerate(zip(_values(tab), typed, strict=False), 1):
        if number > MAX_WORKBOOK_ROWS or (cells_so_far := cells_so_far + len(values)) > MAX_CELLS:
            raise Refusal(f"A sheet has at most {MAX_WORKBOOK_ROWS:,} rows and {MAX_CELLS:,} cells.", reason="too_much")
        if number % 2000 == 0:
            job.progress(READING, min(1.0, number / (stated_rows or MAX_WORKBOOK_ROWS)))
        cells = ["" if value is None else _as_text(value) for value in values]
        for place, formula in enumerate(formulas):
            if formula is not None and values[place] is None:
                cells[place] = UNSAVED + (formula if isinstance(formula, str) else "=…")
        yield number, cells


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, datetime) else str(value)
