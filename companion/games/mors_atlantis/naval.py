"""Naval combat (MA7 to MA10), for the full game, dice only and the referee."""

from collections import Counter
from collections.abc import Sequence

from companion.engine import (
    D6,
    DOUBLE_D6,
    Die,
    Flow,
    Picture,
    Strip,
    counted,
    listed,
    roll,
    roll_one,
    whole_dice,
    yes_or_no,
)
from companion.games.mors_atlantis.forces import MOST_DICE, Battle, Side, dice_in_words

Volley = dict[Side, list[Die]]
"""One side's dice, by whom they reach."""


def naval(battle: Battle) -> Flow[Side | None]:
    """The sides are in seat order. Returns the last one afloat."""
    table, sides, battle.at_sea = battle.table, battle.sides, True
    text = f"Naval battle{battle.at}: {listed([side.name for side in sides])}!"
    then = "Each rolls a double die for every soldier. The outer die says whom it reaches."
    with table.minigame("naval", text, then, scene=lambda: battle.scene(["water"] * len(sides))):
        while len(_afloat(battle)) > 1:
            if battle.before_round:
                yield from battle.before_round()
            if len(afloat := _afloat(battle)) > 1:
                yield from _round(battle, afloat)
        winner = next(iter(_afloat(battle)), None)
        table.say(f"{winner.name} wins the sea, with {winner.force}." if winner else "Every boat sinks. Nobody lands.")
    return winner


def _afloat(battle: Battle) -> list[Side]:
    return [side for side in battle.sides if side.force.crew]


def _round(battle: Battle, afloat: Sequence[Side]) -> Flow[None]:
    battle.rounds += 1
    battle.links = []
    volleys: dict[Side, Volley] = {side: {target: [] for target in afloat} for side in afloat}
    for side in afloat:
        yield from _throw(battle, side, min(side.force.dice(), MOST_DICE), volleys)
    for side in afloat:
        if returned := volleys[side][side]:
            number, worth = dice_in_words(len(returned)), sum(die.core for die in returned)
            text = f"{number} came back, worth {worth} in defence. You face an attack of {_attack(side, volleys)}"
            if (yield from yes_or_no(side.seat, "re-roll", text, "Re-roll", "Keep as defence")):
                volleys[side][side] = []
                yield from _throw(battle, side, len(returned), volleys)

    losses: Counter[Side] = Counter()
    for side in afloat:
        received = [die for enemy in afloat if enemy is not side for die in volleys[enemy][side]]
        if received or battle.ask_all:
            attack, kept = _attack(side, volleys), sum(die.core for die in volleys[side][side])
            text = f"Roll the plain die to defend: you have {kept} against {attack}"
            die = yield from roll_one(battle.table, side.seat, "sea defence", text, D6)
            losses[side] = battle.judge(side, attack, kept + die.shell, received, [*volleys[side][side], die])
    for side, count in losses.items():
        yield from battle.take_losses(side, count)
    for side in afloat:
        side.status = f"Lost {counted(losses[side], 'unit')}" if side.force.crew else "Sunk"
        if not side.force.crew:
            side.force.monsters = []  # lost with their boat (MA-R6)
    battle.links = []


def _throw(battle: Battle, side: Side, count: int, volleys: dict[Side, Volley]) -> Flow[None]:
    afloat = list(volleys)
    text = f"Round {battle.rounds}: roll {counted(count, 'double die', 'double dice')}"
    dice = yield from roll(battle.table, side.seat, "volley", text, [DOUBLE_D6] * count)
    # An outer 1 is the roller, a 2 the next afloat clockwise, and so on round (MA-R1).
    targets = [afloat[(afloat.index(side) + die.shell - 1) % len(afloat)] for die in dice]
    for die, target in zip(dice, targets, strict=True):
        volleys[side][target].append(die)
    ways = [f"{n} {'back' if target is side else f'to {target.name}'}" for target, n in Counter(targets).items()]
    piles = [
        Strip("Back" if target is side else f"To {target.name}", whole_dice(volleys[side][target]))
        for target in dict.fromkeys(targets)
    ]
    battle.table.say(f"{side.name}'s dice: {listed(ways)}.", picture=Picture(piles))

    place = battle.sides.index
    battle.links = [(place(a), place(b)) for a in afloat for b in afloat if a is not b and volleys[a][b]]
    for each in afloat:
        each.status = (
            f"Faces {_attack(each, volleys)}, defends with {sum(die.core for die in volleys[each][each])} + d6"
        )


def _attack(target: Side, volleys: dict[Side, Volley]) -> int:
    return sum(
        enemy.strength(sum(die.core for die in volley[target]))
        for enemy, volley in volleys.items()
        if enemy is not target and volley[target]
    )
