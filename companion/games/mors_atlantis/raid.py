"""A raid (MA11 to MA15), for the full game, dice only and the referee."""

from collections.abc import Mapping

from companion.engine import D6, DOUBLE_D6, Die, Flow, Part, counted, listed, roll, split, together
from companion.games.mors_atlantis.forces import MOST_DICE, Battle, Side, dice_in_words

USES = {"missile": "Missile", "melee": "Melee", "defense": "Defence"}
Plan = dict[str, int]
"""A side's dice, by use."""


def raid(battle: Battle) -> Flow[Side | None]:
    """The sides are the raider and the defender. Returns the winner, or None if both are gone."""
    table, (raider, defender) = battle.table, battle.sides
    text = f"Raid{battle.at}! {raider.name} attacks, with {raider.force}."
    then = f"The defence: {defender.force}. Split your dice in secret." if defender.force.units else None
    with table.minigame("raid", text, then, scene=lambda: battle.scene(["water", "sand"])):
        if not defender.force.units:
            table.say("Nobody defends it.")
        quiet, limit = 0, table.options["stalemate"]
        while _both_stand(battle) and quiet < limit:
            if battle.before_round:
                yield from battle.before_round()
            if not _both_stand(battle):
                break
            before = raider.force.units + defender.force.units
            yield from _round(battle)
            quiet = quiet + 1 if raider.force.units + defender.force.units == before else 0
            if quiet:
                table.say(f"No losses: stalemate {quiet} of {limit}.")
        if defender.force.units:
            table.say(f"{raider.name} is {'driven off' if raider.force.units else 'defeated'}.")
            return defender
        table.say(f"{raider.name}'s raid succeeds!" if raider.force.units else "Both sides fall. The raid fails.")
        return raider if raider.force.units else None


def _both_stand(battle: Battle) -> bool:
    return all(side.force.units for side in battle.sides)


def _pool(battle: Battle, side: Side) -> int:
    """One die for a raiding soldier, two for a defender, six for a Hero, and six at most (MA11, MA-R4)."""
    dice = side.force.dice(per_soldier=1 if side is battle.sides[0] else 2)
    return dice if battle.table.options["no_pool_limit"] else min(dice, MOST_DICE)


def _round(battle: Battle) -> Flow[None]:
    battle.rounds += 1
    for side in battle.sides:
        side.status = ""
        if side.run_by:
            side.seat = side.run_by[(battle.rounds - 1) % len(side.run_by)]
    plans = yield from _secret_plans(battle)
    _show(plans)
    if shown := [f"{side.name}: {side.status}." for side in battle.sides if side.status]:
        battle.table.say(" ".join(shown))
    yield from _exchange(battle, "missile", plans)
    if _both_stand(battle):
        for side in battle.sides:
            plans[side] = yield from _cut(battle, side, plans[side])
        _show(plans)
        yield from _exchange(battle, "melee", plans)


def _show(plans: Mapping[Side, Plan]) -> None:
    for side, plan in plans.items():
        side.status = listed([f"{count} {USES[use].lower()}" for use, count in plan.items() if count])


def _secret_plans(battle: Battle) -> Flow[dict[Side, Plan]]:
    def objection(plan: Plan) -> str | None:
        return None if plan["missile"] + plan["melee"] else "At least one die must attack, by missile or in melee."

    def ask(seat: int) -> Flow[Plan]:
        pool = _pool(battle, planners[seat])
        parts = [Part(use, label, pool, icon=use) for use, label in USES.items()]
        melee = min(pool - pool // 3, MOST_DICE)
        defence = min(pool - melee, MOST_DICE)
        usual = {"missile": pool - melee - defence, "melee": melee, "defense": defence}
        text = f"Round {battle.rounds}: split {dice_in_words(pool)}"
        return split(seat, "plan", text, parts, total=pool, objection=objection, suggested=usual)

    planners = {side.seat: side for side in battle.sides if _pool(battle, side) and side.seat is not None}
    chosen = yield from together(planners, "Split your dice in secret", ask, blind=True)
    plans = {planners[seat]: plan for seat, plan in chosen.items()}
    return {side: plans.get(side, dict.fromkeys(USES, 0)) for side in battle.sides}


def _cut(battle: Battle, side: Side, plan: Plan) -> Flow[Plan]:
    """After the missiles, melee and defence dice are cut to the recounted pool (MA-R5)."""
    pool, kept = _pool(battle, side), {use: plan[use] for use in ("melee", "defense")}
    if sum(kept.values()) <= pool:
        return kept
    melee = min(kept["melee"], pool)
    usual = {"melee": melee, "defense": pool - melee}
    if not pool or not (battle.ask_all or all(kept.values())):
        return usual
    parts = [Part(use, USES[use], count, icon=use) for use, count in kept.items()]
    text = f"After your losses, keep {dice_in_words(pool)}"
    return (yield from split(side.seat, "cut", text, parts, total=pool, suggested=usual))


def die_strength(use: str, die: Die) -> int:
    return abs(die.shell - die.core) if use == "missile" else die.core


def _exchange(battle: Battle, use: str, plans: Mapping[Side, Plan]) -> Flow[None]:
    table, thrown, losses = battle.table, {}, {}
    for side in battle.sides:
        monsters = sum(monster.missile if use == "missile" else monster.melee for monster in side.force.monsters)
        count = min(plans[side][use] + monsters, MOST_DICE)
        for_whom = f" for {side.name}" if side.run_by else ""
        text = f"{USES[use]}{for_whom}: roll {counted(count, 'double die', 'double dice')}"
        thrown[side] = yield from roll(table, side.seat, use, text, [DOUBLE_D6] * count)
    battle.links = [(place, 1 - place) for place, side in enumerate(battle.sides) if thrown[side]]
    for side, enemy in zip(battle.sides, battle.sides[::-1], strict=True):
        if not thrown[enemy]:
            continue
        attack = enemy.strength(sum(die_strength(use, die) for die in thrown[enemy]))
        count = min(plans[side]["defense"], MOST_DICE)
        doubles = f"{counted(count, 'double die', 'double dice')} and " if count else ""
        text = f"Defend{f' {side.name}' if side.run_by else ''} against {use} {attack}: roll {doubles}the plain die"
        *dice, plain = yield from roll(table, side.seat, "defence", text, [DOUBLE_D6] * count + [D6])
        defence = max(0, sum(die.core for die in dice) + plain.shell + side.defence)
        losses[side] = battle.judge(side, attack, defence, thrown[enemy], [*dice, plain])
    for side, count in losses.items():
        yield from battle.take_losses(side, count)
    battle.links = []
