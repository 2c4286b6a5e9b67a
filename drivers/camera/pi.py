"""A Raspberry Pi camera module. OpenCV opens it and gets no frames (opencv#22820), so `rpicam-vid` fetches them."""

import select
import shutil
import subprocess
from typing import cast

import cv2
import numpy as np

from vision.pictures import Picture

PORTS = ("unicam", "unicam-image", "rp1-cfe-csi2_ch0")
"""What Linux calls the device at a camera's ribbon cable."""
OTHER_DEVICES = ("unicam-", "rp1-cfe-", "bcm2835-codec", "bcm2835-isp", "pispbe", "rpivid", "rpi-hevc")
"""A Pi lists its codecs and picture processors among the cameras."""
WIDTH, HEIGHT = 1280, 720
"""Rows are padded to a multiple of 128 at most, which this width is already."""
SILENT_SECONDS = 10.0


def program() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")


def cure() -> str:
    if program() is None:
        return "A Raspberry Pi camera module needs the program rpicam-vid: run `sudo apt install rpicam-apps-lite`."
    return "Close other programs that use it, and check it with `rpicam-hello`, which names the cause."


class PiCapture:
    """The part of cv2.VideoCapture that we use."""

    def __init__(self, number: int) -> None:
        self._frame = bytearray(WIDTH * HEIGHT * 3 // 2)
        self._process: subprocess.Popen[bytes] | None = None
        if path := program():
            options = f"--camera {number} --width {WIDTH} --height {HEIGHT} --framerate 30 --codec yuv420"
            command = [path, *options.split(), "--timeout", "0", "--nopreview", "--flush", "--output", "-"]
            self._process = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )

    def isOpened(self) -> bool:
        return self._process is not None

    def get(self, _: int, /) -> float:
        return -1

    def grab(self) -> bool:
        assert self._process and self._process.stdout
        pipe, filled = self._process.stdout, 0
        while filled < len(self._frame):
            is_ready = select.select([pipe], [], [], SILENT_SECONDS)[0]
            if not (is_ready and (part := pipe.read(len(self._frame) - filled))):
                return False
            self._frame[filled : filled + len(part)] = part
            filled += len(part)
        return True

    def retrieve(self) -> tuple[bool, Picture]:
        """The levels span 0 to 255, as a JPEG's do. OpenCV's own conversion of I420 would clip the ends."""
        levels = np.frombuffer(self._frame, np.uint8)
        halves = levels[WIDTH * HEIGHT :].reshape(2, HEIGHT // 2, WIDTH // 2)
        blue, red = (cv2.resize(half, (WIDTH, HEIGHT)) for half in halves)
        planes = cv2.merge([levels[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH), red, blue])
        return True, cast(Picture, cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR))

    def release(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
