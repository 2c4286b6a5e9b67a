"""The Deadly-dice Showdown. The full game, dice only and the referee all run this."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.engine import DOUBLE_D6, Board, Die, Flow, Space, Table, Token, View, counted, leaders, roll

SHOWDOWN_DICE = 10


def showdown(table: Table[Any], seats: Sequence[int]) -> Flow[tuple[int, dict[int, int]]]:
    """Most doubles wins, and those tied roll again (SS5, SS-R2). Returns the winner, and each last roll's doubles."""
    doubles: dict[int, int] = {}
    throws: dict[int, Sequence[Die]] = {}
    call = f"Showdown: {table.named(seats)}!"
    then = f"{table.names[seats[0]]}, roll {SHOWDOWN_DICE} double dice. Most doubles wins."
    with table.minigame("showdown", call, then, scene=lambda: _scene(table.names, throws)):
        while len(seats) > 1:
            throws = dict.fromkeys(seats, ())
            for seat, after in zip(seats, [*seats[1:], None], strict=True):
                text = f"Showdown: roll {SHOWDOWN_DICE} double dice"
                throws[seat] = yield from roll(table, seat, "showdown", text, [DOUBLE_D6] * SHOWDOWN_DICE)
                doubles[seat] = len(doubles_among(throws[seat]))
                next_up = None if after is None else f"{table.names[after]}, roll."
                table.say(f"{table.names[seat]} has {counted(doubles[seat], 'double')}.", next_up)
            seats = leaders({seat: doubles[seat] for seat in seats})
            if len(seats) > 1:
                table.say(f"A tie between {table.named(seats)}!", f"{table.names[seats[0]]}, roll all ten again.")
    table.say(f"{table.names[seats[0]]} wins the Showdown.")
    return seats[0], doubles


def doubles_among(dice: Sequence[Die]) -> list[int]:
    return [die.core for die in dice if die.shell == die.core]


def _scene(names: Sequence[str], throws: Mapping[int, Sequence[Die]]) -> View:
    """A row for each player, which fills with their doubles."""
    spaces, tokens = [], []
    for row, (seat, dice) in enumerate(throws.items()):
        y, faces = 1.9 * row, doubles_among(dice)
        count = str(len(faces)) if dice else ""
        spaces.append(
            Space(
                f"duellist {seat}",
                -1.4,
                y,
                "circle",
                1.3,
                "paper",
                names[seat],
                names[seat],
                "showdown",
                count,
                seat=seat,
            )
        )
        spaces += [Space(f"slot {seat} {n}", n, y, "square", 0.9, "wood") for n in range(SHOWDOWN_DICE)]
        tokens += [
            Token(f"double {seat} {n}", f"slot {seat} {n}", f"die-{face}", f"Double {face}", seat, size=0.8)
            for n, face in enumerate(faces)
        ]
    return View(Board(spaces, tokens=tokens, backdrop="night"), headline="Most doubles wins")
