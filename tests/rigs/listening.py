"""Drivers at work: in a thread with a sink that keeps everything, or as the command itself."""

import asyncio
import contextlib
import json
import subprocess
import threading

from drivers.awaited import Awaited
from drivers.dice import dice_text
from drivers.sensors.bag import Bag
from drivers.sensors.flags import DieFlags
from drivers.stations.die_commands import DieCommand
from drivers.stations.station import Stations
from tests.support import COMMAND, ROOT, eventually


class Recorder:
    def __init__(self, source="test"):
        self.source, self.awaited = source, Awaited()
        self.events, self.status, self.said = [], {}, set()
        self.has_ended = False

    def publish(self, event):
        self.events.append(event)

    def report(self, status, message=None, **fields):
        self.status = {"status": status, "message": message or "", **fields}
        self.said.add(message or "")

    @property
    def throws(self):
        return [dice_text(event.dice) for event in self.events]

    def links(self):
        return {die["id"]: die["link"] for die in self.status.get("dice", [])}

    def wait_for_throws(self, count):
        eventually(lambda: len(self.events) >= count)
        return self.throws

    def wait_for_links(self, *dice):
        eventually(lambda: all(self.links().get(die.id) == "connected" for die in dice))
        eventually(lambda: all(getattr(die, "is_subscribed", True) for die in dice))

    def wait_for_message(self, words):
        return eventually(lambda: next((message for message in list(self.said) if words in message), None))


@contextlib.contextmanager
def listening(data, board=None, only=(), calibrate=False, sink=None, **flags):
    """What `doubledice serial` does for a `board`, or else what `doubledice ble` does."""
    bag, sink = Bag(data), sink or Recorder()
    command = DieCommand(bag, "main", sink.source, DieFlags(bag, **flags), calibrate=calibrate)

    async def listen():
        async with Stations(lambda *_: sink, patient=False) as stations:
            command.serial(stations, board) if board else command.ble(stations, only, data / "locks")
            await stations.until_ended()

    loop = asyncio.new_event_loop()
    task = loop.create_task(listen())

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait([task]))
        sink.has_ended = True

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield sink
    finally:
        if not task.done():
            loop.call_soon_threadsafe(task.cancel)
        thread.join(60)
        if not task.cancelled():
            task.result()


class Command:
    def __init__(self, folder, *arguments):
        self._out, self._err = folder / "stdout", folder / "stderr"
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=out, stderr=err, cwd=ROOT)

    def wait_for_events(self, count):
        eventually(lambda: self._alive() and self._out.read_text().count("\n") >= count)
        return [json.loads(line) for line in self._out.read_text().splitlines()]

    def wait_for_message(self, words, times=1):
        eventually(lambda: self._alive() and self._err.read_text().count(words) >= times)

    def _alive(self):
        assert self.process.poll() is None, self._err.read_text()
        return True

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
        assert "Traceback" not in self._err.read_text(), self._err.read_text()
