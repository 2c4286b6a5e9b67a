"""What every tap has in common: who makes it, and how it can fail."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from pydantic import BaseModel, Field

from companion.engine import Refused, Seat, counted
from companion.engine.asking import JointPick
from companion.engine.history import Work
from companion.store.changes import Deed, Patch
from companion.tracker.match import Match, WouldLose
from companion.tracker.rewriting import Rewrite
from companion.tracker.table import LiveTable
from drivers.dice import MAX_LABEL
from drivers.refusal import Refusal

Label = Annotated[str, Field(max_length=MAX_LABEL)]
Write: TypeAlias = Callable[[LiveTable], None]
"""The part of a tap that runs inside a transaction."""


class Stale(Refusal):
    """The tap was meant for a moment that has passed."""

    reason = "stale"

    def __str__(self) -> str:
        return "The game has moved on since then."


class Forbidden(Refused):
    """This device may not do that."""

    reason = "forbidden"


@dataclass(frozen=True)
class Actor:
    """The table screen, or a phone, which has the seat that it has taken and no more."""

    is_table: bool
    device: str = ""

    def seat(self, match: Match | None) -> int | None:
        if self.is_table or match is None:
            return None
        return next((seat for seat, chair in enumerate(match.chairs) if chair.device == self.device), None)

    def name(self, match: Match) -> str:
        seat = self.seat(match)
        return "The table" if seat is None else match.play.table.names[seat]

    def deed(self, match: Match, words: str) -> Deed:
        return Deed(words, self.seat(match), by_the_table=self.is_table)

    def may_answer(self, match: Match, seat: Seat) -> bool:
        own = self.seat(match)
        if isinstance(match.play.waiting.get(seat), JointPick):
            return self.is_table
        if seat is None or seat == own:
            return self.is_table or own is not None
        if match.chairs[seat].bot:
            return False
        if match.play.waiting[seat].secret:
            return self.is_table and match.chairs[seat].device is None
        return self.is_table or (own is not None and match.play.setup.dice_only)


class Tap(BaseModel):
    id: str = Field(min_length=1, max_length=100, pattern=r"^[ -~]+$")

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        """What takes long is worked out here, where nothing is written. A quick tap has only `perform`."""
        yield
        return lambda table: self.perform(table, actor)

    def perform(self, table: LiveTable, actor: Actor) -> None:
        raise NotImplementedError


class Revising(Tap):
    """A tap that changes the past."""

    force: bool = False
    """Go ahead, although later moves are lost or turn out differently."""

    def check_losses(self, match: Match, actor: Actor, rewrite: Rewrite, itself: Container[int | None] = ()) -> None:
        """`itself` holds the ids of the inputs that are being changed, which need no warning."""
        losers = {given.seat for given in rewrite.replayed.lost if not given.automatic}
        if not actor.is_table and not losers <= {actor.seat(match), None}:
            raise Forbidden("That would take back other players' moves. Only the table screen can do it.")
        rewrite.named = [(given, words) for given, words in rewrite.named if given.id not in itself]
        if rewrite.named and not self.force:
            raise WouldLose([words for _, words in rewrite.named])

    def adopt(self, match: Match, rewrite: Rewrite, remark: str) -> Patch:
        lost = {given.id for given in rewrite.replayed.lost}
        if count := sum(given.id in lost for given, _ in rewrite.named):
            remark += f" {counted(count, 'later move')} no longer fitted, and went."
        return match.adopt(rewrite, remark)


def only_the_table(actor: Actor) -> None:
    if not actor.is_table:
        raise Forbidden("Only the table screen can do that.")


def match_at(table: LiveTable, seat: int | None = None) -> Match:
    if table.match is None:
        raise Refused("There is no game at this table.")
    if seat is not None and not 0 <= seat < len(table.match.chairs):
        raise Refused(f"This game has no seat {seat}.")
    return table.match
