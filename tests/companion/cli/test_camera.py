import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from drivers.camera.fed import SAMPLES
from tests.drivers.camera.parts import NetworkCamera, sample, write_video
from tests.support import COMMAND, ROOT, Listener, Server, doubledice, eventually, free_port
from vision.pictures import open_picture


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_read_gives_a_line_for_each_picture_and_goes_on_past_a_bad_one(tmp_path):
    (tmp_path / "notes.jpg").write_text("3/4")
    throw, empty = f"{SAMPLES}/./throw-03.jpg", str(SAMPLES / "empty.jpg")
    result = doubledice("read", throw, tmp_path / "notes.jpg", empty, "--json", "--kinds", "Double_D6, d6")

    assert result.returncode == 1
    assert result.stderr.startswith(f"{tmp_path / 'notes.jpg'}: This is not a picture.")
    first, second = lines(result.stdout)
    assert (first["image"], second["image"], second["dice"]) == (throw, empty, [])
    (die,) = first["dice"]
    assert (die["kind"], die["outer"], die["inner"], die["colour"], die["sure"]) == ("double_d6", 3, [4], "red", True)
    assert die["center"] == pytest.approx([0.46, 0.44], abs=0.03)
    assert first["ms"] > 0


def test_annotate_draws_on_copies_even_of_pictures_that_share_a_name(tmp_path):
    other = shutil.copy(SAMPLES / "empty.jpg", tmp_path / "throw-03.jpg")
    result = doubledice("read", SAMPLES / "throw-03.jpg", other, "--annotate", tmp_path)

    assert result.stdout.splitlines() == [f"{SAMPLES / 'throw-03.jpg'}: 3/4", f"{other}: no dice"]
    for name, original, is_drawn_on in (("throw-03-read.jpg", 3, True), ("throw-03-read-2.jpg", "empty", False)):
        changed = np.abs(open_picture(tmp_path / name).astype(int) - sample(original)).max(axis=2) > 60
        assert (changed.sum() > 500) == is_drawn_on


def test_camera_prints_timed_events_and_saves_their_pictures(tmp_path):
    video = write_video(tmp_path / "dé 1.avi", [(sample(name), 1) for name in ("empty", 1, 3)])
    result = doubledice("camera", video, "--print", "--save", tmp_path / "album", "--name", "tray")

    assert (result.returncode, result.stderr) == (0, "")
    events = lines(result.stdout)
    assert [(e["source"], e["dice"][0]["outer"], e["dice"][0]["inner"]) for e in events] == [
        ("tray", 5, [2]),
        ("tray", 3, [4]),
    ]
    assert [event["t"] for event in events] == pytest.approx([1.2, 2.2], abs=0.15)
    labels = lines((tmp_path / "album" / "labels.jsonl").read_text())
    assert [label["image"] for label in labels] == [f"{event['id']}.jpg" for event in events]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in a file's name")
def test_camera_plays_a_video_whose_name_is_not_utf8(tmp_path):
    video = write_video(tmp_path / "plain.avi", [(np.full((48, 64, 3), 90, np.uint8), 1)])
    result = doubledice("camera", video.rename(tmp_path / "d\udce9.avi"), "--print")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a POSIX signal")
def test_a_stream_is_published_and_a_correction_at_the_table_reaches_the_saved_labels(tmp_path):
    labels = tmp_path / "album" / "labels.jsonl"
    with (
        NetworkCamera(sample("empty"), free_port()) as camera,
        Server(tmp_path / "data") as server,
        Listener(server.mqtt_port) as listener,
    ):
        command = [*COMMAND, "camera", camera.url, "--data", server.data, "--broker", server.broker]
        command += ["--save", labels.parent]
        process = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True)
        try:
            eventually(lambda: "online" in [status["status"] for status in listener.heard("source/stream")])
            camera.show(sample(1))
            roll = eventually(lambda: listener.heard("ack"))[0]["id"]
            eventually(labels.read_text)
            server.post("/api/do", {"id": "tap", "do": "correct", "roll": roll, "text": "5/3"})
            eventually(lambda: labels.read_text().count("\n") == 2)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
        eventually(lambda: listener.heard("source/stream")[-1]["status"] == "offline")
    label = lines(labels.read_text())[-1]
    assert (label["dice"][0]["inner"], label["reading"][0]["inner"], label["confirmed"]) == ([3], [2], True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.mp4"], "no such file"),
        (["README.md"], "not a video"),
        ([SAMPLES / "empty.jpg"], "is a picture"),
        ([f"http://ann:secret@127.0.0.1:{free_port()}/video"], "cannot be opened"),
        (["ann:secret@cam.test/live"], "starts with rtsp://"),
        (["gone.mp4", "--tray", "0.9,0,0.1,1"], "left,top,right,bottom"),
        (["gone.mp4", "--stand-in", "red"], "two different colours"),
        (["gone.mp4", "--kinds", "d20"], "no kind called 'd20'"),
    ],
    ids=range(8),
)
def test_camera_refuses_in_one_line(arguments, cause):
    result = doubledice("camera", *arguments, "--print")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
    assert "secret" not in result.stderr
