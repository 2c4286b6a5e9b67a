"""Joining late, sitting out and coming back. Each is an input, so it is stored, undone and replayed as a move is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from companion.engine.inputs import Input
from companion.engine.prompts import Refused
from companion.engine.table import Table, counted

C = TypeVar("C")
S = TypeVar("S")


def pass_over(table: Table[Any], _state: object, seat: int) -> None:
    """If it was this seat's turn, it is now the next one's."""
    if table.active == seat:
        table.begin_turn(following := table.left_of(seat))
        table.say(f"{table.names[following]}'s turn.")


@dataclass(frozen=True, kw_only=True)
class Seating(Generic[C, S]):
    """Rules that have one let a player sit out. Each hook is called once the table has changed.

    `turn` is then called afresh, unless a full game is in the middle of a turn that the change does not concern.
    """

    join: Callable[[Table[C], S], object] | None = None
    """Makes room in the state for a newcomer, who has the last seat. Without it, nobody can join."""
    too_late: Callable[[Table[C], S], str | None] = lambda _table, _state: None
    """Why nobody can join any more, as in "the last round has begun"."""
    leave: Callable[[Table[C], S, int], object] = pass_over
    concerns: Callable[[Table[C], S, int], bool] = lambda _table, _state, _seat: False
    """Whether the turn under way needs this seat, though it is neither active nor awaited."""
    come_back: Callable[[Table[C], S, int], object] = lambda _table, _state, _seat: None


def why_no_joining(seating: Seating[C, S] | None, table: Table[C], state: S, most: int) -> str | None:
    if table.result:
        return "The game is over."
    if seating is None or seating.join is None:
        return "This game is dealt for those who begin it, so nobody can have a new seat."
    if len(table.names) >= most:
        return f"This game has seats for {counted(most, 'player')}, and they are all taken."
    cause = seating.too_late(table, state)
    return cause and f"It is too late for a new seat: {cause}."


def why_no_sitting_out(seating: Seating[Any, Any] | None, table: Table[Any], least: int) -> str | None:
    """A game for three goes on with two, but only one that can be played alone goes on with one."""
    if table.result:
        return "The game is over."
    if seating is None:
        return "This game cannot go on with an empty seat."
    if len(table.present) <= min(least, 2):
        return "Too few players would be left. End the game, or save it for later."
    return None


def check(given: Input, seating: Seating[C, S] | None, table: Table[C], state: S, players: tuple[int, int]) -> None:
    if given.action == "join":
        cause = why_no_joining(seating, table, state, players[1])
        if given.seat != len(table.names) or given.choice.casefold() in map(str.casefold, table.names):
            cause = cause or f"{given.choice} no longer has that seat."
    elif given.seat is None or given.seat not in table.seats:
        cause = "That player is no longer in the game."
    elif (given.seat in table.away) != (given.action == "return"):
        cause = f"{table.names[given.seat]} is {'sitting out' if given.seat in table.away else 'playing'} already."
    else:
        cause = why_no_sitting_out(seating, table, players[0]) if given.action == "leave" else None
    if cause:
        raise Refused(cause)


def reseat(given: Input, seating: Seating[C, S], table: Table[C], state: S) -> None:
    assert given.seat is not None
    if given.action == "join":
        assert seating.join is not None
        table.add_seat(given.choice)
        table.say(f"{given.choice} joins the game.")
        seating.join(table, state)
    elif given.action == "leave":
        table.away |= {given.seat}
        table.say(f"{table.names[given.seat]} sits out.")
        seating.leave(table, state, given.seat)
    else:
        table.away -= {given.seat}
        table.say(f"{table.names[given.seat]} is back.")
        seating.come_back(table, state, given.seat)
