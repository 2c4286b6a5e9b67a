"""Best play for the rest of a turn, and its odds, found by trying every throw and every choice."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.engine.history import Work, at_once
from companion.shelf.own_games.odds import throws_of
from companion.shelf.own_games.rulebook.book import DICE_NAMES, Book, names_read
from companion.shelf.own_games.rulebook.functions import Numbers
from companion.shelf.own_games.rulebook.position import Position, dice_facts, worth_of_move

THROW = ""
"""Stands among the choices' values for throwing."""
MOST_MOVES = 20_000
MOST_WORK = 1_000_000
"""With MOST_MOVES, about a second. What lies beyond is taken to be worth nothing."""
_LESSER_EFFORT = 0.15
"""The share of those that a game gets once it has proved too large for them, or every move would take that second."""
MOST_KEPT = 50_000
_MOST_SWEEPS = 500
_NEGLIGIBLE = 1e-6
_WORTH, _UNSEEN, _FIRST_ODDS = range(3)

Key = tuple[Hashable, ...]
Outcome = tuple[float, float, list[bool], Key | None, Position]
"""Its chance and worth, which watched triggers went off, and what follows if the turn goes on."""


@dataclass(frozen=True, slots=True)
class Outlook:
    moves: tuple[str, ...]
    figures: NDArray[np.float64]
    """For each move: its worth, the chance of leaving what was tried, and the best chance of each watched trigger."""

    @property
    def best(self) -> str:
        return self.moves[int(self.figures[:, _WORTH].round(9).argmax())]

    @property
    def is_exact(self) -> bool:
        return bool(self.figures[:, _UNSEEN].max() < _NEGLIGIBLE)

    def chances(self, watched: int) -> dict[str, float]:
        return dict(zip(self.moves, self.figures[:, _FIRST_ODDS + watched].tolist(), strict=True))


class Lookahead:
    """For one game under one set of house rules. It remembers what it has worked out."""

    def __init__(self, book: Book) -> None:
        self.watched = [step for step in book.triggers if step.odds == "turn"]
        steps = [s for s in book.steps if s.at not in ("turn start", "round start", "round end") and s.has_effect]
        read = names_read(steps, book.throws, book.dice_thrown, book.aim) - book.formulas.keys()
        later = names_read(
            [s for s in steps if s.at != "throw" or s in book.choices], book.throws, book.dice_thrown, book.aim
        )
        fixed = {"it", "chosen", "player", *(rule.id for rule in book.house_rules)}
        self._facts = tuple(name for name in DICE_NAMES if name in read)
        # Two positions are the same to the bot where the rules can tell no difference.
        self._telling = [
            *sorted(read - fixed - (set(DICE_NAMES) - later)),
            *(f"open.{step.name}" for step in steps if step.once),
            *(["score"] if book.end.score else []),
            "throws_left",
        ]
        self._lasting = [name for name in self._telling if name not in (*DICE_NAMES, *_replaced_by_a_throw(book))]
        self._known: dict[Key, Outlook] = {}
        self._effort = 1.0
        self._next_throws: dict[Key, Counter[Any]] = {}
        self.counts_every_throw = _outcomes(book.dice, self._facts)[1]

    def chance_at_next_throw(self, position: Position) -> Counter[Any]:
        """Of each trigger, by its id. Empty where that takes too long to count."""
        if (key := self._key(position)) not in self._next_throws:
            chances, most_work = Counter[Any](), position.evaluator.work + MOST_WORK
            for chance, after in self._throws(position):
                chances.update(dict.fromkeys(after.gone_off, chance))
                if position.evaluator.work > most_work:
                    chances.clear()
                    break
            self._next_throws = {key: chances}
        return self._next_throws[key]

    def outlook(self, position: Position) -> Outlook:
        return at_once(self.working_out(position))

    def working_out(self, position: Position) -> Work[Outlook]:
        key = self._key(position)
        return self._known.get(key) or (yield from self._solve(key, position.copy()))

    def _key(self, position: Position) -> Key:
        state = position.state
        return (bool(state.dice), state.has_prepared, *[position[name] for name in self._telling])

    def _throws(self, position: Position) -> Iterator[tuple[float, Position]]:
        for chance, dice, inner in _outcomes(position.dice_to_throw, self._facts)[0]:
            after = position.copy()
            after.throw(dice, inner)
            yield chance, after

    def _moves(self, key: Key, position: Position) -> Iterator[tuple[str, Iterable[Outcome]]]:
        def outcome(chance: float, after: Position) -> Outcome:
            went_off = [step.id in after.gone_off for step in self.watched]
            return (
                chance,
                worth_of_move(position, after),
                went_off,
                None if after.is_turn_over else self._key(after),
                after,
            )

        if key[0] == THROW:
            yield THROW, (outcome(*throw) for throw in self._throws(position))
            return
        for offer in position.offers:
            after = position.copy()
            after.choose(offer)
            yield offer.value, [outcome(1.0, after)]
            if after.ending and position.state.seat in after.ending.winners:
                return
        if kinds := position.dice_to_throw:
            # Positions that differ only in what the throw replaces share one throw.
            throwing = (THROW, kinds, *[position[name] for name in self._lasting])
            yield THROW, [(1.0, 0.0, [False] * len(self.watched), throwing, position)]

    def _solve(self, root: Key, start: Position) -> Work[Outlook]:
        graph = _Graph(len(self.watched))
        queue, places = [(root, start)], {root: graph.add_node()}
        tried: list[tuple[Key, tuple[str, ...]]] = []
        most_moves, most_work = MOST_MOVES * self._effort, start.evaluator.work + MOST_WORK * self._effort
        for key, position in queue:
            yield
            if (known := self._known.get(key)) and known.is_exact:
                graph.fix(places[key], known.figures.max(axis=0))
            elif len(graph.chances) < most_moves and start.evaluator.work < most_work:
                graph.expand(places[key])
                values = []
                for value, outcomes in self._moves(key, position):
                    values.append(value)
                    graph.add_move()
                    for chance, worth, went_off, following, after in outcomes:
                        if following is not None and following not in places:
                            places[following] = graph.add_node()
                            queue.append((following, after))
                        graph.add_outcome(chance, worth, went_off, places[following] if following else 0)
                        if start.evaluator.work > most_work + MOST_WORK:
                            graph.add_outcome(1.0, 0, [False] * len(went_off), graph.add_node())  # The rest is unseen.
                            break
                tried.append((key, tuple(values)))
        outlooks = {key: Outlook(moves, rows) for (key, moves), rows in zip(tried, graph.solved(), strict=True)}
        if not outlooks[root].is_exact:
            self._effort = _LESSER_EFFORT
        if len(self._known) > MOST_KEPT:
            self._known = {}
        self._known |= {key: outlook for key, outlook in outlooks.items() if outlook.is_exact or key == root}
        return outlooks[root]


