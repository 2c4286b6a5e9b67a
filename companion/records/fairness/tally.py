"""Counting the log: faces for each physical die, and pips for each player. One pass, in memory that does not grow."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json

from companion.records.history.selection import Selection, as_logged
from companion.store import die_names
from drivers.dice import shape_of

_ROLLS_AT_ONCE = 20_000


class Identity(NamedTuple):
    kind: str
    die_id: str | None
    colour: str | None
    """Only where there is no id."""


class Seen(NamedTuple):
    die: Identity
    outer: int | None
    """None unless chance chose it."""
    inner: tuple[int, ...]
    is_by_hand: bool


class DieTally:
    def __init__(self, kind: str) -> None:
        shape = shape_of(kind)
        sides = len(shape.outer_faces) if isinstance(shape.outer_faces[0], int) else 0
        self.rolls = 0
        self.has_lookalikes = False
        self.outer = [0] * sides
        self.inner = [0] * shape.inner_sides if shape.inner_dice else []
        self.pairs = [[0] * len(self.inner) for _ in self.outer] if self.inner else []

    def add(self, outer: int | None, inner: tuple[int, ...], times: int = 1) -> None:
        self.rolls += times
        if outer:
            self.outer[outer - 1] += times
        for face in inner:
            self.inner[face - 1] += times
            if outer:
                self.pairs[outer - 1][face - 1] += times


@dataclass
class Luck:
    rolls: int = 0
    faces: int = 0
    pips: int = 0
    expected: float = 0.0
    variance: float = 0.0
    matches: int = 0
    expected_matches: float = 0.0

    def add(self, seen: Seen, times: int) -> None:
        shape = shape_of(seen.die.kind)
        outer = [(seen.outer, len(shape.outer_faces))] if seen.outer else []
        for face, sides in (*outer, *((face, shape.inner_sides) for face in seen.inner)):
            self.faces += times
            self.pips += times * face
            self.expected += times * (sides + 1) / 2
            self.variance += times * (sides**2 - 1) / 12
        if seen.outer and len(seen.inner) == 1:
            self.matches += times if seen.outer == seen.inner[0] else 0
            self.expected_matches += times / shape.inner_sides


@dataclass
class Tally:
    rolls: int = 0
    dice: dict[Identity, DieTally] = field(default_factory=dict)
    """In the order in which they were first logged."""
    players: defaultdict[str, Luck] = field(default_factory=lambda: defaultdict(Luck))
    names: dict[str, str] = field(default_factory=dict)
    """What each die with an id is called."""
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, throw: tuple[Seen, ...], player: str | None, times: int) -> None:
        self.left_out["faces_set_by_hand"] += times * sum(seen.is_by_hand for seen in throw)
        by_chance = [seen for seen in throw if seen.outer or seen.inner]
        self.rolls += times if by_chance else 0
        alike = Counter(seen.die for seen in by_chance)
        for seen in by_chance:
            if seen.die not in self.dice:
                self.dice[seen.die] = DieTally(seen.die.kind)
            self.dice[seen.die].add(seen.outer, seen.inner, times)
            self.dice[seen.die].has_lookalikes |= alike[seen.die] > 1
            if player:
                self.players[player].add(seen, times)
        if player and by_chance:
            self.players[player].rolls += times


@lru_cache(maxsize=4096)
def _throw(dice: str) -> tuple[Seen, ...] | None:
    """None if a reading was never confirmed."""
    throw = []
    for die in from_json(dice):
        if not die.get("sure", True):
            return None
        die_id, is_by_hand = die.get("die_id"), die.get("set_by_hand", False)
        identity = Identity(die["kind"], die_id, None if die_id else die.get("colour", "").casefold() or None)
        is_by_chance = isinstance(die["outer"], int) and not is_by_hand
        outer = shape_of(die["kind"]).outer_faces.index(die["outer"]) + 1 if is_by_chance else None
        throw.append(Seen(identity, outer, tuple(die["inner"]), is_by_hand))
    return tuple(throw)


def count(db: sqlite3.Connection, selection: Selection) -> Tally:
    tally = Tally(left_out=Counter(voided=0, simulated=0, unconfirmed=0, faces_set_by_hand=0))
    why_not = "CASE WHEN status = 'voided' THEN 'voided' WHEN simulated THEN 'simulated' END"
    rows = as_logged(db, selection, f"dice, player, {why_not}")
    while some := rows.fetchmany(_ROLLS_AT_ONCE):
        alike = Counter((_throw(dice), player, reason) for dice, player, reason in some)
        for (throw, player, reason), times in alike.items():
            if reason or throw is None:
                tally.left_out[reason or "unconfirmed"] += times
            else:
                tally.add(throw, player, times)
    if name := selection.die:  # Leave out the dice that were only thrown along with it.
        tally.dice = {die: counts for die, counts in tally.dice.items() if {name, name.casefold()} & set(die)}
    tally.names = {die.die_id: die_names.shown_as(db, die.die_id) for die in tally.dice if die.die_id}
    return tally
