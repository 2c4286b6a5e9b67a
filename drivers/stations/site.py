"""What a station is told of the `serve` that it runs in."""

from pathlib import Path
from typing import Protocol

from drivers.publisher import Publisher


class Site(Protocol):
    data: Path
    camera: str | None
    demo: bool

    @property
    def table(self) -> str: ...

    def publisher(self, table: str, source: str) -> Publisher: ...
