"""How often each sum came up in one game, beside how often fair dice would give it."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from pydantic_core import from_json

from drivers.dice import KINDS

MOST_HISTOGRAMS = 6

Face = tuple[int, int]
"""How many sides it is one of, and what it shows."""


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
    for throw in _throws(db, play):
        seen[tuple(sorted(sides for sides, _ in throw))][sum(face for _, face in throw)] += 1
    commonest = sorted(seen, key=lambda sides: -seen[sides].total())[:MOST_HISTOGRAMS]
    return [_histogram(sides, seen[sides]) for sides in commonest]


def _throws(db: sqlite3.Connection, play: int) -> Iterator[list[Face]]:
    """Those that count in the game, that all may see, and that chance alone decided. One made in parts is one."""
    query = """SELECT body FROM inputs JOIN plays ON plays.id = inputs.play
        JOIN rolls ON rolls.table_name = plays.table_name AND rolls.id = inputs.roll
        WHERE inputs.play = ? AND NOT dropped AND struck_by IS NULL AND NOT hidden
        AND NOT instr(rolls.dice, '"set_by_hand":true') ORDER BY position"""
    open_throws: dict[int | None, list[Face]] = {}
    seat: int | None = 0
    for (body,) in db.execute(query, (play,)):
        given = from_json(body)
        goes_on = given.get("context", {}).get("joins") == "roll"
        seat = None if goes_on and seat is None else given["seat"]  # One player may finish what the table was asked.
        if not goes_on and (whole := open_throws.pop(seat, None)):
            yield whole
        faces = open_throws.setdefault(seat, [])
        for die in given["dice"]:
            kind = KINDS[die["kind"]]
            faces += [(len(kind.outer_faces), die["outer"])] if isinstance(die["outer"], int) else []
            faces += [(kind.inner_sides, face) for face in die["inner"]]
    yield from open_throws.values()


def _histogram(dice: tuple[int, ...], seen: Counter[int]) -> Sums:
    ways = [1]
    for sides in dice:
        below = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(below, below[sides:], strict=False)]
    throws, all_ways, lowest = seen.total(), sum(ways), len(dice)
    name = " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
    counts = [seen[total] for total in range(lowest, lowest + len(ways))]
    return Sums(name, throws, lowest, counts, [round(throws * way / all_ways, 3) for way in ways])
