"""Two drivers throw into a game while they, the tracker and the broker are killed; then the log is checked.

The long run: python -m tests.faults.ordeal [--rolls 10000] [--kills 100] [--seed 1]
"""

import argparse
import contextlib
import itertools
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from companion.store import rolls
from companion.store.opening import reading
from drivers.dice import dice_text
from tests.faults.mortal import DRIVER_STEPS, KILLED, TRACKER_STEPS, dice_of
from tests.support import ROOT, Mosquitto, Server

SOURCES = ("left", "right")
GAME = ("--game", "lowly-tale", "--players", "Ann,Bo,Cy", "--dice-only")


class Mortal:
    """A process that is started again each time that it dies, at the next of its fatal steps."""

    def __init__(self, arguments, fates, output):
        self.arguments, self.fates, self.output, self.deaths = list(map(str, arguments)), iter(fates), output, []
        self.start()

    def start(self):
        self.step, count = next(self.fates, ("never", 0))
        command = [sys.executable, "-m", "tests.faults.mortal", self.step, str(count), *self.arguments]
        self.process = subprocess.Popen(command, cwd=ROOT, stdout=self.output, stderr=self.output)

    def is_finished(self):
        status = self.process.poll()
        assert status in (None, 0, KILLED), Path(self.output.name).read_text()
        if status == KILLED:
            self.deaths.append(self.step)
            self.start()
        return status == 0

    def stop(self):
        self.process.kill()
        self.process.wait()


def fates(steps, kills, calls, chance):
    """Each step in turn, early enough in each life that all the kills fall within the run."""
    for step in itertools.islice(itertools.cycle(steps), kills):
        # State goes out at most twenty times a second, and the first time is at start-up.
        yield step, 3 if step == "acknowledged" else chance.randint(3, max(4, calls // (kills + 1)))


def run(folder, broker, total, tracker_kills, driver_kills, broker_kills, seed):
    """Returns the deaths by step. With no `broker`, the built-in one dies with each tracker."""
    chance, each = random.Random(seed), total // len(SOURCES)
    server = Server(folder, *GAME, broker=broker and broker.url)
    with (folder / "output.txt").open("ab") as output, contextlib.ExitStack() as stack:
        tracker = Mortal(server.arguments, fates(TRACKER_STEPS, tracker_kills, total // 2, chance), output)
        stack.callback(tracker.stop)
        drivers = []
        for source in SOURCES:
            deaths = list(fates(DRIVER_STEPS, driver_kills, each, chance))
            drivers.append(Mortal(["drive", server.broker, folder, source, each], deaths, output))
            stack.callback(drivers[-1].stop)
        due = sorted(chance.sample(range(1, total - 20), broker_kills))
        while sum(driver.is_finished() for driver in drivers) < len(drivers):
            assert not tracker.is_finished()
            if due and sum(path.stat().st_size for path in folder.glob("*.thrown")) >= due[0]:
                del due[0]
                broker.kill()
                broker.start()
            time.sleep(0.005)
    check(folder, each)
    assert "Traceback" not in (folder / "output.txt").read_text()
    deaths = Counter(step for mortal in (tracker, *drivers) for step in mortal.deaths)
    return deaths + Counter(broker=broker_kills - len(due))


def check(folder, each):
    with reading(folder) as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        log = [rolls.from_row(row) for row in db.execute("SELECT * FROM rolls ORDER BY seq")]
        moves = [roll for (roll,) in db.execute("SELECT roll FROM inputs ORDER BY position")]
        hurricanes = [
            roll for (roll,) in db.execute("SELECT roll FROM lines WHERE minigame = 'hurricane' ORDER BY seq")
        ]
    for source in SOURCES:
        logged = [(roll.id, dice_text(roll.dice)) for roll in log if roll.source == source]
        assert logged == [(f"{source} {number}", dice_of(number)) for number in range(each)], (
            "lost, doubled or out of order"
        )
    applied = [roll for roll in log if roll.status == "applied"]
    # The drivers start with the tracker, so their first rolls may come before the game has opened.
    in_game = list(itertools.dropwhile(lambda roll: roll.play is None, log))
    assert {roll.status for roll in in_game} <= {"applied", "late"} and len(applied) > len(log) / 2
    assert moves == [roll.id for roll in applied], "the game moved twice, or not at all"
    assert hurricanes == [roll.id for roll in applied if dice_text(roll.dice) == "3/4"]


def main():
    parser = argparse.ArgumentParser()
    for name, default in (("--rolls", 10_000), ("--kills", 100), ("--seed", 1)):
        parser.add_argument(name, type=int, default=default)
    asked = parser.parse_args()
    for name in ("built-in", "Mosquitto"):
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            broker = stack.enter_context(Mosquitto(folder)) if name == "Mosquitto" else None
            broker_kills, driver_kills = asked.kills // 5 if broker else 0, asked.kills // 4
            tracker_kills = asked.kills - broker_kills - 2 * driver_kills
            started = time.monotonic()
            deaths = run(Path(folder), broker, asked.rolls, tracker_kills, driver_kills, broker_kills, asked.seed)
        print(f"{name}: {asked.rolls} rolls, {deaths.total()} kills, {time.monotonic() - started:.0f} s:", flush=True)
        print(f"  none lost, none doubled, each source in order, no move twice. {dict(deaths)}", flush=True)


if __name__ == "__main__":
    main()
