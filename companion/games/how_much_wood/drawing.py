"""How Much Wood on screen and on paper."""

from collections import Counter
from collections.abc import Sequence

from companion.engine import Board, Card, Fact, Link, Panel, Setting, Sheet, Space, Token, View, counted
from companion.games.how_much_wood.content import (
    FULL_STACK,
    ISLANDS_AT_THE_END,
    MOST_CARRIED,
    STACKS_PER_WOOD,
    WILDS,
    Content,
)
from companion.games.how_much_wood.layout import (
    GREAT_ISLAND,
    ISLANDS,
    LODGES,
    LOGS,
    Joins,
    is_log,
    positions,
    spot,
    standard_river,
)
from companion.games.how_much_wood.state import Sight

COLOURS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}

SCAVENGE = "Roll the triple die. Shell below the inner sum: steal at random. Above it: choose. Equal: {}."
CHARTS = {
    "log-rolling": (
        "Log Rolling",
        "Both coins off the neutral one: turn it over. One off: put a wood aside, or with none, make an agility check.",
    ),
    "thump-off": (
        "Thump Off",
        "Lower shell: lose a wood and the turn. Higher shell: inner higher, a wild; lower, a wood; over double, both.",
    ),
}


def stack_spot(number: int) -> str:
    return f"stack {number}"


def wood_spot(place: int, wood: str) -> str:
    return f"face up {place} {wood}"


def space_name(content: Content, names: Sequence[str], space: int) -> str:
    if is_log(space):
        return f"the log to {space_name(content, names, space - LOGS)}"
    if space in LODGES:
        return f"{names[LODGES.index(space)]}'s lodge"
    return "Great Beaver Island" if space == GREAT_ISLAND else content.islands[ISLANDS.index(space)]


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, names, out = setting.content, setting.names, positions(sight.joins)
    tokens = [
        Token(
            stack_spot(number),
            spot(stack.island),
            stack.wood or "stack",
            f"A stack of {stack.left} {stack.wood or 'face-down wood'}",
            badge=str(stack.left),
            size=0.7,
        )
        for number, stack in enumerate(sight.stacks)
        if stack.left and stack.island in out
    ]
    tokens += [
        Token(wood_spot(place, wood), spot(place), wood, f"{count} {wood}, face up", badge=str(count), size=0.6)
        for place in (GREAT_ISLAND, *ISLANDS)
        for wood, count in sorted(Counter(sight.face_up[place]).items())
    ]
    tokens += [
        Token(f"beaver {seat}", spot(b.space), "beaver", names[seat], seat, badge=str(len(b.carried) or ""), size=0.9)
        for seat, b in enumerate(sight.beavers)
        if b.space in out
    ]
    board = Board(_spaces(content, names, sight.joins), _logs(sight.joins), tokens, "water")
    if any(beaver.wish_list is None for beaver in sight.beavers):
        return View(board, headline="Building the river")
    stocks = [
        Fact("Islands with wood", f"{sight.stocked} (ends at {ISLANDS_AT_THE_END})", "stack"),
        Fact("Wilds to win", sight.wilds, "wild"),
    ]
    panels = [Panel("The river", facts=stocks), *(_lodge(content, sight, seat) for seat in range(len(names)))]
    return View(board, panels, f"{counted(sight.actions, 'action')} left" if sight.actions else "")


def _lodge(content: Content, sight: Sight, seat: int) -> Panel:
    beaver, stored = sight.beavers[seat], Counter(sight.face_up[LODGES[seat]])
    assert beaver.wish_list is not None
    cards = [
        Card(
            wood_spot(LODGES[seat], wood),
            f"{wood.capitalize()}, {counted(value, 'pt')}",
            wood,
            badge=f"×{stored[wood]}" if wood in stored else "",
        )
        for wood, value in content.values(beaver.wish_list).items()
    ]
    facts = [Fact("Carrying", f"{len(beaver.carried)} of {MOST_CARRIED}")]
    facts += [Fact(wood.capitalize(), icon=wood) for wood in beaver.carried]
    if beaver.wilds:
        facts.append(Fact("Wilds", beaver.wilds, "wild"))
    return Panel("List and lodge", cards, facts, small=True, seat=seat)


