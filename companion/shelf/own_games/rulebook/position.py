"""Where a game stands, and what a throw or a choice does to it. The table, the bots and the odds all play by this."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from companion.engine import counted, leaders
from companion.shelf.own_games.rulebook.book import Book, Moment, Step, Then
from companion.shelf.own_games.rulebook.expressions import Evaluator, Expression, Fault, Template
from companion.shelf.own_games.rulebook.functions import (
    Numbers,
    Value,
    in_a_sentence,
    listing,
    longest_run,
    most_alike,
    number,
    storable,
)

MOST_WORK = 50_000
"""Of the evaluator's steps, in one move. One of five-dice takes a few hundred."""
MOST_OFFERS = 100
COUNTLESS = 99
"""What `throws_left` reads where there is no limit."""
_LEAST_PRIZE = 10
_PRECEDENCE: tuple[Then | None, ...] = (None, *get_args(Then))


@dataclass(slots=True)
class State:
    """It is stored. Copies share its lists and dicts, so those are replaced, never changed."""

    counters: tuple[dict[str, Value], ...]
    """Each seat's own."""
    scored: tuple[dict[str, int], ...]
    """For each seat, the steps that it has used, with their points."""
    shared: dict[str, Value]
    """The table's counters and the turn's."""
    totals: tuple[tuple[int, ...], ...]
    """The scores at the start of each round."""
    seat: int = 0
    out: tuple[int, ...] = ()
    turns_left: tuple[int, ...] | None = None
    """Once the goal is reached, the seats that still have a turn."""
    idle_turns: int = 0
    dice: Numbers = ()
    inner: int = 0
    thrown: int = 0
    throws: int | None = None
    has_prepared: bool = False
    """A choice has been made before this throw."""
    is_mid_turn: bool = False
    """A replay may take up a turn again, after a throw that a correction has left incomplete."""
    away: tuple[int, ...] = ()
    """Those of `out` who only sit out, and may come back."""

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple([counters["score"] for counters in self.counters])  # type: ignore[misc]

    def copy(self) -> "State":
        return State(*[getattr(self, name) for name in self.__slots__])


class Offer(NamedTuple):
    value: str
    step: Step
    it: Value = 0


class Ending(NamedTuple):
    winners: tuple[int, ...]
    cause: str


@dataclass
class Voice:
    """What a move has to say: each step that spoke, with its words."""

    names: Sequence[str]
    lines: list[tuple[Step, str]] = field(default_factory=list)


@lru_cache(maxsize=4096)
def dice_facts(dice: Numbers, inner: int) -> dict[str, Value]:
    return {
        "dice": dice,
        "sum": sum(dice),
        "highest": max(dice, default=0),
        "lowest": min(dice, default=0),
        "alike": most_alike(dice),
        "run": longest_run(dice),
        "outer": sum(dice) - inner,
        "inner": inner,
    }


def _kind_of(counter: str) -> Any:
    return number if counter == "score" else storable


def _replaced(items: tuple[Any, ...], place: int, item: Any) -> tuple[Any, ...]:
    return (*items[:place], item, *items[place + 1 :])


