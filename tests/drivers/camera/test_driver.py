"""The real reader behind the driver."""

import json

import numpy as np
import pytest

from drivers.awaited import Awaited
from drivers.camera.album import Album
from drivers.camera.driver import CameraDriver, WatchOptions, load_reader
from drivers.camera.live import LiveCamera
from drivers.camera.video import VideoFile
from drivers.correction import Correction
from drivers.dice import parse_dice
from drivers.refusal import Refusal
from tests.drivers.camera.parts import Kept, NetworkCamera, running, sample, write_video
from tests.support import eventually, free_port, shared
from vision.pictures import open_picture
from vision.reading import Faces, Reading
from vision.watching.standin import StandIn
from vision.watching.throws import Throw
from vision.watching.tray import Tray


@pytest.fixture(scope="module")
def reader():
    return load_reader()


def played(reader, video, *, state=None, **options):
    sink = Kept()
    sink.awaited = Awaited.from_state(state or {})
    CameraDriver(reader, sink, WatchOptions(**options)).run(VideoFile(video, paced=False))
    return sink


@pytest.mark.parametrize("rate", [1, 30])
def test_pictures_cut_together_are_throws_up_to_the_very_last(reader, tmp_path, rate):
    scenes = [(sample(4), 1), (sample(1), 1), (sample(2), 1), (sample(3), max(1 / rate, 0.1))]
    assert played(reader, write_video(tmp_path / "cut.mp4", scenes, rate)).thrown == ["5/2", "2/6", "3/4"]


def test_only_throws_in_the_tray_count_and_keep_their_place_in_the_picture(reader, tmp_path):
    video = write_video(tmp_path / "tray.avi", [(sample(name), 0.6) for name in ("empty", 1, 2, 5)])
    sink = played(reader, video, tray=Tray(0.5, 0.4, 0.9, 0.9))
    assert sink.thrown == ["2/6"]
    assert sink.events[0].dice[0].center == pytest.approx((0.70, 0.66), abs=0.03)


@pytest.mark.parametrize(
    ("state", "expected"), [({"awaiting": {"shake": True}}, ["3/4"]), ({"awaiting": None}, []), ({"awaiting": "?"}, [])]
)
def test_the_game_says_when_a_die_put_back_counts(reader, tmp_path, state, expected):
    hand = sample(3)
    hand[180:, 300:600] = (120, 150, 215)
    put_back = sample(3)
    put_back[180:450, 320:600] = sample(3)[180:450, 298:578]
    video = write_video(tmp_path / "shake.avi", [(sample(3), 0.6), (hand, 0.6), (put_back, 0.6)])
    assert played(reader, video, state=state).thrown == expected


def test_a_video_that_breaks_off_gives_its_throws_and_then_its_cause(reader, tmp_path):
    video = write_video(tmp_path / "whole.avi", [(sample("empty"), 0.5), (sample(1), 4)])
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    sink = Kept()
    with pytest.raises(Refusal, match="cut short at 1"):
        CameraDriver(reader, sink, WatchOptions()).run(VideoFile(video, paced=False))
    assert sink.thrown == ["5/2"]


def test_a_dropped_stream_is_reported_and_comes_back_without_a_phantom_throw(reader):
    camera, sink = NetworkCamera(sample("empty"), free_port()), Kept()
    with running(CameraDriver(reader, sink, WatchOptions()), LiveCamera(camera.url)) as driver:
        eventually(lambda: sink.status == "error")
        with camera:
            eventually(lambda: driver.picture is not None)
            camera.show(sample(1))
            eventually(lambda: sink.events)
        eventually(lambda: sink.status == "error")
        assert f"127.0.0.1:{camera.port}" in sink.reports[-1][1]
        camera.show(sample(2))
        with camera:
            eventually(lambda: sink.status == "online" and driver.dice)
            camera.show(sample(3))
            eventually(lambda: len(sink.events) > 1)
    assert sink.thrown == ["5/2", "3/4"]


def test_the_rendered_sequence_under_drifting_exposure(reader, tmp_path):
    folder = shared("renders/sequence")
    pictures = [open_picture(folder / name) for name in ["empty.jpg", *(f"{n:04}.jpg" for n in range(1, 11))]]
    lights = iter(1 + 0.2 * np.sin(np.arange(99) / 9))
    scenes = [((p * next(lights)).clip(0, 255).astype(np.uint8), 0.1) for p in pictures for _ in range(6)]
    sink = played(reader, write_video(tmp_path / "sequence.mp4", scenes))
    assert [len(event.dice) for event in sink.events] == [1, 2, 2, 2, 3, 2, 1, 1, 3, 2]


def test_stand_in_dice_go_out_as_one_and_a_lone_half_is_explained(reader):
    red, white = (Reading(Faces("d6", n), hue, (n / 9, 0.5), 99, 0.99, True) for hue, n in (("red", 3), ("white", 4)))
    sink = Kept()
    driver = CameraDriver(reader, sink, WatchOptions(stand_in=StandIn("red", "white")))
    driver.publish(Throw((white, red), (), sample(1), 0))
    driver.publish(Throw((white,), (red,), sample(1), 0))
    assert "No red die was thrown" in sink.reports[-1][1]
    sink.awaited = Awaited(shake=True)
    driver.publish(Throw((white,), (red,), sample(1), 0))
    assert sink.thrown == ["3/4", "4", "3/4"]


@pytest.mark.parametrize(
    ("awaited", "kept"), [(Awaited(), "3/4"), (Awaited(("d6",), hand=True), "3 4"), (Awaited(shake=True), "4")]
)
def test_stand_in_dice_are_kept_as_the_game_counts_them(reader, awaited, kept):
    red, white = (Reading(Faces("d6", n), hue, (n / 9, 0.5), 99, 0.99, True) for hue, n in (("red", 3), ("white", 4)))
    sink, thrown = Kept(), Reading(Faces("d6", 6), "white", (0.9, 0.5), 99, 0.99, True)
    sink.awaited = awaited
    driver = CameraDriver(reader, sink, WatchOptions(stand_in=StandIn("red", "white")))
    event, _ = driver.publish(Throw((thrown,), (red, white), sample(1), 0, kept=(red, white)))
    assert " ".join(map(str, event.kept)) == kept


def test_a_correction_of_stand_in_dice_labels_each_as_the_plain_die_it_is(reader, tmp_path):
    red, white = (Reading(Faces("d6", n), hue, (n / 9, 0.5), 99, 0.99, True) for hue, n in (("red", 3), ("white", 4)))
    sink, album = Kept(), Album(tmp_path)
    sink.awaited = Awaited(shake=True)
    driver = CameraDriver(reader, sink, WatchOptions(stand_in=StandIn("red", "white")), keepers=[album])
    for thrown, lying, expected in [((white, red), (), [5, 2]), ((white,), (red,), [5, 3])]:
        event, _ = driver.publish(Throw(thrown, lying, sample(1), 0))
        album.correct(Correction(event.id, parse_dice("2/5")))
        label = json.loads((tmp_path / "labels.jsonl").read_text().splitlines()[-1])
        assert label["confirmed"]
        assert [(die["kind"], die["outer"]) for die in label["dice"]] == [("d6", value) for value in expected]
