"""The two ways to judge a die: at any time, or once, when an experiment is finished."""

from collections.abc import Sequence
from math import exp
from typing import Any

from companion.records.fairness import evidence, fixed
from companion.records.fairness.tally import DieTally, Tally

Verdict = dict[str, Any]
"""`found`, and a `p` that is corrected for the number of dice and tests. A fixed-sample test adds its figures."""

WEIGHT_OF_ORDER = 0.1
"""Beside 1 for any other test, so that asking about the order costs the main question little."""


def needed_for(counts: DieTally, number: int) -> float:
    return evidence.threshold(number, tests=sum(map(bool, (counts.outer, counts.inner, counts.pairs))))


def _rounded(p: float) -> float:
    return float(f"{p:.3g}")


class AtAnyTime:
    so_far = " so far"

    def __init__(self, counts: DieTally, number: int) -> None:
        self._needed = needed = needed_for(counts, number)
        weights = {
            "outer": sum(counts.outer) and evidence.bias(counts.outer, counts.cells.chances),
            "inner": sum(counts.inner) and evidence.bias(counts.inner),
            "pairs": sum(map(sum, counts.pairs)) and evidence.dependence(counts.pairs),
        }
        self.verdicts: dict[str, Verdict] = {
            part: {"found": weight >= needed, "p": _rounded(min(1.0, evidence.ALPHA * exp(min(9, needed - weight))))}
            for part, weight in weights.items()
        }

    def interval(self, hits: int, rolls: int, chance: float, cells: int) -> tuple[float, float]:
        return evidence.interval(hits, rolls, cells, self._needed, chance)


class Finished:
    so_far = ""

    def __init__(self, counts: DieTally) -> None:
        self.verdicts: dict[str, Verdict] = {}
        if sum(counts.outer):
            self._note("outer", fixed.faces(counts.outer, counts.cells.chances))
        if sum(counts.inner):
            self._note("inner", fixed.faces(counts.inner, [1 / len(counts.inner)] * len(counts.inner)))
        if sum(map(sum, counts.pairs)):
            for part, test in zip(("pairs", "matches"), fixed.pairs(counts.pairs) or (), strict=False):
                self._note(part, test)
        for part, rolled in counts.in_order().items():
            if outcome := fixed.order(rolled):
                self._note(f"{part} order", outcome[0], repeats=outcome[1], expected=round(outcome[2], 1))

    def _note(self, part: str, test: fixed.Test, **more: float) -> None:
        figures = {"test": test.name, "statistic": round(test.statistic, 4), "df": test.df, "p_alone": test.p}
        self.verdicts[part] = figures | {"rolls_needed": test.rolls_needed} | more

    def interval(self, hits: int, rolls: int, chance: float, cells: int) -> tuple[float, float]:
        """Those of one die's faces hold together."""
        return fixed.interval(hits, rolls, evidence.ALPHA / cells)


def judges_of(tally: Tally) -> Sequence[AtAnyTime | Finished]:
    """One for each die."""
    if not tally.is_finished:
        return [AtAnyTime(counts, number) for number, counts in enumerate(tally.dice.values(), 1)]
    judges = [Finished(counts) for counts in tally.dice.values()]
    verdicts = [verdict for judge in judges for verdict in judge.verdicts.values()]
    weighted = [(verdict["p_alone"], WEIGHT_OF_ORDER if verdict["test"] == "runs" else 1) for verdict in verdicts]
    for verdict, p in zip(verdicts, fixed.corrected(weighted), strict=True):
        verdict.update(found=p <= evidence.ALPHA, p=_rounded(p))
    return judges
