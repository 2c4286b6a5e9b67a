"""A captain who collects toward the nearest quests, and takes one only when it can be scored."""

from collections.abc import Sequence
from typing import Any

from companion.engine import ROLL, Chance, PickOne, PickSeveral, Prompt, Setting
from companion.games.lowly_tale.content import HOLD_LIMIT, QUEST_COSTS, Content
from companion.games.lowly_tale.state import Sight
from companion.games.lowly_tale.turn import covers

SEARCHES_PER_ISLAND = 3
MOST_SEEN = 6  # by one roll, so a richer island is no better


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    assert sight.seat is not None
    content, quests = setting.content, sight.ships[sight.seat].quests
    if isinstance(prompt, PickOne) and prompt.key == "action":
        return _act(content, sight, sight.seat, prompt, chance)
    if isinstance(prompt, PickSeveral) and prompt.key == "keep":
        ranked = _best_first(content, sight, quests, sight.hold + sight.in_hand)
        kept = [counter for counter in ranked[:HOLD_LIMIT] if counter in sight.in_hand][: prompt.most - len(sight.hold)]
        aboard = [counter for counter in ranked if counter in sight.hold or counter in kept]
        return kept + aboard[HOLD_LIMIT:]
    if isinstance(prompt, PickSeveral) and prompt.key == "return":
        return _best_first(content, sight, quests, sight.hold)[::-1][: max(prompt.least, min(1, prompt.most))]
    if prompt.key == "haggle":
        return True
    return getattr(prompt, "suggested", None)


def _act(content: Content, sight: Sight, seat: int, prompt: PickOne, chance: Chance) -> Any:
    ship, actions = sight.ships[seat], [option.value for option in prompt.options]
    if scoring := [quest for verb, quest in actions if verb == "score"]:
        return ("score", max(scoring, key=lambda quest: content.quests[quest].points))
    held = [content.counters[counter].item for counter in sight.hold]
    promised = [item for quest in ship.quests for item in content.quests[quest].items]
    on_offer = [quest for verb, quest in actions if verb == "take"]
    ready = [quest for quest in on_offer if covers(held, [*promised, *content.quests[quest].items])]
    if ready:
        return ("take", max(ready, key=lambda quest: content.quests[quest].points))
    if not sight.offer and sight.points >= QUEST_COSTS["discard"] and ("discard", *ship.quests[:1]) in actions:
        return ("discard", ship.quests[0])

    costs = content.costs[ship.berth]
    stocked = [island for island, stock in enumerate(sight.islands) if stock and island != ship.berth]
    target = max(
        stocked, key=lambda n: min(sight.islands[n], MOST_SEEN) / costs[n] * chance.between(2, 4), default=None
    )
    can_search = prompt.roll is not None and sight.islands[ship.berth] > 0
    can_land = target is not None and costs[target] <= sight.points
    if prompt.roll and (target is None or (can_search and (ship.searches < SEARCHES_PER_ISLAND or not can_land))):
        return ROLL
    voyages = [berth for verb, berth in actions if verb == "sail"]
    goal = chance.below(len(sight.islands)) if target is None else target
    return ("sail", min(voyages, key=lambda berth: content.costs[berth][goal]))


def _best_first(content: Content, sight: Sight, own_quests: Sequence[int], counters: Sequence[int]) -> list[int]:
    """Counters for the bot's own quests, then for those on offer that lack least, then one of each other item."""
    rest, ranked = list(counters), []
    items = [content.counters[counter].item for counter in counters]

    def lacking(quest: int) -> tuple[int, int]:
        wanted = content.quests[quest].items
        return sum(max(0, wanted.count(item) - items.count(item)) for item in set(wanted)), -len(wanted)

    wishes = [
        item for quest in (*own_quests, *sorted(sight.offer, key=lacking)[:2]) for item in content.quests[quest].items
    ]
    for item in (*wishes, *(item for item in content.items if item not in wishes)):
        if found := [counter for counter in rest if content.counters[counter].item == item]:
            rest.remove(found[0])
            ranked.append(found[0])
    return ranked + rest
