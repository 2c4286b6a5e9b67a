"""The kinds of dice, and one die as it lies: in text, in JSON and in Python."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from drivers.refusal import Refusal
from drivers.text import is_storable, shown

MAX_DICE = 100
MAX_TEXT = 4000
MAX_LABEL = 200
MAX_RUNNERS_UP = 8

BEARINGS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
WORDS = ("GUESS", "SEARCH", "TRADE", "BOAT", "SUBMARINE", "JET-PACK")

QUESTION_FOR_DOUBT: dict[str | None, str] = {
    "something landed here that the camera cannot read": "faces",
    "the camera does not read this kind of die yet: type it": "kind",
    "kept, or thrown to the same face?": "kept",
}
"""What a person is asked about an unsure die, where its reading is no guess that they could simply confirm."""

Outer = int | str | None


class DiceError(Refusal, ValueError):
    """Dice that cannot be. The message names the cause in a player's words."""

    reason = "bad_dice"


@dataclass(frozen=True)
class Kind:
    label: str
    outer_faces: tuple[Outer, ...]
    inner_dice: int = 0
    inner_sides: int = 6
    prefix: str = ""
    """What stands before the faces in text, so that they are not read as another kind's."""
    prefix_up_to: int | None = None
    """An outer or inner face above this tells the kind by itself."""
    summed: int = 1
    """Above 1, this stands for so many dice of which only the sum is known."""


def _numbers(sides: int) -> tuple[int, ...]:
    return tuple(range(1, sides + 1))


KINDS = {
    **{f"d{n}": Kind(f"d{n}", _numbers(n), prefix="" if n == 6 else f"d{n}:") for n in (4, 6, 8, 10, 12, 20)},
    "d00": Kind("percentile die", tuple(range(0, 100, 10)), prefix="d%:"),
    "d100": Kind("d100", _numbers(100), prefix="d100:"),
    "double_d6": Kind("double die", _numbers(6), 1),
    "double_d10": Kind("double d10", _numbers(10), 1, 10, prefix="d10:", prefix_up_to=6),
    "triple_d6": Kind("triple die", _numbers(6), 3),
    "sonar": Kind("sonar die", (None,), 3, prefix="DOT/"),
    "action": Kind("action die", WORDS, 1),
}
PLAIN_KINDS = tuple(name for name, kind in KINDS.items() if not kind.inner_dice)
KIND_SPELLINGS = {
    "doubledice": "double_d6",
    **dict.fromkeys(("d%", "%", "d10x", "percentile", "percentiledice", "tens", "tensdie"), "d00"),
    **{re.sub("[ _]", "", spelling): name for name, kind in KINDS.items() for spelling in (name, kind.label)},
}
_SUM = re.compile(r"([2-9]|[1-9][0-9]|100)d(4|6|8|10|12|20)")
_OTHER_NUMBERS = {("d10", 0): 10, ("double_d10", 0): 10, ("d100", 0): 100, ("d00", 100): 0}


@lru_cache(maxsize=256)
def shape_of(kind: str) -> Kind:
    """One of `KINDS`, or a sum such as "2d6", which a log may hold in place of its dice."""
    if kind in KINDS:
        return KINDS[kind]
    if not (match := _SUM.fullmatch(kind)):
        raise _no_such_kind(kind)
    count, sides = map(int, match.groups())
    return Kind(f"sum of {kind}", tuple(range(count, count * sides + 1)), prefix=f"{kind}:", summed=count)


def printed_face(kind: str | None, number: int) -> int:
    """The 0 of a d10 is its 10, and 00 and 100 are the same face."""
    return _OTHER_NUMBERS.get((kind or "", number), number)


def percentile_kind(numbers: Iterable[int]) -> str:
    """People call both dice a d% or a d100, so only the numbers that one of them gave can tell which it is."""
    return "d100" if any(number % 10 for number in numbers) else "d00"


def kind_named(text: str) -> str:
    """The kind that a person means by "Double D10", "triple die", "d%" or "2D6"."""
    plain = re.sub(r"[^\w%]|_", "", text.lower()).removeprefix("sumof")
    if kind := KIND_SPELLINGS.get(re.sub("^1(?=d)", "", plain)):
        return kind
    if _SUM.fullmatch(plain):
        return plain
    raise _no_such_kind(text)


def _no_such_kind(name: str) -> DiceError:
    return DiceError(f"There is no kind of die called {shown(name)}. The kinds are {', '.join(KINDS)}.")


