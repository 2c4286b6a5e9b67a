"""The unbounded square grid (AQ-R1): what touches what, how far a pawn gets, and where a stack has room."""

from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import chain

from companion.engine import BEARINGS

Cell = tuple[int, int]

MOVE = 3
STEPS = dict(zip(BEARINGS, [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)], strict=True))
START: tuple[Cell, ...] = ((0, 0), (1, 0), (1, 1), (0, 1))


def spot(cell: Cell) -> str:
    return f"cell {cell[0]},{cell[1]}"


def toward(cell: Cell, bearing: str, steps: int) -> Cell:
    east, south = STEPS[bearing]
    return cell[0] + east * steps, cell[1] + south * steps


@lru_cache(maxsize=4096)
def around(cell: Cell) -> tuple[Cell, ...]:
    return tuple(toward(cell, bearing, 1) for bearing in BEARINGS)


def blocked_bearings(cell: Cell, spaces: Container[Cell]) -> list[str]:
    """AQ-R2: both the spacer's cell and the stack's must be empty."""
    return [way for way in BEARINGS if toward(cell, way, 1) in spaces or toward(cell, way, 2) in spaces]


def destinations(start: Cell, spaces: set[Cell], hazards: set[Cell]) -> list[Cell]:
    """Where a move can end (AQ3 to AQ5). It includes `start` only if swimming out and back meets a hazard there."""
    unreached, frontier = set(spaces), {start}
    for _ in range(MOVE):
        entered = unreached.intersection(chain.from_iterable(map(around, frontier)))
        unreached -= entered
        frontier = entered - hazards
    return sorted(spaces - unreached - ({start} - hazards))


def shore(spaces: Iterable[Cell]) -> list[Cell]:
    """The empty cells that touch a space."""
    taken = set(spaces)
    return sorted({cell for space in taken for cell in around(space)} - taken)
