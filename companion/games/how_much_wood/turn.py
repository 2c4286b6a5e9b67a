"""A turn of the full game: two actions."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from companion.engine import TRIPLE_D6, Die, Flow, Option, Table, counted, listed, pick_one, pick_or_roll, pick_several
from companion.games.how_much_wood.content import (
    ACTIONS,
    ISLANDS_AT_THE_END,
    MOST_CARRIED,
    MOST_SWIMMING,
    STEPS,
    Content,
)
from companion.games.how_much_wood.contests import least_to_rob, reading, scavenge, shell_against_core, thump_off
from companion.games.how_much_wood.drawing import space_name, stack_spot, wood_spot
from companion.games.how_much_wood.layout import GREAT_ISLAND, ISLANDS, LODGES, Joins, is_log, neighbours, routes, spot
from companion.games.how_much_wood.log_rolling import Duel, log_rolling
from companion.games.how_much_wood.scoring import call_islands, end_game
from companion.games.how_much_wood.state import River, hauls

Action = tuple[str, int | str]
NOTHING = "nothing"


def turn(table: Table[Content], river: River) -> Flow[None]:
    seat, beaver = river.seat, river.beavers[river.seat]
    river.actions = ACTIONS
    table.begin_turn(seat)
    table.say(f"{table.names[seat]}'s turn, with {ACTIONS} actions.")
    while river.actions:
        text, options = f"{counted(river.actions, 'action')} left", _actions(river)
        action: Action | Die
        at_a_rivals = beaver.space in LODGES and beaver.space != LODGES[seat]
        own = len(river.face_up[LODGES[seat]]) + len(beaver.carried)
        may_rob = at_a_rivals and len(river.face_up[beaver.space]) >= least_to_rob(table.options, own)
        if may_rob and len(beaver.carried) < MOST_CARRIED:
            text += ". Roll the triple die to scavenge"
            action = yield from pick_or_roll(table, seat, "action", text, options, "Scavenge", TRIPLE_D6)
        else:
            action = yield from pick_one(seat, "action", text, options)
        river.actions -= 1
        if isinstance(action, Die):
            yield from _scavenge(table, river, action)
        else:
            yield from DEEDS[action[0]](table, river, action[1]) or ()
    if len(river.stocked_islands()) <= ISLANDS_AT_THE_END:
        end_game(table, hauls(table, river), "islands bare")
    river.seat = table.left_of(seat)


def score_as_it_stands(table: Table[Content], river: River) -> None:
    end_game(table, hauls(table, river), "agreement")


def _actions(river: River) -> list[Option[Action]]:
    beaver, home = river.beavers[river.seat], LODGES[river.seat]
    here, load = beaver.space, len(beaver.carried)
    held_logs = tuple([b.space for b in river.beavers if b is not beaver and is_log(b.space)])
    options = [*_moves(river.joins, here, home, load <= MOST_SWIMMING, held_logs)]
    if load < MOST_CARRIED and (here in ISLANDS or here == home):
        options += [_stack_option(n) for n, stack in enumerate(river.stacks) if stack.island == here and stack.left]
        options += [_wood_option(here, wood) for wood in sorted(set(river.face_up[here]))]
    if load and (here in ISLANDS or here in (home, GREAT_ISLAND)):
        verb = "Store" if here == home else "Drop"
        options.append(Option(("drop", "all"), f"{verb} {'all' if load > 1 else 'the'} wood", icon="wood"))
        if load > 1:
            options.append(Option(("drop", "some"), f"{verb} only some"))
    if load and here == GREAT_ISLAND:
        options.append(Option(("thump", 0), "Challenge the Great Beaver", icon="thump-off"))
    return [*options, Option(("end", 0), "End the turn", ends_turn=True)]


@lru_cache(maxsize=1024)
def _moves(joins: Joins, here: int, home: int, can_swim: bool, held_logs: tuple[int, ...]) -> list[Option[Action]]:
    """A swim is left out where a quiet walk does the same."""
    walks = {space: route for space, route in routes(joins, here).items() if len(route) <= STEPS}
    quiet = {space for space, route in walks.items() if not any(log in route for log in held_logs)}
    options = [_move_option("walk", space, space not in quiet) for space in walks if space != here]
    shores = (GREAT_ISLAND, *ISLANDS, home) if can_swim else ()
    return options + [_move_option("swim", shore, False) for shore in shores if shore not in quiet]


@cache
def _move_option(verb: str, space: int, meets_a_rival: bool) -> Option[Action]:
    return Option((verb, space), f"{verb.capitalize()} here{', by Log Rolling' if meets_a_rival else ''}", spot(space))


@cache
def _stack_option(number: int) -> Option[Action]:
    return Option(("stack", number), "Pick up from this stack", stack_spot(number))


@cache
def _wood_option(place: int, wood: str) -> Option[Action]:
    return Option(("pick", wood), f"Pick up one {wood}", wood_spot(place, wood))


def _arrive(table: Table[Content], river: River, verb: str, space: int) -> None:
    river.beavers[river.seat].space = space
    where = "home" if space == LODGES[river.seat] else f"to {space_name(table.content, table.names, space)}"
    table.note(f"{table.names[river.seat]} {verb} {where}.")


def _swim(table: Table[Content], river: River, shore: int) -> None:
    _arrive(table, river, "swims", shore)


def _walk(table: Table[Content], river: River, goal: int) -> Flow[None]:
    """HW5, HW13, HW-R4: a rival on a log stops the walk, and a winner chooses the rest of it afresh."""
    for taken, space in enumerate(routes(river.joins, river.beavers[river.seat].space)[goal], 1):
        rival = next((seat for seat, beaver in enumerate(river.beavers) if beaver.space == space), None)
        if is_log(space) and rival is not None:
            _arrive(table, river, "walks", space)
            if (yield from _duel(table, river, rival)) == river.seat and taken < STEPS:
                options = [Option(end, "Walk on to here", spot(end)) for end in neighbours(river.joins, space)]
                options.append(Option(space, "Stay on the log"))
                onward = yield from pick_one(river.seat, "walk on", "You have one step left", options)
                if onward != space:
                    _arrive(table, river, "walks", onward)
            return
    _arrive(table, river, "walks", goal)


def _duel(table: Table[Content], river: River, rival: int) -> Flow[int]:
    """The faller goes home, and the winner picks from the wood put aside (HW16, HW17). Returns the winner."""
    duel = Duel({seat: river.beavers[seat].carried for seat in (river.seat, rival)}, table.options["real_coins"])
    winner, faller = yield from log_rolling(table, duel)
    river.beavers[faller].space = LODGES[faller]
    taken: Sequence[int] = ()
    if most := duel.salvage(winner):
        values = hauls(table, river)[winner].values
        best = sorted(range(len(duel.aside)), key=lambda position: -values[duel.aside[position]])[:most]
        question = f"You stayed on! Take up to {most} of the wood put aside"
        taken = yield from pick_several(winner, "salvage", question, _tokens(duel.aside), most=most, suggested=best)
    washed_up = [wood for position, wood in enumerate(duel.aside) if position not in taken]
    kept = [duel.aside[position] for position in taken]
    river.beavers[winner].carried += kept
    river.face_up[GREAT_ISLAND] += washed_up
    spoils = f", and takes {listed(kept)}" if kept else ""
    adrift = f" {len(washed_up)} wood washes up on Great Beaver Island." if washed_up else ""
    table.say(f"{table.names[winner]} keeps the log{spoils}.{adrift}")
    return winner


def _tokens(woods: Sequence[str]) -> list[Option[int]]:
    return [Option(position, wood.capitalize(), icon=wood) for position, wood in enumerate(woods)]


def _varieties(woods: Sequence[str]) -> list[Option[str]]:
    return [Option(wood, wood.capitalize(), icon=wood) for wood in sorted(set(woods))]


def _from_stack(table: Table[Content], river: River, number: int) -> None:
    stack = river.stacks[number]
    stack.left, stack.opened = stack.left - 1, True
    _picked_up(table, river, stack.wood)


def _pick(table: Table[Content], river: River, wood: str) -> None:
    river.face_up[river.beavers[river.seat].space].remove(wood)
    _picked_up(table, river, wood)


def _picked_up(table: Table[Content], river: River, wood: str) -> None:
    beaver, stocked = river.beavers[river.seat], river.stocked_islands()
    beaver.carried.append(wood)
    table.note(f"{table.names[river.seat]} picks up one {wood}.")
    if beaver.space in ISLANDS and beaver.space not in stocked:
        call_islands(table, f"{space_name(table.content, table.names, beaver.space)} is bare.", len(stocked))


def _drop(table: Table[Content], river: River, amount: str) -> Flow[None]:
    beaver = river.beavers[river.seat]
    chosen: Sequence[int] = range(len(beaver.carried))
    if amount == "some":
        chosen = yield from pick_several(river.seat, "drop", "Put down which wood?", _tokens(beaver.carried), least=1)
    dropped = [beaver.carried[position] for position in chosen]
    was_bare = beaver.space in ISLANDS and beaver.space not in river.stocked_islands()
    beaver.carried = [wood for position, wood in enumerate(beaver.carried) if position not in chosen]
    river.face_up[beaver.space] += dropped
    woods = listed([f"{dropped.count(wood)} {wood}" for wood in dict.fromkeys(dropped)])
    table.note(f"{table.names[river.seat]} {'stores' if beaver.space in LODGES else 'drops'} {woods}.")
    if was_bare:
        island = space_name(table.content, table.names, beaver.space)
        call_islands(table, f"{island} has wood again.", len(river.stocked_islands()))


def _scavenge(table: Table[Content], river: River, die: Die) -> Flow[None]:
    beaver, name = river.beavers[river.seat], table.names[river.seat]
    lodge, steal = river.face_up[beaver.space], scavenge(table, die)
    if steal is None:
        table.say(f"{reading(die)}: {name} steals nothing.", picture=shell_against_core(die))
        return
    if steal == "choose" and len(set(lodge)) > 1:
        table.say(f"{reading(die)}: the pick of the lodge!", f"{name}, choose one wood.", shell_against_core(die))
        wood = yield from pick_one(river.seat, "steal", "Steal which wood?", _varieties(lodge))
    else:
        wood = table.chance.choice(lodge)
    lodge.remove(wood)
    beaver.carried.append(wood)
    table.say(f"{name} steals one {wood} from {table.names[LODGES.index(beaver.space)]}.")


def _thump(table: Table[Content], river: River, _: int) -> Flow[None]:
    beaver, name, washed_up = river.beavers[river.seat], table.names[river.seat], river.face_up[GREAT_ISLAND]
    prize = yield from thump_off(table, river.seat, river.wilds, bool(washed_up) and len(beaver.carried) < MOST_CARRIED)
    river.wilds -= prize.wild
    beaver.wilds += prize.wild
    if not prize.won:
        washed_up.append(table.chance.take(beaver.carried))
        table.note(f"{name}'s {washed_up[-1]} washes up.")
        river.actions = 0
    elif prize.wood:
        options = [*_varieties(washed_up), Option(NOTHING, "Take nothing")]
        if (wood := (yield from pick_one(river.seat, "prize", "Take one washed-up wood", options))) != NOTHING:
            _pick(table, river, wood)


def _end(_table: Table[Content], river: River, _: int) -> None:
    river.actions = 0


DEEDS: dict[str, Any] = {
    "walk": _walk,
    "swim": _swim,
    "stack": _from_stack,
    "pick": _pick,
    "drop": _drop,
    "thump": _thump,
    "end": _end,
}
