"""The whole of a full game, and what one seat can see of it. Chips are numbers into the content."""

from dataclasses import dataclass, field

from companion.engine import Fact, Score, Seat, Table
from companion.games.antiquarium.content import Content
from companion.games.antiquarium.scoring import score_chips
from companion.games.antiquarium.seabed import START, Cell


@dataclass
class Stack:
    cell: Cell
    chips: list[int]
    """From the bottom up."""
    face_up: bool = False
    """Of the top chip: no other is ever face up."""

    @property
    def showing(self) -> int | None:
        return self.chips[-1] if self.face_up else None


@dataclass
class Explorer:
    cell: Cell
    hand: list[int] = field(default_factory=list)
    recovered: list[int] = field(default_factory=list)
    looking: list[int] = field(default_factory=list)
    """The chips lifted in a search, until one is chosen."""


@dataclass
class Ocean:
    explorers: list[Explorer]
    stacks: list[Stack]
    supply: list[int]
    seat: int
    spacers: list[Cell] = field(default_factory=list)
    dropping: bool = False
    """A chip lost to the octopus is waiting for its place."""

    def stack_at(self, cell: Cell) -> Stack | None:
        for stack in self.stacks:
            if stack.cell == cell:
                return stack
        return None

    def spaces(self) -> set[Cell]:
        return {*self.spacers, *[stack.cell for stack in self.stacks]}


def set_up(table: Table[Content]) -> Ocean:
    supply = table.chance.shuffled(range(len(table.content.chips)))
    cells = START[: len(table.seats)]
    stacks = [Stack(cell, [supply.pop()]) for cell in cells]
    return Ocean([Explorer(cell) for cell in cells], stacks, supply, table.chance.choice(table.seats))


def is_hazard(content: Content, showing: int | None) -> bool:
    return showing is not None and content.chips[showing].kind == "hazard"


def is_spent(content: Content, height: int, showing: int | None) -> bool:
    """AQ14: this stack no longer keeps the game going."""
    return height - is_hazard(content, showing) <= 1


def final_scores(table: Table[Content], ocean: Ocean) -> list[Score]:
    return [score_chips(table.setting, explorer.hand + explorer.recovered) for explorer in ocean.explorers]


def scores(table: Table[Content], ocean: Ocean) -> list[Score]:
    """Hands are secret, so the totals are too, until the end."""
    if table.result:
        return final_scores(table, ocean)
    return [Score(None, [Fact("Points recovered", len(explorer.recovered))]) for explorer in ocean.explorers]


@dataclass
class SeenStack:
    height: int
    showing: int | None


@dataclass
class SeenExplorer:
    cell: Cell
    hand_size: int
    recovered: list[int]
    hand: list[int]
    """Empty unless it is the seat's own, or the game is over."""


@dataclass
class Sight:
    seat: Seat
    explorers: list[SeenExplorer]
    stacks: dict[Cell, SeenStack]
    spacers: list[Cell]
    supply: int
    looking: list[int]
    dropping: bool
    over: bool


def see(table: Table[Content], ocean: Ocean, seat: Seat) -> Sight:
    """A hand is its owner's secret until the end, and nobody sees a face-down chip (AQ16)."""
    over = table.result is not None
    return Sight(
        seat=seat,
        explorers=[
            SeenExplorer(e.cell, len(e.hand), [*e.recovered], [*e.hand] if over or owner == seat else [])
            for owner, e in enumerate(ocean.explorers)
        ],
        stacks={stack.cell: SeenStack(len(stack.chips), stack.showing) for stack in ocean.stacks},
        spacers=[*ocean.spacers],
        supply=len(ocean.supply),
        looking=[] if seat is None else [*ocean.explorers[seat].looking],
        dropping=ocean.dropping,
        over=over,
    )
