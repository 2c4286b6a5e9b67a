"""A colony that forages where its list pays best for the walk, and robs a laden squad that it outnumbers."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting, Split
from companion.games.ants.army import CHALLENGE_LIMIT, Group, can_carry, first_of, group, room_for, size, speed, without
from companion.games.ants.battle import FIGHT, WITHDRAW
from companion.games.ants.challenge import BONUS_CASTES, haul
from companion.games.ants.content import Content, ShoppingList, colony_of
from companion.games.ants.goods import weights
from companion.games.ants.muster import AT_RANDOM
from companion.games.ants.state import Colony, Sight, Squad

WORTH_A_TURN = 2.0
"""Points for which a squad that could go home stays out one turn more."""
HOPELESS_ODDS = 3  # enemy ants to each of its own
WORTH_A_RAID = 20
LONGEST_DETOUR = 3
BARGES_ONE_TIME_IN = 8
"""Bots that always fought their way through would send each other home for ever, and nobody would forage."""
DAWDLES_ONE_TIME_IN = 40
"""Two bots that each step around the other would otherwise dance for ever."""
DIE_MEAN, DIE_SPREAD, BONUS_MEAN = 5.5, 2.9, 2.0


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    if prompt.key == "first":
        return AT_RANDOM
    if prompt.key == "formation":
        return "heavy and quick"
    if sight.seat is None or not (sight.to_act or sight.seat in sight.lists):
        return None
    wants = sight.lists.get(sight.seat, setting.content.lists[0])  # A hint for all to see is not shown the list.
    forager = Forager(setting.content, sight, sight.seat, sight.colonies[sight.seat], wants)
    if isinstance(prompt, Split):
        if prompt.key == "commit":
            return forager.commit()
        return forager.keep() if prompt.key == "keep" else prompt.suggested
    if not isinstance(prompt, PickOne):
        return None
    offered = [option.value for option in prompt.options]
    if prompt.key == "action":
        return forager.act(chance.shuffled(offered), chance)
    if prompt.key == "stand":
        return forager.stand()
    return (max if prompt.key == "save" else min)(offered, key=forager.worth)


@dataclass
class Forager:
    content: Content
    sight: Sight
    seat: int
    colony: Colony
    wants: ShoppingList

    @property
    def acting(self) -> Squad:
        return self.sight.squad(self.seat, self.sight.to_act[0])

    @cached_property
    def enemies(self) -> dict[str, Squad]:
        others = [colony for colony in self.sight.colonies if colony is not self.colony]
        return {enemy.place: enemy for colony in others for enemy in colony.squads}

    def worth(self, resource: str) -> float:
        if (want := self.wants.get(resource)) is None:
            return 0
        owned = self.colony.home.get(resource, 0) + sum([squad.load.count(resource) for squad in self.colony.squads])
        return want.value + (want.penalty / want.need if owned < want.need else 0)

    def act(self, offered: list[tuple[str, str]], chance: Chance) -> tuple[str, str]:
        squad = self.acting
        if ("unload", "") in offered:
            return "unload", ""
        enemies = self.enemies
        for action, place in offered:
            is_outnumbered = action == "attack" and size(enemies[place].ants) + 1 < size(squad.ants)
            if is_outnumbered and sum(map(self.worth, enemies[place].load)) >= WORTH_A_RAID and chance.below(2):
                return action, place
        goal = self._goal(squad)
        if goal == squad.place:
            return ("challenge", "") if ("challenge", "") in offered else ("pass", "")
        if chance.below(DAWDLES_ONE_TIME_IN) == 0:
            return "pass", ""
        direct, around = self.content.distances[goal], self.content.distances_from(goal, avoiding=enemies)
        is_blocked = goal in enemies or around.get(squad.place, math.inf) > direct[squad.place] + LONGEST_DETOUR
        steps = direct if is_blocked else around
        kinds = ("march", "attack") if is_blocked and chance.below(BARGES_ONE_TIME_IN) == 0 else ("march",)
        onward = [move for move in offered if move[0] in kinds and steps.get(move[1], math.inf) < steps[squad.place]]
        return min(onward, key=lambda move: steps[move[1]], default=("pass", ""))

    def _goal(self, squad: Squad) -> str:
        """The island with the most points for each turn that it costs, or else home."""
        home, pace, load = colony_of(self.colony.gate), speed(squad.ants), weights(self.content, squad.load)
        is_fresh = not squad.load and not size(squad.waiting)
        carriers = without(squad.ants, first_of(squad.ants, min(3, size(squad.ants) // 2 or 1), list(squad.ants)))

        def turns(start: str, end: str) -> int:
            return math.ceil(self.content.distances[start][end] / pace)

        best, goal = 0 if is_fresh else WORTH_A_TURN, home
        for name in self.wants:
            if self.sight.stocks[name] and not any(own.place == name for own in self.colony.squads if own is not squad):
                gain = min(self.sight.stocks[name], room_for(carriers, load, self.content.islands[name].weight))
                cost = turns(squad.place, name) + 1 + turns(name, home) + (1 if is_fresh else -turns(squad.place, home))
                cost += BARGES_ONE_TIME_IN if name in self.enemies else 0
                if (rate := gain * self.worth(name) / cost) > best:
                    best, goal = rate, name
        return goal

    def commit(self) -> Group:
        """The ants that bring the most, taking the total of their dice as normally distributed."""
        squad = self.acting
        assert self.sight.card is not None
        island, stock = self.content.islands[squad.place], self.sight.stocks[squad.place]
        card, load = island.cards[self.sight.card], weights(self.content, squad.load)

        def expected(ants: Group) -> float:
            staying, dice = without(squad.ants, ants), size(ants)
            if not can_carry(staying, load):
                return -dice
            mean = DIE_MEAN * dice + BONUS_MEAN * ants.get(BONUS_CASTES.get(card.type, ""), 0)
            hauls = [haul(tier, stock, island.weight, staying, load) for tier in range(4)]
            odds = [math.erfc((bar + 0.5 - mean) / (DIE_SPREAD * math.sqrt(2 * dice))) / 2 for bar in card.thresholds]
            return sum(chance * (hauls[tier + 1] - hauls[tier]) for tier, chance in enumerate(odds))

        counts = product(*(range(min(count, CHALLENGE_LIMIT) + 1) for count in squad.ants.values()))
        return max((group(*ants) for ants in counts if 1 <= sum(ants) <= CHALLENGE_LIMIT), key=expected)

    def stand(self) -> str:
        """A beaten squad hands over its whole load, and one that surrenders only a single resource."""
        sides = sorted(self.sight.battle, key=lambda side: side[0] != self.seat)
        mine, theirs = (self.sight.squad(*side) for side in sides)
        return WITHDRAW if len(mine.load) > 1 and HOPELESS_ODDS * size(mine.ants) <= size(theirs.ants) else FIGHT

    def keep(self) -> dict[str, int]:
        squad = self.sight.squad(self.seat, dict(self.sight.battle)[self.seat]) if self.sight.battle else self.acting
        kept: list[str] = []
        for resource in sorted(squad.load, key=self.worth, reverse=True):
            if can_carry(squad.ants, weights(self.content, [*kept, resource])):
                kept.append(resource)
        return dict(Counter(kept))
