import itertools
import sys
import threading
import time

import cv2
import numpy as np
import pytest

from drivers.camera import devices, live
from drivers.camera.devices import check_camera, describe, find_cameras, live_address
from drivers.camera.frames import Shot, Trouble
from drivers.camera.live import LiveCamera
from drivers.refusal import Refusal
from tests.support import eventually


class Webcam:
    """Stands where cv2.VideoCapture does, and fails in the ways that real ones are known to."""

    def __init__(self):
        self.fault, self.count, self.openings = None, 0, 0

    def open(self, address):
        self.openings += 1
        return self

    def isOpened(self):
        return self.fault != "unplugged"

    def grab(self):
        time.sleep(0.005)
        while self.fault == "hung":
            time.sleep(0.01)
        self.count += self.fault != "frozen"
        return self.fault != "unplugged"

    def retrieve(self):
        return True, np.full((8, 8, 3), self.count)

    def release(self):
        pass


@pytest.fixture
def webcam():
    return Webcam()


def frames_of(webcam, **options):
    return LiveCamera(0, opener=webcam.open, **options).frames(lambda _: True, threading.Event())


def test_a_slow_reader_gets_the_newest_frame(webcam):
    frames = frames_of(webcam)
    next(frames)
    eventually(lambda: webcam.count > 30)
    assert next(frames).picture.max() >= 30
    frames.close()


@pytest.mark.parametrize(("fault", "cause"), [("unplugged", "stopped"), ("frozen", "frozen"), ("hung", "stopped")])
def test_a_lost_camera_is_reported_and_comes_back(webcam, monkeypatch, fault, cause):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(live, "FROZEN_SECONDS", 0.1)
    monkeypatch.setattr(live, "STALLED_SECONDS", 0.3 if fault == "hung" else 60)
    frames = frames_of(webcam, must_open=True)
    assert isinstance(next(frames), Shot)
    webcam.fault = fault
    trouble = next(item for item in frames if isinstance(item, Trouble))
    assert trouble.message.startswith("Camera 0")
    assert cause in trouble.message
    if fault != "hung":
        assert all(isinstance(item, Trouble) for item in itertools.islice(frames, 2))
    webcam.fault = None
    assert next(item for item in frames if isinstance(item, Shot))
    assert webcam.openings > 1
    frames.close()


def test_a_camera_that_must_be_there_is_refused_if_it_is_not(webcam):
    webcam.fault = "unplugged"
    with pytest.raises(Refusal, match="Camera 0 cannot be opened"):
        next(frames_of(webcam, must_open=True))


@pytest.mark.parametrize("url", ["rtsp://ann:s3c@ret@cam.test:554/live", "http://cam.test:554?password=secret"])
def test_a_stream_is_named_without_its_secrets(url):
    assert describe(url) == "The stream at cam.test:554"


@pytest.mark.parametrize(
    "url", ["rtsp://ann:12/34@cam.test/live", "http://cam.test/v?user=ann@mail.test&pwd=secret", "rtsp://ann:secret"]
)
def test_a_host_that_could_be_part_of_a_password_is_left_out(url):
    assert describe(url) == "The stream"


def test_what_is_live_and_what_is_a_file():
    sources = ["0", " 2 ", "rtsp://cam.test/1", "/dev/video2", "1.mp4", "20240101", "²"]
    assert list(map(live_address, sources)) == [0, 2, "rtsp://cam.test/1", "/dev/video2", None, None, None]


def test_a_camera_whose_grab_never_waits_is_not_spun(webcam):
    grabs = itertools.count()
    webcam.grab = lambda: next(grabs) >= 0
    began = time.monotonic()
    frames = LiveCamera(0, opener=webcam.open).frames(lambda now: now > began + 0.2, threading.Event())
    webcam.retrieve = lambda: (False, None)
    assert isinstance(next(frames), Trouble)
    assert next(grabs) < 100
    frames.close()


@pytest.mark.parametrize(("system", "place"), [("win32", 2), ("linux", 0)])
def test_mjpeg_is_asked_for_after_the_size_on_windows_alone(webcam, monkeypatch, listed, system, place):
    asked = []
    webcam.set = lambda setting, _: asked.append(setting)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    monkeypatch.setattr(sys, "platform", system)
    devices.open_capture(0)
    assert asked.index(cv2.CAP_PROP_FOURCC) == place


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """Puts devices, each an index and a name, where Linux lists them."""
    monkeypatch.setattr(devices, "LINUX_DEVICES", tmp_path)
    monkeypatch.setattr(sys, "platform", "linux")

    def add(*nodes):
        for number, (index, name) in enumerate(nodes):
            (tmp_path / f"video{number}").mkdir()
            (tmp_path / f"video{number}" / "index").write_text(f"{index}\n")
            (tmp_path / f"video{number}" / "name").write_text(f"{name}\n")

    return add


def test_linux_lists_each_camera_once_and_no_codec(listed):
    listed((0, "Lid"), (1, "Lid"), (0, "rp1-cfe-csi2_ch0"), (0, "rp1-cfe-fe_image0"), (0, "pispbe-input"))
    assert find_cameras() == {0: "Lid", 2: "Raspberry Pi camera"}


RPICAM_VID = """
import sys
option = lambda name: sys.argv[sys.argv.index(name) + 1]
assert [option(name) for name in ("--camera", "--codec", "--output", "--timeout")] == ["0", "yuv420", "-", "0"]
area = int(option("--width")) * int(option("--height"))
while True:
    sys.stdout.buffer.write(bytes([76]) * area + bytes([85]) * (area // 4) + bytes([255]) * (area // 4))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a Raspberry Pi runs Linux")
def test_a_raspberry_pi_camera_is_read_through_its_own_program(listed, tmp_path, monkeypatch):
    listed((0, "bcm2835-isp-output0"), (0, "unicam-image"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match=r"Camera 1 cannot be opened.*apt install rpicam-apps"):
        next(LiveCamera(1, must_open=True).frames(lambda _: True, threading.Event()))

    (program := tmp_path / "rpicam-vid").write_text(f"#!{sys.executable}\nraise SystemExit(1)")
    program.chmod(0o755)
    assert "rpicam-hello" in check_camera()[1]

    program.write_text(f"#!{sys.executable}{RPICAM_VID}")
    assert check_camera() == (True, "Cameras that give pictures: 1 (Raspberry Pi camera, 1280x720).")
    frames = LiveCamera(1).frames(lambda _: True, threading.Event())
    assert next(frames).picture[360, 640].tolist() == pytest.approx([0, 0, 255], abs=2)
    frames.close()
