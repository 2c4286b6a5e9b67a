"""The whole of a full game, and what one seat can see of it. Items go by their ids, and tiles by their numbers."""

from dataclasses import dataclass, field

from companion.engine import Fact, Score, Seat, Table
from companion.games.scavenge_hunt.content import LIST_SIZES, Content


@dataclass
class Pirate:
    wanted: list[str]
    place: int | None = None
    held: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    """Special items that everyone has seen it use, and knows that it still holds."""
    spoiled_cannon: bool = False
    spied: tuple[int, list[str]] | None = None
    """Whom it last looked at through the Telescope, and what they held."""

    @property
    def found(self) -> int:
        return sum(item in self.held for item in self.wanted)


@dataclass
class Island:
    tile: int
    item: str | None
    seen_by: list[int] = field(default_factory=list)
    """The seats that know which item lies here."""


@dataclass
class Hunt:
    islands: list[Island]
    pirates: list[Pirate]
    turned_up: bool = False
    still_turns: int = 0
    """Turns running in which no item has moved."""
    letters: int = 0
    """The length of word that the latest shouting roll asked for."""


def set_up(table: Table[Content]) -> Hunt:
    content, chance = table.content, table.chance
    piles = {
        colour: chance.shuffled([name for name, item in content.items.items() if item.colour == colour])
        for colour in content.colours
    }
    tiles = chance.shuffled(range(len(content.tiles)))
    islands = [Island(tile, piles[content.tiles[tile].colour].pop()) for tile in tiles]
    return Hunt(islands, [Pirate(wanted) for wanted in _deal_lists(table)])


def _deal_lists(table: Table[Content]) -> list[list[str]]:
    """Deal again if a list has a pair, or two lists hold both doubled items (SH3, SH-R1).

    A fair start leaves the second copies out, unless the lists need more cards than there are items (SH-R13).
    """
    size, doubled = LIST_SIZES[len(table.names)], set(table.content.doubled)
    can_be_apart = table.options["fair_start"] and size * len(table.names) <= len(table.content.items)
    while True:
        deck = table.chance.shuffled(list(table.content.items) if can_be_apart else table.content.list_cards)
        hands = [sorted(deck[seat * size : (seat + 1) * size]) for seat in table.seats]
        if all(len(set(hand)) == size for hand in hands) and sum(doubled <= set(hand) for hand in hands) < 2:
            return hands


def scores(table: Table[Content], hunt: Hunt) -> list[Score]:
    """How much of a list is found is a secret until the end."""
    if table.result:
        return [Score(p.found, [Fact("Found from the list", f"{p.found} of {len(p.wanted)}")]) for p in hunt.pirates]
    return [Score(None) for _ in hunt.pirates]


@dataclass
class SeenIsland:
    tile: int
    colour: str | None
    """Of the item that lies there, if one does."""
    item: str | None


@dataclass
class SeenPirate:
    place: int | None
    holds: int
    held: list[str]
    """Those of its items that this seat may see."""
    wanted: list[str]
    spoiled_cannon: bool


@dataclass
class Sight:
    seat: Seat
    islands: list[SeenIsland]
    """Empty while the tiles lie face down."""
    pirates: list[SeenPirate]
    spied: tuple[int, list[str]] | None
    still_turns: int
    letters: int


def see(table: Table[Content], hunt: Hunt, seat: Seat) -> Sight:
    """Lists and held items are secret, and an item on a tile is known to those who saw it (SH18, SH-R2)."""
    over = table.result is not None
    face_up = over or table.options["face_up"]
    islands = [
        SeenIsland(
            island.tile,
            island.item and table.content.items[island.item].colour,
            island.item if face_up or seat in island.seen_by else None,
        )
        for island in hunt.islands
        if hunt.turned_up
    ]
    pirates = [
        SeenPirate(
            pirate.place,
            len(pirate.held),
            [*(pirate.held if face_up or owner == seat else pirate.shown)],
            [*pirate.wanted] if over or (owner == seat and hunt.turned_up) else [],
            pirate.spoiled_cannon,
        )
        for owner, pirate in enumerate(hunt.pirates)
    ]
    spied = None if seat is None else hunt.pirates[seat].spied
    return Sight(seat, islands, pirates, spied, hunt.still_turns, hunt.letters)
