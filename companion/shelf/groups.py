"""How the shelf is grouped, for someone who comes to it new."""

from typing import Literal

Group = Literal["own", "well-known", "double-dice", "helpers"]

GROUP_OF: dict[str, Group] = {
    **dict.fromkeys(("five-dice", "yatzy", "farkle", "shut-the-box", "pig"), "well-known"),
    **dict.fromkeys(("free-play", "harvest", "battle", "times-tables", "omens"), "helpers"),
}
"""In the order shown. Any other game in companion/games is one of those made for double dice."""

START_HERE = {
    "pig": "it has only one choice to make",
    "scavenge-hunt": "it is short, and everyone plays at once",
}
"""The game of a group that a newcomer should try first, and why."""


def gives_way(game_id: str) -> bool:
    """People give these names to games of their own, and such a file or package takes the shipped one's place."""
    return game_id in GROUP_OF


def place_of(game_id: str) -> int:
    order = list(GROUP_OF | START_HERE)
    return order.index(game_id) if game_id in order else len(order)
