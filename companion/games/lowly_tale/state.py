"""The whole of a full game, and what one seat can see of it. Counters and quests are numbers into the content."""

from dataclasses import dataclass, field

from companion.engine import Fact, Hex, Score, Seat, Table, counted
from companion.games.lowly_tale.content import ACTION_POINTS, QUESTS_ON_OFFER, Content


@dataclass
class Ship:
    berth: int
    hold: list[int] = field(default_factory=list)
    quests: list[int] = field(default_factory=list)
    scored: list[int] = field(default_factory=list)
    owed: int = 0
    """Action points that trades have taken from its next turn."""
    searches: int = 0
    """How often it has explored since it landed."""
    in_hand: list[int] = field(default_factory=list)
    """Counters that it is looking at, or was dealt by a hurricane."""


@dataclass
class Sea:
    ships: list[Ship]
    islands: list[list[int]]
    pirate: Hex
    offer: list[int]
    deck: list[int]
    seat: int
    side: list[int] = field(default_factory=list)
    cthulhu: Hex | None = None
    points: int = ACTION_POINTS
    fresh: list[int] = field(default_factory=list)
    """Quests taken this turn."""
    last_turn: int | None = None
    """Its number, once the quests have run out."""


def set_up(table: Table[Content]) -> Sea:
    content, chance = table.content, table.chance
    homes = [number for number, island in enumerate(content.islands) if island.home]
    *stocked, lair = chance.shuffled([number for number in range(len(content.islands)) if number not in homes])
    bag = chance.shuffled(range(len(content.counters)))
    islands: list[list[int]] = [[] for _ in content.islands]
    for island, marker in zip(stocked, content.markers, strict=True):
        islands[island] = [bag.pop() for _ in range(marker)]
    deck = chance.shuffled(range(len(content.quests)))
    return Sea(
        ships=[Ship(homes[seat]) for seat in table.seats],
        islands=islands,
        pirate=content.islands[lair].hex,
        offer=deck[:QUESTS_ON_OFFER],
        deck=deck[QUESTS_ON_OFFER:],
        seat=chance.choice(table.seats),
    )


def score(scored_points: list[int], open_items: list[int]) -> Score:
    """The points of scored quests, less one for each item on a quest still held (LT19)."""
    parts = [Fact(f"{counted(len(scored_points), 'quest')} scored", sum(scored_points))]
    if open_items:
        parts.append(Fact(f"{counted(len(open_items), 'quest')} unfinished", -sum(open_items)))
    return Score(sum(scored_points) - sum(open_items), parts)


def scores(table: Table[Content], sea: Sea) -> list[Score]:
    quests = table.content.quests
    return [
        score([quests[quest].points for quest in ship.scored], [len(quests[quest].items) for quest in ship.quests])
        for ship in sea.ships
    ]


@dataclass
class SeenShip:
    berth: int
    hold: int
    quests: list[int]
    scored: list[int]
    owed: int
    searches: int


@dataclass
class Sight:
    seat: Seat
    ships: list[SeenShip]
    islands: list[int]
    side: int
    pirate: Hex
    cthulhu: Hex | None
    offer: list[int]
    deck: int
    points: int
    hold: list[int]
    in_hand: list[int]


def see(_: Table[Content], sea: Sea, seat: Seat) -> Sight:
    """LT20: counts and quests for all; a hold, and what is being looked at, for its owner."""
    return Sight(
        seat=seat,
        ships=[SeenShip(s.berth, len(s.hold), [*s.quests], [*s.scored], s.owed, s.searches) for s in sea.ships],
        islands=[len(counters) for counters in sea.islands],
        side=len(sea.side),
        pirate=sea.pirate,
        cthulhu=sea.cthulhu,
        offer=[*sea.offer],
        deck=len(sea.deck),
        points=sea.points,
        hold=[] if seat is None else [*sea.ships[seat].hold],
        in_hand=[] if seat is None else [*sea.ships[seat].in_hand],
    )
