"""The set-ups and results of `doubledice referee lowly-tale`."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from companion.engine import Flow, Hex, MiniGame, RefereeSetup, Table, leaders, roll_one
from companion.games.lowly_tale import minigames
from companion.games.lowly_tale.content import BOARD, HOLD_LIMIT, Content
from companion.games.lowly_tale.minigames import MOST_PER_ISLAND, TRIGGERS, Cargo, Prey
from companion.games.lowly_tale.state import score

Result = dict[str, Any]
Amount = Annotated[int, Field(ge=0, le=1000)]


def _on_the_board(place: Hex) -> Hex:
    if place not in BOARD:
        raise ValueError(f"the hex {list(place)} is off the board")
    return place


BoardHex = Annotated[Hex, AfterValidator(_on_the_board)]


class Exploring(RefereeSetup):
    island: Amount = Field(60, description="Counters on the island")
    hold: int = Field(0, ge=0, le=HOLD_LIMIT, description="Counters in the hold")
    leave: int = Field(0, ge=0, description="Held counters put back after looking")

    @model_validator(mode="after")
    def _leaves_what_it_holds(self) -> Self:
        if self.leave > self.hold:
            raise ValueError(f"a ship that holds {self.hold} cannot leave {self.leave}")
        return self


class ShipFacts(RefereeSetup):
    touches: list[BoardHex] = Field(min_length=1, max_length=3)
    hold: list[Amount] = Field([], max_length=HOLD_LIMIT)


class Fleet(RefereeSetup):
    ships: list[ShipFacts] = Field(
        min_length=3, max_length=4, description='Every ship, the explorer first: [{"touches":[[0,-1]],"hold":[3]}, …]'
    )


class PirateFleet(Fleet):
    at: BoardHex = Field(description="The pirate's hex, as q,r")


class Storm(RefereeSetup):
    players: int = Field(ge=3, le=4, description="Players")
    counters: Amount = Field(description="Counters swept up")
    islands: int = Field(12, ge=1, le=len(BOARD), description="Islands")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if (share := minigames.deal(self.counters, self.players)[0]) > MOST_PER_ISLAND * self.islands:
            raise ValueError(f"a share of {share} does not fit on {self.islands} islands, at {MOST_PER_ISLAND} each")
        return self


class Quests(RefereeSetup):
    scored: list[Amount] = Field([])
    open: list[Amount] = Field([])


class Standings(RefereeSetup):
    players: list[Quests] = Field(
        min_length=3, max_length=4, description='The players: [{"scored":[3,5],"open":[4]}, …]'
    )


def _explore(table: Table[Content], facts: Exploring) -> Flow[Result]:
    die = yield from roll_one(table, 0, "explore", "Explore")
    look, keep = minigames.look_and_keep(die, facts.island, HOLD_LIMIT - facts.hold + facts.leave)
    return {"look": look, "keep": keep, "trigger": TRIGGERS.get(die.faces)}


def _as_prey(ship: ShipFacts) -> Prey:
    def lose(positions: Sequence[int]) -> None:
        ship.hold = [marked for position, marked in enumerate(ship.hold) if position not in positions]

    return Prey(frozenset(ship.touches), [Cargo(marked, f"Worth {marked or 1}") for marked in ship.hold], lose)


def _aftermath(voyage: minigames.Voyage, fleet: Fleet) -> Result:
    return {"at": list(voyage.at), "attacked": voyage.attacked, "holds": [ship.hold for ship in fleet.ships]}


def _pirates(table: Table[Content], fleet: PirateFleet) -> Flow[Result]:
    voyage = yield from minigames.pirates(table, 0, fleet.at, list(map(_as_prey, fleet.ships)), lambda _: None)
    return _aftermath(voyage, fleet)


def _rlyeh(table: Table[Content], fleet: Fleet) -> Flow[Result]:
    voyage = yield from minigames.rlyeh(table, 0, list(map(_as_prey, fleet.ships)), lambda _: None)
    return _aftermath(voyage, fleet) | {"game_over": voyage.left_the_board}


def _hurricane(table: Table[Content], storm: Storm) -> Flow[Result]:
    dealt, totals = minigames.deal(storm.counters, storm.players), [0] * storm.islands
    for seat, share in enumerate(dealt):
        if share:
            amounts = yield from minigames.scatter(table, seat, share, [f"Island {n}" for n in range(storm.islands)])
            totals = [total + amount for total, amount in zip(totals, amounts, strict=True)]
    return {"dealt": dealt, "islands": totals}


def _score(_: Table[Content], standings: Standings) -> Result:
    totals = [score(player.scored, player.open).total for player in standings.players]
    return {"scores": totals, "winners": leaders(totals)}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "explore": MiniGame("Explore", Exploring, _explore),
    "pirates": MiniGame("Pirates", PirateFleet, _pirates, lambda fleet: len(fleet.ships), "#8c2318", "horn"),
    "hurricane": MiniGame("Hurricane", Storm, _hurricane, lambda storm: storm.players, "#31587a", "storm"),
    "rlyeh": MiniGame("R'lyeh", Fleet, _rlyeh, lambda fleet: len(fleet.ships), "#17503c", "doom"),
    "score": MiniGame("Final score", Standings, _score, sound="fanfare"),
}
