"""What the reader may be told beside the picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Arrival:
    """Something that was seen to come to rest."""

    center: tuple[float, float]
    """As fractions of the picture's width and height."""
    size: float
    """About how wide it is, in pixels."""


@dataclass(frozen=True)
class Hints:
    kinds: Mapping[str, float] = field(default_factory=dict)
    """How likely each kind is beforehand, beside 1 for a kind that is not named."""
    arrivals: tuple[Arrival, ...] = ()
    """If there are any, only these places are read, and more closely."""


NO_HINTS = Hints()
