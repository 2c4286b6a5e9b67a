"""What the drivers say about themselves on `source/<name>`."""

import time
from typing import Any

from drivers.status import SILENT_SECONDS
from drivers.text import is_storable

MAX_SOURCES_PER_TABLE = 50
MAX_SOURCE_TABLES = 5000
MAX_DICE_LISTED = 50
FORGET_SECONDS = 600
"""A source that was lost is shown as offline for this long. One that was stopped goes at once."""


def _plain(value: object, kinds: type | tuple[type, ...]) -> Any:
    """Anyone may publish a status, so keep only what has the expected type."""
    if not isinstance(value, kinds) or (isinstance(value, float | int) and not -1e9 < value < 1e9):
        return None
    return value[:300].encode(errors="replace").decode() if isinstance(value, str) else value


def names_in(said: dict[str, Any]) -> dict[str, str]:
    """The names of a source's dice, by their ids."""
    pairs = ((_plain(die.get("id"), str), _plain(die.get("name"), str)) for die in _dice_in(said))
    return {die_id: name for die_id, name in pairs if die_id and name and is_storable(die_id + name)}


def _dice_in(said: dict[str, Any]) -> list[dict[str, Any]]:
    return [die for die in (_plain(said.get("dice"), list) or [])[:MAX_DICE_LISTED] if isinstance(die, dict)]


class Sources:
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, tuple[dict[str, Any], float]]] = {}

    def hear(self, table: str, name: str, said: dict[str, Any], *, retained: bool = False) -> bool:
        """Returns whether a screen would show anything new."""
        if table not in self._tables and len(self._tables) >= MAX_SOURCE_TABLES:
            return False
        sources = self._tables.setdefault(table, {})
        before = sources.pop(name, (None, None))[0]
        if not said or said.get("stopped") is True or (retained and said.get("status") == "offline"):
            return before is not None
        if len(sources) >= MAX_SOURCES_PER_TABLE:
            del sources[next(iter(sources))]
        status = {
            "name": _plain(name, str),
            "status": _plain(said.get("status"), str) or "online",
            **{field: _plain(said.get(field), str) for field in ("kind", "message")},
            **{field: _plain(said.get(field), (int, float)) for field in ("battery", "waiting")},
            "testing": said.get("testing") is True,
            "dice": [
                {field: _plain(die.get(field), (str, int, float)) for field in ("id", "name", "link", "battery", "low")}
                for die in _dice_in(said)
            ],
        }
        sources[name] = status, time.monotonic()
        return status != before

    def is_here(self, table: str, name: str) -> bool:
        known = self._tables.get(table, {}).get(name)
        return known is not None and known[0]["status"] != "offline"

    def at(self, table: str) -> list[dict[str, Any]]:
        return [status for _, (status, _) in sorted(self._tables.get(table, {}).items())]

    def mark_silent(self) -> set[str]:
        """Mark as offline the sources whose heartbeat has stopped, forget those long gone, and return their tables."""
        changed = set()
        for table, sources in self._tables.items():
            for name, (status, heard) in list(sources.items()):
                if time.monotonic() - heard > FORGET_SECONDS:
                    del sources[name]
                    changed.add(table)
                elif status["status"] != "offline" and time.monotonic() - heard > SILENT_SECONDS:
                    status.update(status="offline", message="It has stopped answering.", testing=False)
                    changed.add(table)
        return changed
