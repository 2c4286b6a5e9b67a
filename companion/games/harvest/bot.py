"""Stands in for the board and its players in `simulate`. No bot sits at a real table, whose board it cannot see."""

from typing import Any

from companion.engine import ROLL, Chance, Prompt, Setting
from companion.games.harvest.state import Content, Land, all_fields

FIRST_FIELDS = 6
GOODS_TO_A_POINT = 3


def bot(setting: Setting[Content], land: Land, prompt: Prompt, chance: Chance) -> Any:
    seats = range(len(setting.names))
    landless = [seat for seat in seats if not land.fields[seat]]
    due = {str(seat): sum(land.collected[seat].values()) // GOODS_TO_A_POINT - land.scores[seat] for seat in seats}
    fields = list(all_fields(setting.content))
    if prompt.key == "whose" and landless:
        return landless[0]
    if prompt.key == "numbers":
        return dict.fromkeys(chance.shuffled(fields)[:FIRST_FIELDS], 1)
    if prompt.key == "points":
        return due
    if prompt.key != "menu":
        return None
    if land.raider_moves:
        return chance.choice(fields)
    return "add" if landless else "points" if any(due.values()) else ROLL
