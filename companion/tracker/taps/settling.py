"""Taps that settle a roll: use it, correct it, void it, bring it back or dismiss it."""

from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from companion.engine import Die, Refused
from companion.engine.history import Work, at_once
from companion.store import changes, inputs, plays, rolls
from companion.store.changes import Patch
from companion.store.database import all_or_nothing
from companion.store.rolls import OFFERED, LoggedRoll
from companion.tracker.match import Match
from companion.tracker.revising import Revision, revision_for
from companion.tracker.table import LATE, LiveTable
from companion.tracker.taps.base import DICE_OR_TEXT, Actor, Forbidden, Label, Revising, Stale, Write, about
from drivers.dice import MAX_DICE, dice_text, parse_throw

NO_PLACE = "It has no place in the game."
_VERBS = {
    "use": ("used", "use"),
    "correct": ("corrected", "correction"),
    "void": ("voided", "voiding"),
    "unvoid": ("brought back", "return"),
    "dismiss": ("ignored", "ignoring"),
}
"""For what someone did, and for what they then undid."""


class Settle(Revising):
    """Correct a logged roll, void it or bring it back; or use or dismiss one that is offered."""

    do: Literal["use", "correct", "void", "unvoid", "dismiss"]
    roll: Label
    """Its id."""
    dice: str | None = Field(default=None, validation_alias=DICE_OR_TEXT)
    """What the dice really showed, as text."""
    keep: list[int] | None = Field(default=None, max_length=MAX_DICE)
    """The places of the dice that count, where too many were thrown."""
    drop: set[int] = Field(default_factory=set, max_length=MAX_DICE)
    """The places of readings that are no die at all."""
    aside: set[int] = Field(default_factory=set, max_length=MAX_DICE)
    """The places of dice that were kept, and not thrown."""

    subject: ClassVar[str] = "roll"

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        if (was := rolls.find(table.db, table.name, self.roll)) is None:
            raise Refused("There is no such roll at this table.")
        self._check_right(table, actor, was)
        roll, revision, aside = self._marked(was), None, self._table_aside(table, was)
        match = (aside or table).match
        if was.status in ("applied", "voided") and match and match.stored.id == roll.play:
            revision = yield from revision_for(match, was, roll, by_the_table=actor.is_table)
            if revision:
                self.check_losses(match, actor, revision.rewrite, revision.own_inputs)

        def write(table: LiveTable) -> None:
            self._write(aside or table, actor, was, roll, revision)
            if aside and aside.match:
                aside.match.stored.progress.sheet = aside.match.sheet()
                plays.save(table.db, aside.match.stored)
            if aside and not roll.imported:
                for each in (roll, *(revision.same_die if revision else ())):
                    table.settled(each)  # For its listeners to hear.

        return write

    def _table_aside(self, table: LiveTable, roll: LoggedRoll) -> LiveTable | None:
        """An imported roll, or one of another game, is settled away from the game on the table and from its Undo.

        A shelved game is set out there to be revised. A finished one keeps its result.
        """
        is_of_no_other_game = roll.play is None or (table.match and table.match.stored.id == roll.play)
        if not roll.imported and (is_of_no_other_game or self.do == "use"):
            return None
        aside = LiveTable(table.db, table.name)
        stored = plays.find(table.db, roll.play) if roll.play and roll.status in ("applied", "voided") else None
        if stored and stored.progress.result is None:
            with all_or_nothing(table.db):
                aside.match = Match.resume(table.db, stored)
        return aside

    def _write(
        self, table: LiveTable, actor: Actor, was: LoggedRoll, roll: LoggedRoll, revision: Revision | None
    ) -> None:
        match, settled = table.match, [roll, *(revision.same_die if revision else ())]
        copies = [rolls.copy_of(table.db, each.seq) for each in settled]
        way_back, (done, doing) = Patch(match.play.position if match else 0), _VERBS[self.do]
        what = _named(was, roll, revision.same_die if revision else [])
        if match and revision:
            way_back = self.adopt(match, revision.rewrite, f"{actor.name(match)} {done} {what}.")
            revision.mark(roll)
        elif match and match.stored.id == roll.play and (self.do in ("void", "unvoid") or _differ(roll.dice, was.dice)):
            match.remark(f"{actor.name(match)} {'corrected' if self.do == 'use' else done} {what}.")
        if self.do in ("use", "correct"):
            self._take_out_pictures(table, roll, was)
        if self.do == "dismiss" or self._is_all_of(was):
            rolls.save(table.db, roll)
        else:
            if revision is None and self.do != "void":
                self._place(table, actor, roll, was)
            for each in settled:
                table.settled(each)
        if match:
            way_back.rolls = copies
            match.note_deed(actor.deed(match, f"the {doing} of {what}"), way_back)

    def _marked(self, was: LoggedRoll) -> LoggedRoll:
        """The roll with its new dice or status. Raises Stale if this has been done already."""
        if self.do in ("use", "dismiss") and was.status not in (*OFFERED, "undone", "dismissed"):
            raise Stale("That roll is no longer on offer.")
        if self.do in ("void", "unvoid") and (was.status == "voided") == (self.do == "void"):
            raise Stale("That roll is void already." if self.do == "void" else "That roll is not void.")
        if self.do in ("void", "dismiss"):
            return replace(was, status="voided" if self.do == "void" else "dismissed", why=None)
        roll = replace(was, status="logged" if was.status == "voided" else was.status)
        if self.do != "unvoid":
            true_dice = self._typed(roll)
            if was.status in ("applied", "logged") and not (_differ(true_dice, roll.dice) or self.drop or self.aside):
                raise Stale("That roll shows those dice already.")
            _confirm(roll, true_dice)
            if self.drop or self.aside:
                self._take_out(roll, was)
        return roll

    def _is_all_of(self, roll: LoggedRoll) -> bool:
        return self.do in ("use", "correct") and len(self.drop | self.aside) == len(roll.dice)

    def _take_out(self, roll: LoggedRoll, was: LoggedRoll) -> None:
        """Remove what was no die, and what was not thrown. A roll with nothing left is dismissed."""
        places = range(len(was.dice))
        if len(roll.dice) != len(places) or self.drop & self.aside or not (self.drop | self.aside) <= set(places):
            raise Refused("Name each die by its place in the roll as it stands, and only once.")
        if self.aside:
            roll.kept = (*(roll.kept or ()), *(roll.dice[place] for place in sorted(self.aside)))
        if self._is_all_of(was):
            if was.status not in OFFERED:
                raise Refused("That would leave no die. Void the roll instead.")
            roll.dice, roll.reading, roll.status, roll.why = was.dice, was.reading, "dismissed", None
            return
        roll.reading = roll.reading or was.dice
        roll.dice = tuple(die for place, die in enumerate(roll.dice) if place not in self.drop | self.aside)

    def _take_out_pictures(self, table: LiveTable, roll: LoggedRoll, was: LoggedRoll) -> None:
        table.dropped(roll, tuple(was.dice[place] for place in sorted(self.drop)))
        for place in () if self._is_all_of(was) else sorted(self.drop | self.aside, reverse=True):
            rolls.remove_crop(table.db, roll.seq, place)

    def _check_right(self, table: LiveTable, actor: Actor, roll: LoggedRoll) -> None:
        if actor.is_table:
            return
        match = table.match
        if match is None or actor.seat(match) is None or roll.play != match.stored.id:
            raise Forbidden("Only the table screen can change that roll.")
        if roll.player not in (None, actor.name(match)):
            raise Forbidden("That is another player's roll.")

    @about("dice")
    def _typed(self, roll: LoggedRoll) -> tuple[Die, ...]:
        if self.dice is None and self.do == "correct" and not (self.drop or self.aside):
            raise Refused("Say what the dice showed.")
        return roll.dice if self.dice is None else parse_throw(self.dice, [die.kind for die in roll.dice])

    def _place(self, table: LiveTable, actor: Actor, roll: LoggedRoll, was: LoggedRoll) -> None:
        """Decide what becomes of a roll that has no place in the game."""
        is_of_this_game = table.playing is not None and table.playing.stored.id == roll.play
        if was.status == "voided":
            if roll.play and any(not given.struck_by for _, given in inputs.of_roll(table.db, roll.play, roll.id)):
                roll.status = "applied"  # In a finished game, which its void left as it was.
            elif not all(die.sure for die in roll.dice):
                roll.status = "unsure"
            elif is_of_this_game:
                roll.status, roll.why = "stray", NO_PLACE
        elif self.do == "use" or (was.status != "late" and (is_of_this_game or was.status in OFFERED)):
            self._use(table, actor, roll, was.status)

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
            places = tuple(sorted(set(self.keep))) if self.keep else None
            table.apply(roll, table.seat_for(roll, whoever_owns_it=actor.is_table), places)
        # What is settled here is the reading, even if the game cannot take the roll.
        elif roll.why == LATE or (
            rolls.arrival(table.db, roll) < match.stored.progress.turn_opened and not _was_just_undone(match, roll)
        ):
            roll.status, roll.why = "late", LATE
        else:
            table.offer(roll)


def _named(was: LoggedRoll, roll: LoggedRoll, same_die: list[LoggedRoll]) -> str:
    if roll.hidden:
        return "a secret roll"
    if _differ(was.dice, roll.dice):
        return f"{dice_text(was.dice)} to {dice_text(roll.dice)}"
    others = ", ".join(dice_text(other.dice) for other in same_die)
    return f"the roll {dice_text(roll.dice)}{f', and {others} of the same die' if others else ''}"


def _was_just_undone(match: Match, roll: LoggedRoll) -> bool:
    """Then its place in the game is the one now open."""
    change = changes.top(match.db, match.stored.id, is_undone=True)
    undone = at_once(inputs.dropped(match.db, changes.patch_of(match.db, change).inputs)) if change else {}
    return match.play.position in undone and undone[match.play.position].roll == roll.id


def _differ(dice: tuple[Die, ...], others: tuple[Die, ...]) -> bool:
    return [die.bare() for die in dice] != [die.bare() for die in others]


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
