"""What each key may do on the built-in broker."""

import hmac
from typing import Literal

from companion.web.address import Keys
from drivers.topics import topic

Use = Literal["publish", "read"]

PHONES_KEY: dict[str, tuple[Use, ...]] = {
    topic("+", "roll"): ("publish",),  # A roll may be a secret.
    topic("+", "source/+"): ("publish", "read"),
    topic("+", "ack"): ("read",),
    topic("+", "announce"): ("read",),
    topic("+", "correction"): ("read",),
    topic("+", "event"): ("read",),
    topic("+", "state"): ("read",),
    topic("+", "ha/#"): ("read",),
    "homeassistant/status": ("publish",),
    "homeassistant/#": ("read",),
}
"""Every player has this key, so it gets only what drivers and Home Assistant need. The host's key gets all topics."""


def role(keys: Keys | None, password: str | None) -> Literal["host", "phone"] | None:
    """With no keys the broker listens on loopback alone, where everybody is the host."""
    given = (password or "").encode()
    if keys is None or hmac.compare_digest(given, keys.host.encode()):
        return "host"
    return "phone" if hmac.compare_digest(given, keys.join.encode()) else None


def phones_topics(use: Use) -> list[str]:
    return [pattern for pattern, uses in PHONES_KEY.items() if use in uses]
