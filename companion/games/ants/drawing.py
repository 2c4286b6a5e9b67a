"""The Ants on screen and on paper."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from companion.engine import Board, Card, Fact, Link, Panel, Setting, Sheet, Space, Token, View, listed
from companion.games.ants.army import CASTES, HATS, SQUAD_LIMIT, size, speed, strength
from companion.games.ants.challenge import challenge_card
from companion.games.ants.content import Content, ShoppingList, colony_links, colony_of, path_of
from companion.games.ants.ending import score
from companion.games.ants.goods import weights
from companion.games.ants.state import Sight, Squad

ARMY_COLOURS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}
TRAIL = "#7a5226"
ROLLS = [
    Fact("Challenge", "add the outer dice", "challenge"),
    Fact("Each bonus ant", "half of a lowest inner die", "warrior"),
    Fact("Battle", "outer minus inner", "battle"),
    Fact("Colony", "highest outer die", "colony"),
]


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, names = setting.content, setting.names
    spaces, links = _archipelago(content, sight.stocks)
    tokens, panels = [], []
    if sight.seat in sight.lists:
        wants, home = sight.lists[sight.seat], sight.colonies[sight.seat].home
        title = f"Your shopping list: {score(wants, home).total} points so far"
        panels.append(Panel(title, facts=_list_facts(content, wants, home), private=True))
    for seat, colony in enumerate(sight.colonies):
        if not colony.gate:
            continue
        spaces += _colony_tile(content, colony.gate, names[seat], seat)
        links += [Link(*link, colour=TRAIL) for link in colony_links(colony.gate)]
        to_act = sight.to_act if seat == sight.active else []
        tokens += [_token(names[seat], seat, squad, to_act[:1] == [squad.hat]) for squad in colony.squads]
        facts = [Fact(f"{content.islands[name].resource} at home", n, name) for name, n in colony.home.items() if n]
        facts += [Fact(f"Owes {names[creditor]}", count) for creditor, count in Counter(colony.debts).items()]
        panels.append(Panel("", [_squad_card(content, seat, s, to_act) for s in colony.squads], facts, seat=seat))
    for seat, wants in sight.lists.items():
        if seat != sight.seat:
            panels.append(
                Panel("Shopping list", facts=_list_facts(content, wants, sight.colonies[seat].home), seat=seat)
            )
    heft = [Fact(island.resource, island.weight, name) for name, island in content.islands.items()]
    panels.append(Panel("What each weighs", facts=heft))
    headline = f"Yet to act: {listed([f'{hat}s' for hat in sight.to_act])}" if sight.to_act else ""
    return View(Board(spaces, links, tokens, "water"), panels, headline)


def _archipelago(content: Content, stocks: Mapping[str, int]) -> tuple[list[Space], list[Link]]:
    spaces = [
        Space(place, *content.points[place], size=0.72, terrain="wood", name=content.place_names[place])
        for route in content.routes
        for place in route[1:3]
    ]
    for name, island in content.islands.items():
        stock, is_rare = stocks.get(name), name in content.rare
        left = "" if stock is None else f", {stock} left"
        spaces.append(
            Space(
                name,
                *island.at,
                "island",
                1.75,
                "rock" if stock == 0 else "sand" if is_rare else "grass",
                name=f"{island.name}: {'rare ' if is_rare else ''}{name}, weight {island.weight}{left}",
                label=island.name,
                icon=name,
                badge=str(island.weight if stock is None else stock),
            )
        )
    return spaces, [Link(*link, colour=TRAIL) for link in content.links]


def _colony_tile(content: Content, gate: str, owner: str, seat: int | None) -> list[Space]:
    path, colony = path_of(gate), colony_of(gate)
    return [
        Space(path, *content.points[path], size=0.72, terrain="wood", name=f"{owner}'s path", seat=seat),
        Space(colony, *content.points[colony], "circle", 1.6, "sand", f"{owner}'s colony", owner, "colony", seat=seat),
    ]


def _token(owner: str, seat: int, squad: Squad, is_acting: bool) -> Token:
    name, count = f"{owner}'s {squad.hat}s", str(size(squad.ants))
    return Token(f"squad {seat} {squad.hat}", squad.place, squad.hat, name, seat, None, count, 1 if is_acting else 0.75)


def _squad_card(content: Content, seat: int, squad: Squad, to_act: list[str]) -> Card:
    facts = [Fact(f"{caste.title()}s", count, caste) for caste, count in squad.ants.items() if count]
    facts += [Fact(content.islands[name].resource, count, name) for name, count in Counter(squad.load).items()]
    weight = sum(weights(content, squad.load))
    load = f"load {len(squad.load)}/{size(squad.ants)}, weight {weight}/{strength(squad.ants)}"
    text = f"Speed {speed(squad.ants)}, {load}."
    if size(squad.waiting):
        text += f" {size(squad.waiting)} at home."
    badge = "▶" if to_act[:1] == [squad.hat] else ""
    return Card(f"card {seat} {squad.hat}", f"{squad.hat.title()}s", squad.hat, text, facts, badge)


def _list_facts(content: Content, wants: ShoppingList, home: Mapping[str, int]) -> list[Fact]:
    facts = []
    for name, want in wants.items():
        count = home.get(name, 0)
        standing = f"{count} ✓" if count >= want.need else f"{count} of {want.need}, or lose {want.penalty}"
        facts.append(Fact(f"{content.islands[name].resource}, {want.value} each", standing, name))
    return facts


def _list_card(content: Content, number: int) -> Card:
    facts = [
        Fact(f"{content.islands[name].resource} {want.value}", f"under {want.need}: lose {want.penalty}", name)
        for name, want in content.lists[number].items()
    ]
    return Card(f"list {number}", f"Shopping list {number + 1}", facts=facts)


def printables(content: Content) -> list[Sheet]:
    spaces, links = _archipelago(content, {})
    for gate in content.common:
        spaces += _colony_tile(content, gate, "Colony", None)
        links += [Link(*link, "dashed", TRAIL) for link in colony_links(gate)]
    challenges = [
        replace(challenge_card(f"{name} {number}", card, island), icon=name)
        for name, island in content.islands.items()
        for number, card in enumerate(island.cards)
    ]
    resources = [
        Card(f"{name} counter {number}", island.resource, name, badge=str(island.weight))
        for name, island in content.islands.items()
        for number in range(island.counters)
    ]
    charts = [
        Card(
            name,
            name.title(),
            name,
            facts=[Fact("Strength", c.strength), Fact("Speed", c.speed), Fact("Bonus", c.bonus or "none")],
        )
        for name, c in CASTES.items()
    ]
    charts.append(Card("rolls", "The dice", facts=ROLLS))
    return [
        Sheet(
            "The Rubbish Archipelago",
            Board(spaces, links, backdrop="water"),
            note="An island's number is what its resource weighs. Claim a colony with its counter.",
        ),
        Sheet("Challenge cards", cards=challenges),
        Sheet("Shopping lists", cards=[_list_card(content, number) for number in range(len(content.lists))]),
        Sheet("Ant cards", cards=charts),
        Sheet("Resources", counters=resources, note="The number is the weight. A short game uses half of each."),
        Sheet(
            "Armies", counters=_armies(), note="Move one hat on the board for each squad, and keep its ants beside you."
        ),
    ]


def _armies() -> list[Card]:
    pieces = {"colony": 1} | {name: caste.count for name, caste in CASTES.items()} | dict.fromkeys(HATS, SQUAD_LIMIT)
    return [
        Card(f"{army} {piece} {number}", piece.title(), piece, colour=colour)
        for army, colour in ARMY_COLOURS.items()
        for piece, count in pieces.items()
        for number in range(count)
    ]
