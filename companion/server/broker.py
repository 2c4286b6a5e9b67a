"""The built-in MQTT broker: amqtt, behind guards for what it gets wrong.

It overrides private methods, so amqtt's version is pinned and tests/companion/server/test_broker.py tries each guard.
"""

import asyncio
import contextlib
import hmac
import logging
import socket
from collections.abc import AsyncIterator
from typing import Any

from amqtt.adapters import BufferReader, ReaderAdapter, StreamWriterAdapter, WriterAdapter
from amqtt.broker import Broker
from amqtt.mqtt.connect import ConnectPacket
from amqtt.session import Session

from drivers.event import MAX_BYTES

MAX_PACKET = MAX_BYTES + 70_000
"""An event and the longest topic. A longer message is cut to this, and the tracker refuses it for its size."""
LOGIN_SECONDS = 10
MAX_BACKLOG = 200
MAX_KEPT_FOR_ABSENT = 1000
MAX_UNSENT_BYTES = 16 * 2**20

_PUBLISH, _DISCONNECT = 3, 14
_NOT_AUTHORISED, _WRONG_VERSION = b"\x20\x02\x00\x05", b"\x20\x02\x00\x01"


async def _read_packet(stream: asyncio.StreamReader) -> bytes:
    first, length = await stream.readexactly(1), 0
    for shift in (0, 7, 14, 21):
        digit = (await stream.readexactly(1))[0]
        length |= (digit & 0x7F) << shift
        if digit < 0x80:
            break
    if length > MAX_PACKET and first[0] >> 4 != _PUBLISH:
        raise ConnectionError("an oversized packet")
    body = await stream.readexactly(min(length, MAX_PACKET))
    for done in range(len(body), length, 2**16):
        await stream.readexactly(min(2**16, length - done))
    digits, rest = bytearray(), len(body)
    while rest > 0x7F:
        digits.append(rest & 0x7F | 0x80)
        rest >>= 7
    return first + bytes([*digits, rest]) + body


class _GuardedReader(ReaderAdapter):
    """Hands amqtt whole packets, no faster than it passes them on, and hangs up on a client that falls silent."""

    def __init__(self, stream: asyncio.StreamReader, connect: bytes, keep_alive: int) -> None:
        self.session: Session | None = None
        self._stream, self._buffer = stream, connect
        self._patience = 1.5 * keep_alive or None
        self._packets: asyncio.Queue[bytes] = asyncio.Queue(16)
        self._has_ended = False

    async def pump(self) -> None:
        with contextlib.suppress(OSError, EOFError):
            while True:
                async with asyncio.timeout(self._patience):
                    packet = await _read_packet(self._stream)
                await self._packets.put(packet)
        await self._packets.put(b"")

    async def read(self, n: int = -1) -> bytes:
        if not self._buffer and not self._has_ended and n:
            await self._until_backlog_is(MAX_BACKLOG)
            self._buffer = await self._packets.get()
            self._has_ended = not self._buffer
            if self._has_ended or self._buffer[0] >> 4 == _DISCONNECT:
                # amqtt drops what a client published just before it left, though it has acknowledged it.
                await asyncio.sleep(0.01)
                await self._until_backlog_is(0)
        if n > len(self._buffer):
            self._buffer, self._has_ended = b"", True
            raise asyncio.IncompleteReadError(b"", n)
        data, self._buffer = self._buffer[:n], self._buffer[n:]
        return data

    async def _until_backlog_is(self, most: int) -> None:
        while self.session and self.session.delivered_message_queue.qsize() > most:
            await asyncio.sleep(0.001)

    def feed_eof(self) -> None:
        self._has_ended = True


class _GuardedWriter(StreamWriterAdapter):
    """Never waits for a client to read, and hangs up on one that is far behind. amqtt would keep everything for it."""

    def write(self, data: bytes) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            transport.abort()
        elif not transport.is_closing():
            transport.write(data)

    async def drain(self) -> None:
        pass

    async def close(self) -> None:
        self._writer.transport.abort()


class _GuardedBroker(Broker):
    def __init__(self, password: str | None) -> None:
        # Left to itself amqtt listens on every interface and loads its own plugins.
        super().__init__({"listeners": {"default": {"type": "external"}}, "plugins": {}})
        self._password = password
        self.connections: set[asyncio.Task[Any]] = set()

    async def welcome(self, stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Checks the login first: amqtt would throw out a client of the same id before it did."""
        task = asyncio.current_task()
        assert task is not None
        self.connections.add(task)
        try:
            async with asyncio.timeout(LOGIN_SECONDS):
                first = await _read_packet(stream)
            if first.partition(b"MQTT")[2][:1] != b"\x04":
                writer.write(_WRONG_VERSION)
                return
            connect = await ConnectPacket.from_stream(BufferReader(first))
            if self._password and not hmac.compare_digest((connect.password or "").encode(), self._password.encode()):
                writer.write(_NOT_AUTHORISED)
                return
            reader = _GuardedReader(stream, first, connect.keep_alive)
            pump = asyncio.create_task(reader.pump())
            try:
                await self.external_connected(reader, _GuardedWriter(writer), "default")
            finally:
                pump.cancel()
        except (Exception, asyncio.CancelledError):
            logging.getLogger(__name__).debug("A client's connection ended badly.", exc_info=True)
        finally:
            self.connections.discard(task)
            writer.close()

    async def _authenticate(self, session: Session, _: Any) -> bool:
        return True

    async def _handle_client_session(
        self, reader: ReaderAdapter, writer: WriterAdapter, client_session: Session, *rest: Any
    ) -> None:
        assert isinstance(reader, _GuardedReader)
        reader.session = client_session
        await super()._handle_client_session(reader, writer, client_session, *rest)

    async def _handle_message_delivery(self, client_session: Session, handler: Any, wait_deliver: Any) -> bool:
        """amqtt drops a client that publishes on a forbidden topic, but goes on sending to it for ever."""
        if not await super()._handle_message_delivery(client_session, handler, wait_deliver):
            await handler.handle_connection_closed()
        return True

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        """amqtt sends each new client the retained messages that match anyone's subscriptions."""
        if any(holder is session for holder, _ in self.subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)

    async def _retain_broadcast_message(self, broadcast: dict[str, Any], qos: int, target_session: Session) -> None:
        if target_session.retained_messages.qsize() < MAX_KEPT_FOR_ABSENT:
            await super()._retain_broadcast_message(broadcast, qos, target_session)


@contextlib.asynccontextmanager
async def built_in_broker(listener: socket.socket, password: str | None) -> AsyncIterator[None]:
    for talkative in ("amqtt", "transitions"):
        logging.getLogger(talkative).setLevel(logging.CRITICAL)
    broker = _GuardedBroker(password)
    await broker.start()
    server = await asyncio.start_server(broker.welcome, sock=listener)
    try:
        yield
    finally:
        server.close()
        with contextlib.suppress(Exception):
            await asyncio.wait_for(broker.shutdown(), 2)
        for connection in broker.connections:
            connection.cancel()
