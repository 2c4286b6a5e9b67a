"""The set-ups and results of `doubledice referee evolution`."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.evolution.content import Content
from companion.games.evolution.fights import Fighter, absorb, wipe_out
from companion.games.evolution.traits import GERMS, OUTER

ALL_GENES = 16

Germs = Annotated[int, Field(ge=1, le=GERMS[-1])]
Genes = Annotated[int, Field(ge=0)]
Face = Annotated[int, Field(ge=1, le=6)]


class Fight(RefereeSetup):
    germs: tuple[Germs, Germs] = Field(description="Germs in the space, the mover's first, as 3,2")
    strength: tuple[Face, Face] = Field((OUTER[0], OUTER[0]), description="Starting outer faces, the mover's first")


class Absorption(Fight):
    genes: tuple[Genes, Genes] = Field(description="Genes held, the mover's first, as 0,3")

    @model_validator(mode="after")
    def _has_genes_to_fight_over(self) -> Self:
        if not self.genes[1]:
            raise ValueError("absorption needs a target that holds a gene")
        if sum(self.genes) > ALL_GENES:
            raise ValueError(f"there are only {ALL_GENES} genes")
        return self


def _absorb(table: Table[Content], facts: Absorption) -> Flow[dict[str, Any]]:
    mover, target = (Fighter(seat, facts.germs[seat], facts.strength[seat], facts.genes[seat]) for seat in (0, 1))
    yield from absorb(table, mover, target)
    return {"genes": [mover.genes, target.genes], "outer": [mover.outer, target.outer]}


def _wipe_out(table: Table[Content], facts: Fight) -> Flow[dict[str, Any]]:
    pair = [Fighter(seat, facts.germs[seat], facts.strength[seat]) for seat in (0, 1)]
    losers = yield from wipe_out(table, *pair)
    return {
        "winner": 1 - losers[0].seat if len(losers) == 1 else None,
        "totals": [fighter.strength for fighter in pair],
        "germs": [0 if fighter in losers else fighter.germs for fighter in pair],
    }


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "absorb": MiniGame("Absorption", Absorption, _absorb, colour="#5b3a8c", sound="splash"),
    "wipe-out": MiniGame("Wipe-out", Fight, _wipe_out, colour="#9c2a1c", sound="clash"),
}
