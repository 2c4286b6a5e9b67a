"""Taps that choose the game and say who sits where."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from companion.engine import Refused
from companion.shelf import find_game, new_setup
from companion.store import plays
from companion.store.database import folder_of
from companion.store.plays import Chair
from companion.tracker import phones
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Tap, match_at, only_the_table
from drivers.dice import MAX_DICE


class Player(BaseModel):
    name: Label
    bot: bool = False
    dice: list[Label] = Field(default=[], max_length=MAX_DICE)


class Start(Tap):
    do: Literal["start"] = "start"
    game: Label
    players: list[Player] = Field(max_length=100)
    dice_only: bool = False
    options: dict[str, Any] = Field(default={})
    stand_ins: list[Label] = Field(default=[], max_length=MAX_DICE)

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        game, names = find_game(self.game, folder_of(table.db)), [player.name for player in self.players]
        setup = new_setup(game, names, dice_only=self.dice_only, options=self.options, stand_ins=self.stand_ins)
        if setup.dice_only and any(player.bot for player in self.players):
            raise Refused("Bots need the full game: with dice only, the companion cannot see the board.")
        marks = [mark.casefold() for player in self.players for mark in set(player.dice)]
        if len(set(marks)) < len(marks):
            raise Refused("Two players have the same dice. Leave shared dice with nobody.")
        # A phone keeps its player's seat from one game to the next.
        before = table.match
        devices = dict(zip(before.play.table.names, (c.device for c in before.chairs), strict=True)) if before else {}
        chairs = [
            Chair(p.bot, None if p.bot else devices.get(name), p.dice)
            for name, p in zip(setup.names, self.players, strict=True)
        ]
        table.put_away()
        table.match = Match.begin(table.db, table.name, game, setup, chairs)


class Resume(Tap):
    do: Literal["resume"]
    play: int

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        stored = plays.find(table.db, self.play)
        if stored is None or stored.table != table.name:
            raise Refused("There is no such game." if stored is None else f"That game belongs to table {stored.table}.")
        table.put_away()
        stored.is_open = True
        table.match = Match.resume(table.db, stored)
        phones.free_those_handed_over(table.match)
        table.match.open_turn()
        table.match.save()


class Shelve(Tap):
    do: Literal["shelve"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        table.put_away()


class SeatABot(Tap):
    do: Literal["bot"]
    seat: int
    on: bool

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        match = match_at(table, self.seat)
        if match.play.setup.dice_only:
            raise Refused("Bots need the full game.")
        if match.chairs[self.seat].bot != self.on:
            match.chairs[self.seat].bot, match.chairs[self.seat].was_a_person = self.on, self.on
            phones.hand_over(match, self.seat, None)
            match.remark(f"A {'bot' if self.on else 'person'} now plays for {match.play.table.names[self.seat]}.")
            match.save()


class Release(Tap):
    do: Literal["release"]
    seat: int

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        match = match_at(table, self.seat)
        if match.chairs[self.seat].device:
            phones.hand_over(match, self.seat, None)
            match.remark(f"The table freed {match.play.table.names[self.seat]}'s seat from its phone.")
            match.save()


class Sit(Tap):
    do: Literal["sit"]
    seat: int
    following: bool = False
    """Nobody tapped: the phone follows its player from an earlier game."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table, self.seat)
        chair, name = match.chairs[self.seat], match.play.table.names[self.seat]
        if actor.seat(match) == self.seat:
            return
        if self.following and not phones.had_it_last(match, self.seat, actor.device):
            return
        if actor.is_table or actor.seat(match) is not None:
            raise Forbidden("A seat is taken by a phone that has none yet.")
        if chair.bot or chair.device:
            raise Forbidden(f"{name}'s seat is taken. The table screen can free it.")
        phones.hand_over(match, self.seat, actor.device)
        match.remark(f"{name} joined on a phone.")
        match.save()


class Stand(Tap):
    do: Literal["stand"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        if (seat := actor.seat(match)) is not None:
            phones.hand_over(match, seat, None)
            match.remark(f"{match.play.table.names[seat]}'s phone left the seat.")
            match.save()
