"""How long another table's roll waits while the first roll of a long game is corrected, voided and put back.

python -m tests.benchmarks.correcting [ROLLS]
"""

import asyncio
import itertools
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from companion.engine import Chance
from companion.engine.play import Input
from companion.engine.prompts import random_die
from drivers.event import RollEvent
from drivers.mqtt import BrokerAddress
from drivers.tasks import run
from tests.companion.tracker.evening import Evening
from tests.support import Server

GAMES = {"free-play": {"options": {"add_rolls": True}}, "lowly-tale": {"dice_only": True}}
"""In free play every later line and snapshot holds a total that the change moves, which is the most to rewrite."""
ROUNDS = 3
GAP_SECONDS = 0.005
numbers = itertools.count()


async def long_games(data, rolls):
    evening, chance = Evening(data), Chance(1)
    for game, choices in GAMES.items():
        evening.start(game, table=game, **choices)
        with evening.tracker.changing():
            table = evening.tracker.table(game)
            while (number := table.match.play.position) < rolls:
                if table.rollers():
                    table.take(
                        RollEvent((random_die("double_d6", chance, None if number else 2),), "tray", str(number))
                    )
                else:
                    table.match.submit(Input(None, choice=False))
    evening.start("lowly-tale", table="other", dice_only=True).tracker.close()


async def waits_during(client, job):
    """Milliseconds from roll to acknowledgement at the other table, one roll after another until the job is done."""
    task, waits = asyncio.ensure_future(job), []
    while not task.done():
        event = {
            "v": 1,
            "id": f"r{next(numbers)}",
            "source": "tray",
            "dice": [{"kind": "double_d6", "outer": 2, "inner": [2]}],
        }
        started = time.perf_counter()
        await client.publish("doubledice/other/roll", json.dumps(event), qos=1)
        await anext(client.messages)
        waits.append((time.perf_counter() - started) * 1000)
        await asyncio.sleep(GAP_SECONDS)
    await task
    return waits


async def measure(server):
    def tap(game, **fields):
        reply = server.post(f"/api/do?table={game}", {"id": str(next(numbers)), "roll": "0", **fields})
        assert reply == {}, reply

    async with BrokerAddress("127.0.0.1", server.mqtt_port).client() as client:
        await client.subscribe("doubledice/other/ack", qos=1)
        idle = await waits_during(client, asyncio.sleep(5))
        print(f"Nothing else going on: median {statistics.median(idle):.0f} ms, longest {max(idle):.0f} ms")
        for game in GAMES:
            results = {}
            for turn, do in itertools.product(range(ROUNDS), ("correct", "void", "unvoid")):
                started = time.perf_counter()
                text = ("4/4", "5/5")[turn % 2] if do == "correct" else None
                waits = await waits_during(client, asyncio.to_thread(tap, game, do=do, text=text))
                results.setdefault(do, []).append((time.perf_counter() - started, waits))
            for do, taken in results.items():
                longest = ", ".join(f"{max(waits):.0f}" for _, waits in taken)
                usual = statistics.median(wait for _, waits in taken for wait in waits)
                seconds = statistics.median(seconds for seconds, _ in taken)
                print(f"{game}, {do}: {seconds:.1f} s; the other table waits {usual:.0f} ms, at longest {longest} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run(long_games(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 5000))
        with Server(folder) as server:
            run(measure(server))
