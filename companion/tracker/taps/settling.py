"""Taps that settle a roll: use it, correct it, void it or dismiss it."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from companion.engine import Die, Refused
from companion.store import plays, rolls
from companion.store.rolls import OFFERED, LoggedRoll
from companion.tracker import secrecy
from companion.tracker.match import Match
from companion.tracker.table import LATE, LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Stale, Tap
from drivers.dice import MAX_DICE, dice_text, parse_dice


class Settle(Tap):
    do: Literal["use", "correct", "void", "dismiss"]
    roll: Label
    text: str | None = None
    keep: list[int] | None = Field(None, max_length=MAX_DICE)
    drop: set[int] = Field(default_factory=set, max_length=MAX_DICE)
    """The places of readings that are no die at all."""
    aside: set[int] = Field(default_factory=set, max_length=MAX_DICE)
    """The places of dice that were kept, and not thrown."""
    force: bool = False

    def perform(self, table: LiveTable, actor: Actor) -> None:
        if (roll := rolls.find(table.db, table.name, self.roll)) is None:
            raise Refused("There is no such roll at this table.")
        self._check_right(table, actor, roll)
        was = replace(roll)
        self._mark(roll)
        if self.do in ("use", "correct") and (self.drop or self.aside):
            self._take_out(table, roll, was)
        if roll.status == "dismissed" and (self.do == "dismiss" or self._is_all_of(was)):
            rolls.save(table.db, roll)
            return
        match = table.match if table.match and table.match.stored.id == roll.play else None
        if match and (self.do == "void" or _differ(roll.dice, was.dice)):
            before, after = dice_text(was.dice), dice_text(roll.dice)
            change = f"voided the roll {before}" if self.do == "void" else f"corrected {before} to {after}"
            match.remark(f"{actor.name(match)} {'changed a secret roll' if roll.hidden else change}.")
            match.forget_redo_of(roll.id)
        if was.status == "applied" and match:
            self._revise(match, actor, roll, was.dice)
        elif was.status == "applied" and roll.play is not None and not _is_finished(table, roll.play):
            raise Refused("That roll is part of a game that is put away. Resume the game to change it.")
        elif self.do == "use" or (self.do == "correct" and was.status in OFFERED and was.status != "late"):
            self._use(table, actor, roll, was.status)
        table.settled(roll)

    def _mark(self, roll: LoggedRoll) -> None:
        """Give the roll its new dice or status. Raises Stale if this has been done already."""
        is_waiting = roll.status in OFFERED
        if self.do in ("use", "dismiss") and not (is_waiting or roll.status in ("undone", "dismissed")):
            raise Stale
        if self.do == "dismiss":
            roll.status, roll.why = "dismissed", None
        elif self.do == "void":
            if roll.status == "voided":
                raise Stale
            roll.status = "voided"
        else:
            true_dice = self._typed(roll)
            if roll.status in ("applied", "logged") and not (_differ(true_dice, roll.dice) or self.drop or self.aside):
                raise Stale
            _confirm(roll, true_dice)
            if roll.status == "voided":
                roll.status = "logged" if roll.play is None else "undone"

    def _is_all_of(self, roll: LoggedRoll) -> bool:
        return len(self.drop | self.aside) == len(roll.dice)

    def _take_out(self, table: LiveTable, roll: LoggedRoll, was: LoggedRoll) -> None:
        """Remove what was no die, and what was not thrown. A roll with nothing left is dismissed."""
        places = range(len(was.dice))
        if len(roll.dice) != len(places) or self.drop & self.aside or not (self.drop | self.aside) <= set(places):
            raise Refused("Name each die by its place in the roll as it stands, and only once.")
        table.dropped(roll, tuple(was.dice[place] for place in sorted(self.drop)))
        if self.aside:
            roll.kept = (*(roll.kept or ()), *(roll.dice[place] for place in sorted(self.aside)))
        if self._is_all_of(was):
            if was.status not in OFFERED:
                raise Refused("That would leave no die. Void the roll instead.")
            roll.dice, roll.reading, roll.status, roll.why = was.dice, was.reading, "dismissed", None
            return
        roll.reading = roll.reading or was.dice
        for place in sorted(self.drop | self.aside, reverse=True):
            roll.dice = roll.dice[:place] + roll.dice[place + 1 :]
            rolls.remove_crop(table.db, roll.seq, place)

    def _revise(self, match: Match, actor: Actor, roll: LoggedRoll, misread: tuple[Die, ...]) -> None:
        stored = plays.input_of_roll(match.db, match.stored.id, roll.id)
        if self.do == "void" and stored and not secrecy.may_take_back(match, stored, by_the_table=actor.is_table):
            raise Refused(secrecy.ROLL_STANDS)
        revision = match.revision(roll, misread)
        if revision is None:
            return
        if not actor.is_table and not revision.losers <= {actor.seat(match), None}:
            raise Forbidden("That would take back other players' moves. Only the table screen can do it.")
        match.revise(revision, force=self.force)
        if revision.refusal:
            roll.status, roll.why = "stray", revision.refusal

    def _check_right(self, table: LiveTable, actor: Actor, roll: LoggedRoll) -> None:
        if actor.is_table:
            return
        match = table.match
        if match is None or actor.seat(match) is None or roll.play != match.stored.id:
            raise Forbidden("Only the table screen can change that roll.")
        if roll.player not in (None, actor.name(match)):
            raise Forbidden("That is another player's roll.")

    def _typed(self, roll: LoggedRoll) -> tuple[Die, ...]:
        if self.text is None and self.do == "correct" and not (self.drop or self.aside):
            raise Refused("Say what the dice showed.")
        return roll.dice if self.text is None else parse_dice(self.text, roll.dice[0].kind)

    def _use(self, table: LiveTable, actor: Actor, roll: LoggedRoll, was: str) -> None:
        if (match := table.playing) is None:
            roll.status, roll.why = "logged", None
            return
        if self.keep is not None and (not self.keep or not set(self.keep) <= set(range(len(roll.dice)))):
            raise Refused("Choose at least one of the dice that were thrown.")
        rollers, own = table.rollers(), actor.seat(match)
        if own is not None and own in rollers:
            roll.player = actor.name(match)
        elif rollers and not (actor.is_table or actor.may_answer(match, rollers[0])):
            raise Forbidden("The game waits for another player's roll.")
        if self.keep is not None or (was != "unsure" and self.do == "use"):
            kept = tuple(die for place, die in enumerate(roll.dice) if place in (self.keep or ()))
            table.apply(roll, table.seat_for(roll, whoever_owns_it=actor.is_table), kept)
        # What is settled here is the reading, even if the game cannot take the roll.
        elif rolls.arrival(table.db, roll) < match.stored.progress.turn_opened:
            roll.status, roll.why = "late", LATE
        else:
            table.offer(roll)


def _differ(dice: tuple[Die, ...], others: tuple[Die, ...]) -> bool:
    return [die.bare() for die in dice] != [die.bare() for die in others]


def _is_finished(table: LiveTable, play: int) -> bool:
    stored = plays.find(table.db, play)
    return stored is None or stored.progress.result is not None


def _confirm(roll: LoggedRoll, true_dice: tuple[Die, ...]) -> None:
    """A person has said what the dice show. The log keeps the first reading, and which physical dice they were."""
    if _differ(true_dice, roll.dice):
        roll.reading = roll.reading or roll.dice
    if len(true_dice) == len(roll.dice):
        true_dice = tuple(
            replace(
                true.bare(), colour=read.colour, die_id=read.die_id, set_by_hand=read.set_by_hand, center=read.center
            )
            for true, read in zip(true_dice, roll.dice, strict=True)
        )
    roll.dice = true_dice
