"""How rules ask for dice. They come in one throw or several, or from a double d6 that stands in for a rarer kind."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from companion.engine.asking import pick_one
from companion.engine.prompts import Flow, Option, PickOne, Refused, Roll, Seat
from companion.engine.stand_ins import stand_in
from companion.engine.table import Table
from drivers.dice import BEARINGS, Die

T = TypeVar("T")

D6, DOUBLE_D6, DOUBLE_D10, TRIPLE_D6, SONAR, ACTION = "d6", "double_d6", "double_d10", "triple_d6", "sonar", "action"


def roll(
    table: Table[Any], seat: Seat, key: str, text: str, kinds: Sequence[str], *, by_companion: bool = False
) -> Flow[tuple[Die, ...]]:
    """One die for each entry of `kinds`, returned in that order. With no kinds, nothing is asked."""
    stood_in = frozenset() if by_companion else table.stand_ins
    missing = [kind for kind in kinds if kind not in stood_in]
    dice: list[Die] = []
    while missing:
        throw: tuple[Die, ...] = yield Roll(seat, key, text, False, tuple(missing), tuple(dice), None, by_companion)
        if table.whole_rolls and len(throw) < len(missing):
            raise Refused(f"This roll needs {len(missing)} dice, not {len(throw)}.")
        for die in throw:
            dice.append(die if die.kind in missing else (yield from _as_sonar(table, seat, die)))
            missing.remove(dice[-1].kind)
    guided = [kind for kind in kinds if kind in stood_in]
    for number, kind in enumerate(guided, 1):
        lead = f"{text} (die {number} of {len(guided)})" if len(guided) > 1 else text
        dice.append((yield from stand_in(table, seat, key, lead, kind)))
    if len(dice) < 2:
        return tuple(dice)
    return tuple([dice.pop(next(i for i, die in enumerate(dice) if die.kind == kind)) for kind in kinds])


def roll_one(
    table: Table[Any], seat: Seat, key: str, text: str, kind: str = DOUBLE_D6, *, by_companion: bool = False
) -> Flow[Die]:
    (die,) = yield from roll(table, seat, key, text, (kind,), by_companion=by_companion)
    return die


def shake(seat: Seat, key: str, text: str, outer: int) -> Flow[Die]:
    """A double d6 whose outer face is set by hand. Any other outer face is refused."""
    throw: tuple[Die, ...] = yield Roll(seat, key, text, False, (DOUBLE_D6,), (), outer)
    return throw[0]


def pick_or_roll(
    table: Table[Any],
    seat: Seat,
    key: str,
    text: str,
    options: Sequence[Option[T]],
    rolling: str,
    kind: str = DOUBLE_D6,
) -> Flow[T | Die]:
    """A pick where throwing the die is itself a move. `rolling` names that move, as in "Explore"."""
    throws = roll_one(table, seat, key, rolling, kind)
    first = next(throws)
    if not isinstance(first, Roll):
        raise ValueError(f"a stand-in for a {kind} does not begin with a throw")
    answer = yield PickOne(seat, key, text, False, options, first)
    if not (type(answer) is tuple and answer and isinstance(answer[0], Die)):
        picked: T = answer
        return picked
    try:
        while True:
            answer = yield throws.send(answer)
    except StopIteration as finished:
        die: Die = finished.value
        return die


def pick_or_handful(
    table: Table[Any],
    seat: Seat,
    key: str,
    text: str,
    options: Sequence[Option[str]],
    rolling: str,
    kinds: Sequence[str],
    others: Sequence[str] = (),
) -> Flow[str | tuple[Die, ...]]:
    """As `pick_or_roll`, for one throw of up to these dice, all of one kind, or else of up to `others`.

    A stand-in gives one die at a time, and every throw is taken for it.
    """
    if kinds[0] in table.stand_ins:
        heard = yield from pick_or_roll(table, seat, key, text, options, rolling, kinds[0])
        return (heard,) if isinstance(heard, Die) else heard
    answer: str | tuple[Die, ...] = yield PickOne(
        seat, key, text, False, options, Roll(seat, key, rolling, False, tuple(kinds), others=tuple(others))
    )
    return answer


def _as_sonar(table: Table[Any], seat: Seat, triple: Die) -> Flow[Die]:
    if table.whole_rolls:
        raise Refused("A sonar roll needs its bearings, as in DOT/3@N,5@SE,2@W.")
    bearings = []
    for face in triple.inner:
        question = f"Seen from the middle of the top face, where does the inner {face} lie?"
        bearings.append((yield from pick_one(seat, "bearing", question, [Option(way, way) for way in BEARINGS])))
    return replace(triple, kind=SONAR, outer=None, bearings=tuple(bearings))
