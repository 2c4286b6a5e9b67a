"""Reads one board, through resets and unplugging."""

import asyncio
import contextlib
import errno
import logging
import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar

import serial

from drivers.dice import PLAIN_KINDS
from drivers.event import RollEvent
from drivers.refusal import Refusal
from drivers.sensors import homebuilt
from drivers.sensors.bag import Board, KnownDie
from drivers.sensors.meaning import Meaning
from drivers.sensors.receiver import Receiver
from drivers.serial import ports
from drivers.serial.lines import FIRMWARE_MARK, LineSplitter, Throw, ThrowReader

RETRY_SECONDS = 0.25
TAIL_SECONDS = 0.2
"""A line that is under way this soon after the port opens may have lost its beginning."""
QUIET_SECONDS = 0.3
"""Labelled dice that are printed closer together than this are one throw."""
HELLO_SECONDS = 20.0
"""The firmware stays awake while it hears from a serial port, because sleep would cut its USB link."""

T = TypeVar("T")

log = logging.getLogger(__name__)


class SerialDriver:
    def __init__(self, receiver: Receiver, board: Board, on_first_line: Callable[[], None] | None = None) -> None:
        self.receiver = receiver
        self.board = board
        self._on_first_line = on_first_line
        self._outgoing: deque[bytes] = deque(maxlen=256)
        self._greeted: dict[str, float] = {}
        self._other_ports: list[str] = []

    async def run(self, *, patient: bool = False) -> None:
        """Run until cancelled. Unless `patient`, refuse if the port cannot be opened at the start."""
        # pyserial blocks, and a thread of the board's own never queues behind other work.
        with ThreadPoolExecutor(1, "serial") as self._thread:
            while True:
                name = await self._call(lambda: ports.locate(self.board, self._other_ports))
                trouble = f"The board on {self.board.port} is unplugged. Plug it in again."
                try:
                    port = await self._call(partial(self._open, name))
                except OSError as error:
                    if not patient:
                        raise Refusal(ports.explain(name or self.board.port, error), reason="unreachable") from None
                    if name and error.errno != errno.ENOENT:
                        trouble = ports.explain(name, error)
                else:
                    patient = True
                    await self._use(port)
                self.receiver.set_trouble(trouble)
                await asyncio.sleep(RETRY_SECONDS)

    async def _call(self, blocking: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, blocking)

    def _open(self, name: str | None) -> serial.Serial:
        if name is None:
            raise FileNotFoundError(errno.ENOENT, "not plugged in")
        names = (name, os.path.realpath(name))
        others = [other.name for other in ports.list_all() if other.name not in names] if self.board.usb else []
        port = ports.open_port(name, self.board)
        self._other_ports = others
        return port

    async def _use(self, port: serial.Serial) -> None:
        try:
            log.warning("Listening on %s.", port.name)
            self.receiver.set_trouble(None)
            if self.board.name in self.receiver.throws.bag.dice:
                self.receiver.set_link(self.board.name, "connected")
            await self._read(port)
        finally:
            # While the old port is open, the system gives the board another name when it comes back.
            self._thread.submit(port.close)
            for die_id in list(self.receiver.dice):
                self.receiver.set_link(die_id, "away")
            self._greeted.clear()
            self._outgoing.clear()

    async def _read(self, port: serial.Serial) -> None:
        splitter, reader = LineSplitter(), ThrowReader(self.board.kind, self._take, partial(self.receiver.say, "line"))
        opened_at = heard_at = time.monotonic()
        may_be_a_tail: bool | None = None
        while (data := await self._call(lambda: self._exchange(port))) is not None:
            if data and may_be_a_tail is None:
                may_be_a_tail = time.monotonic() - opened_at < TAIL_SECONDS and data[0] not in b"\r\n"
            if data:
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > QUIET_SECONDS:
                reader.finish()
            dropped = splitter.dropped
            for line in splitter.feed(data):
                if FIRMWARE_MARK in line:
                    # A board that resets in the middle of a line starts the next one right there.
                    self._take_from_firmware(line[max(line.rfind("{"), 0) :])
                else:
                    reader.feed(line, may_be_a_tail=bool(may_be_a_tail))
                may_be_a_tail = False
            if splitter.dropped > dropped:
                may_be_a_tail = False
                self.receiver.say(
                    "line", "The board sent a line with no end, which was skipped. Is the baud rate right?"
                )

    def _exchange(self, port: serial.Serial) -> bytes | None:
        """Send what waits, and return what has come. None if the board is gone."""
        try:
            with contextlib.suppress(serial.SerialTimeoutException):
                while self._outgoing:
                    port.write(self._outgoing.popleft())
            return port.read(port.in_waiting or 1)
        except OSError:
            return None

    def _take(self, throw: Throw) -> None:
        """A plain board is one die of the bag, with a name and a player, however many dice it prints."""
        (text, dice), board, receiver = throw, self.board, self.receiver
        kind = board.kind if board.kind in PLAIN_KINDS else "d6"
        name = f"Board on {board.port[-50:]}"
        known = KnownDie(id=board.name, name=name, maker="board", via="serial", kind=kind, table=board.table)
        receiver.unsay("line")
        with contextlib.suppress(Refusal):  # A full or unreadable bag must not cost the roll.
            receiver.throws.bag.meet(known)
        self._prove()
        known = receiver.throws.bag.dice.get(known.id, known)
        receiver.set_link(known.id, "connected")
        if [die.kind for die in dice] == [kind] and receiver.throws.is_wanted_as_half(known.id):
            receiver.hear(known.id, Meaning("settled", dice[0].shell))
            return
        ids = [f"{known.id}#{place}" for place in range(1, len(dice) + 1)] if dice[1:] else [known.id]
        dice = tuple(replace(die, die_id=die_id) for die, die_id in zip(dice, ids, strict=True))
        event = RollEvent(dice, receiver.sink.source, text=None if board.kind else text, player=known.player)
        receiver.sink.publish(event)

    def _take_from_firmware(self, line: str) -> None:
        meaning = homebuilt.decode_line(line)
        if meaning.id is None:
            if meaning.event == "invalid" and line.startswith("{") and line.rstrip().endswith("}"):
                self.receiver.say("line", f"A line of the board was refused. {meaning.cause}")
            return
        die_id = homebuilt.die_id(meaning.id)
        try:
            self._greet(die_id)
        except Refusal as refusal:
            self.receiver.say("line", str(refusal))
            return
        self.receiver.hear(die_id, meaning)
        self._prove()

    def _greet(self, die_id: str) -> None:
        """Nothing is written to a port until our own firmware has spoken on it."""
        bag = self.receiver.throws.bag
        if die_id not in self._greeted or die_id not in bag.dice:
            via = bag.dice[die_id].via if die_id in bag.dice else "serial"
            bag.meet(KnownDie(id=die_id, name=die_id, maker="homebuilt", via=via, table=self.board.table))
            live = self.receiver.die(die_id)
            live.send, live.commands = self._outgoing.append, homebuilt.COMMANDS
            self.receiver.set_link(die_id, "connected")
        elif time.monotonic() - self._greeted[die_id] < HELLO_SECONDS:
            return
        self._greeted[die_id] = time.monotonic()
        self._outgoing.append(homebuilt.HELLO)

    def _prove(self) -> None:
        if on_first_line := self._on_first_line:
            self._on_first_line = None
            on_first_line()
