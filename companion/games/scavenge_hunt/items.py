"""How items move: picked up, swapped, put down, plundered, and washed ashore by the tide."""

from collections.abc import Sequence

from companion.engine import Flow, Option, Table, counted, listed, pick_one
from companion.games.scavenge_hunt.content import NATIVES, TIDE_AFTER, Content
from companion.games.scavenge_hunt.state import Hunt, Island, Pirate

TAKE, LEAVE = "take", "leave"


def pick_up_step(
    table: Table[Content], hunt: Hunt, island: Island, seats: Sequence[int], winner: int | None
) -> Flow[None]:
    """`seats` are all who stand there. The winner is the one who has the right to its item, if it has one."""
    if winner is not None:
        _show(table, island, seats)
        yield from _take(table, hunt, island, winner)
    for seat in seats:
        if island.item is None and seat != winner and hunt.pirates[seat].held:
            yield from _put_down(table, hunt, island, seat)
    _show(table, island, seats)


def _show(table: Table[Content], island: Island, seats: Sequence[int]) -> None:
    """An item lies face down, and is seen by those on its tile (SH-R2)."""
    for seat in seats:
        if island.item and seat not in island.seen_by:
            island.seen_by.append(seat)
            tile, item = table.content.tiles[island.tile], table.content.items[island.item]
            table.tell(seat, f"At {tile.name} you see the {item.name}.")


def _take(table: Table[Content], hunt: Hunt, island: Island, seat: int) -> Flow[None]:
    """The item may be taken: in exchange for another, with full hands or at the Natives (SH6, SH7, SH12, SH-R6)."""
    pirate, name, items, item = hunt.pirates[seat], table.names[seat], table.content.items, island.item
    tile = table.content.tiles[island.tile]
    assert item is not None
    if tile.special == NATIVES and not pirate.held:
        table.say(f"{name} has nothing to trade with the Natives.")
        return
    has_room = tile.special != NATIVES and len(pirate.held) < len(pirate.wanted)
    options = [Option(TAKE, f"Take the {items[item].name}", icon=item)] if has_room else []
    options += [Option(own, f"Swap your {items[own].name} for it", icon=own) for own in pirate.held]
    on_list = "It is on your list!" if item in pirate.wanted else "It is not on your list."
    question = f"You find the {items[item].name}. {on_list}"
    choice = yield from pick_one(seat, "take", question, [*options, Option(LEAVE, "Leave it")], secret=True)
    if choice == LEAVE:
        table.note(f"{name} leaves the item at {tile.name}.")
        return
    pirate.held.append(item)
    island.item, island.seen_by, hunt.still_turns = None, [], 0
    table.tell(seat, f"You take the {items[item].name}.")
    if choice == TAKE:
        table.say(f"{name} takes the item at {tile.name}.")
    else:
        _lay(table, island, seat, pirate, choice)
        table.say(f"{name} swaps an item for the one at {tile.name}.")


def _put_down(table: Table[Content], hunt: Hunt, island: Island, seat: int) -> Flow[None]:
    """An item may be put down on a tile that has none (SH-R12)."""
    pirate, items = hunt.pirates[seat], table.content.items
    options = [Option(LEAVE, "Keep everything")]
    options += [Option(own, f"Put down your {items[own].name}", icon=own) for own in pirate.held]
    choice = yield from pick_one(seat, "put down", "Nothing lies here. Put an item down?", options, secret=True)
    if choice != LEAVE:
        _lay(table, island, seat, pirate, choice)
        hunt.still_turns = 0
        table.say(f"{table.names[seat]} puts an item down at {table.content.tiles[island.tile].name}.")


def plunder(table: Table[Content], hunt: Hunt, crowd: Sequence[int], winner: int) -> Flow[None]:
    """The winner sees the losers' items and may take one. With full hands, it gives one back (SH-R14)."""
    pirate, name, items = hunt.pirates[winner], table.names[winner], table.content.items
    owners = {item: seat for seat in crowd if seat != winner for item in hunt.pirates[seat].held}
    if not owners:
        table.say(f"{name} finds nothing to plunder.")
        return
    options = [
        Option(item, f"Take {table.names[seat]}'s {items[item].name}", icon=item) for item, seat in owners.items()
    ]
    options.append(Option(LEAVE, "Take nothing"))
    item = yield from pick_one(winner, "plunder", "You won! Plunder one item?", options, secret=True)
    if item == LEAVE:
        table.say(f"{name} takes nothing.")
        return
    loser, is_full = owners[item], len(pirate.held) == len(pirate.wanted)
    if is_full:
        options = [Option(own, f"Give your {items[own].name}", icon=own) for own in pirate.held]
        given = yield from pick_one(winner, "give", "Your hands are full. Give one item back", options, secret=True)
        _give_up(table, pirate, given)
        hunt.pirates[loser].held.append(given)
        table.tell(loser, f"{name} gives you the {items[given].name}.")
    _give_up(table, hunt.pirates[loser], item)
    pirate.held.append(item)
    hunt.still_turns = 0
    table.tell(loser, f"{name} takes your {items[item].name}.")
    table.say(f"{name} {'swaps an item with' if is_full else 'plunders an item from'} {table.names[loser]}.")


def _give_up(table: Table[Content], pirate: Pirate, item: str) -> None:
    items = table.content.items
    pirate.held.remove(item)
    # The others see only the colour that goes, so they lose track of a special item of that colour.
    pirate.shown = [shown for shown in pirate.shown if items[shown].colour != items[item].colour]


def _lay(table: Table[Content], island: Island, seat: int, pirate: Pirate, item: str) -> None:
    _give_up(table, pirate, item)
    island.item, island.seen_by = item, [seat]


def tide(table: Table[Content], hunt: Hunt) -> None:
    """The tide carries each held item that is not on its holder's list to an empty tile (SH-R12)."""
    hunt.still_turns = 0
    losses = []
    for seat, pirate in enumerate(hunt.pirates):
        unlisted = [item for item in pirate.held if item not in pirate.wanted]
        for item in unlisted:
            shore = table.chance.choice([island for island in hunt.islands if island.item is None])
            _lay(table, shore, seat, pirate, item)
            table.tell(seat, f"The tide takes your {table.content.items[item].name}.")
        if unlisted:
            losses.append(f"{counted(len(unlisted), 'item')} from {table.names[seat]}")
    table.say(f"Nothing has moved for {TIDE_AFTER} turns. The tide comes in, and takes {listed(losses) or 'nothing'}.")
