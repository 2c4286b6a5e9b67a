"""The same commands by HTTP, on the `command` topic and from `doubledice do`, and who may send them."""

import json

import httpx
import pytest

from tests.support import ROOT, Listener, Mosquitto, Server, doubledice, eventually

START = {"do": "start", "game": "free-play", "players": ["Ann", "Bo"]}


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lan"), "--lan") as server:
        server.keys = json.loads((server.data / "keys.json").read_text())
        yield server


def client(server, key="host"):
    headers = {"Authorization": f"Bearer {server.keys[key]}"} if key else {}
    tables = f"{server.url}/api/v1/tables/"
    # Plain HTTP needs no certificates, and loading them is slow.
    return httpx.Client(base_url=tables, headers=headers, trust_env=False, verify=False, timeout=60)


def replies(listener, table, count):
    return eventually(lambda: len(heard := listener.heard("reply", table)) >= count and heard)


def test_every_road_leads_to_the_same_table_and_gets_the_same_reply(lan):
    with client(lan) as host, Listener(lan.mqtt_port, login=("x", lan.keys["host"])) as listener:
        assert host.get("é 1").json()["game"] is None
        started = host.post("é 1/commands", json=START | {"id": "s"}).json()
        assert started == {"id": "s", "state": host.get("é 1").json()}
        points = {"id": "p", "do": "points", "player": "Bo", "points": 3}
        listener.publish(points, "command", "é 1")
        [reply] = replies(listener, "é 1", 1)
        assert reply["state"]["scores"] == [0, 3] and host.post("é 1/commands", json=points).json() == reply
        eventually(lambda: listener.heard("state", "é 1")[-1] | {"clock_ms": 0} == reply["state"] | {"clock_ms": 0})

        by_broker = f"--broker=mqtt://x:{lan.keys['host']}@127.0.0.1:{lan.mqtt_port}"
        again = doubledice("do", json.dumps(points), "--json", "--table", "é 1", by_broker)
        assert json.loads(again.stdout) == reply
        typed = doubledice("do", "points", "ann", "-2", "--table", "é 1", "--data", lan.data)
        assert typed.stdout.startswith("Free play: Ann -2, Bo 3\n") and '"pass"' in typed.stdout
        wrong = doubledice("do", "answer", "fold", "--table", "é 1", "--data", lan.data)
        assert wrong.returncode == 1 and wrong.stderr.startswith('choice "fold": ') and not wrong.stdout


def test_the_status_says_what_kind_of_refusal_it_is(lan):
    with client(lan) as host:
        host.post("status/commands", json=START)
        for command, status in [({"do": "fly"}, 400), ({"do": "next", "ask": "old"}, 409), ({"do": "undo"}, 400)]:
            response = host.post("status/commands", json=command | {"id": "x"})
            assert (response.status_code, response.json()["id"]) == (status, "x")
        assert host.get("a+b").status_code == host.post("a+b/commands", json=START).status_code == 404
        assert host.get("status/commands").headers["allow"] == "POST"


def test_rolls_and_commands_keep_their_order(lan):
    with Listener(lan.mqtt_port, login=("x", lan.keys["host"])) as listener:
        listener.publish(START | {"options": {"turns": "one roll", "add_rolls": True}}, "command", "order")
        for _ in range(20):
            listener.publish("5", table="order")
            listener.publish({"do": "next"}, "command", "order")
        scores = [reply["state"]["scores"] for reply in replies(listener, "order", 21)]
        assert scores == [[5 * turn, 0] for turn in range(21)]


def test_under_lan_a_command_needs_the_hosts_key_or_a_seat(lan):
    with client(lan) as host, client(lan, "join") as guest, client(lan, None) as stranger:
        roll = {"do": "roll", "dice": "5"}
        assert stranger.get("keys").status_code == stranger.post("keys/commands", json=roll).status_code == 401
        assert guest.get("keys").status_code == 200 and guest.post("keys/commands", json=roll).status_code == 403
        assert stranger.get("keys", headers={"Authorization": f"bearer {lan.keys['join']}"}).status_code == 200
        before = host.post("keys/commands", json=START).json()["state"]
        with Listener(lan.mqtt_port, login=("x", lan.keys["join"])) as listener:
            listener.publish({"do": "next"}, "command", "keys")
            listener.publish("5", table="after-keys")
            eventually(lambda: listener.heard("ack", "after-keys"))
        assert guest.post("keys/commands", json={"do": "next"}).status_code == 403
        from_elsewhere = {"Origin": "http://other.test", "Content-Type": "text/plain"}
        assert host.post("keys/commands", json={"do": "next"}, headers=from_elsewhere).status_code == 403
        assert host.get("keys").json() == before

        guest.post(f"{lan.url}/api/do?table=keys", json={"do": "sit", "seat": 0})
        for command in ({"do": "shelve"}, START, roll | {"player": "Bo"}):
            assert guest.post("keys/commands", json=command).status_code == 403
        assert guest.post("keys/commands", json={"do": "next"}).json()["state"]["turn"] == "Bo"


def test_an_outside_broker_is_obeyed_only_if_asked_by_the_halls_rules_and_never_from_memory(tmp_path):
    with (
        Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {ROOT}/docs/hall/doubledice.acl") as broker,
        Listener(broker.port, login=("remote", "")) as remote,
        Listener(broker.port, login=("main", "")) as dice,
    ):
        server = Server(
            tmp_path, "--game", "free-play", "--players", "Ann,Bo", broker=broker.url.replace("//", "//tracker@")
        )

        def turn_once_heard(client):
            """A roll at the same table is taken after any command that came before it."""
            acks = len(dice.heard("ack"))
            client.publish({"do": "next"}, "command", retain=True)
            client.client.publish("sync", qos=1).wait_for_publish()
            dice.publish({"v": 1, "source": "s", "id": "r", "dice": [{"kind": "d6", "outer": 1, "sure": False}]})
            eventually(lambda: len(dice.heard("ack")) > acks)
            return server.get("/api/v1/tables/main")["turn"]

        with server:
            assert turn_once_heard(remote) == "Ann"
        server.arguments.append("--commands")
        with server:
            assert turn_once_heard(dice) == "Ann" and not remote.heard("reply")
            assert turn_once_heard(remote) == "Bo"
            assert replies(remote, "main", 1)[0]["state"]["turn"] == "Bo" and not dice.heard("reply")
