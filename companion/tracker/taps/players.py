"""Taps that change who plays a game under way: renaming, leaving, coming back and joining late."""

from typing import Any, Literal

from companion.engine import Refused, listed
from companion.engine.history import Work
from companion.engine.play import Input
from companion.engine.seating import why_no_joining, why_no_sitting_out
from companion.shelf import checked_names, warming_up
from companion.store.changes import Patch
from companion.store.renaming import rename_thrower
from companion.tracker.match import Match
from companion.tracker.renaming import change_hands, renaming
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Label, Tap, Write, about, match_at, only_the_table, seat_named


class _OfAPlayer(Tap):
    player: Label

    def _seat(self, table: LiveTable, actor: Actor) -> tuple[Match, int]:
        match = match_at(table)
        seat = seat_named(match, self.player)
        if not actor.is_table and actor.seat(match) != seat:
            raise Forbidden("A phone can do that only for its own player.")
        return match, seat


class Rename(_OfAPlayer):
    """Give a player another name, in this game and its rolls. It is no move, so Undo leaves it."""

    do: Literal["rename"]
    name: Label

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        match, seat = self._seat(table, actor)
        old = match.play.table.names[seat]
        with about("name"):
            rename = yield from renaming(match, seat, self.name)

        def write(_: LiveTable) -> None:
            rename()
            if (new := match.play.table.names[seat]) != old:
                rename_thrower(match.db, match.stored.id, old, new)
                match.remark(f"{old} is now called {new}.")

        return write


class Leave(_OfAPlayer):
    """A player leaves. A bot takes over where the game has bots, and otherwise the seat sits out."""

    do: Literal["leave"]
    sit_out: bool = False
    """Sit out, although a bot could play."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match, seat = self._seat(table, actor)
        name = match.play.table.names[seat]
        if match.play.table.result:
            raise Refused("The game is over.")
        if self.sit_out or match.play.setup.dice_only or seat in match.play.table.away:
            _reseat(match, Input(seat, "leave"))
        elif match.chairs[seat].bot:
            raise Refused(f"A bot plays for {name} already.")
        else:  # The seat keeps its phone, so that nobody else sees its secrets meanwhile.
            was = change_hands(match, seat, {"bot": True, "was_a_person": True})
            match.remark(f"{name} has left, and a bot plays the seat.")
            match.note_deed(actor.deed(match, f"{name}'s leaving"), Patch(match.play.position, seat=seat, chair=was))


class Return(_OfAPlayer):
    """A player who sits out comes back, or takes their seat back from a bot."""

    do: Literal["return"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match, seat = self._seat(table, actor)
        _bring_back(match, actor, seat)


class Join(Tap):
    """Somebody joins late: in a new seat, which is the last, or in a seat that a bot plays or that sits out."""

    do: Literal["join"]
    name: Label
    instead_of: Label | None = None
    """The bot or the absent player whose seat, score and things they take over."""

    def plan(self, table: LiveTable, actor: Actor) -> Work[Write]:
        only_the_table(actor)
        match = match_at(table)
        names, free = match.play.table.names, _free_seats(match)
        with about("name"):
            (name,) = checked_names([self.name])
        if self.instead_of is not None:
            return (yield from self._taking_over(match, actor, name, self.instead_of))
        if (own := next((seat for seat in free if names[seat].casefold() == name.casefold()), None)) is not None:
            return lambda _: _bring_back(match, actor, own)
        with about("name"):
            checked_names([*names, name])
        if cause := no_new_seat(match):
            others = f" {name} can take over from {' or '.join(names[seat] for seat in free)}." if free else ""
            raise Refused(cause + others)
        yield from warming_up(match.play.game, match.stored.setup.with_names((*names, name)))
        return lambda _: _reseat(match, Input(len(names), "join", name))

    def _taking_over(self, match: Match, actor: Actor, name: str, player: str) -> Work[Write]:
        """The log keeps the earlier rolls under the name of whoever threw them."""
        with about("instead_of"):
            seat = seat_named(match, player)
            old, names = match.play.table.names[seat], [match.play.table.names[s] for s in _free_seats(match)]
            if old not in names:
                raise Refused(f"{old}'s seat is not free.{f' Free to take over: {listed(names)}.' if names else ''}")
        with about("name"):
            rename = yield from renaming(match, seat, name)

        def write(_: LiveTable) -> None:
            was: dict[str, Any] = {"name": old}
            if name.casefold() != old.casefold():
                was |= change_hands(match, seat, {"device": None, "dice": []})
                match.remark(f"{name} takes over from {old}.")
            rename()
            _bring_back(match, actor, seat, was)

        return write


def no_new_seat(match: Match) -> str | None:
    play = match.play
    return why_no_joining(play.rules.seating, play.table, play.state, play.game.players[1])


def no_sitting_out(match: Match) -> str | None:
    play = match.play
    return why_no_sitting_out(play.rules.seating, play.table, play.game.players[0])


def _free_seats(match: Match) -> list[int]:
    table = match.play.table
    return [] if table.result else [seat for seat in table.seats if match.chairs[seat].bot or seat in table.away]


def _reseat(match: Match, given: Input) -> None:
    play = match.play
    if play.is_mid_entry and play.waiting and not (given.action == "leave" and given.seat in play.waiting):
        raise Refused("The game is in the middle of something. Answer its question first, or undo what began it.")
    match.submit(given)


def _bring_back(match: Match, actor: Actor, seat: int, was: dict[str, Any] | None = None) -> None:
    """`was` is how the seat stood before a take-over. One Undo takes all of it back."""
    position, name, is_bot = match.play.position, match.play.table.names[seat], match.chairs[seat].bot
    if seat in match.play.table.away or not is_bot:
        _reseat(match, Input(seat, "return"))
    if is_bot:
        was = (was or {}) | change_hands(match, seat, {"bot": False, "was_a_person": False, "easy": False})
        match.remark(f"{name} takes the seat from the bot.")
    if was:
        match.note_deed(actor.deed(match, f"{name}'s taking the seat"), Patch(position, seat=seat, chair=was))
