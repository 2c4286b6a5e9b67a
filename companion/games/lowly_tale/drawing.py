"""The Lowly Tale on screen and on paper."""

from collections import Counter
from collections.abc import Sequence

from companion.engine import Board, Card, Fact, Panel, Setting, Sheet, Space, Token, View, counted, hex_centre
from companion.games.lowly_tale.content import BOARD, HOLD_LIMIT, QUESTS_TO_END, Content
from companion.games.lowly_tale.minigames import hex_spot
from companion.games.lowly_tale.state import Sight

SHIP_COLOURS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, goal = setting.content, QUESTS_TO_END[len(setting.names)]
    tokens = [
        Token(f"ship {seat}", f"berth {ship.berth}", "ship", f"{setting.names[seat]}'s ship", seat, size=0.42)
        for seat, ship in enumerate(sight.ships)
    ]
    tokens.append(Token("pirate", hex_spot(sight.pirate), "pirates", "The pirate"))
    if sight.cthulhu:
        tokens.append(Token("cthulhu", hex_spot(sight.cthulhu), "rlyeh", "Cthulhu", size=0.7))

    piles = [Fact("In the deck", sight.deck, "quest"), Fact("Side pile", sight.side, "counter")]
    panels = [Panel("Quests on offer", _quests(content, sight.offer), piles)]
    if sight.in_hand:
        panels.insert(0, Panel("In your hand", _counters(content, sight.in_hand), small=True, private=True))
    if sight.seat is not None:
        panels.append(Panel("Your hold", _counters(content, sight.hold), small=True, private=True))
    for seat, ship in enumerate(sight.ships):
        facts = [
            Fact("Hold", f"{ship.hold} of {HOLD_LIMIT}", "counter"),
            Fact("Quests", f"{len(ship.scored)} of {goal}", "quest"),
        ]
        if ship.owed:
            facts.append(Fact("Action points owed", ship.owed))
        panels.append(Panel("", _quests(content, ship.quests), facts, seat=seat))
    board = Board(_spaces(content, sight.islands, len(sight.ships)), tokens=tokens, backdrop="none", compass=True)
    return View(board, panels, f"{counted(sight.points, 'action point')} left")


def _spaces(content: Content, stocks: Sequence[int], players: int) -> list[Space]:
    spaces = [Space(hex_spot(place), *hex_centre(place), "hex", terrain="water", name="Sea") for place in sorted(BOARD)]
    homes = [number for number, island in enumerate(content.islands) if island.home][:players]
    for number, berth in enumerate(content.berths):
        if not content.is_island(number):
            spaces.append(Space(f"berth {number}", berth.x, berth.y, "point", 0.24, name="Open water"))
            continue
        island, stock = content.islands[number], stocks[number] if stocks else 0
        spaces.append(
            Space(
                f"berth {number}",
                berth.x,
                berth.y,
                "island",
                0.72,
                "grass" if island.home else "sand",
                name=f"{island.name}, {counted(stock, 'counter')}",
                label=island.name,
                icon="home" if island.home else "explore",
                badge=str(stock or ""),
                seat=homes.index(number) if number in homes else None,
            )
        )
    return spaces


def _quests(content: Content, quests: Sequence[int]) -> list[Card]:
    def card(number: int) -> Card:
        quest = content.quests[number]
        wants = [Fact(content.items[item], f"×{n}" if n > 1 else "", item) for item, n in Counter(quest.items).items()]
        return Card(f"quest {number}", quest.patron, facts=wants, badge=str(quest.points))

    return list(map(card, quests))


def _counters(content: Content, counters: Sequence[int]) -> list[Card]:
    shown = {number: content.counters[number] for number in counters}
    return [Card(f"counter {n}", counter.name, counter.item, badge=counter.badge) for n, counter in shown.items()]


def printables(content: Content) -> list[Sheet]:
    ships = [Card(f"ship {name}", f"{name} ship", "ship", colour=colour) for name, colour in SHIP_COLOURS.items()]
    markers = [Card(f"marker {n}", "Counters", "counter", badge=str(count)) for n, count in enumerate(content.markers)]
    monsters = [Card("pirate", "The pirate", "pirates"), Card("cthulhu", "Cthulhu", "rlyeh")]
    directions = "A monster's outer die: 1 north, 2 north-east, 3 south-east, 4 south, 5 south-west, 6 north-west."
    return [
        Sheet("The sea", Board(_spaces(content, (), 0), compass=True), note=directions),
        Sheet("Quests", cards=_quests(content, range(len(content.quests)))),
        Sheet("Item counters", counters=_counters(content, range(len(content.counters)))),
        Sheet("Ships, monsters and number markers", counters=[*ships, *monsters, *markers]),
    ]
