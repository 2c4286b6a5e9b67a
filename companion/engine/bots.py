"""Players that are not people: a game's own bot, and one that plays at random."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

from companion.engine.chance import Chance
from companion.engine.game import Game
from companion.engine.play import Input, Play, Setup, roll_awaited
from companion.engine.prompts import ROLL, Prompt, Roll, Seat, random_die

MAX_INPUTS = 500_000
"""A simulated game that runs this long is given up, and reported as unfinished."""
EASY_SLIPS_ONE_IN = 4
"""An easy bot is the game's own, but gives this share of its answers at random."""


def random_input(prompt: Prompt, chance: Chance) -> Input:
    return _input(prompt, None, chance)


def bot_input(play: Play, seat: Seat, chance: Chance, *, easy: bool = False) -> Input:
    """The bot is handed what that seat can see, and nothing else."""
    prompt = play.waiting[seat]
    is_pure_chance = isinstance(prompt, Roll) and "action" not in prompt.kinds
    if play.rules.bot is None or is_pure_chance:
        return random_input(prompt, chance)
    if easy and seat is not None and chance.below(EASY_SLIPS_ONE_IN) == 0:
        slip = random_input(prompt, chance)
        if prompt.key not in play.rules.no_slips and slip.choice not in play.rules.no_slips:
            return slip
    return _input(prompt, play.rules.bot(play.setting, play.sight(seat), prompt, chance), chance)


def _input(prompt: Prompt, answer: Any, chance: Chance) -> Input:
    if isinstance(prompt, Roll):
        dice = (random_die("action", chance, answer),) if answer else prompt.random_answer(chance)
        return Input(prompt.seat, "roll", None, dice)
    if answer is None:
        answer = prompt.random_answer(chance)
    if answer is ROLL and (roll := roll_awaited(prompt)):
        return Input(prompt.seat, "roll", None, roll.random_answer(chance))
    return Input(prompt.seat, "choose", answer)


def play_out(play: Play, chance: Chance, at_random: Container[Seat] = (), limit: int = MAX_INPUTS) -> None:
    while play.waiting and play.position < limit:
        seat, prompt = next(iter(play.waiting.items()))
        play.submit(random_input(prompt, chance) if seat in at_random else bot_input(play, seat, chance))


@dataclass
class Tally:
    wins: list[int]
    games: int = 0
    finished: int = 0
    inputs: int = 0
    turns: int = 0
    minigames: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    scores: Counter[int] = field(default_factory=Counter)
    """How often a seat ended with each."""


def simulate(
    game: Game[Any], template: Setup, games: int, at_random: Container[Seat] = (), limit: int = MAX_INPUTS
) -> Tally:
    """Play whole games with this set-up, each with its own seed drawn from the template's."""
    tally = Tally(wins=[0] * len(template.names), minigames=Counter(dict.fromkeys(game.triggers, 0)))
    chance = Chance(template.seed)
    for _ in range(games):
        play = Play(game, replace(template, seed=chance.fork().state, dice_only=game.full is None))
        play_out(play, chance.fork(), at_random, limit)
        tally.scores.update(score.total for score in play.scores() if score.total is not None)
        tally.games += 1
        tally.inputs += play.position
        tally.turns += play.table.turn_number
        tally.minigames.update(play.table.played)
        result = play.table.result
        tally.endings[result.cause if result else "unfinished"] += 1
        tally.finished += result is not None
        for seat in result.winners if result else ():
            tally.wins[seat] += 1
    return tally
