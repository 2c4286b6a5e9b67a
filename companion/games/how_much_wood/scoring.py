"""The score and the end of the game. The same for the full game, dice only and the referee."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from companion.engine import Fact, Score, Table, counted, leaders
from companion.games.how_much_wood.content import ISLANDS_AT_THE_END


@dataclass
class Haul:
    values: Mapping[str, int]
    wood: Mapping[str, int]
    wilds: int

    @property
    def tokens(self) -> int:
        return sum(self.wood.values())

    @property
    def score(self) -> Score:
        """Each token at its list's value, and a wild as the best wood collected (HW19, HW-R7)."""
        collected = {wood: value for wood, value in self.values.items() if self.wood.get(wood)}
        points = [(f"{self.wood[wood]} {wood}", self.wood[wood] * value) for wood, value in collected.items()]
        if self.wilds:
            points.append((counted(self.wilds, "wild"), self.wilds * max(collected.values(), default=0)))
        return Score(sum(amount for _, amount in points), [Fact(label, amount) for label, amount in points])


def winners(hauls: Sequence[Haul]) -> list[int]:
    return leaders([(haul.score.total, -haul.tokens) for haul in hauls])


def call_islands(table: Table[Any], news: str, stocked: int) -> None:
    left = f"{news} {counted(stocked, 'island has', 'islands have')} wood."
    table.say(left, "One more bare island ends the game." if stocked == ISLANDS_AT_THE_END + 1 else None)


def end_game(table: Table[Any], hauls: Sequence[Haul], cause: str) -> NoReturn:
    table.count("score")
    totals = [haul.score.total for haul in hauls]
    standings = ", ".join(f"{name} {total}" for name, total in zip(table.names, totals, strict=True))
    table.say(f"The game is over. Final scores: {standings}.")
    if len(tied := leaders(totals)) > 1:
        tokens = ", ".join(f"{table.names[seat]} {hauls[seat].tokens}" for seat in tied)
        table.say(f"A tie goes to the fewest wood tokens: {tokens}.")
    table.finish(winners(hauls), cause)