@dataclass(frozen=True, slots=True)
class Die:
    """One die at rest. Building one checks nothing: `parse_dice`, `die_from_json` and `checked` do."""

    kind: str
    outer: Outer
    inner: tuple[int, ...] = ()
    bearings: tuple[str, ...] = ()
    colour: str | None = None
    die_id: str | None = None
    set_by_hand: bool = False
    confidence: float | None = None
    sure: bool = True
    center: tuple[float, float] | None = None
    runners_up: tuple["Die", ...] = ()
    doubt: str | None = None

    @property
    def shell(self) -> int:
        """The outer face of a die that has numbers there."""
        if not isinstance(self.outer, int):
            raise DiceError(f"The shell of this {KINDS[self.kind].label} shows no number.")
        return self.outer

    @property
    def core(self) -> int:
        """The inner die, or the sum of the inner dice."""
        return sum(self.inner)

    @property
    def faces(self) -> tuple[int, int]:
        """Outer and inner, as the rules write them: 3/4 is (3, 4)."""
        return self.shell, self.core

    def bare(self) -> "Die":
        """What the die shows, without how it was read."""
        return Die(self.kind, self.outer, self.inner, self.bearings)

    @property
    def faces_text(self) -> str:
        """The die as text, where its kind is known."""
        inner = [f"{face}@{way}" for face, way in zip(self.inner, self.bearings, strict=False)] or map(str, self.inner)
        outer = "00" if (self.kind, self.outer) == ("d00", 0) else self.outer
        return "/".join(str(part) for part in (outer, ",".join(inner)) if part not in (None, ""))

    def __str__(self) -> str:
        kind = KINDS.get(self.kind) or Kind(self.kind, (), prefix=f"{self.kind}:")
        tells_its_kind = kind.prefix_up_to is not None and max(self.faces) > kind.prefix_up_to
        return self.faces_text if tells_its_kind else kind.prefix + self.faces_text

    def to_json(self) -> dict[str, Any]:
        optional = {
            "bearings": list(self.bearings) or None,
            "colour": self.colour,
            "die_id": self.die_id,
            "set_by_hand": self.set_by_hand or None,
            "confidence": self.confidence,
            "sure": None if self.sure and self.confidence is None else self.sure,
            "center": list(self.center) if self.center else None,
            "runners_up": [die.to_json() for die in self.runners_up] or None,
            "doubt": self.doubt,
        }
        given = {name: value for name, value in optional.items() if value is not None}
        return {"kind": self.kind, "outer": self.outer, "inner": list(self.inner), **given}


def dice_text(dice: Iterable[Die]) -> str:
    return " ".join(map(str, dice))


def percentile_of(dice: Sequence[Die]) -> int | None:
    """From 1 to 100, if this throw is a d100, a percentile die with a d10, or a double d10 with its tens outside."""
    match sorted(dice, key=lambda die: die.kind):
        case [Die(kind="d100") as die]:
            return die.shell
        case [Die(kind="d00") as tens, Die(kind="d10") as units]:
            return tens.shell + units.shell % 10 or 100
        case [Die(kind="double_d10") as die]:
            return die.shell % 10 * 10 + die.core % 10 or 100
    return None


def checked(die: Die) -> Die:
    """Return the die if it can exist, and raise DiceError if not."""
    kind = shape_of(die.kind)
    if isinstance(die.outer, bool | float) or die.outer not in kind.outer_faces:
        raise DiceError(f"A {die.kind} has no outer face {shown(die.outer)}: {_outer_range(kind)}.")
    if len(die.inner) != kind.inner_dice:
        count = {0: "no inner die", 1: "1 inner die"}.get(kind.inner_dice, f"{kind.inner_dice} inner dice")
        raise DiceError(f"A {die.kind} has {count}, not {len(die.inner)}.")
    for face in die.inner:
        if type(face) is not int or not 1 <= face <= kind.inner_sides:
            raise DiceError(f"A {die.kind} has no inner face {shown(face)}: they run from 1 to {kind.inner_sides}.")
    if die.kind != "sonar" and die.bearings:
        raise DiceError(f"Only a sonar die has bearings, and this is a {die.kind}.")
    if die.kind == "sonar" and (len(die.bearings) != 3 or any(way not in BEARINGS for way in die.bearings)):
        raise DiceError(f"Each inner die of a sonar die needs a bearing, as in 3@N: one of {', '.join(BEARINGS)}.")
    return die


