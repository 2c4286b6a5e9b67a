"""Where the page is reached, and with which keys."""

from dataclasses import dataclass

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Keys:
    join: str
    """In the QR code. It lets a phone watch and take a free seat, and dice send rolls to the built-in broker."""
    host: str
    """Shown only to whoever runs `serve`. It makes a device the table screen."""


@dataclass(frozen=True)
class Network:
    address: str
    port: int
    keys: Keys | None = None
    https_port: int | None = None

    @property
    def url(self) -> str:
        return f"http://{self.address}:{self.port}"

    @property
    def https_url(self) -> str | None:
        return f"https://{self.address}:{self.https_port}" if self.https_port else None

    @property
    def own_url(self) -> str:
        """The table screen, for a browser on this computer."""
        return f"http://{LOOPBACK}:{self.port}/{f'?key={self.keys.host}' if self.keys else ''}"
