"""A beaver who fetches the best wood within reach, three at a time, and is not above a raid or an ambush."""

from collections.abc import Mapping
from typing import Any

from companion.engine import ROLL, Chance, PickOne, Prompt, Setting
from companion.games.how_much_wood.content import MOST_CARRIED, STEPS, Content
from companion.games.how_much_wood.contests import least_to_rob
from companion.games.how_much_wood.layout import GREAT_ISLAND, ISLANDS, LODGES, is_log, routes
from companion.games.how_much_wood.state import Sight

AVERAGE_WOOD = 3
SETS_OUT_TO_ROB_ONE_TIME_IN = 5
# Of all Thump Offs, the share that is lost, that wins a wild, and that wins wood.
LOSES, WINS_WILD, WINS_WOOD = 1 / 2, 15 / 72, 21 / 72
WORTH_AN_ACTION, WORTH_A_DETOUR = 0.3, 1  # the points that a Thump Off must promise, on the spot and from elsewhere


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    assert prompt.seat is not None
    if not isinstance(prompt, PickOne):
        return getattr(prompt, "suggested", None)
    offered, beaver = [option.value for option in prompt.options], sight.beavers[prompt.seat]
    if beaver.wish_list is None:
        return offered[0]
    values = setting.content.values(beaver.wish_list)
    match prompt.key:
        case "action":
            if prompt.roll:
                return ROLL
            worth_a_raid = max(MOST_CARRIED, least_to_rob(setting.options, len(sight.face_up[LODGES[prompt.seat]])))
            return _act(sight, prompt.seat, values, offered, worth_a_raid, chance)
        case "agility":
            return ROLL
        case "put aside":
            return min(offered, key=lambda wood: values[wood])
        case "steal" | "prize":
            return max(offered, key=lambda wood: values.get(wood, 0))
        case "walk on":
            return routes(sight.joins, beaver.space)[LODGES[prompt.seat]][0]
    return None


def _act(
    sight: Sight, seat: int, values: Mapping[str, int], offered: list[Any], worth_a_raid: int, chance: Chance
) -> Any:
    beaver, home = sight.beavers[seat], LODGES[seat]
    here, load = beaver.space, len(beaver.carried)
    moves = {space: (verb, space) for verb, space in offered if verb in ("walk", "swim")}
    if load and here == home:
        return ("drop", "all")
    if (
        load
        and _thump_gain(sight, seat, values) > (WORTH_AN_ACTION if here == GREAT_ISLAND else WORTH_A_DETOUR)
        and GREAT_ISLAND in (*moves, here)
    ):
        return moves.get(GREAT_ISLAND, ("thump", 0))
    if not load and (mischief := _mischief(sight, seat, moves, worth_a_raid, chance)):
        return mischief

    def worth(action: Any) -> int:
        return values.get((sight.stacks[action[1]].wood if action[0] == "stack" else action[1]) or "", AVERAGE_WOOD)

    richest = here if load else _richest_island(sight, seat, values)
    finds = [action for action in offered if action[0] in ("stack", "pick")]
    if finds and here == richest:
        return max(finds, key=worth)
    if not load:
        return moves.get(richest, ("end", 0)) if richest is not None else ("end", 0)
    return moves.get(home) or moves[routes(sight.joins, here)[home][:STEPS][-1]]


def _richest_island(sight: Sight, seat: int, values: Mapping[str, int]) -> int | None:
    """The island where a round trip earns most for each action."""
    finds = {island: [values[wood] for wood in sight.face_up[island]] for island in ISLANDS}
    for stack in sight.stacks:
        finds[stack.island] += [values.get(stack.wood or "", AVERAGE_WOOD)] * stack.left
    from_home = routes(sight.joins, LODGES[seat])

    def rate(island: int) -> float:
        load = sorted(finds[island])[-MOST_CARRIED:]
        way_home = len(from_home[island]) / STEPS if len(load) > 1 else 1
        return sum(load) / ((island != sight.beavers[seat].space) + len(load) + way_home + 1)

    return max((island for island in ISLANDS if finds[island]), key=rate, default=None)


def _thump_gain(sight: Sight, seat: int, values: Mapping[str, int]) -> float:
    carried = [values[wood] for wood in sight.beavers[seat].carried]
    wild = max([*carried, *(values[wood] for wood in sight.face_up[LODGES[seat]])]) if sight.wilds else 0
    wood = max((values[wood] for wood in sight.face_up[GREAT_ISLAND]), default=0) if len(carried) < MOST_CARRIED else 0
    return WINS_WILD * wild + WINS_WOOD * wood - LOSES * sum(carried) / len(carried)


def _mischief(sight: Sight, seat: int, moves: Mapping[int, Any], worth_a_raid: int, chance: Chance) -> Any:
    """Now and then, with empty paws: raid a lodge, or wait on the log that a laden rival must cross."""
    for rival, beaver in enumerate(sight.beavers):
        lodge = LODGES[rival]
        if rival == seat:
            continue
        if len(sight.face_up[lodge]) >= worth_a_raid:
            if lodge in moves and chance.below(2):
                return moves[lodge]
            doorstep = routes(sight.joins, lodge)[GREAT_ISLAND][STEPS - 1]
            if doorstep in moves and chance.below(SETS_OUT_TO_ROB_ONE_TIME_IN) == 0:
                return moves[doorstep]
        in_the_way = [log for log in routes(sight.joins, beaver.space)[lodge] if is_log(log) and log in moves]
        if in_the_way and len(beaver.carried) > 1 and sight.actions == 1 and not is_log(sight.beavers[seat].space):
            return moves[in_the_way[-1]]
    return None
