"""A turn of the full game, which everyone takes at once."""

from companion.engine import Flow, Option, Table, counted, leaders, listed, pick_one
from companion.games.secret_society.collecting import search, trade
from companion.games.secret_society.content import Content
from companion.games.secret_society.drawing import location_spot
from companion.games.secret_society.guessing import guess
from companion.games.secret_society.showdown import showdown
from companion.games.secret_society.slam import settle, slam, word_of
from companion.games.secret_society.state import Society
from companion.games.secret_society.tower import Tower
from companion.games.secret_society.wiki_tiki import call_devices, finale

HEAD_START = 20
"""Points for each part that the challenger lacks: about two lines of three."""


def take_places(table: Table[Content], society: Society) -> Flow[None]:
    """Pawns start where their owners choose, in seat order, and may share a location (SS-R12, SS-R15)."""
    options = [Option(n, f"Start at {place.name}", location_spot(n)) for n, place in enumerate(table.content.locations)]
    for seat, card in enumerate(society.cards):
        celebrity = table.content.cast[card]
        needs = listed([table.content.parts[part] for part in celebrity.parts])
        table.tell(seat, f"You are {celebrity.name}. Your device needs: {needs}.")
    for seat, member in enumerate(society.members):
        start = society.members[0].location if table.options["start_together"] and len(table.names) == 2 else None
        if start is None:
            start = yield from pick_one(seat, "start", "Where do you start?", options)
        member.location = start
        table.note(f"{table.names[seat]} starts at {table.content.locations[start].name}.")


def turn(table: Table[Content], society: Society) -> Flow[None]:
    members = society.members
    is_last = any(member.qualified for member in members)
    table.begin_turn(None)
    table.say("The last turn!" if is_last else f"Turn {table.turn_number}.", "Set your words in secret, and shake.")
    dice = yield from slam(table)
    for member, die in zip(members, dice.values(), strict=True):
        member.slammed = str(die)
    order, victors = yield from settle(table, dice, [member.location for member in members])
    for seat in order:
        location = members[seat].location
        assert location is not None
        match dice[seat].outer:
            case "GUESS":
                yield from guess(table, society, seat, victors)
            case "SEARCH":
                yield from search(table, society, seat, location)
            case "TRADE":
                yield from trade(table, society, seat, location)
            case vehicle if (goal := table.content.exits[location].get(str(vehicle))) is not None:
                members[seat].location = goal
                table.say(f"{table.names[seat]} goes by {word_of(dice[seat])} to {table.content.locations[goal].name}.")
            case _:
                table.say(f"No {word_of(dice[seat])} leaves from here: {table.names[seat]} stays.")
    yield from _check_lists(table, society, is_last)


def _check_lists(table: Table[Content], society: Society, is_last: bool) -> Flow[None]:
    """After each turn, whoever holds every part on their list qualifies for the challenge (SS13, SS-R8)."""
    newcomers = []
    for seat, member in enumerate(society.members):
        if not member.qualified and not table.content.cast[society.cards[seat]].missing(member.parts):
            member.qualified = True
            newcomers.append(seat)
    qualified = [seat for seat, member in enumerate(society.members) if member.qualified]
    if qualified and call_devices(table, newcomers, qualified, is_last, is_challenged=table.options["challenger"]):
        points = dict.fromkeys(qualified, 0) if qualified[1:] else (yield from _challenge(table, society, *qualified))
        society.tower = Tower(points)
        yield from finale(table, society.tower)


def _challenge(table: Table[Content], society: Society, finisher: int) -> Flow[dict[int, int]]:
    """The rival who lacks fewest parts takes on a lone finisher (SS-R14). Returns the points that the two start on."""
    lacking = {
        seat: len(table.content.cast[society.cards[seat]].missing(member.parts))
        for seat, member in enumerate(society.members)
        if seat != finisher
    }
    nearest = leaders({seat: -count for seat, count in lacking.items()})
    parts = lacking[nearest[0]]
    table.say(f"Nobody else has finished. Nearest, with {counted(parts, 'part')} to find: {table.named(nearest)}.")
    challenger = (yield from showdown(table, nearest))[0] if nearest[1:] else nearest[0]
    lead = HEAD_START * parts
    table.say(f"{table.names[challenger]} challenges {table.names[finisher]}, who starts {lead} points ahead.")
    return dict(sorted({finisher: lead, challenger: 0}.items()))


def everyone_to_the_challenge(table: Table[Content], society: Society) -> Flow[None]:
    society.tower = Tower(dict.fromkeys(table.seats, 0))
    return finale(table, society.tower)
