"""The kinds of value that a game file holds. Each reader raises ValueError with what it would have taken."""

import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

from companion.engine.game import Difficulty
from companion.shelf.own_games.definition import MOST_PLAYERS, NUMBERS, PLACEHOLDERS, Amount, Spans
from drivers.dice import KIND_SPELLINGS, KINDS
from drivers.text import shown, tidy

LARGEST = 1_000_000
MOST_DICE = 20
MOST_LISTED = 100

Reader = Callable[[Any], Any]

_KINDS = {spelling: kind for spelling, kind in KIND_SPELLINGS.items() if isinstance(KINDS[kind].outer_faces[0], int)}


def _as_number(value: object) -> int | None:
    if type(value) is int:
        return value
    is_whole = isinstance(value, str | float) and re.fullmatch(r"[+-]?[0-9]{1,9}(\.0+)?", str(value).strip())
    return int(float(str(value))) if is_whole else None


def whole(least: int, most: int = LARGEST) -> Reader:
    def read(value: object) -> int:
        if (number := _as_number(value)) is None or not least <= number <= most:
            raise ValueError(f"must be a whole number from {least:,} to {most:,}, not {shown(value)}")
        return number

    return read


def text(longest: int, *, paragraphs: bool = False) -> Reader:
    def read(value: object) -> str:
        if type(value) not in (str, int) or len(str(value)) > longest:
            raise ValueError(f"must be text of at most {longest} characters, not {shown(value)}")
        parts = re.split(r"\n\s*\n", str(value)) if paragraphs else [str(value)]
        return "\n\n".join(filter(None, map(tidy, parts)))

    return read


def truth(value: object) -> bool:
    answer = {"true": True, "yes": True, "false": False, "no": False}.get(str(value).strip().lower())
    if answer is None:
        raise ValueError(f"must be true or false, not {shown(value)}")
    return answer


def one_of(words: Sequence[str]) -> Reader:
    def read(value: object) -> str:
        word = " ".join(re.split(r"[\s_-]+", str(value).strip().lower()))
        if word not in words:
            raise ValueError(f"must be one of {', '.join(map(repr, words))}, not {shown(value)}")
        return word

    return read


def identifier(value: object) -> str:
    name = str(value).strip().lower()
    if type(value) not in (str, int) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise ValueError(f"must be up to 40 letters (a to z), digits, - and _, not {shown(value)}")
    return name


def colour(value: object) -> str:
    if not re.fullmatch(r"#[0-9a-f]{6}", written := str(value).strip().lower()):
        raise ValueError(f'must be written as "#3b5b92", not as {shown(value)}')
    return written


def language(value: object) -> str:
    first, *rest = re.split(r"[-_]", str(value).strip().lower())
    tag = "-".join([first, *(part.upper() if len(part) == 2 else part.title() for part in rest)])
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?", tag):
        raise ValueError(f'must be a language\'s code, such as "de" for German or "pt-BR", not {shown(value)}')
    return tag


def listed(value: object) -> list[Any]:
    items = value if isinstance(value, list) else [value]
    if not 0 < len(items) <= MOST_LISTED or any(type(item) not in (str, int, float) for item in items):
        raise ValueError(f"must be a number, text, or a list of 1 to {MOST_LISTED} of them, not {shown(value)}")
    return items


def spans(value: object) -> Spans:
    parts = [part for item in listed(value) for part in re.split(r",| or ", str(item).lower())]
    return tuple(map(_span, listed(parts)))


def _span(part: str) -> tuple[int, int]:
    plain = "".join(part.replace("–", "-").split())
    if match := re.fullmatch(r"([0-9]{1,7})(?:\.0|(?:-|to|\.\.)([0-9]{1,7}))?", plain):
        low, high = int(match[1]), int(match[2] or match[1])
        if low <= high:
            return low, high
    elif match := re.fullmatch(r"([<>]=?)([0-9]{1,7})|([0-9]{1,7})\+", plain):
        number = int(match[2] or match[3])
        bounds = {"<": (0, number - 1), "<=": (0, number), ">": (number + 1, LARGEST)}
        return bounds.get(match[1], (number, LARGEST))
    raise ValueError(f'must be numbers such as 7, "2-6", "10+", "<4" or [2, 12], not {shown(part.strip())}')


def percentiles(value: object) -> Spans:
    """Printed tables write 100 as 00, as in 96-00."""
    return spans([re.sub(r"\b00(?=\s*(,|or|$))", "100", str(item)) for item in listed(value)])


def players(value: object) -> tuple[int, int]:
    ends = [end for span in spans(value) for end in span]
    least, most = ends[0], MOST_PLAYERS if ends[-1] == LARGEST else ends[-1]
    if not 1 <= least <= most <= MOST_PLAYERS:
        raise ValueError(f"must be the fewest and the most, from 1 to {MOST_PLAYERS}, as in [2, 6], not {shown(value)}")
    return least, most


def amount(value: object) -> Amount:
    if _as_number(value) is not None:
        return int(whole(-LARGEST)(value))
    name = "".join(str(value).lower().split()).removeprefix("+")
    if name.removeprefix("-") not in NUMBERS:
        raise ValueError(f"must be a number, or one of {', '.join(NUMBERS)} (with - to take away), not {shown(value)}")
    return name


def dice(value: object) -> tuple[str, ...]:
    if str(value).strip().lower() == "any":
        return ()
    kinds: list[str] = []
    for part in (part for item in listed(value) for part in re.split(r"[+,]| and ", str(item).lower())):
        match = re.fullmatch(r"([0-9]{0,3})[x×]?(.*)", re.sub(r"[\s_-]", "", part))
        if match is None or match[2] not in _KINDS or not int(match[1] or 1):
            names = ", ".join(kind for kind in KINDS if kind in _KINDS.values())
            raise ValueError(f'must be "any", or dice such as "2d6" or "d6 + d20" ({names}), not {shown(part.strip())}')
        kinds += [_KINDS[match[2]]] * int(match[1] or 1)
    if len(kinds) > MOST_DICE:
        raise ValueError(f"must be at most {MOST_DICE} dice, not {len(kinds)}")
    return tuple(kinds)


def announcement(value: object) -> str:
    def checked(placeholder: re.Match[str]) -> str:
        if (name := placeholder[1].strip().lower()) not in PLACEHOLDERS:
            known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
            raise ValueError(f"may hold {known}, but not {shown(placeholder[0])}")
        return f"{{{name}}}"

    return re.sub(r"\{([^{}]*)\}", checked, text(300)(value))


ABOUT_A_GAME: dict[str, Reader] = {
    "format": whole(1),
    "title": text(60),
    "blurb": text(200),
    "rules": text(10_000, paragraphs=True),
    "players": players,
    "age": whole(1, 99),
    "difficulty": one_of(get_args(Difficulty)),
    "dice": dice,
    "colour": colour,
    "language": language,
}
"""The settings that both formats have."""
