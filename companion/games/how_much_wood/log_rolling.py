"""Two beavers on one log. The full game, dice only and the referee all run this."""

from dataclasses import dataclass, field
from typing import Any

from companion.engine import (
    TRIPLE_D6,
    Board,
    Die,
    Fact,
    Flow,
    Link,
    Option,
    Panel,
    Space,
    Table,
    Token,
    View,
    pick_one,
    pick_or_roll,
    roll_one,
)
from companion.games.how_much_wood.content import MOST_CARRIED
from companion.games.how_much_wood.contests import reading, shell_against_core

SIDES = ("left", "right")
ANY_WOOD = "wood"
"""A token whose variety the companion has not been told."""

_COIN = [Option(side, side.capitalize(), icon=side) for side in SIDES]
_HAND_OVER = [Option("companion", "Roll all the remaining checks for us")]


@dataclass
class Duel:
    carried: dict[int, list[str]]
    """By seat, the active beaver first. Wood that is put aside leaves these very lists."""
    real_coins: bool
    offers_to_roll: bool = True
    companion_rolls: bool = False
    direction: str | None = None
    aside: list[str] = field(default_factory=list)
    checks: int = 0

    def salvage(self, winner: int) -> int:
        """HW17: how much of the wood put aside the winner may take."""
        return min(len(self.aside), MOST_CARRIED - len(self.carried[winner]))


def log_rolling(table: Table[Any], duel: Duel) -> Flow[tuple[int, int]]:
    """Flip coins until a beaver with no wood fails a check (HW13 to HW15). Returns the winner and the faller."""
    active, rival = duel.carried
    call = f"Log Rolling! {table.names[active]} against {table.names[rival]}."
    then = f"{table.names[active]}, flip the neutral coin." if duel.real_coins else "The coins are flipped for you."
    with table.minigame("log-rolling", call, then, scene=lambda: _scene(table, duel)):
        duel.direction = yield from _flip(table, duel, active, "neutral coin", "Flip the neutral coin")
        table.note(f"The log rolls {duel.direction}.")
        while True:
            seat = yield from _until_one_is_off(table, duel)
            if duel.carried[seat]:
                yield from _put_aside(table, duel, seat)
            elif not (yield from _agility_check(table, duel, seat)):
                return (rival if seat == active else active), seat


def _flip(table: Table[Any], duel: Duel, seat: int, key: str, text: str) -> Flow[str]:
    return (yield from pick_one(seat, key, text, _COIN)) if duel.real_coins else table.chance.choice(SIDES)


def _until_one_is_off(table: Table[Any], duel: Duel) -> Flow[int]:
    reversals = 0
    while True:
        off = []
        for seat in duel.carried:
            side = yield from _flip(table, duel, seat, "coin", f"The log rolls {duel.direction}. Flip your coin")
            if side != duel.direction:
                off.append(seat)
        if len(off) == 1:
            break
        if off:
            duel.direction = "left" if duel.direction == "right" else "right"
            reversals += 1
            if duel.real_coins:
                table.say(
                    f"The log reverses: it rolls {duel.direction}.", "Turn the neutral coin over, and flip again."
                )
    if reversals and not duel.real_coins:
        _call(table, duel, "The log reverses!" if reversals == 1 else f"The log reverses {reversals} times!")
    return off[0]


def _call(table: Table[Any], duel: Duel, text: str, then: str | None = None) -> None:
    """While the companion rolls check after check, only the history keeps up."""
    if duel.companion_rolls:
        table.note(text)
    else:
        table.say(text, then)


def _put_aside(table: Table[Any], duel: Duel, seat: int) -> Flow[None]:
    carried, name = duel.carried[seat], table.names[seat]
    wood = carried[0]
    if len(set(carried)) > 1:
        options = [Option(kind, kind.capitalize(), icon=kind) for kind in sorted(set(carried))]
        wood = yield from pick_one(seat, "put aside", "You wobble! Which wood do you put aside?", options)
    carried.remove(wood)
    duel.aside.append(wood)
    table.say(f"{name} wobbles, and puts one {wood} aside.")


def stays_on(table: Table[Any], die: Die) -> bool:
    """The shell must be below the inner sum or, on a slippery log, above each inner die (HW15, HW-R2, HW-R3)."""
    return die.shell > max(die.inner) if table.options["slippery_log"] else die.shell < die.core


def _agility_check(table: Table[Any], duel: Duel, seat: int) -> Flow[bool]:
    name, slippery = table.names[seat], table.options["slippery_log"]
    text = f"Agility check: the shell must {'beat each inner die' if slippery else 'be below the inner sum'}"
    _call(table, duel, f"Agility check for {name}!", "Roll the triple die.")
    die: Die | str = ""
    if duel.offers_to_roll and not duel.companion_rolls:
        die = yield from pick_or_roll(table, seat, "agility", text, _HAND_OVER, "Agility check", TRIPLE_D6)
        duel.companion_rolls = not isinstance(die, Die)
    if not isinstance(die, Die):
        die = yield from roll_one(table, seat, "agility", text, TRIPLE_D6, by_companion=duel.companion_rolls)
    duel.checks += 1
    shown = f"{die.shell} against {max(die.inner)}" if slippery else reading(die)
    if stays_on(table, die):
        _call(table, duel, f"{shown}: {name} stays on.")
        return True
    table.say(
        f"{shown}. Splash! {name} falls in, and drifts home.", picture=None if slippery else shell_against_core(die)
    )
    return False


def _scene(table: Table[Any], duel: Duel) -> View:
    spaces = [Space(f"duel end {x}", x, 0, "point") for x in (-2.6, 2.6)]
    spaces += [Space("duel coin", 0, -1.1, "point"), Space("duel aside", 0, 1.3, "point", 2.4, name="Put aside")]
    tokens = [Token(f"aside {n}", "duel aside", wood, f"{wood}, put aside") for n, wood in enumerate(duel.aside)]
    if duel.direction:
        tokens.append(Token("neutral coin", "duel coin", duel.direction, f"The log rolls {duel.direction}", size=0.8))
    for x, (seat, carried) in zip((-1.5, 1.5), duel.carried.items(), strict=True):
        spaces += [Space(f"duel {seat}", x, -0.2, "point", 1.3), Space(f"load {seat}", x, -1.3, "point", 1.6)]
        spaces.append(Space(f"name {seat}", x, 0.65, "point", label=table.names[seat]))
        tokens.append(Token(f"duellist {seat}", f"duel {seat}", "beaver", table.names[seat], seat, size=1.2))
        tokens += [Token(f"load {seat} {n}", f"load {seat}", wood, wood) for n, wood in enumerate(carried)]
    board = Board(spaces, [Link(spaces[0].id, spaces[1].id, "log")], tokens, "water")
    facts = [Fact("Put aside", len(duel.aside), ANY_WOOD), Fact("Agility checks", duel.checks, "log-rolling")]
    return View(board, [Panel("", facts=facts)], f"The log rolls {duel.direction}" if duel.direction else "")
