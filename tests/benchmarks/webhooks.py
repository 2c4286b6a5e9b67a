"""What ten stalled or dead webhooks cost a roll, beside a tracker that has none.

python -m tests.benchmarks.webhooks      (Linux: memory is read from /proc)
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from drivers.mqtt import BrokerAddress
from drivers.tasks import run
from tests.benchmarks.hall import event, megabytes
from tests.rigs.receiver import HANG, Receiver
from tests.support import Mosquitto, Server, free_port

TIMED, BURST, BURSTS = 500, 1000, 20


async def measure(url, servers):
    async with BrokerAddress.parse(url).client() as client:
        await client.subscribe("doubledice/+/ack", qos=1)

        async def throw(table, count):
            for _ in range(count):
                client.send(f"doubledice/{table}/roll", event()[1])
            for _ in range(count):
                await anext(client.messages)

        times = {table: [] for table in servers}
        for _ in range(TIMED):
            for table, taken in times.items():
                await asyncio.sleep(0.005)
                started = time.perf_counter()
                await throw(table, 1)
                taken.append((time.perf_counter() - started) * 1000)
        for table, server in servers.items():
            memory = []
            for _ in range(BURSTS):
                await asyncio.gather(throw(table, BURST), asyncio.sleep(1))
                memory.append(megabytes(server.process))
            median, p99 = statistics.median(times[table]), statistics.quantiles(times[table], n=100)[98]
            print(f"{table}: roll to acknowledgement {median:.1f} ms, p99 {p99:.1f} ms;", end=" ")
            print(
                f"{memory[BURSTS // 2 - 1]:.0f} MB halfway through {BURST * BURSTS} more, {memory[-1]:.0f} at the end"
            )


def main():
    with tempfile.TemporaryDirectory() as folder, Mosquitto(folder) as broker, Receiver(*[HANG] * 1000) as stalled:
        urls = [f"{url}{number}" for url in (stalled.url, f"http://127.0.0.1:{free_port()}/") for number in range(5)]
        flags = [word for url in urls for word in ("--webhook", url)]
        with (
            Server(Path(folder, "none"), "--table", "none", broker=broker.url) as none,
            Server(Path(folder, "ten"), "--table", "ten", *flags, broker=broker.url) as ten,
        ):
            run(measure(broker.url, {"none": none, "ten": ten}))


if __name__ == "__main__":
    main()
