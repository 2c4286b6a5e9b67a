"""A game begun in format 1 has inputs with no context. It gets them once, when it is first taken up."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from companion.engine import Die, Game
from companion.engine.history import at_once, replay
from companion.engine.inputs import Context
from companion.engine.play import RulesFault
from companion.store import inputs, rolls
from companion.store.plays import StoredPlay


def add_contexts(db: sqlite3.Connection, game: Game[Any], stored: StoredPlay) -> None:
    """Each turn is replayed from its own snapshot, so that a rule corrected since then spoils no other turn."""
    for start, end in pairwise([*at_once(inputs.snapshots_after(db, stored.id, -1)), inputs.END]):
        record, found = inputs.record_from(db, stored.id, start, end), {}
        with suppress(RulesFault):
            found = {s.input.id: s.input.context for s, _ in replay(game, stored.setup, record).steps if s.input}
        for position, given in enumerate(record.inputs, start):
            opens = stored.setup.dice_only and position == start
            context = found.get(given.id) or Context(secret=True, opens="turn" if opens else None, active=given.seat)
            roll = rolls.find(db, stored.table, given.roll) if given.roll else None
            places = _places(given.dice, roll.dice) if roll else None
            inputs.annotate(db, stored.id, position, replace(given, context=context, places=places))


def _places(used: tuple[Die, ...], thrown: tuple[Die, ...]) -> tuple[int, ...] | None:
    """Format 1 kept only the faces of chosen dice. Of two that show the same, the first is taken."""
    places: list[int] = []
    for place, die in enumerate(thrown):
        if len(places) < len(used) and die.bare() == used[len(places)].bare():
            places.append(place)
    return tuple(places) if len(used) == len(places) < len(thrown) else None
