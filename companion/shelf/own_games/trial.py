"""Trying a game file before people play it: its odds, and the mistakes that show only in play."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from companion.engine import Chance
from companion.engine.prompts import random_die
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.definition import Definition, Trigger
from companion.shelf.own_games.odds import Odds, odds_of, throws_of, trigger_odds
from companion.shelf.own_games.rulebook.advice import chances
from companion.shelf.own_games.rulebook.book import DICE_NAMES, Book, Step, names_read
from companion.shelf.own_games.rulebook.position import Position, Voice
from companion.shelf.own_games.rulebook.reading import faults_by_line, first_position

MOVES = 3000
"""Under the usual rules. Each other value of a house rule gets a tenth as many."""
MOST_WORK = 2_000_000
_MOST_VALUES = 30


@dataclass
class Trial:
    odds: list[Odds]
    remarks: list[str] = field(default_factory=list)


def tried(game: Definition | Book) -> Trial:
    """Raises the first mistake that random play meets."""
    if isinstance(game, Definition):
        return Trial(odds_of(game))
    usual = {rule.id: rule.default for rule in game.house_rules}
    others = [
        usual | {rule.id: value}
        for rule in game.house_rules
        for value in rule.choices or (False, True)
        if value != rule.default
    ][:_MOST_VALUES]
    with faults_by_line(game):
        played = _RandomPlay(game, usual, MOVES)
        elsewhere = {step for options in others for step in _RandomPlay(game, options, MOVES // 10).turns_with}
        odds = [_counted(game, step) or _as_played(step, played, elsewhere) for step in game.triggers]
    unused = [step.id for step in game.choices if step.id not in {*played.turns_with, *elsewhere}]
    remarks = [f"The choice {name} never came up. Is its `when` right?" for name in unused]
    if not played.turns:
        remarks.append('No turn ever ended. Give a choice, or a trigger with then = "end turn".')
    elif not played.games and not (game.end.score or game.end.rounds):
        remarks.append("The game never ended by itself. Give it an [end], or the players must agree to stop.")
    return Trial(odds, remarks)


def _counted(book: Book, step: Step) -> Odds | None:
    """For a trigger that shows its odds for the turn, or that rests on the dice alone."""
    start = first_position(book)
    if start.is_turn_over or step.at not in ("throw", "choice", "turn end"):
        return None
    if step.odds == "turn" and (chance := next((c for s, _, c in chances(start) if s is step), None)):
        return Odds(step.id, str(step.title), chance, True, f"{chance:.2%} in the first turn, with best play")
    earlier = book.triggers[: book.triggers.index(step)]
    stopping = [other.when for other in earlier if other.at == "throw" and other.then]
    rests_on = names_read([], step.when, *stopping) - {*DICE_NAMES, *book.formulas, *start.options}
    if step.at != "throw" or rests_on or not start.dice_to_throw:
        return None
    throws, is_exact = throws_of(start.dice_to_throw)
    met = 0
    for throw, ways in throws:
        start.lay(throw.faces, throw.numbers["inner"])
        *stops, holds = (when is None or start.value(when) for when in (*stopping, step.when))
        met += ways if holds and not any(stops) else 0
        if start.evaluator.work > MOST_WORK / len(book.triggers):
            return None
    total = sum(ways for _, ways in throws)
    return trigger_odds(Trigger(step.id, str(step.title)), Fraction(met, total), is_exact) if met else None


def _as_played(step: Step, played: "_RandomPlay", elsewhere: set[str]) -> Odds:
    chance = played.turns_with.get(step.id, 0) / max(1, played.turns)
    text = f"about {chance:.{0 if chance >= 0.1 else 1}%} of turns, in random play"
    if step.at in ("round start", "round end") and step.when is None and not step.once:
        chance, text = 1, "in every round"
    elif not chance:
        text = (
            "only under a house rule" if step.id in elsewhere else f"not once in {played.turns:,} turns of random play"
        )
    return Odds(step.id, str(step.title), chance, False, text)


class _RandomPlay:
    def __init__(self, book: Book, options: dict[str, Any], moves: int) -> None:
        self.turns = self.games = 0
        self.turns_with: dict[str, int] = {}
        """In how many turns each step was taken."""
        self._book, self._options, self._chance = book, options, Chance(0)
        work = 0
        for _, spent in zip(range(moves), self._moves(), strict=False):
            if (work := work + spent) > MOST_WORK * moves / MOVES:
                break

    def _moves(self) -> Iterator[int]:
        """Yields the work that each took."""
        least, most = self._book.players
        while True:
            players = min(most, least + self.games % 3)
            position = Position.at_start(self._book, self._options, players)
            position.voice = Voice([f"Player {seat + 1}" for seat in range(players)])
            position.begin_round()
            while not position.ending:
                position.is_turn_over, position.evaluator.work = False, 0
                position.begin_turn()
                while not position.is_turn_over:
                    self._move(position)
                    yield position.evaluator.work
                    position.evaluator.work = 0
                if not position.ending:
                    position.pass_the_turn()
                self.turns += 1
                for step in position.gone_off:
                    self.turns_with[step] = self.turns_with.get(step, 0) + 1
                position.gone_off = frozenset()
                yield position.evaluator.work
            self.games += 1
            yield 0

    def _move(self, position: Position) -> None:
        offers, kinds = position.offers, position.dice_to_throw
        for offer in offers:
            position.text(offer.step.title, offer)
        if offers and (not kinds or self._chance.below(3) == 0):
            position.choose(self._chance.choice(offers))
        else:
            throw = Throw([random_die(kind, self._chance) for kind in kinds])
            position.throw(throw.faces, throw.numbers["inner"])