class Position:
    def __init__(
        self, book: Book, options: Mapping[str, Any], state: State, evaluator: Evaluator | None = None
    ) -> None:
        self.book, self.options, self.state = book, options, state
        self.evaluator = evaluator or Evaluator()
        self.voice: Voice | None = None
        """Without one, steps that only speak are passed over."""
        self.ignored: Container[str] = ()
        self.read: set[str] | None = None
        """If given, it gathers the names that were read of the counters, the sheet and the round."""
        self.is_turn_over = False
        self.ending: Ending | None = None
        self.gone_off: frozenset[str] = frozenset()
        self._seat = state.seat
        """Whose counters are meant."""
        self._chosen: Offer | None = None
        self._offers: list[Offer] | None = None
        self._work = 0
        self._begin_move()

    @classmethod
    def at_start(cls, book: Book, options: Mapping[str, Any], players: int) -> "Position":
        position = cls(book, options, State(({},) * players, ({},) * players, {}, ()))
        state = position.state
        state.counters = (position._as_they_begin("player"),) * players
        state.shared = position._as_they_begin("table") | position._as_they_begin("turn")
        state.totals = (position.scores,)
        for limit in filter(None, (book.end.score, book.end.rounds)):
            if position.value(limit, number) < 0:
                raise Fault(limit, "the number is below 0")
        return position

    @classmethod
    def at_first_throw(cls, book: Book, options: Mapping[str, Any], players: int) -> "Position":
        position = cls.at_start(book, options, players)
        position.begin_round()
        position.begin_turn()
        return position

    def copy(self) -> "Position":
        """A silent one, on which to try a move."""
        other = Position(self.book, self.options, self.state.copy(), self.evaluator)
        other.ignored, other.read = self.ignored, self.read
        return other

    # What expressions see.

    def __getitem__(self, name: str) -> Any:
        if name not in self._known:
            self._known[name] = self._look_up(name)
        return self._known[name]

    def _look_up(self, name: str) -> Any:
        state = self.state
        if formula := self.book.formulas.get(name):
            return self.value(formula)
        if name in self.options:
            return self.options[name]
        match name:
            case "chosen":
                return self._chosen.step.id if self._chosen else ""
            case "it":
                return self._chosen.it if self._chosen else 0
            case "thrown":
                return state.thrown
            case "throws_left":
                return COUNTLESS if state.throws is None else max(0, state.throws - state.thrown)
            case "player":
                return self.voice.names[self._seat] if self.voice else ""
        if self.read is not None:
            self.read.add(name)
        if name in (own := state.counters[self._seat]):
            return own[name]
        if name in state.shared:
            return state.shared[name]
        return self._of_the_game(*name.partition(".")[::2])

    def _of_the_game(self, owner: str, name: str) -> Value:
        state = self.state
        match owner:
            case "players":
                return len(state.counters) - len(state.out)
            case "round":
                return len(state.totals)
            case "open":
                return sum([step not in state.scored[self._seat] for step in self.book.members[name]])
            case "scored":
                return sum([state.scored[self._seat].get(step, 0) for step in self.book.members[name]])
        values = tuple([state.counters[seat][name] for seat in self._seats(owner)])
        return values[0] if owner in ("left", "right") else storable(values)

    def _seats(self, who: str) -> list[int]:
        count = len(self.state.counters)
        others = [seat for step in range(1, count) if (seat := (self._seat + step) % count) not in self.state.out]
        nearest = others or [self._seat]
        return {"others": others, "everyone": [self._seat, *others], "left": nearest[:1], "right": nearest[-1:]}[who]

    def value(self, expression: Expression, kind: Any = None) -> Any:
        if self._work > MOST_WORK:
            raise Fault(expression, f"one move has taken more than {MOST_WORK:,} steps")
        so_far, before = self._work, self.evaluator.work
        value = self.evaluator.value(expression, self, kind)
        self._work = so_far + self.evaluator.work - before
        return value

    def text(self, template: Template, offer: Offer | None = None) -> str:
        self._consider(offer)
        return "".join([part if isinstance(part, str) else in_a_sentence(self.value(part)) for part in template.parts])

    def _forget(self) -> None:
        self._known: dict[str, Any] = dict(dice_facts(self.state.dice, self.state.inner))

    def _consider(self, offer: Offer | None) -> None:
        if offer is not self._chosen:
            self._chosen = offer
            self._forget()

    def _as_seat(self, seat: int) -> "Position":
        if seat != self._seat:
            self._seat = seat
            self._forget()
        return self

    def _as_they_begin(self, owner: Any) -> dict[str, Value]:
        return {name: self.value(first, _kind_of(name)) for name, first in self.book.counters[owner].items()}

    # What the player may do.

    @property
    def scores(self) -> tuple[int, ...]:
        return self.state.scores

    @property
    def _still_in(self) -> list[int]:
        return [seat for seat in range(len(self.state.counters)) if seat not in self.state.out]

    @property
    def goal(self) -> int:
        return self.value(self.book.end.score, number) if self.book.end.score else 0

    @property
    def rounds(self) -> int:
        return self.value(self.book.end.rounds, number) if self.book.end.rounds else 0

    @property
    def dice_to_throw(self) -> tuple[str, ...]:
        """Empty if the player may not throw."""
        book = self.book
        if not self["throws_left"]:
            return ()
        return book.dice[: max(0, self.value(book.dice_thrown, number))] if book.dice_thrown else book.dice

    @property
    def offers(self) -> list[Offer]:
        if self._offers is None:
            state = self.state
            now = ("throw", "any time") if state.dice else () if state.has_prepared else ("before throw", "any time")
            self._offers = [offer for step in self.book.choices if step.at in now for offer in self._offers_of(step)]
            self._consider(None)
            if len(self._offers) > MOST_OFFERS:
                each = next(offer.step.each for offer in reversed(self._offers) if offer.step.each)
                raise Fault(each, f"more than {MOST_OFFERS} choices are on offer at once")
        return self._offers

    def _offers_of(self, step: Step) -> list[Offer]:
        if step.each is None:
            return [Offer(step.id, step)] if self._holds(step) else []
        offers = []
        is_alone = sum(choice.each is not None for choice in self.book.choices) == 1
        for it in dict.fromkeys(self.value(step.each, listing)):
            spelt = "+".join(map(str, it)) if isinstance(it, tuple) else str(it)
            self._consider(offer := Offer(spelt if is_alone else f"{step.id}:{spelt}", step, it))
            offers += [offer] if self._holds(step) else []
        return offers

    def _holds(self, step: Step) -> bool:
        is_used = step.once and step.id in self.state.scored[self._seat]
        return not is_used and (step.when is None or bool(self.value(step.when)))

    # Moves.

    def begin_round(self) -> None:
        self._begin_move()
        self._for_everyone("round start")

    def begin_turn(self) -> None:
        self._begin_move()
        self.state.shared = self.state.shared | self._as_they_begin("turn")
        self._clear_dice()
        self._go_on(self._set_off("turn start") or "throw again")

    def lay(self, dice: Numbers, inner: int = 0) -> None:
        """Put these dice on the table, and set nothing off."""
        self.state.dice, self.state.inner = dice, inner
        self._begin_move()

    def throw(self, dice: Numbers, inner: int = 0) -> None:
        self.state.thrown += 1
        self.state.has_prepared = False
        self.lay(dice, inner)
        self._go_on(self._set_off("throw"))

    def choose(self, offer: Offer) -> None:
        self._begin_move()
        self._consider(offer)
        self._take(offer.step)
        self._conclude(offer.step, [self._seat])
        self.state.has_prepared = not self.state.dice
        self._go_on(max(offer.step.then, self._set_off("choice"), key=_PRECEDENCE.index))

    def add_points(self, points: Mapping[int, int]) -> None:
        self._begin_move()
        for seat, amount in points.items():
            self._as_seat(seat)
            self._set("score", self["score"] + amount)
        self._as_seat(self.state.seat)
        self._watch_the_goal()

    def pass_the_turn(self) -> None:
        """On to the next seat, and perhaps the next round or the end."""
        state, count = self.state, len(self.state.counters)
        self._begin_move()
        if all(seat in state.out for seat in range(state.seat + 1, count)):
            self._for_everyone("round end")
            if len(state.totals) == self.rounds and state.turns_left is None:
                self.finish("the last round")
        following = self._seats("left")[0]
        if state.turns_left is not None:
            state.turns_left = tuple(seat for seat in state.turns_left if seat != state.seat and seat not in state.out)
            if not state.turns_left:
                self.finish(self._goal_reached)
        if self.ending:
            return
        is_new_round, state.seat = following <= state.seat, following
        self._as_seat(following)
        self._clear_dice()
        if is_new_round:
            state.totals += (self.scores,)
            self._for_everyone("round start")

    def add_seat(self) -> None:
        """Where points are bad, a latecomer must not gain by the rounds missed."""
        state, counters = self.state, self._as_they_begin("player")
        score = max(state.totals[-1]) if self.book.sign < 0 else number(counters["score"])
        state.counters += (counters | {"score": score},)
        state.scored += ({},)
        state.totals = tuple((*totals, score) for totals in state.totals)

    def sit_out(self, seat: int) -> None:
        state = self.state
        if seat not in state.out:
            state.out, state.away = (*state.out, seat), (*state.away, seat)
            if state.out != state.away and len(self._still_in) <= 1:
                self.finish("the last player in")

    def come_back(self, seat: int) -> None:
        state = self.state
        if seat in state.away:
            state.out, state.away = (
                tuple(other for other in seats if other != seat) for seats in (state.out, state.away)
            )

    def finish(self, cause: str) -> None:
        """The scores decide, among those who are still in."""
        seats = self._still_in
        winners = leaders({seat: self.book.sign * self.scores[seat] for seat in seats}) if seats else []
        self.ending = self.ending or Ending(tuple(winners), cause)

    def _begin_move(self) -> None:
        self._work = 0
        self._offers = self._chosen = None
        self._forget()

    def _clear_dice(self) -> None:
        state = self.state
        state.dice, state.inner, state.thrown, self._offers = (), 0, 0, None
        self._forget()

    def _set_off(self, moment: Moment) -> Then | None:
        """In the file's order, until one says what comes next."""
        for step in self.book.triggers_at.get(moment, ()):
            if (self.voice or step.has_effect or step.once) and step.id not in self.ignored and self._holds(step):
                self._take(step)
                if step.then:
                    self._conclude(step, [self._seat])
                    return step.then
        return None

    def _for_everyone(self, moment: Moment) -> None:
        """A trigger is tried for all before it goes off for any, so that no seat gains by its place."""
        for step in self.book.triggers_at.get(moment, ()):
            seats = [seat for seat in self._still_in if self._as_seat(seat)._holds(step)]
            for seat in seats:
                self._as_seat(seat)._take(step)
            self._conclude(step, seats)
            if self.ending:
                break
        self._as_seat(self.state.seat)
        self._watch_the_goal()

    def _take(self, step: Step) -> None:
        own = self._seat
        self.gone_off |= {step.id}
        for seat in [own] if step.to == "player" else self._seats(step.to):
            self._as_seat(seat)
            if points := self.value(step.points, number) if step.points else 0:
                self._set("score", self.scores[seat] + points)
                if seat == own or not step.once:
                    self._book_points(step, points)
            for change in step.do:
                self._set(change.counter, self.value(change.to, _kind_of(change.counter)))
        self._as_seat(own)
        if step.id not in self.state.scored[own]:
            self._book_points(step, 0)
        if self.voice and step.say:
            self.voice.lines.append((step, self.text(step.say, self._chosen)))

    def _conclude(self, step: Step, seats: list[int]) -> None:
        """For the seats that have just taken it."""
        if step.then == "win" and seats:
            self.ending = self.ending or Ending(tuple(seats), str(step.title))
        elif step.then == "end game" and seats:
            self.finish(str(step.title))
        elif step.then == "out" and (leaving := [seat for seat in seats if seat not in self.state.out]):
            if len(self.state.counters) > 1 and leaving == self._still_in:
                self.finish("the last players out")
            self.state.out += tuple(leaving)
            self._forget()
            if len(self._still_in) <= 1:
                self.finish("the last player in")

    def _book_points(self, step: Step, points: int) -> None:
        scored = self.state.scored[self._seat]
        self.state.scored = _replaced(
            self.state.scored, self._seat, scored | {step.id: scored.get(step.id, 0) + points}
        )
        self._forget()

    def _set(self, counter: str, value: Value) -> None:
        state = self.state
        if counter in state.shared:
            state.shared = state.shared | {counter: value}
        else:
            state.counters = _replaced(state.counters, self._seat, state.counters[self._seat] | {counter: value})
        self._forget()

    def _go_on(self, then: Then | None) -> None:
        self._consider(None)
        self._watch_the_goal()
        if then == "throw again" and not self.ending:
            self._clear_dice()
            self.state.throws = self.value(self.book.throws, number) if self.book.throws else None
            self._forget()
        if self.ending or then not in (None, "throw again") or not (self.dice_to_throw or self.offers):
            self.is_turn_over, self.state.has_prepared = True, False
            if not self.ending:
                self._set_off("turn end")
                self._watch_the_goal()

    @property
    def _goal_reached(self) -> str:
        return f"reaching {counted(self.goal, 'point')}"

    def _watch_the_goal(self) -> None:
        state, play_on = self.state, self.book.end.play_on
        if self.book.end.score and state.turns_left is None and 0 < self.goal <= max(self.scores):
            if play_on == "no":
                self.finish(self._goal_reached)
            else:
                state.turns_left = tuple(range(state.seat if play_on == "round" else 0, len(state.counters)))


def worth_of_move(before: Position, after: Position) -> float:
    """To a bot: the points that it gains on the others, the file's aim, and a prize for winning."""
    seat, worth = before.state.seat, 0.0
    if after.state.counters is not before.state.counters:
        gains = [new - old for new, old in zip(after.scores, before.scores, strict=True)]
        worth = before.book.sign * (gains[seat] - (sum(gains) - gains[seat]) / max(1, len(gains) - 1))
    if after.is_turn_over and before.book.aim:
        worth += after.value(before.book.aim, number)
    if after.ending or seat in after.state.out:
        prize = max(_LEAST_PRIZE, after.goal / 2)
        worth += prize if after.ending and seat in after.ending.winners else -prize
    return worth
