"""What the parts of a running `serve` share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from companion.tracker.tracker import Tracker
from companion.web.address import Network
from drivers.mqtt import BrokerAddress
from drivers.stations.served import ServedSources


@dataclass
class Hub:
    data: Path
    broker: BrokerAddress
    tracker: Tracker
    network: Network
    is_taking_rolls: Callable[[], bool]
    sources: ServedSources
    demo: bool = False
    leaving_demo: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def table(self) -> str:
        """The table of a page that names none."""
        return self.tracker.home

    def table_named(self, name: str | None) -> str:
        self.tracker.check_name(name := name or self.table)
        return name
