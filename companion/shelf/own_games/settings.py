"""Reading a table of a game file, in either format. A mistake is refused with its line and its cause."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from companion.engine import Refused
from companion.shelf.own_games.toml_text import LISTS, Place, key_of, line_of, lines_of
from drivers.text import shown

AT_THE_TOP = "It belongs at the top of the file, above the first line in square brackets"


class Mistake(Refused):
    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, reason="invalid")
        self.place = place


@contextmanager
def mistakes_by_line(text: str) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        line, place = line_of(lines_of(text), mistake.place), mistake.place
        if place[1:] and isinstance(place[1], int):
            table = f"{place[0]} {place[1] + 1}".replace("_", " ")
        else:
            table = f"[{place[0]}]" if place[1:] or place[0] == "end" else ""
        where = ", ".join(filter(None, (f"line {line}" if line else "", table)))
        raise Mistake(f"{where.capitalize() or 'The game'}: {mistake}.", place) from None


def settings_of(
    table: object, readers: Mapping[str, Any], place: Place, advice: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """`advice` is for settings that are right elsewhere."""
    if not isinstance(table, dict):
        header = f"[[{place[0]}]]" if place[0] in LISTS else f"[{place[0]}]"
        raise Mistake(f"write {header} on a line of its own, with its settings below it", place)
    settings = {}
    for written, value in table.items():
        key = key_of(written)
        if key not in readers:
            near = difflib.get_close_matches(key[:50], list(readers), 1)
            usual = f"Perhaps you meant {near[0]}" if near else f"The settings here are {', '.join(readers)}"
            raise Mistake(f"there is no setting {shown(written)}. {(advice or {}).get(key, usual)}", (*place, key))
        if key in settings:
            raise Mistake(f"{key} is set twice", (*place, key))
        try:
            settings[key] = readers[key](value)
        except ValueError as error:
            raise Mistake(f"{key} {error}", (*place, key)) from None
    return settings


def check_title_and_dice(game: Mapping[str, Any]) -> None:
    if not game.get("title"):
        raise Mistake('it needs a title, as in title = "Pig"', ("title",))
    if "dice" not in game:
        raise Mistake('it needs its dice, as in dice = "2d6", dice = "double_d6" or dice = "any"', ("dice",))


def tables_of(value: object) -> list[Any]:
    """One table may have been given single brackets."""
    return value if isinstance(value, list) else [value]


def slug(text: str) -> str:
    """An id made from a title or a file's name. It is empty if that has no Latin letter or digit."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower().replace("'", "")
    return re.sub(r"[^a-z0-9]+", "-", letters)[:40].strip("-")


def named(written: Sequence[tuple[str, str]], kind: str) -> list[tuple[str, str]]:
    """An id and a title for each. Titles such as "+5" and "-5" give one id, so the later takes its number too."""
    ids, names = [given for given, _ in written], []
    for number, (given, title) in enumerate(written):
        if given and given in ids[:number]:
            raise Mistake(f"an earlier {kind} has the id {given} too", (kind, number, "id"))
        name = given or slug(title) or f"{kind}-{number + 1}"
        while not given and name in ids:
            name += f"-{number + 1}"
        ids[number] = name
        names.append((name, title or re.sub("[-_]", " ", name).capitalize()))
    return names
