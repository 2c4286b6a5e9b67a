"""The map, the parts and the cast, as content.toml gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from companion.engine import Terrain, ways_from

COPIES = 2
SPARE_CARDS = 3
MOST_PARTS = 5


@dataclass(frozen=True)
class Location:
    name: str
    icon: str
    terrain: Terrain
    x: float
    y: float


@dataclass(frozen=True)
class Path:
    vehicle: str
    ends: tuple[int, int]


@dataclass(frozen=True)
class Trait:
    question: str
    yes: str
    no: str

    def clue(self, answer: bool) -> str:
        return self.yes if answer else self.no


@dataclass(frozen=True)
class Celebrity:
    name: str
    traits: tuple[str, ...]
    parts: tuple[str, ...]

    def missing(self, held: Sequence[str]) -> list[str]:
        return [part for part in self.parts if part not in held]


@dataclass(frozen=True)
class Content:
    locations: tuple[Location, ...]
    paths: tuple[Path, ...]
    cast: tuple[Celebrity, ...]
    parts: dict[str, str]
    traits: dict[str, Trait]

    @cached_property
    def exits(self) -> list[dict[str, int]]:
        """From each location, where each vehicle goes."""
        exits: list[dict[str, int]] = [{} for _ in self.locations]
        for path in self.paths:
            for start, end in (path.ends, path.ends[::-1]):
                exits[start][path.vehicle] = end
        return exits

    @cached_property
    def journeys(self) -> list[dict[int, tuple[str, ...]]]:
        """From each location to each other, the fewest vehicles."""
        return [self._journeys_from(start) for start in range(len(self.locations))]

    def _journeys_from(self, start: int) -> dict[int, tuple[str, ...]]:
        ways = ways_from(start, lambda here: self.exits[here].values())
        return {end: tuple(map(self._vehicle, (start, *way), way)) for end, way in ways.items()}

    def _vehicle(self, start: int, end: int) -> str:
        return next(vehicle for vehicle, there in self.exits[start].items() if there == end)
