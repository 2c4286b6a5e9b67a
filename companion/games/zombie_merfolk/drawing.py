"""Zombie Merfolk on screen and on paper."""

from collections import Counter
from collections.abc import Container, Mapping
from itertools import pairwise

from companion.engine import (
    Board,
    Card,
    Fact,
    Link,
    Panel,
    Setting,
    Sheet,
    Space,
    Terrain,
    Token,
    View,
    counted,
    hex_centre,
)
from companion.games.zombie_merfolk.attack import CARDS_PER_PIECE, whose
from companion.games.zombie_merfolk.building import CUBE_PRICE
from companion.games.zombie_merfolk.content import (
    CARDS,
    CUBES_PER_PLAYER,
    PIECES,
    RESOURCES,
    Content,
    chart_spot,
    goods,
    piece_name,
    piece_spot,
    place_spot,
)
from companion.games.zombie_merfolk.luck import lined_up
from companion.games.zombie_merfolk.routes import longest, routes
from companion.games.zombie_merfolk.scoring import cubes_left
from companion.games.zombie_merfolk.state import Sight

PLAYER_COLOURS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8", "Green": "#23804a"}
TERRAINS: dict[str | None, Terrain] = {"wood": "forest", "stone": "rock", "gold": "sand", "food": "wood", None: "grass"}
ORDINALS = ("1st", "2nd", "3rd", "4th", "5th")
CARD_TEXTS = {
    "none": "Nothing happens.",
    "one": "One piece in this territory is destroyed.",
    "two": "Two pieces in this territory are destroyed.",
    "volcano": "Every outpost and mercenary next to the volcano is destroyed.",
}
HEX_SIZE = 1.5
ROUTE = "#5a3210"
PRINTED_RESOURCES = 27
"""Of each kind. The bank has no limit, and this is seldom short."""


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, tokens = setting.content, []
    for place, pieces in enumerate(sight.board):
        for kind in reversed(PIECES):
            for seat, count in Counter(pieces.get(kind, ())).items():
                name = whose(setting.names, seat, kind, count)
                spot, badge = piece_spot(seat, kind, place), str(count) if count > 1 else ""
                tokens.append(Token(spot, place_spot(place), kind, name, seat, badge=badge, size=0.6))

    if sight.phase != "Move":
        struck = sorted({place for place, _, _ in sight.losses})
        tokens += [Token(f"zombie {p}", place_spot(p), "attack", "Zombies struck here", size=0.5) for p in struck]

    left = counted(cubes_left(sight.cubes), "victory cube")
    panels = [Panel("Build chart", _chart(content))] if sight.phase == "Build" else [price_list(content)]
    if losses := Counter(sight.losses):
        facts = [
            Fact(whose(setting.names, seat, kind, count), content.territories[place].name, kind)
            for (place, seat, kind), count in losses.items()
        ]
        panels.append(Panel("Lost in the last attacks", facts=facts))
    steps = set()
    for seat, stock in enumerate(sight.stocks):
        best = longest(routes(content, sight.board, seat))
        steps |= {(min(step), max(step)) for route in best for step in pairwise(route)}
        facts = [Fact(resource.title(), stock[resource], resource) for resource in RESOURCES]
        facts.append(Fact("Longest route", len(best[0]) if best else "none", "route"))
        if seat in sight.passed:
            facts.append(Fact("Passed; next turn", ORDINALS[sight.passed.index(seat)], "order"))
        else:
            facts.append(Fact("Turn order", ORDINALS[sight.order.index(seat)], "order"))
        panels.append(Panel("", facts=facts, seat=seat))
    # A link lies under the spaces that it joins, so the routes join unseen points above the hexes.
    links = [Link(f"way {start}", f"way {end}", "dashed", ROUTE) for start, end in sorted(steps)]
    spaces = _spaces(content, sight.piles, [place for place in content.waters if not sight.board[place]])
    for place in sorted({place for step in steps for place in step}):
        spaces.append(Space(f"way {place}", *hex_centre(content.territories[place].hex, HEX_SIZE), "point", 0.1))
    return View(Board(spaces, links, tokens, "none"), panels, f"{sight.phase} phase, {left} left")


