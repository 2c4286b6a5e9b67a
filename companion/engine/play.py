"""One game in progress: it takes inputs, runs the rules, and takes a snapshot between turns."""

import json
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from companion.engine import seating
from companion.engine.game import Game, Rules, adapter
from companion.engine.inputs import Input as Input
from companion.engine.prompts import Flow, PickOne, Prompt, Refused, Roll, Seat, Together
from companion.engine.table import GameOver, Said, Setting, Table
from companion.engine.view import Score, View

_IDLE_TURNS = 10_000


class RulesFault(Exception):
    """A game's own code has failed. The play stands as it did before the input."""


def _cause(error: Exception) -> str:
    """A mistake in a game file comes already worded for its author."""
    return str(error) if isinstance(error, Refused) else repr(error)


@dataclass(frozen=True)
class Setup:
    """With its inputs, the whole of a game."""

    names: tuple[str, ...]
    seed: int
    content: str
    """The game's content, in JSON."""
    dice_only: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    stand_ins: tuple[str, ...] = ()
    """The kinds of dice for which a double d6 stands in."""
    can_always_pass: bool = False
    """A full game that is played from a menu, on which the turn can be passed at any time."""
    latecomers: int = 0
    """How many of the last names joined after the start. Each has a seat only from its `join` input on."""

    def with_names(self, names: tuple[str, ...]) -> "Setup":
        return replace(self, names=names, latecomers=self.latecomers + len(names) - len(self.names))

    @property
    def has_entries(self) -> bool:
        """Whether its rolls and facts stand alone, so that changing one leaves the later ones."""
        return self.dice_only or self.can_always_pass


@dataclass(slots=True)
class Snapshot:
    position: int
    """How many inputs came before it."""
    state: bytes
    table: dict[str, Any]


@dataclass(slots=True)
class Step:
    """What came of an input."""

    input: Input | None
    said: list[Said]
    snapshot: Snapshot | None


@lru_cache(maxsize=64)
def read_content(parser: TypeAdapter[Any], content: str) -> Any:
    return parser.validate_python(json.loads(content))


def roll_awaited(prompt: Prompt) -> Roll | None:
    return prompt if isinstance(prompt, Roll) else prompt.roll if isinstance(prompt, PickOne) else None


class Runner:
    """Runs one flow, and the flows of the seats that it asks together."""

    def __init__(self, table: Table[Any], flow: Flow[Any]) -> None:
        self.table = table
        self.waiting: dict[Seat, Prompt] = {}
        self.together: Together | None = None
        self.answered: dict[int, Any] = {}
        self.outcome: Any = None
        self._flow = flow
        self.secret_inputs: list[tuple[int, Input]] = []
        """Those given to `together` so far, each with its position in the game."""
        self._seat_flows: dict[int, Flow[Any]] = {}
        self._resume(None)

    def accept(self, given: Input) -> Any:
        """The answer that an input gives. Raises Refused, and changes nothing."""
        prompt = self.waiting.get(given.seat)
        if prompt is None:
            awaited = [seat for seat in self.waiting if seat is not None]
            raise Refused(f"The game waits for {self.table.named(awaited) or 'the table'}.")
        if given.key not in (None, prompt.key):
            raise Refused("That answered another question.")
        if given.action == "roll":
            if (roll := roll_awaited(prompt)) is None:
                raise Refused("The game waits for a choice, not for a roll.")
            return roll.hear(given.dice, given.kept, given.reading)
        if isinstance(prompt, Roll):
            raise Refused(f"The game waits for a roll of {prompt.wanted}, not for a choice.")
        return prompt.accept(given.choice)

    def answer(self, seat: Seat, answer: Any) -> None:
        if self.together is None or seat is None:
            self._resume(answer)
            return
        self._resume_seat(seat, answer)
        if not self.waiting:
            self._resume(self._reveal())

    def withdraw(self, seat: int) -> None:
        assert self.together is not None
        self.answered.pop(seat, None)
        self._seat_flows[seat] = self.together.flow_for(seat)
        self._resume_seat(seat, None)

    def close(self) -> None:
        self._flow.close()

    def _resume(self, answer: Any) -> None:
        self.waiting = {}
        try:
            while isinstance(asked := self._flow.send(answer), Together):
                self.together = asked
                for seat in asked.seats:
                    self.withdraw(seat)
                if self.waiting:
                    return
                answer = self._reveal()
            self.waiting[asked.seat] = asked
        except StopIteration as finished:
            self.outcome = finished.value
        except GameOver:
            pass

    def _resume_seat(self, seat: int, answer: Any) -> None:
        said_before = len(self.table.said)
        try:
            prompt = self._seat_flows[seat].send(answer)
            if isinstance(prompt, Together) or prompt.seat != seat:
                raise ValueError("a seat's own flow may ask that seat alone")
            prompt.secret = True
            self.waiting[seat] = prompt
        except StopIteration as finished:
            self.answered[seat] = finished.value
            self.waiting.pop(seat, None)
        del self.table.said[said_before:]

    def _reveal(self) -> dict[int, Any]:
        answers = dict(sorted(self.answered.items()))
        self.together, self.answered, self._seat_flows, self.secret_inputs = None, {}, {}, []
        return answers


