"""What every tap has in common: who makes it, and how it can fail."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from companion.engine import Refused, Seat
from companion.engine.asking import JointPick
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from drivers.dice import MAX_LABEL
from drivers.refusal import Refusal

Label = Annotated[str, Field(max_length=MAX_LABEL)]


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

    def perform(self, table: LiveTable, actor: Actor) -> None:
        raise NotImplementedError


def only_the_table(actor: Actor) -> None:
    if not actor.is_table:
        raise Forbidden("Only the table screen can do that.")


def match_at(table: LiveTable, seat: int | None = None) -> Match:
    if table.match is None:
        raise Refused("There is no game at this table.")
    if seat is not None and not 0 <= seat < len(table.match.chairs):
        raise Refused(f"This game has no seat {seat}.")
    return table.match
