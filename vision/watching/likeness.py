"""Whether a die is the one that lay there before, judged by its pixels: they are steadier than any reading."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import Picture
from vision.reading import Reading

Patch = NDArray[np.float32]

DIE_PIXELS = 40
"""A die's width in a patch. An inner pip is then about three pixels across."""
NUDGE_TURNS = tuple(range(-30, 31, 3))

_SAME_CORRELATION = 0.9
_SAME_BLEMISH = 0.75


@dataclass(frozen=True)
class Likeness:
    correlation: float
    blemish: float
    """The largest difference at any one spot, in units of the die's own contrast. One changed pip shows here."""
    relit: bool

    @property
    def is_similar(self) -> bool:
        return self.correlation > _SAME_CORRELATION

    @property
    def is_same(self) -> bool:
        return self.is_similar and self.blemish < _SAME_BLEMISH


def surroundings(picture: Picture, die: Reading) -> Patch:
    """The die's place in this picture, two and a half widths across, at a standard scale."""
    height, width = picture.shape[:2]
    side = max(2, round(2.5 * die.size))
    square = cv2.getRectSubPix(picture, (side, side), (round(die.center[0] * width), round(die.center[1] * height)))
    small = cv2.resize(square, (round(2.5 * DIE_PIXELS),) * 2, interpolation=cv2.INTER_AREA)
    return cast(Patch, cv2.GaussianBlur(small.astype(np.float32), (0, 0), 0.9))


def compare(before: Patch, after: Patch, *, reach: float = 0.1, turns: tuple[int, ...] = (0,)) -> Likeness:
    """Seek the die in the middle of `before` in `after`, up to `reach` widths away and at each of the turns."""
    middle = ((before.shape[1] - 1) / 2, (before.shape[0] - 1) / 2)
    searched = cv2.getRectSubPix(after, (DIE_PIXELS + 2 * round(reach * DIE_PIXELS),) * 2, middle)
    fits = []
    for turn in turns:
        turned = cv2.warpAffine(before, cv2.getRotationMatrix2D(middle, turn, 1), before.shape[1::-1])
        die = cv2.getRectSubPix(turned, (DIE_PIXELS, DIE_PIXELS), middle)
        scores = cv2.matchTemplate(searched, die, cv2.TM_CCOEFF_NORMED)
        fits.append((float(scores.max()), die, scores))
    correlation, die, scores = max(fits, key=lambda fit: fit[0])
    x, y = _peak(cast(Patch, scores))
    found = cv2.getRectSubPix(searched, (DIE_PIXELS, DIE_PIXELS), (x + (DIE_PIXELS - 1) / 2, y + (DIE_PIXELS - 1) / 2))
    old, new = cast(Patch, die), cast(Patch, found)
    if min(_contrast(old), _contrast(new)) < 1:
        return Likeness(0.0, np.inf, relit=False)
    blemish = np.abs(_standardised(old) - _standardised(new)).mean(axis=2).max()
    return Likeness(correlation, float(blemish), relit=not 0.87 < (old.mean() + 1) / (new.mean() + 1) < 1.15)


def _contrast(patch: Patch) -> float:
    return float(patch.std(axis=(0, 1)).mean())


def _standardised(patch: Patch) -> Patch:
    return cast(Patch, (patch - patch.mean(axis=(0, 1))) / _contrast(patch))


def _peak(scores: Patch) -> tuple[float, float]:
    """The best place, to a fraction of a pixel: half a pixel off would look like a blemish at every edge."""
    row, column = divmod(int(scores.argmax()), scores.shape[1])
    return _vertex(scores[row], column), _vertex(scores[:, column], row)


def _vertex(line: Patch, best: int) -> float:
    if not 0 < best < len(line) - 1:
        return best
    before, at, after = map(float, line[best - 1 : best + 2])
    return best + (before - after) / (2 * min(before - 2 * at + after, -1e-9))
