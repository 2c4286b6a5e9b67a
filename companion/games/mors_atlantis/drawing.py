"""Mors Atlantis on screen and on paper."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from companion.engine import (
    HEX_DIRECTIONS,
    Board,
    Card,
    Fact,
    Panel,
    Setting,
    Sheet,
    Space,
    Terrain,
    Token,
    View,
    hex_centre,
)
from companion.games.mors_atlantis.content import (
    BLACK,
    BLANK,
    CUPS,
    ELEMENTS,
    GODS,
    ISLANDS,
    MAJOR,
    RING,
    SOLDIERS,
    Content,
    Ring,
    Spell,
    in_words,
)
from companion.games.mors_atlantis.ending import nemesis_deck
from companion.games.mors_atlantis.forces import Force
from companion.games.mors_atlantis.state import SeenPlayer, Sight
from companion.games.mors_atlantis.turn import ICONS

COLOURS = {"earth": "#5d8a34", "water": "#2673c2", "fire": "#d2452a", "air": "#c9a227", BLACK: "#20262e"}
GROUNDS: tuple[Terrain, ...] = ("grass", "water", "lava", "sand")
ARMIES = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}
CENTRES = ((-2.6, -1.7), (2.6, -1.7), (2.6, 1.7), (-2.6, 1.7), (0.0, -0.2))
HEX = 1.1


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, panels = setting.content, []
    if sight.peeking:
        panels.append(Panel("The oracle shows you", _cards(content, sight.peeking), private=True))
    if sight.hand:
        panels.append(Panel("Your hand: weaving costs double", _cards(content, sight.hand), private=True))
    gods = [Card(f"god {card}", card, card.lower()) for card in sight.turned if card in GODS]
    doom = [Fact("Gods awake", f"{len(gods)} of {len(GODS)}", "nemesis"), Fact("Cards left", sight.nemesis)]
    panels.append(Panel("Nemesis", gods, doom, small=True))
    panels.append(Panel("The bank", facts=[*_purse(sight.bank), Fact("Magic deck", sight.deck, "magic")]))
    panels += [Panel("", facts=_facts(content, player), seat=seat) for seat, player in enumerate(sight.players)]
    headline = f"Turn {sight.turn}: {sight.phase.lower()}. {setting.names[sight.first]} starts"
    return View(_board(setting, sight), panels, headline)


def _purse(elements: Mapping[str, int]) -> list[Fact]:
    return [Fact(element.capitalize(), amount, element) for element, amount in elements.items()]


def _facts(content: Content, player: SeenPlayer) -> list[Fact]:
    facts = [*_purse(player.elements), Fact("Soldiers", f"{player.soldiers} of {SOLDIERS}", "soldier")]
    facts.append(Fact("Cards", player.cards, "magic"))
    if player.attack:
        facts.append(Fact("Attack", f"{player.attack:+}", "attack"))
    if player.defence:
        facts.append(Fact("Defence", f"{player.defence:+}", "defense"))
    for spell in [content.cards[card] for card in player.ring if card is not None]:
        if spell.monster:
            facts.append(Fact(spell.name, f"{spell.monster.missile}/{spell.monster.melee}", "monster"))
        elif spell.permanent and spell.permanent.kind not in ("attack", "defence"):
            facts.append(Fact(spell.permanent_words.capitalize(), icon=_icon(spell)))
    return facts


def _board(setting: Setting[Content], sight: Sight) -> Board:
    content, spaces, tokens = setting.content, [], []
    for island, (x, y) in enumerate(CENTRES):
        here = f"island {island}"
        if island in sight.guardians:
            spaces.append(_wild_island(island, x, y))
            guardian = content.cards[sight.guardians[island]].creature
            name = f"{guardian.name}: {guardian.missile} missile and {guardian.melee} melee dice"
            tokens.append(
                Token(
                    f"guardian {island}", here, "monster", name, badge=f"{guardian.missile}/{guardian.melee}", size=0.85
                )
            )
            continue
        player = sight.players[island]
        spaces += _home_island(content, island, player.ring, x, y, island)
        for place, (cup, label) in enumerate(CUPS.items()):
            force, where = player.cups.get(cup, Force()), (x * 0.92 + 0.8 * (place - 2), y * 2.1)
            name, badge = f"{setting.names[island]}'s {label}{f': {force}' if player.cups else ''}", _count(force)
            spaces.append(
                Space(f"{cup} of {island}", *where, size=0.62, name=name, icon=ICONS[cup], badge=badge, seat=island)
            )
    for fleet in sight.fleets:
        if fleet.force.units:
            name = f"{setting.names[fleet.seat]}'s boat, with {fleet.force}"
            harbour, badge = f"harbour {fleet.island}", _count(fleet.force)
            tokens.append(
                Token(f"fleet {fleet.seat} {fleet.island}", harbour, "boat", name, fleet.seat, badge=badge, size=0.6)
            )
    harbours = [(x * 0.24, y * 1.45) for x, y in CENTRES[:MAJOR]] + [(0.0, 1.35)]
    spaces += [Space(f"harbour {island}", x, y, "point", 1.25) for island, (x, y) in enumerate(harbours)]
    return Board(spaces, tokens=tokens)


def _count(force: Force) -> str:
    """3+H+M is three soldiers, the Hero and a monster."""
    units = [str(force.soldiers or ""), "H" if force.hero else "", *("M" for _ in force.monsters)]
    return "+".join(filter(None, units))


def _wild_island(island: int, x: float, y: float) -> Space:
    name = ISLANDS[island]
    if island == MAJOR:
        return Space(f"island {island}", x, y, "island", 2.0, "sand", f"{name}: any 3 elements", name, "major")
    return Space(f"island {island}", x, y, "island", 1.8, GROUNDS[island], name, name, ELEMENTS[island])


def _home_island(content: Content, island: int, ring: Ring, x: float, y: float, seat: int | None) -> list[Space]:
    """The island, its six edges, and a dot wherever a woven spell's border still awaits a neighbour."""
    element, name = ELEMENTS[island], ISLANDS[island]
    spaces = [Space(f"island {island}", x, y, "hex", HEX, GROUNDS[island], name, name, element, seat=seat)]
    centres = [(x + dx, y + dy) for dx, dy in (hex_centre(way, HEX) for way in HEX_DIRECTIONS)]
    dots = []
    for edge, card in enumerate(ring):
        here, needs = f"edge {island} {edge}", content.edges[element][edge]
        if card is None:
            name = f"Needs an inner border of {needs}"
            spaces.append(
                Space(here, *centres[edge], "hex", HEX * 0.52, "night", name, icon=needs, border=COLOURS[needs])
            )
            continue
        spell = content.cards[card]
        name, border = f"{spell.name}: {spell.permanent_words}", COLOURS[spell.borders[1]]
        spaces.append(Space(here, *centres[edge], "hex", HEX, "paper", name, icon=_icon(spell), border=border))
        for other, colour in (((edge - 1) % RING, spell.borders[0]), ((edge + 1) % RING, spell.borders[2])):
            if ring[other] is None:
                dot_x, dot_y = ((a + b) / 2 for a, b in zip(centres[edge], centres[other], strict=True))
                dots.append(Space(f"{here} {other}", dot_x, dot_y, size=0.32, name=f"A {colour} border", icon=colour))
    return spaces + dots


