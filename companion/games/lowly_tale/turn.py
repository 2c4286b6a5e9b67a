"""A turn of the full game: five action points, spent on sailing, exploring, quests and trade."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from companion.engine import Die, Flow, Option, Table, counted, listed, pick_one, pick_or_roll, pick_several
from companion.games.lowly_tale.content import (
    ACTION_POINTS,
    HOLD_LIMIT,
    MOST_QUESTS_HELD,
    QUEST_COSTS,
    QUESTS_ON_OFFER,
    Content,
)
from companion.games.lowly_tale.ending import call_quest, end_game
from companion.games.lowly_tale.minigames import look_and_keep
from companion.games.lowly_tale.perils import suffer
from companion.games.lowly_tale.state import Sea, Ship, scores
from companion.games.lowly_tale.trade import counter_options, partners, trade

Action = tuple[str, int]


def turn(table: Table[Content], sea: Sea) -> Flow[None]:
    seat, ship = sea.seat, sea.ships[sea.seat]
    sea.points, ship.owed, sea.fresh = ACTION_POINTS - ship.owed, 0, []
    table.begin_turn(seat)
    table.say(f"{table.names[seat]}'s turn, with {counted(sea.points, 'action point')}.")
    while sea.points:
        text, options = f"{counted(sea.points, 'action point')} left", _actions(table, sea)
        action: Action | Die
        if table.content.is_island(ship.berth):
            action = yield from pick_or_roll(table, seat, "action", text, options, "Explore")
        else:
            action = yield from pick_one(seat, "action", text, options)
        if isinstance(action, Die):
            yield from _explore(table, sea, action)
        else:
            yield from ACTIONS[action[0]](table, sea, action[1]) or ()
    if table.turn_number == sea.last_turn:
        end_game(table, scores(table, sea), "quests ran out")
    sea.seat = table.left_of(seat)


def score_as_it_stands(table: Table[Content], sea: Sea) -> None:
    end_game(table, scores(table, sea), "agreement")


def _actions(table: Table[Content], sea: Sea) -> list[Option[Action]]:
    content, ship = table.content, sea.ships[sea.seat]
    options = [
        _voyage(berth, cost, content.islands[berth].name if content.is_island(berth) else None)
        for berth, cost in content.costs[ship.berth].items()
        if 0 < cost <= sea.points
    ]
    if not table.options["no_hoarding"] or len(ship.quests) < MOST_QUESTS_HELD:
        options += [_quest_action("take", quest) for quest in sea.offer]
    if sea.points >= QUEST_COSTS["score"] and ship.quests:
        held = [content.counters[counter].item for counter in ship.hold]
        options += [_quest_action("score", quest) for quest in ship.quests if covers(held, content.quests[quest].items)]
    if sea.points >= QUEST_COSTS["discard"]:
        options += [_quest_action("discard", quest) for quest in ship.quests if quest not in sea.fresh]
    options += [Option(("trade", other), f"Trade with {table.names[other]} (1 AP)") for other in partners(content, sea)]
    return [*options, Option(("end", 0), "End the turn", ends_turn=True)]


@cache
def _voyage(berth: int, cost: int, island: str | None) -> Option[Action]:
    return Option(("sail", berth), f"{f'Land on {island}' if island else 'Sail here'} ({cost} AP)", f"berth {berth}")


@cache
def _quest_action(verb: str, quest: int) -> Option[Action]:
    # That a quest can be scored gives away what is in the hold.
    label = f"{verb.capitalize()} this quest ({QUEST_COSTS[verb]} AP)"
    return Option((verb, quest), label, f"quest {quest}", secret=verb == "score")


def covers(held: Sequence[str], wanted: Sequence[str]) -> bool:
    return all(held.count(item) >= wanted.count(item) for item in wanted)


def _sail(table: Table[Content], sea: Sea, berth: int) -> None:
    content, ship = table.content, sea.ships[sea.seat]
    sea.points -= content.costs[ship.berth][berth]
    ship.berth, ship.searches = berth, 0
    table.note(
        f"{table.names[sea.seat]} {f'lands on {content.islands[berth].name}' if content.is_island(berth) else 'sails'}."
    )


def _explore(table: Table[Content], sea: Sea, die: Die) -> Flow[None]:
    ship = sea.ships[sea.seat]
    island, name = sea.islands[ship.berth], table.names[sea.seat]
    sea.points -= 1
    ship.searches += 1
    table.count("explore")
    look, keep = look_and_keep(die, len(island))
    table.say(f"{name} looks at {look} and may keep {keep}." if look else f"{name} finds the island bare.")
    ship.in_hand = sorted(table.chance.take(island) for _ in range(look))
    if ship.in_hand or ship.hold:
        moved = yield from _keep_and_leave(table, sea.seat, ship, die)
        kept, left = [c for c in ship.in_hand if c in moved], [c for c in ship.hold if c in moved]
        island += [counter for counter in ship.in_hand if counter not in moved] + left
        ship.hold, ship.in_hand = sorted([counter for counter in ship.hold if counter not in moved] + kept), []
        table.note(f"{name} keeps {len(kept)}{f' and leaves {len(left)}' if left else ''}.")
        if kept and len(ship.hold) == HOLD_LIMIT:
            table.say(f"{name}'s hold is full.")
    yield from suffer(table, sea, die)


def _keep_and_leave(table: Table[Content], seat: int, ship: Ship, die: Die) -> Flow[tuple[int, ...]]:
    """The counters that change place: those looked at come aboard, and those held stay behind (LT7)."""
    allowed = look_and_keep(die, len(ship.in_hand))[1]

    def objection(moved: Sequence[int]) -> str | None:
        kept = sum(counter in ship.in_hand for counter in moved)
        room = HOLD_LIMIT - len(ship.hold) + len(moved) - kept
        if kept <= look_and_keep(die, len(ship.in_hand), room)[1]:
            return None
        return f"You may keep {allowed}." if kept > allowed else f"The hold takes {HOLD_LIMIT}: leave something behind."

    options = counter_options(table.content, ship.in_hand, "Keep") + counter_options(table.content, ship.hold, "Leave")
    question = f"Keep up to {allowed}" if allowed else "There is nothing to keep"
    question += ". You may leave counters from your hold here" if ship.hold else ""
    first = ship.in_hand[: min(allowed, HOLD_LIMIT - len(ship.hold))]
    most = allowed + len(ship.hold)
    return pick_several(seat, "keep", question, options, most=most, objection=objection, suggested=first, secret=True)


def _take(table: Table[Content], sea: Sea, quest: int) -> None:
    sea.points -= QUEST_COSTS["take"]
    place = sea.offer.index(quest)
    sea.offer[place : place + 1] = [sea.deck.pop(0)] if sea.deck else []
    sea.ships[sea.seat].quests.append(quest)
    sea.fresh.append(quest)
    table.note(f"{table.names[sea.seat]} takes the quest of {table.content.quests[quest].patron}.")
    if table.options["no_hoarding"] and not sea.offer and sea.last_turn is None:
        sea.last_turn = table.turn_number + len(table.seats)
        table.say("That was the last quest on offer!", "After this turn, each of you has one more.")


def _discard(table: Table[Content], sea: Sea, quest: int) -> None:
    sea.points -= QUEST_COSTS["discard"]
    sea.ships[sea.seat].quests.remove(quest)
    # The row is short only once the deck has run out, and then nothing else would ever turn this card up.
    (sea.offer if len(sea.offer) < QUESTS_ON_OFFER else sea.deck).append(quest)
    table.note(f"{table.names[sea.seat]} gives up the quest of {table.content.quests[quest].patron}.")


def _score(table: Table[Content], sea: Sea, quest: int) -> Flow[None]:
    """LT10: the side pile is spread before the spent counters join it."""
    ship, card = sea.ships[sea.seat], table.content.quests[quest]
    sea.points -= QUEST_COSTS["score"]
    spent = yield from _choose_spent(table.content, sea.seat, ship, card.items)
    yield from _spread_side_pile(table, sea)
    ship.hold = [counter for counter in ship.hold if counter not in spent]
    sea.side += spent
    ship.quests.remove(quest)
    ship.scored.append(quest)
    if call_quest(table, sea.seat, card.points, len(ship.scored), scores(table, sea)):
        end_game(table, scores(table, sea), "last quest")


def _choose_spent(content: Content, seat: int, ship: Ship, items: Sequence[str]) -> Flow[Sequence[int]]:
    def objection(spent: Sequence[int]) -> str | None:
        right = covers([content.counters[counter].item for counter in spent], items)
        return None if right else f"The quest needs {listed([content.items[item] for item in items])}."

    fitting = [counter for counter in ship.hold if content.counters[counter].item in items]
    # Asked even with no spare counter to choose, or everyone would learn that the rest of the hold has none.
    if len(ship.hold) == len(items):
        return fitting
    by_item = {item: [counter for counter in fitting if content.counters[counter].item == item] for item in items}
    first = [counter for item, count in Counter(items).items() for counter in by_item[item][-count:]]
    options, count = counter_options(content, fitting, "Spend"), len(items)
    return (
        yield from pick_several(
            seat,
            "spend",
            "Which counters do you hand over?",
            options,
            least=count,
            most=count,
            objection=objection,
            suggested=first,
            secret=True,
        )
    )


def _spread_side_pile(table: Table[Content], sea: Sea) -> Flow[None]:
    islands: Sequence[int] = range(len(sea.islands))
    count = min(len(sea.side), len(islands))
    if 0 < count < len(islands):
        options = [Option(n, island.name, f"berth {n}") for n, island in enumerate(table.content.islands)]
        question = f"Spread the side pile: choose {counted(count, 'island')}"
        any_islands = table.chance.shuffled(islands)[:count]
        islands = yield from pick_several(
            sea.seat, "spread", question, options, least=count, most=count, suggested=any_islands
        )
    for island in islands[:count]:
        sea.islands[island].append(table.chance.take(sea.side))


def _end(_table: Table[Content], sea: Sea, _: int) -> None:
    sea.points = 0


ACTIONS: dict[str, Any] = {
    "sail": _sail,
    "take": _take,
    "discard": _discard,
    "score": _score,
    "trade": trade,
    "end": _end,
}
