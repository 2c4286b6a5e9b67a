"""Each guard around amqtt, tried at the wire."""

import contextlib
import json
import socket

import pytest

from companion.server.broker import MAX_PACKET, MAX_UNSENT_BYTES
from drivers.event import MAX_BYTES
from tests.support import Listener, Server, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("broker")) as running:
        yield running


def packet(kind, body):
    assert len(body) < 128
    return bytes([kind, len(body)]) + body


def text(value):
    return len(value).to_bytes(2) + value.encode()


def connect(port, client_id="raw", *, keep_alive=60, will=None, level=4, password=None):
    flags = 0x02 | 0x04 * bool(will) | 0xC0 * bool(password)
    payload = text(client_id) + (text(will) + text('{"gone":true}') if will else b"")
    payload += text("dice") + text(password) if password else b""
    wire = socket.create_connection(("127.0.0.1", port), timeout=30)
    wire.sendall(packet(0x10, text("MQTT") + bytes([level, flags]) + keep_alive.to_bytes(2) + payload))
    return wire, wire.recv(4)[3]


def test_a_new_client_is_not_sent_what_others_subscribe_to(server):
    with Listener(server.mqtt_port, "private/#") as owner:
        owner.client.publish("private/note", "kept", qos=1, retain=True)
        eventually(lambda: owner.messages)
        with Listener(server.mqtt_port, "other/#") as stranger:
            stranger.client.publish("other/mark", "x", qos=1)
            eventually(lambda: stranger.messages)
            assert [message.topic for message in stranger.messages] == ["other/mark"]


def test_a_client_that_falls_silent_is_dropped_and_its_will_is_sent(server):
    with Listener(server.mqtt_port) as listener:
        wire, _ = connect(server.mqtt_port, keep_alive=1, will="doubledice/main/farewell")
        with wire:
            assert eventually(lambda: listener.heard("farewell")) == [{"gone": True}]


def test_what_is_published_just_before_leaving_is_delivered(server):
    with Listener(server.mqtt_port) as listener:
        wire, _ = connect(server.mqtt_port)
        with wire:
            burst = b"".join(packet(0x30, text("doubledice/hasty/count") + str(n).encode()) for n in range(300))
            wire.sendall(burst + packet(0xE0, b""))
        eventually(lambda: len(listener.heard("count", "hasty")) >= 300)
        assert listener.heard("count", "hasty") == list(range(300))


def test_an_enormous_message_is_refused_on_ack_and_the_connection_lives(server):
    with Listener(server.mqtt_port, "doubledice/big/ack") as listener:
        listener.publish({"id": "huge", "dice": "x" * 20_000_000}, table="big")
        listener.publish("3/4", table="big")
        eventually(lambda: len(listener.heard("ack", "big")) == 2)
        refused, taken = listener.heard("ack", "big")
        assert refused["id"] == "huge" and "at most 256 kB" in refused["error"] and "error" not in taken


@pytest.mark.parametrize("before", [MAX_BYTES, MAX_PACKET - 40, 2_000_000])
def test_an_oversized_roll_is_refused_under_its_own_id_wherever_that_stands(server, before):
    with Listener(server.mqtt_port, "doubledice/big/ack") as listener:
        listener.publish({"crops": ["x" * before], "id": 'dé "7"', "text": "y" * 200_000}, table="big")
        assert eventually(lambda: listener.heard("ack", "big"))[0]["id"] == 'dé "7"'


def test_mqtt_5_and_noise_are_turned_away(server):
    wire, code = connect(server.mqtt_port, level=5)
    wire.close()
    with socket.create_connection(("127.0.0.1", server.mqtt_port)) as noise:
        noise.sendall(b"\xff" * 64)
    assert code == 1 and server.is_healthy() and "Traceback" not in server.output.read_text()
    assert server.output.read_text().count("speaks only MQTT 3.1.1") == 1


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lan"), "--lan", "--home-assistant") as running:
        running.keys = json.loads((running.data / "keys.json").read_text())
        yield running


