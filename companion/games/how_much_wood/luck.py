"""What a good die is, for the recap."""

from functools import partial

from companion.engine import Luck, Setting, Table
from companion.games.how_much_wood.content import Content
from companion.games.how_much_wood.log_rolling import stays_on


def luck(setting: Setting[Content]) -> Luck:
    return Luck(
        "a high thump, and staying on the log",
        {"thump": lambda die: die.shell, "agility": partial(stays_on, Table(setting, seed=0))},
    )