def _spaces(content: Content, piles: Mapping[int, int], unlabelled: Container[int]) -> list[Space]:
    spaces = [
        Space("volcano", *hex_centre(content.volcano, HEX_SIZE), "hex", HEX_SIZE, "lava", "Volcano", icon="volcano")
    ]
    for place, territory in enumerate(content.territories):
        holds = f", {piles[place]} {territory.resource}" if place in piles else ""
        spaces.append(
            Space(
                place_spot(place),
                *hex_centre(territory.hex, HEX_SIZE),
                "hex",
                HEX_SIZE,
                "water" if territory.water else TERRAINS[territory.resource],
                name=territory.name + holds,
                label="" if place in unlabelled else territory.name,
                icon=territory.resource,
                badge=str(piles.get(place) or ""),
            )
        )
    return spaces


def _chart(content: Content) -> list[Card]:
    def card(kind: str) -> Card:
        price = [Fact(resource.title(), count, resource) for resource, count in content.prices[kind].items()]
        return Card(chart_spot(kind), piece_name(kind).capitalize(), kind, facts=price)

    return [Card(chart_spot("cube"), "Victory cube", "cube", CUBE_PRICE), *map(card, PIECES)]


def price_list(content: Content) -> Panel:
    prices = [Fact(piece_name(kind).capitalize(), goods(content.prices[kind]), kind) for kind in PIECES]
    return Panel("Build chart", facts=[*prices, Fact("Cube", "3 different, or any 4", "cube")])


def order_of_loss() -> Panel:
    facts = [
        Fact(piece_name(kind).capitalize(), counted(CARDS_PER_PIECE.get(kind, 0), "card"), kind) for kind in PIECES
    ]
    return Panel("Lost in this order", facts=facts)


def printables(content: Content) -> list[Sheet]:
    deck = [Card(f"card {n}", CARDS[card], card, CARD_TEXTS[card]) for n, card in enumerate(lined_up(content.deck))]
    phases = "Move one space. Zombies attack each longest route. Gather 2 per mercenary. Build, then discard down to 3."
    references = [
        card
        for name in PLAYER_COLOURS
        for card in (
            Card(f"prices {name}", "Build chart", facts=price_list(content).facts),
            Card(f"losses {name}", "Lost in this order", facts=order_of_loss().facts),
            Card(f"phases {name}", "A turn", "order", phases),
        )
    ]
    pieces = [
        Card(
            f"{kind} {name} {n}", piece_name(kind).capitalize() if kind in PIECES else "Turn order", kind, colour=colour
        )
        for name, colour in PLAYER_COLOURS.items()
        for kind, count in (content.supply | {"order": 1}).items()
        for n in range(count)
    ]
    bank = [Card(f"{kind} {n}", kind.title(), kind) for kind in RESOURCES for n in range(PRINTED_RESOURCES)]
    cubes = [Card(f"cube {n}", "Victory", "cube") for n in range(CUBES_PER_PLAYER * len(PLAYER_COLOURS))]
    spaces = _spaces(content, {}, ())
    spaces += [
        Space(f"order {n}", 1.2 * (n - 2), 5.1, "circle", 1, name=f"{ordinal} in turn order", label=ordinal)
        for n, ordinal in enumerate(ORDINALS)
    ]
    return [
        Sheet("The islands", Board(spaces), note="Nothing is built on a resource. Any cup will do as the battle bag."),
        Sheet("Zombie attack deck", cards=deck),
        Sheet("Reference cards", cards=references),
        Sheet("Pieces", counters=pieces),
        Sheet("Resources and victory cubes", counters=[*bank, *cubes], note="Use five victory cubes for each player."),
    ]
