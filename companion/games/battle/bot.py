"""The bot attacks while its chance is fair, and always throws all that it may."""

from typing import Any

from companion.engine import ROLL, Chance, PickOne, PickSeveral, Prompt, Setting
from companion.games.battle.odds import outlook, terms_of
from companion.games.battle.state import Content, War
from companion.games.battle.throwing import RETREAT
from companion.games.battle.turn import END

FAIR_CHANCE = 0.3
BATTLES_EACH = 3
"""Between battles the whole table is asked, so bots choose who fights only where no person plays."""


def bot(setting: Setting[Content], war: War, prompt: Prompt, chance: Chance) -> Any:
    if isinstance(prompt, PickSeveral):
        return prompt.suggested
    if (battle := war.under_way) and isinstance(prompt, PickOne):
        is_lost = outlook(terms_of(setting), battle.attack.armies, battle.defence.armies)[0] < FAIR_CHANCE
        may_retreat = battle.attack.faces and any(option.value == RETREAT for option in prompt.options)
        return RETREAT if is_lost and may_retreat else ROLL
    if prompt.key == "attacker" and isinstance(prompt, PickOne):
        fought, seats = len(war.battles), [option.value for option in prompt.options if option.value != END]
        return END if fought >= BATTLES_EACH * len(seats) else seats[fought % len(seats)]
    if prompt.key == "armies":
        return {"attackers": chance.between(3, 12), "defenders": chance.between(1, 10)}
    return None
