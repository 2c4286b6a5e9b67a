"""What a good throw is in a game, by which its recap names the luckiest player."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from drivers.dice import Die


@dataclass(frozen=True)
class Luck:
    """By the key of the question that asks for the dice, what they are worth to their roller. Only the order matters.

    Dice thrown for any other question count for nobody.
    """

    good: str
    """Completes “Good here means”, as in "high in a race"."""
    of_die: Mapping[str, Callable[[Die], float]] = field(default_factory=dict)
    of_throw: Mapping[str, Callable[[Sequence[Die]], float]] = field(default_factory=dict)
    """For dice that are worth something only together."""
    plain: int = 0
    """How many plain d6 such a throw has at most, so that double dice are read as the game read them."""


def pips(die: Die) -> int:
    """The total of all its numbered faces."""
    return (die.outer if isinstance(die.outer, int) else 0) + die.core
