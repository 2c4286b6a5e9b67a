"""What a source of frames yields, and a slot that hands the newest one from thread to thread."""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol

from vision.pictures import Picture

Wants = Callable[[float], bool]
"""Whether a frame of this time is worth decoding."""


@dataclass(frozen=True)
class Shot:
    picture: Picture
    time: float
    """In seconds, by the source's own clock."""


@dataclass(frozen=True)
class Trouble:
    message: str


class FrameSource(Protocol):
    def frames(self, wants: Wants, stop: threading.Event) -> Generator[Shot | Trouble]:
        """Ends when the frames do, or soon after `stop` is set."""


class Newest:
    """Holds one item. A slow reader skips what it had no time for, and so is never behind."""

    def __init__(self) -> None:
        self._item: Shot | Trouble | None = None
        self._filled = threading.Condition()

    def put(self, item: Shot | Trouble) -> None:
        with self._filled:
            self._item = item
            self._filled.notify()

    def take(self, seconds: float) -> Shot | Trouble | None:
        with self._filled:
            self._filled.wait_for(lambda: self._item is not None, seconds)
            item, self._item = self._item, None
            return item
