"""Moves and entries in a player's words. Of a secret one, only whose it was is said."""

from collections.abc import Sequence

from companion.engine.inputs import Context, Input
from companion.engine.menu import MENU
from companion.engine.table import Said
from drivers.dice import dice_text

_UNKNOWN = Context(secret=True)


def move_named(given: Input, names: Sequence[str], said: Sequence[Said] = ()) -> str:
    """Such as "Bo's roll of 3/4". A choice is told by what the game `said` of it, or else by its question."""
    context = given.context or _UNKNOWN
    whose = "the" if given.seat is None else f"{names[given.seat] if given.seat < len(names) else 'a latecomer'}'s"
    if given.action == "join":
        return f"{given.choice}'s joining"
    if given.changes_seats:
        return f"{whose} {'leaving' if given.action == 'leave' else 'coming back'}"
    if given.action == "agree":
        return "the agreement to end the game"
    if given.action == "withdraw":
        return f"{whose} change of answer"
    if context.secret:
        return f"{whose} secret {'roll' if given.action == 'roll' else 'choice'}"
    if given.action == "roll":
        return f"{whose} roll of {dice_text(given.dice)}"
    about = next((s.text for s in said if s.to is None), None if given.key == MENU else context.question)
    return f"{whose} choice “{context.answer}”{f' ({about})' if about else ''}"


def entry_named(entry: Sequence[Input], names: Sequence[str]) -> str:
    """Such as "Quest scored: Bo; 4 items, 8 points"."""

    def part(given: Input) -> str:
        context = given.context or _UNKNOWN
        return context.answer if given.action == "choose" and not context.secret else move_named(given, names)

    if len(entry) == 1:
        return move_named(entry[0], names)
    is_heading = entry[0].key == MENU or entry[0].action != "choose"
    return part(entry[0]) + (": " if is_heading else "; ") + "; ".join(map(part, entry[1:]))
