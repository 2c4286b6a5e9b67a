"""The set-ups and results of `doubledice referee how-much-wood`."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from companion.engine import TRIPLE_D6, Flow, MiniGame, RefereeSetup, Table, roll_one
from companion.games.how_much_wood.content import MOST_CARRIED, WILDS, Content
from companion.games.how_much_wood.contests import scavenge, thump_off
from companion.games.how_much_wood.log_rolling import ANY_WOOD, Duel, log_rolling
from companion.games.how_much_wood.scoring import Haul, winners

Result = dict[str, Any]
Amount = Annotated[int, Field(ge=0, le=1000)]
Load = Annotated[int, Field(ge=0, le=MOST_CARRIED)]


class Raid(RefereeSetup):
    lodge: Amount = Field(1, description="Wood in the rival's lodge")


class Loads(RefereeSetup):
    carrying: tuple[Load, Load] = Field((0, 0), description="Wood carried by the active beaver, then by the rival")


class Stocks(RefereeSetup):
    wilds: int = Field(WILDS, ge=0, le=WILDS, description="Wilds still to be won")
    washed_up: Amount = Field(1, description="Wood washed up on Great Beaver Island")


class Lodge(RefereeSetup):
    values: dict[str, Amount]
    wood: dict[str, Amount] = Field({})
    wilds: int = Field(0, ge=0, le=WILDS)

    @model_validator(mode="after")
    def _all_has_a_value(self) -> Self:
        if unlisted := [wood for wood, count in self.wood.items() if count and wood not in self.values]:
            raise ValueError(f"the list gives no value for {unlisted[0][:40]}")
        return self

    def haul(self) -> Haul:
        return Haul(self.values, self.wood, self.wilds)


class Lodges(RefereeSetup):
    players: list[Lodge] = Field(
        min_length=2, max_length=4, description='The players: [{"values":{"oak":3},"wood":{"oak":2},"wilds":1}, …]'
    )


def _scavenge(table: Table[Content], raid: Raid) -> Flow[Result]:
    die = yield from roll_one(table, 0, "scavenge", "Scavenge", TRIPLE_D6)
    return {"steal": scavenge(table, die) if raid.lodge else None}


def _log_rolling(table: Table[Content], loads: Loads) -> Flow[Result]:
    carried = {seat: [ANY_WOOD] * load for seat, load in enumerate(loads.carrying)}
    duel = Duel(carried, real_coins=True, offers_to_roll=False)
    winner, _ = yield from log_rolling(table, duel)
    return {"winner": winner, "discarded": len(duel.aside), "take": duel.salvage(winner)}


def _thump_off(table: Table[Content], stocks: Stocks) -> Flow[Result]:
    prize = yield from thump_off(table, 0, stocks.wilds, stocks.washed_up > 0)
    return {"won": prize.won, "wild": int(prize.wild), "wood": int(prize.wood) if prize.won else -1}


def _score(_: Table[Content], lodges: Lodges) -> Result:
    hauls = [lodge.haul() for lodge in lodges.players]
    return {"scores": [haul.score.total for haul in hauls], "winners": winners(hauls)}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "scavenge": MiniGame("Scavenge", Raid, _scavenge, colour="#5b4a7a"),
    "log-rolling": MiniGame("Log Rolling", Loads, _log_rolling, colour="#1b6a86", sound="splash"),
    "thump-off": MiniGame("Thump Off", Stocks, _thump_off, colour="#7a4418", sound="drum"),
    "score": MiniGame("Final score", Lodges, _score, sound="fanfare"),
}
