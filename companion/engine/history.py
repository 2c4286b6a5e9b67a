"""Resuming, undoing, correcting and voiding are all one thing: a replay from a snapshot, of inputs that may differ."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, TypeVar

from companion.engine.game import Game
from companion.engine.inputs import Input
from companion.engine.play import RulesFault, Setup, Snapshot, Step
from companion.engine.prompts import Refused, Roll, Seat
from companion.engine.recorded import RecordedPlay

T = TypeVar("T")

Work: TypeAlias = Generator[None, None, T]
"""A long job, which yields wherever its caller may pause it."""

LOST = "lost"
"""What struck an input that no longer fitted."""


def at_once(work: Work[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as finished:
        result: T = finished.value
        return result


@dataclass(frozen=True)
class Record:
    """A snapshot and every input since. To change an input, start from a snapshot that came before it."""

    snapshot: Snapshot
    inputs: Sequence[Input]
    change: str | None = None
    """Names a void or a removal that has just been made: the `struck_by` of what it takes with it."""


@dataclass
class Replay:
    play: RecordedPlay
    steps: list[tuple[Step, list[int | None]]] = field(default_factory=list)
    """A step for every input, struck or not, with the scores after it where it has a snapshot."""
    lost: list[Input] = field(default_factory=list)
    cause: str | None = None
    """Why the first of the lost inputs was refused."""


def replay(game: Game[Any], setup: Setup, record: Record) -> Replay:
    return at_once(replaying(game, setup, record))


def replaying(game: Game[Any], setup: Setup, record: Record) -> Work[Replay]:
    """An input that no longer fits is struck, and so is all that rests on it: the rest of its entry, or of a full game.

    No roll ever moves up to answer for a voided one. Who joins, leaves or comes back rests on no earlier move.
    """
    play = RecordedPlay(game, setup, record.snapshot)
    done = Replay(play)
    is_broken = skipped_last = False
    unanswered: set[Seat] = set()
    for stored in record.inputs:
        yield
        given = replace(stored)
        opens = given.opens_entry or (setup.has_entries and given.context is None and play.is_between_turns)
        if opens and given.struck_by in (None, record.change):
            is_broken, skipped_last = bool(given.struck_by), False
            unanswered.clear()
        if given.action == "withdraw":
            unanswered.discard(given.seat)
        if given.struck_by:
            is_gap = given.struck_by == record.change and given.joins != "roll"
            if is_gap and isinstance(play.waiting.get(given.seat), Roll):
                unanswered.add(given.seat)
            step = play.submit(given)
        else:
            try:
                if (is_broken or given.seat in unanswered) and not given.changes_seats:
                    raise Refused("What it followed from is gone.")
                step, skipped_last = play.submit(given), False
            except (Refused, RulesFault) as refusal:
                done.lost.append(stored)
                done.cause = done.cause or str(refusal)
                # An entry outlives one answer that is no longer asked for.
                is_spare = setup.has_entries and given.action == "choose" and not (given.opens_entry or skipped_last)
                is_broken, skipped_last = is_broken or not is_spare, True
                step = play.submit(replace(stored, struck_by=record.change or LOST))
        done.steps.append((step, [score.total for score in play.scores()] if step.snapshot else []))
    return done
