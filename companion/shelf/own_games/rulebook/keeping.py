"""The arithmetic of a hand: what each way of keeping dice is worth, given what each final hand is worth."""

from functools import lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from companion.shelf.own_games.rulebook.functions import Numbers

Figures = NDArray[np.float32]
"""A row for each hand or keep. Columns are separate questions, answered together."""


class Keeps:
    """Keeps of one size are linked to those of the next, a die apart, so a throw costs a few steps a keep."""

    def __init__(self, size: int, sides: int) -> None:
        faces = range(1, sides + 1)
        levels = [list(combinations_with_replacement(faces, count)) for count in range(size + 1)]
        self.hands = levels[-1]
        self.place = {keep: place for level in levels for place, keep in enumerate(level)}
        self._with_one_more = [
            np.array([[self.place[tuple(sorted((*keep, face)))] for keep in level] for face in faces])
            for level in levels[:-1]
        ]
        self._with_one_less = [
            np.array([[self.place[keep[:die] + keep[die + 1 :]] for keep in level] for die in range(count)])
            for count, level in enumerate(levels[1:], 1)
        ]

    def before_throw(self, hands: Figures) -> list[Figures]:
        """What each keep is worth, by its number of dice, when the rest are thrown."""
        levels = [hands]
        for links in reversed(self._with_one_more):
            levels.append(levels[-1][links].sum(axis=0) / len(links))
        return levels[::-1]

    def with_throws_left(self, hands: Figures, throws: int) -> Figures:
        """What each hand is worth if it may yet be thrown this often."""
        for _ in range(throws):
            levels = self.before_throw(hands)
            hands = levels[0]
            for level, links in zip(levels[1:], self._with_one_less, strict=True):
                hands = np.maximum(level, hands[links].max(axis=0))
        return hands

    def whole_turn(self, hands: Figures, throws: int) -> Figures:
        first: Figures = self.before_throw(self.with_throws_left(hands, throws - 1))[0][0]
        return first

    def best_keep(self, hands: Figures, faces: Numbers, throws: int) -> Numbers:
        """For one column. Keeping all of them means standing, and wins a tie."""
        levels = self.before_throw(self.with_throws_left(hands, throws - 1))
        levels[-1] = hands
        keeps = dict.fromkeys(keep for count in range(len(faces), -1, -1) for keep in combinations(faces, count))
        return max(keeps, key=lambda keep: round(float(levels[len(keep)][self.place[keep], 0]), 3))


keeps_of = lru_cache(maxsize=4)(Keeps)
