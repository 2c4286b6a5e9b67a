"""What a good die is, for the recap."""

from companion.engine import Luck, Setting, Table
from companion.games.ants.army import faces
from companion.games.ants.battle import blow
from companion.games.ants.content import Content


def luck(setting: Setting[Content]) -> Luck:
    table = Table(setting, seed=0)
    return Luck(
        "a high outer die at a challenge, and a hard blow in battle",
        {"challenge": lambda die: faces(table, die)[0], "battle": lambda die: blow(*faces(table, die))},
    )
