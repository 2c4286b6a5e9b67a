"""The whole of a full game, and what one seat can see of it. Magic cards are numbers into the content."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.engine import Fact, Score, Seat, Table
from companion.games.mors_atlantis.content import ELEMENTS, ISLANDS, RING, SOLDIERS, Content
from companion.games.mors_atlantis.ending import nemesis_deck
from companion.games.mors_atlantis.forces import Force

Purse = dict[str, int]


@dataclass
class Fleet:
    """A player's boats at one island."""

    seat: int
    island: int
    force: Force


@dataclass
class Player:
    elements: Purse
    ring: list[int | None]
    soldiers: int = SOLDIERS // 2
    """Those at home, who are in no cup or fleet. Whoever is nowhere is in the reserve."""
    hand: list[int] = field(default_factory=list)
    peeking: list[int] = field(default_factory=list)
    cups: dict[str, Force] = field(default_factory=dict)
    """Empty until the assignments are revealed."""
    boosts: dict[str, int] = field(default_factory=dict)
    """Attack and defence from this turn's instants."""
    offers: int = 0
    """Trades proposed this turn."""
    resting: bool = False
    """Has waived the casting windows between this turn's rounds of combat."""

    @property
    def woven(self) -> int:
        return RING - self.ring.count(None)


@dataclass
class Offer:
    give: Purse
    take: Purse


@dataclass
class Atlantis:
    players: list[Player]
    bank: Purse
    deck: list[int]
    """From the top down."""
    guardians: dict[int, int]
    """By island."""
    nemesis: list[str]
    first: int
    discards: list[int] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)
    fleets: list[Fleet] = field(default_factory=list)
    offer: Offer | None = None
    phase: str = ""
    contested: int | None = None
    """The island being fought over."""

    def in_play(self, seat: int) -> int:
        player = self.players[seat]
        forces = [*player.cups.values(), *[fleet.force for fleet in self.fleets if fleet.seat == seat]]
        return player.soldiers + sum(force.soldiers for force in forces)

    def recruit(self, seat: int, count: int) -> int:
        """Move soldiers out of the reserve, or into it if negative, as far as there are any. Returns how many."""
        moved = max(-self.players[seat].soldiers, min(count, SOLDIERS - self.in_play(seat)))
        self.players[seat].soldiers += moved
        return moved


def move(source: Purse, target: Purse, amounts: Mapping[str, int]) -> Purse:
    """MA-R8: as much as the source has. Returns what was moved."""
    moved = {element: min(amount, source[element]) for element, amount in amounts.items()}
    for element, amount in moved.items():
        source[element] -= amount
        target[element] += amount
    return moved


def bonus(content: Content, player: Player, kind: str) -> int:
    """What a player's woven spells and this turn's instants add up to, for one kind of effect."""
    effects = [content.cards[card].permanent for card in player.ring if card is not None]
    return sum([effect.amount for effect in effects if effect and effect.kind == kind]) + player.boosts.get(kind, 0)


def set_up(table: Table[Content]) -> Atlantis:
    cards, chance, players = table.content.cards, table.chance, len(table.seats)
    monsters = [number for number, card in enumerate(cards) if card.monster]
    guardians = {island: chance.take(monsters) for island in range(players, len(ISLANDS))}
    return Atlantis(
        players=[Player(dict.fromkeys(ELEMENTS, 0), [None] * RING) for _ in table.seats],
        bank=dict.fromkeys(ELEMENTS, table.content.chips_per_element),
        deck=chance.shuffled([number for number in range(len(cards)) if number not in guardians.values()]),
        guardians=guardians,
        nemesis=chance.shuffled(nemesis_deck(players)),
        first=chance.choice(table.seats),
    )


def scores(_: Table[Content], atlantis: Atlantis) -> list[Score]:
    return [
        Score(
            player.woven,
            [Fact("Spells woven", player.woven), Fact("Elements, for a tie", sum(player.elements.values()))],
        )
        for player in atlantis.players
    ]


@dataclass
class SeenPlayer:
    elements: Purse
    ring: tuple[int | None, ...]
    soldiers: int
    cards: int
    cups: dict[str, Force]
    attack: int
    defence: int
    offers: int


@dataclass
class Sight:
    seat: Seat
    players: list[SeenPlayer]
    hand: list[int]
    peeking: list[int]
    bank: Purse
    deck: int
    discards: int
    guardians: dict[int, int]
    nemesis: int
    turned: list[str]
    fleets: list[Fleet]
    offer: Offer | None
    first: int
    turn: int
    phase: str
    contested: int | None


def see(table: Table[Content], atlantis: Atlantis, seat: Seat) -> Sight:
    """A hand is its owner's secret (MA20). Assignments and dice splits reach the state only once they are revealed."""
    players = [
        SeenPlayer(
            elements=dict(player.elements),
            ring=tuple(player.ring),
            soldiers=atlantis.in_play(owner),
            cards=len(player.hand),
            cups={cup: force.copy() for cup, force in player.cups.items()},
            attack=bonus(table.content, player, "attack"),
            defence=bonus(table.content, player, "defence"),
            offers=player.offers,
        )
        for owner, player in enumerate(atlantis.players)
    ]
    return Sight(
        seat=seat,
        players=players,
        hand=[] if seat is None else [*atlantis.players[seat].hand],
        peeking=[] if seat is None else [*atlantis.players[seat].peeking],
        bank=dict(atlantis.bank),
        deck=len(atlantis.deck),
        discards=len(atlantis.discards),
        guardians=dict(atlantis.guardians),
        nemesis=len(atlantis.nemesis),
        turned=[*atlantis.turned],
        fleets=[Fleet(fleet.seat, fleet.island, fleet.force.copy()) for fleet in atlantis.fleets],
        offer=atlantis.offer,
        first=atlantis.first,
        turn=table.turn_number,
        phase=atlantis.phase,
        contested=atlantis.contested,
    )
