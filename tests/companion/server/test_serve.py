"""A running `serve`, through MQTT and the command line alone."""

import json
import socket

import pytest

from tests.support import Listener, Mosquitto, Server, doubledice, eventually, free_port

GAME = ("--game", "lowly-tale", "--players", "Ann,Bo,Cy", "--dice-only")


def event(roll_id, outer=5, inner=2, **extra):
    return {
        "v": 1,
        "id": roll_id,
        "source": "tray",
        "dice": [{"kind": "double_d6", "outer": outer, "inner": [inner]}],
        **extra,
    }


def acknowledged(listener, *payloads, table="main"):
    before = len(listener.heard("ack", table))
    for payload in payloads:
        listener.publish(payload, table=table)
    eventually(lambda: len(listener.heard("ack", table)) >= before + len(payloads))
    return listener.heard("ack", table)[before:]


def triggers(listener):
    return [(call["trigger"], call["roll"]) for call in listener.heard("announce") if call["trigger"]]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serve")) as running:
        yield running


@pytest.fixture
def listener(server):
    with Listener(server.mqtt_port) as connected:
        yield connected


def test_a_hurricane_is_acknowledged_then_announced_once_and_the_game_survives_a_kill(tmp_path):
    with Server(tmp_path, *GAME) as server:
        with Listener(server.mqtt_port) as listener:
            assert acknowledged(listener, event("a", 3, 4), event("a", 3, 4), event("b", 1, 5)) == [
                {"id": i} for i in "aab"
            ]
            eventually(lambda: len(triggers(listener)) == 2)
            assert triggers(listener) == [("hurricane", "a"), ("pirates", "b")]
            topics = [message.topic.split("/")[2] for message in listener.messages]
            assert topics.index("ack") < topics.index("announce")
        server.kill()
        server.start()
        with Listener(server.mqtt_port) as listener:
            state = eventually(lambda: listener.heard("state"))[-1]
            assert (state["game"], state["minigame"], state["awaiting"]["dice"]) == (
                "lowly-tale",
                "pirates",
                ["double_d6"],
            )
            acknowledged(listener, event("b", 1, 5), event("c", 3, 4))
            assert "pirate sails 4 hexes" in eventually(lambda: listener.heard("announce"))[0]["text"]
            assert triggers(listener) == []
        assert [(roll["id"], roll["game"]) for roll in server.log()] == [(name, "lowly-tale") for name in "abc"]


def test_late_and_unsure_rolls_are_logged_and_not_applied(tmp_path):
    unsure = event("unsure", 3, 4)
    unsure["dice"][0]["sure"] = False
    with Server(tmp_path, *GAME) as server, Listener(server.mqtt_port) as listener:
        old_clock = event("fresh", 3, 4, at="1999-01-01T00:00:00Z", age_ms=1)
        acknowledged(listener, event("late", 3, 4, late=True), event("old", 3, 4, age_ms=3_600_000), unsure, old_clock)
        assert eventually(lambda: triggers(listener)) == [("hurricane", "fresh")]
        assert len(server.log()) == 4


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (event("bad", 7), "no outer face 7"),
        ('{"id":"bad","dice":[', "not valid JSON"),
        ('{"id":"bad","dice":' + "[" * 100_000, "nested"),
        (event("bad") | {"v": 2}, "version"),
        (event("bad") | {"dice": event("")["dice"] * 101}, "at most 100 dice"),
        (b'{"id":"bad"\xff', "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 18 else "",
)
def test_bad_input_is_refused_on_ack_and_the_tracker_goes_on(listener, payload, cause):
    refused, taken = acknowledged(listener, payload, "3/4 6/1", table="bad")
    assert refused["id"] == "bad" and cause in refused["error"]
    assert "error" not in taken


