"""Someone else's game, written for release 0.1.0. Never change it: it is the engine that must go on running it."""

from pydantic import Field

from companion.engine import (
    ACTION,
    D6,
    DOUBLE_D6,
    DOUBLE_D10,
    SONAR,
    TRIPLE_D6,
    Flow,
    Game,
    HouseRule,
    MiniGame,
    RefereeSetup,
    Refused,
    Table,
    leaders,
)
from lighthouse.dice_only import DICE_ONLY
from lighthouse.rules import FULL, Content, gale, printables


class Keepers(RefereeSetup):
    players: int = Field(default=2, ge=2, le=4)


class Lights(RefereeSetup):
    light: list[int]


def _gale(table: Table[Content], _: Keepers) -> Flow[dict]:
    return {"holder": (yield from gale(table, 0))}


def _score(table: Table[Content], facts: Lights) -> dict:
    if max(facts.light) > 2 * table.content.goal:
        raise Refused("No lamp is that bright.")
    return {"winners": leaders(facts.light)}


GAME = Game(
    id="lighthouse",
    title="Lighthouse",
    blurb="Keep the lamp lit.",
    players=(2, 4),
    minutes=(5, 10),
    dice={DOUBLE_D6: 1, D6: 1, DOUBLE_D10: 1, TRIPLE_D6: 1, SONAR: 1, ACTION: 1},
    package=__name__,
    content=Content,
    house_rules=[
        HouseRule("calm", "No gales", full_game_only=True),
        HouseRule("head_start", "Light to start with", default=0, recommended=1, choices={0: "None", 1: "One"}),
    ],
    full=FULL,
    dice_only=DICE_ONLY,
    minigames={
        "gale": MiniGame("Gale", Keepers, _gale, seats=lambda facts: facts.players, colour="#44607a", sound="storm"),
        "score": MiniGame("Score", Lights, _score, lambda facts: len(facts.light)),
    },
    printables=printables,
    colour="#1a2f4b",
)