class Play:
    def __init__(self, game: Game[Any], setup: Setup, snapshot: Snapshot | None = None) -> None:
        """Begin a game, or take it up from a snapshot. `first_step` holds what was said up to the first prompt."""
        rules = game.dice_only if setup.dice_only else game.full
        if rules is None:
            raise Refused(f"{game.title} is played with dice only.")
        self.game, self.setup = game, setup
        self.rules: Rules[Any, Any, Any] = rules
        # A house rule that a later release drops must not keep a stored game from opening.
        options = {rule.id: rule.default for rule in game.house_rules} | dict(setup.options)
        try:
            first_names = setup.names[: len(setup.names) - setup.latecomers]
            self._first_setting = Setting(first_names, read_content(adapter(game.content), setup.content), options)
            self._start(snapshot)
        except Exception as error:
            raise RulesFault(f"{game.title} could not start: {_cause(error)}") from error
        self.first_step = Step(None, self.table.take_said(), self.snapshot)

    def _start(self, snapshot: Snapshot | None) -> None:
        self.table = table = Table(self._first_setting, self.setup.seed, self.setup.stand_ins)
        self.position = snapshot.position if snapshot else 0
        self._opened = bool(snapshot and snapshot.table["opened"])
        if snapshot is None:
            self.state = self.rules.set_up(table)
        else:
            self.state = adapter(self.rules.state).validate_json(snapshot.state)
            table.chance.state, table.roll_last = snapshot.table["chance"], snapshot.table["roll"]
            table.active, table.turn_number = snapshot.table["active"], snapshot.table["turn"]
            table.played.update(snapshot.table["played"])
            table.away = frozenset(snapshot.table.get("away", ()))
            for name in self.setup.names[len(table.names) : snapshot.table.get("seats", 0)]:
                table.add_seat(name)
        self._runner = Runner(table, self._whole_game())

    def _whole_game(self) -> Flow[None]:
        if not self._opened:
            self._take_snapshot()
            if self.rules.opening:
                yield from self.rules.opening(self.table, self.state) or ()
            self._opened = True
        idle = 0
        while idle < _IDLE_TURNS:
            self._take_snapshot()
            yield from self.rules.turn(self.table, self.state)
            idle = idle + 1 if self.snapshot.position == self.position else 0
        raise RuntimeError("turn after turn asks nothing of anyone")

    def _take_snapshot(self) -> None:
        table = self.table
        of_table: dict[str, Any] = {
            "opened": self._opened,
            "chance": table.chance.state,
            "roll": table.roll_last,
            "active": table.active,
            "turn": table.turn_number,
            "played": dict(table.played),
        }
        if table.away or table.setting is not self._first_setting:
            of_table |= {"seats": len(table.names), "away": sorted(table.away)}
        self.snapshot = Snapshot(self.position, adapter(self.rules.state).dump_json(self.state), of_table)
        self.since_snapshot: list[Input] = []

    @property
    def setting(self) -> Setting[Any]:
        return self.table.setting

    @property
    def waiting(self) -> Mapping[Seat, Prompt]:
        """What each awaited seat is asked. Empty once the game is over."""
        return self._runner.waiting

    @property
    def together(self) -> Together | None:
        return self._runner.together

    @property
    def secret_inputs(self) -> int:
        """How many inputs wait for the reveal."""
        return len(self._runner.secret_inputs)

    def asked_at(self, seat: Seat) -> int:
        """The position at which this seat's prompt came up."""
        secret = self._runner.secret_inputs
        own = [position for position, given in secret if given.seat == seat]
        return own[-1] if own else self.position - len(secret)

    def has_answered_in_secret(self, seat: int) -> bool:
        """Whether this seat has something to take back, even if it is only part of its answer."""
        own = [given for _, given in self._runner.secret_inputs if given.seat == seat and not given.struck_by]
        return bool(own) and own[-1].action != "withdraw"

    def secret_rolls(self) -> list[str]:
        """The rolls that are part of answers not yet revealed."""
        return [given.roll for _, given in self._runner.secret_inputs if given.roll]

    def submit(self, given: Input) -> Step:
        """Take an input. If it raises Refused or RulesFault, nothing has changed."""
        snapshot, earlier = self.snapshot, self.since_snapshot
        try:
            answer = self._accept(given)
        except Refused:
            raise
        except Exception as error:
            raise RulesFault(f"The rules of {self.game.title} failed: {_cause(error)}") from error
        try:
            self._apply(given, answer)
        except Exception as error:
            self._go_back(snapshot, earlier[:-1])
            raise RulesFault(f"The rules of {self.game.title} failed: {_cause(error)}") from error
        return Step(given, self.table.take_said(), None if self.snapshot is snapshot else self.snapshot)

    def _go_back(self, snapshot: Snapshot, inputs: list[Input]) -> None:
        self._start(snapshot)
        for again in inputs:
            self._apply(again, self._accept(again))
        self.table.take_said()

    def _accept(self, given: Input) -> Any:
        if self.table.result:
            raise Refused("The game is over.")
        if given.action == "agree":
            has_agreed = any(earlier.action == "agree" and not earlier.struck_by for earlier in self.since_snapshot)
            if self.rules.agreement is None or has_agreed:
                raise Refused("This game cannot be ended by agreement now.")
        elif given.action == "withdraw":
            if self.together is None or given.seat not in self.together.seats:
                raise Refused("There is no secret answer to take back.")
        elif given.changes_seats:
            if given.action == "join" and given.seat is not None and given.seat < len(self.setup.names):
                given.choice = self.setup.names[given.seat]  # The newcomer may have been renamed since.
            seating.check(given, self.rules.seating, self.table, self.state, self.game.players)
            if self.together and not self._cuts_the_turn_short(given):
                raise Refused("Let everyone give their secret answer first.")
        else:
            return self._runner.accept(given)
        return None

    def _apply(self, given: Input, answer: Any) -> None:
        starts_afresh = given.changes_seats and self._cuts_the_turn_short(given)
        self.position += 1
        self.since_snapshot.append(given)
        self.table.roll_now = given.roll
        if self._runner.together:
            self._runner.secret_inputs.append((self.position, given))
        if given.action == "agree":
            self._runner.close()
            self._runner = Runner(self.table, self._by_agreement())
        elif given.action == "withdraw":
            assert given.seat is not None
            self._runner.withdraw(given.seat)
        elif starts_afresh:
            self._runner.close()
            self._runner = Runner(self.table, self._reseated(given))
        elif given.changes_seats:
            self._reseat(given)
        else:
            given.key = self.waiting[given.seat].key
            if given.action == "roll":
                self.table.roll_last = given.roll
            else:
                given.choice = answer
            self._runner.answer(given.seat, answer)

    def _cuts_the_turn_short(self, given: Input) -> bool:
        assert self.rules.seating is not None and given.seat is not None
        if self.setup.has_entries or all(earlier.struck_by for earlier in self.since_snapshot):
            return True
        is_needed = given.seat in (self.table.active, *self.waiting)
        return given.action == "leave" and (
            is_needed or self.rules.seating.concerns(self.table, self.state, given.seat)
        )

    def _reseat(self, given: Input) -> None:
        assert self.rules.seating is not None
        if given.action == "join" and given.seat == len(self.setup.names):
            self.setup = self.setup.with_names((*self.setup.names, given.choice))
        seating.reseat(given, self.rules.seating, self.table, self.state)

    def _reseated(self, given: Input) -> Flow[None]:
        self._reseat(given)
        yield from self._whole_game()

    def _by_agreement(self) -> Generator[Prompt | Together, Any, None]:
        assert self.rules.agreement is not None
        yield from self.rules.agreement.flow(self.table, self.state) or ()
        raise RuntimeError("the agreement did not finish the game")

    def sight(self, seat: Seat) -> Any:
        return self.rules.see(self.table, self.state, seat)

    def view(self, seat: Seat) -> View:
        return self.rules.draw(self.setting, self.sight(seat))

    def scores(self) -> Sequence[Score]:
        return self.rules.scores(self.table, self.state)
