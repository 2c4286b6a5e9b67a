"""A video of throws goes through `camera` into a running `serve`, and every die of every throw is logged and called."""

import json
import re

import pytest

from drivers.camera.fed import SAMPLES
from drivers.dice import dice_from_json
from tests.drivers.camera.parts import sample, write_video
from tests.support import Listener, Server, doubledice, eventually, shared


def labels_in(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]


def numbers_in(text):
    return sorted(re.findall(r"\d+", text))


def faces(dice):
    return sorted((die.kind, die.outer, sorted(die.inner)) for die in dice_from_json(dice))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


def assert_logged_and_called(server, table, video, throws):
    server.post(
        f"/api/do?table={table}", {"id": table, "do": "start", "game": "free-play", "players": [{"name": "Ann"}]}
    )
    with Listener(server.mqtt_port) as listener:
        result = doubledice("camera", video, "--data", server.data, "--table", table)
        assert result.returncode == 0, result.stderr
        rolls = [roll for roll in server.log() if roll["table"] == table]
        assert [faces(roll["dice"]) for roll in rolls] == list(map(faces, throws))
        assert [die for roll in rolls for die in roll["dice"] if not die["sure"]] == []

        eventually(
            lambda: {call["roll"] for call in listener.heard("announce", table)} >= {roll["id"] for roll in rolls}
        )
        calls = {call["roll"]: call["text"] for call in reversed(listener.heard("announce", table))}
    for roll in rolls:
        thrown = numbers_in(str([(die["outer"], die["inner"]) for die in roll["dice"]]))
        dice, _, total = calls[roll["id"]].partition(": total")
        assert numbers_in(dice) == thrown
        assert total == (f" {sum(map(int, thrown))}." if len(thrown) > 1 else "")


def test_the_sample_pictures(server, tmp_path):
    dice = {label["image"].removesuffix(".jpg"): label["dice"] for label in labels_in(SAMPLES)}
    names = ["throw-01", "mixed-01", "throw-03"]
    video = write_video(tmp_path / "evening.mp4", [(sample(name), 0.8) for name in ("empty", *names)])
    assert_logged_and_called(server, "samples", video, [dice[name] for name in names])


def test_a_real_video_of_five_translucent_dice(server):
    name = "c4570-tp3-pdi1/tirada_4.mp4"
    (label,) = (label for label in labels_in(shared("photos")) if label.get("video") == name)
    throws = [[{"kind": "d6", "outer": face} for face in roll] for roll in label["rolls"]]
    assert_logged_and_called(server, "real", shared("photos") / name, throws)
