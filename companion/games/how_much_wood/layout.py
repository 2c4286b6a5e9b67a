"""The river as a tree of logs. A space is a number: Great Beaver Island, ten islands, four lodges, and their logs."""

from functools import lru_cache
from itertools import combinations
from math import cos, dist, pi, sin

from companion.engine import ways_from

GREAT_ISLAND = 0
ISLANDS = range(1, 11)
LODGES = range(11, 15)
LOGS = 100
"""Add this to an island or a lodge for the log that joins it on."""
MOST_LOGS = 4

Joins = tuple[int | None, ...]
"""For each island and lodge, the island that it joins. None for Great Beaver Island, and for what is not yet out."""
EMPTY_RIVER: Joins = (None,) * LODGES.stop

_FIRST_RING, _RING_GAP, _ELBOW_ROOM, _CLOSEST = 3.0, 2.65, 3.6, 2.4


def spot(space: int) -> str:
    return f"space {space}"


def is_log(space: int) -> bool:
    return space > LOGS


def joined(joins: Joins, place: int, island: int) -> Joins:
    return (*joins[:place], island, *joins[place + 1 :])


def branches(joins: Joins, island: int) -> list[int]:
    return [place for place, parent in enumerate(joins) if parent == island]


def moorings(joins: Joins, place: int) -> list[int]:
    """The islands that a new island or lodge may join, the one that keeps the river compact and fair first."""
    small = [island for island in ISLANDS if joins[island] is not None and len(branches(joins, island)) < MOST_LOGS - 1]
    great = [GREAT_ISLAND] if place in ISLANDS and len(branches(joins, GREAT_ISLAND)) < MOST_LOGS else []

    def crowding(island: int) -> tuple[int, ...]:
        out = branches(joins, island)
        # Odd before even, so that the two longer branches lie opposite each other.
        return sum(other in LODGES for other in out), len(routes(joins, GREAT_ISLAND)[island]), len(out), 1 - island % 2

    return sorted(great + small, key=crowding)


def standard_river(players: int) -> Joins:
    joins = EMPTY_RIVER
    for place in (*ISLANDS, *LODGES[:players]):
        joins = joined(joins, place, moorings(joins, place)[0])
    return joins


def neighbours(joins: Joins, space: int) -> list[int]:
    if is_log(space):
        return [place for place in (space - LOGS, joins[space - LOGS]) if place is not None]
    return [LOGS + place for place in (space, *branches(joins, space)) if place != GREAT_ISLAND]


@lru_cache(maxsize=1024)
def routes(joins: Joins, start: int) -> dict[int, tuple[int, ...]]:
    """The spaces entered on the way to each space. In a tree there is only one way."""
    return ways_from(start, lambda here: neighbours(joins, here))


@lru_cache(maxsize=64)
def positions(joins: Joins) -> dict[int, tuple[float, float]]:
    """Where to draw each space: in rings around Great Beaver Island, each branch in a wedge of its own."""
    points: dict[int, tuple[float, float]] = {}

    def tips(place: int) -> int:
        return sum(map(tips, branches(joins, place))) or 1

    def fan_out(place: int, radius: float, angle: float, wedge: float) -> None:
        points[place] = radius * cos(angle), radius * sin(angle)
        further = radius + _RING_GAP if radius else _FIRST_RING
        if radius:
            wedge = min(wedge, tips(place) * _ELBOW_ROOM / further, 0.7 * pi)
        edge = angle - wedge / 2
        for branch in branches(joins, place):
            share = wedge * tips(branch) / tips(place)
            fan_out(branch, further, edge + share / 2, share)
            edge += share

    fan_out(GREAT_ISLAND, 0, -0.3 * pi, 2 * pi)
    closest = min((dist(a, b) for a, b in combinations(points.values(), 2)), default=_CLOSEST)
    scale = max(1, _CLOSEST / closest)
    for place, parent in enumerate(joins):
        if parent is not None:
            (x, y), (other_x, other_y) = points[place], points[parent]
            points[LOGS + place] = (x + other_x) / 2, (y + other_y) / 2
    return {space: (round(x * scale, 3), round(y * scale, 3)) for space, (x, y) in points.items()}