def _outer_range(kind: Kind) -> str:
    if kind.outer_faces == WORDS:
        return f"the words are {', '.join(WORDS)}"
    first, last = kind.outer_faces[0], kind.outer_faces[-1]
    if first is None:
        return "its shell shows only a dot"
    return "they run from 00 to 90 in tens" if first == 0 else f"they run from {first} to {last}"


def die_from_json(data: object, *, nested: bool = False) -> Die:
    if not isinstance(data, dict):
        raise DiceError(f'A die is an object such as {{"kind":"double_d6","outer":3,"inner":[4]}}, not {shown(data)}.')
    if not isinstance(kind := data.get("kind"), str):
        raise DiceError(f"A die needs a kind: one of {', '.join(KINDS)}.")
    outer = _whole(data.get("outer"))
    runners_up = [] if nested else _listed(data, "runners_up")[:MAX_RUNNERS_UP]
    return checked(
        Die(
            kind=kind.strip().lower(),
            outer=_word(outer) if isinstance(outer, str) else outer,
            inner=tuple(_whole(face) for face in _listed(data, "inner")),
            bearings=tuple(str(way).strip().upper() for way in _listed(data, "bearings")),
            colour=_label(data, "colour"),
            die_id=_label(data, "die_id"),
            set_by_hand=_flag(data, "set_by_hand", False),
            confidence=None if data.get("confidence") is None else _fraction(data["confidence"], "confidence"),
            sure=_flag(data, "sure", True),
            center=_center(data),
            runners_up=tuple(die_from_json(other, nested=True) for other in runners_up),
            doubt=_label(data, "doubt"),
        )
    )


def dice_from_json(data: object) -> tuple[Die, ...]:
    if not isinstance(data, list) or not data:
        raise DiceError('"dice" must be a list of at least one die.')
    _check_count(len(data))
    return tuple(die_from_json(die) for die in data)


def _check_count(count: int) -> None:
    if count > MAX_DICE:
        raise DiceError(f"A throw holds at most {MAX_DICE} dice, and this one has {count}.")


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _listed(data: dict[str, Any], name: str) -> list[Any]:
    value = data.get(name)
    if value is not None and not isinstance(value, list):
        raise DiceError(f'A die\'s "{name}" must be a list, not {shown(value)}.')
    return value or []


def _label(data: dict[str, Any], name: str) -> str | None:
    value = data.get(name)
    if type(value) is int:
        value = str(value)
    if value is not None and not (isinstance(value, str) and len(value) <= MAX_LABEL and is_storable(value)):
        raise DiceError(f'A die\'s "{name}" must be text of at most {MAX_LABEL} characters.')
    return value or None


def _flag(data: dict[str, Any], name: str, default: bool) -> bool:
    value = data.get(name)
    if value is not None and not isinstance(value, bool):
        raise DiceError(f'A die\'s "{name}" must be true or false, not {shown(value)}.')
    return default if value is None else value


