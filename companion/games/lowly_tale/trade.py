"""LT11, LT-R5: an offer, an answer, and a handshake. It costs nothing unless both agree."""

from collections.abc import Sequence

from companion.engine import Flow, Option, Table, listed, pick_several, yes_or_no
from companion.games.lowly_tale.content import ACTION_POINTS, HOLD_LIMIT, Content
from companion.games.lowly_tale.state import Sea


def counter_options(content: Content, counters: Sequence[int], verb: str) -> list[Option[int]]:
    return [Option(counter, f"{verb} {content.counters[counter]}", f"counter {counter}") for counter in counters]


def partners(content: Content, sea: Sea) -> list[int]:
    own = sea.ships[sea.seat]
    near = content.berths[own.berth].touches
    return [
        seat
        for seat, ship in enumerate(sea.ships)
        if ship is not own
        and not near.isdisjoint(content.berths[ship.berth].touches)
        and ship.owed < ACTION_POINTS
        and (own.hold or ship.hold)
    ]


def trade(table: Table[Content], sea: Sea, partner: int) -> Flow[None]:
    content, seat = table.content, sea.seat
    own, other, name, other_name = sea.ships[seat], sea.ships[partner], table.names[seat], table.names[partner]

    def named(counters: Sequence[int]) -> str:
        return listed([str(content.counters[counter]) for counter in counters]) or "nothing"

    must_give = len(own.hold) == HOLD_LIMIT or not other.hold
    offers = counter_options(content, own.hold, "Offer")
    given = yield from pick_several(
        seat, "offer", f"What do you offer {other_name}?", offers, least=int(must_give), secret=True
    )
    question = f"{name} offers you {named(given)}. A trade takes 1 action point from your next turn"
    if (yield from yes_or_no(partner, "haggle", question, "Trade", "No trade", secret=True)):
        least = max(len(other.hold) + len(given) - HOLD_LIMIT, 0 if given else 1)
        most = HOLD_LIMIT - len(own.hold) + len(given)
        returns = counter_options(content, other.hold, "Give")
        question = f"What do you give for {named(given)}?"
        taken = yield from pick_several(partner, "return", question, returns, least=least, most=most, secret=True)
        question = f"{other_name} gives {named(taken)} for {named(given)}"
        if (yield from yes_or_no(seat, "shake hands", question, "Deal", "No deal", secret=True)):
            own.hold = sorted({*own.hold, *taken} - {*given})
            other.hold = sorted({*other.hold, *given} - {*taken})
            sea.points -= 1
            other.owed += 1
            table.say(f"{name} trades {len(given)} for {len(taken)} with {other_name}.")
            return
    table.note(f"{name} and {other_name} make no trade.")
