"""Whether dice only seem to have moved, because the camera or their tray was knocked."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.reading import Reading
from vision.watching.motion import Frame, grown

_IN_STEP = 0.4
"""In die widths: a knock also turns the picture a little."""
_BETTER_FIT = 0.8
"""The ground has moved if shifting it leaves no more than this share of its difference."""


def is_knocked(before: Frame, now: Frame, moves: Sequence[Sequence[tuple[Reading, Reading]]]) -> bool:
    """`moves` has, for each die that is new in its place, every earlier die with its faces, paired with itself."""
    size = np.array(now.thumbnail.shape[1::-1])
    shifts = [[(np.array(die.center) - was.center) * size for was, die in pairs] for pairs in moves]
    for (was, die), shift in zip(moves[0], shifts[0], strict=True):
        reach = _IN_STEP * now.width_of(die)
        is_shared = all(any(np.linalg.norm(other - shift) < reach for other in others) for others in shifts)
        if is_shared and (len(moves) > 1 or _has_ground_moved(before, now, shift, [was, die])):
            return True
    return False


def _has_ground_moved(before: Frame, now: Frame, shift: Array, dice: Sequence[Reading]) -> bool:
    placing, size = np.hstack([np.eye(2), shift[:, None]]), now.thumbnail.shape[1::-1]
    shifted = cv2.warpAffine(before.thumbnail, placing, size)
    clear = ~now.discs(dice, 1.5)
    ground = clear & ~grown(cv2.warpAffine(clear.view(np.uint8), placing, size) == 0, 1)
    moved, still = (cv2.absdiff(now.thumbnail, view)[ground].sum() for view in (shifted, before.thumbnail))
    return bool(moved < _BETTER_FIT * still)
