"""Weighs what the nets saw of one die, and decides whether a person must be asked."""

import heapq
import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.reader import closeups, crops, outputs
from vision.reader.closeups import CloseUp
from vision.reader.networks import Networks
from vision.reader.shells import Shell
from vision.reading import BEARINGS, COLOURS, KINDS, MAX_SLANT, MIN_DIE_PIXELS, NO_DIE, SURE_FROM, WORDS, Faces, Reading

RUNNERS_UP = 3

_PIPS = (1, 2, 3, 4, 5, 6)
_NUMERALS = (10, 1, 2, 3, 4, 5, 6, 7, 8, 9)
_UNEXPECTED = 0.03
"""What is left of a kind's odds when the caller has ruled it out: a stray die is then a doubt, not a misreading."""
_INNER_TOP_DEPTH = 0.17
"""How far under a sonar shell's middle its dice's top faces lie, in edges."""


@dataclass(frozen=True)
class _Guess:
    odds: float
    faces: Faces
    inner: Sequence[CloseUp]


def calibrated(odds: float, curve: tuple[float, float]) -> float:
    slope, offset = curve
    return 1 / (1 + math.exp(-(slope * log_odds(odds) + offset)))


def log_odds(odds: float) -> float:
    odds = min(max(odds, 1e-4), 1 - 1e-4)
    return math.log(odds / (1 - odds))


def judge(networks: Networks, frames: Sequence[Array], shell: Shell, kinds: Collection[str], north: float) -> Reading:
    weights = shell.odds["kind"] * [*(1 if kind in kinds else _UNEXPECTED for kind in KINDS), 1] + 1e-9
    ranked = sorted(((weights[KINDS.index(kind)] / weights.sum(), kind) for kind in kinds), reverse=True)
    guesses = [
        _Guess(float(odds) * guess.odds, guess.faces, guess.inner)
        for odds, kind in ranked[:1] + [rival for rival in ranked[1:2] if rival[0] > 0.08]
        for guess in _guesses(networks, frames, shell, kind, north)
    ]
    # The likeliest kind leads even if its faces are in doubt: a double die with a hidden inside is no plain die.
    best, *others = guesses
    kind, frame = best.faces.kind, np.array(frames[-1].shape[1::-1])
    size = shell.span / crops.span_per_size(kind)
    confidence = calibrated(best.odds, networks.calibration.get(kind, (1, 0)))
    doubt = _obstacle(shell, best, size, frame)
    sure = doubt is None and confidence >= SURE_FROM[kind]
    x, y = np.clip((shell.center + 0.5) / frame, 0, 1)
    return Reading(
        faces=best.faces,
        colour=COLOURS[int(shell.odds["colour"].argmax())],
        center=(float(x), float(y)),
        size=size,
        confidence=confidence,
        sure=sure,
        runners_up=tuple(guess.faces for guess in heapq.nlargest(RUNNERS_UP, others, key=lambda guess: guess.odds)),
        doubt=None if sure else doubt or _likely_cause(shell, best, size, float(ranked[0][0])),
        slant=shell.slant,
    )


def _guesses(networks: Networks, frames: Sequence[Array], shell: Shell, kind: str, north: float) -> list[_Guess]:
    """The likeliest readings of the die, best first, were it of `kind`."""
    outers: Sequence[int | str | None] = _PIPS
    inner_values: Sequence[int] = _PIPS
    outer_odds, inner = shell.odds["pips"], []
    size = shell.span / crops.span_per_size(kind)
    if kind == "double_d10":
        outers = inner_values = _NUMERALS
        outer_odds = _pooled(closeups.numeral(networks, frames, shell, outputs.TOP_MAP, size), shell.odds["digit"])
        inner = [closeups.numeral(networks, frames, shell, outputs.INNER_MAP, shell.inner_size)]
    elif kind in ("triple_d6", "sonar"):
        inner = closeups.three_d6(networks, frames, shell)
    elif kind != "d6":
        inner = [closeups.inner_d6(networks, frames, shell)]
    bearings: tuple[str, ...] = ()
    if kind == "action":
        outers, outer_odds = WORDS, _pooled(closeups.word(networks, frames, shell, size), shell.odds["word"])
    elif kind == "sonar":
        outers, outer_odds = [None], np.ones(1)
        bearings = tuple(bearing(_from_dot(shell, face), north) for face in inner)

    all_odds = [outer_odds, *(face.odds for face in inner)]
    choices = itertools.product(*(np.argsort(-odds)[: RUNNERS_UP + 1].tolist() for odds in all_odds))
    scored = (
        (math.prod(float(odds[n]) for odds, n in zip(all_odds, choice, strict=True)), choice) for choice in choices
    )
    return [
        _Guess(odds, Faces(kind, outers[outer], tuple(inner_values[n] for n in inside), bearings), inner)
        for odds, (outer, *inside) in heapq.nlargest(RUNNERS_UP + 1, scored)
    ]


def _pooled(close: CloseUp, from_afar: Array) -> Array:
    odds = close.odds * (from_afar + 0.02) ** 0.5
    return np.asarray(odds / odds.sum())


def _from_dot(shell: Shell, face: CloseUp) -> Array:
    """Where an inner die lies from the dot, in edges, as it would look from straight above."""
    edge = shell.span / crops.span_per_size("sonar")
    return np.asarray((face.center - shell.center) / edge + _INNER_TOP_DEPTH * shell.lean)


def bearing(offset: Array, north: float) -> str:
    return BEARINGS[round((math.degrees(math.atan2(offset[0], -offset[1])) - north) / 45) % 8]


def _obstacle(shell: Shell, best: _Guess, size: float, frame: Array) -> str | None:
    """What forbids a sure reading, however clear the faces seem."""
    kind = best.faces.kind
    if min(*shell.center, *(frame - shell.center)) < 0.24 * shell.span:
        return "die partly out of the picture"
    if size < MIN_DIE_PIXELS[kind]:
        return "die too small: move the camera closer"
    if shell.slant > MAX_SLANT[kind]:
        return "seen too much from the side: move the camera more overhead"
    if shell.cocked > 0.5:
        return "cocked die"
    if kind == "d6" and shell.spot.is_core:
        return "may be inside a shell that is hard to see"
    if kind == "sonar" and any(np.linalg.norm(_from_dot(shell, face)) < 0.04 for face in best.inner):
        return "inner die right under the dot"
    return None


def _likely_cause(shell: Shell, best: _Guess, size: float, kind_odds: float) -> str | None:
    kind = best.faces.kind
    if shell.presence < 0.8:
        return NO_DIE
    if shell.glare > 0.5:
        return "glare"
    if kind_odds < 0.85:
        return "cannot tell which kind of die"
    if any(face.odds.max() < SURE_FROM[kind] and face.visible < 0.75 for face in best.inner):
        return "inner die hidden: look from the side"
    if size < 1.35 * MIN_DIE_PIXELS[kind]:
        return "die is small: move the camera closer"
    if shell.slant > 0.8 * MAX_SLANT[kind]:
        return "seen from the side: move the camera more overhead"
    return None
