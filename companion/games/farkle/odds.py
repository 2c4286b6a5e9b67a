"""The risk of a throw, and what a turn is worth to someone who plays it as well as it can be played."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

from companion.games.farkle.scoring import DICE, Faces, Scoring, best_keeps, left_to_throw, worth

STEP = 50
"""Every score is a multiple of this."""
HORIZON = 6000
"""A turn is planned up to this many points, which keeps the first decision quick. Beyond it the bot banks."""

_Ways = tuple[tuple[int, int], ...]
"""What a throw offers: for each way to keep, its points and the dice then left."""
_Table = dict[int, dict[int, float]]
"""By points, and then by the number of dice to throw."""


@cache
def _throws(scoring: Scoring, dice: int) -> Counter[_Ways]:
    counts: Counter[_Ways] = Counter()
    for throw in combinations_with_replacement(range(1, 7), dice):
        ways = tuple((worth(scoring, kept), left_to_throw(throw, kept)) for kept in best_keeps(scoring, throw))
        counts[ways] += factorial(dice) // prod(map(factorial, Counter(throw).values()))
    return counts


def farkles(scoring: Scoring, dice: int) -> int:
    """In how many of the 6 ** dice throws nothing scores."""
    return _throws(scoring, dice)[()]


def _on_average(scoring: Scoring, after: Callable[[int, int], float]) -> dict[int, float]:
    """For each number of dice, the mean of `after` at each throw's best keep. A farkle is worth 0."""
    throws = {dice: _throws(scoring, dice) for dice in range(1, DICE + 1)}
    values = {way: after(*way) for way in {way for counts in throws.values() for ways in counts for way in ways}}
    return {
        dice: sum(count * max([values[way] for way in ways]) for ways, count in counts.items() if ways) / 6**dice
        for dice, counts in throws.items()
    }


@cache
def _expectations(scoring: Scoring, least: int) -> _Table:
    table = dict(_expectations(scoring, 0)) if least else {}  # From `least` upward, the two are the same.
    for held in range(least or HORIZON, -1, -STEP):

        def after(gain: int, dice: int, held: int = held) -> float:
            points = held + gain
            return max(points if points >= least else 0, table[points][dice] if points in table else 0)

        table[held] = _on_average(scoring, after)
    return table


@cache
def _chances(scoring: Scoring) -> _Table:
    table: _Table = {}
    for short in range(STEP, HORIZON + 1, STEP):

        def after(gain: int, dice: int, short: int = short) -> float:
            return 1.0 if gain >= short else table[short - gain][dice]

        table[short] = _on_average(scoring, after)
    return table


def expected(scoring: Scoring, held: int, dice: int, least: int = 0) -> float:
    """What a turn banks on average if it goes on from here, where a bank needs `least`."""
    return _expectations(scoring, least)[held][dice] if held <= HORIZON else 0.0


def chance_of_gaining(scoring: Scoring, points: int, dice: int) -> float:
    return 1.0 if points <= 0 else _chances(scoring)[min(points, HORIZON)][dice]


def risk(scoring: Scoring, throw: Faces, kept: Faces) -> float:
    dice = left_to_throw(throw, kept)
    return farkles(scoring, dice) / float(6**dice)
