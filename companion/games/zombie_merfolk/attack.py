"""The zombies' attack on one trade route. The full game, the dice-only table and the referee all run this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.engine import (
    Board,
    Flow,
    Link,
    Mark,
    Picture,
    Refused,
    Space,
    Strip,
    Table,
    Token,
    View,
    counted,
    listed,
)
from companion.games.zombie_merfolk.content import BOATS, PIECES, Pieces, piece_name
from companion.games.zombie_merfolk.luck import Luck

CARDS_PER_PIECE = {"mercenary": 1, "small_boat": 2, "large_boat": 2, "outpost": 2}
DAMAGE = {"one": 1, "two": 2}
BURNT = ("mercenary", "outpost")
STOPS_IN_A_ROW = 5


@dataclass
class Stop:
    """A territory, as the zombies meet it."""

    name: str
    pieces: Pieces
    water: bool = False
    cards: list[str] | None = None
    """None until they get there."""
    lost: list[tuple[int, str]] = field(default_factory=list)

    def remove(self, kind: str, owner: int) -> None:
        self.pieces[kind].remove(owner)
        if not self.pieces[kind]:
            del self.pieces[kind]
        self.lost.append((owner, kind))

    @property
    def damage(self) -> int:
        return sum(DAMAGE.get(card, 0) for card in self.cards or ())

    @property
    def erupts(self) -> bool:
        return "volcano" in (self.cards or ())


def attack(table: Table[Any], seat: int, route: Sequence[Stop], slopes: Sequence[Stop], luck: Luck) -> Flow[None]:
    """The route is attacked from its resource end: in each territory a volcano, then the damage (ZM-R3, ZM-R4).

    `slopes` are the territories next to the volcano, on the route or off it.
    """
    call = f"Zombies attack {table.names[seat]}'s route: {listed([stop.name for stop in route])}."
    with table.minigame("attack", call, luck.instruction, scene=lambda: scene(table, route)):
        for stop in route:
            yield from draw_cards(table, seat, stop, luck)
            if stop.erupts:
                _erupt(table, slopes)
            before, damage = len(stop.lost), stop.damage
            for kind in PIECES:
                damage = yield from destroy(table, stop, kind, damage, luck)
            call_losses(table, stop, before)


def draw_cards(table: Table[Any], seat: int, stop: Stop, luck: Luck) -> Flow[None]:
    """One card for each of the player's own mercenaries here, and two for a boat or outpost (ZM6, ZM-R1)."""
    count = sum(CARDS_PER_PIECE.get(kind, 0) * owners.count(seat) for kind, owners in stop.pieces.items())
    if count > len(luck.deck):
        raise Refused(f"{stop.name} draws {counted(count, 'card')}, and the deck has only {len(luck.deck)} left.")
    stop.cards = (yield from luck.cards(count, stop.name)) if count else []
    cards = Strip(stop.name, [Mark("icon", card) for card in stop.cards or ()], stop.damage or "")
    outcome = f"attack {stop.damage}!" if stop.damage else "the ground shakes." if stop.erupts else "no attack."
    table.say(f"{stop.name}, {counted(count, 'card')}: {outcome}", picture=Picture([cards]) if count else None)


def destroy(table: Table[Any], stop: Stop, kind: str, damage: int, luck: Luck) -> Flow[int]:
    """Deal damage to one kind of piece, and return what is left over (ZM10)."""
    while damage and (owners := stop.pieces.get(kind)):
        loser = owners[0]
        if len(owners) > damage and len(set(owners)) > 1:
            loser = yield from luck.bag(owners, f"{len(owners)} {piece_name(kind, len(owners))}")
            table.say(f"{table.names[loser]}'s {piece_name(kind)} comes out of the bag.")
        stop.remove(kind, loser)
        damage -= 1
    return damage


def call_losses(table: Table[Any], stop: Stop, since: int = 0) -> None:
    if losses := Counter(stop.lost[since:]):
        table.say(f"Lost at {stop.name}: {listed([whose(table.names, *piece, n) for piece, n in losses.items()])}.")


def whose(names: Sequence[str], owner: int, kind: str, count: int) -> str:
    return f"{names[owner]}'s {f'{count} ' if count > 1 else ''}{piece_name(kind, count)}"


def _erupt(table: Table[Any], slopes: Sequence[Stop]) -> None:
    table.say("The volcano erupts!")
    for stop in slopes:
        before = len(stop.lost)
        for kind in BURNT:
            for owner in list(stop.pieces.get(kind, ())):
                stop.remove(kind, owner)
        call_losses(table, stop, before)


def is_afloat(pieces: Pieces) -> bool:
    return any(kind in pieces for kind in BOATS)


def scene(table: Table[Any], route: Sequence[Stop]) -> View:
    """The route laid out in rows, with the zombies at the first territory whose cards are still to come."""
    spaces, tokens = [], []
    reached = next((stop for stop in route if stop.cards is None), None)
    for number, stop in enumerate(route):
        row, column = divmod(number, STOPS_IN_A_ROW)
        x, space = STOPS_IN_A_ROW - 1 - column if row % 2 else column, f"stop {number}"
        badge = "" if stop.cards is None else f"−{len(stop.lost)}" if stop.lost else "✓"
        terrain: Any = "water" if stop.water else "grass"
        spaces.append(Space(space, 2.4 * x, 2.2 * row, "hex", 1.9, terrain, stop.name, stop.name, badge=badge))
        for kind, owners in stop.pieces.items():
            for seat, count in Counter(owners).items():
                name, tally = whose(table.names, seat, kind, count), str(count) if count > 1 else ""
                tokens.append(Token(f"{space} {kind} {seat}", space, kind, name, seat, badge=tally, size=0.6))
        if stop is reached:
            tokens.append(Token("attackers", space, "attack", "The zombie merfolk", size=0.7))
    links = [Link(f"stop {number}", f"stop {number + 1}", "arrow") for number in range(len(route) - 1)]
    return View(Board(spaces, links, tokens, backdrop="none"))
