"""A change to a game's past is first worked out, which can take long and writes nothing. Then what differs is saved."""

import sqlite3
from dataclasses import dataclass, field
from typing import Any

from companion.engine import Game
from companion.engine.history import Record, Replay, Work, replaying
from companion.engine.inputs import Input
from companion.engine.table import Said
from companion.store import inputs, lines, rolls
from companion.store.changes import Patch
from companion.store.inputs import Values
from companion.store.lines import Line
from companion.store.plays import StoredPlay
from companion.tracker.naming import entry_named, move_named
from companion.tracker.retelling import Retelling


@dataclass
class Rewrite:
    stored: StoredPlay
    before: Record
    replayed: Replay
    only_words: bool = False
    """No input has changed, so every line that reads differently is changed where it stands."""
    named: list[tuple[Input, str]] = field(default_factory=list)
    """Each move or entry that no longer fits, or that turns out differently, by its first input and in words."""
    standing_rolls: set[str] = field(default_factory=set)
    snapshots: list[Values] = field(default_factory=list)
    """Those that differ, in order. `write` leaves them to be saved a few at a time."""
    _dropped: list[int] = field(default_factory=list)
    _added: list[tuple[int, Values]] = field(default_factory=list)
    _stale_snapshots: list[int] = field(default_factory=list)
    _statuses: dict[str, rolls.Status] = field(default_factory=dict)
    _retelling: Retelling = field(default_factory=Retelling)

    def write(self, db: sqlite3.Connection) -> tuple[Patch, list[Line]]:
        """Returns the way back, and the new lines."""
        play = self.stored.id
        way_back = Patch(self.before.snapshot.position + len(self.before.inputs), inputs.drop(db, play, self._dropped))
        inputs.add(db, play, self._added)
        inputs.remove_snapshots(db, play, self._stale_snapshots)
        for roll_id, status in self._statuses.items():
            rolls.set_status(db, self.stored.table, roll_id, status)
        return way_back, self._retelling.write(db, play)

    def compare(self, db: sqlite3.Connection) -> Work[None]:
        now = [step.input for step, _ in self.replayed.steps if step.input]
        yield from self._compare_inputs(now)
        yield from self._compare_snapshots(db)
        for line in (yield from lines.after(db, self.stored.id, self.before.snapshot.position)):
            self._retelling.had(line)
            yield
        yield from self._compare_outcomes(now)

    def _compare_inputs(self, new: list[Input]) -> Work[None]:
        old, start = self.before.inputs, self.before.snapshot.position
        for place in range(max(len(old), len(new))):
            was, now = (inputs.values_of(side[place]) if place < len(side) else None for side in (old, new))
            if was and was != now:
                self._dropped.append(start + place)
            if now and was != now:
                self._added.append((start + place, now))
            yield
        stood, stand = ({given.roll for given in side if given.roll and not given.struck_by} for side in (old, new))
        self._statuses = {roll_id: "applied" if roll_id in stand else "undone" for roll_id in stood ^ stand}
        self.standing_rolls = stand

    def _compare_snapshots(self, db: sqlite3.Connection) -> Work[None]:
        old = yield from inputs.snapshots_after(db, self.stored.id, self.before.snapshot.position)
        for step, totals in self.replayed.steps:
            if step.snapshot and (new := inputs.snapshot_values(step.snapshot, totals)) != old.pop(new[0], None):
                self.snapshots.append(new)
            yield
        self._stale_snapshots = list(old)

    def _compare_outcomes(self, new: list[Input]) -> Work[None]:
        """What an input now says goes into the history, and is also how to tell that its meaning has changed."""
        names, has_entries = self.replayed.play.setup.names, self.stored.setup.has_entries
        first = self.before.snapshot.position + 1
        old = {given.id: (position, given) for position, given in enumerate(self.before.inputs, first)}
        present = max((position for position, given in enumerate(new, first) if not given.struck_by), default=0)
        lost, lost_entry, is_own = {given.id for given in self.replayed.lost}, list[Input](), False
        for position, (given, (step, _)) in enumerate(zip(new, self.replayed.steps, strict=True), first):
            was_at, was = old.get(given.id, (None, None))
            had = self._retelling.said_at(was_at)
            # A change's own result reaches to the end of its entry, or in a full game of its roll.
            goes_on = bool(given.struck_by) or (not given.opens_entry if has_entries else given.joins is not None)
            is_own = was is None or _gist(was) != _gist(given) or (is_own and goes_on)
            if given.opens_entry and (given.id in lost or not given.struck_by):
                lost_entry = []
            if given.id in lost and lost_entry:
                lost_entry.append(given)
                self.named[-1] = lost_entry[0], entry_named(lost_entry, names)
            elif given.id in lost:
                lost_entry = [given] if given.opens_entry else []
                self.named.append((given, move_named(given, names, had)))
            elif was and not (is_own or given.struck_by) and _differs(was, had, given, step.said, has_entries):
                self.named.append((given, f"{move_named(was, names, had)} stays, but turns out differently"))
            is_present = position == present
            rewording = self.only_words or (not is_own and (has_entries or not is_present))
            self._retelling.tell(was_at, position, step.said, rewording=rewording, aloud=is_present)
            yield


def rewriting(
    db: sqlite3.Connection,
    game: Game[Any],
    stored: StoredPlay,
    before: Record,
    after: Record,
    *,
    only_words: bool = False,
) -> Work[Rewrite]:
    """Both records begin at the same snapshot, and `before` is the game as it is stored."""
    rewrite = Rewrite(stored, before, (yield from replaying(game, stored.setup, after)), only_words)
    yield from rewrite.compare(db)
    return rewrite


def _gist(given: Input) -> tuple[Any, ...]:
    """A stored choice has lists where a fresh one has tuples, so such a one goes by its words."""
    answer = given.context.answer if given.context and not isinstance(given.choice, str | int) else given.choice
    return answer, given.dice, bool(given.struck_by)


def _differs(was: Input, had: list[Said], given: Input, said: list[Said], has_entries: bool) -> bool:
    """Among entries a running total may follow a change, but no trigger. In any other game every word counts."""
    if has_entries:
        return sorted(s.trigger for s in had if s.trigger) != sorted(s.trigger for s in said if s.trigger)
    asked = [(each.context.question, each.context.answer) if each.context else None for each in (was, given)]
    return asked[0] != asked[1] or sorted(s.text for s in had) != sorted(s.text for s in said)
