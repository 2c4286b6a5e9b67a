"""What the reader says about one die in a picture."""

from dataclasses import dataclass

KINDS = ("d6", "double_d6", "double_d10", "triple_d6", "sonar", "action")
WORDS = ("BOAT", "SUBMARINE", "JET-PACK", "SEARCH", "TRADE", "GUESS")
COLOURS = ("clear", "white", "black", "red", "orange", "yellow", "green", "blue", "purple")
BEARINGS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")

MIN_DIE_PIXELS = {"d6": 16, "double_d6": 32, "double_d10": 64, "triple_d6": 48, "sonar": 48, "action": 56}
"""Under this `Reading.size`, no reading is sure. There is no most, so long as the whole die is in the picture."""
MAX_SLANT = dict.fromkeys(KINDS, 40) | {"d6": 50}
"""Beyond this `Reading.slant`, the owner is advised to move the camera."""

SURE_FROM = dict.fromkeys(KINDS, 0.9) | {"double_d6": 0.93}
"""The least confidence of a sure reading."""
NO_DIE = "may not be a die"
IN_HAND = "the die may be in a hand"
UNREAD = "something landed here that the camera cannot read"
NOT_READ_YET = "the camera does not read this kind of die yet: type it"
KEPT_OR_THROWN = "kept, or thrown to the same face?"


@dataclass(frozen=True)
class Faces:
    """One way to read a die. A d10's printed 0 is 10; a sonar die has no outer value."""

    kind: str
    outer: int | str | None
    inner: tuple[int, ...] = ()
    bearings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    faces: Faces
    colour: str
    center: tuple[float, float]
    """The middle of the die's body, as fractions of the picture's width and height."""
    size: float
    """The shell's edge (a d10's tip to tip), in pixels."""
    confidence: float
    """The chance that kind and every face are right."""
    sure: bool
    runners_up: tuple[Faces, ...] = ()
    """The next likeliest readings, best first."""
    doubt: str | None = None
    """Why the reader is unsure, in a player's words, where it can tell."""
    slant: float = 0.0
    """Degrees between straight down and the line of sight to this die."""
