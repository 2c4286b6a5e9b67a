"""The map, the counters and the quests, as content.toml gives them."""

from dataclasses import dataclass
from functools import cached_property

from companion.engine import HEX_DIRECTIONS, Hex, hex_centre, hexagon, ways_from

RADIUS = 3
BOARD = frozenset(hexagon(RADIUS))
ACTION_POINTS = 5
HOLD_LIMIT = 7
MOST_QUESTS_HELD = 4
QUESTS_ON_OFFER = 5
QUESTS_TO_END = {3: 10, 4: 8}
QUEST_COSTS = {"take": 1, "score": 2, "discard": 3}


@dataclass(frozen=True)
class Island:
    name: str
    hex: Hex
    home: bool = False


@dataclass(frozen=True)
class Marks:
    dollars: int = 0
    stars: int = 0


@dataclass(frozen=True)
class Counter:
    item: str
    name: str
    marks: Marks

    @property
    def badge(self) -> str:
        return f"${self.marks.dollars}" if self.marks.dollars else f"{self.marks.stars}★" if self.marks.stars else ""

    def __str__(self) -> str:
        return f"{self.name} {self.badge}".strip()


@dataclass(frozen=True)
class Quest:
    patron: str
    items: tuple[str, ...]
    points: int


@dataclass(frozen=True)
class Berth:
    """Somewhere a ship can be: landed on an island, or at a corner of the hexes."""

    touches: frozenset[Hex]
    x: float
    y: float


@dataclass(frozen=True)
class Content:
    islands: tuple[Island, ...]
    markers: tuple[int, ...]
    items: dict[str, str]
    marks: tuple[Marks, ...]
    quests: tuple[Quest, ...]

    @cached_property
    def counters(self) -> list[Counter]:
        return [Counter(item, name, marks) for item, name in self.items.items() for marks in self.marks]

    @cached_property
    def corners(self) -> list[frozenset[Hex]]:
        """Each corner as the three hexes that meet there, counting those beyond the rim."""
        sides = list(zip(HEX_DIRECTIONS, HEX_DIRECTIONS[1:] + HEX_DIRECTIONS[:1], strict=True))
        found = {frozenset({(q, r), (q + a[0], r + a[1]), (q + b[0], r + b[1])}) for q, r in BOARD for a, b in sides}
        return sorted(found, key=sorted)

    @cached_property
    def berths(self) -> list[Berth]:
        """The islands first, so that an island's number is its berth's, then the corners."""
        berths = [Berth(frozenset({island.hex}), *hex_centre(island.hex)) for island in self.islands]
        for corner in self.corners:
            xs, ys = zip(*map(hex_centre, sorted(corner)), strict=True)
            berths.append(Berth(corner & BOARD, round(sum(xs) / 3, 4), round(sum(ys) / 3, 4)))
        return berths

    def is_island(self, berth: int) -> bool:
        return berth < len(self.islands)

    @cached_property
    def costs(self) -> list[dict[int, int]]:
        """Action points from each berth to every other: 1 to cast off, 1 an edge, 1 to land (LT5, LT-R4)."""
        corners = dict(enumerate(self.corners, len(self.islands)))
        steps = [[n for n, corner in corners.items() if island.hex in corner] for island in self.islands]
        for here in corners.values():
            edges = [n for n, there in corners.items() if len(here & there) == 2 and here & there & BOARD]
            steps.append(edges + [n for n, island in enumerate(self.islands) if island.hex in here])
        ways = (ways_from(start, steps.__getitem__) for start in range(len(steps)))
        return [{berth: len(way) for berth, way in each.items()} for each in ways]
