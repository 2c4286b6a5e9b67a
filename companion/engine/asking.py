"""How rules ask a player something: `answer = yield from pick_one(seat, "key", "Question?", options)`.

Every question is asked, even where only one answer is legal. A game that wants to spare the tap skips it itself.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from companion.engine.chips import ChipRow
from companion.engine.prompts import (
    Flow,
    Option,
    Order,
    Part,
    PickOne,
    PickSeveral,
    Prompt,
    Seat,
    Split,
    Text,
    Together,
)

T = TypeVar("T")


class JointPick(PickSeveral):
    """All must agree on it, so it is given at the table screen and no one phone can settle it."""


def pick_one(seat: Seat, key: str, text: str, options: Sequence[Option[T]], *, secret: bool = False) -> Flow[T]:
    if not options:
        raise ValueError(f"the question {key!r} offers nothing")
    answer: T = yield PickOne(seat, key, text, secret, options)
    return answer


def yes_or_no(seat: Seat, key: str, text: str, yes: str = "Yes", no: str = "No", *, secret: bool = False) -> Flow[bool]:
    return pick_one(seat, key, text, [Option(True, yes), Option(False, no)], secret=secret)


def pick_several(
    seat: Seat,
    key: str,
    text: str,
    options: Sequence[Option[T]],
    *,
    least: int = 0,
    most: int | None = None,
    objection: Callable[[tuple[T, ...]], str | None] | None = None,
    suggested: Sequence[T] | None = None,
    secret: bool = False,
    jointly: bool = False,
) -> Flow[tuple[T, ...]]:
    """Different options, in the order picked.

    `objection` returns why an answer is illegal, or None. With one, give a legal `suggested` answer too: it is the
    one-tap default, and what a random player falls back on. `jointly` has the whole table answer at its own screen.
    """
    most = len(options) if most is None else min(most, len(options))
    if least > most or (objection and suggested is None):
        raise ValueError(f"the question {key!r} has no known legal answer")
    prompt = JointPick if jointly else PickSeveral
    answer: tuple[T, ...] = yield prompt(seat, key, text, secret, options, least, most, objection, suggested)
    return answer


def put_in_order(
    seat: Seat, key: str, text: str, options: Sequence[Option[T]], *, secret: bool = False, places: Sequence[str] = ()
) -> Flow[tuple[T, ...]]:
    as_listed, count = [option.value for option in options], len(options)
    answer: tuple[T, ...] = yield Order(seat, key, text, secret, options, count, count, None, as_listed, places)
    return answer


def split(
    seat: Seat,
    key: str,
    text: str,
    parts: Sequence[Part],
    *,
    total: int | tuple[int, int] | None = None,
    objection: Callable[[dict[str, int]], str | None] | None = None,
    suggested: Mapping[str, int] | None = None,
    secret: bool = False,
) -> Flow[dict[str, int]]:
    """A number for each part. `total` is their exact sum, its least and most, or None. See `pick_several` too."""
    least, most = sum([part.least for part in parts]), sum([part.most for part in parts])
    if total is not None:
        low, high = (total, total) if isinstance(total, int) else total
        least, most = max(least, low), min(most, high)
    if least > most or (objection and suggested is None):
        raise ValueError(f"the question {key!r} has no known legal answer")
    answer: dict[str, int] = yield Split(seat, key, text, secret, parts, least, most, objection, suggested)
    return answer


def ask_number(seat: Seat, key: str, text: str, *, most: int, least: int = 0, secret: bool = False) -> Flow[int]:
    amounts = yield from split(seat, key, text, [Part("number", "Number", most, least)], secret=secret)
    return amounts["number"]


def ask_text(seat: Seat, key: str, text: str, *, examples: Sequence[str] = (), secret: bool = False) -> Flow[str]:
    answer: str = yield Text(seat, key, text, secret, None, None, examples)
    return answer


def ask_lines(
    seat: Seat, key: str, text: str, lines: int, *, seconds: int | None = None, secret: bool = False
) -> Flow[tuple[str, ...]]:
    """Any number of lines, even none. The screen offers room for `lines` of them."""
    answer: tuple[str, ...] = yield Text(seat, key, text, secret, lines, seconds)
    return answer


def with_chips(question: Flow[T], rows: Iterable[ChipRow]) -> Flow[T]:
    """One public question, whose usual answers a screen offers as chips. Its own form waits under "More"."""
    prompt = next(question)
    if isinstance(prompt, Prompt):
        prompt.chips = [row for row in rows if row.chips]
    return (yield from resumed(question, (yield prompt)))


def resumed(flow: Flow[T], answer: object) -> Flow[T]:
    """The rest of a flow whose first question was taken from it, and has this answer."""
    try:
        while True:
            answer = yield flow.send(answer)
    except StopIteration as finished:
        result: T = finished.value
        return result


def together(
    seats: Iterable[int], text: str, flow_for: Callable[[int], Flow[T]], *, blind: bool = False
) -> Flow[dict[int, T]]:
    """Ask several seats at once and in secret. Returns each seat's result, in seat order.

    A seat may withdraw until the last one answers, which starts its flow afresh. So that flow may ask and roll, but
    must change no state and use no shuffle; what it announces is dropped.

    `blind` says that only the answers are secret. A dice-only table then puts each question with no curtain.
    """
    answers: dict[int, T] = yield Together(sorted(seats), text, flow_for, blind)
    return answers
