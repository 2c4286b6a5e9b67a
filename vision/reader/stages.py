"""Reads the dice in a picture."""

import functools
import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.reader import finder, outputs, shells, verdict
from vision.reader.finder import Spot
from vision.reader.networks import Networks
from vision.reader.shells import Shell
from vision.reading import KINDS, Reading

_VIEWS_IN_DOUBT = 6
_TRUSTED_KIND_ODDS = 0.98


class Reader:
    """`models` is a folder written by `python -m vision.training`; it defaults to DOUBLEDICE_MODELS, then to ours."""

    def __init__(self, models: Path | str | None = None) -> None:
        self.networks = Networks(models)

    def read(self, picture: Array, *, kinds: Iterable[str] | None = None, north: float = 0.0) -> list[Reading]:
        """The dice in an 8-bit BGR picture, from left to right. `north` is in degrees clockwise from its top."""
        return self.read_still([picture], kinds=kinds, north=north)

    def read_still(
        self, frames: Sequence[Array], *, kinds: Iterable[str] | None = None, north: float = 0.0
    ) -> list[Reading]:
        """As `read`, for frames of resting dice, oldest first. Where the frames differ, the newest counts."""
        wanted = set(kinds or KINDS)
        if unknown := wanted - set(KINDS):
            raise ValueError(f"The camera reads {', '.join(KINDS)}; not {', '.join(sorted(unknown))}.")
        if not len(frames) or any(f.dtype != np.uint8 or f.shape[2:] != (3,) or not f.size for f in frames):
            raise ValueError("The reader needs at least one picture, each 8-bit with three colour channels.")
        frames = [frame for frame in frames if frame.shape == frames[-1].shape]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            glance = functools.partial(self._glance, frames[-1:])
            glanced = list(pool.map(glance, finder.find(self.networks, frames[-1])))
            if finder.may_miss_small_dice(frames[-1], _trusted_spans(glanced)):
                glanced += pool.map(glance, finder.find_small(self.networks, frames[-1]))
            likely = _distinct([shell for shell in glanced if _belief(shell) > -0.5])
            studied = pool.map(lambda shell: self._study(frames, shell, likely), likely)
            found = _distinct([shell for shell in studied if _belief(shell) > 2])
            outermost = [shell for shell in found if not any(_holds(other, shell) for other in found)]
            readings = pool.map(lambda shell: verdict.judge(self.networks, frames, shell, wanted, north), outermost)
            return sorted(readings, key=lambda reading: reading.center)

    def _glance(self, frames: Sequence[Array], spot: Spot) -> Shell:
        shell = shells.glance(self.networks, frames, spot)
        if shell.presence < 0.3 and spot.odds > 0.5:
            # The finder takes a cup, a shadow or a pool of light round a die for part of it.
            for middle in (shell.peaks(outputs.INNER_MAP, 1, 0)[0][0], spot.center):
                closer = shells.glance(self.networks, frames, Spot(middle, spot.span * 0.55, 0.4, is_core=True))
                if closer.kind_odds > 0.93:
                    return closer
        return shell

    def _study(self, frames: Sequence[Array], shell: Shell, everyone: list[Shell]) -> Shell:
        if shell.kind == "double_d10":
            hint = shells.lean_hint(shell, everyone, np.array(frames[-1].shape[1::-1]))
            return shells.study(self.networks, frames, shell, _VIEWS_IN_DOUBT, hint)
        if shell.is_plain_to_see:
            again = shells.study(self.networks, frames, shell, views=1)
            if again.is_plain_to_see and again.agrees_with(shell):
                return again
        return shells.study(self.networks, frames, shell, _VIEWS_IN_DOUBT)


def _trusted_spans(glanced: list[Shell]) -> list[float]:
    """Of the dice plainly seen; but none if the finder took something larger and less plain, such as a mat, for one."""
    spans = [shell.span for shell in glanced if shell.kind_odds > _TRUSTED_KIND_ODDS]
    doubted = [shell.spot.span for shell in glanced if shell.kind_odds <= _TRUSTED_KIND_ODDS and shell.spot.odds > 0.5]
    is_misled = any(shell.spot.is_core for shell in glanced) or max(doubted, default=0) > 1.6 * max(spans, default=0)
    return [] if is_misled else spans


def _belief(shell: Shell) -> float:
    """How firmly the finder and the die net, taken together, hold that this is a die."""
    presence = verdict.log_odds(shell.presence)
    return presence if presence < 0 else min(presence, 6) + 1.5 * verdict.log_odds(shell.spot.odds) - 1


def _distinct(found: list[Shell]) -> list[Shell]:
    """Drops second sightings, and a side face or a tray that was taken for a die of its own."""
    distinct: list[Shell] = []
    for shell in sorted(found, key=lambda shell: _belief(shell) + 6 * math.log(shell.kind_odds + 1e-9), reverse=True):
        if not any(_is_ruled_out(shell, other) for other in distinct):
            distinct.append(shell)
    return distinct


def _is_ruled_out(shell: Shell, likelier: Shell) -> bool:
    is_around = likelier.span < 0.3 * shell.span and math.dist(shell.center, likelier.center) < 0.4 * shell.span
    return (_overlap(shell, likelier) or (is_around and not shell.is_plain_to_see)) and not _holds(shell, likelier)


def _overlap(first: Shell, second: Shell) -> bool:
    small, large = sorted([first.span, second.span])
    return math.dist(first.center, second.center) < max(0.36 * small, 0.27 * large)


def _holds(outer: Shell, inner: Shell) -> bool:
    """Whether `inner`, which looks like a plain die, is the die inside `outer`."""
    is_nested = outer.kind != "d6" and inner.kind == "d6" and _belief(outer) > _belief(inner) - 2.5
    return is_nested and inner.span < 0.6 * outer.span and math.dist(outer.center, inner.center) < 0.33 * outer.span
