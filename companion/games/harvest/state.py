"""Who has which numbers, and what the dice have brought."""

from collections import Counter
from dataclasses import dataclass

NUMBERS = (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)


@dataclass(frozen=True)
class Content:
    goods: tuple[str, ...]
    drought: int
    """So many sevens running."""
    calm_rounds: int


def field_of(number: int, good: str) -> str:
    """A field is a number with a good, as in "6 wood"."""
    return f"{number} {good}"


def all_fields(content: Content) -> dict[str, str]:
    """Each field, with its good."""
    return {field_of(number, good): good for number in NUMBERS for good in content.goods}


def ways(number: int) -> int:
    """In how many of 36 throws it comes."""
    return 6 - abs(7 - number)


@dataclass
class Land:
    fields: list[dict[str, int]]
    """How much each seat collects from each of its fields."""
    collected: list[dict[str, int]]
    """By good."""
    scores: list[int]
    blocked: str | None = None
    """A number, as in "6", or one field."""
    has_rolled: bool = False
    """Whoever has the turn has rolled, so the next roll is the next player's."""
    raider_moves: bool = False
    sevens_running: int = 0
    rolls: int = 0

    def is_blocked(self, number: int, good: str) -> bool:
        return self.blocked in (str(number), field_of(number, good))

    def yields(self, content: Content, seat: int, number: int, *, blocked: bool = False) -> Counter[str]:
        """What this number brings a seat, or else what the raider keeps from it."""
        goods = (good for good in content.goods if self.is_blocked(number, good) == blocked)
        return +Counter({good: self.fields[seat].get(field_of(number, good), 0) for good in goods})