def test_every_kind_of_die_goes_from_the_roll_command_to_the_log(server):
    typed = "5 d20:17 3/4 10/7 d10:3/4 5/1,2,3 DOT/3@N,5@SE,2@W search/4"
    assert doubledice("roll", *typed.split(), "--data", server.data, "--table", "Tisch Ö").returncode == 0
    (roll,) = [roll for roll in server.log() if roll["table"] == "Tisch Ö"]
    kinds = ["d6", "d20", "double_d6", "double_d10", "double_d10", "triple_d6", "sonar", "action"]
    assert [die["kind"] for die in roll["dice"]] == kinds
    assert roll["dice"][6] == {"kind": "sonar", "outer": None, "inner": [3, 5, 2], "bearings": ["N", "SE", "W"]}


def test_a_burst_of_a_thousand_equal_rolls_is_logged_in_order(server):
    with Listener(server.mqtt_port, "doubledice/burst/ack") as listener:
        acknowledged(listener, *(event(f"burst {n}") for n in range(1000)), table="burst")
    assert [roll["id"] for roll in server.log() if roll["table"] == "burst"] == [f"burst {n}" for n in range(1000)]


def refusal(*arguments):
    result = doubledice(*arguments)
    assert result.returncode and not result.stdout and "Traceback" not in result.stderr
    return result.stderr


def test_refusals_name_their_cause(server, tmp_path):
    elsewhere = ("--data", tmp_path, "--no-browser")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        assert f"Port {busy} is already in use" in refusal("serve", "--port", busy, "--mqtt-port", 0, *elsewhere)
        assert "--mqtt-port" in refusal("serve", "--port", 0, "--mqtt-port", busy, *elsewhere)
    ports = ("--port", 0, "--mqtt-port", 0)
    assert "already running" in refusal("serve", "--data", server.data, "--no-browser", *ports)
    assert "3 to 4 players" in refusal("serve", "--game", "lowly-tale", "--players", "Ann", *elsewhere, *ports)
    assert "no inner face 11" in refusal("roll", "3/11", "--broker", server.broker)
    assert "cannot name a table" in refusal("roll", "3/4", "--table", "a/#", "--broker", server.broker)
    no_broker = refusal("roll", "3/4", "--broker", f"mqtt://me:hunter2@127.0.0.1:{free_port()}")
    assert "No broker" in no_broker and "hunter2" not in no_broker


def test_a_second_tracker_leaves_a_held_table_alone_and_takes_it_when_the_first_is_gone(tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker.port) as listener:
        first = Server(tmp_path / "first", "--table", "main", broker=broker.url)
        with first, Server(tmp_path / "second", broker=broker.url) as second:
            acknowledged(listener, event("held"))
            acknowledged(listener, event("free"), table="other")
            first.kill()
            eventually(lambda: listener.publish(event("orphan")) or {"id": "orphan"} in listener.heard("ack"))
            assert [roll["id"] for roll in first.log()] == ["held"]
            assert [roll["id"] for roll in second.log()] == ["free", "orphan"]


def test_the_games_are_listed_refereed_and_simulated():
    listed = {game["id"]: game for game in json.loads(doubledice("games", "--json").stdout)}
    assert listed["lowly-tale"]["players"] == [3, 4] and "hurricane" in listed["lowly-tale"]["minigames"]
    assert listed["farkle"]["minigames"] == listed["pig"]["minigames"] == [] and "bust" in listed["pig"]["calls"]
    cases = '{"setup":{},"inputs":[{"player":0,"dice":["3/4"]}]}\nnonsense\n{"setup":{"hold":9},"inputs":[]}\n'
    answers = map(json.loads, doubledice("referee", "lowly-tale", "explore", "--json", stdin=cases).stdout.splitlines())
    assert [answer.get("result", {}).get("trigger") or list(answer) for answer in answers] == [
        "hurricane",
        ["error"],
        ["error"],
    ]
    talk = doubledice("referee", "lowly-tale", "hurricane", stdin="3\n7\n2\n6 0\n2 1\n1,1\n0 2\n").stdout
    assert "give 0 to 5" in talk and "Islands: [3, 4]" in talk
    tally = json.loads(doubledice("simulate", "lowly-tale", "--players", 4, "--games", 2, "--seed", 1, "--json").stdout)
    assert (tally["games"], tally["finished"], len(tally["wins"])) == (2, 2, 4) and tally["minigames"]["explore"] > 0
