"""Names by which spaces are told apart by ear. Those that share a name, or have none, are placed by a landmark."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import atan2, dist, tau
from statistics import median
from typing import NamedTuple

from companion.engine import Board, Space, View

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
"""Clockwise, and north is up."""

_GROUND = 4
"""A space this many times the usual size is what the others lie on, and no landmark."""
_MOST_LANDMARKS = 2


class _Place(NamedTuple):
    """All that a name rests on, so that the naming is worked out once for a board that only changes its looks."""

    at: tuple[float, float]
    name: str
    label: str
    kind: tuple[str, float]


def with_places(view: View) -> View:
    panels = [replace(panel, board=_placed(panel.board)) if panel.board else panel for panel in view.panels]
    return replace(view, board=view.board and _placed(view.board), panels=panels)


def _placed(board: Board) -> Board:
    named = zip(board.spaces, _names(_places(board.spaces)), strict=True)
    return replace(board, spaces=[space if space.name == name else replace(space, name=name) for space, name in named])


def _places(spaces: Sequence[Space]) -> tuple[_Place, ...]:
    return tuple([_Place((s.x, s.y), s.name or s.label, s.label, (s.shape, s.size)) for s in spaces])


@lru_cache(maxsize=256)
def _names(places: tuple[_Place, ...]) -> list[str]:
    names = [place.name for place in places]
    if not (unclear := _unclear(names)):
        return names
    landmarks, steps = _landmarks(places), _steps({places[number].kind for number in unclear}, places)
    ways = {number: _ways_to(places[number], landmarks, steps[places[number].kind]) for number in unclear}
    # Those that still sound alike take a longer way each round.
    while longer := {number: name for number in _unclear(names) if (name := next(ways.get(number, iter(())), None))}:
        names = [longer.get(number, name) for number, name in enumerate(names)]
    alike, seen = Counter(names), Counter[str]()
    for number, name in enumerate(names):
        if alike[name] > 1:
            seen[name] += 1
            names[number] = f"{name}, number {seen[name]}"
    return names


def _unclear(names: Sequence[str]) -> list[int]:
    alike = Counter(names)
    return [number for number, name in enumerate(names) if alike[name] > 1 or not name]


def _landmarks(places: Sequence[_Place]) -> dict[str, tuple[float, float]]:
    """The spaces with a word written on them; failing that, those with a name of their own; or else the middle."""
    largest = _GROUND * median(max(1.0, place.kind[1]) for place in places)
    fit = [place for place in places if place.kind[1] < largest]
    written = [(place.label, place.at) for place in fit if re.search(r"[^\W\d]", place.label)]
    named = [(re.split(r"[,:.] ", place.name)[0], place.at) for place in fit if place.name]
    for titled in (written, named):
        alike = Counter(title for title, _ in titled)
        if landmarks := {title: at for title, at in titled if alike[title] == 1}:
            return landmarks
    xs, ys = zip(*(place.at for place in places), strict=True)
    return {"the middle": ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)}


def _steps(kinds: set[tuple[str, float]], places: Sequence[_Place]) -> dict[tuple[str, float], float]:
    """For each kind of space, the usual distance from one to the next."""
    steps = {}
    for kind in kinds:
        points = {place.at for place in places if place.kind == kind}
        gaps = (min((dist(point, other) for other in points if other != point), default=1.0) for point in points)
        steps[kind] = median(gaps)
    return steps


def _ways_to(place: _Place, landmarks: dict[str, tuple[float, float]], step: float) -> Iterator[str]:
    """Ever longer names for it."""
    nearest = sorted(landmarks.items(), key=lambda landmark: round(dist(landmark[1], place.at), 3))
    ways = [[_way(place.at, title, at, step, fine) for title, at in nearest[:_MOST_LANDMARKS]] for fine in (8, 16)]
    for way in (ways[0][0], ways[1][0], " and ".join(ways[1])):
        yield f"{place.name}, {way}" if place.name else way[0].upper() + way[1:]


def _way(to: tuple[float, float], landmark: str, start: tuple[float, float], step: float, points: int) -> str:
    """On a compass of 8 points or 16."""
    steps = dist(start, to) / step
    if steps < 0.1:
        return f"at {landmark}"
    sixteenth = round(atan2(to[0] - start[0], start[1] - to[1]) / tau * points) * (16 // points) % 16
    between = sorted((sixteenth // 2, (sixteenth + 1) // 2 % 8), key=lambda point: point % 2)
    bearing = "-".join(dict.fromkeys(COMPASS[point] for point in between))
    return f"{f'{round(steps)} ' if round(steps) > 1 else ''}{bearing} of {landmark}"
