"""The islands and the Magic deck, as content.toml gives them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from companion.engine import counted, listed

ELEMENTS = ("earth", "water", "fire", "air")
BLACK = "black"
ISLANDS = ("Earth Isle", "Water Isle", "Fire Isle", "Air Isle", "Atlantis Major")
"""A minor island has its element's number, which is also its owner's seat."""
MAJOR = 4
RING = 6
SOLDIERS = 20
GODS = ("Ares", "Hecate", "Hades")
BLANK = "Blank"
DOOM_TURN = 25
CUPS = {"parapet": "Parapet", "temple": "Temple", "coliseum": "Coliseum", "boat 1": "Boat 1", "boat 2": "Boat 2"}
BOATS = ("boat 1", "boat 2")

Ring = Sequence[int | None]
"""The card woven at each edge of an island, clockwise."""


@dataclass(frozen=True)
class Monster:
    missile: int
    melee: int
    name: str = "Monster"


@dataclass(frozen=True)
class Effect:
    kind: Literal["gain", "steal", "convert", "recruit", "smite", "peek", "attack", "defence"]
    amount: int
    element: str = ""

    def words(self, woven: bool) -> str:
        amount = self.amount
        each_turn, this_turn = (" each turn", "") if woven else ("", " this turn")
        soldiers = counted(abs(amount), "soldier")
        return {
            "gain": f"gain {amount} {self.element}{each_turn}",
            "steal": f"steal {counted(amount, 'element')} from a rival",
            "convert": f"swap {counted(amount, 'element')} with the bank{each_turn}",
            "recruit": f"{'recruit' if amount > 0 else 'lose'} {soldiers}{each_turn}",
            "smite": f"slay {amount} on a rival's parapet",
            "peek": f"{amount:+} card seen in the temple" if woven else f"see {amount} cards and keep one",
            "attack": f"{amount:+} attack{this_turn}",
            "defence": f"{amount:+} defence in raids{this_turn}",
        }[self.kind]


@dataclass(frozen=True)
class Spell:
    name: str
    cost: tuple[str, ...]
    borders: tuple[str, str, str]
    """Left, inner and right."""
    instant: Effect | None = None
    permanent: Effect | None = None
    monster: Monster | None = None

    @property
    def is_black(self) -> bool:
        return BLACK in self.borders

    @cached_property
    def price(self) -> dict[str, int]:
        return dict(Counter(self.cost))

    @cached_property
    def weaving_price(self) -> dict[str, int]:
        return dict(Counter(self.cost * 2))

    @cached_property
    def creature(self) -> Monster:
        assert self.monster is not None
        return Monster(self.monster.missile, self.monster.melee, self.name)

    @cached_property
    def instant_words(self) -> str:
        return self.instant.words(woven=False) if self.instant else "joins you this turn"

    @cached_property
    def permanent_words(self) -> str:
        return self.permanent.words(woven=True) if self.permanent else "guards your parapet"


@dataclass(frozen=True)
class Content:
    chips_per_element: int
    edges: dict[str, tuple[str, ...]]
    cards: tuple[Spell, ...]

    def fits(self, island: int, ring: Ring, card: int, edge: int) -> bool:
        """Its borders must match the island's edge and its neighbours; black matches anything (MA17, MA18)."""
        left, inner, right = self.cards[card].borders
        before, after = ring[edge - 1], ring[(edge + 1) % RING]
        return (
            ring[edge] is None
            and _matches(inner, self.edges[ELEMENTS[island]][edge])
            and (before is None or _matches(left, self.cards[before].borders[2]))
            and (after is None or _matches(right, self.cards[after].borders[0]))
        )

    def places_for(self, island: int, ring: Ring, card: int) -> list[int]:
        return [edge for edge in range(RING) if self.fits(island, ring, card, edge)]


def _matches(border: str, other: str) -> bool:
    return border == other or BLACK in (border, other)


def can_pay(purse: Mapping[str, int], price: Mapping[str, int]) -> bool:
    return all(purse[element] >= amount for element, amount in price.items())


def in_words(elements: Mapping[str, int]) -> str:
    return listed([f"{amount} {element}" for element, amount in elements.items() if amount]) or "nothing"
