"""Resuming, undoing, correcting and voiding are all one thing: a replay from a snapshot, of inputs that may differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from companion.engine.game import Game
from companion.engine.play import Input, Play, RulesFault, Setup, Snapshot, Step
from companion.engine.prompts import Refused
from companion.engine.view import Score
from drivers.dice import Die


@dataclass(frozen=True)
class Record:
    """A snapshot and every input since. To change an input, start from a snapshot that came before it."""

    snapshot: Snapshot
    inputs: Sequence[Input]

    def undone_to(self, position: int) -> "Record":
        return Record(self.snapshot, self.inputs[: position - self.snapshot.position])

    def corrected(self, roll: str, dice: tuple[Die, ...]) -> "Record":
        return Record(self.snapshot, [replace(i, dice=dice) if i.roll == roll else i for i in self.inputs])

    def voided(self, roll: str) -> "Record":
        return Record(self.snapshot, [given for given in self.inputs if given.roll != roll])


@dataclass(frozen=True)
class Replay:
    play: Play
    steps: list[tuple[Step, Sequence[Score]]]
    """Each input that was taken, with the scores after it."""
    lost: list[Input]
    cause: str | None
    """Why the first of the lost inputs was refused."""


def replay(game: Game[Any], setup: Setup, record: Record) -> Replay:
    play = Play(game, setup, record.snapshot)
    steps, lost, cause = [], [], None
    for place, given in enumerate(record.inputs):
        try:
            steps.append((play.submit(given), play.scores()))
        except (Refused, RulesFault) as refusal:
            cause = cause or str(refusal)
            # At a dice-only table with nothing half done, later rolls and facts do not depend on this one.
            if setup.dice_only and not play.since_snapshot:
                lost.append(given)
                continue
            lost += record.inputs[place:]
            break
    return Replay(play, steps, lost, cause)
