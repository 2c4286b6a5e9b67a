"""A long job shares the tracker's one thread with every other table, so it runs in slices."""

import asyncio
import contextlib
import gc
import time
from collections.abc import Iterator

from companion.engine.history import Work

SLICE_SECONDS = 0.0002
"""A roll takes some twenty turns of the loop to get through, and waits for a slice at each."""
LONG_SECONDS = 0.05
OVERRUN_SECONDS = 0.005
"""After a step of a long job that took this long, such as its commit, whatever waited for it gets as long again."""

_jobs = 0


async def in_slices(work: Work[None]) -> None:
    began = resumed = time.monotonic()
    with _no_collection():
        for _ in work:
            if (took := time.monotonic() - resumed) > SLICE_SECONDS:
                await asyncio.sleep(took if took > OVERRUN_SECONDS and resumed - began > LONG_SECONDS else 0)
                resumed = time.monotonic()


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """A replay's objects would set off full garbage collections, which stop everything for a tenth of a second."""
    global _jobs
    _jobs += 1
    gc.disable()
    try:
        yield
    finally:
        _jobs -= 1
        if not _jobs:
            gc.enable()
