"""One webhook's settings. Whoever has its address can post there, so no message here quotes it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from companion.tracker.events import EVENT_TYPES, Event, EventType
from drivers.refusal import Refusal
from drivers.text import shown
from drivers.topics import checked_name

MAX_URL = 2000
_DISCORD = re.compile(r"(.+\.)?discord(app)?\.com")

Form = Literal["json", "discord"]


@dataclass(frozen=True)
class Hook:
    url: str = field(repr=False)
    form: Form
    types: tuple[EventType, ...]
    table: str | None = None
    """None for every table."""

    @classmethod
    def checked(cls, url: str, form: Form | None, types: Iterable[str], table: str | None = None) -> "Hook":
        """With no form given, an address at Discord gets Discord's."""
        host = _host_of(url := url.strip())
        form = form or ("discord" if _DISCORD.fullmatch(host) else "json")
        return cls(url, form, _event_types(types), None if table is None else checked_name(table, "table"))

    @property
    def id(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()[:16]

    @property
    def host(self) -> str:
        return _host_of(self.url)

    def wants(self, event: Event) -> bool:
        return event.type in self.types and self.table in (None, event.table)


def _host_of(url: str) -> str:
    if len(url) > MAX_URL:
        raise Refusal(f"A webhook's address has at most {MAX_URL} characters.", reason="too_much")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            if " " in url:
                raise Refusal("A webhook's address has no spaces in it. Copy it again.")
            return parts.hostname
    except ValueError:
        pass
    raise Refusal(
        "A webhook needs its whole address, such as https://discord.com/api/webhooks/… or http://host:8123/…."
    )


def _event_types(types: Iterable[str]) -> tuple[EventType, ...]:
    chosen = {name.lower().replace("mini-game", "minigame") for name in types}
    if not chosen or not chosen <= set(EVENT_TYPES):
        fault = f"There is no event {shown(min(chosen - set(EVENT_TYPES)))}" if chosen else "No event is chosen"
        raise Refusal(f"{fault}. Choose from: {', '.join(EVENT_TYPES)}.")
    return tuple(name for name in EVENT_TYPES if name in chosen)
