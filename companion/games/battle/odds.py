"""Who loses armies to a throw, and how a battle is likely to end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from companion.engine import Setting
from companion.games.battle.state import Content, Faces

_BLOCK = 20
"""Odds are worked out for armies up to a multiple of this, so that one table serves many battles."""


@dataclass(frozen=True)
class Terms:
    """The rules by which dice are compared."""

    attack_dice: int = 3
    defence_dice: int = 2
    attacker_wins_ties: bool = False
    fortified: bool = False


def terms_of(setting: Setting[Content]) -> Terms:
    options = setting.options
    return Terms(
        setting.content.attack_dice, options["defence_dice"], options["ties"] == "attacker", options["fortified"]
    )


def attacker_wins(terms: Terms, attack: Sequence[int], defence: Sequence[int]) -> list[bool]:
    """For each pair of dice, from the highest down."""
    walls = sorted(defence, reverse=True)
    walls[0] += 1 if terms.fortified else 0
    pairs = zip(sorted(attack, reverse=True), walls, strict=False)
    return [blow > wall or (blow == wall and terms.attacker_wins_ties) for blow, wall in pairs]


@cache
def _throws(dice: int) -> Counter[Faces]:
    return Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice))


@cache
def losses(terms: Terms, attack_dice: int, defence_dice: int) -> Counter[tuple[int, int]]:
    """In how many throws the attacker and the defender lose so many."""
    counts: Counter[tuple[int, int]] = Counter()
    for (attack, ways), (defence, others) in product(_throws(attack_dice).items(), _throws(defence_dice).items()):
        wins = attacker_wins(terms, attack, defence)
        counts[wins.count(False), wins.count(True)] += ways * others
    return counts


@lru_cache(maxsize=16)
def _outlooks(terms: Terms, most: int) -> list[list[tuple[float, float]]]:
    """By attackers and defenders: the chance of taking the ground, and the mean number of attackers left."""
    table = [[(0.0, 0.0)] * (most + 1)]
    for attackers in range(1, most + 1):
        table.append([(1.0, float(attackers))])
        for defenders in range(1, most + 1):
            dice = min(attackers, terms.attack_dice), min(defenders, terms.defence_dice)
            chance = left = 0.0
            for (fallen, slain), ways in losses(terms, *dice).items():
                then = table[attackers - fallen][defenders - slain]
                chance, left = chance + ways * then[0], left + ways * then[1]
            table[-1].append((chance / 6 ** sum(dice), left / 6 ** sum(dice)))
    return table


def outlook(terms: Terms, attackers: int, defenders: int) -> tuple[float, float]:
    """Fought to the end with all the dice allowed: the attacker's chance, and the mean armies left after a win."""
    chance, left = _outlooks(terms, -(-max(attackers, defenders) // _BLOCK) * _BLOCK)[attackers][defenders]
    return chance, left / chance if chance else 0.0


def percent(chance: float) -> str:
    """Nothing that the dice can still change is shown as certain."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"
