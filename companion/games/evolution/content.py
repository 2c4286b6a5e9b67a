"""The dish, the genes and the requirement cards, as content.toml gives them."""

from dataclasses import dataclass
from functools import cached_property

from companion.engine import Hex, hex_distance, hexagon

HEXES = hexagon(3)
"""A space is a number into this list."""
SPACES = range(len(HEXES))
DISTANCES = [[hex_distance(a, b) for b in HEXES] for a in HEXES]
NEIGHBOURS = [[there for there in SPACES if DISTANCES[here][there] == 1] for here in SPACES]
GENES_PER_ISLAND = 2
HAND = 3


@dataclass(frozen=True)
class Island:
    id: str
    name: str
    hex: Hex


@dataclass(frozen=True)
class Content:
    genes: tuple[str, ...]
    islands: tuple[Island, ...]
    requirements: tuple[tuple[str, ...], ...]

    @cached_property
    def island_at(self) -> dict[int, Island]:
        return {HEXES.index(island.hex): island for island in self.islands}

    def place(self, space: int) -> str:
        return self.island_at[space].name if space in self.island_at else "open water"


def space_spot(space: int) -> str:
    return f"space {space}"


def germ_spot(seat: int, space: int) -> str:
    return f"germs {seat} {space}"


def gene_spot(gene: str) -> str:
    return f"gene {gene}"


def card_spot(card: int) -> str:
    return f"requirement {card}"
