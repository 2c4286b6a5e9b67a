"""What changed between two frames, judged on thumbnails so that watching a quiet table costs little."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import Picture
from vision.reading import Reading

Mask = NDArray[np.bool_]

THUMBNAIL_PIXELS = 256 * 192
LEAST_CHANGE = 14
"""Grey levels. A noisy camera raises it."""
NOISE_FACTOR = 7
SPECK_PIXELS = 3
NEW_SCENE_SHARE = 0.55


@dataclass(frozen=True)
class Frame:
    picture: Picture
    time: float
    thumbnail: Picture

    @classmethod
    def of(cls, picture: Picture, time: float) -> "Frame":
        height, width = picture.shape[:2]
        scale = min(0.5, (THUMBNAIL_PIXELS / (height * width)) ** 0.5)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        # Area averaging is quick only for halving, and averages enough noise away after a linear step.
        double = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        return cls(picture, time, cast(Picture, cv2.resize(double, size, interpolation=cv2.INTER_AREA)))

    @property
    def is_dark(self) -> bool:
        return int(self.thumbnail.max()) < 32

    def width_of(self, die: Reading) -> float:
        """A die's width in the thumbnail."""
        return float(die.size * self.thumbnail.shape[1] / self.picture.shape[1])

    def nothing(self) -> Mask:
        return np.zeros(self.thumbnail.shape[:2], bool)

    def discs(self, dice: Iterable[Reading], radius: float) -> Mask:
        """The thumbnail's pixels within `radius` die widths of any of the dice."""
        height, width = self.thumbnail.shape[:2]
        mask = np.zeros((height, width), np.uint8)
        for die in dice:
            center = int(die.center[0] * width), int(die.center[1] * height)
            cv2.circle(mask, center, max(1, round(radius * self.width_of(die))), 1, cv2.FILLED)
        return mask.view(bool)

    def blends(self, one: Mask, other: Mask) -> bool:
        """Whether two places have much the same colour."""
        if not (one.any() and other.any()):
            return False
        return bool(np.abs(self.thumbnail[one].mean(axis=0) - np.median(self.thumbnail[other], axis=0)).max() < 25)

    def ring(self, die: Reading) -> Mask:
        """The table just around a die."""
        return self.discs([die], 1.3) & ~self.discs([die], 0.9)


class RestlessPlaces:
    """Places that have kept moving for longer than a die rolls: a sleeve, a screen, a candle."""

    SECONDS = 2.0

    def __init__(self, frame: Frame) -> None:
        self._seconds = np.zeros(frame.thumbnail.shape[:2], np.float32)
        self._time = frame.time

    def note(self, moving: Mask, time: float) -> None:
        elapsed, self._time = time - self._time, time
        self._seconds -= elapsed / 4
        self._seconds[grown(moving, 4)] += 1.25 * min(elapsed, 0.2)
        np.clip(self._seconds, 0, 2 * self.SECONDS, out=self._seconds)

    @property
    def places(self) -> Mask:
        return grown(self._seconds > self.SECONDS, 4)


def share(mask: Mask, within: Mask) -> float:
    return int(np.count_nonzero(mask & within)) / max(1, int(np.count_nonzero(within)))


def is_something(mask: Mask) -> bool:
    return int(np.count_nonzero(mask)) > SPECK_PIXELS


def is_solid(mask: Mask) -> bool:
    """Whether the mask holds a patch, and not only the specks and lines of a trembling camera."""
    return bool(cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,)).any())


def grown(mask: Mask, pixels: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).astype(bool)


def changes(one: Frame, other: Frame, *, shake: bool = False) -> Mask:
    """Where two frames differ by more than exposure and noise. `shake` forgives a shift of one thumbnail pixel."""
    first, second = _equally_exposed(one.thumbnail, other.thumbnail)
    difference = _largest_channel(cast(Picture, cv2.absdiff(first, second)))
    # The lower quartile is noise even when most of the picture has changed.
    sample = difference[::5, ::5].ravel()
    noise = int(np.partition(sample, len(sample) // 4)[len(sample) // 4])
    if shake:
        difference = np.maximum(_beyond_neighbours(first, second), _beyond_neighbours(second, first))
    # A stabiliser makes the picture's very edge flicker.
    difference[:2] = difference[-2:] = difference[:, :2] = difference[:, -2:] = 0
    return difference > min(40, max(LEAST_CHANGE, NOISE_FACTOR * noise))


def exposure_gains(first: Picture, second: Picture) -> NDArray[np.float32]:
    """How much brighter each channel is in the first thumbnail."""
    ratios = (first[::12, ::12].reshape(-1, 3) + np.float32(1)) / (second[::12, ::12].reshape(-1, 3) + np.float32(1))
    return np.asarray(np.sort(ratios, axis=0)[len(ratios) // 2], np.float32)


def _equally_exposed(first: Picture, second: Picture) -> tuple[Picture, Picture]:
    """Brighten the darker of the two, channel by channel, so that highlights clip in both alike."""
    gains = exposure_gains(first, second)
    if np.abs(gains - 1).max() < 0.015:
        return first, second
    return scaled(first, np.maximum(1 / gains, 1)), scaled(second, np.maximum(gains, 1))


def scaled(picture: Picture, gains: NDArray[np.float32]) -> Picture:
    return cast(Picture, cv2.transform(picture, np.diag(gains)))


def _largest_channel(picture: Picture) -> Picture:
    blue, green, red = cv2.split(picture)
    return cast(Picture, cv2.max(cv2.max(blue, green), red))


def _beyond_neighbours(first: Picture, second: Picture) -> Picture:
    square = np.ones((3, 3), np.uint8)
    above, below = cv2.subtract(first, cv2.dilate(second, square)), cv2.subtract(cv2.erode(second, square), first)
    return _largest_channel(cast(Picture, cv2.max(above, below)))


def recoloured(one: Frame, other: Frame) -> Mask:
    """Where the hue differs: a thing does that, and a shadow or a lamp hardly does."""
    first, second = (picture + np.float32(8) for picture in _equally_exposed(one.thumbnail, other.thumbnail))
    shift = first / first.sum(axis=2, keepdims=True) - second / second.sum(axis=2, keepdims=True)
    return cast(Mask, np.abs(shift).sum(axis=2) > 0.12)


def is_other_ground(one: Frame, other: Frame) -> bool:
    """Whether most of the picture has another hue. `recoloured` would take that for the camera's white balance."""
    first, second = (np.median(frame.thumbnail[::6, ::6], axis=(0, 1)) + 8 for frame in (one, other))
    return bool(np.abs(first / first.sum() - second / second.sum()).sum() > 0.2)


def hands(frame: Frame, tables: Sequence[Frame], dice: Sequence[Reading], usual: Sequence[Reading]) -> Mask:
    """What is new and too large to be dice: hands and their shadows. `usual` dice give the scale if none lie there."""
    new = np.logical_and.reduce([changes(frame, table, shake=True) for table in tables])
    joined = grown(new, 1)
    if joined.mean() > NEW_SCENE_SHARE:
        return frame.nothing()
    height, width = new.shape
    die_area = np.median([frame.width_of(die) for die in dice or usual] or [max(height, width) / 8]) ** 2
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(joined.view(np.uint8))
    areas = np.bincount(labels[new & ~frame.discs(dice, 1.1)], minlength=count)
    left, top, across, down = boxes[:, :4].T
    from_outside = (left == 0) | (top == 0) | (left + across == width) | (top + down == height)
    everywhere = (across == width) & (down == height)
    is_hand = (areas > die_area * np.where(from_outside, 2, 4)) & ~everywhere
    return cast(Mask, is_hand[labels])
