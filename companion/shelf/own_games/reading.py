"""From a game file's text to a checked `Definition`. A mistake is refused with its line and its cause."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from companion.engine import Refused
from companion.engine.game import Sound
from companion.shelf.own_games import toml_text, values
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.definition import FORMAT, NUMBERS, Definition, End, Trigger
from companion.shelf.own_games.toml_text import Place, key_of
from drivers.dice import KINDS, DiceError, parse_dice
from drivers.text import shown

MOST_TRIGGERS = 100

_GAME: dict[str, values.Reader] = {
    "format": values.whole(1),
    "title": values.text(60),
    "blurb": values.text(200),
    "rules": values.text(10_000, paragraphs=True),
    "players": values.players,
    "dice": values.dice,
    "turn": values.one_of(("one roll", "until passed")),
    "start_score": values.whole(-values.LARGEST),
    "colour": values.colour,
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


class Mistake(Refused):
    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, reason="invalid")
        self.place = place


def slug(text: str) -> str:
    """An id made from a title or a file's name. It is empty if that has no Latin letter or digit."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower().replace("'", "")
    return re.sub(r"[^a-z0-9]+", "-", letters)[:40].strip("-")


def read_game(text: str) -> Definition:
    lines = toml_text.lines_of(text)
    try:
        return _game(toml_text.parsed(lines))
    except Mistake as mistake:
        line, place = toml_text.line_of(lines, mistake.place), mistake.place
        table = f"trigger {place[1] + 1}" if place[1:] and isinstance(place[1], int) else None
        where = ", ".join(filter(None, (f"line {line}" if line else None, "[end]" if place[0] == "end" else table)))
        raise Mistake(f"{where.capitalize() or 'The game'}: {mistake}.", place) from None


def _settings(table: object, readers: Mapping[str, values.Reader], place: Place) -> dict[str, Any]:
    if not isinstance(table, dict):
        header = "[[trigger]]" if place[0] == "trigger" else "[end]"
        raise Mistake(f"write {header} on a line of its own, with its settings below it", place)
    settings = {}
    for written, value in table.items():
        key = key_of(written)
        if key not in readers:
            raise Mistake(f"there is no setting {shown(written)}. {_advice(key, readers)}", (*place, key))
        if key in settings:
            raise Mistake(f"{key} is set twice", (*place, key))
        try:
            settings[key] = readers[key](value)
        except ValueError as error:
            raise Mistake(f"{key} {error}", (*place, key)) from None
    return settings


def _advice(key: str, readers: Mapping[str, object]) -> str:
    if key in _GAME:
        return "It belongs at the top of the file, above the first line in square brackets"
    near = difflib.get_close_matches(key[:50], list(readers), 1)
    return f"Perhaps you meant {near[0]}" if near else f"The settings here are {', '.join(readers)}"


def _game(document: dict[str, Any]) -> Definition:
    written_format = next((value for key, value in document.items() if key_of(key) == "format"), FORMAT)
    if type(written_format) is int and written_format > FORMAT:
        raise Mistake(f"this file has format {shown(written_format)}, from a newer doubledice. Upgrade", ("format",))
    settings = _settings(document, _GAME, ())
    settings.pop("format", None)
    if not settings.get("title"):
        raise Mistake('it needs a title, as in title = "Pig"', ("title",))
    if "dice" not in settings:
        raise Mistake('it needs its dice, as in dice = "2d6", dice = "double_d6" or dice = "any"', ("dice",))
    tables = settings.pop("trigger", [])
    tables = tables if isinstance(tables, list) else [tables]
    if len(tables) > MOST_TRIGGERS:
        raise Mistake(f"a game has at most {MOST_TRIGGERS} triggers", ("trigger", MOST_TRIGGERS))
    triggers = [_trigger(table, number, settings["dice"]) for number, table in enumerate(tables)]
    end = End(**_settings(settings.pop("end", {}), _END, ("end",)))
    if end.score and end.score <= settings.get("start_score", 0):
        raise Mistake("score must be above start_score, or the game ends at once", ("end", "score"))
    return Definition(**settings, triggers=_named(triggers), end=end)


def _trigger(table: object, number: int, dice: tuple[str, ...]) -> Trigger:
    place = ("trigger", number)
    settings = _settings(table, _TRIGGER, place)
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
    """Each with an id and a title. Titles such as "+5" and "-5" give one id, so the later takes its number too."""
    ids, named = [trigger.id for trigger in triggers], []
    for number, trigger in enumerate(triggers):
        if trigger.id and trigger.id in ids[:number]:
            raise Mistake(f"an earlier trigger has the id {trigger.id} too", ("trigger", number, "id"))
        name = trigger.id or slug(trigger.title) or f"trigger-{number + 1}"
        while not trigger.id and name in ids:
            name += f"-{number + 1}"
        ids[number] = name
        named.append(replace(trigger, id=name, title=trigger.title or re.sub("[-_]", " ", name).capitalize()))
    return tuple(named)


def _lacking(name: str, dice: tuple[str, ...]) -> str | None:
    """What the game's dice would have to be for this number or condition to mean anything."""
    inner_dice = sum(KINDS[kind].inner_dice for kind in dice)
    if dice and name in ("inner", "inner_above_outer") and not inner_dice:
        return 'a die with another inside, such as dice = "double_d6"'
    if name == "percentile" and dice != ("double_d10",):
        return 'dice = "double_d10"'
    return "more than one die" if name in ("match", "of_a_kind") and len(dice) + inner_dice == 1 else None


def _faces(written: str, dice: tuple[str, ...], place: Place) -> str:
    try:
        throw = parse_dice(written, max(dice, key=lambda kind: len(KINDS[kind].outer_faces), default="d20"))
    except DiceError as error:
        raise Mistake(f"faces: {str(error).rstrip('.')}", place) from None
    if dice and Counter(len(die.inner) for die in throw) != Counter(KINDS[kind].inner_dice for kind in dice):
        example = " ".join(("3", "3/4", "", "3/1,2,4")[KINDS[kind].inner_dice] for kind in dice)
        raise Mistake(
            f'faces must be a whole throw of the game\'s dice, such as "{example}", not {shown(written)}', place
        )
    return Throw(throw).showing
