"""What the parts of a running `serve` share."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from companion.tracker.tracker import Tracker
from companion.web.address import Network
from drivers.mqtt import BrokerAddress
from drivers.stations.served import ServedSources


class Webhooks(Protocol):
    """What the page needs of `companion.bridges.webhooks`."""

    trouble: str | None

    def states(self) -> list[dict[str, Any]]: ...
    def add(
        self, url: str, form: Literal["json", "discord"] | None, types: Sequence[str], table: str | None
    ) -> None: ...
    def choose(self, name: str, types: Sequence[str]) -> None: ...
    def test(self, name: str) -> None: ...
    async def remove(self, name: str) -> None: ...


@dataclass
class Hub:
    data: Path
    broker: BrokerAddress
    tracker: Tracker
    network: Network
    is_taking_rolls: Callable[[], bool]
    sources: ServedSources
    webhooks: Webhooks
    demo: bool = False
    leaving_demo: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def table(self) -> str:
        """The table of a page that names none."""
        return self.tracker.home

    def table_named(self, name: str | None) -> str:
        self.tracker.check_name(name := name or self.table)
        return name
