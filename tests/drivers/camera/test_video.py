import struct
import threading

import cv2
import numpy as np
import pytest

from drivers.camera.video import VideoFile
from drivers.refusal import Refusal

MATROSKA_DURATION = b"\x44\x89\x88"


@pytest.fixture
def mkv(tmp_path):
    """Four seconds of noise."""
    writer = cv2.VideoWriter(str(tmp_path / "v.mkv"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for frame in np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8):
        writer.write(frame)
    writer.release()
    return tmp_path / "v.mkv"


def frames_in(path):
    return len(list(VideoFile(path, paced=False).frames(lambda _: True, threading.Event())))


def test_a_video_whose_sound_or_clock_outlasts_its_frames_is_whole(mkv):
    head, _, rest = mkv.read_bytes().partition(MATROSKA_DURATION)
    mkv.write_bytes(head + MATROSKA_DURATION + struct.pack(">d", 34_000) + rest[8:])
    assert cv2.VideoCapture(str(mkv)).get(cv2.CAP_PROP_FRAME_COUNT) == 340
    assert frames_in(mkv) == 40


@pytest.mark.parametrize("filling", [b"", b"\0"])
def test_one_that_is_cut_short_or_half_downloaded_is_not(mkv, filling):
    half = mkv.read_bytes()[: mkv.stat().st_size // 2]
    mkv.write_bytes(half + filling * (len(half) + 1))
    with pytest.raises(Refusal, match=r"cut short at [12]"):
        frames_in(mkv)
