"""Several answers in one tap: a chip on a player's card, or a screen that asks a run of questions."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from pydantic import Field

from companion.engine import Refused
from companion.engine.ahead import MOST_AHEAD, upcoming
from companion.engine.history import at_once
from companion.engine.inputs import Input
from companion.store import changes, inputs
from companion.store.changes import Patch
from companion.tracker.match import Match
from companion.tracker.naming import entry_named
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Fields, about, match_at
from companion.tracker.taps.moves import Move
from companion.tracker.taps.undoing import next_redo


class KeyedAnswer(Fields):
    key: str
    """The key of its question."""
    choice: Any
    text: str | None = None
    """The words of its question, where several have that key."""


class Answers(Move):
    """Give several public answers, which are undone as one. Any whose question does not come up is left out."""

    do: Literal["answers"]
    answers: list[KeyedAnswer] = Field(min_length=1, max_length=MOST_AHEAD)

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        self.asked_seat(match, actor)
        start, taken = match.play.position, []
        for answer in self.answers:
            prompt = next(iter(match.play.waiting.values()), None)
            if prompt is None or prompt.secret or not actor.may_answer(match, prompt.seat):
                break
            if prompt.key == answer.key and answer.text in (None, prompt.text):
                taken.append(Input(prompt.seat, "choose", answer.choice))
                with about("answers"):
                    match.submit(taken[-1])
        if not taken:
            raise Refused("None of these answers the open question.")
        if len(taken) > 1:
            match.note_deed(actor.deed(match, f"“{entry_named(taken, match.play.table.names)}”"), Patch(start))


def _just_undone(match: Match) -> list[Input]:
    """The moves that Redo would bring back."""
    change = next_redo(match)
    undone = at_once(inputs.dropped(match.db, changes.patch_of(match.db, change).inputs[:MOST_AHEAD])) if change else {}
    return [undone[position] for position in sorted(undone) if position >= match.play.position]


def questions_ahead(match: Match | None, drafted: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For a screen, given the answers that it has changed so far."""
    if match is None or not match.play.rules.one_screen:
        return []
    ahead = upcoming(match.play, drafted, partial(inputs.last_answer, match.db, match.stored.id), _just_undone(match))
    return [
        {"name": each.name, "key": each.prompt.key, "answer": each.answer, "objection": each.objection}
        | {"seat": each.prompt.seat, "blind": each.prompt.secret, "chips": each.prompt.chips}
        | each.prompt.describe(private=False)
        for each in ahead
        if not (each.prompt.secret and each.prompt.seat is not None and match.chairs[each.prompt.seat].device)
    ]
