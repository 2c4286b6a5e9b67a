"""The three triggers as they befall a full game: the mini-games, tied to its ships and counters."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.engine import Die, Flow, Hex, Option, Table, listed, put_in_order
from companion.games.lowly_tale import minigames
from companion.games.lowly_tale.content import Content, Marks
from companion.games.lowly_tale.ending import end_game
from companion.games.lowly_tale.minigames import CALLS, TRIGGERS, Cargo, Prey
from companion.games.lowly_tale.state import Sea, Ship, scores


def suffer(table: Table[Content], sea: Sea, die: Die | None) -> Flow[None]:
    """LT12, LT-R3: a monster's own roll sets nothing off, unless the table plays chain reactions."""
    while die and die.faces in TRIGGERS:
        die = yield from PERILS[TRIGGERS[die.faces]](table, sea)
        if not table.options["chain_reactions"]:
            return


def _pirates(table: Table[Content], sea: Sea) -> Flow[Die | None]:
    def move(place: Hex) -> None:
        sea.pirate = place

    with table.minigame("pirates", CALLS["pirates"], f"{table.names[sea.seat]}, roll for the pirate.", by_roll=True):
        prey = _as_prey(table.content, sea, lambda marks: marks.dollars)
        voyage = yield from minigames.pirates(table, sea.seat, sea.pirate, prey, move)
    return voyage.die


def _rlyeh(table: Table[Content], sea: Sea) -> Flow[Die | None]:
    def move(place: Hex) -> None:
        sea.cthulhu = place

    then = f"{table.names[table.right_of(sea.seat)]}, put Cthulhu on a hex that touches no ship."
    with table.minigame("rlyeh", CALLS["rlyeh"], then, by_roll=True):
        voyage = yield from minigames.rlyeh(table, sea.seat, _as_prey(table.content, sea, lambda m: m.stars), move)
    if voyage.left_the_board:
        table.say("Cthulhu leaves the board, and the world ends!")
        end_game(table, scores(table, sea), "Cthulhu")
    table.say("Cthulhu sinks beneath the waves.")
    sea.cthulhu = None
    return voyage.die


def _as_prey(content: Content, sea: Sea, mark: Callable[[Marks], int]) -> list[Prey]:
    def lose(ship: Ship, positions: Sequence[int]) -> None:
        sea.side += [ship.hold.pop(position) for position in sorted(positions, reverse=True)]

    def cargo(counter: int) -> Cargo:
        return Cargo(mark(content.counters[counter].marks), str(content.counters[counter]), f"counter {counter}")

    return [Prey(content.berths[s.berth].touches, list(map(cargo, s.hold)), partial(lose, s)) for s in sea.ships]


def _hurricane(table: Table[Content], sea: Sea) -> Flow[Die | None]:
    then = "Every counter is blown away and dealt out. Put yours back on the islands."
    with table.minigame("hurricane", CALLS["hurricane"], then, by_roll=True):
        blown = table.chance.shuffled([counter for pile in (*sea.islands, sea.side) for counter in pile])
        sea.islands, sea.side = [[] for _ in sea.islands], []
        seats = table.clockwise(sea.seat)
        for seat, share in zip(seats, minigames.deal(len(blown), len(seats)), strict=True):
            sea.ships[seat].in_hand = sorted(blown.pop() for _ in range(share))
        for seat in seats:
            if sea.ships[seat].in_hand:
                yield from _put_back(table, sea, seat)
    return None


def _put_back(table: Table[Content], sea: Sea, seat: int) -> Flow[None]:
    content, ship = table.content, sea.ships[seat]
    names = [island.name for island in content.islands]
    amounts = yield from minigames.scatter(table, seat, len(ship.in_hand), names)
    piles = [f"{amount} on {name}" for name, amount in zip(names, amounts, strict=True) if amount]
    if len(piles) > 1 and table.options["sort_hurricane"]:
        options = [Option(counter, str(content.counters[counter]), f"counter {counter}") for counter in ship.in_hand]
        places = [name for name, amount in zip(names, amounts, strict=True) for _ in range(amount)]
        question = "Which counter goes on which island?"
        ship.in_hand = list((yield from put_in_order(seat, "sort", question, options, secret=True, places=places)))
    for name, island, amount in zip(names, sea.islands, amounts, strict=True):
        placed = [ship.in_hand.pop(0) for _ in range(amount)]
        island += placed
        if placed:
            table.tell(seat, f"On {name} you put {listed([str(content.counters[counter]) for counter in placed])}.")
    table.note(f"{table.names[seat]} puts {listed(piles)}.")


PERILS = {"pirates": _pirates, "hurricane": _hurricane, "rlyeh": _rlyeh}
