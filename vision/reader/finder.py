"""Finds the places in a picture where a die may lie."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array
from vision.reader import outputs, peaks
from vision.reader.networks import Networks

MOST_SPOTS = 80
_USUAL_SIDE = 400
"""A picture is first searched at the size whose area is this squared."""
_LARGEST_SPAN = 180
_SMALL_SPAN = 22
_LEAST_ODDS = 0.14
_LEAST_TAUGHT_ODDS = 0.03
"""For a spot of the size of dice that the owner has taught."""
_LEAST_SWEPT_SHARE, _SWEEP_STEP = 0.3, 0.25
_TRAY_ALLOWANCE = 2
"""A lesson knows the dice's share of the whole picture, and of a tray area they take more."""


@dataclass(frozen=True)
class Spot:
    center: Array
    span: float
    odds: float
    is_core: bool = False
    """Whether this is only the middle of a larger spot, which the die net turned down."""


def find(networks: Networks, picture: Array, least: float = _LEAST_ODDS) -> list[Spot]:
    """Likeliest first. Many are no dice: the die net has the last word."""
    usual = _resized(picture, _usual_zoom(picture))
    spots = _search(networks, usual, picture, 10, least)
    for shrink in (2, 3.5, 6):
        spots += _search(networks, _resized(usual, 1 / shrink), picture, 30, least)
    return _merged(spots)


def sweep(picture: Array, share: float) -> list[Spot]:
    """Every place where a die may lie whose span is that share of the shorter side. None if there are too many."""
    span = share * min(picture.shape[:2])
    if share < _LEAST_SWEPT_SHARE:
        return []
    across, down = (
        np.linspace(span * 0.3, side - span * 0.3, math.ceil(side / span / _SWEEP_STEP) - 1)
        for side in picture.shape[1::-1]
    )
    return [Spot(np.array([x, y]), span, _LEAST_TAUGHT_ODDS) for x in across for y in down][: 2 * MOST_SPOTS]


def may_miss_small_dice(picture: Array, spans: list[float]) -> bool:
    """Whether `find_small` is worth its time, given the spans of the dice found so far."""
    zoom = _usual_zoom(picture)
    return zoom < 0.8 and min(spans, default=0) * zoom < _SMALL_SPAN


def find_small(networks: Networks, picture: Array) -> list[Spot]:
    zoom = _usual_zoom(picture)
    spots = _search(networks, _resized(picture, min(zoom * 2.2, 1.2)), picture, 12, _LEAST_ODDS)
    return _merged([spot for spot in spots if spot.span * zoom < 2 * _SMALL_SPAN])


def _usual_zoom(picture: Array) -> float:
    height, width = picture.shape[:2]
    return float(min(_USUAL_SIDE / math.sqrt(height * width), 4 * _USUAL_SIDE / max(height, width), 1.5))


def _merged(spots: list[Spot]) -> list[Spot]:
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.odds):
        if len(kept) < MOST_SPOTS and not any(_same(spot, other) for other in kept):
            kept.append(spot)
    return kept


def _same(first: Spot, second: Spot) -> bool:
    small, large = sorted([first.span, second.span])
    return large < 1.5 * small and math.dist(first.center, second.center) < 0.3 * small


def _resized(picture: Array, zoom: float) -> Array:
    size = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
    while picture.shape[1] > 1.6 * size[0] and min(picture.shape[:2]) > 1:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return cv2.resize(picture, size)


def _search(networks: Networks, level: Array, picture: Array, smallest: float, least: float) -> list[Spot]:
    height, width = level.shape[:2]
    padded = cv2.copyMakeBorder(level, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    maps = networks.find(padded)
    heat, back = peaks.sigmoid(maps[0]), np.array(picture.shape[1::-1]) / [width, height]
    narrowest, widest = np.array(networks.lesson.spans) * min(height, width)
    spots = []
    for row, column in peaks.summits(heat, min(least, _LEAST_TAUGHT_ODDS) if widest else least)[:MOST_SPOTS]:
        x, y = (maps[1:3, row, column] + [column + 0.5, row + 0.5]) * outputs.FINDER_STRIDE
        span = outputs.FINDER_SPAN * math.exp(min(maps[3, row, column], 3))
        is_likely = heat[row, column] >= least or narrowest < span < widest * _TRAY_ALLOWANCE
        if is_likely and smallest < span < _LARGEST_SPAN and 0 < x < width and 0 < y < height:
            spots.append(Spot(back * [x, y] - 0.5, span * float(back.mean()), float(heat[row, column])))
    return spots
