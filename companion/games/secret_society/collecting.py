"""SEARCH and TRADE: the two ways to come by a part."""

from collections.abc import Iterable

from companion.engine import Flow, Option, Table, pick_one
from companion.games.secret_society.content import MOST_PARTS, Content
from companion.games.secret_society.drawing import found_spot, held_spot
from companion.games.secret_society.state import Society

NOTHING = "nothing"


def search(table: Table[Content], society: Society, seat: int, location: int) -> Flow[None]:
    """See the hidden parts here and take one, or none; over the limit, put one back (SS10, SS-R7)."""
    member, hidden, parts = society.members[seat], society.hidden[location], table.content.parts
    name, place = table.names[seat], table.content.locations[location].name
    if location not in member.searched:
        member.searched.append(location)
    if not hidden:
        table.say(f"{name} searches {place}, but it is bare.")
        return
    options = [Option(part, f"Take the {parts[part]}", found_spot(location, part)) for part in _kinds(hidden)]
    options.append(Option(NOTHING, "Take nothing"))
    taken = yield from pick_one(seat, "take", f"You search {place}. Take one part", options, secret=True)
    returned = None
    if taken != NOTHING and len(member.parts) == MOST_PARTS:
        options = [
            Option(p, f"Put back the {parts[p]}", held_spot(seat, p)) for p in _kinds(member.parts) if p != taken
        ]
        options.append(Option(taken, f"Leave the {parts[taken]} after all"))
        text = f"You may hold {MOST_PARTS} parts. Put one back"
        returned = yield from pick_one(seat, "put back", text, options, secret=True)
    if taken in (NOTHING, returned):
        table.say(f"{name} searches {place}, and takes nothing.")
        return
    _move(taken, hidden, member.parts)
    if returned:
        _move(returned, member.parts, hidden)
    table.say(f"{name} takes the {parts[taken]}{f', and puts back the {parts[returned]}' if returned else ''}.")


def trade(table: Table[Content], society: Society, seat: int, location: int) -> Flow[None]:
    """Swap one part with a player at this location; the trader chooses both (SS11, SS-R6)."""
    trader, name, parts = society.members[seat], table.names[seat], table.content.parts
    options = [
        Option((other, part), f"Take {table.names[other]}'s {parts[part]}", held_spot(other, part))
        for other, member in enumerate(society.members)
        if other != seat and member.location == location
        for part in _kinds(member.parts)
    ]
    if not options or not trader.parts:
        table.say(f"{name} has {'nobody to trade with' if trader.parts else 'nothing to trade'}.")
        return
    options.append(Option((seat, NOTHING), "No trade"))
    other, wanted = yield from pick_one(seat, "trade", "Trade: tap the part that you want", options)
    if wanted == NOTHING:
        table.note(f"{name} makes no trade.")
        return
    offers = [Option(part, f"Give the {parts[part]}", held_spot(seat, part)) for part in _kinds(trader.parts)]
    given = offers[0].value
    if len(offers) > 1:
        given = yield from pick_one(seat, "give", f"What do you give for the {parts[wanted]}?", offers)
    if table.options["trade_by_consent"]:
        deal = f"{name} offers the {parts[given]} for your {parts[wanted]}"
        replies = [Option((True, wanted, given), "Trade"), Option((False, wanted, given), "Refuse")]
        if not (yield from pick_one(other, "consent", deal, replies))[0]:
            table.say(f"{table.names[other]} refuses to trade.")
            return
    _move(wanted, society.members[other].parts, trader.parts)
    _move(given, trader.parts, society.members[other].parts)
    table.say(f"{name} swaps the {parts[given]} for {table.names[other]}'s {parts[wanted]}.")


def _kinds(parts: Iterable[str]) -> list[str]:
    return sorted(set(parts))


def _move(part: str, source: list[str], target: list[str]) -> None:
    source.remove(part)
    target[:] = sorted([*target, part])
