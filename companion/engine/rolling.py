"""How rules ask for dice. They come in one throw or several, or from a double d6 that stands in for a rarer kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from companion.engine.asking import pick_one, resumed
from companion.engine.prompts import Flow, Option, PickOne, Refused, Roll, Seat
from companion.engine.stand_ins import stand_in
from companion.engine.table import Table
from drivers.dice import BEARINGS, Die

T = TypeVar("T")
R = TypeVar("R")

D6, DOUBLE_D6, DOUBLE_D10, TRIPLE_D6, SONAR, ACTION = "d6", "double_d6", "double_d10", "triple_d6", "sonar", "action"


@dataclass(slots=True)
class _PlainRoll(Roll):
    """Plain d6 are awaited, and no double die is."""

    def accept(self, answer: Sequence[Die]) -> tuple[Die, ...]:
        return Roll.accept(self, as_plain(answer, self.kinds.count(D6)))


def as_plain(throw: Sequence[Die], awaited: int) -> list[Die]:
    """Where this many plain d6 are awaited, a double die is two of them, or by its outer die the last."""
    dice: list[Die] = []
    spare = awaited - sum(die.kind in (D6, DOUBLE_D6) for die in throw)
    for die in throw:
        if die.kind == DOUBLE_D6:
            dice += [Die(D6, face) for face in die.faces[: 2 if spare > 0 else 1]]
            spare -= 1
        else:
            dice.append(die)
    return dice


def one_throw(
    table: Table[Any],
    seat: Seat,
    key: str,
    text: str,
    kinds: Sequence[str],
    *,
    others: Sequence[str] = (),
    thrown: Sequence[Die] = (),
    by_companion: bool = False,
) -> Flow[tuple[Die, ...]]:
    """Some or all of these dice, or else of `others`. With no kinds, any throw will do."""
    is_plain = D6 in kinds and DOUBLE_D6 not in (*kinds, *others) and not table.whole_rolls
    prompt = _PlainRoll if is_plain else Roll
    throw: tuple[Die, ...] = yield prompt(
        seat, key, text, False, tuple(kinds), tuple(thrown), None, by_companion, tuple(others)
    )
    return throw


def roll(
    table: Table[Any],
    seat: Seat,
    key: str,
    text: str,
    kinds: Sequence[str],
    *,
    by_companion: bool = False,
    guided: bool = True,
) -> Flow[tuple[Die, ...]]:
    """One die for each entry of `kinds`, returned in that order. With no kinds, nothing is asked.

    The kinds that the table lacks are `guided`: they come last, die by die, from throws of a double d6.
    """
    stood_in = table.stand_ins if guided and not by_companion else frozenset()
    missing = [kind for kind in kinds if kind not in stood_in]
    dice: list[Die] = []
    while missing:
        throw = yield from one_throw(table, seat, key, text, missing, thrown=dice, by_companion=by_companion)
        if table.whole_rolls and len(throw) < len(missing):
            raise Refused(f"This roll needs {len(missing)} dice, not {len(throw)}.")
        for die in throw:
            dice.append(die if die.kind in missing else (yield from _as_sonar(table, seat, die)))
            missing.remove(dice[-1].kind)
    lacking = [kind for kind in kinds if kind in stood_in]
    for number, kind in enumerate(lacking, 1):
        lead = f"{text} (die {number} of {len(lacking)})" if len(lacking) > 1 else text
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
    return pick_or(seat, key, text, options, roll_one(table, seat, key, rolling, kind))


def pick_or(seat: Seat, key: str, text: str, options: Sequence[Option[T]], throwing: Flow[R]) -> Flow[T | R]:
    """The option picked or, if dice are thrown instead, the result of the flow that begins with that throw."""
    first = next(throwing)
    if not isinstance(first, Roll):
        raise ValueError(f"the dice of the question {key!r} do not begin with a throw")
    answer = yield PickOne(seat, key, text, False, options, first)
    if not (type(answer) is tuple and answer and isinstance(answer[0], Die)):
        picked: T = answer
        return picked
    return (yield from resumed(throwing, answer))


def _as_sonar(table: Table[Any], seat: Seat, triple: Die) -> Flow[Die]:
    if table.whole_rolls:
        raise Refused("A sonar roll needs its bearings, as in DOT/3@N,5@SE,2@W.")
    bearings = []
    for face in triple.inner:
        question = f"Seen from the middle of the top face, where does the inner {face} lie?"
        bearings.append((yield from pick_one(seat, "bearing", question, [Option(way, way) for way in BEARINGS])))
    return replace(triple, kind=SONAR, outer=None, bearings=tuple(bearings))
