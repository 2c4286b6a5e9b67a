"""Antiquarium on screen and on paper."""

from collections.abc import Iterable
from dataclasses import replace

from companion.engine import Board, Card, Fact, Link, Panel, Setting, Sheet, Space, Terrain, Token, View, counted
from companion.games.antiquarium.content import Content
from companion.games.antiquarium.scoring import score_chips
from companion.games.antiquarium.seabed import Cell, around, shore, spot
from companion.games.antiquarium.state import SeenStack, Sight, is_hazard, is_spent

PAWNS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}
COLOURS = {"artifact": "#b07d10", "lore": "#2f7d6d", "hazard": "#b3261e"}
SPACERS = 20
SMALLEST_MAP = ((-2, -1), (3, 2))
"""Unseen corners, so that the first few chips do not fill the screen."""


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, panels = setting.content, []
    if sight.looking:
        panels.append(Panel("You find", _chips(content, sight.looking), small=True, private=True))
    if sight.seat is not None and not sight.over:
        own = sight.explorers[sight.seat]
        points = Fact("Your score so far", score_chips(setting, own.hand + own.recovered).total or 0, "score")
        panels.append(Panel("Your hand", _chips(content, sorted(own.hand)), [points], small=True, private=True))
    for seat, explorer in enumerate(sight.explorers):
        shown = explorer.recovered + (sorted(explorer.hand) if sight.over else [])
        facts = [Fact("In hand", explorer.hand_size, "back")]
        panels.append(Panel("", _chips(content, shown), facts, small=True, seat=seat))
    unspent = sum(not is_spent(content, stack.height, stack.showing) for stack in sight.stacks.values())
    headline = f"{counted(sight.supply, 'chip')} in the supply, {counted(unspent, 'stack')} to search"
    return View(_board(setting, sight), panels, headline)


def _board(setting: Setting[Content], sight: Sight) -> Board:
    spaces = [_stack(setting.content, cell, stack) for cell, stack in sight.stacks.items()]
    spaces += [Space(spot(cell), *cell, size=0.42, terrain="water", name="Spacer") for cell in sight.spacers]
    cells = {*sight.stacks, *sight.spacers}
    if sight.dropping:
        spaces += [Space(spot(cell), *cell, "point", 0.5, name="Empty seabed") for cell in shore(cells)]
    clear_of_compass = (max(x for x, _ in cells) + 1.5, 0)
    spaces += [Space(f"margin {n}", *at, "point", 0.1) for n, at in enumerate((*SMALLEST_MAP, clear_of_compass))]
    spaces = [replace(space, name=f"{space.name}, {_where(space)}") if space.name else space for space in spaces]
    links = [Link(spot(a), spot(b)) for a in sorted(cells) for b in around(a) if a < b and b in cells]
    tokens = [
        Token(f"pawn {seat}", spot(explorer.cell), "merfolk", setting.names[seat], seat, size=0.55)
        for seat, explorer in enumerate(sight.explorers)
    ]
    return Board(spaces, links, tokens, compass=True)


def _where(space: Space) -> str:
    """The seabed has no landmarks that last, so a place is told from where the first stack was laid."""
    ways = ((space.y, "north", "south"), (space.x, "west", "east"))
    steps = [f"{abs(far):g} {before if far < 0 else after}" for far, before, after in ways if far]
    return f"{' and '.join(steps)} of the centre" if steps else "at the centre"


def _stack(content: Content, cell: Cell, stack: SeenStack) -> Space:
    if stack.height == 1:
        return Space(spot(cell), *cell, size=0.72, terrain="rock", name="A lone chip: nothing to search")
    name, icon, border = f"A stack of {stack.height}", "back", None
    if stack.showing is not None:
        chip = content.chips[stack.showing]
        name, icon, border = f"{name}, with {chip.name} on top", chip.icon, COLOURS[chip.kind]
    terrain: Terrain = "lava" if is_hazard(content, stack.showing) else "sand"
    return Space(spot(cell), *cell, "circle", 0.92, terrain, name, icon=icon, badge=str(stack.height), border=border)


def _chips(content: Content, numbers: Iterable[int]) -> list[Card]:
    chips = {number: content.chips[number] for number in numbers}
    return [Card(f"chip {n}", chip.name, chip.icon, colour=COLOURS[chip.kind]) for n, chip in chips.items()]


CHARTS = {
    "merfolk": ("Your turn", "Swim 0 to 3 spaces; a face-up hazard stops you. Then scout, search or recover."),
    "scout": ("Scout", "From a chip, roll. Toward each die, lay a spacer and a stack that high, if both fit."),
    "search": ("Search", "See the top two chips, never the bottom one. Take one; put the other back face up."),
    "lore": ("Recover", "Lay an artifact and its lore face up, safe from hazards."),
    "shark": ("Shark", "Offer a chip face down. If its class is guessed, you lose it. If not, take the shark."),
    "octopus": ("Octopus", "A chip is drawn blind. An artifact: lay any chip by the board. If not, take the octopus."),
    "score": ("Score", "1 for each artifact, and 1 for each lore whose artifact you have."),
}


def printables(content: Content) -> list[Sheet]:
    pawns = [Card(f"pawn {name}", f"{name} merfolk", "merfolk", colour=colour) for name, colour in PAWNS.items()]
    spacers = [Card(f"spacer {number}", "Spacer", "spacer") for number in range(SPACERS)]
    charts = [Card(f"chart {icon}", title, icon, text) for icon, (title, text) in CHARTS.items()]
    return [
        Sheet(
            "Discovery chips",
            counters=_chips(content, range(len(content.chips))),
            note="The chips make the board as you play. Glue them to card, so that nothing shows through the back.",
        ),
        Sheet(
            "Pawns and spacers",
            counters=[*pawns, *spacers, Card("north", "North", "north")],
            note="If the spacers run out, use coins.",
        ),
        Sheet("Reference cards", cards=charts),
    ]
