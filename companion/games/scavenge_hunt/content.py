"""The tiles and the items, as content.toml gives them, and the square that the tiles lie in."""

from dataclasses import dataclass
from functools import cached_property

SIDE = 4
PLACES = range(SIDE * SIDE)
"""The places of the square, in reading order."""
WAYS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}
LIST_SIZES = {2: 5, 3: 5, 4: 4, 5: 3, 6: 3}
TIDE_AFTER = 10
CANNON, MEGAPHONE, TELESCOPE, SNEAKERS = "cannon", "megaphone", "telescope", "sneakers"
PINK_STEVE, NATIVES = "pink-steve", "natives"


@dataclass(frozen=True)
class Tile:
    name: str
    colour: str
    track: int | None = None
    special: str | None = None


@dataclass(frozen=True)
class Colour:
    ink: str
    back: str


@dataclass(frozen=True)
class Item:
    name: str
    colour: str
    power: str = ""
    doubled: bool = False


@dataclass(frozen=True)
class Vocabulary:
    words: str


@dataclass(frozen=True)
class Content:
    tiles: tuple[Tile, ...]
    colours: dict[str, Colour]
    items: dict[str, Item]
    bot: Vocabulary

    @cached_property
    def doubled(self) -> list[str]:
        return [name for name, item in self.items.items() if item.doubled]

    @cached_property
    def list_cards(self) -> list[str]:
        return [*self.items, *self.doubled]


def step(place: int, way: str) -> tuple[int, str]:
    """Where a compass leads, and the way really taken: off the square, it is the opposite one (SH5)."""
    across, down = WAYS[way]
    column, row = place % SIDE + across, place // SIDE + down
    if 0 <= column < SIDE and 0 <= row < SIDE:
        return row * SIDE + column, way
    return step(place, OPPOSITE[way])


def distance(one: int, other: int) -> int:
    return abs(one % SIDE - other % SIDE) + abs(one // SIDE - other // SIDE)


def tile_spot(place: int) -> str:
    return f"tile {place}"
