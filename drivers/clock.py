"""How the tracker learns when a roll was thrown, although no two computers agree on the time.

`age_ms` is the wait inside the driver. To count the wait in a socket or a broker too, each `state` carries a reading of
the tracker's clock, and a roll carries what that clock read at the throw: the reading, plus the driver's own count of
the time since it heard it. The reading was old by the time it was heard, so a roll can seem older, but never fresher.
"""

import time
from collections import deque
from dataclasses import replace
from typing import Any

from drivers.event import RollEvent

READINGS_KEPT = 8
"""A few, since the least delayed one is the best. Not all, since clocks drift apart."""
USUAL_TRANSIT_MS = 250
"""Up to this, the way there and back is taken as no wait: a quick next player must not be called late."""


class TrackerClock:
    """It never jumps. It starts from the calendar, so that readings still mean something after a restart."""

    def __init__(self) -> None:
        self._origin = time.time() - time.monotonic()

    def now_ms(self) -> int:
        return round((self._origin + time.monotonic()) * 1000)

    def aged(self, event: RollEvent) -> RollEvent:
        """A roll that arrives now, with its time on the way added to its age."""
        if event.clock_ms is None:
            return event
        # A reading is rounded, and a turn may have opened in the same millisecond.
        age = self.now_ms() - event.clock_ms - 2
        return replace(event, age_ms=age) if age - (event.age_ms or 0) > USUAL_TRANSIT_MS else event


class HeardClock:
    """What a driver knows of the tracker's clock."""

    def __init__(self) -> None:
        self._tracker: object = None
        self._latest: int | None = None
        self._leads: deque[float] = deque(maxlen=READINGS_KEPT)

    @property
    def is_stale(self) -> bool:
        """Whether all it has is a retained reading, which may be of any age."""
        return self._latest is not None and not self._leads

    def hear(self, state: dict[str, Any], *, retained: bool) -> None:
        given = state.get("clock_ms")
        reading = given if type(given) is int and 0 <= given < 10**14 else None
        if reading is None or state.get("tracker") != self._tracker or reading < (self._latest or 0):
            self._leads.clear()
        self._tracker, self._latest = state.get("tracker"), reading
        if reading is not None and not retained:
            self._leads.append(reading - time.monotonic() * 1000)

    def stamped(self, event: RollEvent) -> RollEvent:
        """A roll that is sent now. With a stale reading, it says only that the turn then open was still the latest."""
        if event.age_ms is None or not self._leads:
            return replace(event, clock_ms=self._latest)
        return replace(event, clock_ms=max(0, round(max(self._leads) + time.monotonic() * 1000 - event.age_ms)))
