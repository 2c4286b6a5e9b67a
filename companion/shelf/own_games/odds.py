"""How often each trigger goes off, with fair dice."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product

from companion.engine import Chance
from companion.engine.prompts import random_die
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.definition import Definition, Trigger
from drivers.dice import KINDS, Die

MOST_THROWS = 10_000
"""Up to this many different throws are all counted. Past it, this many are sampled."""


@dataclass(frozen=True)
class Odds:
    id: str
    title: str
    chance: float
    """For each roll in the long run; with `nth`, on that roll."""
    exact: bool
    text: str


def odds_of(game: Definition) -> list[Odds]:
    throws, is_exact = throws_of(game.dice or ("double_d6",))
    total = sum(ways for _, ways in throws)
    return [
        trigger_odds(trigger, Fraction(sum(ways for throw, ways in throws if throw.meets(trigger)), total), is_exact)
        for trigger in game.triggers
    ]


def trigger_odds(trigger: Trigger, met: Fraction, is_exact: bool) -> Odds:
    # A streak starts afresh once called, so it takes 1/p + 1/p² + … rolls on average.
    chance = met and Fraction(1) / sum(1 / met**length for length in range(1, (trigger.streak or 1) + 1))
    chance /= trigger.every or 1
    when = "on the rolls that it names" if trigger.nth else "of rolls"
    if not chance:
        text = "never: these dice cannot meet its conditions" if is_exact else f"not once in {MOST_THROWS:,} throws"
    elif chance == 1:
        text = "on the rolls that it names" if trigger.nth else "on every roll"
    elif chance < Fraction(1, 10**9):
        text = "less than 1 in a billion rolls"
    else:
        is_neat = is_exact and (chance.denominator <= 100 or chance.numerator == 1)
        ratio = f"{chance.numerator} in {chance.denominator:,}" if is_neat else f"about 1 in {_rounded(1 / chance)}"
        text = (
            f"{'' if is_exact else 'about '}{float(chance):.{1 if chance >= Fraction(1, 100) else 3}%} {when} ({ratio})"
        )
    return Odds(trigger.id, trigger.title, float(chance), is_exact, text)


def _rounded(number: Fraction) -> str:
    return f"{float(number):,.{1 if number < 10 else 0}f}"


@lru_cache(maxsize=2)
def throws_of(kinds: tuple[str, ...]) -> tuple[list[tuple[Throw, int]], bool]:
    """Each different throw with its number of ways, and whether that is all of them."""
    counts = Counter(kinds)
    if math.prod(math.comb(len(_sides(kind)) + count - 1, count) for kind, count in counts.items()) > MOST_THROWS:
        chance = Chance(0)
        return [(Throw([random_die(kind, chance) for kind in kinds]), 1) for _ in range(MOST_THROWS)], False
    throws = product(*(list(_handfuls(kind, count)) for kind, count in counts.items()))
    return [
        (Throw([die for dice, _ in handfuls for die in dice]), math.prod(ways for _, ways in handfuls))
        for handfuls in throws
    ], True


def _sides(kind: str) -> list[Die]:
    shape = KINDS[kind]
    inners = list(product(range(1, shape.inner_sides + 1), repeat=shape.inner_dice))
    return [Die(kind, outer, inner) for outer in shape.outer_faces for inner in inners]


def _handfuls(kind: str, count: int) -> Iterator[tuple[tuple[Die, ...], int]]:
    for dice in combinations_with_replacement(_sides(kind), count):
        yield dice, math.factorial(count) // math.prod(map(math.factorial, Counter(dice).values()))
