import asyncio
import json

import pytest

from drivers.dice import parse_dice
from drivers.event import RollEvent
from drivers.mqtt import BrokerAddress
from drivers.outbox import Outbox
from drivers.publisher import Publisher
from drivers.refusal import Refusal
from tests.support import Listener, Mosquitto, Server, eventually


def throw(roll_id):
    return RollEvent(parse_dice("3/4"), "tray", roll_id)


async def test_rolls_outlast_a_missing_broker_and_the_drivers_own_restart(tmp_path):
    server = Server(tmp_path / "tracker")
    broker = BrokerAddress.parse(server.broker)
    async with Publisher(broker, "main", "tray", tmp_path) as first_run:
        first_run.publish(throw("one"))
        with pytest.raises(Refusal, match="No broker answers"):
            await first_run.drained(patience=1)
    async with Publisher(broker, "main", "tray", tmp_path) as second_run:
        second_run.publish(throw("two"))
        with server:
            await second_run.drained(patience=60)
            assert [roll["id"] for roll in server.log()] == ["one", "two"]
    assert len(Outbox(tmp_path, "main", "tray")) == 0


async def test_the_brokers_receipt_is_not_enough_and_each_resend_tells_its_age(tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker.port) as listener:
        async with Publisher(BrokerAddress.parse(broker.url), "main", "tray", tmp_path) as publisher:
            publisher.report("online", battery=40)
            publisher.publish(throw("one"))
            publisher.publish(throw("two"))
            await asyncio.to_thread(eventually, lambda: len(listener.heard("roll")) >= 2)
            first, again = listener.heard("roll")[:2]
            assert (first["id"], again["id"]) == ("one", "one") and again["age_ms"] > first["age_ms"]
            listener.publish({"id": "one", "error": "refused for good"}, "ack")
            await asyncio.to_thread(eventually, lambda: listener.heard("roll")[-1]["id"] == "two")
            assert listener.heard("source/tray")[-1]["battery"] == 40
        eventually(lambda: listener.heard("source/tray")[-1]["status"] == "offline")
    left = Outbox(tmp_path, "main", "tray").oldest()
    assert json.loads(json.dumps(left.to_json())).items() >= {"id": "two", "late": True}.items()


def test_a_damaged_outbox_is_set_aside(tmp_path):
    (outbox := Outbox(tmp_path, "main", "../odd name")).close()
    outbox.path.write_bytes(b"not a database" * 100)
    assert len(Outbox(tmp_path, "main", "../odd name")) == 0
    assert [path.read_bytes()[:3] for path in outbox.path.parent.glob("*.damaged-*")] == [b"not"]


def test_a_brokers_address_keeps_its_password_to_itself():
    address = BrokerAddress.parse("MQTTS://me:p%40ss/w#rd@[::1]")
    assert (address.host, address.port, address.password, address.tls) == ("::1", 8883, "p@ss/w#rd", True)
    assert "ss/w" not in f"{address} {address!r}"
    with pytest.raises(Refusal) as refusal:
        BrokerAddress.parse("http://me:secret@host:port")
    assert "secret" not in str(refusal.value)


def test_a_waiting_roll_that_no_tracker_would_take_does_not_keep_the_driver_from_starting(tmp_path):
    outbox = Outbox(tmp_path, "main", "tray")
    outbox.add(RollEvent(parse_dice("3/4") * 101, "tray", "too many dice"))
    outbox.add(throw("sound"))
    outbox.close()
    assert Outbox(tmp_path, "main", "tray").oldest().id == "sound"
