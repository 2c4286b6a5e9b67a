"""An explorer who swims to the most promising stack, and scouts when none is near."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from companion.engine import BEARINGS, ROLL, Chance, PickOne, Prompt, Setting
from companion.games.antiquarium.content import Content
from companion.games.antiquarium.scoring import score_chips
from companion.games.antiquarium.seabed import MOVE, Cell, around, blocked_bearings
from companion.games.antiquarium.state import Sight, is_hazard, is_spent
from companion.games.antiquarium.turn import SEARCH, STAY

UNSEEN_CHIP = 0.6
"""About what a face-down chip is worth, in points."""
HAZARD_RISK = 0.3
BETTER_OF_TWO = 1.5  # a tall stack shows two chips to choose from
PROSPECTS = {"artifact": 0.4, "lore": 0.25, "hazard": 0.0}  # an artifact has two lore to meet, a lore one artifact


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    if not isinstance(prompt, PickOne) or sight.seat is None:
        return None
    own, choices = sight.explorers[sight.seat], [option.value for option in prompt.options]
    owned = own.hand + own.recovered
    if prompt.key == "move":
        cells = [own.cell, *[choice[1:] for choice in choices if choice[0] == "swim"]]
        cell = _destination(setting, sight, owned, chance.shuffled(cells))
        return ("swim", *cell) if cell != own.cell else _action(prompt, choices)
    if prompt.key == "action":
        return _action(prompt, choices)
    if prompt.key == "take":
        return max(choices, key=lambda chip: _worth(setting, owned, chip))
    if prompt.key in ("offer", "give up"):
        return min(chance.shuffled(choices), key=lambda place: _worth(setting, owned, own.hand[place]))
    if prompt.key == "guess":
        return chance.choice(["lore", "lore", "hazard", "hazard", "artifact"])
    return None


def _action(prompt: PickOne, choices: Sequence[Any]) -> Any:
    if SEARCH in choices:
        return SEARCH
    return ROLL if prompt.roll else next((choice for choice in choices if choice[0] == "recover"), STAY)


def _worth(setting: Setting[Content], owned: Sequence[int], chip: int) -> float:
    """The points that the chip makes now, and a little for what it may yet make."""
    others = [number for number in owned if number != chip]
    points = (score_chips(setting, [*others, chip]).total or 0) - (score_chips(setting, others).total or 0)
    return points + PROSPECTS[setting.content.chips[chip].kind]


def _destination(setting: Setting[Content], sight: Sight, owned: Sequence[int], cells: Sequence[Cell]) -> Cell:
    content, spaces = setting.content, {*sight.stacks, *sight.spacers}
    unspent = [cell for cell, stack in sight.stacks.items() if not is_spent(content, stack.height, stack.showing)]

    def promise(cell: Cell) -> float:
        stack = sight.stacks[cell]
        if stack.showing is None:
            return UNSEEN_CHIP * (BETTER_OF_TWO if stack.height > 2 else 1)
        best = max(_worth(setting, owned, stack.showing), UNSEEN_CHIP if stack.height > 2 else 0)
        return best - (HAZARD_RISK if is_hazard(content, stack.showing) else 0)

    if near := [cell for cell in cells if cell in unspent]:
        return max(near, key=promise)
    room: Counter[Cell] = Counter()
    if sight.supply:
        room.update({cell: len(BEARINGS) - len(blocked_bearings(cell, spaces)) for cell in sight.stacks})
    steps = _steps_to(unspent or [cell for cell in room if room[cell]], spaces)
    closest, roomiest = min(cells, key=lambda cell: steps.get(cell, 0)), max(cells, key=room.__getitem__)
    worth_scouting = room[roomiest] and (not unspent or steps[closest] > MOVE)
    return roomiest if worth_scouting else closest


def _steps_to(goals: Iterable[Cell], spaces: set[Cell]) -> dict[Cell, int]:
    steps = dict.fromkeys(goals, 0)
    queue = list(steps)
    for here in queue:
        for cell in around(here):
            if cell in spaces and cell not in steps:
                steps[cell] = steps[here] + 1
                queue.append(cell)
    return steps
