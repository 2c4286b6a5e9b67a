"""Seeded double dice, and a watcher who looks at the tests after every roll."""

from companion.records.fairness import evidence
from companion.records.fairness.judging import needed_for
from companion.records.fairness.tally import DieTally

EVEN = [1] * 6
TOO_COMMON = [1, 1, 1, 1, 1, 1.8]
"""A face with 1.8 times the weight of another: 26.5%, which is harder to find than 1.8 / 6."""


def throws(chance, count, outer=EVEN, inner=EVEN, copies=0.0):
    outers, inners = (chance.choices(range(1, 7), weights, k=count) for weights in (outer, inner))
    return [(big, big if chance.random() < copies else small) for big, small in zip(outers, inners, strict=True)]


TESTS = {"outer": evidence.bias, "inner": evidence.bias, "pairs": evidence.dependence}


def first_alarm(rolled, parts=tuple(TESTS), die_number=1):
    """The roll after which one of these tests first finds something, or None."""
    counts = DieTally("double_d6")
    needed = needed_for(counts, die_number)
    for outer, inner in rolled:
        counts.add(outer, (inner,))
        if any(TESTS[part](getattr(counts, part)) >= needed for part in parts):
            return counts.rolls
    return None