def test_the_phones_key_sends_rolls_and_reads_only_what_is_public(lan):
    with (
        Listener(lan.mqtt_port, "#", ("any", lan.keys["host"])) as host,
        Listener(lan.mqtt_port, "#", ("any", lan.keys["join"])) as phone,
    ):
        host.client.publish("private/note", "for the host", qos=1)
        phone.publish("3/4")
        eventually(lambda: phone.heard("ack") and any(m.topic.endswith("/ha/roll") for m in phone.messages))
        seen, all_seen = ({"/".join(m.topic.split("/")[:3]) for m in one.messages} for one in (phone, host))
    assert all_seen - seen == {"doubledice/main/roll", "doubledice/main/tracker", "private/note"}
    assert {"doubledice/main/state", "doubledice/main/ha", "homeassistant/device/doubledice_main"} <= seen


def test_the_phones_key_cannot_speak_for_the_tracker_even_in_a_will(lan):
    false = ["announce", "ack", "correction", "state", "tracker/false", "ha/trigger", "roll/more"]
    with Listener(lan.mqtt_port, "#", ("any", lan.keys["host"])) as host:
        for name in ("doubledice/main/state", "doubledice/main/source/gone"):
            connect(lan.mqtt_port, name[-5:], will=name, password=lan.keys["join"])[0].close()
            eventually(lambda: "refused a message on 'doubledice/main/state'" in lan.output.read_text())
        with Listener(lan.mqtt_port, "none", ("any", lan.keys["join"])) as phone:
            for leaf in [*false, "source/mine"]:
                phone.publish({"gone": True}, leaf, retain=True)
            phone.client.publish("homeassistant/status", '{"gone": true}', qos=1)
            eventually(lambda: host.heard("source/gone") and "homeassistant/status" in [m.topic for m in host.messages])
    forged = {message.topic for message in host.messages if b'"gone":' in message.payload}
    assert forged == {"doubledice/main/source/gone", "doubledice/main/source/mine", "homeassistant/status"}


def test_neither_a_wrong_password_nor_the_phones_key_throws_the_hosts_client_out(lan):
    rightful, accepted = connect(lan.mqtt_port, "same-id", password=lan.keys["host"])
    attempts = [connect(lan.mqtt_port, "same-id", password=guess) for guess in (None, "wrong", lan.keys["join"])]
    rightful.sendall(packet(0xC0, b""))
    assert (accepted, [code for _, code in attempts], rightful.recv(2)) == (0, [5, 5, 0], b"\xd0\x00")
    assert lan.output.read_text().count("its password is not one of the keys") == 1
    for wire in (rightful, *(wire for wire, _ in attempts)):
        wire.close()


def subscribed(port, client_id, topic):
    wire, _ = connect(port, client_id, keep_alive=0)
    wire.sendall(packet(0x82, b"\x00\x01" + text(topic) + b"\x00"))
    assert wire.recv(5)[0] == 0x90
    return wire


def test_a_subscriber_that_stops_reading_is_dropped_before_its_messages_fill_the_memory(server):
    with subscribed(server.mqtt_port, "asleep", "bulk") as wire, Listener(server.mqtt_port, "mark") as listener:
        for _ in range(2 * MAX_UNSENT_BYTES // MAX_BYTES):
            listener.client.publish("bulk", b"x" * MAX_BYTES)
        listener.client.publish("mark", "the end")
        eventually(lambda: listener.messages)
        with contextlib.suppress(ConnectionResetError):
            assert sum(map(len, iter(lambda: wire.recv(2**20), b""))) < MAX_UNSENT_BYTES


def test_a_client_that_publishes_on_a_forbidden_topic_is_dropped_for_good(server):
    with subscribed(server.mqtt_port, "careless", "news") as wire, Listener(server.mqtt_port, "news") as listener:
        wire.sendall(packet(0x30, text("$news") + b"3/4"))
        assert wire.recv(1) == b""
        for _ in range(10):
            listener.client.publish("news", "for nobody else")
        eventually(lambda: len(listener.messages) == 10)
    assert "socket.send" not in server.output.read_text()
