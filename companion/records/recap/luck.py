"""Who was luckiest. Each die, or throw, is ranked among all that fair dice could have shown in its place."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from statistics import fmean
from typing import Any

from companion.engine import Die, Luck, leaders, listed, pips
from companion.engine.rolling import as_plain
from companion.records.throws import Throw
from companion.shelf.own_games.odds import throws_of
from drivers.dice import percentile_of

FEWEST = 3
"""With fewer dice or throws than this, a player is not ranked."""
MOST_OUTCOMES = 1300
"""A throw that can fall in more ways than a triple die would take too long to value."""

Worth = Callable[[Sequence[Die]], float]


@dataclass(frozen=True)
class Share:
    seat: int
    count: int
    percent: int
    """Of fair dice that the player's beat on average. A tie counts half, so 50 is even."""


@dataclass(frozen=True)
class Luckiest:
    title: str
    seats: list[int]
    text: str
    shares: list[Share]
    """The highest first."""


def luckiest(throws: Sequence[Throw], names: Sequence[str], luck: Luck | None) -> Luckiest | None:
    """Where the game does not say what is good, nobody is called lucky: this only tells who threw highest."""
    own = [throw for throw in throws if throw.seat is not None and not throw.is_picked]
    if luck and (shares := _shares(_valued(own, luck))):
        title, noun, meaning = "Luckiest", "throws" if luck.of_throw else "dice", f"Good here means {luck.good}."
    else:
        dice = [(throw.seat, _height, (die,)) for throw in own if not throw.is_by_hand for die in _each_die(throw)]
        shares, title, noun, meaning = _shares(iter(dice)), "Highest roller", "dice", "High need not be good here."
    if len(shares) < min(2, len(names)):
        return None
    best = leaders({share.seat: share.percent for share in shares})
    whose = f"{names[best[0]]}'s {shares[0].count:,}" if len(best) == 1 else f"{listed([names[s] for s in best])}'s"
    text = f"On average, {whose} {noun} beat {shares[0].percent}% of fair ones; 50% is even. {meaning}"
    return Luckiest(title if len(names) > 1 else "The dice", best, text, shares)


def _each_die(throw: Throw) -> Sequence[Die]:
    """A percentile die and a d10 are one d100, whose best is 00 with 0."""
    return [Die("d100", whole)] if len(throw.dice) > 1 and (whole := percentile_of(throw.dice)) else throw.dice


def _height(dice: Sequence[Die]) -> float:
    return pips(dice[0])


def _valued(throws: Sequence[Throw], luck: Luck) -> Iterator[tuple[int | None, Worth, Sequence[Die]]]:
    singly: dict[str, Worth] = {key: _of_one(worth) for key, worth in luck.of_die.items()}
    for throw in throws:
        if worth := singly.get(throw.key):
            yield from ((throw.seat, worth, (die,)) for die in _each_die(throw))
        elif worth := luck.of_throw.get(throw.key):
            yield throw.seat, worth, as_plain(throw.dice, luck.plain) if luck.plain else throw.dice


def _of_one(worth: Callable[[Die], float]) -> Worth:
    return lambda dice: worth(dice[0])


def _shares(valued: Iterator[tuple[int | None, Worth, Sequence[Die]]]) -> list[Share]:
    ranks: defaultdict[Any, list[float]] = defaultdict(list)
    ranking = cache(_ranking)
    for seat, worth, dice in valued:
        if rank := ranking(worth, tuple(sorted(die.kind for die in dice))):
            ranks[seat].append(rank(tuple(dice)))
    shares = (Share(seat, len(own), round(100 * fmean(own))) for seat, own in ranks.items() if len(own) >= FEWEST)
    return sorted(shares, key=lambda share: (-share.percent, share.seat))


def _ranking(worth: Worth, kinds: tuple[str, ...]) -> Callable[[tuple[Die, ...]], float] | None:
    """What part of all fair throws of these dice a throw beats. None if it cannot be told, or all are as good."""
    throws, _ = throws_of(kinds)
    if len(throws) > MOST_OUTCOMES:
        return None
    worths, ways = zip(*sorted((worth(throw.dice), count) for throw, count in throws), strict=True)
    below = [0, *accumulate(ways)]

    @cache
    def rank(dice: tuple[Die, ...]) -> float:
        its = worth(dice)
        return float(below[bisect_left(worths, its)] + below[bisect_right(worths, its)]) / 2 / below[-1]

    return None if worths[0] == worths[-1] else rank
