"""Which tracker holds which table, where several share a broker.

A table is held by the tracker named in its latest `state`, for as long as that tracker's heartbeat goes on. Every
tracker hears the broker's messages in one order, so when two claim a table at once, both agree that the later won.
"""

import time

from drivers.status import SILENT_SECONDS

SETTLING_SECONDS = 0.3
"""How long a claim must stand, while other trackers are alive, before rolls are taken on the strength of it."""
MAX_KNOWN = 50_000


class Claims:
    def __init__(self, own_id: str) -> None:
        self.own_id = own_id
        self._holders: dict[str, str] = {}
        self._heard: dict[str, float] = {}
        self._claimed: dict[str, float] = {}
        self._ceded: set[str] = set()

    def forget(self) -> None:
        """A new connection may be to a broker that has forgotten everything."""
        self._holders.clear()
        self._heard.clear()
        self._claimed.clear()

    def hear_state(self, table: str, holder: object) -> None:
        if isinstance(holder, str) and (table in self._holders or len(self._holders) < MAX_KNOWN):
            self._holders[table] = holder[:64]

    def hear_tracker(self, tracker: str, alive: bool) -> None:
        self._heard = {other: at for other, at in self._heard.items() if other != tracker and self._is_alive(other)}
        if alive and tracker != self.own_id and len(self._heard) < MAX_KNOWN:
            self._heard[tracker] = time.monotonic()

    def _is_alive(self, tracker: str) -> bool:
        return tracker in self._heard and time.monotonic() - self._heard[tracker] < SILENT_SECONDS

    def held_elsewhere(self, table: str) -> bool:
        return self._is_alive(self._holders.get(table, ""))

    def claim(self, table: str) -> bool:
        """Note that this table is wanted. Returns whether a claim must now be published."""
        if self.held_elsewhere(table):
            self._claimed.pop(table, None)
            self._ceded.add(table)
        elif table not in self._claimed:
            self._ceded.discard(table)
            is_contested = self._holders.get(table) != self.own_id and any(map(self._is_alive, self._heard))
            self._claimed[table] = time.monotonic() + SETTLING_SECONDS * is_contested
            return True
        return False

    def was_ceded(self, table: str) -> bool:
        """Whether this table was left to another tracker, which may only be restarting."""
        return table in self._ceded

    def is_settling(self, table: str) -> bool:
        return time.monotonic() < self._claimed.get(table, 0.0)
