"""Makes `confidence` mean what it says, on scenes that were not trained on. Needs no torch."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.reader import Reader, peaks, verdict
from vision.reader.calibration import UNFITTED_FACES, UNFITTED_PRESENCE, Calibration
from vision.reading import BEARINGS, KINDS, Faces
from vision.training import scoring
from vision.training.generator.scene import Label, TopFace, described
from vision.training.scoring import Truth

_LEAST_BELIEF = 0.01
_MARGIN = 0.3
"""Taken off the log odds of a reading, because other pictures will differ from the generator's."""


def truths(picture: Array, labels: Sequence[Label]) -> list[Truth]:
    return [
        described(label, picture.shape[1::-1])
        | {"cocked": label.cocked, "top_in_sight": label.outer.visible > 0.7, "logo": label.outer.is_logo}
        | {"offsets": [_offset(label, *inner) for inner in zip(label.inner, label.headings, strict=True)]}
        for label in labels
    ]


def _offset(label: Label, face: TopFace, heading: float) -> Array:
    """Of an inner die from the shell's axis, in edges."""
    reach, turn = np.linalg.norm(face.center - label.center) / label.outer.size, math.radians(heading)
    return np.asarray(reach * np.array([math.sin(turn), -math.cos(turn)]))


def fit(evidence: Sequence[Sequence[float]], right: Sequence[bool], start: Sequence[float]) -> tuple[float, ...]:
    """Logistic regression, drawn towards `start` where the examples are few."""
    rows, weights = np.array(evidence).reshape(-1, len(start)), np.array(start, float)
    pull = np.diag([8.0] + [1.0] * (len(start) - 1))
    for _ in range(40):
        expected = peaks.sigmoid(rows @ weights)
        slope = rows.T @ (expected - np.array(right)) + pull @ (weights - start)
        weights -= 0.5 * np.linalg.solve(rows.T * (expected * (1 - expected)) @ rows + pull, slope)
    return tuple(weights.round(3).tolist())


def calibrate(folder: Path, scenes: Iterable[tuple[Array, Sequence[Label]]]) -> None:
    Calibration().save(folder)
    reader = Reader(folder)
    seen: dict[str, list[tuple[Sequence[float], bool]]] = defaultdict(list)
    for picture, labels in scenes:
        sighted = reader.sight([picture], least=_LEAST_BELIEF)
        dice, frame = truths(picture, labels), np.array(picture.shape[1::-1])
        paired = scoring.pair(dice, [(shell.center + 0.5) / frame for shell in sighted], picture.shape)
        truth_of = {place: dice[number] for number, place in paired.items()}
        for place, shell in enumerate(sighted):
            seen["presence"].append((shell.evidence, place in truth_of))
            if (truth := truth_of.get(place)) and truth["top_in_sight"]:
                best = verdict.guesses(reader.networks, [picture], shell)[0]
                seen[best.faces.kind].append((verdict.evidence(shell, best), _is_right(best.faces, truth)))

    def fitted(name: str, start: Sequence[float]) -> tuple[float, ...]:
        return fit([evidence for evidence, _ in seen[name]], [right for _, right in seen[name]], start)

    fits = {kind: fitted(kind, UNFITTED_FACES) for kind in KINDS}
    kinds = {kind: (slope, round(offset - _MARGIN, 3), *rest) for kind, (slope, offset, *rest) in fits.items()}
    Calibration(kinds, fitted("presence", UNFITTED_PRESENCE)).save(folder)


def _is_right(faces: Faces, truth: Truth) -> bool:
    def is_fair(value: int, bearing: str) -> bool:
        return any(
            value == true_value and _off_its_sector(offset, BEARINGS.index(bearing)) < verdict.ON_THE_LINE
            for true_value, offset in zip(truth["inner"], truth["offsets"], strict=True)
        )

    return scoring.agrees(faces, truth) and all(map(is_fair, faces.inner, faces.bearings))


def _off_its_sector(offset: Array, point: int) -> float:
    away = (math.atan2(offset[0], -offset[1]) - point * math.tau / 8 + math.pi) % math.tau - math.pi
    return float((abs(away) - math.pi / 8) * np.linalg.norm(offset))
