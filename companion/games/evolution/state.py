"""The whole of a full game, and what one seat can see of it. Requirement cards are numbers into the content."""

from dataclasses import dataclass, field

from companion.engine import Score, Seat, Table, ways_from
from companion.games.evolution.content import GENES_PER_ISLAND, HAND, NEIGHBOURS, Content
from companion.games.evolution.traits import ACTIONS, GERMS, Levels, end_by_agreement, score, unevolved


@dataclass
class Colony:
    hand: list[int]
    germs: dict[int, int] = field(default_factory=dict)
    """How many are on each space that has any. The rest are in the supply."""
    genes: list[str] = field(default_factory=list)
    levels: Levels = field(default_factory=unevolved)
    home: int | None = None
    """The island that it started on."""

    def add(self, space: int, count: int) -> None:
        self.germs[space] = self.germs.get(space, 0) + count

    def move(self, start: int, end: int, count: int) -> None:
        self.germs[start] -= count
        if not self.germs[start]:
            del self.germs[start]
        self.add(end, count)

    def reach(self, start: int) -> list[int]:
        """Where germs can go in one move: through their own kind, and one space beyond (EV4, EV-R9)."""
        ways = ways_from(start, lambda here: NEIGHBOURS[here] if here == start or here in self.germs else ())
        return sorted(ways.keys() - {start})


@dataclass
class Dish:
    colonies: list[Colony]
    genes: dict[int, list[str]]
    """By the space of each island."""
    deck: list[int]
    seat: int
    discards: list[int] = field(default_factory=list)
    actions: int = ACTIONS[0]
    germ_limit: int = GERMS[0]
    """The active player's, as it stood when the turn began."""
    shown: int | None = None
    """The requirement card that is being used."""
    contested: int | None = None
    """The space where a move has just met other germs."""

    def enemies(self, seat: int, space: int) -> list[int]:
        return [other for other, colony in enumerate(self.colonies) if other != seat and space in colony.germs]


def set_up(table: Table[Content]) -> Dish:
    content, chance = table.content, table.chance
    genes, deck = chance.shuffled(content.genes), chance.shuffled(range(len(content.requirements)))
    return Dish(
        colonies=[Colony([deck.pop() for _ in range(HAND)]) for _ in table.seats],
        genes={space: [genes.pop() for _ in range(GENES_PER_ISLAND)] for space in content.island_at},
        deck=deck,
        seat=chance.choice(table.seats),
    )


def scores(_: Table[Content], dish: Dish) -> list[Score]:
    return [score(colony.levels) for colony in dish.colonies]


def agree_to_end(table: Table[Content], dish: Dish) -> None:
    end_by_agreement(table, [colony.levels for colony in dish.colonies])


@dataclass
class SeenColony:
    germs: dict[int, int]
    genes: list[str]
    levels: Levels
    cards: int


@dataclass
class Sight:
    seat: Seat
    active: int
    actions: int
    colonies: list[SeenColony]
    genes: dict[int, list[str]]
    deck: int
    shown: int | None
    contested: int | None
    hand: list[int]


def see(_: Table[Content], dish: Dish, seat: Seat) -> Sight:
    """EV18: everything but the other hands and the deck."""
    return Sight(
        seat=seat,
        active=dish.seat,
        actions=dish.actions,
        colonies=[SeenColony({**c.germs}, [*c.genes], {**c.levels}, len(c.hand)) for c in dish.colonies],
        genes={space: [*genes] for space, genes in dish.genes.items()},
        deck=len(dish.deck),
        shown=dish.shown,
        contested=dish.contested,
        hand=[] if seat is None else [*dish.colonies[seat].hand],
    )
