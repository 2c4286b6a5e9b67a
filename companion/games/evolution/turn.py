"""A turn of the full game: new germs, then actions spent on moving, genes and evolving."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from companion.engine import Flow, Option, Table, counted, listed, pick_one, pick_several
from companion.games.evolution import traits
from companion.games.evolution.contact import contact
from companion.games.evolution.content import DISTANCES, SPACES, Content, card_spot, gene_spot, germ_spot, space_spot
from companion.games.evolution.state import Dish

T = TypeVar("T")
Action = tuple[str, int | str]

BACK = -1
END: Option[Action] = Option(("end", 0), "End the turn", ends_turn=True)


def _unless_forced(seat: int, key: str, text: str, options: Sequence[Option[T]]) -> Flow[T]:
    return options[0].value if len(options) == 1 else (yield from pick_one(seat, key, text, options))


def _pick_space(seat: int, key: str, text: str, label: str, spaces: Sequence[int]) -> Flow[int]:
    return _unless_forced(seat, key, text, [Option(space, label, space_spot(space)) for space in spaces])


def opening(table: Table[Content], dish: Dish) -> Flow[None]:
    table.say(f"{table.names[dish.seat]} goes first.", "Each choose a different island to start on.")
    for seat in table.clockwise(dish.seat):
        table.active = seat
        free = [space for space in table.content.island_at if not dish.enemies(seat, space)]
        space = yield from _pick_space(seat, "start", "Choose an island to start on", "Start here", free)
        dish.colonies[seat].add(space, traits.GERMS[0])
        dish.colonies[seat].home = space
        table.note(f"{table.names[seat]} starts on {table.content.place(space)}.")


def turn(table: Table[Content], dish: Dish) -> Flow[None]:
    seat, colony = dish.seat, dish.colonies[dish.seat]
    dish.actions, dish.germ_limit = traits.ACTIONS[colony.levels["vitality"]], traits.GERMS[colony.levels["germs"]]
    table.begin_turn(seat)
    table.say(f"{table.names[seat]}'s turn, with {dish.actions} actions.")
    if not table.options["paid_germs"] and (missing := _missing_germs(dish)):
        yield from _add_germs(table, dish, missing)
    # A first gene is free, so a turn can outlast its actions.
    while options := _actions(table, dish):
        text = f"{counted(dish.actions, 'action')} left" if dish.actions else "Your first gene is free"
        verb, what = yield from pick_one(seat, "action", text, [*options, END])
        if verb == "end":
            break
        yield from DEEDS[verb](table, dish, what) or ()
    dish.seat = table.left_of(seat)


def _actions(table: Table[Content], dish: Dish) -> list[Option[Action]]:
    seat, colony = dish.seat, dish.colonies[dish.seat]
    islands, price = [space for space in colony.germs if space in dish.genes], len(colony.genes)
    options = [_pick_up(gene, price) for space in islands for gene in dish.genes[space] if price <= dish.actions]
    if not dish.actions:
        return options
    if len(colony.germs) == 1:
        options += [_go(space) for space in colony.reach(*colony.germs)]
    else:
        options += [_lift(seat, space) for space in colony.germs]
    if colony.genes:
        cheapest = min(_prices(table, colony.levels).values())
        options += [_use(card) for card in colony.hand if len(_matches(table, dish, card)) >= cheapest]
    if islands:
        options += [_put_down(gene) for gene in colony.genes]
    if table.options["paid_germs"] and _missing_germs(dish):
        options.append(Option(("grow", 1), "Add a germ (1 action)", icon="germs"))
    return options


def _prices(table: Table[Content], levels: traits.Levels) -> dict[str, int]:
    """In genes, for each type that may be taken now."""
    return {
        trait: traits.genes_needed(table.options, levels, trait)
        for trait in traits.open_traits(levels)
        if traits.may_take(table.options, levels, trait)
    }


@cache
def _go(space: int) -> Option[Action]:
    return Option(("go", space), "Move here (1 action)", space_spot(space))


@cache
def _lift(seat: int, space: int) -> Option[Action]:
    return Option(("lift", space), "Move these germs (1 action)", germ_spot(seat, space))


@cache
def _pick_up(gene: str, price: int) -> Option[Action]:
    label = f"Pick up the {gene.title()} ({counted(price, 'action') if price else 'free'})"
    return Option(("pick", gene), label, gene_spot(gene))


@cache
def _put_down(gene: str) -> Option[Action]:
    return Option(("drop", gene), f"Put down the {gene.title()} (1 action)", gene_spot(gene))


@cache
def _use(card: int) -> Option[Action]:
    # That a card can be used gives away what is on it.
    return Option(("evolve", card), "Evolve with this card (1 action)", card_spot(card), secret=True)


def _missing_germs(dish: Dish) -> int:
    return dish.germ_limit - sum(dish.colonies[dish.seat].germs.values())


def _add_germs(table: Table[Content], dish: Dish, count: int) -> Flow[None]:
    """New germs join a space that the player holds, or else any island free of enemies (EV-R2, EV-R14)."""
    seat, colony = dish.seat, dish.colonies[dish.seat]
    spaces = (
        list(colony.germs)
        or [space for space in table.content.island_at if not dish.enemies(seat, space)]
        or [space for space in SPACES if not dish.enemies(seat, space)]
    )
    if table.options["slow_return"] and not colony.germs and colony.home is not None:
        from_home = DISTANCES[colony.home]
        nearest = min(from_home[space] for space in spaces)
        spaces, count = [space for space in spaces if from_home[space] == nearest], 1
    germs = counted(count, "new germ")
    space = yield from _pick_space(seat, "grow", f"Choose a space for {germs}", "Grow here", spaces)
    colony.add(space, count)
    table.say(f"{table.names[seat]} adds {germs}.")


def _grow(table: Table[Content], dish: Dish, count: int) -> Flow[None]:
    yield from _add_germs(table, dish, count)
    dish.actions -= 1


def _move_from(table: Table[Content], dish: Dish, start: int) -> Flow[None]:
    options = [Option(space, "Move here", space_spot(space)) for space in dish.colonies[dish.seat].reach(start)]
    end = yield from pick_one(dish.seat, "destination", "Where do they go?", [*options, Option(BACK, "Back")])
    if end != BACK:
        yield from _move(table, dish, start, end)


def _move_to(table: Table[Content], dish: Dish, end: int) -> Flow[None]:
    (start,) = dish.colonies[dish.seat].germs
    return _move(table, dish, start, end)


def _move(table: Table[Content], dish: Dish, start: int, end: int) -> Flow[None]:
    colony = dish.colonies[dish.seat]
    there = colony.germs[start]
    options = [Option(there, f"All {there}"), *(Option(count, str(count)) for count in range(there - 1, 0, -1))]
    count = yield from _unless_forced(dish.seat, "count", "How many germs go?", options)
    dish.actions -= 1
    colony.move(start, end, count)
    table.note(f"{table.names[dish.seat]} moves {counted(count, 'germ')} to {table.content.place(end)}.")
    yield from contact(table, dish, end)


def _pick(table: Table[Content], dish: Dish, gene: str) -> None:
    colony = dish.colonies[dish.seat]
    dish.actions -= len(colony.genes)
    next(genes for genes in dish.genes.values() if gene in genes).remove(gene)
    colony.genes.append(gene)
    table.note(f"{table.names[dish.seat]} picks up the {gene.title()}.")


def _drop(table: Table[Content], dish: Dish, gene: str) -> Flow[None]:
    colony = dish.colonies[dish.seat]
    islands = [space for space in colony.germs if space in dish.genes]
    space = yield from _pick_space(dish.seat, "drop", "On which island?", "Put it here", islands)
    dish.actions -= 1
    colony.genes.remove(gene)
    dish.genes[space].append(gene)
    table.note(f"{table.names[dish.seat]} puts the {gene.title()} down on {table.content.place(space)}.")


def _matches(table: Table[Content], dish: Dish, card: int) -> list[str]:
    return [gene for gene in table.content.requirements[card] if gene in dish.colonies[dish.seat].genes]


def _evolve(table: Table[Content], dish: Dish, card: int) -> Flow[None]:
    seat, colony, matches = dish.seat, dish.colonies[dish.seat], _matches(table, dish, card)
    colony.hand.remove(card)
    dish.shown = card
    table.note(f"{table.names[seat]} shows the card {_named(table.content.requirements[card])}.")
    needed = _prices(table, colony.levels)
    within_reach = [trait for trait in needed if needed[trait] <= len(matches)]
    options = [Option(t, traits.offer(table.options, colony.levels, t), icon=t) for t in within_reach]
    trait = yield from _unless_forced(seat, "trait", "What do you evolve?", options)
    spent = yield from _choose_spent(seat, matches, needed[trait])

    dish.actions -= 1
    traits.gain(table, seat, colony.levels, trait)
    fewest = min(colony.germs.get(space, 0) for space in dish.genes)
    islands = [space for space in table.content.island_at if colony.germs.get(space, 0) == fewest]
    space = yield from _pick_space(seat, "return", f"Choose an island for the {_named(spent)}", "Put here", islands)
    colony.genes = [gene for gene in colony.genes if gene not in spent]
    dish.genes[space] += spent
    table.note(f"{table.names[seat]} returns the {_named(spent)} to {table.content.place(space)}.")

    dish.discards.append(card)
    dish.shown = None
    if trait != "victory":
        if not dish.deck:
            dish.deck, dish.discards = table.chance.shuffled(dish.discards), []
        colony.hand.append(dish.deck.pop())


def _choose_spent(seat: int, matches: Sequence[str], count: int) -> Flow[Sequence[str]]:
    if len(matches) == count:
        return matches
    options = [Option(gene, f"Spend the {gene.title()}", gene_spot(gene)) for gene in matches]
    text = f"Choose {counted(count, 'gene')} to spend"
    return (yield from pick_several(seat, "spend", text, options, least=count, most=count, suggested=matches[:count]))


def _named(genes: Sequence[str]) -> str:
    return listed([gene.title() for gene in genes])


DEEDS: dict[str, Any] = {
    "go": _move_to,
    "lift": _move_from,
    "pick": _pick,
    "drop": _drop,
    "evolve": _evolve,
    "grow": _grow,
}
