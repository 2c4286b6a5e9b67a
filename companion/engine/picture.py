"""What a call shows beside its words: a compass, and lines of dice or things. One renderer draws it and words it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from drivers.dice import Die


@dataclass(frozen=True, slots=True)
class Mark:
    """One thing in a strip: a face of the outer or inner die, a whole die, a numbered step, an icon, or a sign."""

    kind: Literal["outer", "inner", "die", "step", "icon", "sign"]
    text: int | str
    """The number, "5/2" for a whole double d6, the icon's id, or a sign such as "+"."""
    faded: bool = False
    """It does not count, or is left behind."""


@dataclass(frozen=True, slots=True)
class Strip:
    """The marks of strips stand in columns, so two strips pair their dice off."""

    label: str
    marks: Sequence[Mark]
    total: int | str = ""
    seat: int | None = None
    wins: bool = False


@dataclass(frozen=True, slots=True)
class Needle:
    bearing: str
    """One of BEARINGS."""
    number: int | None = None
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    strips: Sequence[Strip] = ()
    needles: Sequence[Needle] = ()
    """With any, a compass stands before the strips."""
    icon: str | None = None
    """In the middle of the compass: what moves."""


def whole_dice(dice: Iterable[Die]) -> list[Mark]:
    """Double and plain d6, as they fell."""
    return [Mark("die", die.faces_text) for die in dice]


def both_faces(die: Die, sign: str) -> list[Mark]:
    """The outer face, a sign, and the inner."""
    return [Mark("outer", die.shell), Mark("sign", sign), Mark("inner", die.core)]
