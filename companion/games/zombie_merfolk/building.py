"""The Build phase: one item each, round and round, and then the zombies' theft."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NoReturn

from companion.engine import Flow, Option, Part, Table, pick_one, split
from companion.games.zombie_merfolk.content import (
    BOATS,
    CUBE_ANY,
    CUBE_MIXED,
    HAND_LIMIT,
    PIECES,
    RESOURCES,
    Content,
    Pieces,
    Stock,
    chart_spot,
    goods,
    piece_name,
    place_spot,
)
from companion.games.zombie_merfolk.routes import free_sites, places_of, routes
from companion.games.zombie_merfolk.scoring import call_cube, call_scores, end_game
from companion.games.zombie_merfolk.state import Isles, scores

PASS = "pass"
CUBE_PRICE = f"{CUBE_MIXED} different resources, or any {CUBE_ANY}"
CUBE_PAYMENTS = [
    {resource: paid.count(resource) for resource in RESOURCES}
    for paid in (*combinations(RESOURCES, CUBE_MIXED), *combinations_with_replacement(RESOURCES, CUBE_ANY))
]


def affords(stock: Stock, price: Mapping[str, int]) -> bool:
    return all(stock[resource] >= count for resource, count in price.items())


def cube_payments(stock: Stock) -> Sequence[Stock]:
    return _payments_from(tuple([min(stock[resource], CUBE_ANY) for resource in RESOURCES]))


@cache
def _payments_from(amounts: tuple[int, ...]) -> Sequence[Stock]:
    stock = dict(zip(RESOURCES, amounts, strict=True))
    return [paid for paid in CUBE_PAYMENTS if affords(stock, paid)]


def building_places(content: Content, board: Sequence[Pieces], seat: int, kind: str) -> list[int]:
    """Where this piece may be built (ZM14, ZM-R5, ZM-R9): nowhere, once the player has none of them left."""
    if len(places_of(board, seat, kind)) >= content.supply[kind]:
        return []
    if kind == "fence":
        return sorted(set(places_of(board, seat, "mercenary", "outpost")).intersection(content.sites))
    if kind == "outpost":
        return [place for place in free_sites(content, board) if seat in board[place].get("mercenary", ())]
    outposts = places_of(board, seat, "outpost")
    if kind in BOATS:
        return sorted({place for outpost in outposts for place in content.neighbours[outpost]} & content.waters)
    return outposts


def settle(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    """An outpost and a mercenary, free: at the start, and after losing all of both (ZM2, ZM-R10)."""
    table.active = seat
    if sites := free_sites(table.content, isles.board):
        place = yield from _pick_place(seat, "settle", "Place your outpost and a mercenary", sites)
        isles.put(seat, "outpost", place)
        isles.put(seat, "mercenary", place)
        table.note(f"{table.names[seat]} settles at {table.content.territories[place].name}.")


def _pick_place(seat: int, key: str, text: str, places: Sequence[int]) -> Flow[int]:
    if len(places) == 1:
        return places[0]
    return (yield from pick_one(seat, key, text, [Option(place, "Build here", place_spot(place)) for place in places]))


def _relieve(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    """A route needs an outpost and a mercenary, so whichever a player has none of comes free (ZM-R13)."""
    content = table.content
    outposts, mercenaries = (places_of(isles.board, seat, kind) for kind in ("outpost", "mercenary"))
    if outposts and mercenaries:
        return
    sites = free_sites(content, isles.board)
    nearby = [site for site in sites if content.islands[site].intersection(mercenaries)]
    kind, places = ("mercenary", outposts) if outposts else ("outpost", nearby or sites)
    if places:
        table.active = seat
        table.say(f"{table.names[seat]} has no {piece_name(kind)} left, and gets one free.")
        place = yield from _pick_place(seat, f"place {kind}", f"Where does the free {piece_name(kind)} go?", places)
        isles.put(seat, kind, place)


def build_phase(table: Table[Content], isles: Isles) -> Flow[None]:
    for seat in isles.order:
        if not places_of(isles.board, seat, "outpost", "mercenary"):
            table.say(f"{table.names[seat]} has lost everything on land.", "Start again, free, on any empty site.")
            yield from settle(table, isles, seat)
        elif table.options["relief"]:
            yield from _relieve(table, isles, seat)
    while builders := [seat for seat in isles.order if seat not in isles.passed]:
        for seat in builders:
            table.active = seat
            yield from _build_or_pass(table, isles, seat)
    isles.order, isles.passed = isles.passed, []
    for seat in isles.order:
        yield from _theft(table, isles, seat)


def _build_or_pass(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    content, stock = table.content, isles.stocks[seat]
    options = [Option("cube", "Buy a victory cube", chart_spot("cube"), icon="cube")] if cube_payments(stock) else []
    options += [
        Option(kind, f"Build: {piece_name(kind)}", chart_spot(kind), icon=kind)
        for kind in PIECES
        if affords(stock, content.prices[kind]) and building_places(content, isles.board, seat, kind)
    ]
    item = PASS
    if options:
        leave = Option(PASS, "Pass" if isles.passed else "Pass, for 1 resource")
        item = yield from pick_one(seat, "build", "Build one thing from the chart, or pass", [*options, leave])
    if item == PASS:
        yield from _pass(table, isles, seat)
    elif item == "cube":
        yield from _buy_cube(table, isles, seat)
    else:
        places = building_places(content, isles.board, seat, item)
        place = yield from _pick_place(seat, f"place {item}", f"Where does the {piece_name(item)} go?", places)
        _pay(stock, content.prices[item])
        isles.put(seat, item, place)
        table.note(f"New {piece_name(item)} for {table.names[seat]} at {content.territories[place].name}.")


def _pay(stock: Stock, price: Mapping[str, int]) -> None:
    for resource, count in price.items():
        stock[resource] -= count


def _parts(stock: Stock) -> list[Part]:
    return [Part(resource, resource.title(), stock[resource], icon=resource) for resource in RESOURCES]


def _pass(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    name = table.names[seat]
    isles.passed.append(seat)
    if len(isles.passed) > 1:
        table.note(f"{name} passes.")
        return
    table.say(f"{name} is first to pass, and will go first.", "Take any one resource.")
    options = [Option(resource, resource.title(), icon=resource) for resource in RESOURCES]
    gift = yield from pick_one(seat, "gift", "You passed first: take any one resource", options)
    isles.stocks[seat][gift] += 1
    table.note(f"{name} takes 1 {gift}.")


def _buy_cube(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    def objection(paid: Stock) -> str | None:
        return None if paid in payments else f"A cube costs {CUBE_PRICE}."

    stock = isles.stocks[seat]
    payments = cube_payments(stock)
    paid = max(payments, key=lambda paid: (-sum(paid.values()), sum(stock[r] * paid[r] for r in RESOURCES)))
    if len(payments) > 1:
        text, total = f"Pay {CUBE_PRICE}", (CUBE_MIXED, CUBE_ANY)
        paid = yield from split(seat, "pay", text, _parts(stock), total=total, objection=objection, suggested=paid)
    _pay(stock, paid)
    isles.cubes[seat] += 1
    isles.buyers.append(seat)
    table.note(f"{table.names[seat]} pays {goods(paid)}.")
    if call_cube(table, seat, isles.cubes):
        scoring_round(table, isles, "last cube")


def scoring_round(table: Table[Content], isles: Isles, cause: str = "agreement") -> NoReturn:
    best = call_scores(table, scores(table, isles))
    lengths = {seat: max(map(len, routes(table.content, isles.board, seat)), default=0) for seat in best}
    end_game(table, lengths, isles.buyers, cause)


def _theft(table: Table[Content], isles: Isles, seat: int) -> Flow[None]:
    """After building, a player discards down to three resources (ZM15)."""
    stock = isles.stocks[seat]
    if (excess := sum(stock.values()) - HAND_LIMIT) <= 0:
        return
    table.active = seat
    stolen = dict.fromkeys(RESOURCES, 0)
    for _ in range(excess):
        stolen[max(RESOURCES, key=lambda resource: stock[resource] - stolen[resource])] += 1
    if sum(map(bool, stock.values())) == 1:
        table.say(f"Zombies steal {goods(stolen)} from {table.names[seat]}.")
    else:
        table.say(f"Zombies steal {excess} from {table.names[seat]}.", "Choose what to give up.")
        text = f"Give up {excess}, and keep {HAND_LIMIT}"
        stolen = yield from split(seat, "discard", text, _parts(stock), total=excess, suggested=stolen)
        table.note(f"{table.names[seat]} gives up {goods(stolen)}.")
    _pay(stock, stolen)
