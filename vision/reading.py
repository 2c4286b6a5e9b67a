"""What the reader says about one die in a picture."""

from dataclasses import dataclass

KINDS = ("d6", "double_d6", "double_d10", "triple_d6", "sonar", "action")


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
