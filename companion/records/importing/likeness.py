"""Is this sheet mostly one that was imported before?

Only the faces are compared, a byte for each die, so names, kinds and dates may all have been mended. Two sheets are
alike if most faces agree, and if two separate logs of the same dice would hardly ever agree so well.
"""

import re
import zlib
from collections import Counter
from functools import cached_property, lru_cache
from math import ceil, comb, exp, lgamma, log, pi, prod, sqrt
from operator import eq, ge, le

from drivers.dice import MAX_DICE

MOST_FACES = 4_000_000
"""Of a longer sheet, the beginning stands for the whole."""
BY_CHANCE = 1e-3
"""At most about so many new sheets are taken for an old one."""
FACES_IN_PLACE = 200
PIECES = 24
PIECE_BY_CHANCE = 0.05

_FACES = re.compile(r'"outer":([^,]*),"inner":\[([^]]*)\]')
_PLAIN_UP_TO = 100


@lru_cache(maxsize=4096)
def faces_in(stored_dice: str) -> bytes:
    """A plain die is its number, and any other a byte above those. These are stored, so they must not change."""
    return bytes(
        int(outer)
        if not inner and int(outer) <= _PLAIN_UP_TO
        else _PLAIN_UP_TO + 1 + zlib.crc32(f"{outer}/{inner}".encode()) % (255 - _PLAIN_UP_TO)
        for outer, inner in _FACES.findall(stored_dice)
    )


class Faces:
    def __init__(self, faces: bytes) -> None:
        self.faces, self.counts = faces, Counter(faces)

    @cached_property
    def luck(self) -> float:
        """The chance that two of these dice show the same. A few rolls may hide that, so the highest face bounds it."""
        pairs = len(self.faces) * (len(self.faces) - 1)
        alike = sum(count * (count - 1) for count in self.counts.values())
        return max(alike / (pairs or 1), 1 / min(max(4, *self.counts), 36))

    @cached_property
    def luck_in_place(self) -> float:
        """More than `luck` where the faces have a rhythm, as when each throw's dice are written from low to high."""
        start = self.faces[: 2 * FACES_IN_PLACE]
        shifts = range(1, min(MAX_DICE, len(start) - PIECES, len(start) // 2) + 1)
        return max([self.luck, *(sum(map(eq, start, start[shift:])) / (len(start) - shift) for shift in shifts)])

    @cached_property
    def telling(self) -> int:
        """The size of a piece that is rarely here by chance. With a rhythm, short pieces come again and again."""
        size = least = ceil(log(len(self.faces) / PIECE_BY_CHANCE) / -log(self.luck))
        while size < 8 * least and sum(self.faces.count(piece) > 1 for piece in self.pieces(size)) > 1:
            size += ceil(size / 2)
        return size

    def pieces(self, size: int) -> list[bytes]:
        starts = range(0, len(self.faces) - size + 1, max(size, len(self.faces) // PIECES))
        return [self.faces[start : start + size] for start in starts[:PIECES]]

    @cached_property
    def is_sorted(self) -> bool:
        """As are counts of faces, and a sheet that someone has sorted. Any two such logs look alike from row to row."""
        faces, later = self.faces, self.faces[1:]
        repeats, usual = sum(map(eq, faces, later)), len(later) * self.luck
        is_in_order = repeats > 0 and (all(map(le, faces, later)) or all(map(ge, faces, later)))
        return is_in_order or repeats > usual + max(3 * sqrt(usual), (len(later) - usual) / 4)


def are_alike(new: Faces, old: Faces, among: int) -> bool:
    """`among` is the number of earlier sheets, each of which has its chance to look like the new one."""
    if not (new.faces and old.faces):
        return False
    short, long = sorted((new, old), key=lambda each: len(each.faces))
    if new.is_sorted or old.is_sorted:
        return _by_counts(new.counts, old.counts) < BY_CHANCE / among
    return min(_in_place(short, long), _in_pieces(short, long), _shuffled(short, long)) < BY_CHANCE / among


# Each of these gives the chance that separate logs agree as well as these two, or 1 unless they mostly agree.


def _in_place(short: Faces, long: Faces) -> float:
    """Cells were mended, or rows added at the end."""
    step, luck = ceil(len(short.faces) / FACES_IN_PLACE), max(short.luck_in_place, long.luck_in_place)
    agree = list(map(eq, short.faces[::step], long.faces[::step]))
    return _at_least(sum(agree), len(agree), luck) if sum(agree) >= max(0.75, (1 + luck) / 2) * len(agree) else 1


def _in_pieces(short: Faces, long: Faces) -> float:
    """Rows were added, dropped or moved: pieces of the shorter sheet turn up somewhere in the longer."""
    size = max(short.telling, long.telling)
    found = [piece in long.faces for piece in short.pieces(size)]
    chance = min(PIECE_BY_CHANCE, len(long.faces) * max(short.luck_in_place, long.luck_in_place) ** size)
    return _at_least(sum(found), len(found), chance) if 2 * sum(found) >= len(found) else 1


def _shuffled(short: Faces, long: Faces) -> float:
    """The rows were sorted by another column. No even or loaded die is likelier to give just these counts."""
    if short.counts != long.counts:
        return 1
    rolls = len(short.faces)
    return exp(lgamma(rolls + 1) + sum(n * log(n / rolls) - lgamma(n + 1) for n in short.counts.values()))


def _by_counts(new: Counter[int], old: Counter[int]) -> float:
    faces = len(new.keys() | old.keys())
    same = [count for face, count in new.items() if old[face] == count]
    if 3 * len(same) < 2 * faces:
        return 1
    # Two logs of a die with four or more faces give the same count about this often.
    return comb(faces, len(same)) * prod(1 / sqrt(3 * pi * count) for count in same)


def _at_least(hits: int, tries: int, chance: float) -> float:
    return sum(comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in range(hits, tries + 1))
