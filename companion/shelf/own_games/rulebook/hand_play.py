"""Good play with a hand of dice, and its odds, worked out from what the file's choices give for each hand."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.shelf.own_games.rulebook.book import Book, Step
from companion.shelf.own_games.rulebook.foresight import Bonus, Foresight
from companion.shelf.own_games.rulebook.functions import Numbers, number
from companion.shelf.own_games.rulebook.keeping import Figures, keeps_of
from companion.shelf.own_games.rulebook.position import Offer, Position, worth_of_move
from drivers.dice import KINDS

MOST_HANDS = 1000
"""Six d6 make 462 different hands, and five d8 792."""
MOST_WORK = 1_000_000
MOST_THROWS = 10
"""More throws than this are planned as this many."""
_LARGEST_TOTAL = 1_000_000


class TooLarge(Exception):
    """The game has more hands, or longer rules, than can be tried while a table waits."""


@dataclass
class _Results:
    """A row for each hand as a turn's last, and a column for each choice, then one for having none."""

    gains: Figures
    """Minus infinity where the choice is not on offer."""
    points: Figures
    went_off: NDArray[np.bool_]
    """Its columns are the triggers that show their odds."""


class HandPlay:
    """For one game under one set of house rules. It tries every hand once, and again only where the sheet matters."""

    def __init__(self, book: Book, options: Mapping[str, Any], players: int) -> None:
        size, sides = len(book.dice), len(KINDS[book.dice[0]].outer_faces)
        if comb(size + sides - 1, size) > MOST_HANDS:
            raise TooLarge
        self._book, self._keeps = book, keeps_of(size, sides)
        self._watched = [step for step in book.triggers if step.odds]
        self._columns = {step.id: column for column, step in enumerate(book.choices)}
        self._start = start = Position.at_first_throw(book, options, players)
        self._bonuses = [bonus for step in book.triggers if (bonus := self._as_bonus(step))]
        hands, columns = len(self._keeps.hands), len(book.choices) + 1
        self._at_start = _Results(
            np.zeros((hands, columns), "f"), np.zeros((hands, columns), "f"), np.zeros((hands, len(self._watched)), "?")
        )
        by_reads: dict[frozenset[str], list[int]] = {}
        for hand in range(hands):
            by_reads.setdefault(frozenset(self._try(start, hand, self._at_start)), []).append(hand)
            if start.evaluator.work > MOST_WORK:
                raise TooLarge
        self._resting_on = [({name: start[name] for name in read}, hands) for read, hands in by_reads.items()]
        self._foresight = self._fitted() if book.boxes else None
        self._latest: tuple[Hashable, _Results, dict[str, Figures]] | None = None

    def _as_bonus(self, step: Step) -> Bonus | None:
        book = self._book
        fixed = {*book.formulas, *self._start.options}
        if not (step.once and step.when and step.points and step.at in ("choice", "turn end") and step.to == "player"):
            return None
        read, when = step.when.names - fixed, step.when
        if len(read) != 1 or not min(read).startswith("scored.") or step.points.names - fixed:
            return None
        members = book.members[min(read).removeprefix("scored.")]

        def is_earned(total: int) -> bool:
            sheet = self._start.copy()
            sheet.state.scored = ({members[0]: total},) * len(sheet.scores)
            return bool(sheet.value(when))

        total = bisect_left(range(_LARGEST_TOTAL), True, key=is_earned)
        boxes = np.array([box.id in members for box in book.boxes], bool)
        points = book.sign * self._start.copy().value(step.points, number)
        return Bonus(step.id, min(read), boxes, total, points) if 0 < total < _LARGEST_TOTAL and boxes.any() else None

    def _try(self, position: Position, hand: int, results: _Results) -> set[str]:
        """Fill in this hand's row. Returns the names on which it rests."""
        thrown = position.copy()
        thrown.ignored, thrown.read = [bonus.id for bonus in self._bonuses], set()
        thrown.state.thrown = (thrown.state.throws or 1) - 1
        thrown.throw(self._keeps.hands[hand])
        gains, points = [-np.inf] * results.gains.shape[1], [0] * results.gains.shape[1]
        went_off = set(thrown.gone_off)
        offers = [] if thrown.is_turn_over else thrown.offers
        for offer in offers:
            after, column = thrown.copy(), self._columns[offer.step.id]
            after.choose(offer)
            went_off.update(after.gone_off)
            if (gain := worth_of_move(position, after)) > gains[column]:
                gains[column], points[column] = gain, after.state.scored[after.state.seat][offer.step.id]
        if not offers:
            gains[-1] = worth_of_move(position, thrown)
        results.gains[hand], results.points[hand] = gains, points
        results.went_off[hand] = [step.id in went_off for step in self._watched]
        return thrown.read

    def _results(self, position: Position) -> tuple[_Results, dict[str, Figures]]:
        """With room for what is worked out from them, which holds for the rest of the turn."""
        state, first = position.state, self._at_start
        key = (state.seat, len(state.totals), repr((state.counters, state.scored[state.seat], state.shared)))
        if (latest := self._latest) is None or latest[0] != key:
            results = _Results(first.gains.copy(), first.points.copy(), first.went_off.copy())
            for read, hands in self._resting_on:
                for hand in hands if any(position[name] != value for name, value in read.items()) else ():
                    self._try(position, hand, results)
            used = [column for column, step in enumerate(self._book.choices) if self._is_used(position, step)]
            results.gains[:, used], results.points[:, used] = -np.inf, 0
            results.gains[np.isneginf(results.gains).all(axis=1), -1] = 0
            self._latest = latest = (key, results, {})
        return latest[1:]

    @staticmethod
    def _is_used(position: Position, step: Step) -> bool:
        return step.once and step.id in position.state.scored[position.state.seat]

    def _fitted(self) -> Foresight:
        columns = [self._columns[box.id] for box in self._book.boxes]
        gains = np.nan_to_num(self._at_start.gains[:, columns], neginf=0)
        throws = min(MOST_THROWS, self._start["throws_left"])
        return Foresight(self._keeps, throws, self._at_start.points[:, columns], gains, self._bonuses)

    def _later(self, position: Position, points: Figures) -> Figures:
        """For each row of `points` and each choice, what later turns will bring."""
        boxes = self._book.boxes
        later = np.zeros_like(points)
        is_open = np.array([[not self._is_used(position, box) for box in boxes]], bool)
        if self._foresight and is_open.any():
            needs = np.array([bonus.total - position[bonus.group] for bonus in self._bonuses], "f")[:, None]
            columns = {place: self._columns[boxes[place].id] for place in np.flatnonzero(is_open[0]).tolist()}
            for place, column in columns.items():
                later[:, column] = self._foresight.after(place, points[:, column], is_open, needs)[:, 0]
            # A turn that fills no box leaves one open at the end, most likely the least.
            others = [column for column in range(later.shape[1]) if column not in columns.values()]
            later[:, others] = later[:, list(columns.values())].min(axis=0).max()
        return later

    def best(self, position: Position) -> Numbers | Offer:
        """The faces to keep, or the choice to make."""
        results, notes = self._results(position)
        if "worths" not in notes:
            notes["later"] = self._later(position, results.points)
            notes["worths"] = (results.gains + notes["later"]).max(axis=1, keepdims=True)
        faces, throws = position.state.dice, min(MOST_THROWS, position["throws_left"])
        if throws and (keep := self._keeps.best_keep(notes["worths"], faces, throws)) != faces:
            return keep
        later = notes["later"][self._keeps.place[faces]]

        def worth(offer: Offer) -> float:
            after = position.copy()
            after.ignored = [bonus.id for bonus in self._bonuses]
            after.choose(offer)
            return worth_of_move(position, after) + float(later[self._columns[offer.step.id]])

        return max(position.offers, key=worth) if position.offers else faces[1:]

    def odds(self, position: Position) -> list[tuple[Step, float]]:
        """The chance, for one who throws for it, of each box that would take 0 now, and of each watched trigger."""
        results, _ = self._results(position)
        throws = min(MOST_THROWS, position["throws_left"])
        toward_bonus = [box for n, box in enumerate(self._book.boxes) if any(b.boxes[n] for b in self._bonuses)]
        boxes = [box for box in self._book.boxes if box not in toward_bonus]
        scores = results.points[:, [self._columns[box.id] for box in boxes]] * self._book.sign > 0
        goals = np.hstack([scores, results.went_off]).astype("f")
        if faces := position.state.dice:
            chances = self._keeps.with_throws_left(goals, throws)[self._keeps.place[faces]]
        else:
            chances = self._keeps.whole_turn(goals, throws)
        steps = zip([*boxes, *self._watched], chances.tolist(), strict=True)
        return [(step, chance) for step, chance in steps if throws and 0 < chance < 1 - 1e-6]
