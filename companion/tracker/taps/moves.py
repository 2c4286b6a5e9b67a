"""Taps that move the game on."""

import secrets
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from companion.engine import Chance, Refused, Seat
from companion.engine.play import Input, roll_awaited
from companion.engine.prompts import Split
from companion.store import rolls
from companion.tracker import secrecy
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import (
    DICE_OR_TEXT,
    Actor,
    Forbidden,
    Label,
    Stale,
    Tap,
    about,
    check_version,
    match_at,
    only_the_table,
    seat_named,
)
from drivers.dice import parse_throw
from drivers.event import RollEvent
from drivers.text import tidy


class Move(Tap):
    ask: Label | None = None
    """The `ask` of `state.awaiting`. If another question is open by now, the command is stale."""

    def asked_seat(self, match: Match, actor: Actor, player: str | None = None) -> Seat:
        """The seat whose open question this is for."""
        named = None if player is None else seat_named(match, player)
        seats = list(match.play.waiting)
        with about("ask"):
            if self.ask is not None and self.ask != match.open_ask:
                seats = [seat for seat in seats if match.ask_token(seat) == self.ask]
            if self.ask is not None and not seats:
                raise Stale
        if not seats:
            raise Refused("The game is over.")
        if named is None and actor.seat(match) in seats and not actor.is_table:
            named = actor.seat(match)
        with about("player"):
            fitting = [seat for seat in seats if named is None or seat in (named, None)]
            if len(fitting) != 1:
                awaited = match.play.table.named(seat for seat in seats if seat is not None)
                raise Refused(f"The game waits for {awaited}.{' Say which player answers.' if fitting else ''}")
        if not actor.may_answer(match, fitting[0]):
            raise Forbidden("That question is for another player.")
        return fitting[0]


class Answer(Move):
    """Answer the open question."""

    do: Literal["answer"]
    choice: Any
    """By the `type` of `state.awaiting`. pick_one: an option's `value`. pick_several and order: a list of values.
    split: an object with a number for each part's `key`, a list of numbers, or for one part just the number.
    text: a string, or a list of strings where there are `lines`."""
    player: Label | None = None
    """Who answers. It is needed where several are asked at once."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        seat = self.asked_seat(match, actor, self.player)
        is_lone_number = isinstance(match.play.waiting[seat], Split) and type(self.choice) is int
        with about("choice"):
            match.submit(Input(seat, "choose", [self.choice] if is_lone_number else self.choice))


class TypeRoll(Move):
    """Log a throw, and apply it if the game can use it now. With `ask`, one that it cannot use is refused."""

    do: Literal["roll"]
    dice: str = Field(validation_alias=DICE_OR_TEXT, examples=["3/4"])
    """The dice that were thrown, as text."""
    kept: str | None = None
    """All the dice that lie there unthrown, as text. Empty text says that there are none."""
    player: Label | None = None
    """Who threw."""

    @property
    def roll_id(self) -> str:
        return f"tap-{self.id}"

    def perform(self, table: LiveTable, actor: Actor) -> None:
        event = self._event(table)
        if rolls.has(table.db, table.name, event.id):
            return
        if self.ask is not None:
            seat = self.asked_seat(match_at(table), actor, self.player)
            roll = table.log(event)
            with about("dice"):
                table.apply(roll, seat)
            rolls.save(table.db, roll)
        else:
            table.take(replace(event, player=self._thrower(table.playing, actor)))

    def _event(self, table: LiveTable) -> RollEvent:
        kinds = table.awaited_kinds()
        with about("dice"):
            event = RollEvent(parse_throw(self.dice, kinds), "keypad", self.roll_id)
        if self.kept is None:
            return event
        with about("kept"):
            return replace(event, kept=parse_throw(self.kept, kinds) if self.kept.strip() else ())

    def _thrower(self, match: Match | None, actor: Actor) -> str | None:
        if match is None:
            return tidy(self.player or "") or None
        named = None if self.player is None else seat_named(match, self.player)
        if actor.is_table:
            return None if named is None else match.play.table.names[named]
        if actor.seat(match) is None:
            raise Forbidden("Take a seat first.")
        if named not in (None, actor.seat(match)):
            raise Forbidden("A phone throws for its own player.")
        return actor.name(match)


class RollForMe(Move):
    """Have the companion make up the roll that is awaited."""

    do: Literal["roll_for_me"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        seat = self.asked_seat(match, actor)
        awaited = roll_awaited(match.play.waiting[seat])
        if awaited is None or "action" in awaited.kinds:
            raise Refused("The word on an action die is yours to choose." if awaited else "No roll is awaited.")
        chance = secrecy.fixed_chance(match, seat) if match.play.together else Chance(secrets.randbits(64))
        dice = awaited.random_answer(chance)
        table.submit_made_up(Input(seat, "roll", dice=dice), automatic=False)


class Withdraw(Tap):
    """Take back a secret answer, until the reveal."""

    do: Literal["withdraw"]
    seat: int

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table, self.seat)
        chair = match.chairs[self.seat]
        if chair.bot or (chair.device is not None if actor.is_table else actor.seat(match) != self.seat):
            raise Forbidden("Only that player can take back the answer.")
        if not match.play.has_answered_in_secret(self.seat):
            raise Stale
        if secrecy.secret_rolls_of(match, self.seat):
            raise Refused(secrecy.ROLL_STANDS)
        match.submit(Input(self.seat, "withdraw"))


class Agree(Tap):
    """End the game by agreement, where its rules allow that."""

    do: Literal["agree"]
    version: Label | None = None

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        check_version(match, self.version)
        only_the_table(actor)
        match.submit(Input(None, "agree"))
