"""The Wiki-Tiki challenge, and the end of the game. The full game, dice only and the referee all run this."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle, islice
from typing import Any

from companion.engine import (
    Board,
    Fact,
    Flow,
    Option,
    Panel,
    Space,
    Table,
    Token,
    View,
    counted,
    leaders,
    listed,
    pick_one,
    roll_one,
)
from companion.games.secret_society.showdown import showdown
from companion.games.secret_society.tower import SIZE, SQUARES, Cell, Placed, Square, Tower, makes_four, threes

LEVEL_WIDTH, LEVEL_HEIGHT = SIZE + 0.6, SIZE + 1.0


def wiki_tiki(table: Table[Any], tower: Tower, first: int = 0) -> Flow[tuple[list[int], bool]]:
    """Dice are stacked in turn: lines of three score, and a line of four wins (SS14 to SS16).

    Returns the winners, who are several if they tie on points, and whether four in a row won.
    """
    seats = [seat for seat in table.clockwise(first) if seat in tower.points]
    call = f"The Wiki-Tiki challenge begins, for {table.named(seats)}!"
    then = f"{table.names[seats[0]]}, shake a die. Four in a row wins; three in a row scores."
    with table.minigame("wiki-tiki", call, then, scene=lambda: _scene(table.names, tower)):
        for seat in islice(cycle(seats), len(seats) * tower.dice_each):
            table.begin_turn(seat)
            if (yield from _place_a_die(table, tower, seat)):
                table.say(f"Four in a row for {table.names[seat]}!")
                return [seat], True
    table.say(f"The last die is down: {', '.join(f'{table.names[seat]} {tower.points[seat]}' for seat in seats)}.")
    return leaders(tower.points), False


def call_devices(
    table: Table[Any],
    newcomers: Sequence[int],
    qualified: Sequence[int],
    was_last_turn: bool,
    *,
    is_challenged: bool = False,
) -> bool:
    """SS13, SS-R8: a turn ends with a device complete. A lone finisher may win here. Returns whether to play now."""
    for seat in newcomers:
        table.say(f"{table.names[seat]}'s doomsday device is complete!")
    if table.options["last_chance"] and not was_last_turn and not set(table.present) <= set(qualified):
        table.say("The others have one more turn to finish theirs.")
        return False
    if len(qualified) == 1 and not is_challenged:
        table.say("Nobody else has finished a device.")
        table.finish(qualified, "lone finisher")
    return True


def finale(table: Table[Any], tower: Tower) -> Flow[None]:
    """Settle who starts, play the challenge, break a tie, and end the game (SS-R11, SS-R13)."""
    first = 0
    if table.options["showdown_to_start"]:
        table.say("A Showdown decides who starts the Wiki-Tiki challenge.")
        first, _ = yield from showdown(table, sorted(tower.points))
    winners, four = yield from wiki_tiki(table, tower, first)
    if len(winners) > 1:
        winner, _ = yield from showdown(table, winners)
        table.finish([winner], "Showdown after Wiki-Tiki")
    table.finish(winners, "four in a row" if four else "Wiki-Tiki points")


def _place_a_die(table: Table[Any], tower: Tower, seat: int) -> Flow[bool]:
    """Returns whether it makes four."""
    owned, name = tower.owned(seat), table.names[seat]
    text = f"Shake die {len(owned) + 1} of {tower.dice_each}. Only the inner die counts"
    tower.in_hand = value = (yield from roll_one(table, seat, "tiki", text)).core
    options = [_landing(cell) for cell in tower.landings()]
    square = yield from pick_one(seat, "square", f"Place your {value}. It lands on top of any dice there", options)
    cell = (*square, len(tower.pile(square)))
    tower.pile(square).append(Placed(seat, value))
    tower.in_hand = None
    table.note(f"{name} puts a {value} on {_cell_name(cell)}.")
    if makes_four(owned, cell):
        return True
    if lines := threes(owned, cell, value)[: 1 if table.options["best_line_only"] else None]:
        tower.points[seat] += sum(lines)
        made = "Three in a row" if len(lines) == 1 else f"{len(lines)} lines of three"
        table.say(f"{made}, for {listed(list(map(str, lines)))}! {name} has {counted(tower.points[seat], 'point')}.")
    return False


def _square_name(square: Square) -> str:
    return f"{'ABCD'[square[0]]}{square[1] + 1}"


def _cell_name(cell: Cell) -> str:
    return f"{_square_name(cell[:2])}, level {cell[2] + 1}"


def _spot(cell: Cell) -> str:
    return "cell {} {} {}".format(*cell)


@cache
def _landing(cell: Cell) -> Option[Square]:
    return Option(cell[:2], _cell_name(cell), _spot(cell))


def paper_grid() -> Board:
    squares = [Space(_spot((x, y, 0)), x, y, "square", 1, "sand", label=_square_name((x, y))) for x, y in SQUARES]
    return Board(squares, backdrop="wood")


def _scene(names: Sequence[str], tower: Tower) -> View:
    """The four levels side by side. What cannot be reached yet is dark."""
    dice, spaces = tower.dice(), []
    for z in range(SIZE):
        left, top = LEVEL_WIDTH * (z % 2), LEVEL_HEIGHT * (z // 2)
        caption = f"Level {z + 1}{', on the table' if z == 0 else ''}"
        spaces.append(Space(f"level {z}", left + 1.5, top - 0.9, "point", 0.1, name=caption, label=caption))
        for x, y in SQUARES:
            cell, reached = (x, y, z), z <= len(tower.pile((x, y)))
            spaces.append(
                Space(_spot(cell), left + x, top + y, "square", 0.95, "sand" if reached else "night", _cell_name(cell))
            )
    tokens = [
        Token(
            f"die on {_spot(cell)}",
            _spot(cell),
            f"die-{die.value}",
            f"{names[die.seat]}'s {die.value}",
            die.seat,
            size=0.85,
        )
        for cell, die in dice.items()
    ]
    panels = []
    for seat, points in tower.points.items():
        left_over = tower.dice_each - len(tower.owned(seat))
        panels.append(Panel(names[seat], facts=[Fact("Points", points), Fact("Dice left", left_over)], seat=seat))
    return View(
        Board(spaces, tokens=tokens, backdrop="wood"), panels, "Four in a row wins, on one level or across them"
    )
