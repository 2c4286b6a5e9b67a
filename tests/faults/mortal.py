"""A tracker or a driver that kills itself at a chosen step of a roll's way, with no chance to tidy up.

python -m tests.faults.mortal STEP COUNT serve ARGUMENTS…
python -m tests.faults.mortal STEP COUNT drive BROKER DATA SOURCE ROLLS
"""

import functools
import os
import sys
from pathlib import Path

KILLED = 77
PIRATE_FREE = [f"{outer}/{inner}" for outer in range(2, 7) for inner in range(1, 7)]

# Each step is a function, and whether to die before or after its COUNTth call.
TRACKER_STEPS = {
    "heard": ("companion.tracker.inbox", "Inbox", "add", "after"),
    "half-written": ("companion.tracker.match", "Match", "_store", "before"),
    "uncommitted": ("companion.tracker.table", "LiveTable", "take", "after"),
    "committed": ("companion.bridges.link", "MqttBridge", "_acknowledge", "before"),
    "acknowledged": ("companion.bridges.link", "MqttBridge", "_send_state", "before"),
}
DRIVER_STEPS = {
    "stored": ("drivers.outbox", "Outbox", "add", "after"),
    "sending": ("drivers.outbox", "Outbox", "oldest", "after"),
    "heard-ack": ("drivers.outbox", "Outbox", "remove", "before"),
    "forgot": ("drivers.outbox", "Outbox", "remove", "after"),
}


def dice_of(number):
    return PIRATE_FREE[number * 7 % len(PIRATE_FREE)]


def arm(step, count):
    module, owner, name, when = (TRACKER_STEPS | DRIVER_STEPS)[step]
    holder = getattr(__import__(module, fromlist=[owner]), owner)
    original, calls = getattr(holder, name), iter(range(1, sys.maxsize))

    @functools.wraps(original)
    def fatal(*arguments, **named):
        is_due = next(calls) == count
        if is_due and when == "before":
            os._exit(KILLED)
        result = original(*arguments, **named)
        if is_due:
            os._exit(KILLED)
        return result

    setattr(holder, name, fatal)


def drive(broker, data, source, total):
    """Throws `total` rolls over all its lives. A throw is noted just before it is handed over, in a file of its own."""
    import asyncio

    from drivers.dice import parse_dice
    from drivers.event import RollEvent
    from drivers.mqtt import BrokerAddress
    from drivers.publisher import Publisher
    from drivers.tasks import run

    async def throw_all():
        notes = Path(data) / f"{source}.thrown"
        async with Publisher(BrokerAddress.parse(broker), "main", source, Path(data)) as publisher:
            with notes.open("ab", buffering=0) as thrown:
                for number in range(notes.stat().st_size, int(total)):
                    thrown.write(b".")
                    publisher.publish(RollEvent(parse_dice(dice_of(number)), source, f"{source} {number}"))
                    await asyncio.sleep(0)
                    if number % 5 == 4:
                        await publisher.drained(patience=120)
            await publisher.drained(patience=120)

    run(throw_all())


if __name__ == "__main__":
    step, count, role, *rest = sys.argv[1:]
    if step != "never":
        arm(step, int(count))
    if role == "drive":
        drive(*rest)
    else:
        from companion.cli import main

        sys.argv = ["doubledice", role, *rest]
        main()
