"""A play tied to the database: whatever moves it is written down, inside the caller's transaction."""

import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

from companion.engine import Die, Game, Refused, Score, Seat
from companion.engine.history import Replay, replay
from companion.engine.play import Input, Play, Setup, Step
from companion.engine.table import Said, counted
from companion.shelf import game_of_play
from companion.store import lines, plays, rolls
from companion.store.lines import Line
from companion.store.plays import Chair, StoredPlay
from drivers.dice import dice_text
from drivers.event import now_text
from drivers.refusal import Refusal

LOSSES_LISTED = 12


class WouldLose(Refusal):
    """A change to the past would make later moves illegal. Nothing has been changed."""

    reason = "would_lose"

    def __init__(self, losses: list[str]) -> None:
        super().__init__("That would undo later moves.")
        self.losses = losses


@dataclass(frozen=True)
class Revision:
    """The game as it would stand with one roll corrected or voided."""

    replayed: Replay
    start: int
    changed: int
    lost: list[Input]
    """The later moves that no longer fit."""
    losers: set[Seat]
    """The people who made them."""
    refusal: str | None
    """Why the game cannot take the corrected roll itself."""


def _those_that_counted(dice: tuple[Die, ...], misread: tuple[Die, ...], used: tuple[Die, ...]) -> tuple[Die, ...]:
    """Where a person chose some dice of a throw, the dice in the same places count after its correction."""
    if len(dice) != len(misread):
        return dice
    unmatched, kept = list(used), []
    for die, read in zip(dice, misread, strict=True):
        if unmatched and read.bare() == unmatched[0]:
            del unmatched[0]
            kept.append(die)
    return tuple(kept)


