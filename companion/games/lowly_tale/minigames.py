"""Exploring and what it can set off: pirates, the hurricane and R'lyeh. The game and the referee both run these."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.engine import (
    HEX_DIRECTIONS,
    Die,
    Flow,
    Hex,
    Mark,
    Needle,
    Option,
    Part,
    Picture,
    Strip,
    Table,
    counted,
    pick_one,
    pick_several,
    roll_one,
    split,
)
from companion.games.lowly_tale.content import BOARD, HOLD_LIMIT

TRIGGERS = {(1, 5): "pirates", (3, 4): "hurricane", (1, 1): "rlyeh"}
CALLS = {"pirates": "Pirates!", "hurricane": "Hurricane!", "rlyeh": "R'lyeh rises!"}
COMPASS = ("north", "north-east", "south-east", "south", "south-west", "north-west")
BEARINGS = ("N", "NE", "SE", "S", "SW", "NW")
TOLL = 5
MOST_PER_ISLAND = 5


def look_and_keep(die: Die, stock: int, room: int = HOLD_LIMIT) -> tuple[int, int]:
    """The outer die is how many counters are seen, and the inner how many may be kept (LT6, LT-R2)."""
    look = min(die.shell, stock)
    return look, min(die.core, look, room)


@dataclass
class Cargo:
    """A counter in a hold, as a monster sees it."""

    marked: int
    label: str
    spot: str | None = None

    @property
    def worth(self) -> int:
        return self.marked or 1


@dataclass
class Prey:
    touches: frozenset[Hex]
    cargo: list[Cargo]
    lose: Callable[[Sequence[int]], None]
    """Gives up the counters at these positions in the hold."""


@dataclass
class Voyage:
    die: Die
    at: Hex
    attacked: list[int] = field(default_factory=list)
    left_the_board: bool = False


def heading(die: Die) -> str:
    return f"{counted(die.core, 'hex', 'hexes')} {COMPASS[die.shell - 1]}"


def course_picture(die: Die, monster: str, room: int = 6) -> Picture:
    """Steps for which there is no room on the board are faded."""
    steps = [Mark("step", step, faded=step > room) for step in range(1, die.core + 1)]
    return Picture([Strip(heading(die), steps)], [Needle(BEARINGS[die.shell - 1])], monster)


def search_picture(look: int, keep: int) -> Picture:
    looked, kept = [Mark("icon", "spyglass")] * look, [Mark("icon", "counter")] * keep
    return Picture([Strip(f"Look at {look}", looked), Strip(f"Keep up to {keep}", kept)])


def course(start: Hex, die: Die) -> Iterator[Hex]:
    """The hexes that a monster enters, as far as the board goes (LT13)."""
    q, r = HEX_DIRECTIONS[die.shell - 1]
    for step in range(1, die.core + 1):
        if (place := (start[0] + q * step, start[1] + r * step)) not in BOARD:
            return
        yield place


def pirates(
    table: Table[Any], roller: int, start: Hex, ships: Sequence[Prey], move: Callable[[Hex], None]
) -> Flow[Voyage]:
    while not (
        path := list(course(start, die := (yield from roll_one(table, roller, "pirate", "Roll for the pirate"))))
    ):
        table.say(f"The pirate cannot sail {COMPASS[die.shell - 1]}.", "Roll again.", course_picture(die, "pirates", 0))
    stops = ", and stops at the edge" if len(path) < die.core else ""
    table.say(f"The pirate sails {heading(die)}{stops}.", picture=course_picture(die, "pirates", len(path)))
    voyage = Voyage(die, start)
    for voyage.at in path:
        move(voyage.at)
        for seat in table.clockwise(roller):
            if voyage.at in ships[seat].touches and seat not in voyage.attacked:
                voyage.attacked.append(seat)
                paid = yield from toll(table, seat, ships[seat], "The pirate", f"${TOLL}")
                if paid >= TOLL and table.options["pirate_stops"]:
                    table.say("Paid in full, the pirate drops anchor.")
                    return voyage
    return voyage


def rlyeh(table: Table[Any], roller: int, ships: Sequence[Prey], move: Callable[[Hex], None]) -> Flow[Voyage]:
    lonely = sorted(BOARD.difference(*(ship.touches for ship in ships)))
    places = [Option(place, "Raise Cthulhu here", hex_spot(place)) for place in lonely]
    start = yield from pick_one(table.right_of(roller), "rise", "Put Cthulhu on a hex that touches no ship", places)
    move(start)
    die = yield from roll_one(table, roller, "cthulhu", "Roll for Cthulhu")
    table.say(f"Cthulhu wades {heading(die)}.", picture=course_picture(die, "rlyeh"))
    voyage, path = Voyage(die, start), list(course(start, die))
    for voyage.at in path:
        move(voyage.at)
        for seat in table.clockwise(roller):
            if voyage.at in ships[seat].touches:
                voyage.attacked.append(seat)
                yield from toll(table, seat, ships[seat], "Cthulhu", f"{TOLL} stars")
                return voyage
    voyage.left_the_board = len(path) < die.core and not table.options["cthulhu_stops"]
    return voyage


def hex_spot(place: Hex) -> str:
    return f"hex {place[0]} {place[1]}"


def toll(table: Table[Any], seat: int, ship: Prey, monster: str, price: str) -> Flow[int]:
    """The victim pays counter by counter until the toll is met, with no change (LT14, LT-R7). Returns what was paid."""
    worths = [cargo.worth for cargo in ship.cargo]

    def objection(paid: Sequence[int]) -> str | None:
        total = sum(worths[position] for position in paid)
        if total < TOLL:
            return f"That is worth {total}, and the toll is {TOLL}."
        return f"Stop paying on reaching {TOLL}." if total - worths[paid[-1]] >= TOLL else None

    paid: Sequence[int] = range(len(worths))
    if sum(worths) > TOLL:
        table.say(f"{monster} boards {table.names[seat]}'s ship.", f"{table.names[seat]}, pay {price}.")
        dearest = sorted(paid, key=lambda position: -worths[position])
        fewest = next(dearest[:count] for count in range(1, TOLL + 1) if objection(dearest[:count]) is None)
        options = [Option(position, cargo.label, cargo.spot) for position, cargo in enumerate(ship.cargo)]
        question = f"Pay {price}, one counter at a time. A counter without that mark is worth 1"
        paid = yield from pick_several(
            seat, "toll", question, options, least=1, most=TOLL, objection=objection, suggested=fewest, secret=True
        )
    table.say(f"{monster} takes {counted(len(paid), 'counter') if paid else 'nothing'} from {table.names[seat]}.")
    ship.lose(paid)
    return sum(worths[position] for position in paid)


def deal(counters: int, players: int) -> list[int]:
    """Each player's share of a hurricane, the roller's first (LT-R10)."""
    return [len(range(place, counters, players)) for place in range(players)]


def scatter(table: Table[Any], seat: int, share: int, islands: Sequence[str]) -> Flow[list[int]]:
    """LT15: how many of a player's share go on each island."""
    parts = [Part(str(number), name, MOST_PER_ISLAND, spot=f"berth {number}") for number, name in enumerate(islands)]
    evenly = {
        part.key: amount for part, amount in zip(table.chance.shuffled(parts), deal(share, len(parts)), strict=True)
    }
    question = f"Put back {counted(share, 'counter')}, at most {MOST_PER_ISLAND} on an island"
    amounts = yield from split(seat, "scatter", question, parts, total=share, suggested=evenly)
    return list(amounts.values())
