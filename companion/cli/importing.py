"""`doubledice import` and `imports`."""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, TextIO

import typer

from companion.cli.options import Data, Json, data_folder
from drivers.refusal import Refusal
from drivers.text import tidy

PROGRESS_AFTER_SECONDS = 1.0
_COLUMN_HELP = (
    "Say what a column is, by its heading, letter or number: B=roll, Total=2d6, Brand=die_id, n=count, C-F=named_die, "
    "Notes=ignore. May be repeated."
)


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export of ours, a Pixels CSV, or CSV, TSV or XLSX.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say how the file would be read, and add nothing.")
    ] = False,
    kind: Annotated[str | None, typer.Option(help="The kind of die where the file names none: d20, d%, 2d6.")] = None,
    die: Annotated[str | None, typer.Option(metavar="NAME", help="The die's name where the file gives none.")] = None,
    column: Annotated[list[str] | None, typer.Option(metavar="COLUMN=MEANING", help=_COLUMN_HELP)] = None,
    header: Annotated[
        int | None, typer.Option(metavar="LINE", min=0, help="Where the headings are; 0 for none.")
    ] = None,
    tab: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Read only this tab. May be repeated.")] = None,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows", help="Leave out rows that are no rolls.")] = False,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, typer.Option(help="How to read a date such as 03/04/2026.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace an earlier import that is much like it.")] = False,
    add: Annotated[bool, typer.Option("--add", help="Add it beside such an import.")] = False,
    table: Annotated[str, typer.Option(metavar="NAME", help="The table, where the file names none.")] = "main",
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Add a file's rolls to the log, all of them or none, and say how it was read."""
    from companion.records.importing.entry import new_job
    from companion.records.importing.writing import import_rolls

    if replace and add:
        raise Refusal("Say either --replace or --add.")
    job = new_job(
        kind, die, table, dates, columns=column or (), tabs=tab or (), header=header, skip_bad_rows=skip_bad_rows
    )
    job.progress = progress = _Progress()

    def ask(question: str) -> Literal["replace", "add"] | None:
        if as_json or not (sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        progress.clear()
        _say([f"{question} Type replace, add (to keep both), or nothing to stop."], sys.stderr)
        answer = sys.stdin.readline().strip().lower()
        return "replace" if answer in ("r", "replace") else "add" if answer in ("a", "add") else None

    try:
        outcome = import_rolls(
            data_folder(data), file, job, again="replace" if replace else "add" if add else ask, dry_run=dry_run
        )
    except Refusal:
        if not as_json:  # The cause often lies in how the file was read. Standard error keeps to its one line.
            progress.clear()
            _say([*job.account.lines(), *job.notes], sys.stdout)
        raise
    finally:
        progress.clear()
    if as_json:
        print(json.dumps(vars(outcome) | job.account.to_json()))
        return
    _say([*job.account.lines(), *outcome.notes, job.account.summary()], sys.stdout if dry_run else sys.stderr)
    rolls = _rolls(outcome.added)
    sentences = [
        f"Nothing was written. Without --dry-run, this would import {rolls}." if dry_run else f"Imported {rolls}.",
        outcome.already_there and f"{outcome.already_there:,} were in the log already.",
        outcome.replaced
        and f"They {'would ' if dry_run else ''}replace the {outcome.replaced:,} of an earlier import.",
        dry_run and not (replace or add) and outcome.question and f"{outcome.question} Say --replace or --add.",
    ]
    _say([" ".join(map(str, filter(None, sentences)))], sys.stdout)


def imports(
    take_back: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=2**62, help="Remove this import's rolls from the log.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """List the files that were imported, or take one back."""
    from companion.records.importing import taking_back
    from companion.store.imports import standing
    from companion.store.opening import reading

    if take_back is not None:
        gone = taking_back.take_back(data_folder(data), take_back)
        later = "".join(f", and import {number}, which continued it" for number in gone.imports[1:])
        words = f"Took back import {take_back}{later}: {_rolls(gone.rolls)}."
        print(json.dumps(vars(gone)) if as_json else words)
        return
    with reading(data_folder(data)) as db:
        found = standing(db)
    if as_json:
        print(json.dumps([vars(each) for each in found]))
        return
    for each in found:
        continues = f", added to import {each.continues}" if each.continues else ""
        print(f"{str(each).replace('import', 'Import', 1)}: {_rolls(each.rolls)}{continues}")
    print("`log --import N` shows one, and `imports --take-back N` removes it." if found else "Nothing is imported.")


def _rolls(count: int) -> str:
    return f"{count:,} {'roll' if count == 1 else 'rolls'}"


def _say(lines: Iterable[str], stream: TextIO) -> None:
    for line in lines:
        print(line if line.isprintable() else tidy(line), file=stream, flush=True)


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