class Match:
    def __init__(self, db: sqlite3.Connection, stored: StoredPlay, play: Play) -> None:
        self.db, self.stored, self.play = db, stored, play
        self.announcements: list[Line] = []
        """Spoken since the table last collected them."""
        self.turn_opened = time.monotonic() - max(0.0, time.time() - stored.progress.turn_opened)

    @classmethod
    def begin(cls, db: sqlite3.Connection, table: str, game: Game[Any], setup: Setup, chairs: list[Chair]) -> "Match":
        play = Play(game, setup)
        match = cls(db, plays.create(db, table, game.id, game.title, setup, chairs), play)
        match._write(play.first_step, 0, play.scores())
        match.open_turn()
        match.save()
        return match

    @classmethod
    def resume(cls, db: sqlite3.Connection, stored: StoredPlay) -> "Match":
        record = plays.record_from(db, stored.id)
        replayed = replay(game_of_play(stored.game, stored.setup), stored.setup, record)
        match = cls(db, stored, replayed.play)
        if replayed.lost or replayed.play.table.result != stored.progress.result:
            match._adopt(replayed, record.snapshot.position, record.snapshot.position)
            taken_back = f"{counted(len(replayed.lost), 'move')} had to be taken back: {replayed.cause}"
            match.remark(f"The rules were corrected since this game was saved. {taken_back if replayed.lost else ''}")
        return match

    @property
    def chairs(self) -> list[Chair]:
        return self.stored.progress.chairs

    @property
    def version(self) -> str:
        return f"{self._era}.{self.play.position}"

    @property
    def _era(self) -> str:
        return f"{self.stored.uid[:8]}.{self.stored.progress.epoch}"

    def is_current(self, version: str) -> bool:
        """Whether no person has moved since a screen showed this version. Bots may have."""
        era, _, position = version.rpartition(".")
        last = plays.last_by_a_person(self.db, self.stored.id)
        return era == self._era and position.isdecimal() and (last is None or last.position < int(position))

    def ask_token(self, seat: Seat) -> str:
        """Names the question now put to this seat. Other seats' secret answers leave it as it is."""
        return f"{self._era}.{self.play.asked_at(seat)}.{seat}"

    def submit(self, given: Input, *, automatic: bool = False, redoing: bool = False) -> None:
        turn, was_secret = self.play.table.turn_number, self.play.together is not None
        step = self.play.submit(given)
        plays.add_input(self.db, self.stored.id, self.play.position - 1, given, automatic)
        self._write(step, self.play.position, None)
        if was_secret or self.play.table.result:
            self._conceal(after_reveal=not self.play.secret_inputs)
        if self.play.table.turn_number != turn:
            self.open_turn()
        if not redoing:
            self.stored.progress.redo = []
        self.save()

    def remark(self, text: str) -> None:
        """A line of the companion's own in the history, such as who undid what."""
        lines.add(self.db, self.stored.id, None, Said(text.strip(), spoken=False))

    def save(self) -> None:
        self.stored.progress.scores, self.stored.progress.result = list(self.play.scores()), self.play.table.result
        self.stored.updated = now_text()
        plays.save(self.db, self.stored)

    def undo(self, who: str) -> None:
        """Take back the last move that a person made, and whatever the bots did after it."""
        if (last := plays.last_by_a_person(self.db, self.stored.id)) is None:
            raise Refused("There is nothing to undo.")
        undone, redo = plays.inputs_from(self.db, self.stored.id, last.position), self.stored.progress.redo
        record = plays.record_from(self.db, self.stored.id, last.position).undone_to(last.position)
        self._adopt(replay(self.play.game, self.stored.setup, record), record.snapshot.position, last.position)
        self.stored.progress.redo = [*redo, [stored.seq for stored in undone]]
        self.remark(f"{who} undid {self._described(last.input)}.")
        self.save()

    def redo(self, who: str) -> None:
        if not self.stored.progress.redo:
            raise Refused("There is nothing to redo.")
        again = [plays.input_numbered(self.db, seq) for seq in self.stored.progress.redo.pop()]
        self.remark(f"{who} redid {self._described(again[0].input)}.")
        already_heard = len(self.announcements)
        for stored in again:
            self.submit(stored.input, automatic=stored.automatic, redoing=True)
            if stored.input.roll:
                rolls.set_status(self.db, self.stored.table, stored.input.roll, "applied")
        del self.announcements[already_heard:]

    def forget_redo_of(self, roll_id: str) -> None:
        """An undone roll has been changed, so it cannot be redone as it was, nor can what followed it."""
        redo = self.stored.progress.redo
        for place, undone in enumerate(redo):
            if plays.input_numbered(self.db, undone[0]).input.roll == roll_id:
                del redo[: place + 1]
                self.save()
                return

    def revision(self, roll: rolls.LoggedRoll, misread: tuple[Die, ...]) -> Revision | None:
        """Replay with this applied roll as it now reads, or without it if it is voided. Changes nothing yet."""
        if (stored := plays.input_of_roll(self.db, self.stored.id, roll.id)) is None:
            return None
        record = plays.record_from(self.db, self.stored.id, stored.position)
        if roll.status == "voided":
            record = record.voided(roll.id)
        else:
            record = record.corrected(roll.id, _those_that_counted(roll.dice, misread, stored.input.dice))
        replayed = replay(self.play.game, self.stored.setup, record)
        later = [given for given in replayed.lost if given.roll != roll.id]
        refusal = replayed.cause if len(later) < len(replayed.lost) else None
        losers = {given.seat for given in later if given.seat is None or not self.chairs[given.seat].bot}
        return Revision(replayed, record.snapshot.position, stored.position, later, losers, refusal)

    def revise(self, revision: Revision, *, force: bool) -> None:
        later = revision.lost
        if later and not force:
            more = [f"and {len(later) - LOSSES_LISTED} more"] if len(later) > LOSSES_LISTED else []
            raise WouldLose([self._described(given) for given in later[:LOSSES_LISTED]] + more)
        self._adopt(revision.replayed, revision.start, revision.changed)
        if later:
            self.remark(f"{counted(len(later), 'later move')} no longer fitted, and went.")

    def _described(self, given: Input) -> str:
        """Says whose move it was, never what it was: it may have been secret."""
        whose = "the table's" if given.seat is None else f"{self.play.table.names[given.seat]}'s"
        roll = rolls.find(self.db, self.stored.table, given.roll) if given.roll else None
        if roll is None:
            return f"{whose} move"
        return f"{whose} roll" if roll.hidden else f"{whose} roll of {dice_text(given.dice)}"

    def _adopt(self, replayed: Replay, start: int, changed: int) -> None:
        """Make a replay from position `start` the game. Its inputs differ from the stored ones from `changed` on."""
        db, play_id, turn = self.db, self.stored.id, self.play.table.turn_number
        was = plays.inputs_from(db, play_id, changed)
        by_bots = {(old.input.seat, old.input.key) for old in was if old.automatic}
        old_lines: defaultdict[tuple[Any, ...], deque[Line]] = defaultdict(deque)
        for line in lines.after(db, play_id, changed):
            old_lines[astuple(line.said)].append(line)
        plays.cut_at(db, play_id, changed)
        self.play = replayed.play
        for position, (step, scores) in enumerate(replayed.steps[changed - start :], changed + 1):
            assert step.input is not None
            plays.add_input(db, play_id, position - 1, step.input, (step.input.seat, step.input.key) in by_bots)
            # What was said before is not said again, and of the rest only what concerns the present is spoken.
            fresh = []
            for said in step.said:
                if same := old_lines[astuple(said)]:
                    lines.move(db, same.popleft(), position)
                else:
                    fresh.append(said)
            self._write(Step(step.input, fresh, step.snapshot), position, scores, aloud=position == self.play.position)
        for line in (line for same in old_lines.values() for line in same):
            lines.strike(db, line)
        kept = {step.input.roll for step, _ in replayed.steps if step.input}
        for roll_id in {old.input.roll for old in was} - kept:
            if roll_id:
                rolls.set_status(db, self.stored.table, roll_id, "undone")
        self.stored.progress.epoch += 1
        self.stored.progress.redo = []
        self._conceal(after_reveal=False)
        if self.play.table.turn_number != turn:
            self.open_turn()
        self.save()

    def _write(self, step: Step, position: int, scores: Sequence[Score] | None, *, aloud: bool = True) -> None:
        for said in step.said:
            line = lines.add(self.db, self.stored.id, position, said)
            if said.spoken and aloud:
                self.announcements.append(line)
        if step.snapshot:
            totals = [score.total for score in scores or self.play.scores()]
            plays.add_snapshot(self.db, self.stored.id, step.snapshot, totals)

    def _conceal(self, *, after_reveal: bool) -> None:
        """A secret roll stays hidden until the reveal even if it is undone: it shows what its player had in mind."""
        if after_reveal:
            rolls.reveal(self.db, self.stored.id)
        else:
            rolls.hide(self.db, self.stored.table, self.play.secret_rolls())

    def open_turn(self) -> None:
        self.turn_opened, self.stored.progress.turn_opened = time.monotonic(), time.time()
