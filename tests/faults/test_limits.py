"""Input at and far past the stated limits, against a `serve` under a cap on memory and processor time."""

import json
import re
import socket
import sys
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from companion.web.access import MAX_BODY
from drivers.event import MAX_BYTES
from tests.companion.server.test_broker import connect as mqtt_connection
from tests.companion.server.test_broker import text
from tests.companion.server.test_serve import GAME, acknowledged, event
from tests.support import Listener, Server, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")

SPARE_BYTES = 96 * 2**20
SPARE_SECONDS = 20
"""Of processor time, for every test here together, so a loaded machine makes no difference."""
HUGE = 2 * SPARE_BYTES
MEGABYTE = b" " * 2**20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    import resource

    with Server(tmp_path_factory.mktemp("limits"), *GAME) as running:
        pid = running.process.pid
        in_use = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024
        resource.prlimit(pid, resource.RLIMIT_DATA, (in_use + SPARE_BYTES,) * 2)
        resource.prlimit(pid, resource.RLIMIT_CPU, (SPARE_SECONDS,) * 2)
        yield running


@pytest.fixture
def listener(server):
    """Whatever a test has sent, the next roll must still be taken."""
    with Listener(server.mqtt_port, "doubledice/+/ack") as connected:
        yield connected
        assert "error" not in acknowledged(connected, "2/2")[0]
    assert "Traceback" not in server.output.read_text()


def padded(start, filler, end):
    """As large as an event may be."""
    return start + filler * ((MAX_BYTES - len(start + end)) // len(filler)) + end


PAST_A_LIMIT = {
    "nesting": (padded('{"id":"x","dice":', "[", ""), "nested at most"),
    "nested objects": (padded('{"id":"x","dice":', '{"a":', ""), "nested at most"),
    "dice": (padded('{"id":"x","dice":[', "{},", "{}]}"), "at most 100 dice"),
    "inner dice": (padded('{"id":"x","dice":[{"kind":"d6","outer":1,"inner":[', "1,", "1]}]}"), "no inner die"),
    "digits": (padded('{"id":"x","dice":[{"kind":"d6","outer":', "9", "}]}"), "not valid JSON"),
    "typed throw": (padded("", "3,", ""), "at most 4000 characters"),
    "typed dice": ("3/4 " * 101, "at most 100 dice"),
    "id": (event("x" * 201), "at most 200 characters"),
    "source": (event("x", source="s" * 201), "at most 200 characters"),
    "size": (padded('{"id":"x"', " ", "}") + " ", "at most 256 kB"),
}


@pytest.mark.parametrize(("payload", "cause"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_roll_past_a_limit_is_refused_with_its_cause(listener, payload, cause):
    assert cause in acknowledged(listener, payload)[0]["error"]


def test_rolls_at_every_limit_at_once_are_taken(listener):
    die = {"kind": "double_d6", "outer": 2, "inner": [2], "colour": "c" * 200, "die_id": "d" * 200}
    throw = {"source": "s" * 200, "dice": [die] * 100, "crops": ["A" * 2000] * 100}
    events = [throw | {"id": f"{number:0200}"} for number in range(40)]
    assert 0.9 * MAX_BYTES < len(json.dumps(events[0])) <= MAX_BYTES
    assert acknowledged(listener, *events, table="t" * 64) == [{"id": sent["id"]} for sent in events]
    assert "cannot name a table" in acknowledged(listener, "3/4", table="t" * 65)[0]["error"]


def test_a_message_larger_than_the_memory_is_refused(server, listener):
    start = text("doubledice/main/roll") + b'{"id":"huge"'
    length = len(start) + HUGE
    digits = [length >> shift & 0x7F | 0x80 for shift in (0, 7, 14)]
    with mqtt_connection(server.mqtt_port)[0] as wire:
        wire.sendall(bytes([0x30, *digits, length >> 21]) + start)
        for _ in range(HUGE // len(MEGABYTE)):
            wire.sendall(MEGABYTE)
        assert "at most 256 kB" in eventually(lambda: listener.heard("ack"))[0]["error"]


@pytest.mark.parametrize("path", ["/api/do", "/api/pixels", "/api/own-games/check"])
def test_a_request_that_states_no_length_is_cut_off(server, listener, path):
    endless = (MEGABYTE for _ in range(HUGE // len(MEGABYTE)))
    headers = {"Content-Type": "application/json"}
    response = httpx.post(server.url + path, content=endless, headers=headers, trust_env=False, timeout=60)
    assert response.status_code == 413 and "at most" in response.json()["error"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"do": "roll", "text": "3/4 " * (MAX_BODY // 5)}, "at most 4000"),
        ({"do": "start", "game": "lowly-tale", "players": [{"name": letter * 41} for letter in "abc"]}, "1 to 40"),
        ({"do": "start", "game": "lowly-tale", "players": [{}] * (MAX_BODY // 5)}, "at most 100"),
        ({"do": "start", "game": "lowly-tale", "players": [], "stand_ins": [0] * (MAX_BODY // 4)}, "at most"),
    ],
    ids=["typed throw", "name", "players", "stand-ins"],
)
def test_a_tap_past_a_limit_is_refused_with_its_cause(server, listener, fields, cause):
    response = httpx.post(f"{server.url}/api/do", json={"id": "x", **fields}, trust_env=False, timeout=60)
    assert response.status_code == 400 and cause in response.json()["error"]


def test_a_screen_that_sends_too_much_is_hung_up_on(server, listener):
    address = ("127.0.0.1", server.port)
    with connect(f"ws://127.0.0.1:{server.port}/api/live", sock=socket.create_connection(address)) as screen:
        screen.recv(60)
        with pytest.raises(ConnectionClosed):
            screen.send(" " * HUGE)  # Small on the wire, since it is compressed.
            screen.recv(60)
