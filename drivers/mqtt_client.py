"""aiomqtt's client, with two of its habits mended."""

import logging
import sys
from typing import Any

import aiomqtt

# Whoever connects explains a lost connection once, in a player's words.
logging.getLogger("mqtt").setLevel(logging.CRITICAL)


class Client(aiomqtt.Client):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.pending_calls_threshold = sys.maxsize

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt starts to watch the socket a moment later, without checking that a dying broker has left it open."""

        def write() -> None:
            try:
                client.loop_write()
            except Exception as error:
                if not self._disconnected.done():
                    self._disconnected.set_exception(error)

        def watch() -> None:
            if sock.fileno() >= 0:
                self._loop.add_writer(sock.fileno(), write)

        self._loop.call_soon_threadsafe(watch)
