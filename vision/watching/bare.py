"""The table as it looks with nothing on it, and what has come to lie there that no reading explains."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import cast

import cv2
import numpy as np

from vision.pictures import Picture
from vision.reading import UNREAD, Faces, Reading
from vision.watching.likeness import DIE_PIXELS, surroundings
from vision.watching.motion import Frame, Mask, changes, exposure_gains, grown, scaled, share

# Lengths are in die widths.
_DIE_REACH = 0.85
"""A cube, seen from any side, lies within this of its middle."""
_SHADOW_REACH = 1.3
_THINNEST, _THICKEST = 0.5, 1.5
_MOST_THINGS = 8
"""More at once, or as much area, is a change of light or of the camera's aim."""
_LEAST_PIXELS = 5
_LEAST_OUTLINE = 0.06
_LEAST_MARKS = 0.2
"""In the logarithm of brightness. A shadow's edge stays under it, and pips do not."""


@dataclass(frozen=True)
class Thing:
    stand_in: Reading
    """An unread die of its place and size."""
    is_solid: bool
    """Whether it must be reported even if nothing can be read there. A shadow or a fingertip need not."""
    touches_a_die: bool


class BareTable:
    def __init__(self, first: Frame) -> None:
        self._bare = first

    def refresh(self, frame: Frame, dice: Sequence[Reading]) -> None:
        """Takes a calm view for the table, but for where the dice lie."""
        before = scaled(self._bare.picture, exposure_gains(frame.thumbnail, self._bare.thumbnail))
        covered = frame.discs(dice, _SHADOW_REACH).view(np.uint8)
        mask = cv2.resize(covered, frame.picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        self._bare = Frame.of(cast(Picture, cv2.copyTo(before, mask, frame.picture.copy())), frame.time)

    def unexplained(
        self, frame: Frame, last_view: Frame, dice: Sequence[Reading], usual: Sequence[Reading], ignored: Mask
    ) -> list[Thing]:
        """What is new since `last_view`, beside `dice` and clear of `ignored`. `usual` dice give the scale."""
        differs = changes(frame, self._bare, shake=True)
        fresh, near_dice = changes(frame, last_view, shake=True), frame.discs(dice, _DIE_REACH)
        sizes = [frame.width_of(die) for die in [*dice, *usual] if die.doubt != UNREAD]
        # On a ground of its own colour, only a die's pips differ.
        gap = max(round(median(sizes) / 6), 1) if sizes else 2
        left = ~grown(~grown(differs & ~near_dice, gap + 1), gap) & ~near_dice
        parts = cv2.connectedComponents(left.view(np.uint8))[1]
        left &= ~np.isin(parts, parts[ignored])
        depths = cv2.distanceTransform(np.pad(left.view(np.uint8), 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
        width = median(sizes) if sizes else min(max(2 * float(depths.max()), _LEAST_PIXELS), min(left.shape) / 3)
        is_other_scene = np.count_nonzero(left & fresh) > _MOST_THINGS * width**2

        things = []
        for _ in range(2 * _MOST_THINGS):
            row, column = divmod(int(depths.argmax()), depths.shape[1])
            if (thickness := 2 * float(depths[row, column]) / width) < _THINNEST:
                break
            center = (column + 0.5) / depths.shape[1], (row + 0.5) / depths.shape[0]
            size = width * frame.picture.shape[1] / depths.shape[1]
            die = Reading(Faces("d6", 1), "clear", center, size, 0.0, False, doubt=UNREAD)
            depths[frame.discs([die], _DIE_REACH * max(thickness, 1))] = 0
            if share(fresh, frame.discs([die], 0.5)) > 0.1 and self._stands_out_more(frame, die):
                touches = bool((near_dice & frame.discs([die], _DIE_REACH)).any())
                is_solid = thickness < _THICKEST and not is_other_scene and self._is_a_body(frame, die, touches)
                things.append(Thing(die, is_solid, touches))
        return things

    def _stands_out_more(self, frame: Frame, die: Reading) -> bool:
        """Tells a thing that came from the place of one that went."""
        place, ring = frame.discs([die], 0.45), frame.ring(die)

        def prominence(thumbnail: Picture) -> float:
            return float(np.abs(thumbnail[place] - np.median(thumbnail[ring], axis=0)).mean())

        return bool(ring.any()) and prominence(frame.thumbnail) > prominence(self._bare.thumbnail)

    def _is_a_body(self, frame: Frame, die: Reading, touches_a_die: bool) -> bool:
        """Light and shade only scale the table, smoothly. A body has an outline, and a die has marks too."""
        now, bare = (np.log(surroundings(each.picture, die) + 12) for each in (frame, self._bare))
        detail = np.abs(cv2.GaussianBlur(now - bare, (0, 0), 1.2) - cv2.GaussianBlur(now - bare, (0, 0), 4))
        rows, columns = np.indices(detail.shape[:2]) - len(detail) / 2
        within, least = (0.35, _LEAST_MARKS) if touches_a_die else (0.7, _LEAST_OUTLINE)
        return bool(detail[np.hypot(rows, columns) < within * DIE_PIXELS].max() > least)
