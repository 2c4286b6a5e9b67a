"""The set-ups and results of `doubledice referee mors-atlantis`."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from pydantic import Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.mors_atlantis.content import SOLDIERS, Content, Monster
from companion.games.mors_atlantis.forces import Battle, Force, Side
from companion.games.mors_atlantis.naval import naval
from companion.games.mors_atlantis.raid import raid

MOST = 100


class MonsterFacts(RefereeSetup):
    missile: int = Field(ge=0, le=MOST)
    melee: int = Field(ge=0, le=MOST)


class ForceFacts(RefereeSetup):
    soldiers: int = Field(0, ge=0, le=SOLDIERS)
    hero: bool = False
    monsters: list[MonsterFacts] = Field([], max_length=MOST)

    def force(self) -> Force:
        return Force(self.soldiers, self.hero, [Monster(each.missile, each.melee) for each in self.monsters])


class Fleets(RefereeSetup):
    forces: list[ForceFacts] = Field(
        min_length=2, max_length=4, description='Each boat, clockwise: [{"soldiers":2,"hero":true},{"soldiers":3}]'
    )

    @model_validator(mode="after")
    def _are_crewed(self) -> Self:
        for seat, facts in enumerate(self.forces):
            if facts.monsters:
                raise ValueError(f"seat {seat} has monsters, which do not fight at sea")
            if not facts.force().units:
                raise ValueError(f"seat {seat}'s boat is empty: it needs a soldier or the Hero")
        return self


class Landing(RefereeSetup):
    forces: list[ForceFacts] = Field(
        min_length=2,
        max_length=2,
        description='Raider, then defender: [{"soldiers":3},{"hero":true,"monsters":[{"missile":1,"melee":2}]}]',
    )

    @model_validator(mode="after")
    def _has_a_raider(self) -> Self:
        if not self.forces[0].force().units:
            raise ValueError("the raider has no units")
        return self


def _fight(
    procedure: Callable[[Battle], Flow[Side | None]], table: Table[Content], facts: Fleets | Landing
) -> Flow[dict[str, Any]]:
    sides = [Side(seat, table.names[seat], each.force()) for seat, each in enumerate(facts.forces)]
    battle = Battle(table, sides, ask_all=True)
    winner = yield from procedure(battle)
    left = [side.force.units for side in sides]
    return {"winner": winner.seat if winner else None, "left": left, "rounds": battle.rounds}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "naval": MiniGame("Naval battle", Fleets, partial(_fight, naval), lambda f: len(f.forces), "#17547d", "horn"),
    "raid": MiniGame("Raid", Landing, partial(_fight, raid), colour="#8c2f18", sound="clash"),
}
