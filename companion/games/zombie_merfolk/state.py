"""The whole of a full game, and what can be seen of it."""

from bisect import insort
from dataclasses import dataclass, field

from companion.engine import Score, Seat, Table
from companion.games.zombie_merfolk.content import RESOURCES, STARTING_STOCK, Content, Pieces, Stock
from companion.games.zombie_merfolk.luck import lined_up
from companion.games.zombie_merfolk.routes import routes
from companion.games.zombie_merfolk.scoring import score


@dataclass
class Isles:
    board: list[Pieces]
    piles: dict[int, int]
    """What lies on each resource territory."""
    stocks: list[Stock]
    cubes: list[int]
    order: list[int]
    deck: list[str]
    phase: str = "Set-up"
    passed: list[int] = field(default_factory=list)
    moving: tuple[str, int] | None = None
    """The kind and place of the piece that has been picked up."""
    unmoved: list[tuple[str, int]] = field(default_factory=list)
    """The active player's pieces that may still move."""
    losses: list[tuple[int, int, str]] = field(default_factory=list)
    """The place, owner and kind of each piece lost in the latest Zombie phase."""
    buyers: list[int] = field(default_factory=list)
    """Who bought each victory cube, in order."""

    def put(self, seat: int, kind: str, place: int) -> None:
        insort(self.board[place].setdefault(kind, []), seat)

    def lift(self, seat: int, kind: str, place: int) -> None:
        self.board[place][kind].remove(seat)
        if not self.board[place][kind]:
            del self.board[place][kind]


def shuffled_deck(table: Table[Content]) -> list[str]:
    return table.chance.shuffled(lined_up(table.content.deck))


def set_up(table: Table[Content]) -> Isles:
    return Isles(
        board=[{} for _ in table.content.territories],
        piles=dict.fromkeys(table.content.resources, 0),
        stocks=[dict.fromkeys(RESOURCES, STARTING_STOCK) for _ in table.seats],
        cubes=[0 for _ in table.seats],
        order=table.chance.shuffled(table.seats),
        deck=shuffled_deck(table),
    )


def scores(table: Table[Content], isles: Isles) -> list[Score]:
    """As they would stand if the game ended now."""
    return [
        score(table, cubes, len({route[-1] for route in routes(table.content, isles.board, seat)}))
        for seat, cubes in enumerate(isles.cubes)
    ]


@dataclass
class Sight:
    seat: Seat
    board: list[Pieces]
    piles: dict[int, int]
    stocks: list[Stock]
    cubes: list[int]
    order: list[int]
    phase: str
    passed: list[int]
    moving: tuple[str, int] | None
    unmoved: list[tuple[str, int]]
    losses: list[tuple[int, int, str]]


def see(_: Table[Content], isles: Isles, seat: Seat) -> Sight:
    """ZM17: everything but the deck."""
    return Sight(
        seat=seat,
        board=[{kind: [*owners] for kind, owners in pieces.items()} for pieces in isles.board],
        piles={**isles.piles},
        stocks=[{**stock} for stock in isles.stocks],
        cubes=[*isles.cubes],
        order=[*isles.order],
        phase=isles.phase,
        passed=[*isles.passed],
        moving=isles.moving,
        unmoved=[*isles.unmoved],
        losses=[*isles.losses],
    )
