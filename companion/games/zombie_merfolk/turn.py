"""A turn of the full game, which everyone shares: Move, Zombie, Gather, Build."""

from collections import Counter
from itertools import cycle, islice

from companion.engine import Flow, Option, Table, counted, pick_one
from companion.games.zombie_merfolk.attack import Stop, attack
from companion.games.zombie_merfolk.building import build_phase, settle
from companion.games.zombie_merfolk.content import (
    BOATS,
    HARVEST,
    MOST_ON_A_TERRITORY,
    Content,
    goods,
    piece_name,
    piece_spot,
    place_spot,
)
from companion.games.zombie_merfolk.luck import ByCompanion, ByDice, Luck, lined_up
from companion.games.zombie_merfolk.routes import Route, destinations, longest, places_of, routes
from companion.games.zombie_merfolk.state import Isles, shuffled_deck

DONE = ("done", 0)
STAY = -1
EXTRA_STOCK = (0, 0, 1, 4, 7)
"""By place in the first order. Fitted so that bots win about equally often from each."""
EXTRA_KINDS = ("food", "gold", "wood", "stone")


def opening(table: Table[Content], isles: Isles) -> Flow[None]:
    table.say(f"The order is {table.named(isles.order)}.", "Each place an outpost, on land that has no resource.")
    for seat, count in zip(isles.order, EXTRA_STOCK, strict=False):
        yield from settle(table, isles, seat)
        if count and table.options["late_settlers"]:
            extra = Counter(islice(cycle(EXTRA_KINDS), count))
            isles.stocks[seat] = {resource: had + extra[resource] for resource, had in isles.stocks[seat].items()}
            table.say(f"For settling late, {table.names[seat]} takes {goods(extra)}.")


def turn(table: Table[Content], isles: Isles) -> Flow[None]:
    table.begin_turn(None)
    isles.phase = "Move"
    table.say(f"Move phase: {table.named(isles.order)}.", "Each mercenary and boat may go one space.")
    for seat in isles.order:
        yield from _move(table, isles, seat)

    isles.phase, isles.losses = "Zombie", []
    table.say("Zombie phase.")
    for seat in isles.order:
        yield from _suffer(table, isles, seat)

    isles.phase = "Gather"
    _gather(table, isles)

    isles.phase = "Build"
    table.say(f"Build phase: {table.named(isles.order)}.", "Build one thing at a time, or pass.")
    yield from build_phase(table, isles)


def _move(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    content = table.content
    table.active = seat
    isles.unmoved = [(kind, place) for kind in ("mercenary", *BOATS) for place in places_of(isles.board, seat, kind)]
    while isles.unmoved:
        groups = list(dict.fromkeys(isles.unmoved))
        piece = groups[0]
        if len(groups) > 1:
            options = [Option(g, f"Move this {piece_name(g[0])}", piece_spot(seat, *g)) for g in groups]
            piece = yield from pick_one(seat, "piece", "Tap a piece to move", [*options, Option(DONE, "Done moving")])
            if piece == DONE:
                break
        kind, start = isles.moving = piece
        ends = [Option(end, "Move here", place_spot(end)) for end in destinations(content, isles.board, seat, *piece)]
        text = f"Move your {piece_name(kind)} from {content.territories[start].name}"
        end = yield from pick_one(
            seat, "move", text, [*ends, Option(STAY, "Back" if len(groups) > 1 else "Stay there")]
        )
        isles.moving = None
        if end != STAY:
            isles.unmoved.remove(piece)
            isles.lift(seat, kind, start)
            isles.put(seat, kind, end)
            table.note(f"{table.names[seat]}'s {piece_name(kind)} moves to {content.territories[end].name}.")
        elif len(groups) == 1:
            break
    isles.unmoved = []


def _suffer(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    content = table.content
    table.active = seat
    if not (candidates := longest(routes(content, isles.board, seat))):
        table.say(f"{table.names[seat]} has no trade route, and is left alone.")
        return
    route = yield from _choose_route(table, seat, candidates)
    stops = {
        place: Stop(content.territories[place].name, isles.board[place], place in content.waters)
        for place in (*route, *content.slopes)
    }
    luck: Luck = ByCompanion(table, isles.deck)
    if table.options["dice"]:
        luck = ByDice(table, seat, lined_up(content.deck))
    yield from attack(table, seat, [stops[place] for place in route], [stops[place] for place in content.slopes], luck)
    isles.losses += [(place, *piece) for place, stop in stops.items() for piece in stop.lost]
    isles.deck = shuffled_deck(table)


def _choose_route(table: Table[Content], seat: int, candidates: list[Route]) -> Flow[Route]:
    """The owner picks among equals by tapping, wherever they part."""
    names = [territory.name for territory in table.content.territories]
    length = counted(len(candidates[0]), "territory", "territories")
    for step in range(len(candidates[0])):
        if len(ways := sorted({route[step] for route in candidates})) > 1:
            question = f"where does it go after {names[candidates[0][step - 1]]}" if step else "where does it start"
            text = f"You have several routes of {length}. Choose the one to be attacked: {question}?"
            way = yield from pick_one(seat, "route", text, [Option(w, names[w], place_spot(w)) for w in ways])
            candidates = [route for route in candidates if route[step] == way]
    return candidates[0]


def _gather(table: Table[Content], isles: Isles) -> None:
    """Each resource territory grows, and then each mercenary there takes two (ZM12, ZM-R7, ZM-R8)."""
    content = table.content
    growth = MOST_ON_A_TERRITORY if table.options["refill"] else 1
    isles.piles = {place: min(MOST_ON_A_TERRITORY, pile + growth) for place, pile in isles.piles.items()}
    table.say("Gather phase.")
    for seat in isles.order:
        # A route that passes through a resource territory is also a route from there.
        supplied = {route[0] for route in routes(content, isles.board, seat)}
        gathered: Counter[str] = Counter()
        cut_off = False
        for place in places_of(isles.board, seat, "mercenary"):
            if place not in isles.piles:
                continue
            if table.options["supply_lines"] and place not in supplied:
                cut_off = True
                continue
            taken = min(HARVEST, isles.piles[place])
            isles.piles[place] -= taken
            isles.stocks[seat][content.resources[place]] += taken
            gathered[content.resources[place]] += taken
        excuse = " A mercenary with no route to an outpost cannot gather." if cut_off else ""
        table.say(f"{table.names[seat]} gathers {goods(gathered) or 'nothing'}.{excuse}")
