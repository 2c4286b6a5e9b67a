"""The set-ups and results of `doubledice referee ants`."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.ants.army import CASTES, SQUAD_LIMIT, Group, can_carry, group, size, strength, without
from companion.games.ants.battle import Side, battle
from companion.games.ants.challenge import attempt, haul
from companion.games.ants.content import Challenge, ChallengeType, Content, Want
from companion.games.ants.ending import score, winners
from companion.games.ants.muster import roll_off
from companion.games.ants.state import Archipelago, Colony, Squad

Result = dict[str, Any]
Amount = Annotated[int, Field(ge=0, le=10_000)]
Weight = Annotated[int, Field(ge=1, le=100)]
SquadSize = Annotated[int, Field(ge=1, le=SQUAD_LIMIT)]


class Rivals(RefereeSetup):
    players: int = Field(2, ge=2, le=4, description="Rivals for the island")


class Ants(RefereeSetup):
    warrior: int = Field(0, ge=0, le=CASTES["warrior"].count)
    walker: int = Field(0, ge=0, le=CASTES["walker"].count)
    worker: int = Field(0, ge=0, le=CASTES["worker"].count)

    @property
    def counts(self) -> Group:
        return group(self.warrior, self.walker, self.worker)


class Challenging(RefereeSetup):
    type: ChallengeType = Field(description="The card's type: strength, speed or none")
    thresholds: tuple[Amount, Amount, Amount] = Field(description="The card's three thresholds, as 4,9,15")
    squad: Ants = Field(description='The squad: {"warrior":3,"walker":0,"worker":4}')
    weight: Weight = Field(1, description="What the island's resource weighs")
    stock: Amount = Field(40, description="Resources left on the island")
    load: list[Weight] = Field([], max_length=SQUAD_LIMIT, description="The weights already carried, as 1,1,3")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        ants, (first, second, third) = self.squad.counts, self.thresholds
        if not first <= second <= third:
            raise ValueError(f"the thresholds must rise, and {first}, {second}, {third} do not")
        if not 1 <= size(ants) <= SQUAD_LIMIT:
            raise ValueError(f"a squad has 1 to {SQUAD_LIMIT} ants, not {size(ants)}")
        if not self.stock:
            raise ValueError("an island with no stock cannot be challenged")
        if not can_carry(ants, self.load):
            raise ValueError(
                f"a squad of {size(ants)} with strength {strength(ants)} cannot carry the load {self.load}"
            )
        return self


class Armies(RefereeSetup):
    ants: tuple[SquadSize, SquadSize] = Field(description="Ants in each squad, the attacker's first, as 5,4")
    carrying: tuple[Amount, Amount] = Field((0, 0), description="Resources that each squad carries")
    home: tuple[Amount, Amount] = Field((0, 0), description="Resources that each has at home")

    @model_validator(mode="after")
    def _loads_fit(self) -> Self:
        for ants, carrying in zip(self.ants, self.carrying, strict=True):
            if carrying > ants:
                raise ValueError(f"a squad of {ants} cannot be carrying {carrying} resources")
        return self


class Listed(RefereeSetup):
    value: Amount
    need: Amount
    penalty: Amount


class Larder(RefereeSetup):
    list: dict[str, Listed]
    home: dict[str, Amount] = Field({})


class Standings(RefereeSetup):
    players: list[Larder] = Field(
        min_length=2,
        max_length=4,
        description='The players: [{"list":{"sugar":{"value":5,"need":3,"penalty":6}},"home":{"sugar":4}}, …]',
    )
    rare: list[str] = Field(description='The rare resources: ["sugar","honey","cheese"]')
    ender: int | None = Field(None, description="The seat that ended the game, if any")

    @model_validator(mode="after")
    def _ender_has_a_seat(self) -> Self:
        if self.ender is not None and not 0 <= self.ender < len(self.players):
            raise ValueError(f"the ender cannot be seat {self.ender}: the seats run from 0 to {len(self.players) - 1}")
        return self


def _colony(table: Table[Content], _: Rivals) -> Flow[Result]:
    return {"winner": (yield from roll_off(table, table.seats))}


def _challenge(table: Table[Content], facts: Challenging) -> Flow[Result]:
    squad = facts.squad.counts
    tried = yield from attempt(table, 0, Challenge(facts.type, facts.thresholds), squad)
    gained = haul(tried.tier, facts.stock, facts.weight, without(squad, tried.committed), facts.load)
    return {"total": tried.total, "bonus": tried.bonus, "tier": tried.tier, "gained": gained}


def _battle(table: Table[Content], facts: Armies) -> Flow[Result]:
    """With one caste and one light resource, the game's own battle has nothing more to ask."""
    light = next(name for name, island in table.content.islands.items() if island.weight == 1)
    world = Archipelago([Colony(home={light: stored}) for stored in facts.home], {light: 0})
    squads = [Squad("cap", ants=group(worker=facts.ants[s]), load=[light] * facts.carrying[s]) for s in table.seats]
    outcome = yield from battle(table, world, Side(0, squads[0]), Side(1, squads[1]))
    return {
        "outcome": outcome.kind,
        "winner": outcome.winner.seat if outcome.winner else None,
        "ants": [size(squad.ants) for squad in squads],
        "carrying": [len(squad.load) for squad in squads],
        "payment": outcome.payment,
    }


def _score(_: Table[Content], facts: Standings) -> Result:
    lists = [{name: Want(w.value, w.need, w.penalty) for name, w in player.list.items()} for player in facts.players]
    homes = [player.home for player in facts.players]
    totals = [score(wants, home).total for wants, home in zip(lists, homes, strict=True)]
    return {"scores": totals, "winners": winners(lists, homes, set(facts.rare), facts.ender)}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "colony": MiniGame("Colony roll-off", Rivals, _colony, lambda rivals: rivals.players, "#7a5226", "drum"),
    "challenge": MiniGame("Resource challenge", Challenging, _challenge, colour="#2f6b2a", sound="chime"),
    "battle": MiniGame("Battle", Armies, _battle, colour="#8c2318", sound="clash"),
    "score": MiniGame("Final score", Standings, _score, sound="fanfare"),
}
