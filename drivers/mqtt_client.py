"""aiomqtt's client, mended for a broker that dies and quickened for a thousand rolls a second."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

import aiomqtt

READ_AT_ONCE = 100

T = TypeVar("T")

# Whoever connects explains a lost connection once, in a player's words.
logging.getLogger("mqtt").setLevel(logging.CRITICAL)


class Client(aiomqtt.Client):
    on_message: Callable[[aiomqtt.Message], None] | None = None
    """If set, gets each message as it is read. `messages` takes three turns of the event loop for each."""

    _heard = 0

    def send(self, topic: str, payload: str, *, retain: bool = False) -> None:
        """Publish at QoS 1, in order, without waiting for the broker's receipt."""
        self._client.publish(topic, payload, qos=1, retain=retain)

    async def until_disconnected(self) -> None:
        """For use with `on_message`. Raises MqttError when the connection is lost."""
        async for _ in self.messages:
            pass

    async def _wait_for(self, fut: Awaitable[T], timeout: float | None) -> T:
        """On Python 3.11, aiomqtt's `wait_for` can swallow a cancellation, and a task group never repeats one."""
        try:
            async with asyncio.timeout(self.timeout if timeout is None else timeout):
                return await fut
        except TimeoutError:
            raise aiomqtt.MqttError("Operation timed out") from None

    def _on_message(self, client: Any, userdata: Any, message: Any) -> None:
        self._heard += 1
        if self.on_message is None:
            super()._on_message(client, userdata, message)
        else:
            self.on_message(aiomqtt.Message._from_paho_message(message))

    def _on_socket_open(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt reads one packet in each turn of the loop, so rolls that wait together could not share a commit."""

        def read() -> None:
            with self._ending_on_error():
                first = self._heard
                while True:
                    before = self._heard
                    client.loop_read()
                    has_decrypted_bytes = hasattr(client.socket(), "pending") and client.socket().pending()
                    if not (has_decrypted_bytes or before < self._heard < first + READ_AT_ONCE):
                        return

        def start() -> None:
            if sock.fileno() >= 0:
                self._loop.add_reader(sock.fileno(), read)
                self._misc_task = self._loop.create_task(self._misc_loop())

        self._loop.call_soon_threadsafe(start)

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt starts to watch the socket a moment later, without checking that a dying broker has left it open."""

        def write() -> None:
            with self._ending_on_error(), _corked(sock):
                client.loop_write()

        def start() -> None:
            if sock.fileno() >= 0:
                self._loop.add_writer(sock.fileno(), write)

        self._loop.call_soon_threadsafe(start)

    @contextlib.contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._disconnected.done():
                self._disconnected.set_exception(error)


@contextlib.contextmanager
def _corked(sock: socket.socket) -> Iterator[None]:
    """On Linux, what is written meanwhile leaves as one segment and wakes the broker once."""

    def cork(on: bool) -> None:
        with contextlib.suppress(AttributeError, OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, on)

    cork(True)
    try:
        yield
    finally:
        cork(False)
