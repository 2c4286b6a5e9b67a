"""A turn: throw, set aside, and bank before a throw scores nothing."""

from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from companion.engine import Flow, Hand, Option, Seating, Table
from companion.games.farkle.scoring import DICE, Faces, Scoring, best_worth, objection, scoring_of, set_of_six, worth

BANK = "bank"
FARKLES_RUNNING = 3


@dataclass
class Standing:
    turns: list[list[int]]
    """What each seat made in each of its turns. A farkle is 0, or less with a penalty."""
    farkles_running: list[int]
    closer: int | None = None
    """Who reached the goal first."""
    throw: Faces = ()
    """The one that waits for a decision."""

    @property
    def totals(self) -> list[int]:
        return [sum(turns) for turns in self.turns]

    def is_on_the_board(self, seat: int) -> bool:
        return any(points > 0 for points in self.turns[seat])


def set_up(table: Table[Scoring]) -> Standing:
    table.begin_turn(0)
    table.say(f"{table.names[0]} begins.")
    return Standing([[] for _ in table.seats], [0 for _ in table.seats])


def set_aside(scoring: Scoring, aside: tuple[Faces, ...]) -> int:
    return sum(worth(scoring, kept) for kept in aside)


def turn(table: Table[Scoring], state: Standing) -> Flow[None]:
    seat, scoring = table.active, scoring_of(table.setting)
    assert seat is not None
    least = 0 if state.is_on_the_board(seat) else table.options["opening"]
    hand = Hand(
        table, seat, DICE, sets_aside=True, objection=partial(objection, scoring), likely=partial(worth, scoring)
    )

    def points(throw: Faces, aside: tuple[Faces, ...]) -> int:
        return set_aside(scoring, aside) + best_worth(scoring, throw)

    def question(throw: Faces, aside: tuple[Faces, ...]) -> str:
        if points(throw, aside) < least:
            return f"{points(throw, aside):,} so far. A first bank needs {least:,}: throw again"
        return "Bank, or throw again"

    def bank(throw: Faces, aside: tuple[Faces, ...]) -> list[Option[str]]:
        total = points(throw, aside)
        return [Option(BANK, f"Bank {total:,}", ends_turn=True)] if total >= least else []

    too_few = [(BANK, f"A first bank needs {least:,} in one turn. Set aside what scores, and throw again.")]
    yield from hand.fill("Throw six dice")
    while best_worth(scoring, hand.faces):
        state.throw = hand.faces
        _call_the_throw(table, scoring, hand.faces)
        if (yield from hand.ask(question, bank, too_few)):
            _bank(table, state, seat, points(hand.faces, hand.aside))
            break
    else:
        _farkle(table, state, seat, set_aside(scoring, hand.aside) if hand.is_certain else None)
    state.throw = ()
    _pass_the_dice(table, state, seat)


def _call_the_throw(table: Table[Scoring], scoring: Scoring, throw: Faces) -> None:
    points = best_worth(scoring, throw)
    if not worth(scoring, throw):
        table.say(f"That throw is worth {points:,}.")
        return
    name, together = set_of_six(scoring, throw)
    reading = f"{name}: {points:,}." if together == points else f"Every die scores: {points:,}."
    table.call("hot-dice", f"Hot dice! {reading}", "All six may be thrown again.")


def _bank(table: Table[Scoring], state: Standing, seat: int, points: int) -> None:
    name, is_first = table.names[seat], not state.is_on_the_board(seat)
    state.turns[seat].append(points)
    state.farkles_running[seat] = 0
    total = state.totals[seat]
    banked = f"{name} banks {points:,}, and has {total:,}."
    if total >= table.options["goal"] and state.closer is None:
        state.closer = seat
        if table.options["sudden_end"]:
            table.say(banked)
            table.finish([seat], "the goal")
        table.call("last-round", f"Last round! {banked}", "Everyone else has one more turn.")
    elif is_first and table.options["opening"]:
        table.call("on-the-board", f"On the board! {name} banks {points:,}.")
    else:
        table.say(banked)


def _farkle(table: Table[Scoring], state: Standing, seat: int, lost: int | None) -> None:
    """`lost` is None where it was never settled which dice were set aside."""
    name, penalty = table.names[seat], table.options["three_farkles"]
    state.farkles_running[seat] += 1
    if penalty and state.farkles_running[seat] == FARKLES_RUNNING:
        state.turns[seat].append(-penalty)
        state.farkles_running[seat] = 0
        table.call("three-farkles", f"A third farkle running! {name} loses {penalty:,} of the score.")
        return
    state.turns[seat].append(0)
    loss = "loses the turn's points" if lost is None else f"loses {lost:,}" if lost else "scores nothing"
    table.call("farkle", f"Farkle! {name} {loss}.")


def _pass_the_dice(table: Table[Scoring], state: Standing, passer: int) -> None:
    seat, count = table.left_of(passer), len(table.names)
    if state.closer is not None and (state.closer - passer - 1) % count <= (seat - passer - 1) % count:
        finish(table, state, "the last round")  # The dice have come round to the closer's seat, even if it is empty.
    table.begin_turn(seat)
    to_beat = "" if state.closer is None else f" The score to beat is {max(state.totals):,}."
    table.say(f"{table.names[seat]}'s turn.{to_beat}")


def finish(table: Table[Scoring], state: Standing, cause: str = "agreement") -> NoReturn:
    state.throw = ()
    table.finish(table.leaders(state.totals), cause)


def _join(table: Table[Scoring], state: Standing) -> None:
    state.turns.append([])
    state.farkles_running.append(0)


def _leave(table: Table[Scoring], state: Standing, seat: int) -> None:
    if seat == table.active:
        state.throw = ()
        _pass_the_dice(table, state, seat)


SEATING = Seating[Scoring, Standing](
    join=_join, too_late=lambda _, state: None if state.closer is None else "the last round has begun", leave=_leave
)
