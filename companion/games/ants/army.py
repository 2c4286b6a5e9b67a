"""The three castes of ant, and what a group of them can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import Die, Flow, Part, Seat, Table, counted, listed, split

Group = dict[str, int]
"""How many ants of each caste."""

HATS = ("cap", "helmet", "bandana")
SQUAD_LIMIT = 10
CHALLENGE_LIMIT = 4


@dataclass(frozen=True)
class Caste:
    count: int
    strength: int
    speed: int
    bonus: str | None


CASTES = {"warrior": Caste(5, 5, 2, "strength"), "walker": Caste(5, 1, 5, "speed"), "worker": Caste(10, 3, 3, None)}


def group(warrior: int = 0, walker: int = 0, worker: int = 0) -> Group:
    return {"warrior": warrior, "walker": walker, "worker": worker}


def whole_army() -> Group:
    return {name: caste.count for name, caste in CASTES.items()}


def joined(*groups: Mapping[str, int]) -> Group:
    return {caste: sum([ants[caste] for ants in groups]) for caste in CASTES}


def without(ants: Mapping[str, int], leaving: Mapping[str, int]) -> Group:
    return {caste: ants[caste] - leaving.get(caste, 0) for caste in CASTES}


def size(ants: Mapping[str, int]) -> int:
    return sum(ants.values())


def strength(ants: Mapping[str, int]) -> int:
    return sum([CASTES[caste].strength * count for caste, count in ants.items()])


def speed(ants: Mapping[str, int]) -> int:
    """That of the slowest ant (AN8)."""
    return min([CASTES[caste].speed for caste, count in ants.items() if count], default=0)


def can_carry(ants: Mapping[str, int], weights: Sequence[int]) -> bool:
    """One resource to an ant, and no more weight than their strength (AN14)."""
    return len(weights) <= size(ants) and sum(weights) <= strength(ants)


def room_for(ants: Mapping[str, int], weights: Sequence[int], weight: int) -> int:
    """How many more resources of this weight fit beside the whole load."""
    return max(0, min(size(ants) - len(weights), (strength(ants) - sum(weights)) // weight))


def first_of(ants: Mapping[str, int], count: int, order: Sequence[str]) -> Group:
    """That many of these ants, taking the castes in this order."""
    taken = group()
    for caste in order:
        taken[caste] = min(ants[caste], count - size(taken))
    return taken


def in_words(ants: Mapping[str, int]) -> str:
    return listed([counted(count, caste) for caste, count in ants.items() if count]) or "no ants"


def pick_ants(
    seat: Seat, key: str, text: str, among: Group, total: int | tuple[int, int], suggested: Group | None = None
) -> Flow[Group]:
    parts = [Part(caste, f"{caste.title()}s", count, icon=caste) for caste, count in among.items()]
    return split(seat, key, text, parts, total=total, suggested=suggested)


def faces(table: Table[Any], die: Die) -> tuple[int, int]:
    """Outer and inner. AN-R1: the face marked 0 comes in as 10."""
    return (die.shell % 10, die.core % 10) if table.options["zero_is_zero"] else die.faces
