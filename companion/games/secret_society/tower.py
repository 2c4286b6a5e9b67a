"""The Wiki-Tiki board: 4 by 4 piles of dice, at most 4 high, and the lines through them."""

from dataclasses import dataclass, field
from functools import cache
from itertools import product

SIZE = 4
DICE_EACH = 10

Square = tuple[int, int]
Cell = tuple[int, int, int]
"""A square and a height, each counted from 0."""

SQUARES: tuple[Square, ...] = tuple((x, y) for y in range(SIZE) for x in range(SIZE))
_CELLS = frozenset((x, y, z) for x, y in SQUARES for z in range(SIZE))
_DIRECTIONS = [step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]


@cache
def lines_through(cell: Cell, length: int) -> list[tuple[Cell, ...]]:
    """SS-R10: the other cells of each straight line of this length that the cell is in."""
    x, y, z = cell
    lines = [
        tuple((x + n * dx, y + n * dy, z + n * dz) for n in range(first, first + length) if n)
        for dx, dy, dz in _DIRECTIONS
        for first in range(1 - length, 1)
    ]
    return [line for line in lines if _CELLS.issuperset(line)]


@dataclass(frozen=True)
class Placed:
    seat: int
    value: int


@dataclass
class Tower:
    points: dict[int, int]
    """By seat, for those who take part."""
    dice_each: int = DICE_EACH
    piles: list[list[Placed]] = field(default_factory=lambda: [[] for _ in SQUARES])
    in_hand: int | None = None
    """The inner die that is waiting to be placed."""

    def pile(self, square: Square) -> list[Placed]:
        return self.piles[square[1] * SIZE + square[0]]

    def landings(self) -> list[Cell]:
        return [(x, y, len(pile)) for (x, y), pile in zip(SQUARES, self.piles, strict=True) if len(pile) < SIZE]

    def dice(self) -> dict[Cell, Placed]:
        return {(x, y, z): die for x, y in SQUARES for z, die in enumerate(self.pile((x, y)))}

    def owned(self, seat: int) -> dict[Cell, int]:
        return {cell: die.value for cell, die in self.dice().items() if die.seat == seat}


def makes_four(owned: dict[Cell, int], cell: Cell) -> bool:
    return any(a in owned and b in owned and c in owned for a, b, c in lines_through(cell, SIZE))


def threes(owned: dict[Cell, int], cell: Cell, value: int) -> list[int]:
    """The points of each line of three that a die would complete, the best first."""
    lines = lines_through(cell, 3)
    return sorted([value + owned[a] + owned[b] for a, b in lines if a in owned and b in owned], reverse=True)
