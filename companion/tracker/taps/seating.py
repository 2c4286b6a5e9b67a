"""Taps that choose the game and say who sits where."""

from typing import Any, Literal

from pydantic import Field

from companion.engine import Game, Refused
from companion.engine.history import Work
from companion.engine.play import Setup
from companion.engine.stand_ins import STAND_INS
from companion.shelf import find_game, new_setup, warming_up
from companion.store import plays
from companion.store.database import folder_of
from companion.store.inputs import END
from companion.store.plays import Chair
from companion.tracker import phones
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Fields, Forbidden, Label, Tap, Write, about, match_at, only_the_table
from drivers.dice import MAX_DICE


class Player(Fields):
    name: Label
    bot: bool = False
    easy: bool = False
    """The bot is an easy one, which makes mistakes."""
    dice: list[Label] = Field(default=[], max_length=MAX_DICE)
    """The colours or names of this player's own dice."""


class Start(Tap):
    """Begin a game. One that is under way is shelved."""

    do: Literal["start"]
    game: Label = Field(examples=["free-play"])
    players: list[Label | Player] = Field(max_length=100, examples=[["Ann", "Bo"]])
    """Their names, clockwise."""
    dice_only: bool = False
    options: dict[str, Any] = Field(default={})
    """House rules, by id."""
    stand_ins: list[Label] = Field(default=[], max_length=MAX_DICE)
    """The kinds of dice for which a double d6 stands in."""
    guided: bool = False
    """The screens explain each question the first time that it comes up."""

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        only_the_table(actor)
        players = [Player(name=player) if isinstance(player, str) else player for player in self.players]
        with about("game"):
            game = find_game(self.game, folder_of(table.db))
        with about("options"):
            game.options(self.options)
        with about("players" if set(self.stand_ins) <= STAND_INS.keys() else "stand_ins"):
            names = [player.name for player in players]
            setup = new_setup(game, names, dice_only=self.dice_only, options=self.options, stand_ins=self.stand_ins)
            if setup.dice_only and any(player.bot for player in players):
                raise Refused("Bots need the full game: with dice only, the companion cannot see the board.")
            marks = [mark.casefold() for player in players for mark in set(player.dice)]
            if len(set(marks)) < len(marks):
                raise Refused("Two players have the same dice. Leave shared dice with nobody.")
        yield from warming_up(game, setup)
        return lambda table: self._begin(table, game, setup, players)

    def _begin(self, table: LiveTable, game: Game[Any], setup: Setup, players: list[Player]) -> None:
        # A phone keeps its player's seat from one game to the next.
        before = table.match
        devices = dict(zip(before.play.table.names, (c.device for c in before.chairs), strict=True)) if before else {}
        chairs = [
            Chair(p.bot, None if p.bot else devices.get(name), p.dice, easy=p.bot and p.easy)
            for name, p in zip(setup.names, players, strict=True)
        ]
        table.put_away()
        table.match = Match.begin(table.db, table.name, game, setup, chairs)
        table.match.stored.progress.guided = self.guided
        table.match.save()


class Resume(Tap):
    """Take up a shelved game of this table."""

    do: Literal["resume"]
    play: int = Field(ge=0, lt=END)

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        stored = _play_of(table, self.play)
        table.put_away()
        stored.is_open, stored.progress.discarded = True, False
        table.match = Match.resume(table.db, stored)
        phones.free_those_handed_over(table.match)
        table.match.open_turn()
        table.match.save()


class Discard(Tap):
    """Stop offering a shelved game. Nothing is deleted, and `resume` brings it back."""

    do: Literal["discard"]
    play: int = Field(ge=0, lt=END)

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        stored = _play_of(table, self.play)
        if stored.is_open or stored.progress.result:
            with about("play"):
                raise Refused("Only an unfinished game that has been put away can be discarded.")
        stored.progress.discarded = True
        plays.save(table.db, stored)


@about("play")
def _play_of(table: LiveTable, play: int) -> plays.StoredPlay:
    stored = plays.find(table.db, play)
    if stored is None or stored.table != table.name:
        raise Refused(f"That game belongs to table {stored.table}." if stored else "There is no such game.")
    return stored


class Shelve(Tap):
    """Put the game away. It can be resumed."""

    do: Literal["shelve"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        table.put_away()


class SeatABot(Tap):
    """Give a seat to a bot, or back to a person."""

    do: Literal["bot"]
    seat: int
    on: bool
    easy: bool = False
    """The bot is an easy one, which makes mistakes."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        only_the_table(actor)
        match = match_at(table, self.seat)
        if match.play.setup.dice_only:
            raise Refused("Bots need the full game.")
        match.chairs[self.seat].easy = self.on and self.easy
        if match.chairs[self.seat].bot != self.on:
            match.chairs[self.seat].bot, match.chairs[self.seat].was_a_person = self.on, self.on
            phones.hand_over(match, self.seat, None)
            match.remark(f"A {'bot' if self.on else 'person'} now plays for {match.play.table.names[self.seat]}.")
        match.save()


class Release(Tap):
    """Free a seat from its phone."""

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
    """For a phone: take a seat."""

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
    """For a phone: leave its seat."""

    do: Literal["stand"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        if (seat := actor.seat(match)) is not None:
            phones.hand_over(match, seat, None)
            match.remark(f"{match.play.table.names[seat]}'s phone left the seat.")
            match.save()
