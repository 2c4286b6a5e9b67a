"""Which kind of die it was: as a text mentions it, or as its numbers show."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache
from math import log, sqrt

from drivers.dice import PLAIN_KINDS, DiceError, kind_named, printed_face, shape_of

_KINDS = (*PLAIN_KINDS, *(f"2d{sides}" for sides in (4, 8, 10, 12, 20)), *(f"{count}d6" for count in range(2, 13)))
ODDS_FOR_A_GUESS = 1000
"""How much better than any other a kind must explain the numbers."""
SLIPS = 4
"""So many numbers above 6 could be typing mistakes in the log of a d6."""

_MENTION = re.compile(r"(?i:double.d(6|10)|percentile)|((?<![A-Za-z\d])\d*[dD]|(?<=[a-z])D)(\d+|%)(?!\d)")


def kind_called(text: str) -> str | None:
    try:
        return kind_named(text)
    except DiceError:
        return None


def kind_in(text: str) -> tuple[str | None, str]:
    """The one kind that a text such as "Red d20" mentions, and the rest of the text."""
    found = {kind: match for match in _MENTION.finditer(text[:200]) if (kind := kind_called(match[0]))}
    if len(found) != 1:
        return None, text
    ((kind, match),) = found.items()
    return kind, f"{text[: match.start()]} {text[match.end() :]}"


def kind_with_faces(numbers: Collection[int]) -> str | None:
    """The die, or the sum of dice, whose faces are just these."""
    alike = (kind for kind in _KINDS if len(shape_of(kind).outer_faces) == len(numbers))
    return next((kind for kind in alike if {printed_face(kind, number) for number in numbers} == {*_odds(kind)}), None)


def can_show(kind: str, numbers: Collection[int]) -> bool:
    return all(printed_face(kind, number) in shape_of(kind).outer_faces for number in numbers)


def kind_shown_by(seen: Counter[int]) -> str | None:
    """A kind other than the d6, if the numbers leave no doubt of it. Those of a badly loaded die do."""
    if sum(times for number, times in seen.items() if number > 6) <= SLIPS:
        return None
    misfits = likeliest_kinds(seen)
    if not misfits or (len(misfits) > 1 and misfits[1][0] - misfits[0][0] < 2 * log(ODDS_FOR_A_GUESS)):
        return None
    misfit, kind = misfits[0]
    freedom = len(_odds(kind)) - 1
    # Four standard deviations of chance, and the little bias that real dice have.
    return kind if misfit < freedom + 4 * sqrt(2 * freedom) + seen.total() / 30 else None


def likeliest_kinds(seen: Counter[int]) -> list[tuple[float, str]]:
    """Those that can show these numbers, each after its misfit."""
    return sorted((_misfit(kind, seen), kind) for kind in _KINDS if can_show(kind, seen))


def _misfit(kind: str, seen: Counter[int]) -> float:
    """The G statistic."""
    odds, throws = _odds(kind), seen.total()
    return 2 * sum(times * log(times / throws / odds[printed_face(kind, face)]) for face, times in (+seen).items())


@cache
def _odds(kind: str) -> dict[int, float]:
    shape, odds = shape_of(kind), {0: 1.0}
    faces = [face for face in shape_of(kind[kind.index("d") :]).outer_faces if isinstance(face, int)]
    for _ in range(shape.summed):
        totals = {total + face for total in odds for face in faces}
        odds = {total: sum(odds.get(total - face, 0) for face in faces) / len(faces) for total in totals}
    return odds
