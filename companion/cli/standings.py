"""`doubledice standings`."""

from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.history import OnlyTable, Player, Since, Until
from companion.cli.options import Data, Json, data_folder

if TYPE_CHECKING:
    from companion.records.standings import Standings


def standings(
    game: Annotated[str | None, typer.Option(metavar="ID", help="Only this game.")] = None,
    player: Player = None,
    table: OnlyTable = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Show each player's games, wins, streaks and best scores."""
    from pydantic_core import to_json

    from companion.records import standings as records
    from companion.records.history.selection import Selection
    from companion.store.opening import reading

    selection = Selection(game, player, table=table, since=since, until=until)
    with reading(data_folder(data)) as db:
        found = records.standings(db, selection)
    if as_json:
        print(to_json(found, ensure_ascii=True).decode())
    elif found.players:
        _print(found)
    else:
        print("No game has been played yet." if selection == Selection() else "No game fits those choices.")


def _print(found: "Standings") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    def table(words: list[str], numbers: list[str]) -> Table:
        return Table(*words, *(Column(title, justify="right") for title in numbers), box=None, pad_edge=False)

    players = table(["Player"], ["Played", "Won", "Shared", "Streak", "Longest", "Alone", "Unfinished"])
    for p in found.players:
        counts = p.played, p.won, p.shared, p.streak, p.longest_streak, p.alone, p.unfinished
        players.add_row(f"{p.name} (bot)" if p.bot else p.name, *(f"{count:,}" for count in counts))
    games = table(["Game", "Player"], ["Games", "Won", "Best"])
    for game in found.games:
        title = f"{game.title} (lowest wins)" if game.lowest_wins else game.title
        for place, entry in enumerate(game.players):
            name, best = (
                f"{entry.name} (bot)" if entry.bot else entry.name,
                f"{entry.best.score:,}" if entry.best else "",
            )
            games.add_row("" if place else title, name, f"{entry.played + entry.alone:,}", f"{entry.won:,}", best)
    console = Console(markup=False, emoji=False, highlight=False)  # A name is text.
    console.print(players)
    if found.games:
        console.print("", games)
