"""Slips of wording that come of putting sentences together, sought in all that each game asks and says."""

import re

import pytest

from companion.engine import Chance
from companion.engine.bots import bot_input, random_input
from companion.engine.play import Play, roll_awaited
from companion.engine.stand_ins import STAND_INS
from companion.shelf import all_games, new_setup

GAMES = [game for game in all_games().values() if game.full and game.dice_only]
LONGEST_QUESTION = 130
SLIPS = {
    "two orders to throw": r"(?i)\b(roll|throw) the [\w ]*\bdie\b[^.]*\bthrow the\b",
    "a list that repeats itself": r"\b(the \w+), \1\b",
    "a name and its own": r"^(\w+) \w+ to \1's",
    "a gap": r"  |\.\.|\bNone\b|\{|^[a-z]",
}


def words_of(game, dice_only):
    stand_ins = set(game.dice) & set(STAND_INS)
    play = Play(game, new_setup(game, ["Ann", "Bo", "Cy"], seed=1, dice_only=dice_only, stand_ins=stand_ins))
    chance, asked, said = Chance(1), set(), set()
    while play.waiting and play.position < 400:
        seat, prompt = next(iter(play.waiting.items()))
        asked |= {prompt.text, (roll_awaited(prompt) or prompt).text}
        step = play.submit(random_input(prompt, chance) if dice_only else bot_input(play, seat, chance))
        said |= {text for line in step.said for text in (line.text, line.then) if text}
    return asked, said


@pytest.mark.parametrize("dice_only", [False, True])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_questions_are_short_and_no_sentence_stumbles(game, dice_only):
    asked, said = words_of(game, dice_only)
    assert [text for text in asked if len(text) > LONGEST_QUESTION] == []
    assert [(slip, text) for slip, form in SLIPS.items() for text in asked | said if re.search(form, text)] == []
