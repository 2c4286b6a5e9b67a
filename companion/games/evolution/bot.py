"""A colony that keeps together, and fetches the genes for its next card from islands or from whoever holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from companion.engine import Chance, PickOne, PickSeveral, Prompt, Setting
from companion.games.evolution import traits
from companion.games.evolution.contact import NOBODY, STAY
from companion.games.evolution.content import DISTANCES, SPACES, Content
from companion.games.evolution.state import Sight

FIGHT_COST = 2
"""In actions: what a gene in another's hands is reckoned to cost, beyond the journey."""
OUT_OF_REACH = 20
BUILD_UP = ("vitality", "germs")
"""The first card of each of these pays for itself before the Victory cards are due."""
LADDERS = ("mutation", "vitality", "strength", "germs")
"""Where Victory must wait, the bot climbs the first of these on which it stands highest."""
SIDELINES = ("mutation", "strength", "vitality", "germs")


@dataclass
class Plan:
    trait: str
    card: int
    genes: Sequence[str]
    missing: list[str]


class Mind:
    def __init__(self, setting: Setting[Content], sight: Sight) -> None:
        assert sight.seat is not None
        self.setting, self.sight, self.seat, self.me = setting, sight, sight.seat, sight.colonies[sight.seat]
        self.rivals = [colony for seat, colony in enumerate(sight.colonies) if seat != sight.seat]
        self.lying = {gene: space for space, genes in sight.genes.items() for gene in genes}
        self.plan = self._cheapest_plan()

    def sources(self, gene: str) -> list[int]:
        if gene in self.lying:
            return [self.lying[gene]]
        return [space for rival in self.rivals if gene in rival.genes for space in rival.germs]

    def effort(self, gene: str, starts: Sequence[int] = ()) -> int:
        if gene in self.me.genes:
            return 0
        starts = starts or list(self.me.germs) or SPACES
        journey = min((DISTANCES[a][b] for a in starts for b in self.sources(gene)), default=OUT_OF_REACH)
        return 1 + journey + (0 if gene in self.lying else FIGHT_COST)

    def needed(self, trait: str) -> int:
        return traits.genes_needed(self.setting.options, self.me.levels, trait)

    def _cheapest_plan(self) -> Plan:
        levels = self.me.levels
        trait = next((trait for trait in BUILD_UP if not levels[trait]), "victory")
        if not traits.may_take(self.setting.options, levels, trait):
            trait = max((t for t in LADDERS if levels[t] <= levels["victory"]), key=levels.__getitem__)
        cards = {
            card: self.setting.content.requirements[card]
            for card in (*self.sight.hand, self.sight.shown if self.sight.active == self.seat else None)
            if card is not None
        } or dict(enumerate(self.setting.content.requirements))  # A hint for all to see is not shown the hand.
        efforts = {gene: self.effort(gene) for genes in cards.values() for gene in genes}
        ways = [(card, some) for card, genes in cards.items() for some in combinations(genes, self.needed(trait))]
        card, genes = min(ways, key=lambda way: sum(efforts[gene] for gene in way[1]))
        missing = sorted((gene for gene in genes if gene not in self.me.genes), key=efforts.__getitem__)
        return Plan(trait, card, genes, missing)

    def nearest(self, spaces: Sequence[int], chance: Chance) -> int:
        """The space from which the next gene is easiest to get."""
        gene = (self.plan.missing or self.plan.genes)[0]
        return min(chance.shuffled(spaces), key=lambda space: self.effort(gene, [space]))

    def act(self, actions: Sequence[tuple[str, Any]], chance: Chance) -> tuple[str, Any]:
        plan, me = self.plan, self.me
        if not plan.missing and ("evolve", plan.card) in actions:
            return "evolve", plan.card
        if ("grow", 1) in actions and (not me.germs or self.sight.actions == 1):
            return "grow", 1
        spare = [gene for gene in me.genes if gene not in plan.genes]
        for verb, card in actions:
            if verb == "evolve" and card != plan.card and self._pays_for_a_sideline(card, spare):
                return verb, card
        within_reach = [gene for gene in plan.missing if self.lying.get(gene) in me.germs]
        if within_reach and spare and ("drop", spare[0]) in actions:
            return "drop", spare[0]
        if within_reach:
            return ("pick", within_reach[0]) if ("pick", within_reach[0]) in actions else ("end", 0)
        for verb in ("go", "lift"):
            if spaces := [space for offered, space in actions if offered == verb]:
                return verb, self.nearest(spaces, chance)
        return "end", 0

    def _pays_for_a_sideline(self, card: int, spare: Sequence[str]) -> bool:
        matches = sum(gene in spare for gene in self.setting.content.requirements[card])
        return any(self.me.levels[t] < traits.TOP_LEVEL and self.needed(t) <= matches for t in SIDELINES)

    def trait(self, offered: Sequence[str]) -> str:
        if self.sight.shown == self.plan.card and self.plan.trait in offered:
            return self.plan.trait
        return min((trait for trait in SIDELINES if trait in offered), key=self.needed, default=offered[0])

    def outmatches(self, seat: int) -> bool:
        space = self.sight.contested
        assert space is not None

        def might(seat: int) -> int:
            colony = self.sight.colonies[seat]
            return colony.germs[space] + traits.OUTER[colony.levels["strength"]]

        return might(self.seat) >= might(seat) and not self.wants_from(seat)

    def wants_from(self, seat: int) -> bool:
        return any(gene in self.sight.colonies[seat].genes for gene in self.plan.missing)

    def would_spoil(self, seat: int) -> bool:
        """With nothing to lose, it is worth robbing a rival who has begun on Victory."""
        return not self.me.genes and self.sight.colonies[seat].levels["victory"] > 0


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    assert isinstance(prompt, PickOne | PickSeveral)
    values = [option.value for option in prompt.options]
    if prompt.key in ("count", "re-roll"):
        return values[0]  # All the germs go, and a re-roll is always worth a try.
    if prompt.key in ("return", "drop", "order"):
        return None
    mind = Mind(setting, sight)
    match prompt.key:
        case "action":
            return mind.act(values, chance)
        case "start" | "grow" | "destination":
            return mind.nearest([space for space in values if space in SPACES], chance)
        case "trait":
            return mind.trait(values)
        case "absorb":
            holders = [seat for seat in values if seat != NOBODY]
            return [*filter(mind.wants_from, holders), *filter(mind.would_spoil, holders), NOBODY][0]
        case "take":
            return next((gene for gene in mind.plan.missing if gene in values), "" if mind.me.genes else values[0])
        case "declare" | "targets":
            met = [seat for seat, c in enumerate(sight.colonies) if seat != mind.seat and sight.contested in c.germs]
            if prompt.key == "targets":
                return [seat for seat in met if mind.outmatches(seat)]
            return mind.outmatches(met[0] if sight.active == mind.seat else sight.active)
        case "retreat":
            assert sight.contested is not None
            refuge = mind.nearest([sight.contested if space == STAY else space for space in values], chance)
            return STAY if refuge == sight.contested else refuge
        case "spend":
            assert isinstance(prompt, PickSeveral)
            for_the_plan = sight.shown == mind.plan.card
            return sorted(values, key=lambda gene: (gene in mind.plan.genes) != for_the_plan)[: prompt.least]
    return None
