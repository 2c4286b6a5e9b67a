"""Weighs what the nets saw of one die, and decides whether a person must be asked."""

import heapq
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from vision.arrays import Array
from vision.reader import closeups, crops, outputs
from vision.reader.calibration import UNFITTED_FACES, log_odds, weighed
from vision.reader.closeups import CloseUp
from vision.reader.hints import NO_HINTS
from vision.reader.networks import Networks
from vision.reader.shells import Shell
from vision.reading import (
    BEARINGS,
    COLOURS,
    KINDS,
    MAX_SLANT,
    MIN_DIE_PIXELS,
    NO_DIE,
    NOT_READ_YET,
    SURE_FROM,
    WORDS,
    Faces,
    Reading,
)

RUNNERS_UP = 3

_PIPS = (1, 2, 3, 4, 5, 6)
_NUMERALS = (10, 1, 2, 3, 4, 5, 6, 7, 8, 9)
_RULED_OUT = 0.03
"""What is left of a kind's odds when the caller has ruled it out: a stray die is then a doubt, not a misreading."""
_WORTH_A_SECOND_KIND = 0.08
_INNER_TOP_DEPTH = 0.17
"""How far under a sonar shell's middle its dice's top faces lie, in edges."""
_PLACE_ERROR = 0.04
"""The spread of the error in where a sonar's inner die lies, in edges, as measured on generated scenes."""
ON_THE_LINE = 0.055
"""In edges: 1.4 mm. A die whose middle is this near the line between two points may fairly be called either."""
_LEVEL_SLANT = 30
"""Up to this slant, dice are read as well as from straight above."""
_WHICH_KIND = "cannot tell which kind of die"


@dataclass(frozen=True)
class Guess:
    odds: float
    faces: Faces
    inner: Sequence[CloseUp]


def guesses(
    networks: Networks,
    frames: Sequence[Array],
    shell: Shell,
    kinds: Collection[str] = KINDS,
    priors: Mapping[str, float] = NO_HINTS.kinds,
    north: float = 0.0,
) -> list[Guess]:
    """The likeliest kind leads even if its faces are in doubt: a double die with a hidden inside is no plain die."""
    beforehand = [priors.get(kind, 1) * (1 if kind in kinds else _RULED_OUT) for kind in KINDS]
    weights = shell.odds["kind"] * [*beforehand, 0, max(beforehand)] + 1e-9
    ranked = sorted(((weights[KINDS.index(kind)] / weights.sum(), kind) for kind in kinds), reverse=True)
    return [
        Guess(float(odds) * guess.odds, guess.faces, guess.inner)
        for odds, kind in ranked[:1] + [rival for rival in ranked[1:2] if rival[0] > _WORTH_A_SECOND_KIND]
        for guess in _guesses(networks, frames, shell, kind, north)
    ]


def evidence(shell: Shell, best: Guess) -> tuple[float, ...]:
    """That `best` is right, in the order of the calibration's weights."""
    size = shell.span / crops.span_per_size(best.faces.kind)
    steepness = max(shell.slant - _LEVEL_SLANT, 0) / 10
    smallness = max(1 - math.log2(size / MIN_DIE_PIXELS[best.faces.kind]), 0)
    strange = 1 - shell.familiar  # a lesson was fitted to the owner's dice at their own size and slant
    return log_odds(best.odds), 1.0, strange * steepness, strange * smallness, shell.cocked


def judge(
    networks: Networks,
    frames: Sequence[Array],
    shell: Shell,
    kinds: Collection[str],
    priors: Mapping[str, float],
    north: float,
) -> Reading:
    best, *others = guesses(networks, frames, shell, kinds, priors, north)
    kind, frame = best.faces.kind, np.array(frames[-1].shape[1::-1])
    size = shell.span / crops.span_per_size(kind)
    confidence = shell.belief * weighed(evidence(shell, best), networks.calibration.kinds.get(kind, UNFITTED_FACES))
    doubt = _obstacle(shell, best, size, frame)
    sure = doubt is None and confidence >= SURE_FROM[kind]
    runners_up = heapq.nlargest(RUNNERS_UP, others, key=lambda guess: guess.odds)
    x, y = np.clip((shell.center + 0.5) / frame, 0, 1)
    return Reading(
        faces=best.faces,
        colour=COLOURS[int(shell.odds["colour"].argmax())],
        center=(float(x), float(y)),
        size=size,
        confidence=confidence,
        sure=sure,
        runners_up=tuple(guess.faces for guess in runners_up),
        doubt=None if sure else doubt or _likely_cause(shell, best, runners_up[0], size),
        slant=shell.slant,
    )


