"""The whole of a full game, and what can be seen of it. Every seat sees the same."""

from collections import Counter
from dataclasses import dataclass, field

from companion.engine import Score, Seat, Table
from companion.games.how_much_wood.content import ACTIONS, STACKS_PER_ISLAND, STACKS_PER_WOOD, WILDS, Content
from companion.games.how_much_wood.layout import EMPTY_RIVER, GREAT_ISLAND, ISLANDS, LODGES, Joins
from companion.games.how_much_wood.scoring import Haul


@dataclass
class Beaver:
    space: int
    wish_list: int | None = None
    carried: list[str] = field(default_factory=list)
    wilds: int = 0


@dataclass
class Stack:
    island: int
    wood: str
    left: int
    opened: bool = False
    """Everyone has seen a token from it, and so knows the rest."""


@dataclass
class River:
    beavers: list[Beaver]
    stacks: list[Stack]
    face_up: list[list[str]]
    """By island and lodge. What lies on Great Beaver Island is the washed-up pile."""
    seat: int
    joins: Joins = EMPTY_RIVER
    wilds: int = WILDS
    actions: int = ACTIONS

    def stocked_islands(self) -> set[int]:
        return {stack.island for stack in self.stacks if stack.left} | {n for n in ISLANDS if self.face_up[n]}


def set_up(table: Table[Content]) -> River:
    woods = table.chance.shuffled(table.content.woods * STACKS_PER_WOOD)
    height = table.options["stack_size"]
    river = River(
        beavers=[Beaver(LODGES[seat]) for seat in table.seats],
        stacks=[Stack(ISLANDS[number // STACKS_PER_ISLAND], wood, height) for number, wood in enumerate(woods)],
        face_up=[[] for _ in EMPTY_RIVER],
        seat=table.chance.choice(table.seats),
    )
    if table.options["driftwood"]:  # HW-R13
        for stack in river.stacks[:: 2 * STACKS_PER_ISLAND]:
            stack.left, stack.opened = stack.left - 1, True
            river.face_up[GREAT_ISLAND].append(stack.wood)
    return river


def hauls(table: Table[Content], river: River) -> list[Haul]:
    """Only wood in the lodge scores, unless the table counts carried wood too (HW-R8)."""
    return [
        Haul(
            {} if beaver.wish_list is None else table.content.values(beaver.wish_list),
            Counter(river.face_up[LODGES[seat]] + (beaver.carried if table.options["carried_scores"] else [])),
            beaver.wilds,
        )
        for seat, beaver in enumerate(river.beavers)
    ]


def scores(table: Table[Content], river: River) -> list[Score]:
    return [haul.score for haul in hauls(table, river)]


@dataclass
class SeenStack:
    island: int
    wood: str | None
    left: int


@dataclass
class Sight:
    joins: Joins
    beavers: list[Beaver]
    stacks: list[SeenStack]
    face_up: list[list[str]]
    wilds: int
    actions: int
    stocked: int


def see(_table: Table[Content], river: River, _seat: Seat) -> Sight:
    """HW20: everything but what an untouched stack holds."""
    return Sight(
        joins=river.joins,
        beavers=[Beaver(b.space, b.wish_list, [*b.carried], b.wilds) for b in river.beavers],
        stacks=[SeenStack(s.island, s.wood if s.opened else None, s.left) for s in river.stacks],
        face_up=[[*pile] for pile in river.face_up],
        wilds=river.wilds,
        actions=river.actions,
        stocked=len(river.stocked_islands()),
    )
