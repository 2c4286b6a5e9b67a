"""Where the broker is, and how to connect."""

import socket
import ssl
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from drivers.refusal import Refusal

if TYPE_CHECKING:
    import aiomqtt

    from drivers.mqtt_client import Client


@dataclass(frozen=True)
class BrokerAddress:
    host: str = "127.0.0.1"
    port: int = 1883
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False

    @classmethod
    def parse(cls, url: str) -> "BrokerAddress":
        # The message never quotes the address: it may hold a password.
        refusal = Refusal("The broker's address must look like mqtt://[user:password@]host:port or mqtts://…")
        scheme, _, rest = url.strip().partition("://") if "://" in url else ("mqtt", "", url.strip())
        login, _, place = rest.rpartition("@")
        username, _, password = login.partition(":")
        try:
            parts = urlsplit(f"//{place}")
            host, port = parts.hostname, parts.port
            (host or "").encode("idna")
        except ValueError:
            raise refusal from None
        if scheme.lower() not in ("mqtt", "mqtts") or not host or port == 0:
            raise refusal
        tls = scheme.lower() == "mqtts"
        return cls(host, port or (8883 if tls else 1883), unquote(username) or None, unquote(password) or None, tls)

    def __str__(self) -> str:
        """The address without the login, safe for any log."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"

    def client(self, will: "aiomqtt.Will | None" = None) -> "Client":
        from drivers.mqtt_client import Client

        return Client(
            self.host,
            self.port,
            username=self.username,
            password=self.password,
            will=will,
            keepalive=15,
            timeout=10,
            max_inflight_messages=0,  # No limit: with one, paho walks its whole queue for each receipt.
            max_queued_outgoing_messages=50_000,
            tls_context=ssl.create_default_context() if self.tls else None,
            # Without this, Nagle's algorithm adds 40 ms to a roll and its acknowledgement.
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )

    def explain(self, error: Exception, cure: str = "Start `doubledice serve`, or name a broker with --broker.") -> str:
        """Why a connection failed, and what to do."""
        cause = str(error).lower()
        if "not authori" in cause or "password" in cause:
            return f"The broker at {self} refused the login. Give --broker mqtt://user:password@host:port."
        if "certificate" in cause:
            return (
                f"The certificate of the broker at {self} is not trusted. Name its authority's file in SSL_CERT_FILE."
            )
        return f"No broker answers at {self} ({error}). {cure}"
