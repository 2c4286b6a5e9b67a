"""Before the first turn: colonies are placed, and squads are formed. Squads re-form in the same way."""

from collections.abc import Sequence
from typing import Any

from companion.engine import DOUBLE_D10, Flow, Option, Table, leaders, listed, pick_one, roll_one, together
from companion.games.ants.army import SQUAD_LIMIT, faces, group, in_words, joined, pick_ants, size, whole_army, without
from companion.games.ants.content import Content, colony_of
from companion.games.ants.state import Archipelago, Squad

FORMATIONS = {
    "heavy and quick": (
        "5 warriors with 5 workers; 5 walkers with 5 workers",
        [group(5, 0, 5), group(0, 5, 5), group()],
    ),
    "mixed": ("Two mixed squads of ten", [group(3, 2, 5), group(2, 3, 5), group()]),
    "by caste": ("Three squads: warriors, workers and walkers", [group(5, 0, 0), group(0, 0, 10), group(0, 5, 0)]),
}
AT_RANDOM = -1


def opening(table: Table[Content], world: Archipelago) -> Flow[None]:
    yield from _place_colonies(table, world)
    for seat, colony in enumerate(world.colonies):
        options = [Option(name, label) for name, (label, _) in FORMATIONS.items()]
        choice = yield from pick_one(seat, "formation", "Form your squads", [*options, Option("own", "My own way")])
        formation = FORMATIONS[choice][1] if choice in FORMATIONS else (yield from _share_out(seat, colony.squads))
        for squad, ants in zip(colony.squads, formation, strict=True):
            squad.place, squad.ants = colony_of(colony.gate), dict(ants)
        _note_squads(table, seat, colony.squads)
    world.lists = table.chance.shuffled(range(len(table.content.lists)))[: len(table.names)]
    table.say("Each colony draws a secret shopping list.", "Who last saw an ant at home? They go first.")
    seats = [*(Option(seat, name) for seat, name in enumerate(table.names)), Option(AT_RANDOM, "Choose at random")]
    first = yield from pick_one(None, "first", "Who last saw an ant at home?", seats)
    world.seat = table.chance.choice(table.seats) if first == AT_RANDOM else first


def _place_colonies(table: Table[Content], world: Archipelago) -> Flow[None]:
    """Each colony takes a common island of its own, and rivals for one roll off (AN3, AN-R9)."""
    islands = table.content.islands

    def claim(seat: int) -> Flow[str]:
        free = [name for name in table.content.common if all(colony.gate != name for colony in world.colonies)]
        options = [Option(name, f"Settle beside {islands[name].name}", name) for name in free]
        return pick_one(seat, "settle", "Tap an outer island for your colony", options)

    while homeless := [seat for seat, colony in enumerate(world.colonies) if not colony.gate]:
        table.say(f"{table.named(homeless)}, choose an island for your colony.")
        claims = yield from together(homeless, "Choose an island for your colony", claim)
        for gate in dict.fromkeys(claims.values()):
            rivals = [seat for seat in homeless if claims[seat] == gate]
            winner = rivals[0] if len(rivals) == 1 else (yield from roll_off(table, rivals, islands[gate].name))
            world.colonies[winner].gate = gate
            table.say(f"{table.names[winner]} settles beside {islands[gate].name}.")


def roll_off(table: Table[Any], rivals: Sequence[int], island: str = "the same island") -> Flow[int]:
    with table.minigame(
        "colony", f"{table.named(rivals)} want {island}!", "Roll: the highest outer die settles there."
    ):
        while True:
            outer = {}
            for seat in rivals:
                die = yield from roll_one(table, seat, "colony", "Roll for the island", DOUBLE_D10)
                outer[seat] = faces(table, die)[0]
                table.note(f"{table.names[seat]} rolls {outer[seat]} for the island.")
            rivals = leaders(outer)
            if len(rivals) == 1:
                table.say(f"{table.names[rivals[0]]} wins the island.")
                return rivals[0]
            table.say(f"{table.named(rivals)} are tied.", "Roll again.")


def _share_out(seat: int, squads: Sequence[Squad]) -> Flow[list[dict[str, int]]]:
    """Twenty ants at ten to a squad always make two squads or three (AN4), so only the limit needs holding."""
    formed = joined(*(squad.ants for squad in squads))
    left, formation = formed if size(formed) else whole_army(), []
    for later, squad in zip(range(len(squads) - 1, 0, -1), squads, strict=False):
        least = max(0, size(left) - SQUAD_LIMIT * later)
        as_it_is = squad.ants if size(squad.ants) >= least and min(without(left, squad.ants).values()) >= 0 else None
        rest = f" The rest wear {squads[-1].hat}s" if later == 1 else ""
        question = f"Who wears the {squad.hat}s?{rest}"
        ants = (
            (yield from pick_ants(seat, "form", question, left, (least, SQUAD_LIMIT), as_it_is)) if size(left) else left
        )
        formation.append(ants)
        left = without(left, ants)
    return [*formation, left]


def re_form(table: Table[Content], seat: int, squads: Sequence[Squad]) -> Flow[list[Squad]]:
    """Move ants among the squads at home (AN-R8). Returns the squads that changed."""
    formation = yield from _share_out(seat, squads)
    changed = [squad for squad, ants in zip(squads, formation, strict=True) if squad.ants != ants]
    for squad, ants in zip(squads, formation, strict=True):
        squad.ants = ants
    if changed:
        table.say(f"{table.names[seat]} re-forms at home.")
        _note_squads(table, seat, changed)
    return changed


def _note_squads(table: Table[Content], seat: int, squads: Sequence[Squad]) -> None:
    formed = [f"{squad.hat}s ({in_words(squad.ants)})" for squad in squads if size(squad.ants)]
    table.note(f"{table.names[seat]} forms {listed(formed)}.")
