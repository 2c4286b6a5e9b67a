"""What every tap has in common: who makes it, and how it can fail."""

import contextlib
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from companion.engine import Refused, Seat, counted
from companion.engine.asking import JointPick
from companion.engine.history import Work
from companion.store.changes import Deed, Patch
from companion.tracker.match import Match, WouldLose
from companion.tracker.rewriting import Rewrite
from companion.tracker.table import LiveTable
from drivers.dice import MAX_LABEL
from drivers.event import new_id
from drivers.refusal import Refusal
from drivers.text import shown, tidy

Label = Annotated[str, Field(max_length=MAX_LABEL)]
TapId = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")] | int
_NULL_IS_ABSENT = BeforeValidator(lambda given: new_id() if given is None else given, TapId | None)
DICE_OR_TEXT = AliasChoices("dice", "text")
"""The first release called the field `text`."""
Write: TypeAlias = Callable[[LiveTable], None]
"""The part of a tap that runs inside a transaction."""


class Stale(Refusal):
    """The tap was meant for a moment that has passed."""

    reason = "stale"

    def __str__(self) -> str:
        return super().__str__() or "The game has moved on since then."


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
        if seat is not None and match.chairs[seat].bot:
            return False
        if seat is None or seat == own:
            return self.is_table or own is not None
        if match.play.waiting[seat].secret:
            return self.is_table and match.chairs[seat].device is None
        return self.is_table or (own is not None and match.play.setup.dice_only)


class Fields(BaseModel):
    """The docstring of a command, and of each of its fields, is its description in the API."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Tap(Fields):
    id: Annotated[TapId, _NULL_IS_ABSENT] = Field(default_factory=new_id)
    """Comes back in the reply. A command whose id this table has taken before changes nothing."""

    subject: ClassVar[str] = "do"
    """The field that a refusal is put down to, unless it is `about` another."""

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


@contextlib.contextmanager
def about(field: str) -> Iterator[None]:
    """Whatever is refused here is put down to this field."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = refusal.field or field
        raise


@about("player")
def seat_named(match: Match, player: str) -> int:
    names = match.play.table.names
    for seat, name in enumerate(names):
        if name.casefold() == tidy(player).casefold():
            return seat
    raise Refused(f"Nobody called {shown(player)} is playing. The players are {', '.join(names)}.")


@about("version")
def check_version(match: Match, version: str | None) -> None:
    if version is not None and not match.is_current(version):
        raise Stale


def only_the_table(actor: Actor) -> None:
    if not actor.is_table:
        raise Forbidden("Only the table screen can do that.")


def match_at(table: LiveTable, seat: int | None = None) -> Match:
    if table.match is None:
        raise Refused("There is no game at this table.")
    if seat is not None and not 0 <= seat < len(table.match.chairs):
        with about("seat"):
            raise Refused(f"This game has no seat {seat}.")
    return table.match
