"""The Secret Society on screen and on paper."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from companion.engine import Board, Card, Fact, Link, Panel, Setting, Sheet, Space, Token, View, counted
from companion.games.secret_society.content import COPIES, MOST_PARTS, Celebrity, Content, Path
from companion.games.secret_society.state import Sight
from companion.games.secret_society.wiki_tiki import paper_grid

PAWN_COLOURS = {"Blue": "#2563b8", "Green": "#2b8a4a", "Yellow": "#d99a06", "Red": "#c8372d"}
VEHICLE_COLOURS = {"BOAT": "#6b4420", "SUBMARINE": "#f5c531", "JET-PACK": "#f0623c"}

WORD_MEANINGS = {
    "GUESS": "Ask a yes-or-no question, or name a rival.",
    "SEARCH": f"Look at the parts here, and take one. Hold at most {MOST_PARTS}.",
    "TRADE": "Swap one part with a player who is here.",
    "BOAT": "Follow the boat path.",
    "SUBMARINE": "Follow the submarine path.",
    "JET-PACK": "Follow the jet-pack path.",
}


def location_spot(location: int) -> str:
    return f"location {location}"


def pawn_spot(seat: int) -> str:
    return f"pawn {seat}"


def cast_spot(card: int) -> str:
    return f"cast {card}"


def held_spot(seat: int, part: str) -> str:
    return f"held {seat} {part}"


def found_spot(location: int, part: str) -> str:
    return f"found {location} {part}"


def draw(setting: Setting[Content], sight: Sight) -> View:
    content, names = setting.content, setting.names
    pawns = [
        Token(pawn_spot(seat), location_spot(member.location), "pawn", names[seat], seat, size=0.8)
        for seat, member in enumerate(sight.members)
        if member.location is not None
    ]
    panels = _own_panels(content, sight)
    panels += [_member(content, sight, seat) for seat in range(len(names))]
    in_play = [_cast_card(content, cast_spot(n), c) for n, c in enumerate(content.cast) if n not in sight.face_up]
    out = ", ".join(content.cast[card].name for card in sight.face_up)
    panels.append(Panel("The suspects", in_play, [Fact("Out of play", out)]))
    finishers = any(member.qualified for member in sight.members) and not (sight.tower or sight.unmasked)
    return View(_map(content, sight.stocks, pawns), panels, "The last turn to finish a device" if finishers else "")


def _own_panels(content: Content, sight: Sight) -> list[Panel]:
    if sight.seat is None or sight.card is None:
        return []
    celebrity, member = content.cast[sight.card], sight.members[sight.seat]
    missing = celebrity.missing(member.parts)
    needs = [Fact(content.parts[part], "needed" if part in missing else "✓", part) for part in celebrity.parts]
    title = f"Who you are: {len(needs) - len(missing)} of {len(needs)} parts"
    card = Card("own card", celebrity.name, text=_traits(content, celebrity), facts=needs)
    panels = [Panel(title, [card], private=True)]
    for location in sorted(sight.found, key=lambda location: location != member.location):
        if parts := sight.found[location]:
            cards = _chits(content, parts, partial(found_spot, location))
            panels.append(Panel(f"Seen at {content.locations[location].name}", cards, small=True, private=True))
    return panels


def _member(content: Content, sight: Sight, seat: int) -> Panel:
    member = sight.members[seat]
    facts = [Fact("Parts", f"{len(member.parts)} of {MOST_PARTS}")]
    if member.slammed:
        word, _, inner = member.slammed.lower().partition("/")
        facts.append(Fact(f"Last slam: {word}", inner, word))
    if sight.unmasked:
        facts.append(Fact("Was", content.cast[sight.unmasked[seat]].name, "mask"))
    else:
        clues = [content.traits[trait].clue(answer) for trait, answer in member.answers.items()]
        clues += [f"not {content.cast[card].name}" for card in member.ruled_out if card not in sight.face_up]
        if clues:
            facts.append(Fact("Clues", ", ".join(clues), "guess"))
    if member.qualified:
        facts.append(Fact("Device complete", icon="wiki-tiki"))
    return Panel("", _chits(content, member.parts, partial(held_spot, seat)), facts, small=True, seat=seat)


def _chits(content: Content, parts: Sequence[str], spot: Callable[[str], str]) -> list[Card]:
    return [Card(spot(p), content.parts[p], p, badge=f"×{n}" if n > 1 else "") for p, n in Counter(parts).items()]


def _traits(content: Content, celebrity: Celebrity) -> str:
    text = ", ".join(trait.yes for name, trait in content.traits.items() if name in celebrity.traits)
    return text[:1].upper() + text[1:]


def _cast_card(content: Content, spot: str, celebrity: Celebrity) -> Card:
    needs = [Fact(content.parts[part], icon=part) for part in celebrity.parts]
    return Card(spot, celebrity.name, text=_traits(content, celebrity), facts=needs)


def _map(content: Content, stocks: Sequence[int] = (), pawns: Sequence[Token] = ()) -> Board:
    spaces = [
        Space(
            location_spot(number),
            place.x,
            place.y,
            "island",
            2.2,
            place.terrain,
            name=f"{place.name}, {counted(stocks[number], 'part')}" if stocks else place.name,
            label=place.name,
            icon=place.icon,
            badge=str(stocks[number]) if stocks else "",
        )
        for number, place in enumerate(content.locations)
    ]
    spaces += [_signpost(content, number, path) for number, path in enumerate(content.paths)]
    links = [
        Link(
            location_spot(path.ends[0]),
            location_spot(path.ends[1]),
            "path" if path.vehicle == "BOAT" else "dashed",
            VEHICLE_COLOURS[path.vehicle],
        )
        for path in content.paths
    ]
    return Board(spaces, links, pawns, "water")


def _signpost(content: Content, number: int, path: Path) -> Space:
    start, end = (content.locations[location] for location in path.ends)
    x, y, vehicle = (start.x + end.x) / 2, (start.y + end.y) / 2, path.vehicle.lower()
    return Space(f"path {number}", x, y, "point", 1.15, name=f"By {vehicle}: {start.name} and {end.name}", icon=vehicle)


def word_cards() -> list[Card]:
    return [Card(f"word {word}", word, word.lower(), meaning) for word, meaning in WORD_MEANINGS.items()]


def printables(content: Content) -> list[Sheet]:
    cast = [_cast_card(content, cast_spot(number), celebrity) for number, celebrity in enumerate(content.cast)]
    chits = [Card(f"{part} {n}", name, part) for part, name in content.parts.items() for n in range(COPIES)]
    pawns = [Card(f"pawn {name}", name, "pawn", colour=colour) for name, colour in PAWN_COLOURS.items()]
    words = [
        replace(c, id=f"{name} {c.id}", colour=colour) for name, colour in PAWN_COLOURS.items() for c in word_cards()
    ]
    charts = [
        Card(
            "order", "Acting order", "clash", "Guess, search, trade, boat, submarine, jet-pack; higher inner die first."
        ),
        Card(
            "clash",
            "Clash",
            "showdown",
            "Same place and word: only the highest inner die acts. Tied: ten dice each, most doubles.",
        ),
    ]
    return [
        Sheet("The Wiki-Tiki waters", _map(content), note="Put four parts face down on each location."),
        Sheet("The Wiki-Tiki challenge", paper_grid(), note="Stack dice up to four high, or let the screen hold them."),
        Sheet("Cast cards and charts", cards=[*cast, *charts]),
        Sheet("Parts and pawns", counters=[*chits, *pawns]),
        Sheet(
            "Word cards", cards=words, note="With no action die, play a word face down and roll a die for its number."
        ),
    ]
