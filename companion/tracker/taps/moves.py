"""Taps that move the game on."""

import secrets
from dataclasses import replace
from typing import Any, Literal

from companion.engine import Chance, Refused, Seat
from companion.engine.play import Input, roll_awaited
from companion.store import rolls
from companion.tracker import secrecy
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Stale, Tap, match_at, only_the_table
from drivers.dice import parse_throw
from drivers.event import RollEvent


def _asked_seat(table: LiveTable, actor: Actor, ask: str) -> Seat:
    match = match_at(table)
    for seat in match.play.waiting:
        if match.ask_token(seat) == ask:
            if not actor.may_answer(match, seat):
                raise Forbidden("That question is for another player.")
            return seat
    raise Stale


class Answer(Tap):
    do: Literal["answer"]
    ask: Label
    choice: Any

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match_at(table).submit(Input(_asked_seat(table, actor, self.ask), "choose", self.choice))


class TypeRoll(Tap):
    do: Literal["roll"]
    text: str
    ask: Label | None = None

    def perform(self, table: LiveTable, actor: Actor) -> None:
        event = RollEvent(parse_throw(self.text, table.awaited_kinds()), "keypad", f"tap-{self.id}")
        if rolls.has(table.db, table.name, event.id):
            return
        if self.ask is not None:
            seat = _asked_seat(table, actor, self.ask)
            roll = table.log(event)
            table.apply(roll, seat)
            rolls.save(table.db, roll)
        elif actor.is_table or table.playing is None:
            table.take(event)
        elif actor.seat(table.match) is None:
            raise Forbidden("Take a seat first.")
        else:
            table.take(replace(event, player=actor.name(table.playing)))


class RollForMe(Tap):
    do: Literal["roll_for_me"]
    ask: Label

    def perform(self, table: LiveTable, actor: Actor) -> None:
        seat = _asked_seat(table, actor, self.ask)
        match = match_at(table)
        awaited = roll_awaited(match.play.waiting[seat])
        if awaited is None or "action" in awaited.kinds:
            raise Refused("The word on an action die is yours to choose." if awaited else "No roll is awaited.")
        chance = secrecy.fixed_chance(match, seat) if match.play.together else Chance(secrets.randbits(64))
        dice = awaited.random_answer(chance)
        table.submit_made_up(Input(seat, "roll", dice=dice), automatic=False)


class Withdraw(Tap):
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
    do: Literal["agree"]
    version: Label

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        if not match.is_current(self.version):
            raise Stale
        only_the_table(actor)
        match.submit(Input(None, "agree"))