def _spaces(content: Content, names: Sequence[str], joins: Joins) -> list[Space]:
    spaces = []
    for space, (x, y) in positions(joins).items():
        name = space_name(content, names, space)
        if is_log(space):
            spaces.append(Space(spot(space), x, y, "point", 0.6, name=name[0].upper() + name[1:]))
        elif space in LODGES:
            owner = LODGES.index(space)
            spaces.append(Space(spot(space), x, y, "circle", 1.5, "wood", name, names[owner], "lodge", seat=owner))
        elif space == GREAT_ISLAND:
            spaces.append(Space(spot(space), x, y, "island", 2.3, "forest", name, "Great Beaver", "thump-off"))
        else:
            spaces.append(Space(spot(space), x, y, "island", 1.8, "grass", name, name))
    return spaces


def _logs(joins: Joins) -> list[Link]:
    return [Link(spot(parent), spot(place), "log") for place, parent in enumerate(joins) if parent is not None]


def charts(*, equal_steals: bool = False, rob_the_rich: bool = False) -> list[Card]:
    where = "Only in a lodge with more wood than you. " if rob_the_rich else ""
    every = {
        "scavenge": ("Scavenge", where + SCAVENGE.format("at random too" if equal_steals else "nothing")),
        **CHARTS,
    }
    return [Card(f"chart {minigame}", title, minigame, text) for minigame, (title, text) in every.items()]


def printables(content: Content) -> list[Sheet]:
    joins = standard_river(len(COLOURS))
    river = Board(_spaces(content, list(COLOURS), joins), _logs(joins), backdrop="water")
    places = [Card("great island", "Great Beaver Island", "thump-off")]
    places += [Card(f"island {name}", name, "island") for name in content.islands]
    places += [Card(f"lodge {name}", f"{name} lodge", "lodge", colour=colour) for name, colour in COLOURS.items()]
    logs = [Card(f"log {n}", "Log", "wood") for n in (*ISLANDS, *LODGES)]
    lists = [
        Card(f"list {n}", "Wish list", facts=[Fact(w.capitalize(), v, w) for w, v in content.values(n).items()])
        for n in range(len(content.lists))
    ]
    each = range(STACKS_PER_WOOD * FULL_STACK)
    wood = [Card(f"{kind} {n}", kind.capitalize(), kind) for kind in content.woods for n in each]
    pieces = [Card(f"beaver {name}", name, "beaver", colour=colour) for name, colour in COLOURS.items()]
    pieces += [Card(f"wild {n}", "Wild", "wild") for n in range(WILDS)]
    pieces += [
        Card(f"coin {name} {side}", f"{name}: {side}", side, colour=colour)
        for name, colour in {**COLOURS, "Neutral": "#555c66"}.items()
        for side in ("left", "right")
    ]
    agility = "Stay on if the shell is below the inner sum. On a slippery log, it must beat each inner die."
    actions = "Two of: walk 2 spaces (3 wood), swim (1 wood), pick up one, drop any, scavenge, Thump Off."
    extras = [Card("agility", "Agility check", "log-rolling", agility), Card("actions", "Your turn", "beaver", actions)]
    return [
        Sheet("The standard river", river, note="Lay out the islands and logs like this, or as you please."),
        Sheet("Islands and lodges", cards=places),
        Sheet("Lists and charts", cards=[*lists, *charts(), *extras]),
        Sheet("Wood", counters=wood, note="Stack five of one variety, face down, and shuffle the stacks."),
        Sheet(
            "Logs, beavers, wilds and coins",
            counters=logs + pieces,
            note="Glue each coin's left and right back to back.",
        ),
    ]
