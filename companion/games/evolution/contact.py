"""What follows a move onto other germs: absorption, declarations, wipe-outs and retreats."""

from collections.abc import Sequence
from functools import partial

from companion.engine import Flow, Option, Table, pick_one, pick_several, put_in_order, yes_or_no
from companion.games.evolution.content import NEIGHBOURS, Content, gene_spot, germ_spot, space_spot
from companion.games.evolution.fights import Fighter, absorb, wipe_out
from companion.games.evolution.state import Dish
from companion.games.evolution.traits import OUTER

NOBODY = -1
STAY = -1


def contact(table: Table[Content], dish: Dish, space: int) -> Flow[None]:
    mover = dish.seat
    enemies = [seat for seat in table.clockwise(mover)[1:] if space in dish.colonies[seat].germs]
    if not enemies:
        return
    name, holders = table.names[mover], [seat for seat in enemies if dish.colonies[seat].genes]
    absorbing = f"{name} may try to absorb a gene. " if holders else ""
    then = f"{absorbing}Either side may declare a wipe-out."
    table.say(f"Contact! {name} meets {table.named(enemies)}.", then)
    dish.contested = space
    if holders:
        yield from _offer_absorption(table, dish, space, holders)
    if fights := (yield from _declarations(table, mover, space, enemies)):
        yield from _wipe_outs(table, dish, space, fights)
        yield from _retreats(table, dish, space)
    dish.contested = None


def _fighter(dish: Dish, seat: int, space: int) -> Fighter:
    colony = dish.colonies[seat]
    return Fighter(seat, colony.germs[space], OUTER[colony.levels["strength"]], len(colony.genes))


def _offer_absorption(table: Table[Content], dish: Dish, space: int, holders: Sequence[int]) -> Flow[None]:
    options = [Option(seat, f"Absorb from {table.names[seat]}", icon="absorb") for seat in holders]
    target = yield from pick_one(dish.seat, "absorb", "Try to absorb a gene?", [*options, Option(NOBODY, "No")])
    if target != NOBODY:
        yield from absorb(table, _fighter(dish, dish.seat, space), _fighter(dish, target, space), partial(_take, dish))


def _take(dish: Dish, table: Table[Content], winner: Fighter, loser: Fighter) -> Flow[str | None]:
    genes = dish.colonies[loser.seat].genes
    # Buttons, since the fight covers the board. The last resort is for a hoard too large to list.
    options = [Option(g, f"Take the {g.title()}", gene_spot(g) if len(genes) > 8 else None, icon=g) for g in genes]
    question = f"Take a gene from {table.names[loser.seat]}?"
    if not (gene := (yield from pick_one(winner.seat, "take", question, [*options, Option("", "Stop")]))):
        return None
    genes.remove(gene)
    dish.colonies[winner.seat].genes.append(gene)
    return f"the {gene.title()}"


def _declarations(table: Table[Content], mover: int, space: int, enemies: Sequence[int]) -> Flow[dict[int, bool]]:
    """Each enemy who will fight the mover, and whether it was the mover who declared (EV8, EV-R8)."""

    def declares(seat: int, other: int) -> Flow[bool]:
        return yes_or_no(seat, "declare", f"Try to wipe out {table.names[other]}?", "Attack", "Leave in peace")

    targets: Sequence[int]
    if len(enemies) == 1:
        targets = enemies if (yield from declares(mover, enemies[0])) else ()
    else:
        options = [Option(seat, table.names[seat], germ_spot(seat, space)) for seat in enemies]
        targets = yield from pick_several(mover, "targets", "Whom do you try to wipe out?", options, suggested=())
    if targets:
        table.note(f"{table.names[mover]} declares against {table.named(targets)}.")
    fights = dict.fromkeys(targets, True)
    for seat in enemies:
        if seat not in fights and (yield from declares(seat, mover)):
            table.note(f"{table.names[seat]} declares against {table.names[mover]}.")
            fights[seat] = False
    return fights


def _wipe_outs(table: Table[Content], dish: Dish, space: int, fights: dict[int, bool]) -> Flow[None]:
    mover = dish.seat
    order: Sequence[int] = list(fights)
    if len(order) > 1:
        options = [Option(seat, table.names[seat]) for seat in order]
        order = yield from put_in_order(mover, "order", "In which order do you fight them?", options)
    for enemy in order:
        if space not in dish.colonies[mover].germs:
            table.note(f"The fight with {table.names[enemy]} lapses.")
            continue
        attacker, defender = (mover, enemy) if fights[enemy] else (enemy, mover)
        for loser in (yield from wipe_out(table, _fighter(dish, attacker, space), _fighter(dish, defender, space))):
            del dish.colonies[loser.seat].germs[space]


def _retreats(table: Table[Content], dish: Dish, space: int) -> Flow[None]:
    for seat in table.clockwise(dish.seat):
        colony = dish.colonies[seat]
        refuges = [Option(n, "Retreat here", space_spot(n)) for n in NEIGHBOURS[space] if not dish.enemies(seat, n)]
        if space in colony.germs and refuges:
            table.say(f"{table.names[seat]} may retreat.", "Tap a space next door, or stay.")
            refuge = yield from pick_one(seat, "retreat", "Retreat, for free?", [*refuges, Option(STAY, "Stay")])
            if refuge != STAY:
                colony.move(space, refuge, colony.germs[space])
                table.note(f"{table.names[seat]} retreats to {table.content.place(refuge)}.")
