"""Victory cubes and the scoring round. The same for the full game and for dice only."""

from collections.abc import Sequence
from typing import Any, NoReturn

from companion.engine import Fact, Score, Table, counted, leaders
from companion.games.zombie_merfolk.content import CUBES_PER_PLAYER


def cubes_left(cubes: Sequence[int]) -> int:
    return CUBES_PER_PLAYER * len(cubes) - sum(cubes)


def call_cube(table: Table[Any], seat: int, cubes: Sequence[int]) -> bool:
    """Announce a cube that has been bought. Returns whether it was the last (ZM16)."""
    name, left = table.names[seat], cubes_left(cubes)
    if not left:
        table.say(f"{name} buys the last victory cube!")
    else:
        table.say(f"{name} buys a victory cube. {'Only one is' if left == 1 else f'{left} are'} left.")
    return not left


def score(table: Table[Any], cubes: int, outposts: int) -> Score:
    """One point for each cube and outpost (ZM-R11). `outposts` counts those that end a trade route."""
    parts = [Fact("Victory cubes", cubes, "cube")]
    if table.options["cubes_only"]:
        return Score(cubes, parts)
    return Score(cubes + outposts, [*parts, Fact("Outposts that end a route", outposts, "outpost")])


def call_scores(table: Table[Any], scores: Sequence[Score]) -> list[int]:
    """Returns the seats with most points."""
    totals = [score.total for score in scores]
    table.say(f"Scoring round: {', '.join(f'{name} {n}' for name, n in zip(table.names, totals, strict=True))}.")
    return leaders(totals)


def end_game(table: Table[Any], route_lengths: dict[int, int], buyers: Sequence[int], cause: str) -> NoReturn:
    """`route_lengths` holds the longest route of each seat with most points (ZM-R11, ZM-R14)."""
    if len(route_lengths) > 1:
        best = counted(max(route_lengths.values()), "territory", "territories")
        table.say(f"{table.named(route_lengths)} are level. The longest route decides: {best}.")
    winners = leaders(route_lengths)
    latest = [seat for seat in buyers if seat in winners][-1:]
    if len(winners) > 1 and latest and table.options["last_cube_wins_ties"]:
        table.say(f"Still level! Of those, {table.named(latest)} bought the latest cube.")
        winners = latest
    table.finish(winners, cause)
