"""A scored quest, and the end that it may bring. The same for the full game and for dice only."""

from collections.abc import Sequence
from typing import Any, NoReturn

from companion.engine import Score, Table, counted, leaders
from companion.games.lowly_tale.content import QUESTS_TO_END


def _standings(table: Table[Any], scores: Sequence[Score]) -> str:
    return ", ".join(f"{name} {score.total}" for name, score in zip(table.names, scores, strict=True))


def call_quest(table: Table[Any], seat: int, points: int, count: int, scores: Sequence[Score]) -> bool:
    """Announce a player's `count`th quest. Returns whether it ends the game (LT18)."""
    name, to_go = table.names[seat], QUESTS_TO_END[len(table.names)] - count
    table.say(f"{name} scores a quest for {counted(points, 'point')}. {_standings(table, scores)}.")
    if to_go == 1:
        table.say(f"{name} is one quest from the end!")
    return to_go <= 0


def end_game(table: Table[Any], scores: Sequence[Score], cause: str) -> NoReturn:
    table.count("score")
    table.say(f"Final scores: {_standings(table, scores)}.")
    winners, last = leaders([score.total for score in scores]), table.active
    if winners[1:] and last is not None and table.options["longest_wait"]:  # LT-R16
        winners = [min(winners, key=lambda seat: (seat - last - 1) % len(table.names))]
        table.say(f"The tie goes to {table.named(winners)}, who has waited longest for a turn.")
    table.finish(winners, cause)
