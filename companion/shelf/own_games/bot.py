"""The bot that `simulate` seats at a game of format 1. Its one decision is when to stop throwing."""

from functools import lru_cache
from typing import Any

from companion.engine import ROLL, Chance, Prompt, Setting
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.odds import throws_of
from companion.shelf.own_games.rules import Sheet


class _Stakes:
    """What an average throw does to the player who makes it."""

    def __init__(self, game: Definition) -> None:
        throws, _ = throws_of(game.dice or ("double_d6",))
        total = sum(ways for _, ways in throws)
        self.gain = self.losing_pot = self.losing_score = self.ending = 0.0
        for throw, ways in throws:
            met = [each for each in game.triggers if throw.meets(each) and each.rests_on_the_dice_alone]
            own = [trigger for trigger in met if trigger.to != "others"]
            gain = sum(throw.points(t.pot) for t in met) + sum(throw.points(t.score) for t in own)
            self.gain += ways / total * gain
            self.losing_pot += ways / total * any(trigger.lose for trigger in own)
            self.losing_score += ways / total * any(trigger.lose == "score" for trigger in own)
            self.ending += ways / total * any(trigger.turn == "end" or trigger.finish for trigger in met)


def bot_for(game: Definition) -> Any:
    stakes = lru_cache(lambda: _Stakes(game))

    def answer(setting: Setting[Definition], sheet: Sheet, prompt: Prompt, chance: Chance) -> Any:
        if prompt.key != "menu":
            return None
        if not sheet.has_rolled or game.turn != "until passed" or prompt.seat is None:
            return ROLL
        throw, score = stakes(), sheet.scores[prompt.seat]
        gain = throw.gain - throw.losing_pot * sheet.pot - throw.losing_score * score
        is_worth_it = gain > 0 if game.end.winner == "highest" else gain < 0
        has_won = 0 < game.end.score <= score + sheet.pot
        return ROLL if is_worth_it and not has_won and (throw.ending or throw.losing_pot) else "pass"

    return answer
