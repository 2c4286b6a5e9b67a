"""A round: throw the die, and say what its two numbers make."""

from dataclasses import dataclass
from typing import Any, NoReturn

from companion.engine import (
    D6,
    DOUBLE_D6,
    Chance,
    Flow,
    Prompt,
    Roll,
    Seating,
    Setting,
    Table,
    ask_number,
    listed,
    roll_one,
)

SIGNS = {"product": "×", "sum": "+", "difference": "−"}
LARGEST_ANSWER = 999
"""Far above any right answer, so that the form gives nothing away."""
BOT_ERRS_ONE_IN = 6


@dataclass(frozen=True)
class Content:
    streak: int
    """So many right answers running get a cheer."""


@dataclass(frozen=True)
class Sum:
    """One question."""

    operation: str
    first: int
    second: int

    @property
    def result(self) -> int:
        first, second = self.first, self.second
        return {"product": first * second, "sum": first + second, "difference": first - second}[self.operation]

    def __str__(self) -> str:
        return f"{self.first} {SIGNS[self.operation]} {self.second}"

    @property
    def fact(self) -> str:
        """The same whichever die showed which."""
        low, high = sorted((self.first, self.second))
        return f"{self if self.operation == 'difference' else Sum(self.operation, low, high)} = {self.result}"


@dataclass
class Attempt:
    asked: Sum
    answers: list[int]

    @property
    def scores(self) -> bool:
        return self.answers[-1] == self.asked.result

    @property
    def was_missed(self) -> bool:
        return self.answers[0] != self.asked.result


@dataclass
class Lesson:
    attempts: list[list[Attempt]]
    asked: Sum | None = None

    @property
    def totals(self) -> list[int]:
        return [sum(attempt.scores for attempt in attempts) for attempts in self.attempts]

    def missed(self, seat: int) -> list[str]:
        return [attempt.asked.fact for attempt in self.attempts[seat] if attempt.was_missed]


def set_up(table: Table[Content]) -> Lesson:
    table.begin_turn(0)
    table.say(f"{table.names[0]} begins.")
    return Lesson([[] for _ in table.seats])


def turn(table: Table[Content], lesson: Lesson) -> Flow[None]:
    seat = table.active
    assert seat is not None
    operation = table.options["question"]
    if operation == "mixed":
        operation = list(SIGNS)[len(lesson.attempts[seat]) % len(SIGNS)]
    faces = yield from _two_numbers(table, seat)
    lesson.asked = asked = Sum(operation, *(sorted(faces, reverse=True) if operation == "difference" else faces))
    table.say(f"{table.names[seat]}, what is {asked}?")
    answers = [(yield from ask_number(seat, "answer", f"What is {asked}?", most=LARGEST_ANSWER))]
    if answers[0] != asked.result and table.options["second_try"]:
        table.say(f"It is not {answers[0]}. Try again: what is {asked}?")
        answers.append((yield from ask_number(seat, "again", f"Once more: what is {asked}?", most=LARGEST_ANSWER)))
    lesson.asked = None
    lesson.attempts[seat].append(Attempt(asked, answers))
    _mark(table, lesson.attempts[seat], table.names[seat])
    _pass_the_die(table, lesson, seat)


def _pass_the_die(table: Table[Content], lesson: Lesson, seat: int) -> None:
    """Whoever came late or sat out catches up at the end."""
    due = (
        other for other in table.clockwise(table.left_of(seat)) if len(lesson.attempts[other]) < table.options["rounds"]
    )
    if (following := next(due, None)) is None:
        finish(table, lesson, "the last round")
    table.begin_turn(following)
    if following != seat:
        table.say(f"{table.names[following]}'s turn.")


def _two_numbers(table: Table[Content], seat: int) -> Flow[tuple[int, ...]]:
    """Of a double die, or of two ordinary dice."""
    if (kind := table.options["die"]) != DOUBLE_D6:
        return (yield from roll_one(table, seat, "throw", "Throw the die", kind)).faces
    dice = yield Roll(seat, "throw", "Throw the die", False, (DOUBLE_D6,), others=(D6, D6))
    if [die.kind for die in dice] == [D6]:
        dice += yield Roll(seat, "throw", "Throw the second die", False, (D6,), dice)
    return tuple(face for die in dice for face in (die.shell, *die.inner))


def _mark(table: Table[Content], attempts: list[Attempt], name: str) -> None:
    asked, streak = attempts[-1].asked, table.content.streak
    stated = f"{asked} is {asked.result}."
    running = next((count for count, attempt in enumerate(reversed(attempts)) if attempt.was_missed), len(attempts))
    if not attempts[-1].scores:
        table.say(f"Not {attempts[-1].answers[-1]}: {stated}")
    elif running == table.options["rounds"]:
        table.call("full-marks", f"Full marks for {name}! {stated}")
    elif running and running % streak == 0:
        table.call("streak", f"{running} in a row for {name}! {stated}")
    else:
        table.say(f"Right! {stated}")


def finish(table: Table[Content], lesson: Lesson, cause: str = "agreement") -> NoReturn:
    lesson.asked = None
    for seat in table.seats:
        if missed := list(dict.fromkeys(lesson.missed(seat))):
            table.note(f"For {table.names[seat]} to practise: {listed(missed)}.")
    table.finish(table.leaders(lesson.totals), cause)


def _leave(table: Table[Content], lesson: Lesson, seat: int) -> None:
    if seat == table.active:
        lesson.asked = None
        _pass_the_die(table, lesson, seat)


SEATING = Seating[Content, Lesson](join=lambda _, lesson: lesson.attempts.append([]), leave=_leave)


def bot(setting: Setting[Content], lesson: Lesson, prompt: Prompt, chance: Chance) -> Any:
    """A classmate who can be beaten."""
    assert lesson.asked is not None
    slip = chance.between(1, 2) if chance.below(BOT_ERRS_ONE_IN) == 0 else 0
    return {"number": lesson.asked.result + slip}
