"""Finding, naming and opening cameras and streams."""

import os
import re
import sys
from pathlib import Path

import cv2

from drivers.camera import pi

Capture = cv2.VideoCapture | pi.PiCapture

MAX_PROBED = 4
LINUX_DEVICES = Path("/sys/class/video4linux")
# The default is 640x480, too coarse for an inner die; and USB 2 carries 720p at full rate only as MJPEG.
_SIZE = [(cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720)]
_MJPEG = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]
_STREAM_TIMEOUTS = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 10_000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 4_000)
# With an @ after the first slash, nobody can tell whether the password is before it or behind it.
_UNAMBIGUOUS_URL = re.compile(r"[\w+]+://([^/?#]*@)?(?P<host>([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?)([/?#][^@]*)?")


def live_address(source: str) -> int | str | None:
    """A camera's number or device, or a stream's URL. None for anything else, which can only be a file."""
    source = source.strip()
    if source.isascii() and source.isdigit() and len(source) < 4:
        return int(source)
    return source if "://" in source or source.startswith(("/dev/video", "/dev/v4l/")) else None


def describe(address: int | str) -> str:
    """A name for messages. It leaves out a URL's login, path and query: any of them may hold a password."""
    if isinstance(address, int) or "://" not in address:
        return f"Camera {address}"
    url = _UNAMBIGUOUS_URL.fullmatch(address)
    return f"The stream at {url['host']}" if url else "The stream"


def cure(address: int | str) -> str:
    if isinstance(address, str) and "://" in address:
        return "Check its address, and that it is running."
    if sys.platform == "darwin":
        return (
            "Plug it in, run `doubledice doctor` once so that macOS asks for it, "
            "and allow your terminal in System Settings, Privacy & Security, Camera."
        )
    if sys.platform == "win32":
        return "Plug it in, close other programs that use it, and allow desktop apps in the camera's privacy settings."
    device = _device(address)
    if device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return "You may not use it: run `sudo usermod -aG video $USER` and log in again."
    return "Plug it in, and close other programs that use it." if _pi_camera(address) is None else pi.cure()


def _device(address: int | str) -> Path:
    return Path(f"/dev/video{address}" if isinstance(address, int) else address)


def _pi_camera(address: int | str) -> int | None:
    """Which of a Raspberry Pi's camera modules this is, if any."""
    ports = [f"video{number}" for number, name in _listed_devices().items() if name in pi.PORTS]
    name = Path(os.path.realpath(_device(address))).name
    return ports.index(name) if name in ports else None


def open_capture(address: int | str) -> Capture:
    if isinstance(address, str) and "://" in address:
        return cv2.VideoCapture(address, cv2.CAP_FFMPEG, _STREAM_TIMEOUTS)
    if (module := _pi_camera(address)) is not None:
        return pi.PiCapture(module)
    capture = cv2.VideoCapture(address, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    # DirectShow forgets the format when it is given a size (opencv#5847). Elsewhere the format limits the size.
    for setting, value in _SIZE + _MJPEG if sys.platform == "win32" else _MJPEG + _SIZE:
        capture.set(setting, value)
    return capture


def find_cameras(in_use: int | None = None) -> dict[int, str]:
    """Names by number. Linux lists its cameras; elsewhere each number is tried, but for the one `in_use` by us."""
    if sys.platform == "linux":
        return {
            number: "Raspberry Pi camera" if name in pi.PORTS else name
            for number, name in _listed_devices().items()
            if name in pi.PORTS or not name.startswith(pi.OTHER_DEVICES)
        }
    return {number: f"Camera {number}" for number in range(MAX_PROBED) if number == in_use or _picture_size(number)}


def _listed_devices() -> dict[int, str]:
    cameras = {}
    for device in LINUX_DEVICES.glob("video[0-9]*"):
        try:
            # A webcam has a second node, for metadata.
            if (device / "index").read_text().strip() == "0":
                cameras[int(device.name.removeprefix("video"))] = (device / "name").read_text(errors="replace").strip()
        except OSError:
            continue
    return dict(sorted(cameras.items()))


def _picture_size(number: int) -> str | None:
    capture = open_capture(number)
    try:
        if not capture.isOpened() or not capture.grab():
            return None
        succeeded, picture = capture.retrieve()
        return f"{picture.shape[1]}x{picture.shape[0]}" if succeeded else None
    finally:
        capture.release()


def check_camera() -> tuple[bool, str]:
    """Whether a camera gives pictures, and a sentence on what was found or how to mend it."""
    cameras = find_cameras()
    working = [f"{number} ({name}, {size})" for number, name in cameras.items() if (size := _picture_size(number))]
    if working:
        return True, f"Cameras that give pictures: {', '.join(working)}."
    if cameras:
        first = min(cameras)
        return False, f"{describe(first)} gives no picture. {cure(first)}"
    return False, f"No camera was found. {cure(0)}"
