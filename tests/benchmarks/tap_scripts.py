"""A scripted dice-only game of each of the nine, for three players.

Each thing is entered about as often as it happens in the bots' full games. Answers are drawn at random, and afresh each
time, except that a trade route stays as it was until it grows. Nobody passes the turn, which no game needs.
"""

import re

from companion.engine import Chance, PickOne, Refused
from companion.engine.inputs import Input
from companion.engine.menu import MENU
from companion.engine.play import roll_awaited
from companion.engine.prompts import Order, PickSeveral, Roll, Split, Text
from companion.engine.recorded import RecordedPlay
from companion.shelf import find_game, new_setup

NAMES = ("Ann", "Bo", "Cy")
ROLL = "a plain roll"
SCRIPTS = {
    "antiquarium": ({ROLL: 7, "stacks": 2, "shark": 2, "octopus": 2}, ["end"]),
    "ants": ({"challenge": 30, "battle": 7, "colony": 1}, ["empty"] * 3),
    "evolution": ({"absorb": 1, "wipe-out": 4, "evolve": 10}, ["evolve"] * 9),
    "how-much-wood": ({ROLL: 15, "log-rolling": 4, "thump-off": 4, "bare": 7}, ["end"]),
    "lowly-tale": ({ROLL: 90, "quest": 20}, ["quest"] * 30),
    "mors-atlantis": ({"raid": 28, "naval": 5, "turn": 7, "woven": 8}, ["woven"] * 18),
    "scavenge-hunt": ({"race": 1, "shouting": 1, "cannon": 1, "pink-steve": 3, "moved": 8, "still": 5}, ["complete"]),
    "secret-society": ({ROLL: 15, "showdown": 1}, ["device", "last turn"]),
    "zombie-merfolk": ({"attack": 22, "cube": 7}, ["cube"] * 10),
}
"""What is entered in any order and how often, and then what is entered until the game ends."""
RARE_CHOICES = {"card": -1, "list": -1, "quest": 0, "track": 0, "pause": True, "stand": "withdraw"}
"""A card of the table's own, a pause for spells, a retreat. The script leaves them alone."""


def new_play(game_id, seed):
    game = find_game(game_id)
    return RecordedPlay(game, new_setup(game, NAMES, dice_only=True, seed=seed))


def scripted(game_id, seed, *, own_rolls=False):
    """The inputs of one whole game. With `own_rolls` none is left to the companion, whose dice would differ."""
    play, chance, (middle, ending) = new_play(game_id, seed), Chance(seed), SCRIPTS[game_id]
    entries = [*chance.shuffled([entry for entry, times in middle.items() for _ in range(times)]), *ending]
    inputs = []
    while play.waiting:
        prompt = next(iter(play.waiting.values()))
        choice = _next_entry(prompt, entries) if prompt.key == MENU and isinstance(prompt, PickOne) else None
        if choice == ROLL or isinstance(prompt, Roll) or (own_rolls and prompt.key == "agility"):
            roll = roll_awaited(prompt)
            inputs.append(Input(prompt.seat, "roll", dice=roll.random_answer(chance)))
        else:
            inputs.append(Input(prompt.seat, "choose", choice or _answer(play, prompt, chance, inputs)))
        play.submit(inputs[-1])
    return inputs


def _next_entry(menu, entries):
    offered = [option.value for option in menu.options]
    if "moved" in offered and entries[0] == "moved" and menu.options[offered.index("moved")].tucked_away:
        entries.pop(0)  # With no still turn to forget, it was never needed.
        return _next_entry(menu, entries)
    if "haul" in offered:
        return "haul"
    return next(entry for entry in iter(lambda: entries.pop(0), None) if entry in (ROLL, *offered))


def _answer(play, prompt, chance, inputs):
    for _ in range(100):
        try:
            return prompt.accept(_attempt(play, prompt, chance, inputs))
        except Refused:
            continue
    return prompt.random_answer(chance)


def _attempt(play, prompt, chance, inputs):
    if isinstance(prompt, Split):
        return _amounts(prompt, chance)
    if isinstance(prompt, Text):
        letters = int(re.search(r"of (\d) letter", prompt.text)[1])
        return [("r" * chance.between(0, letters)).ljust(letters, "a")]
    values = [option.value for option in getattr(prompt, "options", ())]
    if isinstance(prompt, PickOne):
        if prompt.key == "over":
            attacks = sum(given.key == "attacked" and given.choice == prompt.seat for given in inputs)
            return f"territory {2 + attacks // 3} " in prompt.text
        if prompt.key == "trait" and chance.below(2):
            return "victory"
        rare = RARE_CHOICES.get(prompt.key)
        return chance.choice([value for value in values if rare is None or value != rare])
    if isinstance(prompt, Order):
        printed = play.table.content.values(chance.below(len(play.table.content.lists)))
        return sorted(printed, key=printed.get, reverse=True)
    if isinstance(prompt, PickSeveral):
        if prompt.key == "empty":
            return [*prompt.suggested, next(name for name in play.table.content.rare if name not in prompt.suggested)]
        return chance.shuffled(values)[: prompt.least or int(chance.below(5) == 0)]
    return prompt.random_answer(chance)


def _amounts(prompt, chance):
    lowest = {part.key: max(part.least, 0) for part in prompt.parts}
    usual = lowest | dict(prompt.suggested or {})

    def some(most, one_in=1):
        return {
            p.key: min(p.most, lowest[p.key] + chance.below(most + 1) * (chance.below(one_in) == 0))
            for p in prompt.parts
        }

    match prompt.key:
        case "force":
            return usual | {"soldiers": chance.between(0, 3), "hero": int(chance.below(5) == 0)}
        case "own":
            pieces = ({"mercenary": 1}, {"small_boat": 1}, {"mercenary": 1, "outpost": 1})
            return lowest | pieces[(int(prompt.text.split()[1].strip(":")) + prompt.seat) % 3]
        case "owners" | "load":
            return usual if chance.below(3) else some(1)
        case "artifacts" | "lore" | "unfinished":
            return {key: min(1, amount) for key, amount in some(2, one_in=1 + (prompt.key == "artifacts")).items()}
        case "monster" | "commit" | "staying":
            return some(2)
        case "forces" | "carrying":
            return some(3)
        case "ants" | "home" | "lodge" | "outposts":
            return some(6) | ({"wilds": usual["wilds"]} if "wilds" in usual else {})
    return prompt.random_answer(chance)
