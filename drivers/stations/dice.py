"""The sensor dice that `serve` itself listens to: Bluetooth, serial boards and the Pixels webhook, at any table."""

import asyncio
import contextlib
import importlib
import logging
import re
import time
from collections.abc import Coroutine, Mapping
from typing import TYPE_CHECKING, Any

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Board, KnownDie, Via
from drivers.sensors.pairing import PairingByRoll
from drivers.sensors.source import Source
from drivers.sensors.throws import Throws
from drivers.sensors.webhook import read_request
from drivers.serial import ports
from drivers.serial.driver import SerialDriver
from drivers.stations.site import Site
from drivers.tasks import cancel
from drivers.text import shown
from drivers.topics import checked_name

if TYPE_CHECKING:
    from drivers.ble.driver import BleDriver

# Not the names that the commands take by default, so that a command can run beside `serve`.
BLUETOOTH, PIXELS_APP = "bluetooth", "pixels-app"
SEARCH_SECONDS = 120.0
MAX_SOURCES = 100

log = logging.getLogger(__name__)


class Station:
    def __init__(self, site: Site) -> None:
        self.bag = Bag(site.data)
        self._site = site
        self._throws: dict[str, Throws] = {}
        self._sources: dict[tuple[str, str], tuple[Source, contextlib.AsyncExitStack]] = {}
        self._tasks: dict[object, asyncio.Task[None]] = {}
        self._boards: list[Board] = []
        self._ble: BleDriver | None = None
        self._ble_trouble: str | None = None
        self._search_until = 0.0

    async def start(self) -> None:
        """Start what is remembered now. What a command remembers later stays that command's."""
        for table in {die.table for die in self.bag.dice.values() if die.via == "ble"}:
            await self._listen_to_bluetooth(table)
        for board in self.bag.boards:
            await self._listen_to_board(board)

    async def close(self) -> None:
        await asyncio.gather(*map(cancel, self._tasks.values()), return_exceptions=True)
        for throws in self._throws.values():
            throws.finish()
        await asyncio.gather(*(self._close_source(*key) for key in list(self._sources)))

    def _run(self, key: object, job: Coroutine[Any, Any, None]) -> None:
        self._tasks[key] = asyncio.create_task(job)
        self._tasks[key].add_done_callback(_warn_of_failure)

    async def _source(self, table: str, name: str, via: Via) -> Source:
        if (table, name) not in self._sources:
            if len(self._sources) >= MAX_SOURCES:
                raise Refusal(f"One computer takes at most {MAX_SOURCES} sources of sensor dice.", reason="too_much")
            closing = contextlib.AsyncExitStack()
            publisher = await closing.enter_async_context(self._site.publisher(checked_name(table, "table"), name))
            if table not in self._throws:
                self._throws[table] = Throws(self.bag)
                self._run(("throws", table), self._throws[table].run())
            self._sources[table, name] = Source(self._throws[table], publisher, via), closing
        return self._sources[table, name][0]

    async def _close_source(self, table: str, name: str) -> None:
        if opened := self._sources.pop((table, name), None):
            source, closing = opened
            source.close()
            await closing.aclose()

    def sources(self, table: str) -> list[Source]:
        return self._throws[table].sources if table in self._throws else []

    def search(self) -> None:
        self._search_until = time.monotonic() + SEARCH_SECONDS
        self._start_bluetooth()

    def _start_bluetooth(self) -> None:
        if BLUETOOTH not in self._tasks or self._tasks[BLUETOOTH].done():
            self._run(BLUETOOTH, self._run_bluetooth())

    def _bluetooth_sources(self) -> list[Source]:
        return [source for (_, name), (source, _) in self._sources.items() if name == BLUETOOTH]

    async def _run_bluetooth(self) -> None:
        """Use the radio for as long as somebody is searching or has a die."""
        module = await asyncio.to_thread(importlib.import_module, "drivers.ble.driver")
        while self._wants_bluetooth():
            self._ble = driver = module.BleDriver(self._adopt, self._on_ble_trouble, self._site.data / "locks")
            scanning = asyncio.create_task(driver.run(patient=True))
            try:
                while self._wants_bluetooth():
                    await asyncio.sleep(1)
            finally:
                await cancel(scanning)
                self._ble = self._ble_trouble = None

    def _wants_bluetooth(self) -> bool:
        return time.monotonic() < self._search_until or bool(self._bluetooth_sources())

    def _adopt(self, die: KnownDie) -> Source | None:
        known = self.bag.dice.get(die.id)
        opened = self._sources.get((known.table, BLUETOOTH)) if known and known.via == "ble" else None
        return opened[0] if opened else None

    def _on_ble_trouble(self, trouble: str | None) -> None:
        self._ble_trouble = trouble
        for source in self._bluetooth_sources():
            if trouble:
                source.failed(trouble)
            else:
                source.opened()

    async def _listen_to_bluetooth(self, table: str) -> None:
        source = await self._source(table, BLUETOOTH, "ble")
        for die in self.bag.dice.values():
            if (die.table, die.via) == (table, "ble"):
                source.die(die.id)
        if self._ble:
            self._on_ble_trouble(self._ble_trouble)
        self._start_bluetooth()

    def bluetooth(self) -> dict[str, Any]:
        return {
            "searching": time.monotonic() < self._search_until,
            "trouble": self._ble_trouble,
            "nearby": [{"id": die.id, "name": die.name} for die in (self._ble.nearby() if self._ble else [])],
            "unusable": list(self._ble.unusable.values()) if self._ble else [],
        }

    async def add(self, die_id: str, table: str) -> None:
        die = next((die for die in (self._ble.nearby() if self._ble else []) if die.id == die_id), None)
        if die is None:
            raise Refusal(
                f"{shown(die_id)} is no longer in range. Pick it up to wake it, and search again.", reason="unreachable"
            )
        self.bag.meet(die.model_copy(update={"table": table}))
        await self._listen_to_bluetooth(table)

    async def forget(self, die_id: str) -> None:
        table = self.bag.known(die_id).table
        self.bag.forget(die_id)
        for via, name in (("ble", BLUETOOTH), ("webhook", PIXELS_APP)):
            if not any((die.table, die.via) == (table, via) for die in self.bag.dice.values()):
                await self._close_source(table, name)

    def command(self, die_id: str, command: str) -> None:
        die = self.bag.known(die_id)
        linked = [source for source in self.sources(die.table) if die_id in source.dice and source.dice[die_id].send]
        if not linked:
            raise Refusal(f"{die.name} is not connected. Pick it up to wake it.", reason="unreachable")
        linked[0].command(die_id, command)

    def throws(self, table: str) -> Throws | None:
        return self._throws.get(table)

    def pair_by_rolling(self, table: str, on: bool) -> None:
        if throws := self._throws.get(table):
            throws.pairing = PairingByRoll(self.bag, throws.clock()) if on else None
        elif on:
            raise Refusal("No dice are connected at this table. Add two first.")

    def boards(self, table: str) -> list[tuple[Board, Source]]:
        return [(board, self._sources[_key(board)][0]) for board in self._boards if board.table == table]

    async def add_board(self, name: str, baud: int, table: str) -> None:
        board = (await asyncio.to_thread(ports.board_at, name)).model_copy(update={"baud": baud, "table": table})
        if any(board.is_same(other) or _key(board) == _key(other) for other in self._boards):
            raise Refusal(f"The board on {name} has been added already.")
        try:
            await asyncio.to_thread(lambda: ports.open_port(name, board).close())
        except OSError as error:
            raise Refusal(ports.explain(name, error), reason="unreachable") from None
        await self._listen_to_board(board)
        self.bag.keep_board(board)

    async def _listen_to_board(self, board: Board) -> None:
        if _key(board) not in self._sources:
            source = await self._source(*_key(board), "serial")
            self._boards.append(board)
            self._run(_key(board), SerialDriver(source, board).run(patient=True))

    async def forget_board(self, name: str, table: str) -> None:
        board = next((board for board in self._boards if (board.port, board.table) == (name, table)), None)
        if board is None:
            raise Refusal(f"No board on {shown(name)} is remembered.")
        self._boards.remove(board)
        self.bag.forget_board(board)
        await cancel(self._tasks.pop(_key(board)))
        await self._close_source(*_key(board))

    async def take_webhook(self, body: Mapping[str, Any], query: Mapping[str, str], table: str) -> dict[str, Any]:
        die, meaning = read_request(body, query, table)
        source = await self._source(table, PIXELS_APP, "webhook")
        self.bag.meet(die)
        source.opened()
        source.set_link(die.id, "connected")
        source.hear(die.id, meaning)
        return {"die": die.id, **meaning.to_json()}


def _key(board: Board) -> tuple[str, str]:
    """The table, and the name of the board's source there."""
    label = board.serial_number or re.split(r"[/\\]", board.port)[-1]
    return board.table, "usb-" + re.sub(r"[^\w.-]", "", label, flags=re.ASCII)[-40:]


def _warn_of_failure(task: "asyncio.Task[None]") -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("Sensor dice have stopped: %s", error)
