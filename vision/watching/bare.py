"""The table as it looks with nothing on it, and what has come to lie there that no reading explains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import cast

import cv2
import numpy as np

from vision.arrays import Array
from vision.pictures import Picture
from vision.reading import UNREAD, Faces, Reading
from vision.watching.likeness import DIE_PIXELS, surroundings
from vision.watching.motion import Frame, Mask, changes, exposure_gains, grown, scaled, share

# In die widths.
_DIE_REACH = 0.85
"""A cube, seen from any side, lies within this of its middle."""
_SHADOW_REACH = 1.3
_THINNEST, _THICKEST = 0.5, 1.9
_MARKED_WITHIN = 0.3
_LARGEST_HEAP = 8
"""In die areas."""

# In the logarithm of brightness, with _BLACK added so that noise in the dark counts for little.
_BLACK = 25
_BRIGHTER = 0.08
_SHARP = 0.07
_MARK = 0.22

_MOST_THINGS = 8
"""More at once is a change of light or of the camera's aim."""
_MOST_SPECKS = 24
"""With more, the camera has drifted over a grainy table, and the bare table is not known until it is calm again."""
_LEAST_PIXELS, _RIM_PIXELS = 5, 3
_WIDEST_PIP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (DIE_PIXELS // 3,) * 2)


@dataclass(frozen=True)
class Thing:
    unread: Reading
    is_solid: bool
    """Whether it must be reported even if nothing can be read there. A shadow or a fingertip need not."""
    is_attached: bool
    """To a die that was read, or to the picture's edge."""


class BareTable:
    def __init__(self, first: Frame, dice: Sequence[Reading]) -> None:
        self._bare, self._never_seen = first, first.discs(dice, _DIE_REACH)

    def refresh(self, frame: Frame, dice: Sequence[Reading]) -> None:
        """Takes a calm view for the table, but for where the dice lie."""
        before = scaled(self._bare.picture, exposure_gains(frame.thumbnail, self._bare.thumbnail))
        covered = frame.discs(dice, _SHADOW_REACH)
        mask = cv2.resize(covered.view(np.uint8), frame.picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        self._bare = Frame.of(cast(Picture, cv2.copyTo(before, mask, frame.picture.copy())), frame.time)
        self._never_seen &= covered

    def unexplained(
        self, frame: Frame, last_view: Frame, dice: Sequence[Reading], usual: Sequence[Reading], ignored: Mask
    ) -> list[Thing]:
        """What is new since `last_view`, beside `dice` and clear of `ignored`. `usual` dice give the scale."""
        sizes = [frame.width_of(die) for die in [*dice, *usual] if die.doubt != UNREAD]
        near_dice, rim = frame.discs(dice, _DIE_REACH), ~frame.nothing()
        rim[_RIM_PIXELS:-_RIM_PIXELS, _RIM_PIXELS:-_RIM_PIXELS] = False
        specks = self._bodies(frame) & ~near_dice
        afar = specks & ~frame.discs(dice, 2 * _SHADOW_REACH) & ~grown(ignored, _RIM_PIXELS)
        if cv2.connectedComponents(grown(afar, 1).view(np.uint8))[0] > _MOST_SPECKS:
            return []
        # On a ground of its own colour, only a die's pips and outline differ.
        gap = max(round(median(sizes) / 5), 1) if sizes else 3
        bodies = ~grown(~grown(specks, gap), gap) & ~near_dice
        _, parts, boxes, _ = cv2.connectedComponentsWithStats(bodies.view(np.uint8))
        bodies &= ~np.isin(parts, parts[ignored])
        depths = cv2.distanceTransform(np.pad(bodies.view(np.uint8), 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
        width = median(sizes) if sizes else min(max(1.8 * float(depths.max()), _LEAST_PIXELS), min(rim.shape) / 3)
        size, fresh = width * frame.picture.shape[1] / depths.shape[1], changes(frame, last_view, shake=True)
        bulky = {*np.flatnonzero(boxes[:, cv2.CC_STAT_AREA] > _LARGEST_HEAP * width**2)}

        things = []
        for _ in range(2 * _MOST_THINGS):
            row, column = divmod(int(depths.argmax()), depths.shape[1])
            if (thickness := 2 * float(depths[row, column]) / width) < _THINNEST:
                break
            center = (column + 0.5) / depths.shape[1], (row + 0.5) / depths.shape[0]
            die, part = Reading(Faces("d6", 1), "clear", center, size, 0.0, False, doubt=UNREAD), parts[row, column]
            depths[frame.discs([die], _DIE_REACH * max(thickness, 1))] = 0
            if thickness > _THICKEST:
                bulky.add(part)
            if share(fresh, frame.discs([die], 0.5)) > 0.1 and self._has_come(frame, die):
                # It may be light that a die throws, or the tip of something that reaches in from outside.
                is_attached = bool((grown(parts == part, 1) & (near_dice | rim)).any())
                is_solid = part not in bulky and (not is_attached or self._has_marks(frame, die))
                things.append(Thing(die, is_solid, is_attached))
        return things if len(things) <= _MOST_THINGS else [replace(thing, is_solid=False) for thing in things]

    def _bodies(self, frame: Frame) -> Mask:
        """What differs from the table, less shadows: those only darken it, and smoothly."""
        bare = scaled(self._bare.thumbnail, exposure_gains(frame.thumbnail, self._bare.thumbnail))
        ratio = _logarithm(frame.thumbnail) - _logarithm(bare)
        is_sharp = np.abs(ratio - cv2.GaussianBlur(ratio, (0, 0), 1.5)) > _SHARP
        is_body = (is_sharp | (ratio > _BRIGHTER)).any(axis=2)
        return cast(Mask, is_body & grown(changes(frame, self._bare, shake=True), 1))

    def _has_come(self, frame: Frame, die: Reading) -> bool:
        """The place of a thing that went differs too, but stands out less from what is round it than it did."""
        place, ring = frame.discs([die], 0.45), frame.ring(die)

        def prominence(thumbnail: Picture) -> float:
            return float(np.abs(thumbnail[place] - np.median(thumbnail[ring], axis=0)).mean())

        least = 1.1 if (self._never_seen & place).any() else 0.6  # a patterned table stands out by itself
        return bool(ring.any()) and prominence(frame.thumbnail) > least * prominence(self._bare.thumbnail)

    def _has_marks(self, frame: Frame, die: Reading) -> bool:
        """Spots as narrow as pips, which the edge of a shadow is not."""
        now, bare = (_logarithm(surroundings(each.picture, die).mean(axis=2)) for each in (frame, self._bare))
        marks = [cv2.morphologyEx(now - bare, way, _WIDEST_PIP) for way in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)]
        within = np.hypot(*(np.indices(now.shape) - len(now) / 2)) < _MARKED_WITHIN * DIE_PIXELS
        return bool(np.maximum(*marks)[within].max() > _MARK)


def _logarithm(levels: Array) -> Array:
    return np.asarray(np.log(levels.astype(np.float32) + _BLACK))
