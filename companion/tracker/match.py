"""A play tied to the database: whatever moves it is written down, inside the caller's transaction."""

import sqlite3
import time
from typing import Any

from companion.engine import Game, Row, Seat
from companion.engine.history import Record, Work, at_once, replay
from companion.engine.play import Input, Setup, Step
from companion.engine.recorded import RecordedPlay
from companion.engine.table import Said, counted
from companion.shelf import game_of_play
from companion.store import changes, inputs, lines, plays, rolls
from companion.store.changes import Deed, Patch
from companion.store.lines import Line
from companion.store.plays import Chair, StoredPlay
from companion.tracker.format_1 import add_contexts
from companion.tracker.rewriting import Rewrite, rewriting
from drivers.event import now_text
from drivers.refusal import Refusal

SNAPSHOTS_AT_ONCE = 200
"""A change early in a long game makes megabytes of them. In one commit, they would hold up every other table."""


class WouldLose(Refusal):
    """A change to the past would take back later moves, or give them another meaning. Nothing has been changed."""

    reason = "would_lose"

    def __init__(self, losses: list[str]) -> None:
        super().__init__("That would undo later moves.")
        self.losses = losses


class Match:
    def __init__(self, db: sqlite3.Connection, stored: StoredPlay, play: RecordedPlay) -> None:
        self.db, self.stored, self.play = db, stored, play
        self.announcements: list[Line] = []
        """Spoken since the table last collected them."""
        self.unsaved_snapshots: list[inputs.Values] = []
        self.turn_opened = time.monotonic() - max(0.0, time.time() - stored.progress.turn_opened)

    @classmethod
    def begin(cls, db: sqlite3.Connection, table: str, game: Game[Any], setup: Setup, chairs: list[Chair]) -> "Match":
        play = RecordedPlay(game, setup)
        match = cls(db, plays.create(db, table, game.id, game.title, setup, chairs), play)
        match._write(play.first_step)
        match.open_turn()
        match.save()
        return match

    @classmethod
    def resume(cls, db: sqlite3.Connection, stored: StoredPlay) -> "Match":
        game = game_of_play(stored.game, stored.setup)
        if inputs.lacks_context(db, stored.id):
            add_contexts(db, game, stored)
        record = inputs.record_from(db, stored.id, _at_most(stored.progress.sound_until, inputs.END))
        replayed = replay(game, stored.setup, record)
        match, stored.progress.scores = cls(db, stored, replayed.play), list(replayed.play.scores())
        if replayed.lost or replayed.play.table.result != stored.progress.result:
            match.adopt(at_once(match.rewriting(record, record)))
            changes.forget_undone(db, stored.id)
            taken_back = f"{counted(len(replayed.lost), 'move')} had to be taken back: {replayed.cause}"
            match.remark(f"The rules were corrected since this game was saved. {taken_back if replayed.lost else ''}")
        elif stored.progress.sound_until is not None:
            match.adopt(at_once(match.rewriting(record, record)), aloud=False)
        while match.unsaved_snapshots:
            match.save_snapshots()
        return match

    @property
    def chairs(self) -> list[Chair]:
        return self.stored.progress.chairs

    @property
    def roster(self) -> dict[str, Any]:
        table = self.play.table
        return {
            "players": list(table.names),
            "bots": [table.names[seat] for seat in table.present if self.chairs[seat].bot],
            "sitting_out": [table.names[seat] for seat in sorted(table.away)],
        }

    @property
    def version(self) -> str:
        return f"{self._era}.{self.stored.progress.deeds}.{self.play.position}"

    @property
    def _era(self) -> str:
        return f"{self.stored.uid[:8]}.{self.stored.progress.epoch}"

    def is_current(self, version: str) -> bool:
        """Whether no person has done anything since a screen showed this version. Bots may have moved."""
        era, _, position = version.rpartition(".")
        last = inputs.last_by_a_person(self.db, self.stored.id)
        is_same_era = era == self.version.rpartition(".")[0]
        return is_same_era and position.isdecimal() and (last is None or last[0] < int(position))

    def ask_token(self, seat: Seat) -> str:
        """Names the question now put to this seat. Other seats' secret answers leave it as it is."""
        return f"{self._era}.{self.play.asked_at(seat)}.{seat}"

    @property
    def open_ask(self) -> str:
        """Names the open question for everyone. Where several seats are asked at once, it lasts until the reveal."""
        if self.play.together:
            return f"{self._era}.{self.play.position - self.play.secret_inputs}.all"
        return self.ask_token(next(iter(self.play.waiting), None))

    @property
    def is_asking_in_secret(self) -> bool:
        return any(prompt.secret for prompt in self.play.waiting.values())

    def submit(self, given: Input, *, automatic: bool = False) -> None:
        turn, was_secret, given.automatic = self.play.table.turn_number, self.play.together is not None, automatic
        step = self.play.submit(given)
        inputs.add(self.db, self.stored.id, [(self.play.position - 1, inputs.values_of(given))])
        self._write(step)
        if was_secret or self.play.table.result:
            self._conceal(after_reveal=not self.play.secret_inputs)
        if self.play.table.turn_number != turn:
            self.open_turn()
        if not automatic:
            changes.forget_undone(self.db, self.stored.id)
        self._store()

    def remark(self, text: str) -> Line:
        """A line of the companion's own in the history, such as who undid what."""
        return lines.add(self.db, self.stored.id, None, Said(text.strip(), spoken=False))

    def save(self) -> None:
        self.stored.progress.scores = list(self.play.scores())
        self._store()

    def _follow_seats(self) -> None:
        """There is a name and a chair for each seat of the game, as latecomers join and their joining is undone."""
        names, known, spare = self.play.table.names, self.stored.setup.names, self.stored.progress.spare_chairs
        if names == known:
            return
        spare.update(zip(known[len(names) :], self.chairs[len(names) :], strict=True))
        del self.chairs[len(names) :]
        for name in names[len(self.chairs) :]:
            chair = spare.pop(name, Chair())
            chair.device = None if any(other.device == chair.device for other in self.chairs) else chair.device
            self.chairs.append(chair)
        self.stored.setup = self.play.setup = self.stored.setup.with_names(names)
        plays.save_setup(self.db, self.stored)

    def _store(self) -> None:
        self._follow_seats()
        for seat, chair in enumerate(self.chairs):
            chair.away = seat in self.play.table.away
        progress, self.stored.updated = self.stored.progress, now_text()
        progress.result = self.play.table.result
        progress.sheet = self.sheet() if progress.result else []
        plays.save(self.db, self.stored)

    def save_snapshots(self) -> None:
        """The next few of those that a change to the past has made."""
        unsaved = self.unsaved_snapshots
        inputs.put_snapshots(self.db, self.stored.id, unsaved[:SNAPSHOTS_AT_ONCE])
        del unsaved[:SNAPSHOTS_AT_ONCE]
        self.stored.progress.sound_until = unsaved[0][0] - 1 if unsaved else None
        plays.save(self.db, self.stored)

    def sheet(self) -> list[Row]:
        return list(self.play.rules.sheet(self.play.table, self.play.state))

    def past(self, position: int, end: int = inputs.END) -> Work[Record]:
        """The game from a snapshot at or before this position."""
        return inputs.reading_from(self.db, self.stored.id, _at_most(self.stored.progress.sound_until, position), end)

    def rewriting(self, before: Record, after: Record) -> Work[Rewrite]:
        return rewriting(self.db, self.play.game, self.stored, before, after)

    def adopt(self, rewrite: Rewrite, remark: str | None = None, *, aloud: bool = True) -> Patch:
        """Make it the game, and return the way back."""
        turn = self.play.table.turn_number
        if remark:
            self.stored.progress.revised = self.remark(remark).seq
        way_back, fresh = rewrite.write(self.db)
        self.play, self.unsaved_snapshots = rewrite.replayed.play, rewrite.snapshots
        self.save_snapshots()
        if aloud:
            self.announcements += [line for line in fresh if line.said.spoken]
        self.stored.progress.epoch += 1
        rolls.reveal(self.db, self.stored.id, only_applied=True)
        self._conceal(after_reveal=False)
        if self.play.table.turn_number != turn:
            self.open_turn()
        self.save()
        return way_back

    def note_deed(self, deed: Deed, way_back: Patch) -> None:
        """For Undo: a person has done something that is more than a move."""
        changes.forget_undone(self.db, self.stored.id)
        changes.push(self.db, self.stored.id, deed, self.play.position, way_back, is_undone=False)
        self.stored.progress.deeds += 1
        self.save()

    def _write(self, step: Step) -> None:
        for said in step.said:
            line = lines.add(self.db, self.stored.id, self.play.position, said)
            if said.spoken:
                self.announcements.append(line)
        self.stored.progress.scores = list(self.play.scores())
        if step.snapshot:
            totals = [score.total for score in self.stored.progress.scores]
            inputs.put_snapshots(self.db, self.stored.id, [inputs.snapshot_values(step.snapshot, totals)])

    def _conceal(self, *, after_reveal: bool) -> None:
        """A secret roll stays hidden until the reveal even if it is undone: it shows what its player had in mind."""
        if after_reveal:
            rolls.reveal(self.db, self.stored.id)
        else:
            rolls.hide(self.db, self.stored.table, self.play.secret_rolls())

    def open_turn(self) -> None:
        self.turn_opened, self.stored.progress.turn_opened = time.monotonic(), time.time()


def _at_most(limit: int | None, position: int) -> int:
    return position if limit is None else min(limit, position)
