"""The table listens: a roll says who collects what, and taps enter numbers, the raider and points."""

from collections import Counter
from typing import NoReturn

from companion.engine import (
    D6,
    Flow,
    Option,
    Part,
    Seating,
    Table,
    ask_points,
    counted,
    listed,
    pick_one,
    pick_or,
    pick_player,
    roll,
    split,
    yes_or_no,
)
from companion.games.harvest.state import NUMBERS, Content, Land, all_fields

MOST_AT_ONCE = 4
"""Added to one field in one entry. One more tap on it goes back to none."""
NOWHERE, BACK = "nowhere", "back"


def set_up(table: Table[Content]) -> Land:
    table.begin_turn(0)
    table.say(f"{table.names[0]} begins.", "Enter each player's numbers, and a roll will say who collects what.")
    return Land([{} for _ in table.seats], [{} for _ in table.seats], [0 for _ in table.seats])


def turn(table: Table[Content], land: Land) -> Flow[None]:
    """The whole table is asked, since one player still trades and builds while the next is awaited."""
    assert table.active is not None
    roller = table.left_of(table.active) if land.has_rolled else table.active
    options = [
        *(_hideouts(table) if land.raider_moves else []),
        Option("add", "Add numbers", icon="house"),
        Option("points", "Add or take points"),
        Option("block", "Move the raider", icon="seven"),
        *([Option("take", "Take a number away")] if any(land.fields) else []),
        Option("pass", f"Pass to {table.names[table.left_of(table.active)]}"),
        Option("end", "End the game"),
    ]
    rolling = f"{table.names[roller]} rolls next" if land.has_rolled else f"{table.names[roller]} rolls"
    text = "Tap the number or the field that the raider blocks" if land.raider_moves else rolling
    heard = yield from pick_or(None, "menu", text, options, roll(table, roller, "throw", rolling, (D6, D6)))
    if not isinstance(heard, str):
        _rolled(table, land, table.fixed(roller), sum(die.shell for die in heard))
    elif heard == "add":
        yield from _add_numbers(table, land)
    elif heard == "take":
        yield from _take_a_number(table, land)
    elif heard == "points":
        yield from _enter_points(table, land)
    elif heard == "block":
        hideouts = [*_hideouts(table), Option(NOWHERE, "Nothing is blocked")]
        _block(table, land, (yield from pick_one(None, "block", "What does the raider block?", hideouts)))
    elif heard == "pass":
        _pass(table, land, table.active)
    elif heard == "end":
        if (yield from yes_or_no(None, "end", "End the game, with the scores as they stand?")):
            finish(table, land)
    else:
        _block(table, land, heard)


def _pass(table: Table[Content], land: Land, seat: int) -> None:
    land.has_rolled = land.raider_moves = False
    table.begin_turn(table.left_of(seat))
    table.say(f"{table.names[table.left_of(seat)]}'s turn.")


def _rolled(table: Table[Content], land: Land, roller: int, number: int) -> None:
    name = table.names[roller]
    if roller != table.active:
        table.begin_turn(roller)
    land.has_rolled, land.raider_moves = True, False
    is_calm = table.options["calm_start"] and land.rolls < table.content.calm_rounds * len(table.names)
    if number == 7 and is_calm:
        land.has_rolled = False
        table.say(f"A seven does not count yet: {name} rolls again.")
        return
    land.rolls += 1
    land.sevens_running = land.sevens_running + 1 if number == 7 else 0
    if number != 7:
        table.call("harvest", f"{number}: {_collect(table, land, roller, number)}")
    elif table.options["no_raider"]:
        table.call("seven", "Seven! Nobody collects.")
    else:
        land.raider_moves = True
        table.call("seven", f"Seven! {name} moves the raider.")
    if land.sevens_running == table.content.drought:
        land.sevens_running = 0
        table.call("drought", "That is three sevens running: a drought.")


def _goods(goods: Counter[str]) -> str:
    return listed([f"{amount} {good}" for good, amount in goods.items()])


def _collect(table: Table[Content], land: Land, roller: int, number: int) -> str:
    if not any(land.fields):
        return "collect your goods." if land.blocked != str(number) else "the raider blocks it."
    gains, kept = [], []
    for seat in table.clockwise(roller):
        if goods := land.yields(table.content, seat, number):
            land.collected[seat] = dict(Counter(land.collected[seat]) + goods)
            gains.append(f"{table.names[seat]} collects {_goods(goods)}.")
        if goods := land.yields(table.content, seat, number, blocked=True):
            kept.append(f"{table.names[seat]}'s {_goods(goods)}")
    raided = [f"The raider blocks {listed(kept)}."] if kept else []
    return " ".join([*(gains or ["nobody collects."]), *raided])


def _hideouts(table: Table[Content]) -> list[Option[str]]:
    numbers = [Option(str(number), f"Block every {number}", str(number)) for number in NUMBERS]
    return numbers + [Option(field, f"Block {field}", field) for field in all_fields(table.content)]


def _block(table: Table[Content], land: Land, hideout: str) -> None:
    land.blocked, land.raider_moves = None if hideout == NOWHERE else hideout, False
    table.say(f"The raider blocks {land.blocked or 'nothing'}.")


def _add_numbers(table: Table[Content], land: Land) -> Flow[None]:
    seat = yield from pick_player(table, "whose", "Whose numbers?")
    parts = [
        Part(field, field, MOST_AT_ONCE, spot=field, icon=good) for field, good in all_fields(table.content).items()
    ]
    text = f"Tap each field that {table.names[seat]} gains: once for each good that it yields"
    added = +Counter((yield from split(None, "numbers", text, parts)))
    land.fields[seat] = dict(Counter(land.fields[seat]) + added)
    gained = [field if times == 1 else f"{field} ({times} times)" for field, times in added.items()]
    table.say(f"{table.names[seat]} gains {listed(gained) or 'nothing'}.")


def _take_a_number(table: Table[Content], land: Land) -> Flow[None]:
    seat = yield from pick_player(table, "whose", "Whose number?", [seat for seat in table.seats if land.fields[seat]])
    options = [*(Option(field, field, field) for field in land.fields[seat]), Option(BACK, "None after all")]
    field = yield from pick_one(None, "take", f"Which field yields {table.names[seat]} one less?", options)
    if field != BACK:
        land.fields[seat] = dict(Counter(land.fields[seat]) - Counter([field]))
        table.say(f"{table.names[seat]} gives up {field}.")


def _enter_points(table: Table[Content], land: Land) -> Flow[None]:
    entered = yield from ask_points(table, None)
    for seat, points in entered.items():
        land.scores[seat] += points
        change = f"{'scores' if points > 0 else 'loses'} {abs(points)}"
        table.say(f"{table.names[seat]} {change}, and has {land.scores[seat]}.")
    if max(land.scores) >= (goal := table.options["goal"]):
        finish(table, land, f"reaching {counted(goal, 'point')}")


def finish(table: Table[Content], land: Land, cause: str = "agreement") -> NoReturn:
    table.finish(table.leaders(land.scores), cause)


def _join(table: Table[Content], land: Land) -> None:
    land.fields.append({})
    land.collected.append({})
    land.scores.append(0)


def _leave(table: Table[Content], land: Land, seat: int) -> None:
    if seat == table.active:
        _pass(table, land, seat)


SEATING = Seating[Content, Land](join=_join, leave=_leave)
