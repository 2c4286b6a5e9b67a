"""The set-up and result of `doubledice referee zombie-merfolk`."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from companion.engine import Flow, MiniGame, RefereeSetup, Table
from companion.games.zombie_merfolk.attack import Stop, attack, is_afloat
from companion.games.zombie_merfolk.content import PIECES, Content, Pieces
from companion.games.zombie_merfolk.luck import THROWS, ByDice, ByHand, lined_up

MOST_PLAYERS = 5
MOST_TERRITORIES = 100
MOST_OF_A_KIND = 1000


def _possible(territory: Pieces) -> Pieces:
    if strangers := territory.keys() - PIECES:
        raise ValueError(f"there is no piece {min(strangers)[:40]!r}: the kinds are {', '.join(PIECES)}")
    pieces = {kind: sorted(territory[kind]) for kind in PIECES if territory.get(kind)}
    if len(pieces.get("outpost", ())) > 1:
        raise ValueError("a territory holds only one outpost")
    return pieces


Owners = Annotated[list[Annotated[int, Field(ge=0, lt=MOST_PLAYERS)]], Field(max_length=MOST_OF_A_KIND)]
Deck = dict[Literal["none", "one", "two", "volcano"], Annotated[int, Field(ge=0, le=MOST_OF_A_KIND)]]


class Attack(RefereeSetup):
    route: list[Annotated[dict[str, Owners], AfterValidator(_possible)]] = Field(
        max_length=MOST_TERRITORIES,
        description='The territories, from the resource on, with the seat that owns each piece: [{"mercenary":[0,1]}]',
    )
    volcano: list[int] = Field([], description="Positions in the route, from 0, that are next to the volcano")
    deck: Deck = Field({"none": 31, "one": 3, "two": 1, "volcano": 1}, description="How many of each card")
    by_dice: bool = Field(False, description="Roll a double die for the deck and the bag")

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if off_route := [place for place in self.volcano if not 0 <= place < len(self.route)]:
            raise ValueError(f"the route has no position {off_route[0]} to be next to the volcano")
        if self.by_dice and sum(self.deck.values()) > THROWS:
            raise ValueError(f"a double die can draw from a deck of at most {THROWS} cards")
        return self


def _attack(table: Table[Content], facts: Attack) -> Flow[dict[str, Any]]:
    route = [Stop(f"Territory {number}", pieces, is_afloat(pieces)) for number, pieces in enumerate(facts.route)]
    deck = lined_up({str(card): count for card, count in facts.deck.items()})
    luck = ByDice(table, 0, deck) if facts.by_dice else ByHand(table, 0, deck)
    yield from attack(table, 0, route, [route[place] for place in sorted(set(facts.volcano))], luck)
    return {
        "cards": [len(stop.cards or ()) for stop in route],
        "erupted": any(stop.erupts for stop in route),
        "left": [stop.pieces for stop in route],
    }


MINIGAMES: dict[str, MiniGame[Content, Any]] = {
    "attack": MiniGame("Zombie attack", Attack, _attack, lambda _: MOST_PLAYERS, "#2f5d3a", "doom"),
}
