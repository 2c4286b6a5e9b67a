"""What the parts of a running `serve` share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from companion.tracker.tracker import Tracker
from companion.web.address import Network
from drivers.mqtt import BrokerAddress
from drivers.publisher import Publisher


@dataclass
class Hub:
    data: Path
    broker: BrokerAddress
    tracker: Tracker
    network: Network
    is_taking_rolls: Callable[[], bool]
    camera: str | None = None
    demo: bool = False
    leaving_demo: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def table(self) -> str:
        """The table of a page that names none."""
        return self.tracker.home

    def publisher(self, table: str, source: str) -> Publisher:
        """A driver inside `serve` crosses MQTT like any other."""
        return Publisher(self.broker, table, source, self.data)
