"""`doubledice log` and `stats`."""

import json
import sys
from typing import Annotated, Literal

import typer

from companion.cli.options import Data, Json, data_folder

Game = Annotated[str | None, typer.Option(metavar="ID", help="Only this game's rolls.")]
Player = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's.")]
Die = Annotated[str | None, typer.Option(metavar="NAME", help="Only those of the die with this id, colour or kind.")]
OnlySource = Annotated[str | None, typer.Option(metavar="NAME", help="Only this source's.")]
OnlyTable = Annotated[str | None, typer.Option("--table", metavar="NAME", help="Only this table's.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this day on, as in 2026-01-31.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")]
Imported = Annotated[int | None, typer.Option("--import", metavar="N", min=0, max=2**62, help="Only this import's.")]


def log(
    form: Annotated[Literal["jsonl", "csv"], typer.Option("--format", case_sensitive=False)] = "jsonl",
    game: Game = None,
    player: Player = None,
    die: Die = None,
    source: OnlySource = None,
    table: OnlyTable = None,
    since: Since = None,
    until: Until = None,
    imported: Imported = None,
    data: Data = None,
) -> None:
    """Write the roll log, oldest first."""
    from companion.records.history.export import export
    from companion.records.history.selection import Selection
    from companion.store.opening import reading

    selection = Selection(game, player, die, source, table, since, until, with_secrets=True, imported=imported)
    with reading(data_folder(data)) as db:
        for piece in export(db, selection, form):
            sys.stdout.buffer.write(piece.encode())  # UTF-8, whatever the terminal's code page.
    sys.stdout.buffer.flush()


def stats(
    game: Game = None,
    player: Player = None,
    die: Die = None,
    source: OnlySource = None,
    table: OnlyTable = None,
    since: Since = None,
    until: Until = None,
    imported: Imported = None,
    finished: Annotated[
        bool, typer.Option("--finished", help="You have made all the throws that you meant to: use fixed-sample tests.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Look for biased dice, and for an inner die that follows the outer."""
    from companion.records.fairness.report import report
    from companion.records.fairness.tally import count
    from companion.records.fairness.words import in_words
    from companion.records.history.selection import Selection
    from companion.store.opening import reading

    selection = Selection(game, player, die, source, table, since, until, imported=imported)
    with reading(data_folder(data)) as db:
        found = report(count(db, selection, finished=finished))
    print(json.dumps(found) if as_json else "\n".join(in_words(found)))
