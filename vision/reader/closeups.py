"""Reads top faces from close up: the dice inside a shell, numerals and words."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Array
from vision.reader import crops, outputs, peaks
from vision.reader.networks import Networks
from vision.reader.shells import Shell

_PIP_VIEWS = [
    crops.turning(math.radians(degrees)) * [(-1) ** (number + 1), 1] * zoom
    for number, (degrees, zoom) in enumerate([(135, 1), (200, 1.05), (0, 0.95), (290, 1), (70, 1.1), (45, 0.92)])
]
_MARK_VIEWS = {"numeral": (crops.FACE, crops.NUMERAL_SIDE, 12), "word": (crops.WORD, crops.WORD_SIDE, 24)}
_BEYOND_DOUBT = 0.985
_CLEAR_PEAK = 0.3
"""A lower peak on the die net's map may be no top face at all."""


@dataclass(frozen=True)
class CloseUp:
    center: Array
    odds: Array
    """Of 1 to 6 pips, of the numerals 0 to 9, or of the words."""
    visible: float
    colour: Array | None = None


def _hedged(odds: Array, trust: float) -> Array:
    trust = min(max(trust, 0), 1)
    return odds * trust + (1 - trust) / len(odds)


def _pips(networks: Networks, frames: Sequence[Array], center: Array, size: float) -> CloseUp:
    side = size * crops.INNER_D6_SIDE
    tile = crops.cut_still(frames, center, side, crops.FACE)
    first = networks.run("pips", [crops.view(tile, crops.FACE, np.eye(2))])[0]
    off = first[0, outputs.PIPS["center"]]

    def centred(matrices: list[Array]) -> Array:
        return networks.run("pips", [crops.view(tile, crops.FACE, matrix, -matrix @ off) for matrix in matrices])[0]

    values = np.vstack([first, centred(_PIP_VIEWS[:1])])
    if peaks.softmax(values[:, outputs.PIPS["pips"]]).mean(0).max() < _BEYOND_DOUBT:
        values = np.vstack([values[1:], centred(_PIP_VIEWS[1:])])
    part = {name: values[:, where] for name, where in outputs.PIPS.items()}
    odds, colour = (peaks.softmax(part[name]).mean(0) for name in ("pips", "colour"))
    return CloseUp(center + off * side, odds, float(part["visible"].mean()), colour)


def _rivals(found: list[tuple[Array, float]]) -> list[tuple[Array, float]]:
    return found[:1] + [(place, height) for place, height in found[1:] if height > 0.25 * found[0][1]]


def inner_d6(networks: Networks, frames: Sequence[Array], shell: Shell) -> CloseUp:
    found = _rivals(shell.peaks(outputs.INNER_MAP, 2, 0.6 * shell.inner_size))
    faces = [_pips(networks, frames, place, shell.inner_size) for place, _ in found]
    odds = np.average([face.odds for face in faces], axis=0, weights=[height**2 + 1e-9 for _, height in found])
    return replace(faces[0], odds=_hedged(odds, found[0][1] / _CLEAR_PEAK))


def three_d6(networks: Networks, frames: Sequence[Array], shell: Shell) -> list[CloseUp]:
    """Red, white and blue, in that order, where those are their colours."""
    *found, (_, fourth) = shell.peaks(outputs.INNER_MAP, 4, 0.7 * shell.inner_size)
    faces: list[CloseUp] = []
    for place, height in found:
        face = _pips(networks, frames, place, shell.inner_size)
        trust = min(height / _CLEAR_PEAK, 1) * (1 - 0.5 * (fourth / (height + 1e-9)) ** 3)
        if any(math.dist(face.center, other.center) < 0.6 * shell.inner_size for other in faces):
            trust = 0
        faces.append(replace(face, odds=_hedged(face.odds, trust), visible=face.visible * trust))

    def fit(order: tuple[CloseUp, ...]) -> float:
        return sum(float(face.colour[place]) for place, face in enumerate(order) if face.colour is not None)

    return list(max(itertools.permutations(faces), key=fit))


def numeral(networks: Networks, frames: Sequence[Array], shell: Shell, which: int, size: float) -> CloseUp:
    """The top numeral on the die net's map `which`, for a d10 that is `size` from tip to tip."""
    found = _rivals(shell.peaks(which, 2, 0.22 * size))
    looks = [turned_every_way(networks, "numeral", frames, place, size)[1] for place, _ in found]
    shares = [_votes(values[:, outputs.NUMERAL["mark"]]) for values in looks]
    odds = np.average(shares, axis=0, weights=[height**2 + 1e-9 for _, height in found])
    trust = odds.sum() ** 0.25 * min(found[0][1] / 0.2, 1)
    return CloseUp(
        found[0][0], _hedged(odds / odds.sum(), trust), float(looks[0][:, outputs.NUMERAL["visible"]].mean())
    )


def word_place(shell: Shell, size: float) -> Array:
    """A wide, clear face makes only a vague peak, so the die's pose has its say in where to look."""
    ((peak, _),) = shell.peaks(outputs.TOP_MAP, 1, 0)
    return (shell.center + shell.lean * size / 2 + peak) / 2


def word(networks: Networks, frames: Sequence[Array], shell: Shell, size: float) -> CloseUp:
    place = word_place(shell, size)
    odds = _votes(turned_every_way(networks, "word", frames, place, size)[1])
    return CloseUp(place, _hedged(odds / odds.sum(), odds.sum() ** 0.25), 1)


def turned_every_way(
    networks: Networks, net: str, frames: Sequence[Array], place: Array, size: float
) -> tuple[Array, Array]:
    """The tile of a "numeral" or "word" on a die of that size, and the net's answer to each even step of a turn."""
    framing, side, turns = _MARK_VIEWS[net]
    tile = crops.cut_still(frames, place, size * side, framing)
    views = [crops.view(tile, framing, crops.turning(turn * math.tau / turns)) for turn in range(turns)]
    return tile, networks.run(net, views)[0]


def _votes(logits: Array) -> Array:
    """Each turn votes with the odds that it shows a mark upright rather than anything askew."""
    classes = peaks.softmax(logits.astype(float))
    votes = (classes[:, :-1] / (classes[:, -1:] + 0.004)).sum(0) + 1e-9
    return np.asarray(votes / (votes.sum() + 3))
