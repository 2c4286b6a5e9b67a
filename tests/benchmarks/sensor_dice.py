"""Twelve Bluetooth dice and 1,000 throws over links that drop at random: `python -m tests.benchmarks.sensor_dice`.

`doubledice ble --print` runs as its own process against the simulated BlueZ. The time is from sending a throw's last
packet to reading its event. The baseline is bleak alone in the same place, printing each packet.
"""

import argparse
import asyncio
import contextlib
import json
import os
import queue
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter

from tests.rigs.bluez import BlueZ, GoDie, Pixel
from tests.support import COMMAND, ROOT, eventually

TARGET_MS = 50
DROP_CHANCE = 0.1


@contextlib.contextmanager
def lines_of(command, bluez):
    """A queue of (time, line) from a program that uses this BlueZ."""
    lines = queue.Queue()
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "DBUS_SYSTEM_BUS_ADDRESS": bluez.address, "DOUBLEDICE_DATA": data}
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment, cwd=ROOT
        )

        def read():
            for line in process.stdout:
                lines.put((time.perf_counter(), line))

        threading.Thread(target=read, daemon=True).start()
        try:
            yield lines
        finally:
            process.terminate()
            process.wait()


def throw(dice, chance, counts):
    """Throw up to three dice. Returns the rolls whose last packet was delivered, and when the last one was sent."""
    ready = eventually(lambda: [die for die in dice if die.is_subscribed])
    hand = chance.sample(ready, min(len(ready), chance.randint(1, 3)))
    delivered, sent = [], None
    for die in hand:
        die.start()
    for die in hand:
        face = chance.randint(1, 6)
        if chance.random() < DROP_CHANCE:
            dropped = chance.choice([die, chance.choice(dice)])
            counts["drops"] += 1
            counts["in mid-throw"] += dropped in hand[hand.index(die) :]
            dropped.drop()
        # Half of the GoDice land before the link is back. A Pixels die would then tell its roll in an advert.
        if isinstance(die, Pixel) or chance.random() < 0.5:
            eventually(lambda die=die: die.is_subscribed)
        now = time.perf_counter()
        if die.stop(face):
            delivered.append((die.id, face))
            sent = now
    return delivered, sent


def measure(throws, seed):
    chance, counts, delays = random.Random(seed), Counter(throws=throws), []
    delivered, heard = Counter(), Counter()
    with BlueZ() as bluez, lines_of([*COMMAND, "ble", "--print"], bluez) as lines:

        def hear(seconds):
            arrived, line = lines.get(timeout=seconds)
            heard.update((die["die_id"], die["outer"]) for die in json.loads(line)["dice"])
            return arrived

        dice = [bluez.add(GoDie(f"{n:06X}")) for n in range(6)]
        dice += [bluez.add(Pixel(n, (1730984700, 1736549040)[n % 2])) for n in range(6)]
        eventually(lambda: all(die.written for die in dice))
        for _ in range(throws):
            rolls, sent = throw(dice, chance, counts)
            delivered.update(rolls)
            with contextlib.suppress(queue.Empty):
                while delivered - heard:
                    arrived = hear(10)
                if rolls:
                    delays.append((arrived - sent) * 1000)
        with contextlib.suppress(queue.Empty):
            while True:
                hear(1)
    counts["rolls delivered"] = delivered.total()
    counts["lost"], counts["doubled"] = (delivered - heard).total(), (heard - delivered).total()
    return counts, delays


def measure_baseline(throws):
    delays = []
    with BlueZ() as bluez, lines_of([sys.executable, "-m", __spec__.name, "--bare"], bluez) as lines:
        die = bluez.add(GoDie())
        eventually(lambda: die.is_subscribed)
        for _ in range(throws):
            sent = time.perf_counter()
            die.stop(6)
            delays.append((lines.get(timeout=10)[0] - sent) * 1000)
    return delays


async def bare_bleak():
    from bleak import BleakClient, BleakScanner

    async with BleakClient(await BleakScanner.find_device_by_name(GoDie().name)) as client:
        await client.start_notify(GoDie.notifies, lambda _, packet: print(packet.hex(), flush=True))
        await asyncio.Event().wait()


def summary(delays):
    p99 = statistics.quantiles(delays, n=100)[98]
    return f"median {statistics.median(delays):.1f} ms, p99 {p99:.1f} ms, worst {max(delays):.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bare", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.bare:
        asyncio.run(bare_bleak())
    counts, delays = measure(options.throws, options.seed)
    print(", ".join(f"{count} {name}" for name, count in counts.items()))
    print(f"doubledice:  {summary(delays)} (target: {TARGET_MS} ms)")
    print(f"bleak alone: {summary(measure_baseline(options.throws))}")
    if counts["lost"] or counts["doubled"]:
        sys.exit("Rolls were lost, doubled or misread.")


if __name__ == "__main__":
    main()