def _fraction(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise DiceError(f'A die\'s "{name}" must lie between 0 and 1, not at {shown(value)}.')
    return float(value)


def _center(data: dict[str, Any]) -> tuple[float, float] | None:
    center = _listed(data, "center")
    if len(center) not in (0, 2):
        raise DiceError('A die\'s "center" must be [x, y].')
    return (_fraction(center[0], "center"), _fraction(center[1], "center")) if center else None


_WORD_SPELLINGS = {word.replace("-", ""): word for word in WORDS}
_DIE = re.compile(r"(?:(?P<kind>[\w%]+):)?(?P<outer>[\w-]+)(?:/(?P<inner>[\w@,]+))?", re.ASCII)


def _word(text: str) -> str:
    return _WORD_SPELLINGS.get(re.sub(r"[\s_-]", "", text).upper(), text)


def parse_dice(text: str, expect: str | None = None) -> tuple[Die, ...]:
    """Read a throw such as "3/4 6/1". `expect` is the kind that is awaited: it settles what "3/4" or "5" is."""
    return tuple(_parse_die(word, expect) for word in _words(text))


def parse_throw(text: str, kinds: Sequence[str]) -> tuple[Die, ...]:
    """As `parse_dice`, where these dice are awaited: for a d20 and a d6, "17 4" and "4 17" are one of each."""
    words = _words(text)
    if tuple(kinds) == ("d10", "d10") and any(re.fullmatch("[2-9]0", word) for word in words):
        kinds = ("d00", "d10")  # Two d10 are a d100, and so is "40 7".
    if len(set(kinds)) < 2:
        return tuple(_parse_die(word, kinds[0] if kinds else None) for word in words)
    possible = [[kind for kind in dict.fromkeys(kinds) if _can_be(word, kind)] for word in words]
    if len(words) == len(kinds) and all(kind in its for kind, its in zip(kinds, possible, strict=True)):
        return tuple(map(_parse_die, words, kinds))
    # Out of order: the word with the least choice goes first, and takes the smallest die left that can show it.
    left, chosen = sorted(kinds, key=lambda kind: (kind != "d6", len(KINDS[kind].outer_faces))), {}
    for place in sorted(range(len(words)), key=lambda place: len(possible[place])):
        if kind := next((kind for kind in left if kind in possible[place]), None):
            left.remove(kind)
            chosen[place] = kind
    return tuple(_parse_die(word, chosen.get(place)) for place, word in enumerate(words))


def _can_be(word: str, kind: str) -> bool:
    try:
        return _parse_die(word, kind).kind == kind
    except DiceError:
        return False


def _words(text: str) -> list[str]:
    if len(text) > MAX_TEXT:
        raise DiceError(f"A typed throw has at most {MAX_TEXT} characters.")
    tidy = " ".join(unicodedata.normalize("NFKC", text).upper().replace("⁄", "/").replace(";", " ").split())
    tidy = re.sub(r"JET ?-? ?PACK", "JET-PACK", re.sub(r" ?([/:@,]) ?", r"\1", tidy))
    # A comma parts two dice when a slash follows it ("3/4, 6/1") or none came before it ("5, 2").
    tidy = re.sub(r",(?=[\w%-]+[/:])", " ", tidy)
    words = [part for word in tidy.split() for part in ([word.strip(",")] if "/" in word else word.split(",")) if part]
    if not words:
        raise DiceError("No dice were given. Write a double die as outer/inner, such as 3/4.")
    _check_count(len(words))
    return words


def _parse_die(word: str, expect: str | None) -> Die:
    match = _DIE.fullmatch(word)
    if match is None:
        raise DiceError(f"{shown(word)} is not a die. Write outer/inner, such as 3/4, or a plain die as 5 or d20:17.")
    parts = [part.partition("@") for part in match["inner"].split(",")] if match["inner"] else []
    outer = None if match["outer"] == "DOT" else _face(match["outer"])
    inner = tuple(_face(face) for face, _, _ in parts)
    die = Die(_kind_of(match["kind"], outer, inner, expect), outer, inner, tuple(way for _, _, way in parts if way))
    if isinstance(outer, int):
        inner = tuple(printed_face(die.kind, face) for face in inner)
        die = replace(die, outer=printed_face(die.kind, outer), inner=inner)
    if die.kind in ("d6", "d10") and not inner and outer in range(20, 100, 10):
        raise DiceError(f"A {die.kind} has no outer face {outer}. Write a percentile die as d%:{outer}.")
    return checked(die)


def _face(text: str) -> Any:
    return int(text) if text.isdigit() and len(text) < 10 else _word(text)


def _kind_of(prefix: str | None, outer: Outer, inner: tuple[int, ...], expect: str | None) -> str:
    if prefix:
        kind = prefix.lower()
        if kind == "d%":  # A number that the die of tens cannot show is what it made with a d10.
            return "d00" if outer in KINDS["d00"].outer_faces else "d100"
        return {("d6", 1): "double_d6", ("d10", 1): "double_d10", ("d6", 3): "triple_d6"}.get((kind, len(inner)), kind)
    if outer is None:
        return "sonar"
    if isinstance(outer, str):
        if outer not in WORDS:
            raise DiceError(f"{shown(outer)} is not a face. Write numbers, such as 3/4, or one of {', '.join(WORDS)}.")
        return "action"
    if not inner:
        return expect if expect and (expect in PLAIN_KINDS or _SUM.fullmatch(expect)) else "d6"
    if len(inner) > 1:
        return "triple_d6"
    beyond_six = any(isinstance(face, int) and 6 < face <= 10 for face in (outer, *inner))
    return "double_d10" if beyond_six or expect == "double_d10" else "double_d6"
