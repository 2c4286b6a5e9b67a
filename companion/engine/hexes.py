"""Boards: flat-topped hexes in axial coordinates (q, r), and ways across a board of any shape."""

from collections.abc import Callable, Iterable
from math import sqrt
from typing import TypeVar

T = TypeVar("T")
Hex = tuple[int, int]

HEX_DIRECTIONS: tuple[Hex, ...] = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
"""Clockwise from north."""


def hex_distance(a: Hex, b: Hex = (0, 0)) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return max(abs(q), abs(r), abs(q + r))


def hex_neighbours(place: Hex) -> list[Hex]:
    return [(place[0] + q, place[1] + r) for q, r in HEX_DIRECTIONS]


def hexagon(radius: int) -> list[Hex]:
    span = range(-radius, radius + 1)
    return [(q, r) for q in span for r in span if hex_distance((q, r)) <= radius]


def hex_centre(place: Hex, size: float = 1.0) -> tuple[float, float]:
    """Where to draw a hex that is `size` across, corner to corner."""
    return round(0.75 * size * place[0], 4), round(sqrt(3) / 2 * size * (place[1] + place[0] / 2), 4)


def ways_from(start: T, neighbours: Callable[[T], Iterable[T]]) -> dict[T, tuple[T, ...]]:
    """Each space that can be reached, nearest first, with the spaces entered on a shortest way to it."""
    ways: dict[T, tuple[T, ...]] = {start: ()}
    frontier = [start]
    for here in frontier:
        for there in neighbours(here):
            if there not in ways:
                ways[there] = (*ways[here], there)
                frontier.append(there)
    return ways
