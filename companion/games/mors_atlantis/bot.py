"""A ruler who plans a ring from the cards in hand, and trades and raids for what it costs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting, Split
from companion.games.mors_atlantis.content import BLACK, BOATS, ELEMENTS, MAJOR, RING, SOLDIERS, Content, Ring, can_pay
from companion.games.mors_atlantis.forces import MOST_DICE
from companion.games.mors_atlantis.magic import PASS, REST
from companion.games.mors_atlantis.state import SeenPlayer, Sight
from companion.games.mors_atlantis.turn import WORSHIPPERS

CARDS_PLANNED = 7
"""A larger hand is planned from its most promising cards, so that the search stays quick."""
SPARE_CARDS = 3
SPELL_WORTH = 6  # more than its cost and the gaps beside it can take away
GAP_DEMANDS = (0, 0.7, 2)  # by how many of its sides a gap must match
RIVAL_DIE = 1.5  # against a guard's die: losses at sea are missed in the raid too


def plan_ring(content: Content, island: int, ring: Ring, hand: Sequence[int]) -> tuple[float, dict[int, int]]:
    """The best way to lay these cards round the island: its worth, and each card's edge."""
    places = {card: edges for card in hand if (edges := content.places_for(island, ring, card))}
    cards = sorted(places, key=lambda card: not content.cards[card].is_black)[:CARDS_PLANNED]
    trial = list(ring)
    best: tuple[float, dict[int, int]] = (-1.0, {})

    def search(edge: int, laid: dict[int, int], worth: float) -> None:
        nonlocal best
        if edge == RING:
            worth += max(GAP_DEMANDS) * RING - _demands(content, trial)
            if worth > best[0]:
                best = worth, dict(laid)
            return
        for card in cards:
            if edge in places[card] and card not in laid and content.fits(island, trial, card, edge):
                trial[edge] = card
                search(edge + 1, laid | {card: edge}, worth + SPELL_WORTH - len(content.cards[card].cost) / 2)
                trial[edge] = None
        search(edge + 1, laid, worth)

    search(0, {}, 0)
    return best


def _demands(content: Content, ring: Ring) -> float:
    """How hard the gaps are to fill: one that must match on both sides is far the worst."""
    total = 0.0
    for edge, card in enumerate(ring):
        if card is None:
            neighbours = ((ring[edge - 1], 2), (ring[(edge + 1) % RING], 0))
            sides = sum(other is not None and content.cards[other].borders[side] != BLACK for other, side in neighbours)
            total += GAP_DEMANDS[sides]
    return total


@dataclass
class Mind:
    content: Content
    sight: Sight
    seat: int
    chance: Chance

    @property
    def own(self) -> SeenPlayer:
        return self.sight.players[self.seat]

    @cached_property
    def plan(self) -> dict[int, int]:
        return plan_ring(self.content, self.seat, self.own.ring, self.sight.hand)[1]

    @cached_property
    def balance(self) -> dict[str, int]:
        """Elements to spare, or if negative those still wanted, for the planned spells."""
        needed = Counter(element for card in self.plan for element in self.content.cards[card].cost * 2)
        return {element: self.own.elements[element] - needed[element] for element in ELEMENTS}

    def most_wanted(self, stock: Mapping[str, int], count: int) -> Counter[str]:
        taken: Counter[str] = Counter()
        for _ in range(count):
            left = self.chance.shuffled([element for element in stock if stock[element] > taken[element]])
            taken[min(left, key=lambda element: self.balance[element] + taken[element])] += 1
        return taken

    def swap_for(self, stock: Mapping[str, int]) -> dict[str, int] | None:
        spare = max(ELEMENTS, key=self.balance.__getitem__)
        wanted = [element for element in ELEMENTS if self.balance[element] < 0 < stock[element]]
        return {f"give {spare}": 1, f"take {wanted[0]}": 1} if wanted and self.balance[spare] > 0 else None


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    assert sight.seat is not None
    mind = Mind(setting.content, sight, sight.seat, chance)
    if isinstance(prompt, Split):
        return _numbers(mind, prompt)
    assert isinstance(prompt, PickOne)
    choices = [option.value for option in prompt.options]
    match prompt.key:
        case "trade":
            return _partner(mind, choices)
        case "deal":
            return _is_good_deal(mind)
        case "hero":
            return chance.choice([BOATS[0], BOATS[0], "temple" if mind.own.soldiers < 8 else BOATS[0]])
        case "keep":
            return max(choices, key=lambda c: plan_ring(mind.content, mind.seat, mind.own.ring, [*sight.hand, c])[0])
        case "boat 1" | "boat 2":
            return max(choices, key=lambda island: _prospect(mind, prompt.key, island) + chance.below(10) / 10)
        case "cast boats" | "cast round" | "cast end":
            return _spell(mind, choices, at_end=prompt.key == "cast end")
        case "edge":
            return _edge(mind, choices)
        case "loot":
            return min(choices, key=mind.balance.__getitem__)
        case "re-roll":
            return chance.below(3) > 0
        case "summon":
            return choices[0]
        case "rob" | "smite":
            return min(choices, key=lambda seat: sight.players[seat].ring.count(None))
    return None


