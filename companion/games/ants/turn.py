"""A turn of the full game: each of a player's squads takes one action."""

from typing import NoReturn

from companion.engine import Fact, Flow, Option, Score, Table, listed, pick_one
from companion.games.ants.army import size, speed
from companion.games.ants.battle import Side, battle
from companion.games.ants.challenge import challenge
from companion.games.ants.content import Content, colony_of, path_of
from companion.games.ants.ending import call_empty_islands, end_game, score
from companion.games.ants.goods import goods_in_words, store
from companion.games.ants.muster import re_form
from companion.games.ants.state import Archipelago, Squad, list_of

Action = tuple[str, str]


def turn(table: Table[Content], world: Archipelago) -> Flow[None]:
    """Each squad takes one action (AN7)."""
    seat = world.seat
    squads = {squad.hat: squad for squad in world.colonies[seat].squads}
    world.to_act = [hat for hat, squad in squads.items() if size(squad.ants)]
    table.begin_turn(seat)
    table.say(f"{table.names[seat]}'s turn.", f"The {listed([f'{hat}s' for hat in world.to_act])} have yet to act.")
    while world.to_act:
        squad = squads[world.to_act[0]]
        question = f"Your {squad.hat}s: tap where they march, or choose another action"
        action, target = yield from pick_one(seat, "action", question, _actions(table, world, squad))
        acted = [squad]
        if action == "switch":
            world.to_act.remove(target)
            world.to_act.insert(0, target)
            acted = []
        elif action == "re-form":
            acted = yield from re_form(table, seat, _free_to_re_form(world))
        elif action == "pass":
            table.note(f"{table.names[seat]}'s {squad.hat}s stay where they are.")
        else:
            yield from ACTIONS[action](table, world, squad, target) or ()
        world.to_act = [hat for hat in world.to_act if squads[hat] not in acted]
    world.seat = table.left_of(seat)


def _enemies(world: Archipelago) -> dict[str, Side]:
    rivals = [(seat, colony) for seat, colony in enumerate(world.colonies) if seat != world.seat]
    return {squad.place: Side(seat, squad) for seat, colony in rivals for squad in colony.squads}


def _actions(table: Table[Content], world: Archipelago, squad: Squad) -> list[Option[Action]]:
    content, colony, enemies = table.content, world.colonies[world.seat], _enemies(world)
    options = []
    if world.stocks.get(squad.place):
        options.append(Option(("challenge", ""), f"Challenge for {squad.place}", icon="challenge"))
    if squad.place == colony_of(colony.gate):
        if squad.load:
            options.append(Option(("unload", ""), f"Unload {goods_in_words(squad.load)}", icon="colony"))
        elif len(_free_to_re_form(world)) > 1:
            options.append(Option(("re-form", ""), "Re-form the squads at home", icon="worker"))
    for place in _within_reach(content, world, squad, enemies):
        if enemy := enemies.get(place):
            label = f"Attack {table.names[enemy.seat]}'s {enemy.squad.hat}s"
            options.append(Option(("attack", place), label, place, icon="battle"))
        else:
            options.append(Option(("march", place), f"March to {content.place_names[place]}", place))
    options += [Option(("switch", hat), f"The {hat}s go first", icon=hat) for hat in world.to_act[1:]]
    return [*options, Option(("pass", ""), "Stay put", ends_turn=True)]


def _within_reach(content: Content, world: Archipelago, squad: Squad, enemies: dict[str, Side]) -> list[str]:
    """At the slowest ant's speed, never past an enemy, nor onto another colony's path (AN8, AN9, AN-R4)."""
    colony = world.colonies[world.seat]
    foreign = {path_of(gate) for gate in content.common if gate != colony.gate}
    reached, frontier = [squad.place], [squad.place]
    for _ in range(speed(squad.ants)):
        onward = [there for here in frontier if here not in enemies for there in content.neighbours[here]]
        frontier = [there for there in dict.fromkeys(onward) if there not in reached and there not in foreign]
        reached += frontier
    taken = {own.place for own in colony.squads} - {path_of(colony.gate), colony_of(colony.gate)}
    return [place for place in reached[1:] if place not in taken]


def _free_to_re_form(world: Archipelago) -> list[Squad]:
    """Squads at home may be formed anew (AN-R8). A hat that is not in use can be put on."""
    colony = world.colonies[world.seat]
    at_home = [squad for squad in colony.squads if squad.place == colony_of(colony.gate) and not squad.load]
    return [squad for squad in at_home if squad.hat in world.to_act or not size(squad.ants)]


def _march(table: Table[Content], world: Archipelago, squad: Squad, place: str) -> None:
    gate = world.colonies[world.seat].gate
    squad.place = place
    if place == colony_of(gate):
        squad.go_home(gate)
    table.note(f"{table.names[world.seat]}'s {squad.hat}s march to {table.content.place_names[place]}.")


def _attack(table: Table[Content], world: Archipelago, squad: Squad, place: str) -> Flow[None]:
    sides = Side(world.seat, squad), _enemies(world)[place]
    _march(table, world, squad, place)
    world.battle = [(side.seat, side.squad.hat) for side in sides]
    outcome = yield from battle(table, world, *sides)
    world.battle = []
    for side in sides:
        if side is not outcome.winner:
            side.squad.go_home(world.colonies[side.seat].gate)
            table.note(f"{table.names[side.seat]}'s {side.squad.hat}s are all at home again.")


def _unload(table: Table[Content], world: Archipelago, squad: Squad, _: str = "") -> None:
    table.say(f"{table.names[world.seat]} stores {goods_in_words(squad.load)}.")
    store(world.colonies[world.seat], squad.load)
    squad.load = []


def _challenge(table: Table[Content], world: Archipelago, squad: Squad, _: str) -> Flow[None]:
    def empty_islands() -> list[str]:
        return [name for name, stock in world.stocks.items() if not stock]

    before = empty_islands()
    yield from challenge(table, world, world.seat, squad)
    if cause := call_empty_islands(table, before, empty_islands()):
        _unload(table, world, squad)
        score_as_it_stands(table, world, world.seat, cause)


def score_as_it_stands(
    table: Table[Content], world: Archipelago, ender: int | None = None, cause: str = "agreement"
) -> NoReturn:
    """Score the game as it stands; one ended by agreement has no ender (AN21, AN-R11)."""
    world.to_act = []
    if not world.lists:
        table.finish([], cause)
    lists = [list_of(table, world, seat) for seat in table.seats]
    end_game(table, lists, [colony.home for colony in world.colonies], ender, cause)


def scores(table: Table[Content], world: Archipelago) -> list[Score]:
    """A total would give a list away, so there is none until the end."""
    if table.result and world.lists:
        return [score(list_of(table, world, seat), colony.home) for seat, colony in enumerate(world.colonies)]
    return [Score(None, [Fact("Stored at home", sum(colony.home.values()))]) for colony in world.colonies]


ACTIONS = {"march": _march, "attack": _attack, "challenge": _challenge, "unload": _unload}