def _icon(spell: Spell) -> str:
    if spell.permanent is None:
        return "monster"
    if spell.is_black:
        return "nemesis"
    icons = {"gain": spell.permanent.element, "recruit": "soldier", "peek": "temple", "defence": "defense"}
    return icons.get(spell.permanent.kind, spell.permanent.kind)


def _cards(content: Content, numbers: Iterable[int]) -> list[Card]:
    def card(number: int) -> Card:
        spell = content.cards[number]
        text = f"Cost: {in_words(spell.price)}. Once: {spell.instant_words}. Woven: {spell.permanent_words}."
        if spell.monster:
            text = f"{spell.monster.missile} missile, {spell.monster.melee} melee. {text}"
        borders = [
            Fact(side, icon=colour) for side, colour in zip(("Left", "Inner", "Right"), spell.borders, strict=True)
        ]
        return Card(f"card {number}", spell.name, _icon(spell), text, borders, colour=COLOURS[spell.borders[1]])

    return list(map(card, numbers))


CHARTS = {
    "major": ("A turn", "Produce, trade, assign in secret, reveal. Worship, train, place boats, cast and fight."),
    "temple": ("At home", "Temple: 1, 3 or 6 see 1, 2 or 3 cards; keep one. Coliseum: 1 recruit each. A Hero is 3."),
    "naval": ("At sea", "1 die a soldier, 6 a Hero, 6 at most. Count the outer die clockwise, from yourself."),
    "boat": ("Sea defence", "Re-roll returned dice once, or add them to your d6. If beaten, lose a unit a die."),
    "raid": ("A raid", "1 die a raider, 2 a defender, 6 a Hero. Split them: missile, melee, defence."),
    "melee": (
        "Raid dice",
        "Missile: the gap. Melee: the inner. Defence: the inner and a d6. If beaten, lose a unit a die.",
    ),
    "convert": ("Loot", "Any 1 from the owner, and the island's own from the bank. Atlantis Major: any 3."),
    "magic": ("Magic", "Weave for double the cost, matching borders. Black turns a Nemesis card. Six spells win."),
}


def charts() -> list[Card]:
    return [Card(f"chart {icon}", title, icon, text) for icon, (title, text) in CHARTS.items()]


def printables(content: Content) -> list[Sheet]:
    note = "Match a woven card's inner border to its edge. Left and right are as seen from the island."
    sheets = [
        Sheet(ISLANDS[island], Board(_home_island(content, island, [None] * RING, 0, 0, None)), note=note)
        for island in range(MAJOR)
    ]
    # A printed card has room for its words or for a picture.
    magic = [replace(card, icon=None) for card in _cards(content, range(len(content.cards)))]
    nemesis = [
        Card(f"nemesis {n}", name, None if name == BLANK else name.lower(), "Nemesis deck")
        for n, name in enumerate(nemesis_deck(len(ELEMENTS)))
    ]
    chips = [Card(f"{e} {n}", e.capitalize(), e) for e in ELEMENTS for n in range(content.chips_per_element)]
    units = [
        Card(f"{army} {n}", unit.capitalize(), unit, colour=colour)
        for army, colour in ARMIES.items()
        for n, unit in enumerate(["hero", *["soldier"] * SOLDIERS])
    ]
    cups = [
        Card(f"{army} {cup}", label, ICONS[cup], colour=colour)
        for army, colour in ARMIES.items()
        for cup, label in CUPS.items()
    ]
    return [
        *sheets,
        Sheet(ISLANDS[MAJOR], Board([_wild_island(MAJOR, 0, 0)])),
        Sheet("Magic deck", cards=magic, note="Weaving a card costs double."),
        Sheet("Nemesis deck", cards=nemesis, note="Use the three gods, and two blanks for each player."),
        Sheet("Elements", counters=chips),
        Sheet("Armies", counters=units),
        Sheet("Cup labels", counters=cups, note="Stick each on a cup. A book stood on end makes a screen."),
        Sheet("Reference cards", cards=charts()),
    ]
