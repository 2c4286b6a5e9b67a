"""Scavenging and the Thump Off. The full game, dice only and the referee all run these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from companion.engine import Board, Die, Flow, Mark, Picture, Seat, Space, Strip, Table, Token, View, roll_one


def least_to_rob(options: Mapping[str, Any], own: int) -> int:
    """The wood that a lodge must hold, to be scavenged by a beaver with this much stored and carried (HW-R12)."""
    return own + 1 if options["rob_the_rich"] else 1


def scavenge(table: Table[Any], die: Die) -> Literal["random", "choose"] | None:
    """HW9, HW-R2: how a token is stolen, if one is."""
    table.count("scavenge")
    if die.shell == die.core:
        return "random" if table.options["equal_steals"] else None
    return "random" if die.shell < die.core else "choose"


def reading(die: Die) -> str:
    return f"{die.shell} against {die.core}"


def shell_against_core(die: Die) -> Picture:
    inner = [Mark("inner", face) for face in die.inner]
    return Picture([Strip("Shell", [Mark("outer", die.shell)], die.shell), Strip("Inner dice", inner, die.core)])


@dataclass
class Prize:
    won: bool
    wild: bool = False
    wood: bool = False


def thump_off(table: Table[Any], seat: int, wilds: int, can_take_wood: bool) -> Flow[Prize]:
    """The higher shell beats the Great Beaver, and the inner dice say the prize (HW10 to HW12, HW-R5)."""
    great, own = yield from thumps(table, seat)
    return award(table, seat, great, own, wilds, can_take_wood)


def thumps(table: Table[Any], seat: Seat, thrown: Die | None = None) -> Flow[tuple[Die, Die]]:
    """The Great Beaver's deciding throw, and the challenger's. His first may be `thrown` already."""
    name, neighbour = _challenger(table, seat), None if seat is None else table.left_of(seat)
    stand_for_him = "Roll" if neighbour is None else f"{table.names[neighbour]}, roll"
    throws: list[Die] = []
    call = "Thump Off!" if seat is None else f"Thump Off! {name} challenges the Great Beaver."
    then = None if thrown else f"{stand_for_him} for him."
    with table.minigame("thump-off", call, then, scene=lambda: _scene(name, seat, throws)):
        while True:
            great = thrown or (yield from roll_one(table, neighbour, "great beaver", "Roll for the Great Beaver"))
            thrown, throws[:] = None, [great]
            table.say(f"The Great Beaver thumps a {great.shell}.", f"{'Challenger' if seat is None else name}, roll.")
            own = yield from roll_one(table, seat, "thump", f"Thump! Beat {great.shell} with the outer die")
            throws.append(own)
            if own.shell != great.shell:
                return great, own
            table.say(f"{own.shell} each: a tie.", f"{stand_for_him} for the Great Beaver again.")


def _challenger(table: Table[Any], seat: Seat) -> str:
    return "The challenger" if seat is None else table.names[seat]


def _thump(name: str, seat: Seat, die: Die, other: Die) -> Strip:
    return Strip(name, [Mark("outer", die.shell), Mark("inner", die.core)], die.shell, seat, die.shell > other.shell)


def award(table: Table[Any], seat: Seat, great: Die, own: Die, wilds: int, can_take_wood: bool) -> Prize:
    name = _challenger(table, seat)
    picture = Picture([_thump("The Great Beaver", None, great, own), _thump(name, seat, own, great)])
    if own.shell < great.shell:
        table.say(
            f"The Great Beaver wins, {great.shell} to {own.shell}.",
            f"{name} loses a random wood, and the turn.",
            picture,
        )
        return Prize(won=False)

    wild, wood = own.core > great.core, own.core < great.core or own.core > 2 * great.core
    prize = Prize(True, wild and wilds > 0, wood and can_take_wood)
    gains = [gain for gain, won in (("gains a wild", prize.wild), ("may take one washed-up wood", prize.wood)) if won]
    why_not = "the prize cannot be had" if wild or wood else "equal inner dice earn no prize"
    outcome = f"and {' and '.join(gains)}" if gains else f"but {why_not}"
    table.say(f"{name} wins, {own.shell} to {great.shell}, {outcome}.", picture=picture)
    return prize


def _scene(name: str, seat: Seat, throws: list[Die]) -> View:
    great, own = [*map(str, throws), "", ""][:2]
    spaces = [
        Space("thump great", 0, 0, "island", 2.4, "forest", "The Great Beaver", "The Great Beaver"),
        Space("thump own", 3, 0, "island", 2.4, "grass", name, name),
    ]
    tokens = [
        Token("thumper great", "thump great", "thump-off", "The Great Beaver", badge=great, size=1.5),
        Token("thumper own", "thump own", "beaver", name, seat, badge=own, size=1.1),
    ]
    return View(Board(spaces, tokens=tokens, backdrop="water"), headline="The higher outer die wins")