def _guesses(networks: Networks, frames: Sequence[Array], shell: Shell, kind: str, north: float) -> list[Guess]:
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
    ways: list[Array] = []
    if kind == "action":
        outers, outer_odds = WORDS, _pooled(closeups.word(networks, frames, shell, size), shell.odds["word"])
    elif kind == "sonar":
        outers, outer_odds = [None], np.ones(1)
        ways = [_bearing_odds(_from_dot(shell, face), north) for face in inner]

    likeliest: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for odds in [outer_odds, *(face.odds for face in inner), *ways]:
        longer = ((so_far * each, (*chosen, n)) for so_far, chosen in likeliest for n, each in enumerate(odds.tolist()))
        likeliest = heapq.nlargest(RUNNERS_UP + 1, longer)

    def faces(outer: int, *rest: int) -> Faces:
        values, bearings = rest[: len(inner)], rest[len(inner) :]
        return Faces(kind, outers[outer], tuple(inner_values[n] for n in values), tuple(BEARINGS[n] for n in bearings))

    return [Guess(chance, faces(*chosen), inner) for chance, chosen in likeliest]


def _pooled(close: CloseUp, from_afar: Array) -> Array:
    odds = close.odds * (from_afar + 0.02) ** 0.5
    return np.asarray(odds / odds.sum())


def _from_dot(shell: Shell, face: CloseUp) -> Array:
    """Where an inner die lies from the dot, in edges, as it would look from straight above."""
    edge = shell.span / crops.span_per_size("sonar")
    return np.asarray((face.center - shell.center) / edge + _INNER_TOP_DEPTH * shell.lean)


def _bearing_odds(offset: Array, north: float) -> Array:
    """That each compass point is a fair call. They add up to more than 1, since near a line two are."""
    turn = math.atan2(offset[0], -offset[1]) - math.radians(north)
    away = (np.arange(8) * math.tau / 8 - turn + math.pi) % math.tau - math.pi
    radius = float(np.linalg.norm(offset))
    within, half = NormalDist(0, _PLACE_ERROR).cdf, radius * math.pi / 8 + ON_THE_LINE
    return np.array([within(radius * each + half) - within(radius * each - half) for each in away])


def _obstacle(shell: Shell, best: Guess, size: float, frame: Array) -> str | None:
    """What forbids a sure reading, however clear the faces seem."""
    kind = best.faces.kind
    if shell.odds["kind"][outputs.OTHER_DIE] > shell.presence / 2:
        return NOT_READ_YET
    if min(*shell.center, *(frame - shell.center)) < 0.24 * shell.span:
        return "die partly out of the picture"
    if size < MIN_DIE_PIXELS[kind]:
        return "die too small: move the camera closer"
    if shell.cocked > 0.5:
        return "cocked die"
    if kind != shell.kind:  # only what was expected speaks for it
        return _WHICH_KIND
    if kind == "d6" and shell.spot.is_core:
        return "may be inside a shell that is hard to see"
    return None


def _likely_cause(shell: Shell, best: Guess, second: Guess, size: float) -> str | None:
    kind, rival = best.faces.kind, second.faces
    causes = {
        NO_DIE: shell.belief < 0.8,
        "inner die between two bearings": replace(rival, bearings=best.faces.bearings) == best.faces,
        "glare": shell.glare > 0.5,
        _WHICH_KIND: rival.kind != kind,
        "inner die hidden: look from the side": any(
            face.odds.max() < SURE_FROM[kind] and face.visible < 0.75 for face in best.inner
        ),
        "die is small: move the camera closer": size < 1.6 * MIN_DIE_PIXELS[kind],
        "seen from the side: move the camera more overhead": shell.slant > 0.9 * MAX_SLANT[kind],
    }
    return next((cause for cause, applies in causes.items() if applies), None)