def _numbers(mind: Mind, prompt: Split) -> Any:
    most = {part.key: part.most for part in prompt.parts}
    match prompt.key:
        case "assign":
            return _assignment(mind, prompt.most)
        case "loot":
            return dict(mind.most_wanted(most, prompt.most))
        case "offer" | "swap":
            return mind.swap_for({element: most.get(f"take {element}", 0) for element in ELEMENTS}) or {}
        case "plan" if mind.sight.contested in mind.sight.guardians and prompt.most > 1:
            # A guardian has only the d6 against missiles, and one that falls to them never strikes in melee.
            missiles = min(prompt.most, 4)
            return {"missile": missiles, "defense": prompt.most - missiles}
        case "plan" if prompt.most <= MOST_DICE:
            # Melee dice hit hardest and kill one unit each; now and then missiles strike first instead.
            defence = mind.chance.below(prompt.most // 3 + 1)
            use = "missile" if prompt.most > 3 and not mind.chance.below(4) else "melee"
            return {use: prompt.most - defence, "defense": defence}
    return prompt.suggested


def _assignment(mind: Mind, count: int) -> dict[str, int]:
    """Worship while cards are lacking, train while the army is small, and sail with the rest."""
    lacks_cards = len(mind.plan) < mind.own.ring.count(None)
    temple = max([0, *[n for n in WORSHIPPERS if n <= count - 3 or n == 1]]) if lacks_cards else 0
    coliseum = min((count - temple + 1) // 2 if count < 16 else 2, SOLDIERS - count, count - temple)
    left = count - temple - coliseum
    second = min(left, MOST_DICE) if left >= 4 else 0
    first = min(left - second, 3)
    return {"parapet": left - second - first, "temple": temple, "coliseum": coliseum, "boat 1": first, "boat 2": second}


def _partner(mind: Mind, choices: Sequence[str]) -> str:
    if "bank" in choices and mind.swap_for(mind.sight.bank):
        return "bank"
    rivals = [seat for seat in range(len(mind.sight.players)) if f"seat {seat}" in choices and not mind.own.offers]
    stocked = [seat for seat in rivals if mind.swap_for(mind.sight.players[seat].elements)]
    return f"seat {mind.chance.choice(stocked)}" if stocked else "done"


def _is_good_deal(mind: Mind) -> bool:
    offer = mind.sight.offer
    assert offer is not None
    can_spare = all(mind.balance[element] >= amount for element, amount in offer.take.items())
    return can_spare and sum(offer.give.values()) >= sum(offer.take.values())


def _prospect(mind: Mind, boat: str, island: int) -> float:
    """The loot at an island, by a rough chance of getting it."""
    if island == mind.seat:
        return -1
    sight, dice = mind.sight, min(mind.own.cups[boat].dice(), MOST_DICE)
    fleets = [fleet for fleet in sight.fleets if fleet.island == island]
    rivals = sum(min(fleet.force.dice(), MOST_DICE) for fleet in fleets if fleet.seat != mind.seat)
    if island in sight.guardians:
        loot, guard = 3.0 if island == MAJOR else 1.0, 1
    else:
        parapet = sight.players[island].cups["parapet"]
        loot, guard = 1.0 + any(sight.players[island].elements.values()), parapet.dice(2) + 2 * len(parapet.monsters)
    if island != MAJOR:
        loot += (mind.balance[ELEMENTS[island]] < 0) - (not sight.bank[ELEMENTS[island]])
    already_there = any(fleet.seat == mind.seat for fleet in fleets)
    return 0 if already_there else loot * dice / (dice + RIVAL_DIE * rivals + guard)


def _spell(mind: Mind, choices: Sequence[tuple[str, int]], at_end: bool) -> tuple[str, int]:
    if weaving := [card for card in mind.plan if ("weave", card) in choices]:
        return ("weave", weaving[0])
    spare = [card for card in mind.sight.hand if card not in mind.plan]
    for card in spare:
        spell = mind.content.cards[card]
        pays_now = spell.instant is not None and spell.instant.kind in ("gain", "steal", "convert", "recruit", "peek")
        can_spare = all(mind.balance[element] >= amount for element, amount in spell.price.items())
        is_useless = not mind.content.places_for(mind.seat, mind.own.ring, card) or len(spare) > SPARE_CARDS
        if can_spare and is_useless and (pays_now or not at_end or len(spare) > SPARE_CARDS):
            return ("cast", card)
    return PASS if at_end else REST


def _edge(mind: Mind, edges: Sequence[int]) -> int | None:
    """The edge planned for the card that `_spell` has just chosen: the first that it can weave."""
    purse, cards = mind.own.elements, mind.content.cards
    affordable = (edge for card, edge in mind.plan.items() if can_pay(purse, cards[card].weaving_price))
    return next((edge for edge in affordable if edge in edges), None)
