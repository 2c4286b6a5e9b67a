"""How often each sum came up in one game, beside how often fair dice would give it."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass

from companion.records.throws import faces_of, handful_named, throws_in, ways_to_total

MOST_HISTOGRAMS = 6


@dataclass(frozen=True)
class Sums:
    dice: str
    """As in "2d6", which a double die is too."""
    throws: int
    lowest: int
    counts: list[int]
    """For each sum, from the lowest that these dice can show to the highest."""
    expected: list[float]


def sums_of(db: sqlite3.Connection, play: int) -> list[Sums]:
    """One histogram for each handful of dice that was thrown, the commonest first."""
    seen: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for throw in throws_in(db, play):
        if not throw.is_by_hand and (faces := faces_of(throw.dice)):
            seen[tuple(sorted(sides for sides, _ in faces))][sum(face for _, face in faces)] += 1
    commonest = sorted(seen, key=lambda sides: -seen[sides].total())[:MOST_HISTOGRAMS]
    return [_histogram(sides, seen[sides]) for sides in commonest]


def _histogram(dice: tuple[int, ...], seen: Counter[int]) -> Sums:
    ways = ways_to_total(dice)
    throws, all_ways, lowest = seen.total(), sum(ways), len(dice)
    counts = [seen[total] for total in range(lowest, lowest + len(ways))]
    return Sums(handful_named(dice), throws, lowest, counts, [round(throws * way / all_ways, 3) for way in ways])
