"""Players who stick to one idea, whatever it does to the game. Where one answers None, the game's bot plays."""

from dataclasses import replace

from companion.engine import ROLL
from companion.games.how_much_wood.content import MOST_CARRIED, STEPS
from companion.games.how_much_wood.layout import LODGES, routes


def offered(prompt):
    return [option.value for option in getattr(prompt, "options", ())]


def quest_hoarder(_setting, _sight, prompt, _chance):
    """Takes every quest that it can, and scores none."""
    if prompt.key == "action":
        return next((action for action in offered(prompt) if action[0] == "take"), ("end", 0))
    return None


def item_hoarder(_setting, _sight, prompt, _chance):
    """Fills its hands with whatever it meets first, and gives nothing up."""
    if prompt.key in ("take", "put down"):
        return "take" if "take" in offered(prompt) else "leave"
    return None


def item_thief(_setting, _sight, prompt, _chance):
    """Plunders whenever it may, whether it needs the item or not."""
    return offered(prompt)[0] if prompt.key == "plunder" else None


def wood_thief(_setting, sight, prompt, _chance):
    """Gathers nothing, and walks between its own lodge and the richest rival's."""
    if prompt.key != "action":
        return None
    if prompt.roll:
        return ROLL
    beaver, home = sight.beavers[prompt.seat], LODGES[prompt.seat]
    if beaver.carried and beaver.space == home:
        return ("drop", "all")
    rivals = [lodge for lodge in LODGES[: len(sight.beavers)] if lodge != home]
    richest = max(rivals, key=lambda lodge: len(sight.face_up[lodge]))
    is_done = len(beaver.carried) == MOST_CARRIED or (beaver.carried and beaver.space == richest)
    is_on_the_way_home = beaver.carried and beaver.space not in rivals
    goal = home if is_done or is_on_the_way_home else richest
    moves = [action for action in offered(prompt) if action[0] in ("walk", "swim")]
    if beaver.space == goal:
        return ("end", 0)
    ways = routes(sight.joins, goal)
    return min(moves, key=lambda move: (-(-len(ways[move[1]]) // STEPS), len(ways[move[1]])))


def part_hoarder(_setting, _sight, prompt, _chance):
    """Searches where it stands, for ever."""
    return "SEARCH" if prompt.key == "word" else None


STUBBORN = {
    "how-much-wood": {"thief": wood_thief},
    "lowly-tale": {"hoarder": quest_hoarder},
    "scavenge-hunt": {"hoarder": item_hoarder, "thief": item_thief},
    "secret-society": {"hoarder": part_hoarder},
}
REMEDIES = {
    "how-much-wood": ["rob_the_rich"],
    "lowly-tale": ["no_hoarding"],
    "scavenge-hunt": ["fair_start", "plunder"],
    "secret-society": ["challenger"],
}


def with_stubborn_seat(game, kind):
    """The game, with the bot of seat 0 replaced."""
    stubborn, usual = STUBBORN[game.id][kind], game.full.bot

    def bot(setting, sight, prompt, chance):
        answer = stubborn(setting, sight, prompt, chance) if prompt.seat == 0 else None
        return usual(setting, sight, prompt, chance) if answer is None else answer

    return replace(game, full=replace(game.full, bot=bot))
