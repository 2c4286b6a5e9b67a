"""Undo takes back the last thing that a person did, with whatever bots did after it. Redo brings it back."""

from typing import Literal

from companion.engine import Refused
from companion.engine.history import Record, Work, at_once
from companion.engine.menu import MENU
from companion.engine.play import Input
from companion.store import changes, inputs, rolls
from companion.store.changes import Change, Deed, Patch
from companion.tracker import secrecy
from companion.tracker.match import Match
from companion.tracker.naming import move_named
from companion.tracker.renaming import change_hands
from companion.tracker.rewriting import Rewrite
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Tap, Write, check_version, match_at


class Undo(Tap):
    """Take back the last thing that a person did, or bring it back."""

    do: Literal["undo", "redo"]
    version: Label | None = None
    """A screen's `version`. If a person has done anything since, the command is stale."""

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        match, is_undo = match_at(table), self.do == "undo"
        check_version(match, self.version)
        if not (may_undo if is_undo else may_redo)(match, actor):
            if actor.is_table:
                raise Forbidden(f"There is nothing that can be {self.do}ne.", reason="not_allowed")
            raise Forbidden(f"There is nothing that this screen can {self.do}.")
        change = next_undo(match, actor) if is_undo else next_redo(match)
        assert change is not None
        is_stored = not (is_undo and change.deed.is_move)
        patch = changes.patch_of(match.db, change) if is_stored else Patch(change.made_at)
        rewrite = yield from _going_back(match, patch)

        def write(table: LiveTable) -> None:
            remark = f"{actor.name(match)} {'undid' if is_undo else 'redid'} {change.deed.words}."
            copies = [rolls.copy_of(match.db, copy["seq"]) for copy in patch.rolls]
            way_back = match.adopt(rewrite, remark, aloud=False) if rewrite else Patch(match.play.position)
            if rewrite is None:
                match.remark(remark)
            elif rewrite.replayed.lost:
                match.remark(f"The rules no longer allow: {'; '.join(words for _, words in rewrite.named)}.")
            way_back.rolls = copies
            if patch.seat is not None and patch.seat < len(match.chairs):
                way_back.seat, way_back.chair = patch.seat, change_hands(match, patch.seat, patch.chair)
            for then, now in zip(patch.rolls, copies, strict=True):
                table.put_back(then, now)
            if is_stored:
                changes.remove(match.db, change)
            if is_undo or not change.deed.is_move:
                changes.push(match.db, match.stored.id, change.deed, match.play.position, way_back, is_undone=is_undo)
            match.stored.progress.deeds += 1
            match.save()

        return write


class Cancel(Tap):
    """At a dice-only table, go back to the menu from an entry that is begun and has had no roll."""

    do: Literal["cancel"]
    version: Label | None = None
    """As for `undo`."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        check_version(match, self.version)
        if not may_cancel(match, actor):
            raise Refused("There is nothing to cancel.")
        while may_cancel(match, actor):
            at_once(Undo(do="undo").plan(table, actor))(table)


def _going_back(match: Match, patch: Patch) -> Work[Rewrite | None]:
    earlier = yield from inputs.dropped(match.db, patch.inputs)
    length = max(earlier, default=-1) + 1 if patch.length is None else patch.length
    if not patch.inputs and length == match.play.position:
        return None
    before = yield from match.past(min([length, *earlier]))
    start = before.snapshot.position
    placed: dict[int, Input] = dict(enumerate(before.inputs, start)) | earlier
    if len(earlier) < len(patch.inputs) or any(position not in placed for position in range(start, length)):
        raise Refused("The database no longer holds the game as it stood then.")
    return (yield from match.rewriting(before, Record(before.snapshot, [placed[at] for at in range(start, length)])))


def next_undo(match: Match, actor: Actor) -> Change | None:
    """For a plain move, `made_at` is its position."""
    change = changes.top(match.db, match.stored.id, is_undone=False)
    last = inputs.last_by_a_person(match.db, match.stored.id)
    if last is None or (change and last[0] < change.made_at):
        # Bots may have completed a secret round since, as one does that plays for someone who left during it.
        return None if change and secrecy.was_revealed(match, change.made_at) else change
    position, given = last
    if not secrecy.may_take_back(match, position, given, by_the_table=actor.is_table):
        return None
    return Change(0, Deed(move_named(given, match.play.table.names), given.seat, is_move=True), position)


def next_redo(match: Match) -> Change | None:
    return changes.top(match.db, match.stored.id, is_undone=True)


def _is_own(match: Match, actor: Actor, change: Change | None) -> bool:
    own = actor.seat(match)
    if change is None or actor.is_table:
        return change is not None
    return own is not None and not change.deed.by_the_table and change.deed.seat in (own, None)


def may_undo(match: Match, actor: Actor) -> bool:
    return _is_own(match, actor, next_undo(match, actor))


def may_cancel(match: Match, actor: Actor) -> bool:
    play = match.play
    if not play.setup.dice_only or play.together or all(prompt.key == MENU for prompt in play.waiting.values()):
        return False
    given = [each for each in play.since_snapshot if not each.struck_by]
    entry = given[max((place for place, each in enumerate(given) if each.opens_entry), default=len(given)) :]
    if not entry or entry[0].key != MENU or any(each.action != "choose" for each in entry):
        return False
    change = next_undo(match, actor)
    if change is None or not _is_own(match, actor, change):
        return False
    # Several answers given in one tap are a change too, but unlike a correction they rewrite nothing.
    patch = None if change.deed.is_move else changes.patch_of(match.db, change)
    return patch is None or (patch.length in range(play.position) and not (patch.inputs or patch.rolls))


def may_redo(match: Match, actor: Actor) -> bool:
    return _is_own(match, actor, next_redo(match))
