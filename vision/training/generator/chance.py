"""The random draws that the generator makes."""

import colorsys
import math
import string
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from vision.arrays import Array

T = TypeVar("T")


class Chance:
    def __init__(self, *seed: int) -> None:
        self.numpy = np.random.default_rng(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.numpy.random()

    def ratio(self, low: float, high: float) -> float:
        """Even on a logarithmic scale."""
        return math.exp(self.between(math.log(low), math.log(high)))

    def whole(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self.numpy.integers(low, high + 1))

    def happens(self, odds: float) -> bool:
        return self.numpy.random() < odds

    def angle(self) -> float:
        return self.between(0, math.tau)

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        edges = np.cumsum(list(weights.values()))
        return list(weights)[int(np.searchsorted(edges, self.between(0, edges[-1])))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return [options[index] for index in self.numpy.permutation(len(options))]

    def word(self, letters: int) -> str:
        return "".join(self.one_of(string.ascii_uppercase + string.digits) for _ in range(letters))

    def colour(
        self,
        hue: tuple[float, float] = (0, 360),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.15, 0.95),
    ) -> Array:
        """Linear RGB, from ranges of HSV as a screen shows it."""
        shown = colorsys.hsv_to_rgb(self.between(*hue) / 360 % 1, self.between(*saturation), self.between(*value))
        return np.array([level**2.2 for level in shown])
