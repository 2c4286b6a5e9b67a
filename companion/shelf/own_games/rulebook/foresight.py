"""What the open boxes of a sheet will bring in later turns.

Counting that exactly takes half a million positions for five-dice. So it is taken as a sum: a weight for each open box,
and for the chance of each bonus. The weights for n open boxes are fitted to a turn of best play and those for n-1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from companion.shelf.own_games.rulebook.keeping import Figures, Keeps

_SHEETS = 128
"""Sampled for each fit. Four times as many add less than a point to a game of five-dice."""
_PACES = np.array([1.0, 1.3, 1.6], np.float32)
"""How much better than its average a box may do, since a player picks the box after seeing the dice."""
_SPREAD = 0.5
"""A box's standard deviation, as a share of its average."""
_NORMAL_SLOPE = 1.7
"""Makes the logistic curve match the normal one."""


@dataclass(frozen=True)
class Bonus:
    """Points for reaching a total in a group of boxes."""

    id: str
    group: str
    boxes: NDArray[np.bool_]
    total: int
    points: int


class Foresight:
    def __init__(self, keeps: Keeps, throws: int, points: Figures, gains: Figures, bonuses: Sequence[Bonus]) -> None:
        """`points` and `gains` have a row for each hand and a column for each box. Gains count all but the bonuses."""
        self._bonuses = bonuses
        self._averages = keeps.whole_turn(points, throws)
        self._most = points.max(axis=0)
        boxes = points.shape[1]
        self._weights = [np.zeros(boxes + len(bonuses) * len(_PACES), np.float32)]
        generator = np.random.default_rng(0)
        for count in range(1, boxes):
            is_open = generator.permuted(np.tile(np.arange(boxes) < count, (_SHEETS, 1)), axis=1)
            needs = np.zeros((len(bonuses), _SHEETS), np.float32)
            for need, bonus in zip(needs, bonuses, strict=True):
                need[:] = ((is_open & bonus.boxes) @ self._averages * generator.uniform(-0.3, 2.3, _SHEETS)).round()
            best = np.full((len(points), _SHEETS), -np.inf, np.float32)
            for box in range(boxes):
                sheets = is_open[:, box]
                later = self.after(box, points[:, box], is_open[sheets], needs[:, sheets])
                best[:, sheets] = np.maximum(best[:, sheets], gains[:, box, None] + later)
            features = self._features(is_open, needs).astype(float)
            # The ridge keeps the paces, which say nearly the same, from pulling against each other.
            products = features.T @ features + 0.01 * np.eye(features.shape[1])
            self._weights.append(np.linalg.solve(products, features.T @ keeps.whole_turn(best, throws)).astype("f"))

    def after(self, box: int, points: Figures, is_open: NDArray[np.bool_], needs: Figures) -> Figures:
        """What is still to come once this box takes these points: a row for each of them, a column for each sheet.

        The sheets have equally many open boxes. `needs` holds what each lacks for each bonus.
        """
        rest = is_open.copy()
        rest[:, box] = False
        weights = self._weights[int(rest[0].sum())] if len(rest) else self._weights[0]
        counts = np.array([bonus.boxes[box] for bonus in self._bonuses], np.float32)
        if not counts.any():
            return (self._features(rest, needs) @ weights)[None]
        amounts, places = np.unique(points, return_inverse=True)
        lacking = needs[:, None, :] - counts[:, None, None] * amounts[:, None]
        later = self._features(np.tile(rest, (len(amounts), 1)), lacking.reshape(len(needs), -1)) @ weights
        later = later.reshape(len(amounts), len(rest))
        for bonus, before, after in zip(self._bonuses, needs, lacking, strict=True):
            later += np.float32(bonus.points) * ((before > 0) & (after <= 0))
        figures: Figures = later[places]
        return figures

    def _features(self, is_open: NDArray[np.bool_], needs: Figures) -> Figures:
        columns = [is_open.astype(np.float32)]
        for bonus, need in zip(self._bonuses, needs, strict=True):
            counting = columns[0] * bonus.boxes
            mean, spread = counting @ self._averages, np.sqrt(counting @ (_SPREAD * self._averages) ** 2) + 0.1
            lead = (mean[:, None] * _PACES - need[:, None] + 0.5) / spread[:, None]
            is_in_play = (need > 0) & (need <= counting @ self._most)
            columns.append(is_in_play[:, None] * (1 + np.tanh(_NORMAL_SLOPE * lead / 2)) / 2)
        return np.hstack(columns)
