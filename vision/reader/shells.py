"""Looks at each die from the outside: its kind, outer face, colour and pose."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Array
from vision.reader import crops, outputs, peaks
from vision.reader.calibration import log_odds, weighed
from vision.reader.finder import Spot
from vision.reader.networks import Networks
from vision.reading import KINDS

_CLASSES = ("kind", "pips", "digit", "word", "colour")
_ANY_TURNS = tuple(math.radians(degrees) for degrees in (135, 0, 250, 70, 315, 180, 205, 25))
_SMALL_TURNS = tuple(math.radians(degrees) for degrees in (12, 0, -20, 22, -6, -14, 30, -30))
_ZOOMS = (1.0, 1.04, 0.96, 1.0, 0.94, 1.07, 1.0, 1.03)
_NO_HINT = np.zeros(3)
_SUREST_FINDER = 0.9
"""Above this, the finder's odds tell only how squarely a die sits in one of its cells."""


@dataclass(frozen=True)
class Shell:
    """What the die net saw, averaged over its views. Places and lengths are in the picture's pixels."""

    spot: Spot
    """Where it looked; `maps` cover this square."""
    center: Array
    span: float
    odds: dict[str, Array]
    maps: Array
    inner_size: float
    lean: Array
    slant: float
    cocked: float
    glare: float
    familiar: float
    """The odds that it is one of the dice that the owner has taught."""
    evidence: tuple[float, ...]
    """That this is a die at all, in the order of the calibration's weights."""
    belief: float
    """The odds that this is a die, by the finder and the die net together."""

    @property
    def kind(self) -> str:
        return KINDS[int(self.odds["kind"][: outputs.NOT_A_DIE].argmax())]

    @property
    def presence(self) -> float:
        return 1 - float(self.odds["kind"][outputs.NOT_A_DIE])

    @property
    def kind_odds(self) -> float:
        return float(np.delete(self.odds["kind"], outputs.NOT_A_DIE).max())

    @property
    def is_plain_to_see(self) -> bool:
        """Whether more views would add nothing. Words and numerals are read from closer anyway."""
        has_pips = self.kind in ("d6", "double_d6", "triple_d6")
        return bool(self.kind_odds > 0.97 and (self.odds["pips"].max() > 0.97 or not has_pips))

    def agrees_with(self, other: "Shell") -> bool:
        same_pips = self.odds["pips"].argmax() == other.odds["pips"].argmax() or self.kind in ("sonar", "action")
        return bool(self.kind == other.kind and same_pips)

    def peaks(self, which: int, count: int, apart: float) -> list[tuple[Array, float]]:
        found = peaks.peaks(self.maps[which], count, apart / self.spot.span)
        return [(self.spot.center + place * self.spot.span, height) for place, height in found]


def glance(networks: Networks, frames: Sequence[Array], spot: Spot) -> Shell:
    """One view, and another for as long as the die proves to lie well off the view's middle or scale."""
    for _ in range(3):
        shell = _look(networks, frames, spot, [np.eye(2)], _NO_HINT)
        off = math.dist(shell.center, spot.center) / spot.span + abs(math.log(shell.span / spot.span))
        if off < 0.12 or shell.presence < 0.3:
            break
        spot = replace(spot, center=shell.center, span=shell.span)
    return shell


def study(networks: Networks, frames: Sequence[Array], shell: Shell, views: int, hint: Array = _NO_HINT) -> Shell:
    """Looks again, centred on what was seen before, and from several turns."""
    # From low down the top of a plain die is told by being uppermost in the picture, so that stays upright.
    turns = _SMALL_TURNS if shell.slant > (22 if shell.kind == "d6" else 38) else _ANY_TURNS
    mirrors = (1, 1) if shell.kind in ("double_d10", "action") else (-1, 1)
    matrices = [crops.turning(turns[n]) * [mirrors[n % 2], 1] * _ZOOMS[n] for n in range(views)]
    return _look(networks, frames, replace(shell.spot, center=shell.center, span=shell.span), matrices, hint)


def _look(networks: Networks, frames: Sequence[Array], spot: Spot, matrices: list[Array], hint: Array) -> Shell:
    tile = crops.cut_still(frames, spot.center, spot.span, crops.DIE)
    zooms = np.sqrt(np.abs(np.linalg.det(matrices)))[:, None]
    hints = np.column_stack([np.array(matrices) @ hint[:2] / zooms, np.full(len(zooms), hint[2])]).astype(np.float32)
    values, maps, _ = networks.run("die", [crops.view(tile, crops.DIE, matrix) for matrix in matrices], hints=hints)
    part = {name: values[:, where] for name, where in outputs.DIE.items()}
    backs = np.linalg.inv(matrices)
    odds = {name: peaks.softmax(part[name]).mean(0) for name in _CLASSES}
    familiar = float(peaks.sigmoid(part["familiar"]).mean())
    found = max(spot.odds, familiar)
    evidence = log_odds(1 - float(odds["kind"][outputs.NOT_A_DIE])), 1.0, log_odds(min(found, _SUREST_FINDER))
    return Shell(
        spot=spot,
        center=spot.center + (backs @ part["center"][..., None]).mean(0)[:, 0] * spot.span,
        span=spot.span * float((np.exp(part["log_span"].clip(-1, 1)) / zooms).mean()),
        odds=odds,
        maps=np.mean([crops.turned_back(*pair) for pair in zip(peaks.sigmoid(maps), matrices, strict=True)], axis=0),
        inner_size=spot.span * outputs.INNER_UNIT * float((np.exp(part["log_inner"].clip(-2, 2)) / zooms).mean()),
        lean=(backs @ (part["lean"] * zooms)[..., None]).mean(0)[:, 0],
        slant=max(float(part["slant"].mean()) * outputs.SLANT_UNIT, 0),
        cocked=float(peaks.sigmoid(part["cocked"]).mean()),
        glare=float(peaks.sigmoid(part["glare"]).mean()),
        familiar=familiar,
        evidence=evidence,
        belief=weighed(evidence, networks.calibration.presence),
    )


def lean_hint(shell: Shell, everyone: Sequence[Shell], frame: Array) -> Array:
    """The lean to expect of `shell`, from its place in the picture and from how the other dice lean.

    A d10 seen from one side looks much like a d10 with its next face up seen from the other. Leans grow steadily
    away from the point under the camera, so this fits lean = spread * place + tilt, from a usual camera's values.
    """

    def rows(die: Shell) -> Array:
        return np.column_stack([(die.center - frame / 2) / frame.max(), np.eye(2)])

    precision = np.diag(1 / np.array([0.35, 0.22, 0.22]) ** 2)
    evidence = precision @ [0.8, 0, 0]
    for other in everyone:
        if other is not shell and other.cocked < 0.3:
            weight = other.presence / (0.25 if other.kind == "double_d10" else 0.08) ** 2
            precision = precision + weight * rows(other).T @ rows(other)
            evidence = evidence + weight * rows(other).T @ other.lean
    covariance, here = np.linalg.inv(precision), rows(shell)
    error = math.sqrt(np.trace(here @ covariance @ here.T) / 2 + 0.05**2)
    return np.asarray(np.append(2 * here @ covariance @ evidence, 1) * outputs.hint_weight(error))
