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
def _one_face(hits: int, rolls: int, sides: float) -> float:
    """The log probability of these hits and misses, if a face may be more or less common than 1 in `sides`."""
    return _log_mean(_dirichlet((hits, rolls - hits), (each, each * (sides - 1))) for each in _STRENGTHS)


def _one_face_in_full(hits: int, rolls: int, sides: float) -> float:
    return _one_face(hits, rolls, sides) - (rolls - hits) * log(sides - 1)


def _any_faces(rows: Sequence[Sequence[int]], chances: Sequence[float] = ()) -> float:
    """As `_one_face`, if every face of every row may be off."""
    weights = [chance * len(chances) for chance in chances] or [1] * len(rows[0])
    return _log_mean(sum([_dirichlet(row, [each * w for w in weights]) for row in rows]) for each in _STRENGTHS)


def bias(counts: Sequence[int], chances: Sequence[float] = ()) -> float:
    """Evidence that the faces do not have these chances, or equal ones."""
    rolls, cells = sum(counts), list(zip(counts, chances or [1 / len(counts)] * len(counts), strict=True))
    one_is_off = _log_mean(_one_face_in_full(hits, rolls, 1 / chance) - rolls * log(chance) for hits, chance in cells)
    all_are_off = _any_faces([counts], chances) - sum([hits * log(chance) for hits, chance in cells])
    return _log_mean((one_is_off, all_are_off))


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


def interval(hits: int, rolls: int, sides: int, needed: float, chance: float = 0) -> tuple[float, float]:
    """The chances of a face that the rolls have not ruled out.

    It is as wide as makes it agree with `bias`: if it leaves out the even chance, that evidence has reached `needed`.
    """
    if not rolls:
        return 0.0, 1.0
    floor = _one_face(hits, rolls, 1 / chance if chance else sides) - needed - log(2 * sides)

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
