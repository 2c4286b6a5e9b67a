"""Taps that edit or remove a fact entered at a dice-only table, or move a score to another box, and their list."""

from typing import Annotated, Any, Literal

from pydantic import Field

from companion.engine import Refused
from companion.engine.history import Record, Work
from companion.engine.inputs import Input
from companion.engine.ledger import edited, entry_at, in_another_box, is_editable, struck
from companion.store import inputs
from companion.tracker.match import Match
from companion.tracker.naming import entry_named
from companion.tracker.rewriting import Rewrite
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Revising, Stale, Write, match_at

FACTS_AT_ONCE = 20
MAX_CHOICES = 100

InputId = Annotated[int, Field(ge=1, lt=inputs.END)]


class _OfAFact(Revising):
    def _find(self, table: LiveTable, actor: Actor, input_id: int) -> Work[tuple[Match, Record, int]]:
        match = match_at(table)
        found = inputs.with_id(match.db, match.stored.id, input_id)
        if not (match.play.setup.has_entries or (isinstance(self, Edit) and found and _fills(found[1], _boxes(match)))):
            raise Refused("A full game's moves are taken back with Undo.")
        if not actor.is_table and actor.seat(match) is None:
            raise Forbidden("Take a seat first.")
        if found is None:
            raise Stale
        before = yield from match.past(found[0])
        return match, before, found[0] - before.snapshot.position

    def _writing(self, match: Match, actor: Actor, rewrite: Rewrite, remark: str, deed: str) -> Write:
        self.check_losses(match, actor, rewrite)

        def write(_: LiveTable) -> None:
            way_back = self.adopt(match, rewrite, f"{actor.name(match)} {remark}.")
            match.note_deed(actor.deed(match, deed), way_back)

        return write


class Edit(_OfAFact):
    """Change a dice-only answer or a sheet's box. Until `choices` answers all it leads to, `question` comes back."""

    do: Literal["edit"]
    answer: InputId
    choices: list[Any] = Field(default=[], max_length=MAX_CHOICES)

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        match, before, place = yield from self._find(table, actor, self.answer)
        setup = match.play.setup
        if setup.has_entries and not is_editable(before.inputs[place]):
            raise Refused("That cannot be edited. Remove its entry, and enter it again.")
        if not (setup.has_entries or actor.is_table or before.inputs[place].seat == actor.seat(match)):
            raise Forbidden("That is another player's box. Only the table screen can change it.")
        after = (edited if setup.has_entries else in_another_box)(match.play.game, setup, before, place, self.choices)
        was, now = before.inputs[place].context, after.inputs[place].context
        assert was is not None and now is not None
        if was == now and len(self.choices) == 1:
            return lambda _: None
        rewrite = yield from match.rewriting(before, after)
        words = f"“{was.answer}” to “{now.answer}”{f' ({was.question})' if setup.has_entries else ''}"
        return self._writing(match, actor, rewrite, f"changed {words}", f"the change of {words}")


class Remove(_OfAFact):
    """Remove an entry at a dice-only table."""

    do: Literal["remove"]
    entry: InputId

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        match, before, place = yield from self._find(table, actor, self.entry)
        places = entry_at(before.inputs, place)
        entry = [before.inputs[place] for place in places]
        if not actor.is_table and any(given.context and given.context.secret for given in entry):
            raise Forbidden("That entry holds secret answers. Only the table screen can remove it.")
        rewrite = yield from match.rewriting(before, struck(before, set(places), f"removal {self.entry}"))
        words = entry_named(entry, match.play.table.names)
        return self._writing(match, actor, rewrite, f"removed an entry ({words})", f"the removal of an entry ({words})")


def facts(match: Match | None, before: int = inputs.END) -> dict[str, Any]:
    """The latest facts before this position, newest first. `earlier` is the position to ask with for more."""
    if match and not match.play.setup.has_entries:
        return _filled_boxes(match, before)
    listed: list[dict[str, Any]] = []
    while match and (placed := inputs.last_fact(match.db, match.stored.id, before)):
        if len(listed) == FACTS_AT_ONCE:
            return {"facts": listed, "earlier": before}
        before, entry = placed[0][0], [given for _, given in placed]
        answers = [
            {"id": given.id, "question": given.context.question, "answer": given.context.answer}
            for given in entry
            if given.context and is_editable(given)
        ]
        span = {"first": before + 1, "last": placed[-1][0] + 1}
        listed.append(
            {"id": entry[0].id, "words": entry_named(entry, match.play.table.names), "answers": answers, **span}
        )
    return {"facts": listed, "earlier": None}


def _boxes(match: Match) -> list[str]:
    return [row.id for row in match.sheet() if row.id]


def _fills(given: Input, boxes: list[str]) -> bool:
    is_public = given.context is not None and not given.context.secret
    return is_public and given.action == "choose" and given.choice in boxes and not given.struck_by


def _filled_boxes(match: Match, before: int) -> dict[str, Any]:
    boxes, names = _boxes(match), match.play.table.names
    played = inputs.record_from(match.db, match.stored.id, 0, before).inputs if boxes else []
    listed: list[dict[str, Any]] = [
        {"id": given.id, "words": f"{names[given.seat]}: {given.context.answer}", "answers": [], "is_box": True}
        | {"first": position, "last": position}
        for position, given in reversed(list(enumerate(played, 1)))
        if _fills(given, boxes) and given.context and given.seat is not None
    ]
    earlier = listed[FACTS_AT_ONCE]["last"] if len(listed) > FACTS_AT_ONCE else None
    return {"facts": listed[:FACTS_AT_ONCE], "earlier": earlier}
