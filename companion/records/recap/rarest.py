"""The rarest roll. Any one fall of many dice is rare, so this goes by the total, and by dice alike."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from companion.records.throws import Face, Throw, faces_of, handful_named, ways_to_total

MOST_FACES = 40
"""A larger handful is passed over, as its odds take long to count."""

_NUMBERS = ("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


@dataclass(frozen=True)
class Rarest:
    seat: int | None
    dice: list[dict[str, Any]]
    chance: float
    """Of the very thing that `text` names, in one throw."""
    text: str


def rarest(throws: Sequence[Throw]) -> Rarest | None:
    """The first, of those that are as rare."""
    oddest = cache(lambda faces: min(_oddities(faces), key=lambda oddity: oddity[0]))
    found = [
        (*oddest(faces), throw)
        for throw in throws
        if not (throw.is_by_hand or throw.is_picked)
        and 0 < len(faces := tuple(sorted(faces_of(throw.dice)))) <= MOST_FACES
    ]
    if not found:
        return None
    chance, what, throw = min(found, key=lambda each: (each[0], each[2].position))
    text = f"{what} comes up {_how_often(chance)} throws."
    return Rarest(throw.seat, [die.to_json() for die in throw.dice], float(chance), text)


def _oddities(faces: tuple[Face, ...]) -> Iterator[tuple[Fraction, str]]:
    dice, total = tuple(sides for sides, _ in faces), sum(face for _, face in faces)
    ways, place, handful = _ways_to_total(dice), total - len(dice), handful_named(dice)
    for tail, further in ((ways[place:], " or more"), (ways[: place + 1], " or less")):
        shown = f"{total}{further if len(tail) > 1 else ''}"
        what = f"A total of {shown} on {handful}" if len(dice) > 1 else f"On a d{dice[0]}, {shown}"
        yield Fraction(sum(tail), sum(ways)), what
    if (alike := max(Counter(faces).values())) > 1 and len(set(dice)) == 1:
        number = _NUMBERS[alike - 2] if alike - 2 < len(_NUMBERS) else alike
        more = " or more" if alike < len(dice) else ""
        yield 1 - _fewer_alike(len(dice), dice[0], alike), f"{number}{more} of a kind on {handful}"


_ways_to_total = lru_cache(maxsize=256)(ways_to_total)


@lru_cache(maxsize=256)
def _fewer_alike(dice: int, sides: int, alike: int) -> Fraction:
    """The chance that no face shows so many times."""
    ways = [1] + [0] * dice  # For each number of dice, to show only the faces taken so far.
    for _ in range(sides):
        ways = [sum(math.comb(n, k) * ways[n - k] for k in range(min(alike, n + 1))) for n in range(dice + 1)]
    return Fraction(ways[dice], sides**dice)


def _how_often(chance: Fraction) -> str:
    if chance.numerator == 1:
        return f"once in {chance.denominator:,}"
    if chance.denominator <= 100:
        return f"in {chance.numerator} of {chance.denominator}"
    return f"about once in {float(1 / chance):,.{1 if chance > 0.1 else 0}f}"
