"""Square cut-outs of a picture, made the same way for training and for reading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array


@dataclass(frozen=True)
class Framing:
    """A net sees `view` pixels by `rows`, turned and shifted within a square tile of `tile` pixels."""

    view: int
    rows: int
    tile: int


DIE = Framing(96, 96, 128)
FACE = Framing(48, 48, 72)
WORD = Framing(72, 32, 92)
FRAMINGS = {"die": DIE, "pips": FACE, "numeral": FACE, "word": WORD}
INNER_D6_SIDE = 1.8
"""The side of a face view, in edges of the inner d6."""
NUMERAL_SIDE = 0.72
"""The side of a face view, in tip-to-tip lengths of the d10."""
WORD_SIDE = 1.0
"""The width of a word view, in edges of the shell."""
_MOST_FLICKER = 24


def span_per_size(kind: str) -> float:
    """A die's span is the side of a square that holds it from any direction."""
    return 1.2 if kind == "double_d10" else 1.75


def cut(picture: Array, center: Array, side: float, framing: Framing) -> Array:
    """The tile about `center`, scaled so that `side` pixels of the picture fill one view."""
    step = side / framing.view
    reach = step * framing.tile / 2 + 2
    height, width = picture.shape[:2]
    left, top = min(max(int(center[0] - reach), 0), width - 1), min(max(int(center[1] - reach), 0), height - 1)
    region = picture[top : max(int(center[1] + reach), top) + 1, left : max(int(center[0] + reach), left) + 1]
    x, y = center[0] - left, center[1] - top
    while step > 1.6 and min(region.shape[:2]) >= 4:
        even = region[: len(region) // 2 * 2, : region.shape[1] // 2 * 2]
        region = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        x, y, step = (x - 0.5) / 2, (y - 0.5) / 2, step / 2
    middle = (framing.tile - 1) / 2
    to_region = np.array([[step, 0, x - step * middle], [0, step, y - step * middle]])
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if step < 0.9 else cv2.INTER_LINEAR)
    return cv2.warpAffine(region, to_region, (framing.tile, framing.tile), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def turning(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def view(tile: Array, framing: Framing, matrix: Array, shift: Array | float = 0.0) -> Array:
    """What lies at p from the tile's middle appears at `matrix @ p + shift` from the view's, both in view sides."""
    to_view, size = np.empty((2, 3)), (framing.view, framing.rows)
    to_view[:, :2] = matrix
    to_view[:, 2] = (np.array(size) - 1) / 2 + shift * framing.view - matrix.sum(1) * (framing.tile - 1) / 2
    return cv2.warpAffine(tile, to_view, size, borderMode=cv2.BORDER_REPLICATE)


def cut_still(frames: Sequence[Array], center: Array, side: float, framing: Framing) -> Array:
    """The newest frame's tile, averaged with those of the earlier frames in which nothing there differs."""
    *earlier, newest = [cut(frame, center, side, framing) for frame in frames]
    alike = [tile for tile in earlier if cv2.blur(cv2.absdiff(tile, newest), (7, 7)).max() < _MOST_FLICKER]
    return np.rint(np.mean([*alike, newest], axis=0)).astype(np.uint8) if alike else newest


def turned_back(maps: Array, matrix: Array) -> Array:
    """Undoes `matrix` on the square maps that a net made of a view."""
    cells = maps.shape[-1]
    placing = np.column_stack([matrix, (1 - matrix.sum(1)) * (cells - 1) / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return np.array([cv2.warpAffine(each, placing, (cells, cells), flags=flags) for each in maps])
