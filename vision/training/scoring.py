"""Compares readings with labels. Needs no torch."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vision.reading import Faces, Reading

Truth = Mapping[str, Any]
"""One die of a labels.jsonl line."""


@dataclass(frozen=True)
class Outcome:
    """A labelled die and its reading. A missed die has no reading; a phantom has no truth."""

    truth: Truth | None
    reading: Reading | None

    @property
    def kind(self) -> str:
        return str(self.truth["kind"]) if self.truth else self.reading.faces.kind if self.reading else ""

    @property
    def sure(self) -> bool:
        return self.reading is not None and self.reading.sure

    @property
    def outer_right(self) -> bool:
        if self.truth is None or self.reading is None:
            return False
        return (self.reading.faces.kind, self.reading.faces.outer) == (self.truth["kind"], self.truth["outer"])

    @property
    def right(self) -> bool:
        return self.truth is not None and self.reading is not None and agrees(self.reading.faces, self.truth)


def agrees(faces: Faces, truth: Truth) -> bool:
    """Kind and every face; three inner dice in any order."""
    return (faces.kind, faces.outer, sorted(faces.inner)) == (truth["kind"], truth["outer"], sorted(truth["inner"]))


def pair(dice: Sequence[Truth], centers: Sequence[Iterable[float]], shape: Sequence[int]) -> dict[int, int]:
    """For each die, the nearest of `centers` within 0.6 of its size, in a picture of `shape`."""

    def distance(die: Truth, center: Iterable[float]) -> float:
        (x, y), (other_x, other_y) = die["center"], center
        return float(math.hypot((x - other_x) * shape[1], (y - other_y) * shape[0]) / die["size"])

    gaps = sorted((distance(die, center), d, c) for d, die in enumerate(dice) for c, center in enumerate(centers))
    paired: dict[int, int] = {}
    for gap, d, c in gaps:
        if gap < 0.6 and d not in paired and c not in paired.values():
            paired[d] = c
    return paired


def match(dice: Sequence[Truth], readings: Sequence[Reading], shape: Sequence[int]) -> list[Outcome]:
    paired = pair(dice, [reading.center for reading in readings], shape)
    found = [Outcome(die, readings[paired[d]] if d in paired else None) for d, die in enumerate(dice)]
    return found + [Outcome(None, reading) for r, reading in enumerate(readings) if r not in paired.values()]


def wilson(hits: int, count: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    z2 = 1.96**2
    middle, half = hits + z2 / 2, math.sqrt(z2 * (hits * (count - hits) / count + z2 / 4))
    return max((middle - half) / (count + z2), 0), min((middle + half) / (count + z2), 1)


def share(results: Iterable[bool], interval: bool = True) -> str:
    listed = list(results)
    hits, count = sum(listed), len(listed)
    if not count:
        return "none"
    low, high = wilson(hits, count)
    return f"{hits / count:.1%} ({hits}/{count}" + (f"; {100 * low:.1f}-{100 * high:.1f})" if interval else ")")


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
