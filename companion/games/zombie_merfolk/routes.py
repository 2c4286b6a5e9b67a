"""Where a player's pieces are, where they can go, and the trade routes that they make."""

from collections.abc import Sequence
from functools import lru_cache

from companion.games.zombie_merfolk.content import BOATS, Content, Pieces

Route = tuple[int, ...]


def places_of(board: Sequence[Pieces], seat: int, *kinds: str) -> list[int]:
    """One entry for each piece."""
    return [
        place
        for kind in kinds
        for place, pieces in enumerate(board)
        if kind in pieces
        for owner in pieces[kind]
        if owner == seat
    ]


def free_sites(content: Content, board: Sequence[Pieces]) -> list[int]:
    return [place for place in content.sites if "outpost" not in board[place]]


def destinations(content: Content, board: Sequence[Pieces], seat: int, kind: str, start: int) -> list[int]:
    """One space: boats on water, mercenaries on land or across a chain of their own boats (ZM4, ZM-R6)."""
    near = [place for place in content.neighbours[start] if (place in content.waters) == (kind in BOATS)]
    if kind in BOATS:
        return near
    bridge = content.spread(start, lambda place: any(seat in board[place].get(boat, ()) for boat in BOATS))
    shores = {place for link in bridge for place in content.neighbours[link]}
    return near + sorted(shores - content.waters - content.islands[start])


def routes(content: Content, board: Sequence[Pieces], seat: int) -> tuple[Route, ...]:
    """Every trade route, each from its resource to its outpost (ZM-R2)."""
    if not (outposts := frozenset(places_of(board, seat, "outpost"))):
        return ()
    held = frozenset(places_of(board, seat, "mercenary", *BOATS))
    return _paths(content.neighbours, held.intersection(content.resources), held, outposts)


@lru_cache(maxsize=256)
def _paths(
    neighbours: tuple[tuple[int, ...], ...], starts: frozenset[int], held: frozenset[int], ends: frozenset[int]
) -> tuple[Route, ...]:
    found: list[Route] = []
    growing: list[Route] = [(start,) for start in starts]
    while growing:
        path = growing.pop()
        for place in neighbours[path[-1]]:
            if place not in path:
                if place in ends:
                    found.append((*path, place))
                if place in held:
                    growing.append((*path, place))
    return tuple(sorted(found))


def longest(every: Sequence[Route]) -> list[Route]:
    length = max(map(len, every), default=0)
    return [route for route in every if len(route) == length]
