"""A roll that was held up is late wherever it waited: a real serial driver, broker and tracker, and a stalling link."""

import contextlib
import json
import time

import pytest
from websockets.sync.client import connect

from drivers.event import new_id
from tests.rigs.boards import Cable
from tests.rigs.listening import Command
from tests.rigs.stalling import StallingProxy
from tests.support import Listener, Mosquitto, Server, eventually

GAME = ["--game", "free-play", "--players", "Ann,Bo", "--rule", "add_rolls=true"]
HELD_SECONDS = 0.4


def screen(server):
    with connect(f"ws://127.0.0.1:{server.port}/api/live", proxy=None) as live:
        return json.loads(live.recv(30))


def scores(server):
    return [player["score"]["total"] for player in screen(server)["play"]["players"]]


def type_roll(server, text):
    ask = screen(server)["play"]["prompts"][0]["ask"]
    assert server.post("/api/do", {"id": new_id(), "do": "roll", "ask": ask, "text": text}) == {}


def status_of(server, text):
    return eventually(lambda: [roll["status"] for roll in screen(server)["rolls"] if roll["text"] == text])


@pytest.mark.parametrize("stalling", ["the driver's link", "the tracker's link"])
def test_a_roll_held_up_on_the_way_does_not_score_for_the_next_player(tmp_path, stalling):
    with contextlib.ExitStack() as stack:
        if stalling == "the driver's link":
            server = stack.enter_context(Server(tmp_path / "data", *GAME))
            link = stack.enter_context(StallingProxy(port := server.mqtt_port))
            drivers_broker = link.url
        else:
            broker = stack.enter_context(Mosquitto(tmp_path))
            link = stack.enter_context(StallingProxy(port := broker.port))
            server = stack.enter_context(Server(tmp_path / "data", *GAME, broker=link.url))
            drivers_broker = broker.url
        cable = stack.enter_context(Cable(tmp_path / "port"))
        stack.enter_context(Command(tmp_path, "serial", cable.port, "--broker", drivers_broker))
        eventually(lambda: [source["status"] for source in screen(server)["sources"]] == ["online"])
        cable.write(b"\n1/1\n")
        assert (status_of(server, "1/1"), scores(server)) == (["applied"], [2, 0])
        time.sleep(0.1)

        with link.stalled():
            cable.write(b"6/5\n")
            time.sleep(HELD_SECONDS)
            type_roll(server, "5/6")
        assert (status_of(server, "6/5"), scores(server)) == (["late"], [2, 11])

        with link.stalled():  # Held up as long, but within its own turn.
            cable.write(b"1/2\n")
            time.sleep(HELD_SECONDS)
        assert (status_of(server, "1/2"), scores(server)) == (["applied"], [5, 11])

        with Listener(port) as released_driver:  # It knows nothing of the tracker's clock.
            die = {"kind": "double_d6", "outer": 2, "inner": [2]}
            released_driver.publish({"v": 1, "id": "old", "source": "ble", "age_ms": 0, "dice": [die]})
            assert (status_of(server, "2/2"), scores(server)) == (["applied"], [5, 15])
