"""Taps that settle a roll: use it, correct it, void it or dismiss it."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from companion.engine import Die, Refused
from companion.store import plays, rolls
from companion.store.rolls import OFFERED, LoggedRoll
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Stale, Tap
from drivers.dice import MAX_DICE, dice_text, parse_dice


class Settle(Tap):
    do: Literal["use", "correct", "void", "dismiss"]
    roll: Label
    text: str | None = None
    keep: list[int] | None = Field(None, max_length=MAX_DICE)
    force: bool = False

    def perform(self, table: LiveTable, actor: Actor) -> None:
        if (roll := rolls.find(table.db, table.name, self.roll)) is None:
            raise Refused("There is no such roll at this table.")
        self._check_right(table, actor, roll)
        is_waiting = roll.status in OFFERED
        if self.do in ("use", "dismiss") and not (is_waiting or roll.status in ("undone", "dismissed")):
            raise Stale
        was, was_applied, before = roll.status, roll.status == "applied", dice_text(roll.dice)
        if self.do == "dismiss":
            rolls.set_status(table.db, table.name, roll.id, "dismissed")
            return
        if self.do == "void":
            roll.status = "voided"
        else:
            _confirm(roll, self._typed(roll))
            roll.status = "logged" if was in ("unsure", "voided") else was
        match = table.match if table.match and table.match.stored.id == roll.play else None
        if match and (self.do == "void" or dice_text(roll.dice) != before):
            change = (
                f"voided the roll {before}" if self.do == "void" else f"corrected {before} to {dice_text(roll.dice)}"
            )
            match.remark(f"{actor.name(match)} {'changed a secret roll' if roll.hidden else change}.")
        if was_applied and match:
            if cause := match.revise(roll, force=self.force):
                roll.status, roll.why = "stray", cause
        elif was_applied and roll.play is not None and not _is_finished(table, roll.play):
            raise Refused("That roll is part of a game that is put away. Resume the game to change it.")
        elif self.do == "use" or (self.do == "correct" and is_waiting and was != "late"):
            self._use(table, actor, roll, was)
        table.settled(roll)

    def _check_right(self, table: LiveTable, actor: Actor, roll: LoggedRoll) -> None:
        if actor.is_table:
            return
        match = table.match
        if match is None or actor.seat(match) is None or roll.play != match.stored.id:
            raise Forbidden("Only the table screen can change that roll.")
        if roll.player not in (None, actor.name(match)):
            raise Forbidden("That is another player's roll.")

    def _typed(self, roll: LoggedRoll) -> tuple[Die, ...]:
        if self.text is None and self.do == "correct":
            raise Refused("Say what the dice showed.")
        return roll.dice if self.text is None else parse_dice(self.text, roll.dice[0].kind)

    def _use(self, table: LiveTable, actor: Actor, roll: LoggedRoll, was: str) -> None:
        if table.playing is None:
            roll.status, roll.why = "logged", None
            return
        if self.keep is not None and (not self.keep or not set(self.keep) <= set(range(len(roll.dice)))):
            raise Refused("Choose at least one of the dice that were thrown.")
        if not actor.is_table:
            roll.player = actor.name(table.playing)
        if self.keep is None and (was == "unsure" or self.do == "correct"):
            table.offer(roll)  # The reading is settled even if the game cannot take the roll.
        else:
            kept = tuple(die for place, die in enumerate(roll.dice) if place in (self.keep or ()))
            table.apply(roll, table.seat_for(roll, whoever_owns_it=actor.is_table), kept)


def _is_finished(table: LiveTable, play: int) -> bool:
    stored = plays.find(table.db, play)
    return stored is None or stored.progress.result is not None


def _confirm(roll: LoggedRoll, true_dice: tuple[Die, ...]) -> None:
    """A person has said what the dice show. The log keeps the first reading, and which physical dice they were."""
    if [die.bare() for die in true_dice] != [die.bare() for die in roll.dice]:
        roll.reading = roll.reading or roll.dice
    if len(true_dice) == len(roll.dice):
        true_dice = tuple(
            replace(
                true.bare(), colour=read.colour, die_id=read.die_id, set_by_hand=read.set_by_hand, center=read.center
            )
            for true, read in zip(true_dice, roll.dice, strict=True)
        )
    roll.dice = true_dice
