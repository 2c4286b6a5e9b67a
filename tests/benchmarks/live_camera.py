"""The live camera's delay and idle cost, on a simulated webcam. `tests.benchmarks.reader` prints them."""

import threading
import time

import cv2
import numpy as np

from drivers.camera.driver import CameraDriver, WatchOptions
from drivers.camera.fed import SAMPLES
from drivers.camera.live import LiveCamera
from drivers.camera.video import VideoFile
from tests.drivers.camera.parts import Kept, running, sample
from tests.support import eventually
from vision.pictures import jpeg
from vision.training.scoring import json_lines

RATE = 30
DICE = {label["image"]: label["dice"] for label in json_lines(SAMPLES / "labels.jsonl")}
FIVES = {"five": (1, 2, 3, 4, 5), "five more": (6, 7, 8, 3, 1)}


def at_720p(name):
    """A sample picture, or five sample dice on the empty tray."""
    picture = sample("empty" if name in FIVES else name)
    for place, number in enumerate(FIVES.get(name, ())):
        x, y = (np.array(DICE[f"throw-{number:02}.jpg"][0]["center"]) * (960, 720)).astype(int)
        top, left = 170 + 190 * (place % 2), 80 + 155 * place
        patch = sample(number)[y - 85 : y + 85, x - 85 : x + 85]
        picture[top : top + 170, left : left + 170] = patch
    return cv2.copyMakeBorder(picture, 0, 0, 160, 160, cv2.BORDER_REPLICATE)


class Webcam:
    """A USB camera's part: 30 noisy MJPEG frames a second, each decoded only when it is retrieved."""

    def __init__(self, names):
        grains = np.random.default_rng(0).integers(0, 7, (3, 720, 1280, 3), np.uint8)
        self._scenes = {name: [jpeg(cv2.add(at_720p(name), grain), 80) for grain in grains] for name in names}
        self.showing, self._count = names[0], 0

    def isOpened(self):
        return True

    def grab(self):
        time.sleep(1 / RATE - time.monotonic() % (1 / RATE))
        self._count += 1
        self._frame = self._scenes[self.showing][self._count // 2 % 3]
        return True

    def retrieve(self):
        return True, cv2.imdecode(np.frombuffer(self._frame, np.uint8), cv2.IMREAD_COLOR)

    def release(self):
        pass


class Timed(Kept):
    def __init__(self):
        super().__init__()
        self.heard = threading.Event()

    def publish(self, event, **extra):
        if len(event.dice) == 5:
            self.at = time.monotonic()
            self.heard.set()


def rest_to_event_seconds(reader):
    """By the wall clock, from the moment that five double dice lie under a quiet 720p camera to their event."""
    webcam, sink, delays = Webcam(["empty", *FIVES]), Timed(), []
    with running(CameraDriver(reader, sink, WatchOptions()), LiveCamera(0, opener=lambda _: webcam)) as driver:
        eventually(lambda: driver.picture is not None)
        for name in [*FIVES] * 8:
            webcam.showing = "empty"
            time.sleep(0.8 + 0.013 * len(delays))  # so that throws fall at every phase of the idle sampling
            sink.heard.clear()
            webcam.showing, rested = name, time.monotonic()
            delays.append(sink.at - rested if sink.heard.wait(5) else float("inf"))
    return delays


def share_of_a_core(work, seconds):
    started = time.process_time()
    work()
    return (time.process_time() - started) / seconds


def idle_cost(reader, seconds=10):
    """Of watching a quiet table, and of only decoding each of its frames."""
    webcam = Webcam([1])
    baseline = share_of_a_core(lambda: [webcam.grab() and webcam.retrieve() for _ in range(RATE * seconds)], seconds)
    with running(CameraDriver(reader, Kept(), WatchOptions()), LiveCamera(0, opener=lambda _: webcam)) as driver:
        eventually(lambda: driver.dice)
        time.sleep(1.5)
        return share_of_a_core(lambda: time.sleep(seconds), seconds), baseline


def throws_in(video, reader):
    sink = Kept()
    CameraDriver(reader, sink, WatchOptions()).run(VideoFile(video, paced=False))
    return [event.dice for event in sink.events]
