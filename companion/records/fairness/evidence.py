"""Anytime-valid tests and intervals, from counts alone.

Evidence is the logarithm of a likelihood ratio: of a fixed mixture of biased dice against the null. Under the null
that ratio is a martingale, or is bounded by one, so by Ville's inequality the chance that it *ever* reaches 1/alpha is
at most alpha, however often one looks.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import exp, lgamma, log

ALPHA = 0.05
_STRENGTHS = (1, 10, 100, 1000)
"""The priors of the mixture, as rolls per face: from gross biases to slight ones."""


def threshold(die_number: int, tests: int) -> float:
    """The evidence that one test of the nth die in the log needs.

    That die gets 1/(n(n+1)) of alpha. These shares add up to 1, so the bound holds however many dice come later.
    """
    return log(tests * die_number * (die_number + 1) / ALPHA)


def _log_mean(logs: Iterable[float]) -> float:
    terms = list(logs)
    largest = max(terms)
    return largest + log(sum([exp(term - largest) for term in terms]) / len(terms))


def _dirichlet(counts: Sequence[int], prior: Sequence[float]) -> float:
    """The log probability of a sequence with these counts, averaged over a Dirichlet prior."""
    cells = sum([lgamma(weight + count) - lgamma(weight) for count, weight in zip(counts, prior, strict=True)])
    return cells + lgamma(sum(prior)) - lgamma(sum(prior) + sum(counts))


@lru_cache(maxsize=2**16)
def _one_face(hits: int, rolls: int, sides: int) -> float:
    """The log probability of these hits and misses, if this one face may be more or less common than it should."""
    return _log_mean(_dirichlet((hits, rolls - hits), (each, each * (sides - 1))) for each in _STRENGTHS)


def _one_face_in_full(hits: int, rolls: int, sides: int) -> float:
    return _one_face(hits, rolls, sides) - (rolls - hits) * log(sides - 1)


def _any_faces(rows: Sequence[Sequence[int]]) -> float:
    """As `_one_face`, if every face of every row may be off."""
    return _log_mean(sum([_dirichlet(row, [each] * len(row)) for row in rows]) for each in _STRENGTHS)


def bias(counts: Sequence[int]) -> float:
    """Evidence that the faces are not equally likely."""
    rolls, sides = sum(counts), len(counts)
    one_is_off = _log_mean(_one_face_in_full(hits, rolls, sides) for hits in counts)
    return _log_mean((one_is_off, _any_faces([counts]))) + rolls * log(sides)


def matches(pairs: Sequence[Sequence[int]]) -> int:
    return sum([row[face] for face, row in enumerate(pairs)])


def dependence(pairs: Sequence[Sequence[int]]) -> float:
    """Evidence that the inner face (column) depends on the outer (row).

    The null is the best-fitting inner die that ignores the outer, so a biased die is not taken for a dependent one.
    """
    inner = [sum(column) for column in zip(*pairs, strict=True)]
    rolls = sum(inner)
    independent = sum([count * log(count / rolls) for count in inner if count])
    return _log_mean((_one_face_in_full(matches(pairs), rolls, len(pairs)), _any_faces(pairs))) - independent


def interval(hits: int, rolls: int, sides: int, needed: float) -> tuple[float, float]:
    """The chances of a face that the rolls have not ruled out.

    It is as wide as makes it agree with `bias`: if it leaves out 1/sides, that evidence has reached `needed`.
    """
    if not rolls:
        return 0.0, 1.0
    floor = _one_face(hits, rolls, sides) - needed - log(2 * sides)

    def edge(outside: float) -> float:
        inside = hits / rolls
        while abs(inside - outside) > 1e-5:
            middle = (inside + outside) / 2
            if hits * log(middle) + (rolls - hits) * log(1 - middle) > floor:
                inside = middle
            else:
                outside = middle
        return outside

    return edge(0.0), edge(1.0)
