"""The reader's stages in order: find places, glance at each, study the likely ones, and judge."""

import contextlib
import functools
import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.reader import crops, finder, outputs, shells, taught, verdict
from vision.reader.calibration import log_odds
from vision.reader.finder import Spot
from vision.reader.hints import NO_HINTS, Arrival, Hints
from vision.reader.networks import ModelError, Networks
from vision.reader.shells import Shell
from vision.reading import KINDS, Reading

_VIEWS_IN_DOUBT = 6
_TRUSTED_KIND_ODDS = 0.98
_WORTH_STUDY = 0.12
_WORTH_TELLING = 0.5
_ARRIVED_ODDS = 0.9
"""Having been seen to land counts for as much as a finder that is this sure."""
_ARRIVAL_ZOOMS = (1.0, 0.75, 1.35)
_SHELL_ZOOMS = (2.4, 4.0)
"""How much larger a shell is than one die in it, and than one of three."""
_PART_ZOOMS = (1.4, 2.2)
_MOST_WIDENED = 5
_A_SHELL = 0.8


class Reader:
    """`models` is a folder written by `python -m vision.training`; it defaults to DOUBLEDICE_MODELS, then to ours.

    `taught` is the folder in which `doubledice teach` keeps its lesson. A new lesson there is used at once.
    """

    def __init__(self, models: Path | str | None = None, taught: Path | None = None) -> None:
        self.networks = Networks(models)
        self._taught, self._lesson_stamp = taught, (0, 0)
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4), "reader")
        self._take_in_lesson()

    def read(self, picture: Array, *, kinds: Iterable[str] | None = None, north: float = 0.0) -> list[Reading]:
        """The dice in an 8-bit BGR picture, from left to right. `north` is in degrees clockwise from its top."""
        return self.read_still([picture], kinds=kinds, north=north)

    def read_still(
        self,
        frames: Sequence[Array],
        *,
        kinds: Iterable[str] | None = None,
        north: float = 0.0,
        hints: Hints = NO_HINTS,
    ) -> list[Reading]:
        """As `read`, for frames of resting dice, oldest first. Where the frames differ, the newest counts."""
        wanted = set(kinds or KINDS)
        if unknown := wanted - set(KINDS):
            raise ValueError(f"The camera reads {', '.join(KINDS)}; not {', '.join(sorted(unknown))}.")
        if not len(frames) or any(f.dtype != np.uint8 or f.shape[2:] != (3,) or not f.size for f in frames):
            raise ValueError("The reader needs at least one picture, each 8-bit with three colour channels.")
        with contextlib.suppress(ModelError):  # in mid-game, the last sound lesson is better than none
            self._take_in_lesson()
        frames = [frame for frame in frames if frame.shape == frames[-1].shape]
        judge = functools.partial(verdict.judge, self.networks, frames, kinds=wanted, priors=hints.kinds, north=north)
        found = self.sight(frames, hints.arrivals)
        return sorted(self._pool.map(judge, found), key=lambda reading: reading.center)

    def sight(
        self, frames: Sequence[Array], arrivals: Sequence[Arrival] = (), least: float = _WORTH_TELLING
    ) -> list[Shell]:
        """Each die from the outside, if the odds that it is one are at least `least`."""
        glanced = self._glance_closely(frames[-1], arrivals) if arrivals else self._glance_everywhere(frames[-1])
        glanced += self._shells_around(frames[-1], glanced)
        likely = _distinct([shell for shell in glanced if shell.belief >= min(least, _WORTH_STUDY)])
        studied = self._pool.map(lambda shell: self._study(frames, shell, likely), likely)
        found = _distinct([shell for shell in studied if shell.belief >= least])
        return [shell for shell in found if not any(_holds(other, shell) for other in found)]

    def _take_in_lesson(self) -> None:
        if self._taught is None:
            return
        path, stamp = self._taught / taught.FILE, (0, 0)
        with contextlib.suppress(OSError):
            stamp = path.stat().st_mtime_ns, path.stat().st_ino
        if stamp != self._lesson_stamp:
            self._lesson_stamp = stamp
            try:
                self.networks = self.networks.taught(taught.Lesson.load(self._taught))
            except ValueError as error:
                raise ModelError(f"{path} cannot be used: {error}. Teach your dice again, or forget them.") from error

    def _glance_everywhere(self, picture: Array) -> list[Shell]:
        glance = functools.partial(self._glance, [picture])
        glanced = list(self._pool.map(glance, finder.find(self.networks, picture)))
        if finder.may_miss_small_dice(picture, _trusted_spans(glanced)):
            glanced += self._pool.map(glance, finder.find_small(self.networks, picture))
        if all(shell.belief < _WORTH_TELLING for shell in glanced):  # the finder cannot be taught, and may see nothing
            least, most = self.networks.lesson.spans
            glanced += self._pool.map(glance, finder.sweep(picture, math.sqrt(least * most)))
        return glanced

    def _glance_closely(self, picture: Array, arrivals: Sequence[Arrival]) -> list[Shell]:
        def best_view(arrival: Arrival) -> Shell:
            center = np.array(arrival.center) * picture.shape[1::-1] - 0.5
            span = arrival.size * crops.span_per_size("d6")
            spots = (Spot(center, span * zoom, _ARRIVED_ODDS) for zoom in _ARRIVAL_ZOOMS)
            return max((shells.glance(self.networks, [picture], spot) for spot in spots), key=_rank)

        return list(self._pool.map(best_view, arrivals))

    def _shells_around(self, picture: Array, glanced: list[Shell]) -> list[Shell]:
        """A clear shell may escape the finder, which marks only a part of it, or the dice in it."""
        seen = _distinct([shell for shell in glanced if shell.belief >= _WORTH_STUDY])
        parts = [each for each in seen if each.kind == "d6" or each.kind_odds < _A_SHELL]
        alone = [each for each in parts if not any(_holds(other, each) for other in seen)]
        spots = [
            Spot(each.center, each.span * zoom, each.spot.odds)
            for each in sorted(alone, key=lambda shell: shell.spot.odds)[:_MOST_WIDENED]
            for zoom in (_SHELL_ZOOMS if each.is_plain_to_see else _PART_ZOOMS)
        ]
        wider = self._pool.map(lambda spot: shells.glance(self.networks, [picture], spot), spots)
        return [shell for shell in wider if shell.kind != "d6" and shell.kind_odds > _TRUSTED_KIND_ODDS]

    def _glance(self, frames: Sequence[Array], spot: Spot) -> Shell:
        shell = shells.glance(self.networks, frames, spot)
        if shell.presence < 0.3 and spot.odds > 0.5:
            # The finder takes a cup, a shadow or a pool of light round a die for part of it.
            for middle in (shell.peaks(outputs.INNER_MAP, 1, 0)[0][0], spot.center):
                core = replace(spot, center=middle, span=spot.span * 0.55, odds=0.4, is_core=True)
                if (closer := shells.glance(self.networks, frames, core)).kind_odds > 0.93:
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


def _rank(shell: Shell) -> float:
    """Of two sightings of one die, the one whose kind is plain is the better framed."""
    return log_odds(shell.belief) + 6 * math.log(shell.kind_odds + 1e-9)


def _distinct(found: list[Shell]) -> list[Shell]:
    """Drops second sightings, and a side face or a tray that was taken for a die of its own."""
    distinct: list[Shell] = []
    for shell in sorted(found, key=_rank, reverse=True):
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
    is_nested = (
        outer.kind != "d6" and inner.kind == "d6" and outer.belief >= _WORTH_TELLING and outer.presence > _A_SHELL
    )
    return is_nested and inner.span < 0.6 * outer.span and math.dist(outer.center, inner.center) < 0.33 * outer.span
