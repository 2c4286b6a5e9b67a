"""The set-ups and results of `doubledice referee antiquarium`."""

from functools import partial
from typing import Any, Literal

from pydantic import Field, field_validator

from companion.engine import SONAR, Flow, MiniGame, RefereeSetup, Table, leaders, roll_one
from companion.games.antiquarium.content import ChipClass, Content
from companion.games.antiquarium.hazards import Encounter, Held
from companion.games.antiquarium.scoring import score
from companion.games.antiquarium.sonar import reading, scout

CHIPS = 50
Bearing = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]


class Scouting(RefereeSetup):
    supply: int = Field(46, le=CHIPS, description="Chips in the supply")
    blocked: list[Bearing] = Field([], description='The bearings without room: ["N","SE"]')

    @field_validator("supply")
    @classmethod
    def _has_a_chip(cls, supply: int) -> int:
        if supply < 1:
            raise ValueError("scouting needs a chip in the supply")
        return supply


class Hand(RefereeSetup):
    hand: list[ChipClass] = Field([], max_length=CHIPS, description='The hand: ["artifact","lore","hazard"]')


class Finds(RefereeSetup):
    artifacts: list[str] = Field([], max_length=CHIPS)
    lore: list[str] = Field([], max_length=CHIPS)


class Collections(RefereeSetup):
    players: list[Finds] = Field(
        min_length=2, max_length=4, description='Each player\'s chips: [{"artifacts":["crown"],"lore":["crown"]},{}]'
    )


def _scout(table: Table[Content], facts: Scouting) -> Flow[dict[str, Any]]:
    die = yield from roll_one(table, 0, "scout", "Roll the sonar die", SONAR)
    placed = scout(table, reading(die), facts.supply, facts.blocked)
    return {"placed": placed, "supply": facts.supply - sum(placed.values())}


def _hazard(hazard: str, table: Table[Content], facts: Hand) -> Flow[dict[str, Any]]:
    encounter = Encounter(table, hazard, explorer=0, opponent=1, ask_all=True)
    with encounter.on_stage(not facts.hand):
        lost = yield from encounter.play([Held(kind, kind) for kind in facts.hand])
    if lost is None:
        return {"passed": True, "hand": [*facts.hand, "hazard"]}
    return {"passed": False, "hand": facts.hand[:lost] + facts.hand[lost + 1 :]}


def _score(table: Table[Content], facts: Collections) -> dict[str, Any]:
    totals = [score(table.setting, finds.artifacts, finds.lore).total for finds in facts.players]
    return {"scores": totals, "winners": leaders(totals)}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "scout": MiniGame("Scout", Scouting, _scout, colour="#0f6b6b", sound="sonar"),
    "shark": MiniGame("Shark", Hand, partial(_hazard, "shark"), colour="#35506b", sound="drum"),
    "octopus": MiniGame("Octopus", Hand, partial(_hazard, "octopus"), colour="#6d2f7d", sound="splash"),
    "score": MiniGame("Final score", Collections, _score, sound="fanfare"),
}
