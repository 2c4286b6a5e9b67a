"""Rolls and commands that wait, in each table's own order. Tables take turns, so a flood stalls no other."""

import time
from collections import OrderedDict, deque
from dataclasses import dataclass

from drivers.event import RollEvent

BURST = 10_000
ROLLS_PER_SECOND = 1000
"""For one source, once its burst is spent."""
MAX_WAITING_BYTES = 16 * 2**20
"""For one table."""
MAX_METERED_SOURCES = 10_000
RESEND_PATIENCE = 3.0
BATCH = 100


@dataclass(slots=True)
class Command:
    payload: bytes
    source: str = "command"
    id: None = None
    """One that is passed over is refused, so later ones do not wait for it."""


@dataclass(slots=True)
class Arrival:
    table: str
    event: RollEvent | Command
    size: int
    arrived: float


@dataclass(slots=True)
class _Meter:
    allowance: float
    checked: float
    passed_over: str | None = None
    passed_over_at: float = 0.0


class Inbox:
    def __init__(self) -> None:
        self._queues: OrderedDict[str, deque[Arrival]] = OrderedDict()
        self._bytes: dict[str, int] = {}
        self._meters: OrderedDict[tuple[str, str], _Meter] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._queues)

    def tables(self) -> list[str]:
        return list(self._queues)

    def add(self, table: str, event: RollEvent | Command, size: int) -> bool:
        """False if the roll is passed over for now. It then gets no acknowledgement, and its driver sends it again."""
        now = time.monotonic()
        meter = self._meter(table, event.source, now)
        # Once one roll is passed over, later ones wait for it, so that a source's rolls keep their order.
        if meter.passed_over not in (None, event.id) and now - meter.passed_over_at < RESEND_PATIENCE:
            return False
        if meter.allowance < 1 or self._bytes.get(table, 0) + size > MAX_WAITING_BYTES:
            meter.passed_over, meter.passed_over_at = event.id, now
            return False
        meter.allowance, meter.passed_over = meter.allowance - 1, None
        self._queues.setdefault(table, deque()).append(Arrival(table, event, size, now))
        self._bytes[table] = self._bytes.get(table, 0) + size
        return True

    def _meter(self, table: str, source: str, now: float) -> _Meter:
        meter = self._meters.pop((table, source), None) or _Meter(BURST, now)
        meter.allowance, meter.checked = min(BURST, meter.allowance + (now - meter.checked) * ROLLS_PER_SECOND), now
        self._meters[table, source] = meter
        if len(self._meters) > MAX_METERED_SOURCES:
            self._meters.popitem(last=False)
        return meter

    def take_batch(self, skipping: frozenset[str] = frozenset()) -> list[Arrival]:
        """A command is the last of its table in a batch, since what follows must wait until it is carried out."""
        batch: list[Arrival] = []
        while len(batch) < BATCH and (table := next((t for t in self._queues if t not in skipping), None)):
            batch.append(arrival := self._queues[table].popleft())
            self._bytes[table] -= arrival.size
            if isinstance(arrival.event, Command):
                skipping |= {table}
            self._queues.move_to_end(table)
            if not self._queues[table]:
                del self._queues[table], self._bytes[table]
        return batch

    def put_back(self, batch: list[Arrival]) -> None:
        for arrival in reversed(batch):
            self._queues.setdefault(arrival.table, deque()).appendleft(arrival)
            self._bytes[arrival.table] = self._bytes.get(arrival.table, 0) + arrival.size
