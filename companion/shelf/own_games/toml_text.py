"""A game file's text: reading it as people save it, finding a setting's line, and writing one for the form."""

import re
import tomllib
import unicodedata
from collections import Counter
from typing import Any

import tomli_w

from companion.engine import Refused
from drivers.files import encoding_of

MAX_BYTES = 64 * 1024
MAX_LINE = 2000
TOO_LARGE = f"A game file has at most {MAX_BYTES // 1024} kB."

Place = tuple[str | int, ...]
"""The keys that lead to a setting, as in ("trigger", 2, "sum")."""

LISTS = ("house_rule", "choice", "trigger")
"""The tables of which a file may have several."""
_ORDER = ("house_rule", "player", "turn", "table", "formulas", "choice", "trigger", "end")

_OTHER_SPELLINGS = {"color": "colour", "name": "title", "announce": "say", "matches": "match", "formula": "formulas"}
_OTHER_SPELLINGS |= {f"{name}s": name for name in LISTS}


def key_of(written: str) -> str:
    key = re.sub(r"[\s-]+", "_", written.strip().lower())
    return _OTHER_SPELLINGS.get(key, key)


def decoded(content: bytes) -> str:
    if len(content) > 4 * MAX_BYTES:
        raise Refused(TOO_LARGE)
    return content.decode(encoding_of(content)).removeprefix("\ufeff")


def lines_of(text: str) -> list[str]:
    """The lines, without what copying from a web page or a chat adds."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise Refused(TOO_LARGE)
    lines = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text).removeprefix("\ufeff").replace("\xa0", " "))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise Refused(f"Line {number}: a line has at most {MAX_LINE} characters.")
    truth = re.compile(r"^(\s*[\w-]+\s*=\s*)(true|false)(?=\s*(#|$))", re.IGNORECASE)
    return ["" if line.startswith("```") else truth.sub(lambda m: m[1] + m[2].lower(), line) for line in lines]


def parsed(lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except RecursionError:
        raise Refused("The file's brackets are nested too deeply: a game needs two levels at most.") from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        match = re.match(r"line (\d+), column (\d+)", where)
        if match is None:
            raise Refused(f"At the end of the file: {cause}. Is a quotation mark or a bracket left open?") from None
        line = "".join(lines[int(match[1]) - 1 : int(match[1])])
        raise Refused(f"Line {match[1]}, column {match[2]}: {cause}.{_hint(cause, line)}") from None


def _hint(cause: str, line: str) -> str:
    if re.search(r"=\s*[“”‘’„]", line):
        return ' Use straight quotation marks ("), not curly ones.'
    if "overwrite" in cause or "twice" in cause:
        return " That is set twice. Each trigger begins with [[trigger]], in double brackets. So does each [[choice]]."
    return ' Text goes in quotation marks, as in dice = "2d6".' if "=" in line and '"' not in line else ""


def line_of(lines: list[str], place: Place) -> int | None:
    """The line of this setting, or else of the nearest table that holds it."""
    found: dict[Place, int] = {}
    table: Place = ()
    seen: Counter[str] = Counter()
    is_in_text = False
    for number, line in enumerate(lines, 1):
        was_in_text, is_in_text = is_in_text, is_in_text != bool(line.count('"""') % 2)
        if was_in_text:
            continue
        if header := re.match(r"\s*(\[\[?)([\w\s-]+)\]", line):
            table = (key_of(header[2]),)
            found.setdefault(table, number)
            if (name := key_of(header[2])) in LISTS:
                table = (name, seen[name])
                seen[name] += 1
            found.setdefault(table, number)
        elif setting := re.match(r"""\s*["']?([\w-]+)["']?\s*=""", line):
            found.setdefault((*table, key_of(setting[1])), number)
    return next((found[place[:depth]] for depth in range(len(place), 0, -1) if place[:depth] in found), None)


def written(settings: dict[str, Any]) -> str:
    """The form's fields as a file. Each table gets a header: by itself, tomli_w would put short ones on one line."""
    game = _typed("", settings)
    tables = [("", game)]
    for name in _ORDER:
        if name in LISTS:
            listed = game.pop(name, None)
            tables += [(f"\n[[{name}]]\n", table) for table in (listed if isinstance(listed, list) else ())]
        elif (name == "end" or isinstance(game.get(name), dict)) and (table := game.pop(name, None)):
            tables.append((f"\n[{name}]\n", table))
    text = "".join(head + tomli_w.dumps(table, multiline_strings=True) for head, table in tables if type(table) is dict)
    return text.encode(errors="replace").decode()


def _typed(key: str, value: Any) -> Any:
    """A form holds everything as text. Empty fields are left out."""
    if isinstance(value, dict):
        return {name: _typed(name, field) for name, field in value.items() if field not in (None, "", [])}
    if isinstance(value, list):
        return [_typed(key, item) for item in value]
    if key not in ("title", "blurb", "rules", "say", "id", "note", "values") and value in ("true", "false"):
        return value == "true"
    return int(value) if isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value) else value
