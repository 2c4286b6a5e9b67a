"""The life of every source: it is opened, its driver runs, it says how that ended, and it is closed.

A command and `serve` differ only in `patient`: a command ends with its driver; `serve` tells the table and goes on.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Self

from drivers.awaited import Awaited
from drivers.event import RollEvent
from drivers.publisher import Publisher, Sink
from drivers.refusal import Refusal
from drivers.tasks import cancel
from drivers.topics import checked_name

MAX_STATIONS = 128
TESTING = "Throws are only tests while the camera's set-up page is open."

Job = Coroutine[Any, Any, None]

log = logging.getLogger(__name__)


class Station:
    """One source at one table. It is its driver's sink, so `publish` and `report` may be called from any thread."""

    def __init__(self, table: str, outlet: Sink, kind: str, on_end: Callable[[Exception | None], None]) -> None:
        self.table, self.source, self.outlet, self.kind = table, outlet.source, outlet, kind
        self.status = "connecting"
        self.message: str | None = None
        self.last_throw: dict[str, Any] | None = None
        self.thrown_at = 0.0
        self._on_end = on_end
        self._fields: dict[str, Any] = {}
        self._is_testing = False
        self._driver: asyncio.Task[None] | None = None

    @property
    def awaited(self) -> Awaited:
        """A test throw has nothing to do with the game."""
        return Awaited() if self._is_testing else self.outlet.awaited

    @property
    def is_running(self) -> bool:
        return self._driver is not None and not self._driver.done()

    def publish(self, event: RollEvent, **extra: Any) -> None:
        if not (is_test := self._is_testing):
            self.outlet.publish(event, **extra)
        self.last_throw = {"id": event.id, "dice": [die.to_json() for die in event.dice], "test": is_test}
        self.thrown_at = time.monotonic()

    def report(self, status: str, message: str | None = None, **fields: Any) -> None:
        self.status, self.message, self._fields = status, message, fields
        if self._is_testing and status == "online":
            message, fields = TESTING, fields | {"testing": True}
        self.outlet.report(status, message, **fields | {"kind": self.kind})

    def test(self, wanted: bool) -> None:
        """Keep throws from the game, and say so at the table."""
        if wanted != self._is_testing:
            self._is_testing = wanted
            self.report(self.status, self.message, **self._fields)

    def start(self, driver: Job) -> None:
        self.last_throw = None
        self._driver = _task(driver, self._ended)

    async def stop(self) -> None:
        await _stop(self._driver)
        self.report("offline", stopped=True)

    def _ended(self, error: Exception | None) -> None:
        if error is None:
            self.report("offline", stopped=True)
        self._on_end(error)


class Stations:
    """All that one program runs. A station stays open once it is stopped, since it may have rolls left to deliver."""

    def __init__(self, outlet: Callable[[str, str], Sink], *, patient: bool) -> None:
        """`outlet` makes the way out for a table's source."""
        self.patient = patient
        self._outlet = outlet
        self._open: dict[tuple[str, str], Station] = {}
        self._jobs: list[asyncio.Task[None]] = []
        self._ending: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()

    def __iter__(self) -> Iterator[Station]:
        return iter(self._open.values())

    def open(self, table: str, source: str, kind: str) -> Station:
        """The station of this name, which is made the first time."""
        key = checked_name(table, "table"), checked_name(source, "source")
        if key not in self._open:
            if len(self._open) >= MAX_STATIONS:
                raise Refusal(f"One computer runs at most {MAX_STATIONS} sources of rolls.", reason="too_much")
            outlet = self._outlet(*key)
            self._open[key] = Station(table, outlet, kind, lambda error: self.end(error, self._open[key]))
            if isinstance(outlet, Publisher):
                outlet.open()
        return self._open[key]

    def start(self, job: Job) -> "asyncio.Task[None]":
        """Run a job that several stations share, such as the radio."""
        self._jobs = [*(task for task in self._jobs if not task.done()), _task(job, self.end)]
        return self._jobs[-1]

    def end(self, error: Exception | None, station: Station | None = None) -> None:
        """A driver or a job is over. Call it for a failure in a callback too, where raising would only be logged."""
        if not self.patient:
            if not self._ending.done():
                self._ending.set_result(error)
        elif station and isinstance(error, Refusal):
            station.report("error", str(error))
        elif error:
            log.error("A source of rolls has failed.", exc_info=error)
            if station:
                station.report("error", f"It has failed ({type(error).__name__}). Set it up again on its page.")

    async def until_ended(self) -> None:
        """For a command. A video that breaks off is refused only once the throws before the break are safe."""
        error = await self._ending
        for station in self:
            if isinstance(station.outlet, Publisher) and (station.last_throw or not error):
                await station.outlet.drained()
        if error:
            raise error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(station.stop() for station in self))
        while self._jobs:
            await _stop(self._jobs.pop())
        await asyncio.gather(*(station.outlet.close() for station in self if isinstance(station.outlet, Publisher)))


def _task(job: Job, on_end: Callable[[Exception | None], None]) -> "asyncio.Task[None]":
    def done(task: "asyncio.Task[None]") -> None:
        if not task.cancelled():
            on_end(error if isinstance(error := task.exception(), Exception) else None)

    task = asyncio.create_task(job)
    task.add_done_callback(done)
    return task


async def _stop(task: "asyncio.Task[None] | None") -> None:
    if task:
        with contextlib.suppress(Exception):  # `on_end` has been told.
            await cancel(task)
