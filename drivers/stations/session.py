"""`doubledice ble` and `doubledice serial`: one source at one table, until it is stopped."""

import asyncio
import contextlib
import logging
import signal
import sys
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any

from drivers.event import RollEvent
from drivers.publisher import Printer, Sink
from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Board, KnownDie, Via
from drivers.sensors.source import Source
from drivers.sensors.throws import Throws
from drivers.sensors.wishes import Wishes
from drivers.tasks import cancel

MISSING_SECONDS = 5.0

log = logging.getLogger(__name__)


class Session:
    def __init__(self, bag: Bag, table: str, wishes: Wishes, *, calibrate: bool = False) -> None:
        self._bag = bag
        self._throws = Throws(bag)
        self._table = table
        self._wishes = wishes
        self._calibrate = calibrate
        self._met: set[str] = set()
        self._failure: Exception | None = None

    def printer(self, source: str) -> Sink:
        return _WatchedPrinter(source, self)

    def fail(self, error: Exception) -> None:
        """End the session from inside a driver's callback, where an exception would only be logged."""
        self._failure = error

    async def ble(self, sink: Sink, only: Sequence[str], claims: Path | None) -> None:
        from drivers.ble.driver import BleDriver

        source = self._source(sink, "ble")
        wanted = [words.strip().casefold() for words in only]

        def adopt(die: KnownDie) -> Source | None:
            labels = (die.id.casefold(), self._bag.dice.get(die.id, die).name.casefold())
            if wanted and not any(words in label for words in wanted for label in labels):
                return None
            if die.id not in self._met or die.id not in self._bag.dice:
                self._met.add(die.id)
                try:
                    self._bag.meet(die.model_copy(update={"table": self._table}))
                    self._grant_wishes()
                except Refusal as refusal:
                    self.fail(refusal)
            return source

        def on_trouble(trouble: str | None) -> None:
            if trouble:
                source.failed(trouble)
                return
            if not source.is_open:
                log.warning("Looking for dice. Pick them up to wake them, and close their phone app.")
            source.opened()

        await self._run(source, BleDriver(adopt, on_trouble, claims).run())

    async def serial(self, sink: Sink, board: Board) -> None:
        from drivers.serial.driver import SerialDriver

        def remember() -> None:
            # The number of a pseudo-terminal soon belongs to somebody's shell.
            if not board.port.startswith(("/dev/pts/", "/dev/ttys")):
                self._bag.keep_board(board)

        source = self._source(sink, "serial")
        await self._run(source, SerialDriver(source, board, remember).run())

    def _source(self, sink: Sink, via: Via) -> Source:
        source = Source(self._throws, sink, via)
        self._grant_wishes()
        return source

    def _grant_wishes(self) -> None:
        self._wishes.grant()
        self._throws.absent_partners = self._wishes.absent_partners()

    async def _run(self, source: Source, driver: Coroutine[Any, Any, None]) -> None:
        jobs = (driver, self._throws.run(), self._attend(source), _terminated())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            outcomes = await asyncio.gather(*map(cancel, tasks), return_exceptions=True)
            self._throws.finish()
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    async def _attend(self, source: Source) -> None:
        mention_at = self._throws.clock() + MISSING_SECONDS
        calibrated: set[str] = set()
        while self._failure is None:
            self._grant_wishes()
            if self._throws.clock() > mention_at:
                mention_at = float("inf")
                for words in self._wishes.missing():
                    log.warning("No die is called %r so far. `doubledice doctor` lists the dice in range.", words)
            for die_id, die in source.dice.items():
                if self._calibrate and die.send and "calibrate" in die.commands and die_id not in calibrated:
                    calibrated.add(die_id)
                    source.command(die_id, "calibrate")
            await asyncio.sleep(0.1)
        raise self._failure


class _WatchedPrinter(Printer):
    def __init__(self, source: str, session: Session) -> None:
        super().__init__(source)
        self._session = session

    def publish(self, event: RollEvent, **extra: Any) -> None:
        try:
            super().publish(event, **extra)
        except OSError as error:
            self._session.fail(error)


async def _terminated() -> None:
    """Return on SIGTERM, so that the dice are disconnected and can advertise again."""
    stop = asyncio.Event()
    if sys.platform != "win32":
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    await stop.wait()
