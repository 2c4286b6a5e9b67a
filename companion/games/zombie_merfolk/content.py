"""The map, the deck and the build chart, as content.toml gives them. A place is a number into the territories."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from companion.engine import Hex, hex_distance, listed, ways_from

RESOURCES = ("wood", "stone", "gold", "food")
PIECES = ("fence", "mercenary", "small_boat", "large_boat", "outpost")
"""In the order in which they are lost (ZM9)."""
BOATS = ("small_boat", "large_boat")
CARDS = {"none": "No attack", "one": "Attack one", "two": "Attack two", "volcano": "Volcano"}
STARTING_STOCK = 2
CUBES_PER_PLAYER = 5
MOST_ON_A_TERRITORY = 8
HARVEST = 2
HAND_LIMIT = 3
CUBE_MIXED, CUBE_ANY = 3, 4

Pieces = dict[str, list[int]]
"""What stands in one territory: for each kind that is there, the owner of each piece, in seat order."""
Stock = dict[str, int]


@dataclass(frozen=True)
class Territory:
    name: str
    hex: Hex
    resource: str | None = None
    water: bool = False


@dataclass(frozen=True)
class Content:
    volcano: Hex
    territories: tuple[Territory, ...]
    deck: dict[str, int]
    supply: dict[str, int]
    prices: dict[str, Stock]

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(self._around(territory.hex)) for territory in self.territories)

    @cached_property
    def slopes(self) -> list[int]:
        """The places next to the volcano."""
        return self._around(self.volcano)

    @cached_property
    def waters(self) -> frozenset[int]:
        return frozenset(place for place, territory in enumerate(self.territories) if territory.water)

    @cached_property
    def resources(self) -> dict[int, str]:
        return {place: territory.resource for place, territory in enumerate(self.territories) if territory.resource}

    @cached_property
    def sites(self) -> list[int]:
        return [place for place, land in enumerate(self.territories) if not land.water and not land.resource]

    @cached_property
    def islands(self) -> dict[int, frozenset[int]]:
        """For each place on land, all of its island."""
        land = [*self.sites, *self.resources]
        return {place: frozenset(self.spread(place, land.__contains__)) for place in land}

    def spread(self, start: int, passable: Callable[[int], bool]) -> set[int]:
        return set(ways_from(start, lambda here: filter(passable, self.neighbours[here])))

    def _around(self, centre: Hex) -> list[int]:
        return [place for place, territory in enumerate(self.territories) if hex_distance(territory.hex, centre) == 1]


def piece_name(kind: str, count: int = 1) -> str:
    singular = kind.replace("_", " ")
    return singular if count == 1 else "mercenaries" if kind == "mercenary" else f"{singular}s"


def goods(stock: Mapping[str, int]) -> str:
    return listed([f"{count} {resource}" for resource, count in stock.items() if count])


def place_spot(place: int) -> str:
    return f"place {place}"


def piece_spot(seat: int, kind: str, place: int) -> str:
    return f"{kind} {seat} {place}"


def chart_spot(item: str) -> str:
    return f"chart {item}"
