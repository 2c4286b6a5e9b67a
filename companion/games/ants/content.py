"""The islands, cards and lists, as content.toml gives them, and the paths between the islands."""

import math
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from companion.engine import ways_from

Point = tuple[float, float]
ChallengeType = Literal["strength", "speed", "none"]

RARE_ISLANDS_TO_END = 3
COMMON_ISLANDS_TO_END = 4
_SHORE = 0.62
"""How far from an island's centre its paths begin, as drawn."""


@dataclass(frozen=True)
class Challenge:
    type: ChallengeType
    thresholds: tuple[int, int, int]

    @property
    def title(self) -> str:
        return "Open challenge" if self.type == "none" else f"{self.type.title()} challenge"


@dataclass(frozen=True)
class Island:
    """Its id is also that of its resource, and of its space on the board."""

    name: str
    resource: str
    weight: int
    counters: int
    at: Point
    cards: tuple[Challenge, ...]
    shores: tuple[str, ...] = ()


@dataclass(frozen=True)
class Want:
    value: int
    need: int
    penalty: int


ShoppingList = dict[str, Want]


@dataclass(frozen=True)
class Content:
    islands: dict[str, Island]
    lists: tuple[ShoppingList, ...]

    @cached_property
    def rare(self) -> list[str]:
        return [name for name, island in self.islands.items() if island.shores]

    @cached_property
    def common(self) -> list[str]:
        return [name for name in self.islands if name not in self.rare]

    @cached_property
    def routes(self) -> list[tuple[str, str, str, str]]:
        """Each as an island, the two spaces between, and another island."""
        ring = zip(self.common, self.common[1:] + self.common[:1], strict=True)
        inward = [(shore, rare) for rare in self.rare for shore in self.islands[rare].shores]
        return [(a, f"{a} to {b}", f"{b} to {a}", b) for a, b in (*ring, *inward)]

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        return [(route[step], route[step + 1]) for route in self.routes for step in range(3)]

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        """Of every space, with a colony tile beside each common island."""
        tiles = [link for gate in self.common for link in colony_links(gate)]
        neighbours: dict[str, list[str]] = {}
        for one, other in self.links + tiles:
            neighbours.setdefault(one, []).append(other)
            neighbours.setdefault(other, []).append(one)
        return neighbours

    @cached_property
    def distances(self) -> dict[str, dict[str, int]]:
        return {start: self.distances_from(start) for start in self.neighbours}

    def distances_from(self, start: str, avoiding: Container[str] = ()) -> dict[str, int]:
        ways = ways_from(start, lambda here: [there for there in self.neighbours[here] if there not in avoiding])
        return {place: len(way) for place, way in ways.items()}

    @cached_property
    def points(self) -> dict[str, Point]:
        """Where each space is drawn. A colony tile curls along the outside of the ring."""
        points = {name: island.at for name, island in self.islands.items()}
        for start, near, far, end in self.routes:
            length = math.dist(points[start], points[end])
            share = (_SHORE + (length - 2 * _SHORE) / 3) / length
            points[near] = _between(points[start], points[end], share)
            points[far] = _between(points[end], points[start], share)
        for gate in self.common:
            points[path_of(gate)] = _turned(points[gate], 17, 1.06)
            points[colony_of(gate)] = _turned(points[gate], 34, 1.1)
        return points

    @cached_property
    def place_names(self) -> dict[str, str]:
        names = {name: island.name for name, island in self.islands.items()}
        for start, near, far, end in self.routes:
            names[near] = f"the trail from {names[start]} toward {names[end]}"
            names[far] = f"the trail from {names[end]} toward {names[start]}"
        for gate in self.common:
            names[path_of(gate)], names[colony_of(gate)] = "the colony path", "the colony"
        return names


def path_of(gate: str) -> str:
    """`gate` is the common island that a colony is attached to."""
    return f"path {gate}"


def colony_of(gate: str) -> str:
    return f"colony {gate}"


def colony_links(gate: str) -> list[tuple[str, str]]:
    return [(gate, path_of(gate)), (path_of(gate), colony_of(gate))]


def as_played(wants: ShoppingList, short_game: bool) -> ShoppingList:
    """AN-R11: a short game halves each need, rounding up."""
    return {name: replace(want, need=(want.need + 1) // 2) for name, want in wants.items()} if short_game else wants


def _between(start: Point, end: Point, share: float) -> Point:
    return round(start[0] + (end[0] - start[0]) * share, 3), round(start[1] + (end[1] - start[1]) * share, 3)


def _turned(point: Point, degrees: float, scale: float) -> Point:
    cos, sin = math.cos(math.radians(degrees)) * scale, math.sin(math.radians(degrees)) * scale
    return round(point[0] * cos - point[1] * sin, 3), round(point[0] * sin + point[1] * cos, 3)
