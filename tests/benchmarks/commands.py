"""Command to reply, beside roll to acknowledgement. The same client takes turns at each, through the same broker.

python -m tests.benchmarks.commands [TURNS]
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time

from drivers.event import new_id
from drivers.mqtt import BrokerAddress
from drivers.tasks import run
from tests.benchmarks.hall import event, percentiles
from tests.support import Mosquitto, Server

START = {"do": "start", "game": "free-play", "players": ["Ann", "Bo", "Cy"]}
COMMANDS = [
    {"do": "roll", "dice": "3/4"},
    {"do": "next"},
    {"do": "points", "player": "Bo", "points": 1},
    {"do": "undo"},
]


async def latencies(url, turns):
    times = {}
    async with BrokerAddress.parse(url).client() as client:
        await client.subscribe([("doubledice/main/ack", 1), ("doubledice/main/reply", 1)])

        async def measure(name, leaf, payload):
            await asyncio.sleep(0.005)
            started = time.perf_counter()
            client.send(f"doubledice/main/{leaf}", payload)
            answer = await anext(client.messages)
            times.setdefault(name, []).append((time.perf_counter() - started) * 1000)
            assert "error" not in json.loads(answer.payload), answer.payload

        for _ in range(turns):
            await measure("roll to ack", "roll", event()[1])
            for command in COMMANDS:
                await measure(f"{command['do']} to reply", "command", json.dumps(command | {"id": new_id()}))
    return times


def compare(title, server, turns):
    with server:
        server.post("/api/v1/tables/main/commands", START)
        times = run(latencies(server.broker, turns))
    print(title)
    for name, taken in times.items():
        print(
            f"  {name}: {percentiles(taken)}; {statistics.median(taken) / statistics.median(times['roll to ack']):.2f}×"
        )


if __name__ == "__main__":
    turns = int(sys.argv[1]) if sys.argv[1:] else 300
    with tempfile.TemporaryDirectory() as folder, Mosquitto(folder) as broker:
        compare("The built-in broker", Server(f"{folder}/built-in"), turns)
        compare("Mosquitto", Server(f"{folder}/outside", "--commands", broker=broker.url), turns)
