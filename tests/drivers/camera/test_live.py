import itertools
import threading
import time

import numpy as np
import pytest

from drivers.camera import live
from drivers.camera.devices import _listed_cameras, describe, live_address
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


def test_linux_lists_each_camera_once(tmp_path):
    for number, (index, name) in enumerate([(0, "Lid"), (1, "Lid"), (0, "Tray")]):
        (tmp_path / f"video{number}").mkdir()
        (tmp_path / f"video{number}" / "index").write_text(f"{index}\n")
        (tmp_path / f"video{number}" / "name").write_text(f"{name}\n")
    assert _listed_cameras(tmp_path) == {0: "Lid", 2: "Tray"}