def _replaced_by_a_throw(book: Book) -> set[str]:
    """The counters that every throw sets before anything has read them."""
    read: set[str] = set()
    replaced: set[str] = set()
    for step in book.triggers_at.get("throw", ()):
        read |= names_read([], step.when, step.points)
        for change in step.do:
            read |= change.to.names
            if step.when is None and not step.once and step.to == "player" and change.counter not in {*read, "score"}:
                replaced.add(change.counter)
        if step.then:
            break
    return replaced


class _Graph:
    """Nodes have moves, and moves have outcomes. Node 0 is the end of the turn."""

    def __init__(self, watched: int) -> None:
        self._width = _FIRST_ODDS + watched
        self._nodes = 1
        self._fixed: dict[int, NDArray[np.float64]] = {}
        self._expanded: list[int] = []
        self._first_moves: list[int] = []
        self._first_outcomes: list[int] = []
        self.chances: list[float] = []
        self._gains: list[list[float]] = []
        self._following: list[int] = []

    def add_node(self) -> int:
        self._nodes += 1
        return self._nodes - 1

    def fix(self, node: int, figures: NDArray[np.float64]) -> None:
        self._fixed[node] = figures

    def expand(self, node: int) -> None:
        self._expanded.append(node)
        self._first_moves.append(len(self._first_outcomes))

    def add_move(self) -> None:
        self._first_outcomes.append(len(self.chances))

    def add_outcome(self, chance: float, worth: float, went_off: list[bool], following: int) -> None:
        self.chances.append(chance)
        self._gains.append([worth, 0, *went_off])
        self._following.append(following)

    def solved(self) -> list[NDArray[np.float64]]:
        """The figures of each expanded node's moves. It sweeps until they settle, since a turn can go in circles."""
        nodes = np.zeros((self._nodes, self._width))
        nodes[1:, _UNSEEN] = 1
        nodes[self._expanded] = 0
        for node, figures in self._fixed.items():
            nodes[node] = figures
        gains, chances = np.array(self._gains, float), np.array(self.chances)[:, None]
        following, expanded = np.array(self._following), np.array(self._expanded)
        first_outcomes, first_moves = np.array(self._first_outcomes), np.array(self._first_moves)
        for _ in range(_MOST_SWEEPS):
            outcomes = gains + nodes[following]
            outcomes[:, _FIRST_ODDS:].clip(max=1, out=outcomes[:, _FIRST_ODDS:])
            moves = np.add.reduceat(chances * outcomes, first_outcomes)
            before, nodes[expanded] = nodes[expanded], np.maximum.reduceat(moves, first_moves)
            if np.abs(nodes[expanded] - before).max() < _NEGLIGIBLE**2:
                break
        return np.split(moves, first_moves[1:])


@lru_cache(maxsize=16)
def _outcomes(kinds: tuple[str, ...], facts: tuple[str, ...]) -> tuple[list[tuple[float, Numbers, int]], bool]:
    """One throw for each that the rules can tell apart, with its chance, and whether that is all of them."""
    throws, is_exact = throws_of(kinds)
    total = sum(ways for _, ways in throws)
    ways_of: Counter[Hashable] = Counter()
    examples = {}
    for throw, ways in throws:
        example = (throw.faces, throw.numbers["inner"])
        seen = tuple([dice_facts(*example)[fact] for fact in facts])
        ways_of[seen] += ways
        examples[seen] = example
    return [(ways_of[seen] / total, *example) for seen, example in examples.items()], is_exact
