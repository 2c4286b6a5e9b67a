"""The sensor dice that one program listens to: Bluetooth, serial boards and the Pixels webhook, at any table."""

import asyncio
import importlib
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Board, KnownDie, Via
from drivers.sensors.pairing import PairingByRoll
from drivers.sensors.receiver import Receiver
from drivers.sensors.throws import Throws
from drivers.sensors.webhook import read_request
from drivers.serial import ports
from drivers.serial.driver import SerialDriver
from drivers.stations.station import Stations
from drivers.tasks import cancel
from drivers.text import shown

if TYPE_CHECKING:
    from drivers.ble.driver import BleDriver

# Not the names that the commands take by default, so that a command can run beside `serve`.
BLUETOOTH, PIXELS_APP = "bluetooth", "pixels-app"
SEARCH_SECONDS = 120.0


class SensorDice:
    def __init__(self, stations: Stations, bag: Bag) -> None:
        self.stations, self.bag = stations, bag
        self.throws: dict[str, Throws] = {}
        """By table."""
        self._receivers: dict[tuple[str, str], Receiver] = {}
        self._boards: list[Board] = []
        self._radio: asyncio.Task[None] | None = None
        self._ble: BleDriver | None = None
        self._ble_trouble: str | None = None
        self._search_until = 0.0

    def start_remembered(self) -> None:
        """What a command remembers later stays that command's."""
        for table in {die.table for die in self.bag.dice.values() if die.via == "ble"}:
            self._listen_to_bluetooth(table)
        for board in self.bag.boards:
            self.listen_to_board(board, board.name)

    def receiver(self, table: str, source: str, via: Via) -> Receiver:
        if (table, source) not in self._receivers:
            station = self.stations.open(table, source, via)
            if table not in self.throws:
                self.throws[table] = Throws(self.bag)
                self.stations.start(self.throws[table].run())
            self._receivers[table, source] = Receiver(self.throws[table], station, via)
        return self._receivers[table, source]

    def receivers(self, table: str) -> list[Receiver]:
        return self.throws[table].receivers if table in self.throws else []

    async def _stop(self, table: str, source: str) -> None:
        if receiver := self._receivers.pop((table, source), None):
            receiver.close()
            await self.stations.open(table, source, receiver.via).stop()

    def search(self) -> None:
        self._search_until = time.monotonic() + SEARCH_SECONDS
        self._start_radio()

    def _start_radio(self) -> None:
        if self._radio is None or self._radio.done():
            self._radio = self.stations.start(self._run_radio())

    def _on_bluetooth(self) -> list[Receiver]:
        return [receiver for receiver in self._receivers.values() if receiver.via == "ble"]

    async def _run_radio(self) -> None:
        """Use the radio for as long as somebody is searching or has a die."""
        module = await asyncio.to_thread(importlib.import_module, "drivers.ble.driver")
        while self._wants_radio():
            self._ble = driver = module.BleDriver(self._adopt, self._on_ble_trouble, self.bag.path.parent / "locks")
            scanning = asyncio.create_task(driver.run(patient=True))
            try:
                while self._wants_radio():
                    await asyncio.sleep(1)
            finally:
                await cancel(scanning)
                self._ble = self._ble_trouble = None

    def _wants_radio(self) -> bool:
        return time.monotonic() < self._search_until or bool(self._on_bluetooth())

    def _adopt(self, die: KnownDie) -> Receiver | None:
        known = self.bag.dice.get(die.id)
        return self._receivers.get((known.table, BLUETOOTH)) if known and known.via == "ble" else None

    def _on_ble_trouble(self, trouble: str | None) -> None:
        self._ble_trouble = trouble
        for receiver in self._on_bluetooth():
            receiver.set_trouble(trouble)

    def _listen_to_bluetooth(self, table: str) -> None:
        receiver = self.receiver(table, BLUETOOTH, "ble")
        for die in self.bag.dice.values():
            if (die.table, die.via) == (table, "ble"):
                receiver.die(die.id)
        if self._ble:
            receiver.set_trouble(self._ble_trouble)
        self._start_radio()

    def bluetooth(self) -> dict[str, Any]:
        return {
            "searching": time.monotonic() < self._search_until,
            "trouble": self._ble_trouble,
            "nearby": [{"id": die.id, "name": die.name} for die in (self._ble.nearby() if self._ble else [])],
            "unusable": list(self._ble.unusable.values()) if self._ble else [],
        }

    def add(self, die_id: str, table: str) -> None:
        die = next((die for die in (self._ble.nearby() if self._ble else []) if die.id == die_id), None)
        if die is None:
            raise Refusal(
                f"{shown(die_id)} is no longer in range. Pick it up to wake it, and search again.", reason="unreachable"
            )
        self.bag.meet(die.model_copy(update={"table": table}))
        self._listen_to_bluetooth(table)

    async def forget(self, die_id: str) -> None:
        table = self.bag.known(die_id).table
        self.bag.forget(die_id)
        for via, source in (("ble", BLUETOOTH), ("webhook", PIXELS_APP)):
            if not any((die.table, die.via) == (table, via) for die in self.bag.dice.values()):
                await self._stop(table, source)

    def command(self, die_id: str, command: str) -> None:
        die = self.bag.known(die_id)
        linked = [one for one in self.receivers(die.table) if die_id in one.dice and one.dice[die_id].send]
        if not linked:
            raise Refusal(f"{die.name} is not connected. Pick it up to wake it.", reason="unreachable")
        linked[0].command(die_id, command)

    def pair_by_rolling(self, table: str, on: bool) -> None:
        if throws := self.throws.get(table):
            throws.pairing = PairingByRoll(self.bag, throws.clock()) if on else None
        elif on:
            raise Refusal("No dice are connected at this table. Add two first.")

    def boards(self, table: str) -> list[tuple[Board, Receiver]]:
        return [(board, self._receivers[table, board.name]) for board in self._boards if board.table == table]

    async def add_board(self, name: str, baud: int, kind: str | None, table: str) -> None:
        found = await asyncio.to_thread(ports.board_at, name)
        board = found.model_copy(update={"baud": baud, "kind": kind, "table": table})
        if (table, board.name) in self._receivers or any(map(board.is_same, self._boards)):
            raise Refusal(f"The board on {name} has been added already.")
        try:
            await asyncio.to_thread(lambda: ports.open_port(name, board).close())
        except OSError as error:
            raise Refusal(ports.explain(name, error), reason="unreachable") from None
        self.listen_to_board(board, board.name)
        self.bag.keep_board(board)

    def listen_to_board(self, board: Board, source: str, on_first_line: Callable[[], None] | None = None) -> None:
        station = self.stations.open(board.table, source, "serial")
        if not station.is_running:
            driver = SerialDriver(self.receiver(board.table, source, "serial"), board, on_first_line)
            station.start(driver.run(patient=self.stations.patient))
            self._boards.append(board)

    async def forget_board(self, name: str, table: str) -> None:
        board = next((board for board in self._boards if (board.port, board.table) == (name, table)), None)
        if board is None:
            raise Refusal(f"No board on {shown(name)} is remembered.")
        self._boards.remove(board)
        await self._stop(table, board.name)
        self.bag.forget_board(board)

    def take_webhook(self, body: Mapping[str, Any], query: Mapping[str, str], table: str) -> dict[str, Any]:
        die, meaning = read_request(body, query, table)
        receiver = self.receiver(table, PIXELS_APP, "webhook")
        self.bag.meet(die)
        receiver.set_trouble(None)
        receiver.set_link(die.id, "connected")
        receiver.hear(die.id, meaning)
        return {"die": die.id, **meaning.to_json()}
