"""A camera or a network stream: always its newest frame, and back by itself after a loss."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Generator
from typing import cast

import cv2
import numpy as np

from drivers.camera.devices import Capture, cure, describe, open_capture
from drivers.camera.frames import Newest, Shot, Trouble, Wants
from drivers.refusal import Refusal
from vision.pictures import Picture

RETRY_SECONDS = 1.0
UNWANTED_SECONDS = 0.005
"""A pause after a frame that is passed over. On Windows, grab() does not wait for a frame, and the loop would spin."""
STALLED_SECONDS = 4.0
OPENING_SECONDS = 20.0
FROZEN_SECONDS = 3.0
"""An unplugged camera may repeat its last frame and claim success (opencv#5221). A real sensor is never so exact."""
FROZEN_STREAM_SECONDS = 60.0
"""A stream's encoder may well repeat a quiet table exactly."""

Opener = Callable[[int | str], Capture]


class LiveCamera:
    def __init__(self, address: int | str, *, must_open: bool = False, opener: Opener = open_capture) -> None:
        """`must_open`: refuse if it is not there at first, instead of waiting for it."""
        self._address, self._must_open, self._opener = address, must_open, opener

    def frames(self, wants: Wants, stop: threading.Event) -> Generator[Shot | Trouble]:
        repeats = _Repeats()
        while not stop.is_set():
            grabber = _Grabber(self._address, self._opener, wants, repeats)
            grabber.start()
            try:
                while not stop.is_set() and not isinstance(item := grabber.newest(), Trouble):
                    if item:
                        self._must_open = False
                        yield item
            finally:
                grabber.end()
            if not stop.is_set() and isinstance(item, Trouble):
                if self._must_open:
                    raise Refusal(item.message, reason="unreachable")
                yield item
                stop.wait(RETRY_SECONDS)


class _Repeats:
    """Outlives a reopening, so that a camera which is still frozen does not seem to be back."""

    def __init__(self) -> None:
        self._picture: Picture | None = None
        self._since = math.inf

    def seconds(self, shot: Shot) -> float:
        """For how long the picture has been exactly this."""
        last, new = self._picture, shot.picture
        if last is None or not np.array_equal(last[::16, ::16], new[::16, ::16]) or not np.array_equal(last, new):
            self._picture, self._since = new, shot.time
        return shot.time - self._since


class _Grabber(threading.Thread):
    """Empties the capture's queue without pause. A read can block for good, so the thread may be abandoned."""

    def __init__(self, address: int | str, opener: Opener, wants: Wants, repeats: _Repeats) -> None:
        super().__init__(name="camera-grabber", daemon=True)
        self._address, self._opener, self._wants, self._repeats = address, opener, wants, repeats
        self._slot = Newest()
        self._ended = threading.Event()
        self._deadline = time.monotonic() + OPENING_SECONDS

    def newest(self) -> Shot | Trouble | None:
        item = self._slot.take(0.2)
        if item is None and time.monotonic() > self._deadline:
            return self._trouble("has stopped sending pictures")
        return item

    def end(self) -> None:
        self._ended.set()
        self.join(2)

    def run(self) -> None:
        problem = "cannot be read"
        with contextlib.suppress(cv2.error):
            capture = self._opener(self._address)
            try:
                problem = self._grab(capture) if capture.isOpened() else "cannot be opened"
            finally:
                capture.release()
        self._slot.put(self._trouble(problem))

    def _grab(self, capture: Capture) -> str:
        """Returns what went wrong."""
        is_stream = isinstance(self._address, str) and "://" in self._address
        if is_stream and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
            return "is a recording, which must be saved and given as a file"
        patience = FROZEN_STREAM_SECONDS if is_stream else FROZEN_SECONDS
        opened = time.monotonic()
        while not self._ended.is_set() and capture.grab():
            now = time.monotonic()
            self._deadline = now + STALLED_SECONDS
            if not self._wants(now):
                time.sleep(UNWANTED_SECONDS)
                continue
            succeeded, picture = capture.retrieve()
            if not succeeded:
                break
            shot = Shot(cast(Picture, picture), now)
            repeated = self._repeats.seconds(shot)
            # A stream that answers anew is alive, however still its picture.
            if (min(repeated, now - opened) if is_stream else repeated) < patience:
                self._slot.put(shot)
            elif now - opened > patience:
                return "is frozen or covered"
        return "has stopped sending pictures"

    def _trouble(self, problem: str) -> Trouble:
        return Trouble(f"{describe(self._address)} {problem}. {cure(self._address)}")
