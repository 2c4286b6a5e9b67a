"""The resource challenge. The full game, the dice-only table and the referee all run `attempt`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import DOUBLE_D10, Card, Fact, Flow, Mark, Panel, Picture, Seat, Strip, Table, View, counted, roll
from companion.games.ants.army import (
    CASTES,
    CHALLENGE_LIMIT,
    Group,
    faces,
    first_of,
    in_words,
    joined,
    pick_ants,
    room_for,
    size,
    without,
)
from companion.games.ants.content import Challenge, Content, Island
from companion.games.ants.goods import goods_in_words, settle_debts, shed, weights
from companion.games.ants.state import Archipelago, Squad

PRIZES = ("nothing", "1 resource", "2 resources", "all that the squad can carry")
TOP_TIER = 3
BONUS_CASTES = {caste.bonus: name for name, caste in CASTES.items() if caste.bonus}


@dataclass(frozen=True)
class Attempt:
    committed: Group
    total: int
    bonus: int
    tier: int


def bonus_of(inner_dice: Sequence[int], bonus_ants: int) -> int:
    """For each bonus ant, half of one of the lowest inner dice, rounded down (AN11, AN-R2)."""
    return sum(face // 2 for face in sorted(inner_dice)[:bonus_ants])


def haul(tier: int, stock: int, weight: int, staying: Group, load: Sequence[int]) -> int:
    """One, two or a full load, within the island's stock and what the ants who stay can carry (AN12, AN14, AN-R3)."""
    return min(stock if tier == TOP_TIER else tier, stock, room_for(staying, load, weight))


def challenge_card(name: str, card: Challenge, island: Island | None = None) -> Card:
    prizes = zip(card.thresholds, ("take 1", "take 2", "fill up"), strict=True)
    helper = BONUS_CASTES.get(card.type)
    bonus = f"{helper.title()}s add a bonus." if helper else "No ant adds a bonus."
    return Card(
        name,
        card.title,
        helper or "challenge",
        f"{island.name}. {bonus}" if island else bonus,
        [Fact(f"Over {threshold}", prize) for threshold, prize in prizes],
    )


def attempt(
    table: Table[Any], seat: Seat, card: Challenge, squad: Group, island: Island | None = None, *, ask: bool = True
) -> Flow[Attempt]:
    """Commit ants, a die each, against the card (AN10 to AN12). Without `ask`, the whole squad is committed."""
    helper = BONUS_CASTES.get(card.type)
    facts = [Fact(island.resource, f"weighs {island.weight}", "weight")] if island else []
    scene = View(None, [Panel("The card", [challenge_card("challenge", card, island)], facts)], card.title)
    call = f"{card.title}{f' at {island.name}' if island else ''}! " + "Beat {}, {} or {}.".format(*card.thresholds)
    then = f"Commit up to {CHALLENGE_LIMIT} ants." if ask else "Roll one die."
    with table.minigame("challenge", call, then, scene=lambda: scene):
        committed = dict(squad)
        if ask:
            order = sorted(("walker", "worker", "warrior"), key=lambda caste: caste != helper)
            suggested = first_of(squad, max(1, min(CHALLENGE_LIMIT - 1, size(squad) // 2)), order)
            question = f"Commit 1 to {CHALLENGE_LIMIT} ants. They roll a die each, and then go home"
            committed = yield from pick_ants(seat, "commit", question, squad, (1, CHALLENGE_LIMIT), suggested)
        question = f"Roll {counted(size(committed), 'die', 'dice')} for the challenge"
        dice = yield from roll(table, seat, "challenge", question, [DOUBLE_D10] * size(committed))
        outer, inner = zip(*[faces(table, die) for die in dice], strict=True)
        bonus = bonus_of(inner, committed[helper] if helper else 0)
        total = sum(outer) + bonus
        tier = sum(total > threshold for threshold in card.thresholds)
        marks = [Mark("outer", face) for face in outer] + ([Mark("sign", "+"), Mark("inner", bonus)] if bonus else [])
        hurdles = [Mark("step", threshold, faded=total <= threshold) for threshold in card.thresholds]
        picture = Picture([Strip("Thrown", marks, total, seat, wins=tier > 0), Strip(f"Beats {tier} of 3", hurdles)])
        with_bonus = f", with a bonus of {bonus}" if bonus > 0 else ""
        table.say(f"{total} in all{with_bonus}. That earns {PRIZES[tier]}.", picture=picture)
    return Attempt(committed, total, bonus, tier)


def challenge(table: Table[Content], world: Archipelago, seat: int, squad: Squad) -> Flow[None]:
    """A squad of the full game tries the island that it stands on."""
    resource, name = squad.place, table.names[seat]
    island, deck = table.content.islands[resource], world.decks[resource]
    world.card = deck.pop()
    tried = yield from attempt(table, seat, island.cards[world.card], squad.ants, island, ask=size(squad.ants) > 1)
    world.card = None
    if not deck:
        deck += table.chance.shuffled(range(len(island.cards)))
        table.note(f"The cards of {island.name} are shuffled.")

    squad.ants, squad.waiting = without(squad.ants, tried.committed), joined(squad.waiting, tried.committed)
    gained = haul(tried.tier, world.stocks[resource], island.weight, squad.ants, weights(table.content, squad.load))
    world.stocks[resource] -= gained
    table.say(f"{name} takes {goods_in_words([resource] * gained)}, and sends {in_words(tried.committed)} home.")
    squad.load += yield from settle_debts(table, world, seat, [resource] * gained)
    yield from shed(table, world, seat, squad)
    if not size(squad.ants):
        squad.go_home(world.colonies[seat].gate)
        table.note(f"{name}'s {squad.hat}s are all at home again.")
