"""A turn of the full game: a move, any hazard that it meets, and one action."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from companion.engine import SONAR, Die, Flow, Option, Table, pick_one, pick_or_roll, roll_one
from companion.games.antiquarium.content import Content
from companion.games.antiquarium.hazards import Held, meet
from companion.games.antiquarium.scoring import end_game
from companion.games.antiquarium.seabed import Cell, blocked_bearings, destinations, shore, spot, toward
from companion.games.antiquarium.sonar import reading, scout
from companion.games.antiquarium.state import Ocean, Stack, final_scores, is_hazard, is_spent

Choice = tuple[Any, ...]
STAY: Choice = ("stay",)
SEARCH: Choice = ("search",)


def turn(table: Table[Content], ocean: Ocean) -> Flow[None]:
    table.begin_turn(ocean.seat)
    table.say(f"{table.names[ocean.seat]}'s turn.")
    # To act without moving takes no tap of its own, so the actions are offered beside the moves.
    options = _moves(table.content, ocean) + _actions(table.content, ocean)
    if not _can_search(ocean) and not _can_scout(ocean):
        options.append(Option(STAY, "Stay here"))
    action: Choice | Die | None = yield from _ask(table, ocean, "move", "Swim up to 3 spaces, or act here", options)
    if isinstance(action, tuple) and action[0] in ("swim", "stay"):
        if action != STAY:
            yield from _swim(table, ocean, action[1:])
        action = yield from _choose_action(table, ocean)

    if isinstance(action, Die):
        _scout(table, ocean, action)
    elif action is None:
        table.note(f"{table.names[ocean.seat]} has no action to take.")
    elif action == SEARCH:
        yield from _search(table, ocean)
    else:
        _recover(table, ocean, *action[1:])

    tall = [stack for stack in ocean.stacks if len(stack.chips) > 1]
    if not ocean.supply and all(is_spent(table.content, len(stack.chips), stack.showing) for stack in tall):
        table.say("The last stack is searched.")
        end_game(table, final_scores(table, ocean), "seabed searched")
    ocean.seat = table.left_of(ocean.seat)


def score_as_it_stands(table: Table[Content], ocean: Ocean) -> None:
    end_game(table, final_scores(table, ocean), "agreement")


def _underfoot(ocean: Ocean) -> Stack | None:
    return ocean.stack_at(ocean.explorers[ocean.seat].cell)


def _can_scout(ocean: Ocean) -> bool:
    return bool(ocean.supply) and _underfoot(ocean) is not None


def _can_search(ocean: Ocean) -> bool:
    stack = _underfoot(ocean)
    return stack is not None and len(stack.chips) > 1


def _moves(content: Content, ocean: Ocean) -> list[Option[Choice]]:
    hazards = [
        (stack.cell, chip.subject)
        for stack in ocean.stacks
        if stack.face_up and (chip := content.chips[stack.chips[-1]]).kind == "hazard"
    ]
    spaces = (*ocean.spacers, *[stack.cell for stack in ocean.stacks])
    return _moves_from(ocean.explorers[ocean.seat].cell, spaces, tuple(hazards))


@lru_cache(maxsize=256)
def _moves_from(here: Cell, spaces: tuple[Cell, ...], showing: tuple[tuple[Cell, str], ...]) -> list[Option[Choice]]:
    hazards = dict(showing)
    return [_move(cell, hazards.get(cell), cell == here) for cell in destinations(here, set(spaces), set(hazards))]


@lru_cache(maxsize=4096)
def _move(cell: Cell, hazard: str | None, is_return: bool) -> Option[Choice]:
    label = "Swim out and back" if is_return else "Swim here"
    return Option(("swim", *cell), f"{label}, and face the {hazard}" if hazard else label, spot(cell))


def pairs(content: Content, hand: Sequence[int]) -> list[tuple[int, int]]:
    """An artifact and its lore, once for each type that has both in this hand."""
    artifacts, lore = {}, {}
    for number in hand:
        chip = content.chips[number]
        if chip.kind == "artifact":
            artifacts[chip.subject] = number
        elif chip.kind == "lore":
            lore[chip.subject] = number
    return sorted([(artifacts[subject], lore[subject]) for subject in artifacts.keys() & lore])


def _actions(content: Content, ocean: Ocean) -> list[Option[Choice]]:
    options = [Option(SEARCH, "Search this stack", icon="search")] if _can_search(ocean) else []
    for artifact, lore in pairs(content, ocean.explorers[ocean.seat].hand):
        label = f"Recover the {content.chips[artifact].name}"
        options.append(Option(("recover", artifact, lore), label, f"chip {artifact}", secret=True))
    return options


def _ask(table: Table[Content], ocean: Ocean, key: str, text: str, options: list[Option[Choice]]) -> Flow[Choice | Die]:
    if _can_scout(ocean):
        return pick_or_roll(table, ocean.seat, key, text, options, "Scout", SONAR)
    return pick_one(ocean.seat, key, text, options)


def _choose_action(table: Table[Content], ocean: Ocean) -> Flow[Choice | Die | None]:
    """An action is compulsory if any is legal (AQ-R11).

    With two chips in hand a lone action is still asked, or everyone would learn that they make no pair.
    """
    options, can_scout = _actions(table.content, ocean), _can_scout(ocean)
    hides_a_pair = len(ocean.explorers[ocean.seat].hand) > 1 and (can_scout or _can_search(ocean))
    if hides_a_pair or len(options) + can_scout > 1:
        return (yield from _ask(table, ocean, "action", "Take your action", options))
    if can_scout:
        return (yield from roll_one(table, ocean.seat, "action", "Roll the sonar die to scout", SONAR))
    return options[0].value if options else None


def _swim(table: Table[Content], ocean: Ocean, cell: Cell) -> Flow[None]:
    ocean.explorers[ocean.seat].cell = cell
    table.note(f"{table.names[ocean.seat]} swims.")
    stack = _underfoot(ocean)
    if stack and is_hazard(table.content, stack.showing):
        yield from _face_hazard(table, ocean, stack)


def _face_hazard(table: Table[Content], ocean: Ocean, stack: Stack) -> Flow[None]:
    chips, explorer = table.content.chips, ocean.explorers[ocean.seat]
    encounter = yield from meet(table, chips[stack.chips[-1]].subject, ocean.seat, not explorer.hand)
    # The order in which the chips were taken is no secret, and a draw must be blind.
    explorer.hand = hand = table.chance.shuffled(explorer.hand)
    with encounter.on_stage(not hand):
        lost = yield from encounter.play([Held(chips[n].kind, chips[n].name, f"chip {n}") for n in hand])
    if lost is None:
        hand.append(stack.chips.pop())
        stack.face_up = False
    elif encounter.hazard == "shark":
        ocean.explorers[encounter.opponent].hand.append(hand.pop(lost))
    else:
        yield from _drop(ocean, hand.pop(lost))
        table.note(f"{table.names[ocean.seat]} lays a chip face down on the seabed.")


def _drop(ocean: Ocean, chip: int) -> Flow[None]:
    ocean.dropping = True
    options = [Option(cell, "Lay it here", spot(cell)) for cell in shore(ocean.spaces())]
    cell = yield from pick_one(ocean.seat, "drop", "Where does the lost chip go?", options)
    ocean.stacks.append(Stack(cell, [chip]))
    ocean.dropping = False


def _scout(table: Table[Content], ocean: Ocean, die: Die) -> None:
    here = ocean.explorers[ocean.seat].cell
    table.count("scout")
    placed = scout(table, reading(die), len(ocean.supply), blocked_bearings(here, ocean.spaces()))
    for bearing, height in placed.items():
        ocean.spacers.append(toward(here, bearing, 1))
        ocean.stacks.append(Stack(toward(here, bearing, 2), [ocean.supply.pop() for _ in range(height)]))


def _search(table: Table[Content], ocean: Ocean) -> Flow[None]:
    """See the top two chips, never the bottom one; take one, and put the other back face up (AQ8, AQ-R5)."""
    chips, explorer, name = table.content.chips, ocean.explorers[ocean.seat], table.names[ocean.seat]
    stack = _underfoot(ocean)
    assert stack is not None
    seen = stack.chips[1:][-2:]
    taken = seen[0]
    if len(seen) > 1:
        explorer.looking = [*seen]
        options = [Option(chip, f"Take: {chips[chip].name}", f"chip {chip}") for chip in seen]
        taken = yield from pick_one(ocean.seat, "take", "Take one. The other goes back face up", options, secret=True)
        explorer.looking = []
    was_showing = stack.showing
    stack.chips.remove(taken)
    stack.face_up = len(seen) > 1
    explorer.hand.append(taken)
    table.tell(ocean.seat, f"You take: {chips[taken].name}.")
    found = f"the face-up {chips[taken].name}" if taken == was_showing else "a chip"
    left = "" if stack.showing is None else f" {chips[stack.showing].name} lies face up."
    table.note(f"{name} searches, and takes {found}.{left}")
    if stack.showing != was_showing and is_hazard(table.content, stack.showing):
        hazard = chips[stack.chips[-1]].subject
        table.say(f"{name} turns up {'an' if hazard == 'octopus' else 'a'} {hazard}!", "Whoever swims in must face it.")


def _recover(table: Table[Content], ocean: Ocean, artifact: int, lore: int) -> None:
    explorer = ocean.explorers[ocean.seat]
    explorer.hand = [chip for chip in explorer.hand if chip not in (artifact, lore)]
    explorer.recovered += [artifact, lore]
    table.say(f"{table.names[ocean.seat]} recovers the {table.content.chips[artifact].name}, with its lore.")
