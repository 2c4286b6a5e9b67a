"""What a good throw is in free play or a file of format 1, worked out from its own scoring."""

import math
from collections.abc import Sequence

from companion.engine import D6, Die, Luck, Setting, pips
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.definition import Definition

THROWING = ("menu", "throw")


def plain_dice(kinds: Sequence[str]) -> int:
    return len(kinds) if set(kinds) == {D6} else 0


def in_free_play(setting: Setting[Definition]) -> Luck | None:
    if not setting.options["add_rolls"]:
        return None
    good, sign = ("low", -1) if setting.options["winner"] == "lowest" else ("high", 1)
    return Luck(f"{good}, since each throw scores", dict.fromkeys(THROWING, lambda die: sign * pips(die)))


def by_triggers(setting: Setting[Definition]) -> Luck:
    game = setting.content
    triggers = [trigger for trigger in game.triggers if trigger.rests_on_the_dice_alone]
    sign = -1 if game.end.winner == "lowest" else 1

    def worth(dice: Sequence[Die]) -> float:
        throw, gain = Throw(dice), 0.0
        for trigger in filter(throw.meets, triggers):
            if trigger.finish == "win":
                return math.inf
            on_the_others = {"roller": 1, "others": -1, "everyone": 0}[trigger.to]
            # Losing the pot outweighs any points, and losing the score outweighs that.
            gain += on_the_others * (throw.points(trigger.score) - (1e12 if trigger.lose == "score" else 0))
            gain += throw.points(trigger.pot) - (1e9 if trigger.lose == "pot" else 0)
        return sign * gain

    return Luck("a throw that scores well", of_throw=dict.fromkeys(THROWING, worth), plain=plain_dice(game.dice))
