"""The set-ups and results of `doubledice referee secret-society`."""

from typing import Any, Self

from pydantic import Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.secret_society.content import Content
from companion.games.secret_society.showdown import showdown
from companion.games.secret_society.slam import clashes, slam, unopposed
from companion.games.secret_society.tower import DICE_EACH, SIZE, Tower
from companion.games.secret_society.wiki_tiki import wiki_tiki

Result = dict[str, Any]


class Whereabouts(RefereeSetup):
    locations: list[str] = Field(min_length=2, max_length=4, description="Where each seat is, as in: cave cave reef")


class Players(RefereeSetup):
    players: int = Field(2, ge=2, le=4, description="Players")


class Challengers(Players):
    dice: int = Field(DICE_EACH, ge=1, description="Dice for each player")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.players * self.dice > SIZE**3:
            raise ValueError(f"the board takes {SIZE**3} dice, not {self.players * self.dice}")
        return self


def _clash(table: Table[Content], whereabouts: Whereabouts) -> Flow[Result]:
    dice = yield from slam(table)
    found = clashes(dice, whereabouts.locations)
    return {
        "acts": unopposed(dice, found),
        "showdowns": sorted(clash.highest for clash in found if len(clash.highest) > 1),
        "blocked": sorted(seat for clash in found for seat in clash.blocked),
    }


def _showdown(table: Table[Content], _: Players) -> Flow[Result]:
    winner, doubles = yield from showdown(table, table.seats)
    return {"winner": winner, "doubles": [doubles[seat] for seat in table.seats]}


def _wiki_tiki(table: Table[Content], challengers: Challengers) -> Flow[Result]:
    tower = Tower(dict.fromkeys(table.seats, 0), challengers.dice)
    winners, four = yield from wiki_tiki(table, tower)
    return {"winners": winners, "scores": list(tower.points.values()), "four": four}


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "clash": MiniGame("Clash", Whereabouts, _clash, lambda setup: len(setup.locations), "#5a3d8a", "clash"),
    "showdown": MiniGame("Deadly-dice Showdown", Players, _showdown, lambda setup: setup.players, "#8c1d2a", "doom"),
    "wiki-tiki": MiniGame("Wiki-Tiki", Challengers, _wiki_tiki, lambda setup: setup.players, "#8a4a12", "drum"),
}
