"""A pirate who makes for the items on its list, and searches those of the right colour that it has not seen."""

from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting, Text
from companion.games.scavenge_hunt.content import CANNON, NATIVES, WAYS, Content, distance, step
from companion.games.scavenge_hunt.items import LEAVE, TAKE
from companion.games.scavenge_hunt.state import SeenPirate, Sight

WANDERS_ONE_TURN_IN = 12
"""Two bots that want the same things would otherwise keep in step for ever."""
DROPS_A_SPECIAL_ONE_TIME_IN = 3
"""Someone else may need it, and may be holding on to what this bot needs."""


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    content = setting.content
    if isinstance(prompt, Text):
        words = [word for word in content.bot.words.split() if len(word) == sight.letters]
        return chance.shuffled(words)[: prompt.lines]
    if prompt.key == "strike":
        return []
    if sight.seat is None or not isinstance(prompt, PickOne) or prompt.key == "start":
        return None
    me = sight.pirates[sight.seat]
    if prompt.key == "compass":
        return _heading(setting, sight, me, chance)
    if prompt.key == "plunder":
        return _plunder(content, me, [option.value for option in prompt.options[:-1]])
    if prompt.key == "give":
        return [*_spares(content, me), *me.held][0]
    if prompt.key == "aim":
        return _aim(sight, me, prompt, setting.options["plunder"])
    if prompt.key == "take":
        return _take(content, sight, me, [option.value for option in prompt.options])
    return _put_down(setting, sight, me, chance)


def _spares(content: Content, me: SeenPirate) -> list[str]:
    """The least useful first."""
    return sorted((item for item in me.held if item not in me.wanted), key=lambda item: bool(content.items[item].power))


def _is_natives(content: Content, sight: Sight, place: int) -> bool:
    return content.tiles[sight.islands[place].tile].special == NATIVES


def _must_trade(content: Content, sight: Sight, me: SeenPirate) -> bool:
    return any(island.item in me.wanted and _is_natives(content, sight, p) for p, island in enumerate(sight.islands))


def _goals(content: Content, sight: Sight, me: SeenPirate) -> list[int]:
    located = {island.item for island in sight.islands} | {item for pirate in sight.pirates for item in pirate.held}
    colours = {content.items[item].colour for item in me.wanted if item not in located}
    goals = [
        place
        for place, island in enumerate(sight.islands)
        if island.item in me.wanted or (island.item is None and island.colour in colours)
    ]
    if _must_trade(content, sight, me) and not _spares(content, me):
        stocked = [place for place, island in enumerate(sight.islands) if island.colour]
        return [place for place in stocked if not _is_natives(content, sight, place)]
    return goals


def _heading(setting: Setting[Content], sight: Sight, me: SeenPirate, chance: Chance) -> str:
    here, goals = me.place, _goals(setting.content, sight, me)
    assert here is not None
    ways = chance.shuffled([way for way in WAYS if step(here, way)[1] == way])
    laden = [rival.place for rival in sight.pirates if setting.options["plunder"] and rival is not me and rival.holds]
    prey = [place for place in laden if place is not None]
    goals = goals or prey
    if not goals or chance.below(WANDERS_ONE_TURN_IN) == 0:
        return ways[0]

    def merit(way: str) -> tuple[int, int]:
        """Of two ways that are as short, the one where a laden rival may turn up."""
        there = step(here, way)[0]
        meetings = sum(distance(there, place) == 1 for place in prey)
        return -min(distance(there, goal) for goal in goals), meetings

    return max(ways, key=merit)


def _plunder(content: Content, me: SeenPirate, loot: list[str]) -> str:
    """An item on its own list; else, with room to spare, any, since its owner probably needs it."""
    wanted = [item for item in loot if item in me.wanted]
    if wanted:
        return wanted[0]
    return max(loot, key=lambda item: bool(content.items[item].power)) if me.holds < len(me.wanted) else LEAVE


def _aim(sight: Sight, me: SeenPirate, prompt: PickOne, fears_plunder: bool) -> Any:
    """Fire at the fullest hand, if there is an item to win or one of its own to keep from plunder."""
    assert me.place is not None
    *targets, hold_fire = [option.value for option in prompt.options]
    if targets and (sight.islands[me.place].colour or (fears_plunder and set(me.held) & set(me.wanted))):
        return max(targets, key=lambda seat: sight.pirates[seat].holds)
    return hold_fire


def _take(content: Content, sight: Sight, me: SeenPirate, offered: list[str]) -> str:
    assert me.place is not None
    item, spares = sight.islands[me.place].item, _spares(content, me)
    assert item is not None
    if item in me.wanted:
        return TAKE if TAKE in offered else spares[0] if spares else LEAVE
    is_useful = content.items[item].power or (_must_trade(content, sight, me) and not spares)
    return TAKE if is_useful and TAKE in offered else LEAVE


def _put_down(setting: Setting[Content], sight: Sight, me: SeenPirate, chance: Chance) -> str:
    content = setting.content
    spares = _spares(content, me)
    if len(spares) <= _must_trade(content, sight, me):
        return LEAVE
    if spares[0] == CANNON and setting.options["plunder"]:
        return LEAVE  # Whoever needs it can plunder it.
    return LEAVE if content.items[spares[0]].power and chance.below(DROPS_A_SPECIAL_ONE_TIME_IN) else spares[0]
