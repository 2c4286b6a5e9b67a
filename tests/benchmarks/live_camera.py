"""The live camera: its cost while nothing moves, its delay after a throw, and the throws it finds in real videos."""

import itertools
import json
import os
import platform
import statistics
import tempfile
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from drivers.camera.driver import CameraDriver, WatchOptions, load_reader
from drivers.camera.live import LiveCamera
from drivers.camera.video import VideoFile
from tests.drivers.camera.parts import Kept, running, sample, write_video
from tests.support import ROOT, eventually
from vision.pictures import jpeg, open_picture

RATE = 30
SHARED = ROOT.parent / "shared"


def at_720p(name):
    return cv2.copyMakeBorder(sample(name), 0, 0, 160, 160, cv2.BORDER_REPLICATE)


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
        self.at = time.monotonic()
        self.heard.set()


def rest_to_event_seconds():
    """By the wall clock, from the moment that each sample throw lies under a 720p camera to its event."""
    webcam, sink, delays = Webcam(["empty", *range(1, 9)]), Timed(), []
    with running(CameraDriver(load_reader(), sink, WatchOptions()), LiveCamera(0, opener=lambda _: webcam)) as driver:
        eventually(lambda: driver.picture is not None)
        for number in [*range(1, 9)] * 2:
            time.sleep(0.6 + 0.013 * len(delays))  # so that throws fall at every phase of the idle sampling
            sink.heard.clear()
            webcam.showing, rested = number, time.monotonic()
            delays.append(sink.at - rested if sink.heard.wait(5) else float("inf"))
    return delays


def share_of_a_core(work, seconds):
    started = time.process_time()
    work()
    return (time.process_time() - started) / seconds


def decode(capture, frames):
    for _ in range(frames):
        capture.grab()
        capture.retrieve()


def print_idle_cost(reader, folder, seconds=10):
    webcam = Webcam([1])
    baseline = share_of_a_core(lambda: decode(webcam, RATE * seconds), seconds)
    with running(CameraDriver(reader, Kept(), WatchOptions()), LiveCamera(0, opener=lambda _: webcam)) as driver:
        eventually(lambda: driver.dice)
        time.sleep(1.5)
        ours = share_of_a_core(lambda: time.sleep(seconds), seconds)
    print(f"Idle, MJPEG webcam: {ours:.1%} of a core; decoding every frame alone {baseline:.1%}")

    video = write_video(folder / "idle.mp4", [(at_720p(1), 2 * seconds)], RATE)
    baseline = share_of_a_core(lambda: decode(cv2.VideoCapture(str(video)), RATE * 2 * seconds), 2 * seconds)
    ours = share_of_a_core(lambda: throws_in(video, reader), 2 * seconds)
    print(f"Idle, MPEG-4 file:  {ours:.1%} of a core; decoding every frame alone {baseline:.1%}")


def throws_in(video, reader):
    sink = Kept()
    CameraDriver(reader, sink, WatchOptions()).run(VideoFile(video, paced=False))
    return [event.dice for event in sink.events]


def labels(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def print_throws(name, found, expected):
    found = [sorted(die.outer for die in dice if isinstance(die.outer, int)) for dice in found]
    whole = sum(len(ours) == len(theirs) for ours, theirs in zip(found, expected, strict=False))
    right = sum(ours == theirs for ours, theirs in zip(found, expected, strict=False))
    print(
        f"{name}: {len(found)} events for {len(expected)} throws; {whole} with every die, {right} with every top face"
    )


def print_shared_videos(reader, folder):
    for label in labels(SHARED / "photos" / "labels.jsonl"):
        if "video" in label:
            print_throws(label["video"], throws_in(SHARED / "photos" / label["video"], reader), label["rolls"])
    sequence = labels(SHARED / "renders" / "sequence" / "labels.jsonl")
    scenes = [(open_picture(SHARED / "renders" / "sequence" / label["image"]), 1) for label in sequence]
    expected = [
        sorted(die["outer"] for die in now["dice"] if die["center"] not in [lay["center"] for lay in before["dice"]])
        for before, now in itertools.pairwise(sequence)
    ]
    print_throws("rendered sequence", throws_in(write_video(folder / "cut.mp4", scenes, RATE), reader), expected)


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores; 1280x720 at {RATE} frames a second")
    reader = load_reader()
    delays = rest_to_event_seconds()
    print(f"Rest to event: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s, of {len(delays)}")
    with tempfile.TemporaryDirectory() as folder:
        print_idle_cost(reader, Path(folder))
        if SHARED.exists():
            print_shared_videos(reader, Path(folder))
        else:
            print("Real videos: skipped, as they need ../shared, which is not part of the project")


if __name__ == "__main__":
    main()
