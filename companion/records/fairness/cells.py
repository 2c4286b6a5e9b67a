"""What a die's outer face is counted under, and the chance of each such cell if the die is even."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

from companion.records.throws import ways_to_total
from drivers.dice import shape_of

RAREST_CELL = 0.004
"""The rarest sums of many dice are counted together, until they are this likely. All those of 3d6 stay apart."""


@dataclass(frozen=True)
class Cells:
    faces: tuple[int, ...]
    labels: tuple[str, ...]
    chances: tuple[float, ...]
    number_of: dict[int, int]
    """Each face's cell, from 1."""


@lru_cache(maxsize=64)
def cells_of(kind: str) -> Cells:
    shape = shape_of(kind)
    faces = [face for face in shape.outer_faces if isinstance(face, int)]
    ways = ways_to_total((faces[-1] // shape.summed,) * shape.summed) if shape.summed > 1 else [1] * len(faces)
    all_ways = sum(ways)
    tail = sum(so_far < RAREST_CELL * all_ways for so_far in accumulate(ways))
    kept = faces[tail : len(faces) - tail]
    number_of = {face: min(max(1, place - tail), len(kept)) for place, face in enumerate(faces, 1)}
    together = groupby(zip(number_of.values(), ways, strict=True), key=lambda pair: pair[0])
    labels = [f"{face:02}" if kind == "d00" else str(face) for face in kept]
    if tail:
        labels[0], labels[-1] = f"≤{labels[0]}", f"≥{labels[-1]}"
    chances = tuple(sum(way for _, way in cell) / all_ways for _, cell in together)
    return Cells(tuple(kept), tuple(labels), chances, number_of)
