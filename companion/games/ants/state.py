"""The whole of a full game, and what one seat can see of it. A resource goes by the id of its island."""

from dataclasses import dataclass, field

from companion.engine import Seat, Table
from companion.games.ants.army import HATS, Group, group, joined, size
from companion.games.ants.content import Content, ShoppingList, as_played, colony_of


@dataclass
class Squad:
    hat: str
    place: str = ""
    ants: Group = field(default_factory=group)
    """Those that march with it. A hat that is not in use has none, and stays in the colony."""
    waiting: Group = field(default_factory=group)
    """Its exhausted ants and casualties, at home."""
    load: list[str] = field(default_factory=list)

    def go_home(self, gate: str) -> None:
        """Ants that wait at home rejoin the squad as it enters the colony (AN-R7)."""
        self.place, self.ants, self.waiting = colony_of(gate), joined(self.ants, self.waiting), group()


@dataclass
class Colony:
    gate: str = ""
    """The common island that it is attached to, once it is."""
    squads: list[Squad] = field(default_factory=lambda: [Squad(hat) for hat in HATS])
    home: dict[str, int] = field(default_factory=dict)
    debts: list[int] = field(default_factory=list)
    """The seats that it owes a resource, oldest debt first."""


@dataclass
class Archipelago:
    colonies: list[Colony]
    stocks: dict[str, int]
    decks: dict[str, list[int]] = field(default_factory=dict)
    """Each island's unturned cards, the top one last. The rest lie face up beneath."""
    lists: list[int] = field(default_factory=list)
    """Each seat's shopping list, once they are drawn."""
    seat: int = 0
    to_act: list[str] = field(default_factory=list)
    """The hats of the squads that have yet to act this turn. The first is being asked."""
    card: int | None = None
    """The challenge being attempted."""
    battle: list[tuple[int, str]] = field(default_factory=list)
    """The seat and hat of each squad in the battle being fought."""


def set_up(table: Table[Content]) -> Archipelago:
    islands, share = table.content.islands, 2 if table.options["short_game"] else 1
    return Archipelago(
        [Colony() for _ in table.seats],
        stocks={name: island.counters // share for name, island in islands.items()},
        decks={name: table.chance.shuffled(range(len(island.cards))) for name, island in islands.items()},
    )


def list_of(table: Table[Content], world: Archipelago, seat: int) -> ShoppingList:
    return as_played(table.content.lists[world.lists[seat]], table.options["short_game"])


@dataclass
class Sight:
    seat: Seat
    colonies: list[Colony]
    stocks: dict[str, int]
    lists: dict[int, ShoppingList]
    active: int
    to_act: list[str]
    card: int | None
    battle: list[tuple[int, str]]

    def squad(self, seat: int, hat: str) -> Squad:
        return next(squad for squad in self.colonies[seat].squads if squad.hat == hat)


def see(table: Table[Content], world: Archipelago, seat: Seat) -> Sight:
    """AN23: everything but the others' lists and the order of the cards."""
    colonies = [
        Colony(
            colony.gate,
            [Squad(s.hat, s.place, {**s.ants}, {**s.waiting}, [*s.load]) for s in colony.squads if size(s.ants)],
            {**colony.home},
            [*colony.debts],
        )
        for colony in world.colonies
    ]
    readable = [owner for owner in range(len(world.lists)) if owner == seat or table.result]
    return Sight(
        seat=seat,
        colonies=colonies,
        stocks={**world.stocks},
        lists={owner: list_of(table, world, owner) for owner in readable},
        active=world.seat,
        to_act=[*world.to_act],
        card=world.card,
        battle=[*world.battle],
    )
