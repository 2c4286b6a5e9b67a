"""The usual tests and intervals for a fixed number of rolls. They hold for one look, when the rolling is over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, erfc, exp, lgamma, log, sqrt
from operator import ne
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAST_EXPECTED = 5
"""With fewer rolls expected in some cell, the chi-square distribution is a poor guide, and p is simulated."""
LEAST_FOR_NORMAL = 20
"""The same for a single count, which is taken for a normal one."""
SIMULATIONS = (2_000, 20_000)
"""The second number is drawn only where the first gives a small p."""

Numbers = NDArray[np.number[Any]]


@dataclass(frozen=True)
class Test:
    name: str
    statistic: float
    df: int
    p: float
    rolls_needed: int | None = None
    """Set if there were too few rolls for the chi-square distribution, so that p was simulated."""


def chi_square_tail(statistic: float, df: int) -> float:
    """For whole degrees of freedom it is a finite sum."""
    if (half := statistic / 2) <= 0:
        return 1.0
    powers = (step + df % 2 / 2 for step in range(df // 2))
    tail = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, tail + (erfc(sqrt(half)) if df % 2 else 0))


def _test(name: str, statistic: float, df: int, needed: int, rolls: int, draw: Callable[[int], Numbers]) -> Test:
    """`draw` gives the statistic of so many experiments with even dice."""
    if rolls >= needed:
        return Test(name, statistic, df, chi_square_tail(statistic, df))
    for times in SIMULATIONS:
        p = (1 + int((draw(times) >= statistic - 1e-9).sum())) / (1 + times)
        if p > 0.02:
            break
    return Test(name, statistic, df, p, needed)


def _pearson(counts: Numbers, expected: Numbers) -> Numbers:
    statistic: Numbers = ((counts - expected) ** 2 / expected).sum(axis=-1)
    return statistic


def faces(counts: Sequence[int], chances: Sequence[float]) -> Test:
    """Pearson's test of fit."""
    rolls, needed = sum(counts), ceil(LEAST_EXPECTED / min(chances) - 1e-6)
    statistic = float(_pearson(np.array(counts), rolls * np.array(chances)))
    return _test("chi-square", statistic, len(counts) - 1, needed, rolls, lambda n: _even(rolls, tuple(chances), n))


@lru_cache(maxsize=64)
def _even(rolls: int, chances: tuple[float, ...], times: int) -> Numbers:
    seeded = np.random.default_rng(times)  # The same rolls always get the same verdict.
    thousands = (seeded.multinomial(rolls, chances, 1000) for _ in range(times // 1000))
    return np.concatenate([_pearson(counts, rolls * np.array(chances)) for counts in thousands])


def pairs(table: Sequence[Sequence[int]]) -> tuple[Test, Test] | None:
    """Pearson's test of independence, and one of the matches alone, which finds copying sooner.

    Both take each die's own counts as given, so a biased die is not taken for a dependent one. None if either die has
    shown only one face.
    """
    seen = np.array(table)
    outer, inner, rolls = seen.sum(axis=1), seen.sum(axis=0), int(seen.sum())
    if not (df := int((np.count_nonzero(outer) - 1) * (np.count_nonzero(inner) - 1))):
        return None
    expected = np.outer(outer, inner) / rolls
    possible, usual = expected > 0, float(expected.trace())
    both_of_two = (outer * (outer - 1.0) * inner * (inner - 1.0)).sum() - ((expected.diagonal() * rolls) ** 2).sum()
    variance = float(both_of_two + (usual * rolls) ** 2) / (rolls * (rolls - 1)) + usual - usual**2

    @lru_cache
    def shuffled(times: int) -> NDArray[np.int64]:
        return _tables(outer, inner, times)

    def of_table(tables: Numbers) -> Numbers:
        return _pearson(tables[..., possible], expected[possible])

    def of_matches(tables: Numbers) -> Numbers:
        surplus: Numbers = np.maximum(0, abs(tables.trace(axis1=-2, axis2=-1) - usual) - 0.5)
        return surplus**2 / max(variance, 1e-9)

    for_table = ceil(rolls * LEAST_EXPECTED / expected[possible].min())
    for_matches = ceil(rolls * LEAST_FOR_NORMAL / max(1e-9, min(usual, rolls - usual)))
    return (
        _test("chi-square", float(of_table(seen)), df, for_table, rolls, lambda n: of_table(shuffled(n))),
        _test("matches", float(of_matches(seen)), 1, for_matches, rolls, lambda n: of_matches(shuffled(n))),
    )


def _tables(outer: NDArray[np.int64], inner: NDArray[np.int64], times: int) -> NDArray[np.int64]:
    """The inner faces, dealt out at random among the outer ones."""
    seeded, left = np.random.default_rng(times), np.tile(inner, (times, 1))
    tables = np.zeros((times, len(outer), len(inner)), np.int64)
    for row, count in enumerate(outer):
        to_deal, others = np.full(times, count), left.sum(axis=1)
        for column in range(len(inner)):
            others -= left[:, column]
            tables[:, row, column] = dealt = seeded.hypergeometric(left[:, column], others, to_deal)
            left[:, column] -= dealt
            to_deal -= dealt
    return tables


def order(rolled: Sequence[int]) -> tuple[Test, int, float] | None:
    """The runs test for several faces, with how often a face came again at once and how often that would be usual.

    None if there are too few rolls for it.
    """
    rolls, counts = len(rolled), np.bincount(rolled or [0]).tolist()
    twos, threes = sum(n * (n - 1) for n in counts), sum(n * (n - 1) * (n - 2) for n in counts)
    usual = twos / max(1, rolls)
    if min(usual, rolls - 1 - usual) < LEAST_FOR_NORMAL:
        return None
    repeats = rolls - 1 - sum(map(ne, rolled, rolled[1:]))
    variance = (twos * (rolls - 3) - 2 * threes + twos**2 / rolls) / (rolls * (rolls - 1))
    statistic = max(0, abs(repeats - usual) - 0.5) ** 2 / variance
    return Test("runs", statistic, 1, chi_square_tail(statistic, 1)), repeats, usual


def interval(hits: int, rolls: int, error: float) -> tuple[float, float]:
    """Wilson's, with a continuity correction."""
    z = NormalDist().inv_cdf(1 - error / 2)

    def edge(count: float, sign: int) -> float:
        return (count + z**2 / 2 + sign * z * sqrt(count * (rolls - count) / rolls + z**2 / 4)) / (rolls + z**2)

    return edge(hits - 0.5, -1) if hits else 0.0, edge(hits + 0.5, 1) if hits < rolls else 1.0


def corrected(tests: Sequence[tuple[float, float]]) -> list[float]:
    """Holm's correction of each p, which comes with its weight. The chance of any false finding is then that of one."""
    left, so_far, result = sum(weight for _, weight in tests), 0.0, [1.0] * len(tests)
    for place, (p, weight) in sorted(enumerate(tests), key=lambda each: each[1][0] / each[1][1]):
        result[place] = so_far = min(1.0, max(so_far, p * left / weight))
        left -= weight
    return result
