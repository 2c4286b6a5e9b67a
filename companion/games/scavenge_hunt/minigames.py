"""The race, tea with Pink Steve and the Cannon. The full game, the dice-only table and the referee all run these."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from companion.engine import (
    Board,
    Die,
    Flow,
    Link,
    Mark,
    Picture,
    Space,
    Strip,
    Table,
    Token,
    View,
    both_faces,
    leaders,
    roll_one,
)

SNEAKERS_BONUS = 4
_CIRCLES_IN_A_ROW = 11


def race(
    table: Table[Any], seats: Sequence[int], length: int, sneakers: int | None, where: str = ""
) -> Flow[tuple[int, dict[int, int]]]:
    """Whole rounds, until one leads at or past the line (SH9, SH16, SH-R7). Returns the winner and each distance."""
    positions = dict.fromkeys(seats, 0)
    call = f"Race{where}! {table.named(seats)}, first to {length}."
    scene = partial(_race_scene, table.names, length, positions)
    with table.minigame("race", call, f"{table.names[seats[0]]}, roll to run.", scene=scene):
        if sneakers is not None:
            table.say(f"{table.names[sneakers]} wears Bill's Sneakers: {SNEAKERS_BONUS} more on every roll.")
        while True:
            for seat in seats:
                die = yield from roll_one(table, seat, "run", f"Roll to run: you are at {positions[seat]} of {length}")
                run = sum(die.faces) + (SNEAKERS_BONUS if seat == sneakers else 0)
                positions[seat] += run
                sneaking = [Mark("sign", "+"), Mark("icon", "sneakers")] if seat == sneakers else []
                picture = Picture([Strip(table.names[seat], both_faces(die, "+") + sneaking, run, seat)])
                table.say(f"{table.names[seat]} runs {run}, to {positions[seat]}.", picture=picture)
            if max(positions.values()) < length:
                continue
            seats = leaders({seat: positions[seat] for seat in seats})
            if len(seats) == 1:
                table.say(f"{table.names[seats[0]]} wins the race!")
                return seats[0], positions
            table.say(f"A dead heat between {table.named(seats)}!", "Each of you, roll again.")


def track(length: int, tokens: Sequence[Token] = (), in_a_row: int = _CIRCLES_IN_A_ROW) -> Board:
    """Circles that wind from the start to the finish."""
    spaces = []
    for circle in range(length + 1):
        row, along = divmod(circle, in_a_row)
        column = in_a_row - 1 - along if row % 2 else along
        spaces.append(
            Space(
                f"circle {circle}",
                column * 1.2,
                row * 1.3,
                terrain="sand" if 0 < circle < length else "paper",
                name=f"Circle {circle}",
                label=str(circle or "Start"),
                icon="race" if circle == length else None,
            )
        )
    return Board(spaces, [Link(f"circle {n}", f"circle {n + 1}") for n in range(length)], tokens, "grass")


def _race_scene(names: Sequence[str], length: int, positions: Mapping[int, int]) -> View:
    runners = [
        Token(f"runner {seat}", f"circle {min(at, length)}", "pirate", names[seat], seat, badge=str(at), size=0.7)
        for seat, at in positions.items()
    ]
    return View(track(length, runners), headline=f"First to {length}, or furthest past it")


def leaves_tea(die: Die) -> bool:
    """A 1 on either die sends the visitor back (SH11)."""
    return 1 in die.faces


def pink_steve(table: Table[Any], visitors: Sequence[int]) -> Flow[list[int]]:
    """Returns those who are sent back."""
    returned = []
    with table.minigame("pink-steve", f"Pink Steve invites {table.named(visitors)} to tea!", "Roll, and avoid a 1."):
        for seat in visitors:
            if leaves_tea((yield from roll_one(table, seat, "tea", "Roll for tea: a 1 on either die sends you back"))):
                returned.append(seat)
                table.say(f"{table.names[seat]} flees the tea party, back to the last tile.")
            else:
                table.say(f"{table.names[seat]} stays for tea.")
    return returned


def shot(die: Die, two_low_dice_are_safe: bool) -> tuple[bool, bool]:
    """SH13, SH-R10: whether it hits, and whether it spoils the Cannon."""
    low_dice = sum(face <= 2 for face in die.faces)
    return max(die.faces) >= 5, low_dice == 1 or (low_dice == 2 and not two_low_dice_are_safe)


def cannon(table: Table[Any], gunner: int, target: str = "the target") -> Flow[tuple[bool, bool]]:
    name = table.names[gunner]
    with table.minigame("cannon", f"{name} fires the Cannon at {target}!", f"{name}, roll."):
        die = yield from roll_one(table, gunner, "fire", "Roll to fire: a 5 or 6 hits, and a 1 or 2 spoils the Cannon")
        hit, spoiled = shot(die, table.options["two_low_dice_are_safe"])
        table.say(f"A hit! Back to the last tile goes {target}." if hit else "A miss!")
        if spoiled:
            table.say(f"The Cannon is spoiled: {name} can never fire it again.")
    return hit, spoiled
