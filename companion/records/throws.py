"""The throws that count in a game, read from its stored inputs."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from pydantic_core import from_json

from companion.engine import Setting, Table
from companion.engine.stand_ins import stand_in
from drivers.dice import KINDS, Die, percentile_of

Face = tuple[int, int]
"""How many sides it is one of, and what it shows."""


@dataclass(slots=True)
class Throw:
    """One that was made in parts is one throw."""

    position: int
    key: str
    """Of the question that it answered."""
    seat: int | None
    player: str | None
    """Whom the log names, which it may do where the whole table was asked."""
    dice: tuple[Die, ...]
    goes_on_with_die: bool
    """It is a later throw of one stand-in die."""
    is_by_hand: bool
    """An outer face was placed."""
    is_picked: bool
    """A person chose these from among more."""


def throws_in(db: sqlite3.Connection, play: int) -> Iterator[Throw]:
    """Those that all may see. Each seat's are in their order."""
    query = """SELECT position, body, player, instr(rolls.dice, '"set_by_hand":true') FROM inputs
        JOIN plays ON plays.id = inputs.play
        JOIN rolls ON rolls.table_name = plays.table_name AND rolls.id = inputs.roll
        WHERE inputs.play = ? AND NOT dropped AND struck_by IS NULL AND NOT hidden ORDER BY position"""
    open_throws: dict[int | None, Throw] = {}
    seat: int | None = 0
    for position, body, player, is_by_hand in db.execute(query, (play,)):
        given = from_json(body)
        joins = given.get("context", {}).get("joins")
        # One player may finish what the table was asked.
        seat = None if joins == "roll" and seat is None else given["seat"]
        dice = tuple(
            [Die(d["kind"], d["outer"], tuple(d["inner"]), tuple(d.get("bearings", ()))) for d in given["dice"]]
        )
        part = Throw(position, given["key"], seat, player, dice, joins == "die", bool(is_by_hand), "places" in given)
        if joins == "roll" and (throw := open_throws.get(seat)):
            throw.dice += dice
            throw.player = player if player == throw.player else None
            throw.is_by_hand |= part.is_by_hand
            throw.is_picked |= part.is_picked
            continue
        if whole := open_throws.pop(seat, None):
            yield whole
        open_throws[seat] = part
    yield from open_throws.values()


def as_stood_in(throws: Iterable[Throw], kind: str) -> Iterator[Throw]:
    """The several throws of a double d6 that stood in for a die of this kind become that die."""
    runs: list[list[Throw]] = []
    latest: dict[int | None, list[Throw]] = {}
    for throw in throws:
        if not (throw.goes_on_with_die and throw.seat in latest):
            runs.append([])
            latest[throw.seat] = runs[-1]
        latest[throw.seat].append(throw)
    for run in runs:
        if len(run) == 1:
            yield run[0]
            continue
        guiding = stand_in(Table(Setting((), None, {}), seed=0), None, "", "", kind)
        try:
            for dice in (None, *(throw.dice for throw in run)):
                guiding.send(dice)
        except StopIteration as whole:
            yield replace(run[0], dice=(whole.value,))


def faces_of(dice: Sequence[Die]) -> list[Face]:
    """A percentile die and a d10 are one d100. In any other throw that die makes no total, so there are no faces."""
    faces: list[Face] = []
    for die in dice:
        kind = KINDS[die.kind]
        if 0 in kind.outer_faces:
            return [(100, whole)] if (whole := percentile_of(dice)) else []
        faces += [(len(kind.outer_faces), die.outer)] if isinstance(die.outer, int) else []
        faces += [(kind.inner_sides, face) for face in die.inner]
    return faces


def ways_to_total(dice: Iterable[int]) -> list[int]:
    """For dice of so many sides, from the lowest total to the highest."""
    ways = [1]
    for sides in dice:
        below = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(below, below[sides:], strict=False)]
    return ways


def handful_named(dice: Iterable[int]) -> str:
    """As in "2d6 + 1d20"."""
    return " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
