"""A battle. The dice-only table runs `fight`; the full game and the referee run the whole of `battle`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from companion.engine import (
    DOUBLE_D10,
    Board,
    Flow,
    Mark,
    Option,
    Picture,
    Seat,
    Space,
    Strip,
    Table,
    Token,
    View,
    counted,
    pick_one,
    roll_one,
    together,
)
from companion.games.ants.army import can_carry, faces, first_of, joined, pick_ants, size, without
from companion.games.ants.content import Content
from companion.games.ants.goods import deliver, discard, goods_in_words, pick_resource, settle_debts, shed, weights
from companion.games.ants.state import Archipelago, Squad

FIGHT, WITHDRAW = "fight", "withdraw"


@dataclass
class Side:
    seat: int
    squad: Squad


@dataclass
class Outcome:
    kind: Literal["victory", "draw", "retreat", "surrender"]
    winner: Side | None = None
    loser: Side | None = None
    payment: Literal["squad", "home", "debt"] | None = None


def blow(outer: int, inner: int) -> int:
    """The enemy ants sent home: outer less inner, if that is positive (AN16)."""
    return max(0, outer - inner)


def blow_strip(label: str, outer: int, inner: int, seat: Seat = None) -> Strip:
    return Strip(label, [Mark("outer", outer), Mark("sign", "−"), Mark("inner", inner)], blow(outer, inner), seat)


def fight(table: Table[Any], attacker: Side, defender: Side) -> Flow[Outcome]:
    """AN16, AN-R4: rounds, until a squad is gone or someone withdraws."""
    sides, names = (attacker, defender), table.names
    call = f"Battle! {names[attacker.seat]} attacks {names[defender.seat]}, {_odds(sides)}."
    with table.minigame(
        "battle", call, "Both choose in secret: fight or withdraw.", scene=partial(_scene, names, sides)
    ):
        while True:
            ask = partial(_fight_or_withdraw, _odds(sides))
            choices = yield from together([side.seat for side in sides], "Fight or withdraw?", ask, blind=True)
            if WITHDRAW in choices.values():
                return _outcome(sides, [choices[side.seat] == FIGHT for side in sides], "surrender", "retreat")
            table.say("Both fight!", f"{names[attacker.seat]}, roll.")
            blows: list[int] = []
            strips: list[Strip] = []
            for side in sides:
                die = yield from roll_one(table, side.seat, "battle", "Roll to fight: outer minus inner", DOUBLE_D10)
                blows.append(blow(*faces(table, die)))
                strips.append(blow_strip(names[side.seat], *faces(table, die), side.seat))
                table.say(
                    f"{names[side.seat]} strikes for {blows[-1]}." if blows[-1] else f"{names[side.seat]} misses.",
                    picture=Picture(tuple(strips)),
                )
            for side, suffered in zip(sides, reversed(blows), strict=True):
                yield from _lose(table, side, min(suffered, size(side.squad.ants)))
            if not all(size(side.squad.ants) for side in sides):
                return _outcome(sides, [size(side.squad.ants) > 0 for side in sides], "victory", "draw")
            table.say(f"It is {_odds(sides)}.", "Fight on, or withdraw?")


def _odds(sides: Sequence[Side]) -> str:
    return f"{counted(size(sides[0].squad.ants), 'ant')} against {size(sides[1].squad.ants)}"


def _fight_or_withdraw(odds: str, seat: int) -> Flow[str]:
    options = [Option(FIGHT, "Fight", icon="battle"), Option(WITHDRAW, "Withdraw", icon="colony")]
    return pick_one(seat, "stand", f"It is {odds}. Fight or withdraw?", options)


def _outcome(
    sides: Sequence[Side],
    holds_the_field: Sequence[bool],
    if_one_does: Literal["victory", "surrender"],
    if_neither: Literal["draw", "retreat"],
) -> Outcome:
    if not any(holds_the_field):
        return Outcome(if_neither)
    winner = holds_the_field.index(True)
    return Outcome(if_one_does, sides[winner], sides[1 - winner])


def _lose(table: Table[Any], side: Side, count: int) -> Flow[None]:
    """Owners choose their casualties (AN-R5)."""
    if not count:
        return
    squad = side.squad
    fallen = first_of(squad.ants, count, ("walker", "worker", "warrior"))
    if count < size(squad.ants) and sum(ants > 0 for ants in squad.ants.values()) > 1:
        question = f"Choose {counted(count, 'ant')} to send home"
        fallen = yield from pick_ants(side.seat, "casualties", question, squad.ants, count, fallen)
    squad.ants, squad.waiting = without(squad.ants, fallen), joined(squad.waiting, fallen)
    table.say(f"{table.names[side.seat]} sends {counted(count, 'ant')} home.")


def _scene(names: Sequence[str], sides: Sequence[Side]) -> View:
    spaces, tokens = [], []
    for rank, side in enumerate(sides):
        name, y = names[side.seat], 1.8 * rank
        spaces.append(Space(f"side {rank}", -1.4, y, size=1.5, name=name, label=name, icon="battle", seat=side.seat))
        for number, caste in enumerate(Counter(side.squad.ants).elements()):
            spaces.append(Space(f"rank {rank} {number}", number, y, "point", 0.9))
            tokens.append(Token(f"ant {rank} {number}", spaces[-1].id, caste, f"{name}'s {caste}", side.seat, size=0.9))
    return View(Board(spaces, tokens=tokens, backdrop="sand"), headline=_odds(sides))


def battle(table: Table[Content], world: Archipelago, attacker: Side, defender: Side) -> Flow[Outcome]:
    """The fight, and what becomes of the loads. Afterwards the caller sends all but the winner home."""
    outcome = yield from fight(table, attacker, defender)
    if outcome.winner and outcome.loser:
        winner, loser = outcome.winner, outcome.loser
        if outcome.kind == "victory":
            spoils, loser.squad.load = loser.squad.load, []
            table.say(f"{table.names[winner.seat]} wins the battle, and captures {goods_in_words(spoils)}.")
            winner.squad.load += yield from settle_debts(table, world, winner.seat, spoils)
        else:
            outcome.payment = yield from _surrender(table, world, winner, loser)
        yield from shed(table, world, winner.seat, winner.squad)
        return outcome
    table.say("Both squads retreat." if outcome.kind == "retreat" else "Both squads have fallen!")
    for side in (attacker, defender):
        yield from _keep_one(table, world, side)
    return outcome


def _keep_one(table: Table[Content], world: Archipelago, side: Side) -> Flow[None]:
    """A withdrawing squad keeps one resource, unless it had only one (AN18); a fallen one keeps none (AN17)."""
    squad, dropped = side.squad, side.squad.load
    light = [resource for resource in dropped if can_carry(squad.ants, weights(table.content, [resource]))]
    kept = []
    if len(dropped) > 1 and light:
        kept.append((yield from pick_resource(table, side.seat, "save", "Keep one resource", light)))
        dropped.remove(kept[0])
        table.say(f"{table.names[side.seat]} keeps 1 {kept[0]}.")
    squad.load = kept
    discard(table, world, dropped)


def _surrender(
    table: Table[Content], world: Archipelago, winner: Side, loser: Side
) -> Flow[Literal["squad", "home", "debt"]]:
    """A surrender costs one resource: carried, from home, or else owed (AN19, AN-R6). Returns where it is paid from."""
    payer, victor, colony = table.names[loser.seat], table.names[winner.seat], world.colonies[loser.seat]
    table.say(f"{payer} surrenders.")
    if load := loser.squad.load:
        paid = yield from pick_resource(table, loser.seat, "pay", f"Pay {victor} one resource", load)
        load.remove(paid)
        loser.squad.load = []
        table.say(f"{payer} hands over 1 {paid}.")
        discard(table, world, load)
        winner.squad.load += yield from settle_debts(table, world, winner.seat, [paid])
        return "squad"
    if stored := [resource for resource, count in colony.home.items() if count]:
        paid = yield from pick_resource(table, loser.seat, "pay", f"Pay {victor} one resource from home", stored)
        colony.home[paid] -= 1
        table.say(f"{payer} pays 1 {paid} from home.")
        yield from deliver(table, world, winner.seat, paid)
        return "home"
    colony.debts.append(winner.seat)
    table.say(f"{payer} has nothing to pay with, and owes {victor} the next resource earned.")
    return "debt"
