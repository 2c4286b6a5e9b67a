"""What one packet or line from a sensor die says, in words common to all makers."""

from dataclasses import dataclass
from typing import Any, Literal

Event = Literal[
    "rolling",
    "handling",
    "settled",
    "moved",
    "crooked",
    "battery",
    "colour",
    "charging",
    "identity",
    "uncalibrated",
    "calibrating",
    "ignored",
    "invalid",
]

_PRINTED = ("event", "face", "percent", "charging", "colour", "id", "firmware", "kind", "roll_id", "age_ms", "cause")


@dataclass(frozen=True, slots=True)
class Meaning:
    """Only "settled" is a roll. "moved" is a die that came to rest without being thrown."""

    event: Event
    face: int | None = None
    percent: int | None = None
    charging: bool | None = None
    colour: str | None = None
    id: int | None = None
    firmware: int | None = None
    kind: str | None = None
    roll_id: str | None = None
    """Set by dice that may send one roll more than once."""
    age_ms: int | None = None
    cause: str | None = None
    """Why the packet is invalid."""
    receipt: bytes | None = None
    """What to send the die once this roll is safe."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PRINTED if getattr(self, name) is not None}


IGNORED = Meaning("ignored")


def invalid(cause: str) -> Meaning:
    return Meaning("invalid", cause=cause)


def percent(level: int) -> int | None:
    return level if 0 <= level <= 100 else None


def whole_number(value: object) -> int | None:
    """A number from JSON or a query, which may be written 4, 4.0 or "4"."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 12:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None
