"""The Scavenge Hunt on screen and on paper."""

from dataclasses import replace

from companion.engine import Board, Card, Fact, Panel, Setting, Sheet, Space, Token, View, counted
from companion.games.scavenge_hunt.content import (
    LIST_SIZES,
    NATIVES,
    PINK_STEVE,
    PLACES,
    SIDE,
    TIDE_AFTER,
    Content,
    Tile,
    tile_spot,
)
from companion.games.scavenge_hunt.minigames import track
from companion.games.scavenge_hunt.state import SeenIsland, Sight

TILE_RULES = {
    PINK_STEVE: "Each visitor rolls. A 1 on either die sends them back to their last tile.",
    NATIVES: "The item here can be had only in exchange for another.",
}
PAWNS = {
    "Red": "#c8372d",
    "Blue": "#2563b8",
    "Yellow": "#d99a06",
    "Purple": "#7b46a8",
    "Green": "#2e8b47",
    "Grey": "#59626e",
}
ROLLS = [
    Fact("Race", "run outer + inner", "race"),
    Fact("Shouting", "outer = words, inner = letters", "shouting"),
    Fact("Pink Steve", "any 1 sends you back", "pink-steve"),
    Fact("Cannon", "5 or 6 hits, 1 or 2 spoils it", "cannon"),
]
_TILE_SIZE, _PITCH = 1.5, 1.62


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, names = setting.content, setting.names
    tokens = [_item_token(content, place, island) for place, island in enumerate(sight.islands) if island.colour]
    tokens += [
        Token(f"pirate {seat}", tile_spot(pirate.place), "pirate", names[seat], seat, size=0.6)
        for seat, pirate in enumerate(sight.pirates)
        if pirate.place is not None
    ]
    board = Board([_space(content, sight, place) for place in PLACES], tokens=tokens, backdrop="none", compass=True)
    if not sight.islands:
        return View(board, headline="Choose where to start")
    size = LIST_SIZES[len(names)]
    panels = _own_panels(setting, sight)
    for seat, pirate in enumerate(sight.pirates):
        facts = [Fact("Items", f"{pirate.holds} of {size}", "chest")]
        if pirate.spoiled_cannon:
            facts.append(Fact("Cannon", "spoiled", "cannon"))
        known = [] if seat == sight.seat else [_item_card(content, item, "held") for item in pirate.held]
        if seat != sight.seat:
            missing = [item for item in pirate.wanted if item not in pirate.held]
            facts += [Fact(content.items[item].name, "not found", item) for item in missing]
        panels.append(Panel("", known, facts, small=True, seat=seat))
    return View(board, panels, tide_warning(setting, sight.still_turns) or f"Find the {size} items on your list")


def tide_warning(setting: Setting[Content], still_turns: int) -> str:
    if setting.options["no_tide"] or still_turns < TIDE_AFTER // 2:
        return ""
    return f"The tide comes in {counted(max(1, TIDE_AFTER - still_turns), 'turn')}, unless an item moves"


def _space(content: Content, sight: Sight, place: int) -> Space:
    row, column = divmod(place, SIDE)
    name = f"Row {row + 1}, column {column + 1}"
    back = Space(tile_spot(place), column * _PITCH, row * _PITCH, "square", _TILE_SIZE, "wood", name)
    if not sight.islands:
        return back
    tile = content.tiles[sight.islands[place].tile]
    return replace(
        back,
        terrain="grass" if tile.special else "sand",
        name=f"{tile.name}. {_contest(tile)}. {TILE_RULES.get(tile.special or '', '')}".strip(),
        label=tile.name,
        icon=tile.special or _contest_icon(tile),
        badge=str(tile.track or "Arr"),
        border=content.colours[tile.colour].ink,
    )


def _contest(tile: Tile) -> str:
    return f"Race to {tile.track}" if tile.track else "Shouting"


def _contest_icon(tile: Tile) -> str:
    return "race" if tile.track else "shouting"


def _item_token(content: Content, place: int, island: SeenIsland) -> Token:
    assert island.colour is not None
    colour = content.colours[island.colour]
    name = content.items[island.item].name if island.item else f"A {island.colour} item, face down"
    return Token(f"item {place}", tile_spot(place), island.item or colour.back, name, colour=colour.ink, size=0.56)


def _item_card(content: Content, name: str, pile: str, badge: str = "") -> Card:
    item = content.items[name]
    return Card(f"{pile} {name}", item.name, name, item.power, badge=badge, colour=content.colours[item.colour].ink)


def _own_panels(setting: Setting[Content], sight: Sight) -> list[Panel]:
    if sight.seat is None:
        return []
    content, me = setting.content, sight.pirates[sight.seat]
    wanted = [_item_card(content, item, "list", "✓" if item in me.held else "") for item in me.wanted]
    found = sum(item in me.held for item in me.wanted)
    panels = [Panel(f"Your list: {found} of {len(wanted)} found", wanted, small=True, private=True)]
    if me.held:
        panels.append(Panel("You hold", [_item_card(content, item, "held") for item in me.held], private=True))
    if sight.spied:
        other, items = sight.spied
        cards = [_item_card(content, item, "spied") for item in items]
        panels.append(Panel(f"When you looked, {setting.names[other]} held", cards, small=True, private=True))
    return panels


def printables(content: Content) -> list[Sheet]:
    tiles = [
        Card(
            f"tile {number}",
            tile.name,
            tile.special or _contest_icon(tile),
            TILE_RULES.get(tile.special or "", ""),
            [Fact(_contest(tile), icon=_contest_icon(tile)), Fact(f"{tile.colour.title()} border")],
            colour=content.colours[tile.colour].ink,
        )
        for number, tile in enumerate(content.tiles)
    ]
    items = [_item_card(content, item, "item") for item in content.items]
    backs = []
    for name, item in content.items.items():
        colour = content.colours[item.colour]
        backs.append(Card(f"back {name}", f"{item.colour.title()} item", colour.back, colour=colour.ink))
    lists = [
        replace(_item_card(content, item, f"list {number}", "List"), text="Bill wants this back.")
        for number, item in enumerate(content.list_cards)
    ]
    compasses = [
        Card(f"compass {name}", "Compass", "compass", "Lay it face down, pointing your way.", colour=ink)
        for name, ink in PAWNS.items()
    ]
    order = "Telescope, move, Pink Steve, Cannon, contests, pick-ups. Then see whether a list is complete."
    pawns = [Card(f"pawn {name}", f"{name} pirate", "pirate", colour=ink) for name, ink in PAWNS.items()]
    longest = max(tile.track or 0 for tile in content.tiles)
    return [
        Sheet("Island tiles", cards=tiles, note="Shuffle them face down into a square of 4 by 4."),
        Sheet("Items", cards=items),
        Sheet("Item backs", cards=backs, note="Paste one behind each item of its colour."),
        Sheet("List cards", cards=lists),
        Sheet("Compasses and chart", cards=[*compasses, Card("chart", "A turn", text=order, facts=ROLLS)]),
        Sheet("Pirates", counters=pawns),
        Sheet(
            "Race track", track(longest, in_a_row=4), note="The finish line is the circle whose number is on the tile."
        ),
    ]
