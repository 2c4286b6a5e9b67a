"""Starting, awaiting and stopping asyncio tasks in the ways that aiomqtt needs."""

import asyncio
import contextlib
import signal
from collections.abc import Coroutine, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` on a loop that aiomqtt can use: Windows' default loop cannot watch a socket."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(main)


@contextlib.contextmanager
def stop_signal() -> Iterator[asyncio.Event]:
    """Set by Ctrl+C or SIGTERM. `signal.signal` rather than the loop's own handlers, which Windows lacks."""
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    before = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stopping
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


async def wait_for(event: asyncio.Event, seconds: float | None) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


async def cancel(task: "asyncio.Task[Any]") -> None:
    """Stop a task for certain. One cancellation is lost if a connection fails at the same moment."""
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=0.5)
    if not task.cancelled():
        task.result()
