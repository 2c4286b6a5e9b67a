"""The set-ups and results of `doubledice referee scavenge-hunt`."""

from typing import Any, Self

from pydantic import Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.scavenge_hunt import minigames
from companion.games.scavenge_hunt.content import LIST_SIZES, Content
from companion.games.scavenge_hunt.shouting import shouting

Result = dict[str, Any]
MOST_PLAYERS = max(LIST_SIZES)


class Contest(RefereeSetup):
    players: int = Field(2, ge=2, le=MOST_PLAYERS, description="Players taking part")

    def _with_holder(self, item: str, seat: int | None) -> Self:
        if seat is not None and not 0 <= seat < self.players:
            raise ValueError(f"seat {seat} cannot have the {item}: the seats run from 0 to {self.players - 1}")
        return self


class Race(Contest):
    length: int = Field(20, ge=1, le=10_000, description="Circles to the finish line")
    sneakers: int | None = Field(None, description="The seat that has Bill's Sneakers, if any")

    @model_validator(mode="after")
    def _wearer_takes_part(self) -> Self:
        return self._with_holder("Sneakers", self.sneakers)


class Shouting(Contest):
    megaphone: int | None = Field(None, description="The seat that has the Megaphone, if any")

    @model_validator(mode="after")
    def _holder_takes_part(self) -> Self:
        return self._with_holder("Megaphone", self.megaphone)


class Shot(RefereeSetup):
    """The Cannon needs no facts."""


class Tea(RefereeSetup):
    players: int = Field(1, ge=1, le=MOST_PLAYERS, description="Visitors")


def _race(table: Table[Content], facts: Race) -> Flow[Result]:
    winner, positions = yield from minigames.race(table, table.seats, facts.length, facts.sneakers)
    return {"winner": winner, "positions": list(positions.values())}


def _shouting(table: Table[Content], facts: Shouting) -> Flow[Result]:
    winner, scores = yield from shouting(table, table.seats, facts.megaphone, at_a_table=False)
    return {"winner": winner, "scores": list(scores.values())}


def _cannon(table: Table[Content], _: Shot) -> Flow[Result]:
    hit, broken = yield from minigames.cannon(table, 0)
    return {"hit": hit, "broken": broken}


def _pink_steve(table: Table[Content], _: Tea) -> Flow[Result]:
    return {"returned": (yield from minigames.pink_steve(table, table.seats))}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "race": MiniGame("Race", Race, _race, lambda race: race.players, "#1f6b50", "drum"),
    "shouting": MiniGame("Shouting", Shouting, _shouting, lambda shout: shout.players, "#a8431c", "shout"),
    "cannon": MiniGame("Cannon", Shot, _cannon, colour="#3a3f4a", sound="clash"),
    "pink-steve": MiniGame("Tea with Pink Steve", Tea, _pink_steve, lambda tea: tea.players, "#b23a78", "chime"),
}
