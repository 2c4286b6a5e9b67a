"""Makes `confidence` mean what it says, on scenes that were not trained on. Needs no torch."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.reader import Reader, networks, peaks, verdict
from vision.reading import KINDS, MAX_SLANT, MIN_DIE_PIXELS
from vision.training import scoring
from vision.training.generator.scene import Label, described
from vision.training.scoring import Outcome

MARGIN = 0.3
"""Taken off the log odds, because other pictures will differ from the generator's."""


def outcomes(reader: Reader, scenes: Iterable[tuple[Array, Sequence[Label]]]) -> Iterator[Outcome]:
    """Leaves out dice whose top face is mostly behind a neighbour or out of the picture."""
    for picture, labels in scenes:
        dice = [
            described(label, picture.shape[1::-1])
            | {"slant": label.slant, "cocked": label.cocked, "top_in_sight": label.outer.visible > 0.7}
            | {"inner_visible": min((face.visible for face in label.inner), default=1)}
            for label in labels
        ]
        matched = scoring.match(dice, reader.read(picture), picture.shape)
        yield from (each for each in matched if each.truth is None or each.truth["top_in_sight"])


def write(folder: Path, curves: dict[str, tuple[float, float]]) -> None:
    stored = {"format": networks.FORMAT, "kinds": curves}
    (folder / "calibration.part").write_text(json.dumps(stored) + "\n", encoding="utf-8")
    (folder / "calibration.part").replace(folder / networks.CALIBRATION)


def fit_curve(odds: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """Logistic regression on the log odds, drawn towards "no change" where the examples are few."""
    rows = np.array([[verdict.log_odds(each), 1] for each in odds]).reshape(-1, 2)
    unchanged, pull = np.array([1.0, 0.0]), np.diag([8.0, 2.0])
    curve = unchanged.copy()
    for _ in range(40):
        expected = peaks.sigmoid(rows @ curve)
        slope = rows.T @ (expected - np.array(right)) + pull @ (curve - unchanged)
        curve -= 0.5 * np.linalg.solve(rows.T * (expected * (1 - expected)) @ rows + pull, slope)
    return float(curve[0]), float(curve[1])


def calibrate(folder: Path, scenes: Iterable[tuple[Array, Sequence[Label]]]) -> None:
    write(folder, {})
    read = [(each.reading, each.right) for each in outcomes(Reader(folder), scenes) if each.reading]
    curves = {}
    for kind in KINDS:
        usable = [
            (reading.confidence, right)
            for reading, right in read
            if reading.faces.kind == kind and reading.size >= MIN_DIE_PIXELS[kind] and reading.slant <= MAX_SLANT[kind]
        ]
        slope, offset = fit_curve([odds for odds, _ in usable], [right for _, right in usable])
        curves[kind] = round(slope, 3), round(offset - MARGIN, 3)
    write(folder, curves)
