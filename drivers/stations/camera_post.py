"""One camera at work inside `serve`: its driver, its thread and its way to the tracker. Loads OpenCV."""

import asyncio
import logging
import time
from typing import Any

from drivers.awaited import Awaited
from drivers.camera.driver import CameraDriver, Setup
from drivers.camera.frames import Source
from drivers.event import RollEvent
from drivers.publisher import Publisher
from drivers.refusal import Refusal
from vision.reader import Reader

TEST_SECONDS = 4.0
"""How long throws stay tests after the page last asked for it, so that a closed page cannot swallow a game's rolls."""
TESTING = "Throws are only tests while the camera's set-up page is open."

log = logging.getLogger(__name__)


class Post:
    """The driver's sink. It passes throws on to the publisher, unless they are tests."""

    def __init__(self, publisher: Publisher, reader: Reader, setup: Setup, *, simulated: bool = False) -> None:
        self.source = publisher.source
        self.table = publisher.table
        self.driver = CameraDriver(reader, self, setup, simulated=simulated)
        self.status: str = "connecting"
        self.message: str | None = None
        self.last_throw: dict[str, Any] | None = None
        self._publisher = publisher
        self._test_until = 0.0
        self._watching: asyncio.Task[None] | None = None

    @property
    def awaited(self) -> Awaited:
        """A test throw has nothing to do with the game."""
        return Awaited() if self.is_testing else self._publisher.awaited

    @property
    def is_testing(self) -> bool:
        return time.monotonic() < self._test_until

    @property
    def is_watching(self) -> bool:
        return self._watching is not None and not self._watching.done()

    def test(self, wanted: bool) -> None:
        self._test_until = time.monotonic() + TEST_SECONDS if wanted else 0.0
        self._tell_table()

    def publish(self, event: RollEvent, **extra: Any) -> None:
        is_test = self.is_testing
        if not is_test:
            self._publisher.publish(event)
        self.last_throw = {"id": event.id, "dice": [die.to_json() for die in event.dice], "test": is_test}

    def report(self, status: str, message: str | None = None, **fields: Any) -> None:
        self.status, self.message = status, message
        self._tell_table()

    def watch(self, frames: Source) -> None:
        self._watching = asyncio.create_task(self._watch(frames))

    async def stop(self) -> None:
        self.driver.stop()
        if self._watching:
            await self._watching

    async def _watch(self, frames: Source) -> None:
        running = asyncio.create_task(asyncio.to_thread(self.driver.run, frames))
        while not running.done():
            self._tell_table()
            await asyncio.wait([running], timeout=0.25)
        try:
            running.result()
            self.report("offline")
        except Refusal as refusal:
            self.report("error", str(refusal))
        except Exception as error:  # The game goes on without its camera.
            log.exception("The camera failed.")
            self.report("error", f"The camera failed ({type(error).__name__}). Choose it again on the camera page.")

    def _tell_table(self) -> None:
        is_testing = self.is_testing and self.status == "online"
        self._publisher.report(self.status, TESTING if is_testing else self.message, kind="camera")
