"""`doubledice import`."""

import json
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from companion.cli.options import Data, Json, data_folder

PROGRESS_AFTER_SECONDS = 1.0


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export of ours, a Pixels CSV, or CSV, TSV or XLSX.")],
    kind: Annotated[str | None, typer.Option(help="The kind of die where the file names none, such as d20.")] = None,
    die: Annotated[str | None, typer.Option(metavar="NAME", help="The die's name where the file gives none.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, typer.Option(help="How to read a date such as 03/04/2026.")
    ] = None,
    table: Annotated[str, typer.Option(metavar="NAME", help="The table, where the file names none.")] = "main",
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Add a file's rolls to the log: all of them, or none."""
    from companion.records.importing.entry import new_job
    from companion.records.importing.writing import import_rolls
    from drivers.text import tidy

    job = new_job(kind, die, table, dates)
    job.progress = progress = _Progress()
    try:
        outcome = import_rolls(data_folder(data), file, job)
    finally:
        progress.clear()
    if as_json:
        print(json.dumps(vars(outcome)))
        return
    for note in outcome.notes:
        print(tidy(note), file=sys.stderr)
    known = f" {outcome.already_there:,} were in the log already." if outcome.already_there else ""
    print(f"Imported {outcome.added:,} {'roll' if outcome.added == 1 else 'rolls'}.{known}")


class _Progress:
    """On standard error, once an import has proved long: one line in a terminal, and otherwise a line now and then."""

    def __init__(self) -> None:
        self._in_place, self._due = sys.stderr.isatty(), time.monotonic() + PROGRESS_AFTER_SECONDS

    def __call__(self, stage: str, share: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.1 if self._in_place else 2.0)
            print(f"{stage} the rolls: {share:.0%}".ljust(30), end="\r" if self._in_place else "\n", file=sys.stderr)

    def clear(self) -> None:
        if self._in_place:
            print(" " * 30, end="\r", file=sys.stderr)
