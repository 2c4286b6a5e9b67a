"""From a game file's text to a checked game, and the reading of format 1."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any, get_args

from companion.engine.game import Sound
from companion.shelf.own_games import toml_text, values
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.definition import NUMBERS, Definition, End, Trigger
from companion.shelf.own_games.rulebook.book import FORMAT, Book
from companion.shelf.own_games.rulebook.reading import book_in, uses_format_2
from companion.shelf.own_games.settings import (
    AT_THE_TOP,
    Mistake,
    check_title_and_dice,
    mistakes_by_line,
    named,
    settings_of,
    tables_of,
)
from companion.shelf.own_games.toml_text import Place, key_of
from drivers.dice import KINDS, DiceError, parse_dice, parse_throw
from drivers.text import shown

MOST_TRIGGERS = 100

_GAME: dict[str, values.Reader] = {
    **values.ABOUT_A_GAME,
    "turn": values.one_of(("one roll", "until passed")),
    "start_score": values.whole(-values.LARGEST),
    "trigger": lambda tables: tables,
    "end": lambda table: table,
}
_TRIGGER: dict[str, values.Reader] = {
    "id": values.identifier,
    "title": values.text(60),
    "faces": values.listed,
    **dict.fromkeys((*NUMBERS, "any", "all", "nth"), values.spans),
    "percentile": values.percentiles,
    "match": values.truth,
    "of_a_kind": values.whole(2, 80),
    "inner_above_outer": values.truth,
    "streak": values.whole(1, 20),
    "every": values.whole(1),
    "say": values.announcement,
    "score": values.amount,
    "to": values.one_of(("roller", "others", "everyone")),
    "pot": values.amount,
    "lose": values.one_of(("pot", "score")),
    "turn": values.one_of(("end", "again")),
    "finish": values.one_of(("win", "end")),
    "colour": values.colour,
    "sound": values.one_of(get_args(Sound)),
}
_END: dict[str, values.Reader] = {
    **dict.fromkeys(("score", "rounds", "rolls"), values.whole(1)),
    "winner": values.one_of(("highest", "lowest")),
}
_EFFECTS = ("say", "score", "pot", "lose", "turn", "finish")
_ADVICE = {
    **dict.fromkeys(_GAME, AT_THE_TOP),
    **dict.fromkeys(
        ("when", "do", "then", "points", "choice", "throws", "keep", "table", "formulas", "house_rule"),
        "It needs format = 2 at the top of the file",
    ),
}


def read_game(text: str) -> Definition | Book:
    document = toml_text.parsed(toml_text.lines_of(text))
    with mistakes_by_line(text):
        if format_of(document) == 1:
            return _game(document)
    return book_in(text)


def format_of(document: dict[str, Any]) -> int:
    given = {key: value for key, value in document.items() if key_of(key) == "format"}
    usual = FORMAT if uses_format_2(document) else 1
    written: int = settings_of(given, values.ABOUT_A_GAME, ()).get("format", usual)
    if written > FORMAT:
        raise Mistake(f"this file has format {written}, from a newer doubledice. Upgrade", ("format",))
    return written


def _game(document: dict[str, Any]) -> Definition:
    settings = settings_of(document, _GAME, (), _ADVICE)
    settings.pop("format", None)
    check_title_and_dice(settings)
    tables = tables_of(settings.pop("trigger", []))
    if len(tables) > MOST_TRIGGERS:
        raise Mistake(f"a game has at most {MOST_TRIGGERS} triggers", ("trigger", MOST_TRIGGERS))
    triggers = [_trigger(table, number, settings["dice"]) for number, table in enumerate(tables)]
    end = End(**settings_of(settings.pop("end", {}), _END, ("end",), _ADVICE))
    if end.score and end.score <= settings.get("start_score", 0):
        raise Mistake("score must be above start_score, or the game ends at once", ("end", "score"))
    return Definition(**settings, triggers=_named(triggers), end=end)


def _trigger(table: object, number: int, dice: tuple[str, ...]) -> Trigger:
    place = ("trigger", number)
    settings = settings_of(table, _TRIGGER, place, _ADVICE)
    if not any(settings.get(effect) for effect in _EFFECTS):
        raise Mistake(f"it does nothing. Give it one of {', '.join(_EFFECTS)}", place)
    if len(counting := [key for key in ("streak", "nth", "every") if key in settings]) > 1:
        raise Mistake(f"{counting[0]} and {counting[1]} cannot go together", (*place, counting[1]))
    for key, value in settings.items():
        amounts = [str(value).lstrip("-")] if key in ("score", "pot") else []
        used = re.findall(r"\{(\w+)\}", value) if key == "say" else amounts
        for name in (key, *used):
            if lack := _lacking(name, dice):
                raise Mistake(f"{name} needs {lack}", (*place, key))
    if "faces" in settings:
        throws = [throw for item in settings["faces"] for throw in str(item).split("|")]
        settings["faces"] = tuple(_faces(throw, dice, (*place, "faces")) for throw in throws)
    settings = {"id": "", "title": ""} | settings
    numbers = {name: settings.pop(name) for name in NUMBERS if name in settings}
    return Trigger(**settings, numbers=numbers)


def _named(triggers: list[Trigger]) -> tuple[Trigger, ...]:
    names = named([(trigger.id, trigger.title) for trigger in triggers], "trigger")
    return tuple(replace(each, id=name, title=title) for each, (name, title) in zip(triggers, names, strict=True))


def _lacking(name: str, dice: tuple[str, ...]) -> str | None:
    """What the game's dice would have to be for this number or condition to mean anything."""
    inner_dice = sum(KINDS[kind].inner_dice for kind in dice)
    if dice and name in ("inner", "inner_above_outer") and not inner_dice:
        return 'a die with another inside, such as dice = "double_d6"'
    if name == "percentile" and sorted(dice) not in (["double_d10"], ["d00", "d10"], ["d100"]):
        return 'dice = "double_d10", "d% + d10" or "d100"'
    return "more than one die" if name in ("match", "of_a_kind") and len(dice) + inner_dice == 1 else None


def _faces(written: str, dice: tuple[str, ...], place: Place) -> str:
    names_kinds = ":" in written and not dice
    try:
        largest = max(dice, key=lambda kind: len(KINDS[kind].outer_faces), default="d20")
        throw = parse_throw(written, dice) if "d00" in dice else parse_dice(written, None if names_kinds else largest)
    except DiceError as error:
        raise Mistake(f"faces: {str(error).rstrip('.')}", place) from None
    if dice and Counter(len(die.inner) for die in throw) != Counter(KINDS[kind].inner_dice for kind in dice):
        example = " ".join(("3", "3/4", "", "3/1,2,4")[KINDS[kind].inner_dice] for kind in dice)
        raise Mistake(
            f'faces must be a whole throw of the game\'s dice, such as "{example}", not {shown(written)}', place
        )
    return Throw(throw).showing_kinds if names_kinds else Throw(throw).showing
