"""`doubledice log`, `import` and `stats`."""

import json
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from companion.cli.options import Data, Json, data_folder

PROGRESS_AFTER_SECONDS = 1.0

Game = Annotated[str | None, typer.Option(metavar="ID", help="Only this game's rolls.")]
Player = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's.")]
Die = Annotated[str | None, typer.Option(metavar="NAME", help="Only those of the die with this id, colour or kind.")]
OnlySource = Annotated[str | None, typer.Option(metavar="NAME", help="Only this source's.")]
OnlyTable = Annotated[str | None, typer.Option("--table", metavar="NAME", help="Only this table's.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this day on, as in 2026-01-31.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")]


def log(
    form: Annotated[Literal["jsonl", "csv"], typer.Option("--format", case_sensitive=False)] = "jsonl",
    game: Game = None,
    player: Player = None,
    die: Die = None,
    source: OnlySource = None,
    table: OnlyTable = None,
    since: Since = None,
    until: Until = None,
    data: Data = None,
) -> None:
    """Write the roll log, oldest first."""
    from companion.records.history.export import export
    from companion.records.history.selection import Selection
    from companion.store.opening import reading

    selection = Selection(game, player, die, source, table, since, until, with_secrets=True)
    with reading(data_folder(data)) as db:
        for piece in export(db, selection, form):
            sys.stdout.buffer.write(piece.encode())  # UTF-8, whatever the terminal's code page.
    sys.stdout.buffer.flush()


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


def stats(
    game: Game = None,
    player: Player = None,
    die: Die = None,
    source: OnlySource = None,
    table: OnlyTable = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Look for biased dice, and for an inner die that follows the outer."""
    from companion.records.fairness.report import report
    from companion.records.fairness.tally import count
    from companion.records.fairness.words import in_words
    from companion.records.history.selection import Selection
    from companion.store.opening import reading

    with reading(data_folder(data)) as db:
        found = report(count(db, Selection(game, player, die, source, table, since, until)))
    print(json.dumps(found) if as_json else "\n".join(in_words(found)))
