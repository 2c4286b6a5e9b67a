"""Waiting for an own game's throw, with a menu beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import D6, DOUBLE_D6, Die, Flow, Option, PickOne, Roll, Table, roll


@dataclass(slots=True)
class PlainDice(Roll):
    """Plain d6. A double die serves as two of them, or by its outer die as the last one."""

    def accept(self, answer: Sequence[Die]) -> tuple[Die, ...]:
        dice: list[Die] = []
        spare = len(self.kinds) - len(answer)
        for die in answer:
            if die.kind != DOUBLE_D6:
                dice.append(die)
                continue
            dice += [Die(D6, face) for face in die.faces[: 2 if spare > 0 else 1]]
            spare -= 1
        return Roll.accept(self, dice)


def _throw(table: Table[Any], text: str, kinds: tuple[str, ...]) -> Flow[tuple[Die, ...]]:
    if set(kinds) - {D6}:
        return (yield from roll(table, table.active, "throw", text, kinds))
    if not kinds:
        anything: tuple[Die, ...] = yield Roll(table.active, "throw", text, False, ())
        return anything
    dice: tuple[Die, ...] = ()
    while len(dice) < len(kinds):
        dice += yield PlainDice(table.active, "throw", text, False, kinds[len(dice) :], dice)
    return dice


def throw_or_pick(
    table: Table[Any], text: str, kinds: tuple[str, ...], options: Sequence[Option[str]]
) -> Flow[str | tuple[Die, ...]]:
    throws = _throw(table, text, kinds)
    first = next(throws)
    assert isinstance(first, Roll)
    answer = yield PickOne(table.active, "menu", text, False, options, first)
    if isinstance(answer, str):
        return answer
    try:
        while True:
            answer = yield throws.send(answer)
    except StopIteration as finished:
        dice: tuple[Die, ...] = finished.value
        return dice
