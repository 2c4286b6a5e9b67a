"""How resources change hands: stored, paid, owed and shed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from companion.engine import Flow, Option, Part, Table, listed, pick_one, split
from companion.games.ants.army import can_carry
from companion.games.ants.content import Content
from companion.games.ants.state import Archipelago, Colony, Squad


def weights(content: Content, load: Iterable[str]) -> list[int]:
    return [content.islands[resource].weight for resource in load]


def goods_in_words(load: Iterable[str] | Mapping[str, int]) -> str:
    return listed([f"{count} {resource}" for resource, count in Counter(load).items() if count]) or "nothing"


def store(colony: Colony, resources: Iterable[str]) -> None:
    for resource in resources:
        colony.home[resource] = colony.home.get(resource, 0) + 1


def discard(table: Table[Content], world: Archipelago, resources: Sequence[str]) -> None:
    """Every discard returns to its island (AN-R6)."""
    for resource in resources:
        world.stocks[resource] += 1
    if resources:
        table.say(f"Back to the islands: {goods_in_words(resources)}.")


def pick_resource(table: Table[Content], seat: int, key: str, text: str, among: Iterable[str]) -> Flow[str]:
    kinds = sorted(set(among))
    if len(kinds) == 1:
        return kinds[0]
    options = [Option(kind, table.content.islands[kind].resource, icon=kind) for kind in kinds]
    return (yield from pick_one(seat, key, text, options))


def settle_debts(table: Table[Content], world: Archipelago, seat: int, earned: Sequence[str]) -> Flow[list[str]]:
    """Earnings pay off surrenders first, the oldest debt first (AN19, AN-R6). Returns what is left of the earnings."""
    left, debts = list(earned), world.colonies[seat].debts
    while left and debts:
        creditor = debts.pop(0)
        paid = yield from pick_resource(table, seat, "pay", f"Pay your debt to {table.names[creditor]}", left)
        left.remove(paid)
        table.say(f"{table.names[seat]} pays a debt: 1 {paid} goes to {table.names[creditor]}'s colony.")
        yield from deliver(table, world, creditor, paid)
    return left


def deliver(table: Table[Content], world: Archipelago, seat: int, resource: str) -> Flow[None]:
    """A payment goes straight to a colony, which may have debts of its own."""
    store(world.colonies[seat], (yield from settle_debts(table, world, seat, [resource])))


def shed(table: Table[Content], world: Archipelago, seat: int, squad: Squad) -> Flow[None]:
    """AN14, AN-R3, AN-R5: the owner keeps what fits, and the rest goes back."""
    content, load = table.content, Counter(squad.load)

    def fits(resources: Iterable[str]) -> bool:
        return can_carry(squad.ants, weights(content, resources))

    def objection(amounts: dict[str, int]) -> str | None:
        chosen = list(Counter(amounts).elements())
        if not fits(chosen):
            return "That is more than the squad can carry."
        spare = [resource for resource in load - Counter(amounts) if fits([*chosen, resource])]
        return f"There is room for more {spare[0]}." if spare else None

    if fits(squad.load):
        return
    kept: list[str] = []
    for resource in sorted(squad.load, key=lambda name: -content.islands[name].weight):
        if fits([*kept, resource]):
            kept.append(resource)
    if sum(fits([resource]) for resource in load) > 1:
        parts = [Part(name, content.islands[name].resource, count, icon=name) for name, count in load.items()]
        suggested = {name: kept.count(name) for name in load}
        question = "The squad cannot carry it all. What does it keep?"
        amounts = yield from split(seat, "keep", question, parts, objection=objection, suggested=suggested)
        kept = list(Counter(amounts).elements())
    squad.load = kept
    discard(table, world, list((load - Counter(kept)).elements()))
