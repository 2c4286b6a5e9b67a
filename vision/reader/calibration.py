"""Fitted weights that turn what the nets say into honest odds, and their file."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vision.writing import replacing

FILE = "calibration.json"
FORMAT = 2

UNFITTED_FACES = (1.0, 0.0, -1.0, -1.0, -3.0)
"""For: the nets' log odds, a constant, steepness, smallness, and the odds that the die is cocked."""
UNFITTED_PRESENCE = (1.0, -2.0, 1.2)
"""For: the die net's log odds, a constant, and the finder's log odds."""


def log_odds(odds: float) -> float:
    odds = min(max(odds, 1e-4), 1 - 1e-4)
    return math.log(odds / (1 - odds))


def weighed(evidence: Sequence[float], weights: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(each * weight for each, weight in zip(evidence, weights, strict=True))))


@dataclass(frozen=True)
class Calibration:
    kinds: dict[str, tuple[float, ...]] = field(default_factory=dict)
    presence: tuple[float, ...] = UNFITTED_PRESENCE

    def save(self, folder: Path) -> None:
        stored = {"format": FORMAT, "presence": self.presence, "kinds": self.kinds}
        with replacing(folder / FILE) as file:
            file.write(f"{json.dumps(stored)}\n".encode())

    @classmethod
    def load(cls, folder: Path) -> "Calibration":
        """Raises ValueError with what is wrong. Format 1 has only the first two weights of each kind."""
        try:
            stored = json.loads((folder / FILE).read_bytes())
            version, presence = stored["format"], _filled(stored.get("presence", ()), UNFITTED_PRESENCE)
            kinds = {kind: _filled(weights, UNFITTED_FACES) for kind, weights in stored["kinds"].items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"is damaged: {error}") from error
        if version not in (1, FORMAT):
            raise ValueError(f"has format {version}, and this release of doubledice reads formats 1 and {FORMAT}.")
        return cls(kinds, presence)


def _filled(weights: Sequence[float], unfitted: tuple[float, ...]) -> tuple[float, ...]:
    return (*map(float, weights), *unfitted[len(weights) :])[: len(unfitted)]
