"""A video file as a source of frames."""

import math
import os
import re
import threading
import time
from collections.abc import Generator
from pathlib import Path
from typing import cast

import cv2

from drivers.camera.containers import is_cut_short
from drivers.camera.frames import Shot, Trouble, Wants
from drivers.refusal import Refusal
from vision.pictures import Picture

MAX_MEGAPIXELS = 36
SLIDE_SECONDS = 0.6
"""A frame that is shown this long is a picture at rest, though no second frame bears it out."""
_DAMAGED_FRAMES = 1000
_TEXT_CODECS = {b"ansi", b"bint", b"xbin"}


class VideoFile:
    def __init__(self, path: Path, *, paced: bool) -> None:
        """`paced`: play at the video's own speed, as a table would see it, and not as fast as possible."""
        self._path, self._paced = path, paced
        if not path.exists() and re.search(r":.*@|\?.*=", str(path)):
            # It is not quoted, because it looks like an address with a password in it.
            raise Refusal("There is no such file, and a stream's URL starts with rtsp:// or http://.")
        if not path.is_file():
            cause = "This is a folder" if path.is_dir() else "There is no such file"
            raise Refusal(f"{path}: {cause}. Give a camera's number such as 0, a stream's URL or a video file.")
        # An absolute path, or FFmpeg would take "take:1.mp4" for a protocol.
        # As bytes, because OpenCV crashes on a name that is not UTF-8.
        self._name = cast(str, os.fsencode(path.absolute()))
        self._capture = cv2.VideoCapture(self._name)
        codec = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        if not self._capture.isOpened() or codec in _TEXT_CODECS:
            raise Refusal(f"{path}: This is not a video, or it is damaged or cut short.")
        if self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > (
            MAX_MEGAPIXELS * 10**6
        ):
            raise Refusal(
                f"{path}: The video is too large: the limit is {MAX_MEGAPIXELS} megapixels a frame.", reason="too_much"
            )

    def frames(self, wants: Wants, stop: threading.Event) -> Generator[Shot | Trouble]:
        shown: float | None = None
        due = time.monotonic()
        try:
            for shot in self._with_slides_held(wants, stop):
                if self._paced and shown is not None:
                    # Never catch up: two throws would arrive together, the second before its turn had opened.
                    due = max(due + shot.time - shown, time.monotonic() - 0.1)
                    stop.wait(due - time.monotonic())
                shown = shot.time
                yield shot
        finally:
            self._capture.release()

    def _with_slides_held(self, wants: Wants, stop: threading.Event) -> Generator[Shot]:
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        step = 1 / rate if 0 < rate <= 1000 else 1 / 30
        expected = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        last: Shot | None = None
        count, second = 0, -math.inf
        while not stop.is_set() and self._capture.grab():
            count += 1
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            second = stamp if stamp > second else second + step
            yield from _held(last, second)
            if (wants(second) or expected - 8 < count <= expected) and (frame := self._capture.retrieve())[0]:
                last = Shot(cast(Picture, frame[1]), second)
                yield last
        if stop.is_set():
            return
        if count < 2:
            if count and cv2.haveImageReader(self._name):
                raise Refusal(f"{self._path}: This is a picture, not a video. `doubledice read` reads pictures.")
            raise Refusal(f"{self._path}: This is not a video, or it is damaged or cut short.")
        yield from _held(last, second + step)
        ends_early = second + step < 0.9 * expected * step - 1
        # A decoder that stops at damage takes up again behind it.
        if ends_early and (is_cut_short(self._path) or any(self._capture.grab() for _ in range(_DAMAGED_FRAMES))):
            raise Refusal(f"{self._path}: The video is damaged or cut short at {second:.1f} s.")


def _held(shot: Shot | None, until: float) -> list[Shot]:
    if shot is None or until - shot.time < SLIDE_SECONDS:
        return []
    return [Shot(shot.picture, shot.time + later) for later in (0.1, 0.2, 0.3)]
