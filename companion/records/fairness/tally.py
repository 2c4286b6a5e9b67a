"""Counting the log: faces for each die, and pips for each player. Only a finished experiment keeps the order."""

import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import add, ge, le
from typing import NamedTuple

from pydantic_core import from_json

from companion.records.fairness.cells import cells_of
from companion.records.history.selection import Selection, as_logged
from companion.store import die_names
from companion.store.rolls import COUNTS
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
    """Its cell, from 1. None unless chance chose it."""
    inner: tuple[int, ...]
    is_by_hand: bool
    pips: int
    """Of the outer face. A percentile die counts as a d10."""


class DieTally:
    def __init__(self, kind: str) -> None:
        shape = shape_of(kind)
        self.cells = cells_of(kind)
        self.rolls = 0
        self.has_lookalikes = False
        self.outer = [0] * len(self.cells.faces)
        self.inner = [0] * shape.inner_sides if shape.inner_dice else []
        self.pairs = [[0] * len(self.inner) for _ in self.outer] if self.inner else []
        self.sequences: dict[int | None, tuple[array[int], array[int]]] = {}
        """Outer and inner faces as they came, by import, with 0 for none."""

    def follow(self, seen: Seen, imported: int | None) -> None:
        if imported not in self.sequences:
            self.sequences[imported] = array("H"), array("H")
        outers, inners = self.sequences[imported]
        outers.append(seen.outer or 0)
        inners.append(seen.inner[0] if len(seen.inner) == 1 else 0)

    def in_order(self) -> dict[str, Sequence[int]]:
        """Only where the log's order is the die's own: not among lookalikes, nor in a sheet that was sorted."""
        known = (
            [] if self.has_lookalikes else [both for n, both in self.sequences.items() if not (n and _sorted(*both))]
        )
        return {
            part: array("H", (face for both in known for face in both[place] if face))
            for place, part in enumerate(("outer", "inner"))
        }

    def add(self, outer: int | None, inner: tuple[int, ...], times: int = 1) -> None:
        self.rolls += times
        if outer:
            self.outer[outer - 1] += times
        for face in inner:
            self.inner[face - 1] += times
            if outer:
                self.pairs[outer - 1][face - 1] += times


def _sorted(outers: Sequence[int], inners: Sequence[int]) -> bool:
    keys = (outers, inners, array("H", map(add, outers, inners)))
    return any(min(key) < max(key) and all(map(rises, key, key[1:])) for key in keys for rises in (le, ge))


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
        outer = [(len(shape.outer_faces) - 1) // shape.summed + 1] * shape.summed if seen.outer else []
        self.pips += times * (seen.pips + sum(seen.inner))
        for sides in (*outer, *[shape.inner_sides] * len(seen.inner)):
            self.faces += times
            self.expected += times * (sides + 1) / 2
            self.variance += times * (sides**2 - 1) / 12
        if seen.outer and len(seen.inner) == 1:
            self.matches += times if seen.outer == seen.inner[0] else 0
            self.expected_matches += times / shape.inner_sides


@dataclass
class Tally:
    is_finished: bool = False
    """No more rolls will be added to these."""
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
        outer = cells_of(die["kind"]).number_of[die["outer"]] if is_by_chance else None
        pips = die["outer"] if outer and die["kind"] != "d00" else outer or 0
        throw.append(Seen(identity, outer, tuple(die["inner"]), is_by_hand, pips))
    return tuple(throw)


def count(db: sqlite3.Connection, selection: Selection, *, finished: bool = False) -> Tally:
    tally = Tally(finished, left_out=Counter(voided=0, simulated=0, unconfirmed=0, faces_set_by_hand=0))
    why_not = "CASE WHEN status IN ('voided', 'undone', 'dismissed') THEN status WHEN simulated THEN 'simulated' END"
    rows = as_logged(db, selection, f"dice, player, {why_not}, imported, source = '{COUNTS}'")
    while some := rows.fetchmany(_ROLLS_AT_ONCE):
        alike = Counter((_throw(dice), player, reason) for dice, player, reason, _, _ in some)
        for (throw, player, reason), times in alike.items():
            if reason or throw is None:
                tally.left_out[reason or "unconfirmed"] += times
            else:
                tally.add(throw, player, times)
        for dice, _, reason, imported, has_no_order in some if finished else ():
            for seen in () if reason or has_no_order else _throw(dice) or ():
                if seen.outer or seen.inner:
                    tally.dice[seen.die].follow(seen, imported)
    if name := selection.die:  # Leave out the dice that were only thrown along with it.
        tally.dice = {die: counts for die, counts in tally.dice.items() if {name, name.casefold()} & set(die)}
    tally.names = {die.die_id: die_names.shown_as(db, die.die_id) for die in tally.dice if die.die_id}
    return tally
