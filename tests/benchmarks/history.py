"""Import, export, `stats` and the history page on a long log: `python -m tests.benchmarks.history [ROLLS…]`.

The baseline is Python's csv module feeding one bare SQLite table. Times are CPU seconds, with the clock's beside them.
Needs Linux or macOS.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from tests.support import COMMAND, ROOT, Listener, Server, chromium, eventually

BASELINE = """
import csv, sqlite3, sys
with sqlite3.connect(sys.argv[2]) as db:
    db.execute("CREATE TABLE rolls (a, b, c, d, e)")
    db.executemany("INSERT INTO rolls VALUES (?, ?, ?, ?, ?)", csv.reader(open(sys.argv[1])))
"""
UNTIL_DRAWN = """new MutationObserver(() => {
    if (document.querySelector(".throws li")) window.drawnAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""


def write_sheet(path, rolls):
    chance, start = Random(rolls), datetime(2020, 1, 1)
    with path.open("w") as file:
        file.write("date,player,colour,outer,inner\n")
        for number in range(rolls):
            who = f"{chance.choice(['Ann', 'Bo', 'Cy'])},{chance.choice(['red', 'blue'])}"
            file.write(f"{start + timedelta(minutes=number)},{who},{chance.randint(1, 6)},{chance.randint(1, 6)}\n")


def measure(name, command, output=os.devnull):
    began = time.perf_counter()
    with Path(output).open("wb") as sink:
        process = subprocess.Popen(list(map(str, command)), stdout=sink, stderr=subprocess.DEVNULL, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds = f"{usage.ru_utime + usage.ru_stime:6.1f} s ({time.perf_counter() - began:.1f} s)"
    print(f"  {name:22}{seconds:22}{megabytes:4.0f} MB", flush=True)


def median_ms(action, times=7):
    def once():
        began = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - began)

    return statistics.median(once() for _ in range(times))


def measure_page(server):
    for query in ("", "?player=Ann", "?until=2020-01-02", "?die=nothing"):
        print(f"  /api/history{query:20}{median_ms(lambda q=query: server.get(f'/api/history{q}')):5.0f} ms")
    with chromium() as browser:
        page, drawn = browser.new_page(), []
        page.add_init_script(UNTIL_DRAWN)
        for _ in range(7):
            page.goto(f"{server.url}/history")
            page.wait_for_selector(".throws li")
            drawn.append(page.evaluate("window.drawnAt"))
    print(f"  /history, until its rolls show  {statistics.median(drawn):5.0f} ms", flush=True)


def measure_live_rolls(server, sheet):
    """How long a live roll waits for its acknowledgement while an import runs."""
    command, waits = [*COMMAND, "import", sheet, "--die", "another", "--add", "--data", server.data], []
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with Listener(server.mqtt_port, "doubledice/main/ack") as listener, subprocess.Popen(command, **quiet) as importing:
        while importing.poll() is None:
            began = time.perf_counter()
            listener.publish("3/4")
            eventually(lambda: len(listener.messages) > len(waits))
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.05)
    assert importing.returncode == 0
    print(
        f"  {len(waits)} live rolls during an import: {statistics.median(waits):.0f} ms, at worst {max(waits):.0f} ms"
    )


def run(folder, rolls):
    sheet, lines, data = folder / "sheet.csv", folder / "log.jsonl", ["--data", folder / "data"]
    write_sheet(sheet, rolls)
    print(f"{rolls:,} rolls")
    measure("baseline", [sys.executable, "-c", BASELINE, sheet, folder / "baseline.sqlite3"])
    measure("import a sheet", [*COMMAND, "import", sheet, *data])
    measure("log --format jsonl", [*COMMAND, "log", *data], lines)
    measure("log --format csv", [*COMMAND, "log", "--format", "csv", *data])
    measure("import JSON lines", [*COMMAND, "import", lines, "--data", folder / "copy"])
    measure("stats", [*COMMAND, "stats", "--json", *data], folder / "stats.json")
    assert json.loads((folder / "stats.json").read_text())["rolls"] == rolls
    measure("stats --finished", [*COMMAND, "stats", "--finished", *data])
    measure("take an import back", [*COMMAND, "imports", "--take-back", 1, "--data", folder / "copy"])
    with Server(folder / "data") as server:
        eventually(lambda: list((server.data / "backups").glob("daily-*")), 300)
        measure_page(server)
        write_sheet(sheet, 100_000)
        measure_live_rolls(server, sheet)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as scratch:
            run(Path(scratch), size)
