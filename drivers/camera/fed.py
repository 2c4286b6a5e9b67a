"""Sources whose frames come from our own program: a phone's uploads, and the demo's sample pictures."""

import itertools
import threading
import time
from collections.abc import Generator
from pathlib import Path

import vision
from drivers.camera.frames import Newest, Shot, Trouble, Wants
from vision.pictures import Picture, open_picture

SAMPLES = Path(vision.__file__).parent / "samples"


class Uploads:
    SILENT_SECONDS = 4.0

    def __init__(self) -> None:
        self._slot = Newest()

    def add(self, picture: Picture) -> None:
        self._slot.put(Shot(picture, time.monotonic()))

    def frames(self, wants: Wants, stop: threading.Event) -> Generator[Shot | Trouble]:
        heard = time.monotonic()
        while not stop.is_set():
            if item := self._slot.take(0.2):
                yield item
                heard = time.monotonic()
            elif time.monotonic() - heard > self.SILENT_SECONDS:
                yield Trouble("The phone has stopped sending pictures. Wake it, and keep the camera page open.")


class Samples:
    """An empty table, then the sample throws in a loop: briskly up to the hurricane, then with time to follow."""

    OPENING_SECONDS = (0.5, 2.0, 2.0, 14.0)
    LATER_SECONDS = 8.0
    FRAME_SECONDS = 0.1

    def frames(self, wants: Wants, stop: threading.Event) -> Generator[Shot | Trouble]:
        paths = itertools.chain([SAMPLES / "empty.jpg"], itertools.cycle(sorted(SAMPLES.glob("throw-*.jpg"))))
        holds = itertools.chain(self.OPENING_SECONDS, itertools.repeat(self.LATER_SECONDS))
        # Its clock counts frames, so that a slow computer shows every throw, only later.
        ticks = itertools.count()
        for path, seconds in zip(paths, holds, strict=False):
            picture = open_picture(path)
            for _ in range(round(seconds / self.FRAME_SECONDS)):
                yield Shot(picture, next(ticks) * self.FRAME_SECONDS)
                if stop.wait(self.FRAME_SECONDS):
                    return
