"""The built-in MQTT broker: amqtt, behind guards for what it gets wrong.

It overrides private methods, so amqtt's version is pinned and tests/companion/server/test_broker.py tries each guard.
"""

import asyncio
import contextlib
import functools
import logging
import socket
from collections.abc import AsyncIterator
from typing import Any

from amqtt.adapters import BufferReader, ReaderAdapter, StreamWriterAdapter, WriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action
from amqtt.mqtt.connect import ConnectPacket
from amqtt.session import Session

from companion.server.broker_rights import Use, phones_topics, role
from companion.web.address import Keys
from drivers.event import ID_FIELD, MAX_BYTES
from drivers.text import shown

MAX_PACKET = MAX_BYTES + 70_000
"""An event and the longest topic. A longer message is cut to this, and the tracker refuses it for its size."""
LOGIN_SECONDS = 10
MAX_BACKLOG = 200
MAX_KEPT_FOR_ABSENT = 1000
MAX_UNSENT_BYTES = 16 * 2**20

_PUBLISH, _DISCONNECT = 3, 14
_NOT_AUTHORISED, _WRONG_VERSION = b"\x20\x02\x00\x05", b"\x20\x02\x00\x01"

log = logging.getLogger(__name__)


@functools.lru_cache(maxsize=100)
def _say_once(refusal: str) -> None:
    """A client that is refused tries again for ever, and MQTT 3.1.1 tells it little or nothing."""
    log.warning("The built-in broker refused %s", refusal)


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
    passed, roll_id = body, None
    for done in range(len(body), length, 2**16):
        passed = passed[-2000:] + await stream.readexactly(min(2**16, length - done))
        roll_id = roll_id or ID_FIELD.search(passed)
    body += roll_id[0] if roll_id else b""  # So that the refusal reaches whoever sent it.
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
    def __init__(self, keys: Keys | None) -> None:
        # Left to itself amqtt listens on every interface and loads its own plugins.
        super().__init__({"listeners": {"default": {"type": "external"}}, "plugins": {}})
        self._keys = keys
        self.connections: set[asyncio.Task[Any]] = set()

    async def welcome(self, stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Checks the login first: amqtt would throw out a client of the same id before it did."""
        task = asyncio.current_task()
        assert task is not None
        self.connections.add(task)
        try:
            async with asyncio.timeout(LOGIN_SECONDS):
                first = await _read_packet(stream)
            if (connect := await self._admit(first, writer)) is None:
                return
            reader = _GuardedReader(stream, bytes(connect.to_bytes()), connect.keep_alive)
            pump = asyncio.create_task(reader.pump())
            try:
                await self.external_connected(reader, _GuardedWriter(writer), "default")
            finally:
                pump.cancel()
        except (Exception, asyncio.CancelledError):
            log.debug("A client's connection ended badly.", exc_info=True)
        finally:
            self.connections.discard(task)
            writer.close()

    async def _admit(self, first: bytes, writer: asyncio.StreamWriter) -> ConnectPacket | None:
        """The login to hand to amqtt, or None if it is refused."""
        whom = f"a client at {writer.get_extra_info('peername')[0]}"
        if (version := first.partition(b"MQTT")[2][:1]) != b"\x04":
            if version == b"\x05" or b"MQIsdp" in first:
                cure = "Set the client to that, or run Mosquitto and name it with --broker."
                _say_once(f"{whom}, because this broker speaks only MQTT 3.1.1. {cure}")
            writer.write(_WRONG_VERSION)
            return None
        connect = await ConnectPacket.from_stream(BufferReader(first))
        if (who := role(self._keys, connect.password)) is None:
            _say_once(f"{whom}, because its password is not one of the keys.")
            writer.write(_NOT_AUTHORISED)
            return None
        assert connect.payload is not None
        if connect.payload.client_id_is_random:
            connect.payload.client_id = ""
        elif who == "phone":  # Or it could take over, or throw out, a client of the host's.
            connect.payload.client_id = f"phone/{connect.client_id}"
        if connect.will_flag and not self._may(connect.password, "publish", connect.will_topic or ""):
            connect.will_flag = False  # amqtt would send a will on any topic.
        return ConnectPacket(None, connect.variable_header, connect.payload)

    def _may(self, password: str | None, use: Use, topic: str) -> bool:
        if role(self._keys, password) == "host" or any(self._matches(topic, some) for some in phones_topics(use)):
            return True
        if use == "publish":
            _say_once(f"a message on {shown(topic)}, because that takes the host's key and not the phones'.")
        return False

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        """Anyone may subscribe to anything, even `#`, and is sent only what they may read."""
        use: Use = "publish" if action is Action.PUBLISH else "read"
        return action is Action.SUBSCRIBE or self._may(session.password, use, topic)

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
        """amqtt sends each new client the retained messages that match anyone's subscriptions, whatever its rights."""
        (wanted, qos), handler = subscription, self._get_handler(session)
        if handler and any(holder is session for holder, _ in self.subscriptions.get(wanted, ())):
            sending = [
                handler.mqtt_publish(topic, kept.data, min(qos, kept.qos or qos), retain=True)
                for topic, kept in self._retained_messages.items()
                if self._matches(topic, wanted) and self._may(session.password, "read", topic)
            ]
            await asyncio.gather(*sending, return_exceptions=True)

    async def _retain_broadcast_message(self, broadcast: dict[str, Any], qos: int, target_session: Session) -> None:
        if target_session.retained_messages.qsize() < MAX_KEPT_FOR_ABSENT:
            await super()._retain_broadcast_message(broadcast, qos, target_session)


@contextlib.asynccontextmanager
async def built_in_broker(listener: socket.socket, keys: Keys | None) -> AsyncIterator[None]:
    for talkative in ("amqtt", "transitions"):
        logging.getLogger(talkative).setLevel(logging.CRITICAL)
    broker = _GuardedBroker(keys)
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
