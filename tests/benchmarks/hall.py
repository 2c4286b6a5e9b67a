"""A hall of tables on Mosquitto: latency beside its floor, a held rate, memory over the run, and start-up times.

python -m tests.benchmarks.hall [SECONDS]      (Linux: memory is read from /proc)
"""

import asyncio
import itertools
import json
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from drivers.mqtt import BrokerAddress
from drivers.tasks import run
from tests.faults.mortal import dice_of
from tests.support import COMMAND, ROOT, Mosquitto, Server, eventually

RATE = 1000
PLAYERS = [{"name": name} for name in ("Ann", "Bo", "Cy")]
numbers = itertools.count()


def event():
    number = next(numbers)
    outer, inner = map(int, dice_of(number).split("/"))
    dice = [{"kind": "double_d6", "outer": outer, "inner": [inner]}]
    return str(number), json.dumps({"v": 1, "id": str(number), "source": "tray", "dice": dice})


async def floor(url, folder):
    """The least that any tracker must do: hear the roll, commit it with a sync, and acknowledge it."""
    db = sqlite3.connect(Path(folder) / "floor.sqlite3", isolation_level=None)
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE rolls (event)")
    async with BrokerAddress.parse(url).client() as client, asyncio.TaskGroup() as tasks:
        await client.subscribe("floor/+/roll", qos=1)
        print("ready", flush=True)
        async for message in client.messages:
            db.execute("INSERT INTO rolls VALUES (?)", (message.payload,))
            ack = json.dumps({"id": json.loads(message.payload)["id"]})
            tasks.create_task(client.publish(message.topic.value.replace("/roll", "/ack"), ack, qos=1))


async def latencies(url, tables):
    """Milliseconds from roll to acknowledgement, taking turns between the floor and the tracker."""
    times = {"floor": [], "doubledice": []}
    async with BrokerAddress.parse(url).client() as client:
        await client.subscribe("+/+/ack", qos=1)
        for turn in range(1000):
            for root, taken in times.items():
                await asyncio.sleep(0.005)
                started = time.perf_counter()
                sending = asyncio.create_task(client.publish(f"{root}/t{turn % tables}/roll", event()[1], qos=1))
                await anext(client.messages)
                taken.append((time.perf_counter() - started) * 1000)
                await sending
    return times


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def hold_rate(broker, tables, seconds, process):
    """Offers RATE rolls a second whatever the tracker does. Returns each roll's wait, and memory over the run."""
    import paho.mqtt.client as paho

    sent, waits, memory = {}, [], []
    client = paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.max_inflight_messages = 0
    client.on_message = lambda _, __, ack: waits.append(time.perf_counter() - sent[json.loads(ack.payload)["id"]])
    client.connect("127.0.0.1", broker.port)
    client.subscribe("doubledice/+/ack", qos=0)
    started, total = time.perf_counter(), RATE * seconds
    while len(waits) < total and time.perf_counter() - started < seconds + 30:
        while len(sent) < min(total, (time.perf_counter() - started) * RATE):
            roll_id, payload = event()
            sent[roll_id] = time.perf_counter()
            client.publish(f"doubledice/t{len(sent) % tables}/roll", payload, qos=1)
            if len(sent) % (total // 10) == 0:
                memory.append(megabytes(process))
        client.loop(0.001)
    client.disconnect()
    return waits, time.perf_counter() - started, memory


def percentiles(values, scale=1):
    cuts = statistics.quantiles(values, n=100)
    return f"median {cuts[49] * scale:.2f} ms, p99 {cuts[98] * scale:.1f} ms"


def hall(tables, seconds):
    settings = "allow_anonymous true\nmax_queued_messages 20000\nmax_inflight_messages 200"
    with (
        tempfile.TemporaryDirectory() as folder,
        Mosquitto(folder, settings) as broker,
        Server(folder, broker=broker.url) as server,
    ):
        for table in range(tables):
            start = {"id": f"t{table}", "do": "start", "game": "lowly-tale", "players": PLAYERS, "dice_only": True}
            server.post(f"/api/do?table=t{table}", start)
        command = [sys.executable, "-m", "tests.benchmarks.hall", "floor", broker.url, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as least:
            least.stdout.readline()
            times = run(latencies(broker.url, tables))
            least.kill()
        ratio = statistics.median(times["doubledice"]) / statistics.median(times["floor"])
        print(f"{tables} tables, a dice-only game at each")
        print(f"  roll to ack: {percentiles(times['doubledice'])}; floor {percentiles(times['floor'])}; {ratio:.2f}×")
        waits, took, memory = hold_rate(broker, tables, seconds, server.process)
        print(f"  {len(waits)} of {RATE * seconds} rolls in {took:.1f} s: {len(waits) / took:.0f} a second")
        print(f"  roll to ack at that rate: {percentiles(waits, 1000)}")
        print(f"  memory by tenths of the run, MB: {' '.join(f'{mb:.0f}' for mb in memory)}", flush=True)


def start_up():
    def timed(action):
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    def median_of(command):
        return statistics.median(
            timed(lambda: subprocess.run(command, capture_output=True, cwd=ROOT)) for _ in range(7)
        )

    ready = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            server = Server(folder)
            ready.append(timed(lambda server=server: eventually(server.start(wait=False).is_healthy)))
            server.kill()
    print(f"serve ready: {statistics.median(ready):.2f} s; --help: {median_of([*COMMAND, '--help']):.2f} s;", end=" ")
    print(f"bare Python: {median_of([sys.executable, '-c', '']):.2f} s", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["floor"]:
        run(floor(*sys.argv[2:]))
    else:
        start_up()
        for count in (100, 1000):
            hall(count, int(sys.argv[1]) if sys.argv[1:] else 60)
