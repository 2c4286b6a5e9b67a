"""What the Bluetooth driver needs to know of each maker's dice."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from drivers.sensors.meaning import Meaning

NORDIC_SERVICE = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
NORDIC_WRITE = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
NORDIC_NOTIFY = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"

GREETING_SECONDS = 0.7
"""A die that says it is at rest this soon after connecting, with no motion before, is only telling its state."""
THROW_SECONDS = 10.0
"""How long the start of a throw vouches for its ending, across a dropped link."""
NEVER = float("-inf")


@dataclass(frozen=True)
class Advert:
    name: str | None = None
    services: Collection[str] = ()
    manufacturer_data: Mapping[int, bytes] = field(default_factory=dict)
    service_data: Mapping[str, bytes] = field(default_factory=dict)


class Dialect(ABC):
    """The conversation with one die. It outlives each link, and knows enough history to tell a roll from an echo."""

    maker: ClassVar[str]
    commands: ClassVar[Mapping[str, bytes]]

    def __init__(self) -> None:
        self.die_id: str | None = None
        self.name: str | None = None
        self.kind = "d6"
        self.colour: str | None = None
        self.unusable: str | None = None
        """Why this die cannot be played with, as words that follow its name."""
        self._greeting_at = NEVER

    @property
    def is_identified(self) -> bool:
        return self.die_id is not None

    def linked(self) -> None:
        """A new link is up. Packets may come before the subscription is confirmed."""
        self._greeting_at = float("inf")

    def expect_greeting(self, now: float) -> None:
        self._greeting_at = now

    def _is_greeting(self, now: float) -> bool:
        return now - self._greeting_at < GREETING_SECONDS

    @abstractmethod
    def channels(self, characteristics: Collection[str]) -> tuple[str, str]:
        """Of the characteristics that the die has, the one that notifies and the one to write to."""

    @abstractmethod
    def questions(self) -> list[bytes]:
        """What to ask on connecting, and now and then afterwards."""

    @abstractmethod
    def notified(self, packet: bytes, now: float) -> list[Meaning]: ...

    def advertised(self, advert: Advert, now: float, *, is_linked: bool) -> list[Meaning]:
        return []
