"""What Home Assistant hears, on a real Mosquitto. Home Assistant itself is not run."""

import asyncio
import json
import re

import pytest

from companion.bridges import home_assistant, link
from companion.bridges.home_assistant import HomeAssistant
from companion.tracker.news import News
from drivers.dice import Die
from drivers.mqtt import BrokerAddress
from drivers.tasks import cancel
from tests.companion.tracker.evening import Evening
from tests.support import ROOT, Listener, Mosquitto, Server, eventually

CONFIG = "homeassistant/device/doubledice_main/config"


def payloads(listener, topic):
    return [message.payload.decode() for message in list(listener.messages) if message.topic == topic]


async def until(condition):
    return await asyncio.to_thread(eventually, condition)


def test_the_buttons_pass_the_turn_and_undo(tmp_path):
    flags = "--home-assistant", "--commands", "--game", "pig", "--players", "Ann,Bo"
    with (
        Mosquitto(tmp_path) as broker,
        Listener(broker.port, "#") as home,
        Server(tmp_path / "data", *flags, broker=broker.url),
    ):
        eventually(lambda: payloads(home, "doubledice/main/ha/turn")[-1:] == ["Ann"])
        home.publish("4")
        eventually(lambda: home.heard("ack"))
        for key, turn in [("next", "Bo"), ("undo", "Ann")]:
            button = json.loads(payloads(home, CONFIG)[-1])["components"][key]
            assert [payloads(home, each["topic"])[-1] for each in button["availability"]] == ["online"] * 2
            home.client.publish(button["command_topic"], button["payload_press"], button["qos"])
            eventually(lambda turn=turn: payloads(home, "doubledice/main/ha/turn")[-1] == turn)


async def test_the_last_roll_the_end_of_a_mini_game_and_a_win(tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker.port, "#") as listener:

        def heard(key):
            return payloads(listener, f"doubledice/main/ha/{key}")

        evening = Evening(tmp_path / "data")
        evening.throw("3/4")
        running = asyncio.create_task(HomeAssistant(evening.tracker, BrokerAddress.parse(broker.url)).run())
        await until(lambda: heard("last_roll") == ["3/4"])
        again = evening.throw("3/4")
        await until(lambda: again.id in "".join(heard("last_roll/details")))

        evening.start("pig", ["Ann", "Bo"]).throw("1")
        evening.tap("void", roll=evening.throw("2").id).throw((Die("d6", 5, sure=False),))
        await until(lambda: heard("minigame_end"))
        assert heard("last_roll") == ["3/4", "1"] and json.loads(*heard("minigame_end"))["event_type"] == "bust"
        for _ in range(17):
            evening.throw("6")
        evening.answer("pass").step("undo").step("redo").throw("4")
        await until(lambda: len(heard("roll")) == 22)
        win = json.loads(*heard("win"))
        assert (win["event_type"], win["winners"], win["scores"]) == ("win", ["Bo"], [0, 102])
        entities = json.loads(payloads(listener, CONFIG)[-1])["components"]
        assert "win" in entities["win"]["event_types"] and "bust" in entities["minigame_end"]["event_types"]
        await cancel(running)


async def test_discovery_events_sensors_and_availability(tmp_path):
    with Mosquitto(tmp_path) as broker, Listener(broker.port, "#") as listener:

        def heard(key):
            return payloads(listener, f"doubledice/main/ha/{key}")

        evening = Evening(tmp_path / "data")
        bridge = HomeAssistant(evening.tracker, BrokerAddress.parse(broker.url))
        evening.throw("6/6")  # Before there is a connection: it must not fire later.
        running = asyncio.create_task(bridge.run())
        await until(lambda: heard("turn") == ["None"])

        die = {"id": "px/1", "name": "{{ Ruby }}", "link": "connected", "battery": 80}
        evening.tracker.sources.hear("main", "ble", {"dice": [die]})
        evening.start("pig", ["Ann", "Bo"])
        evening.throw((Die("d6", 2, sure=False),))
        secret = evening.roll(evening.throw("5", late=True).id)
        secret.status, secret.hidden = "applied", True
        evening.tracker.tell(News("main", rolls=[secret], settled=[secret]))
        evening.throw("4")
        bust = evening.answer("pass").throw("1")
        await until(lambda: heard("trigger"))
        assert [(event["text"], event["player"]) for event in map(json.loads, heard("roll"))] == [
            ("4", "Ann"),
            ("1", "Bo"),
        ]
        assert json.loads(*heard("trigger")) == {
            "event_type": "bust",
            "text": "A one! Bo loses the pot.",
            "roll": bust.id,
        }
        assert [heard(key)[-1] for key in ("game", "turn", "score_1", "score_2")] == ["Pig", "Ann", "4", "0"]

        config = json.loads(payloads(listener, CONFIG)[-1])
        entities = config["components"]
        assert config["device"]["identifiers"] and config["origin"]["name"]
        assert all(re.fullmatch(r"[a-zA-Z0-9_-]+", key) for key in entities)
        assert len({entity["unique_id"] for entity in entities.values()}) == len(entities) == 12
        assert [payloads(listener, each["topic"]) for each in entities["next"]["availability"]] == [
            ["online"],
            ["offline"],
        ]
        assert {"bust", "hurricane"} <= set(entities["trigger"]["event_types"])
        (battery,) = (entity for entity in entities.values() if entity.get("device_class") == "battery")
        assert payloads(listener, battery["state_topic"]) == ["80"]
        assert [payloads(listener, each["topic"]) for each in battery["availability"]] == [["online"]] * 2

        evening.tracker.sources.hear("main", "ble", {"dice": [die | {"link": "away"}]})
        sent = len(payloads(listener, CONFIG))
        listener.client.publish("homeassistant/status", "online")
        await until(lambda: len(payloads(listener, CONFIG)) > sent)
        await until(lambda: payloads(listener, battery["availability"][1]["topic"])[-1] == "offline")
        await cancel(running)
        await until(lambda: heard("status") == ["online", "offline"])
        assert len(heard("trigger")) == 1

        with Listener(broker.port, "#") as latecomer:
            latecomer.client.publish("marker", "comes after all that is retained")
            await until(lambda: payloads(latecomer, "marker"))
            retained = {message.topic.rpartition("/")[2] for message in latecomer.messages}
        assert {"config", "turn", "score_1"} <= retained and not {"roll", "trigger"} & retained


@pytest.mark.parametrize(("login", "denied"), [("tracker", set()), ("north", {"homeassistant", "broker"})])
async def test_the_halls_access_list_lets_the_tracker_in_and_a_denial_is_told(tmp_path, monkeypatch, login, denied):
    monkeypatch.setattr(home_assistant, "ECHO_SECONDS", 0.1)
    monkeypatch.setattr(link, "ECHO_SECONDS", 0.1)
    with Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {ROOT}/docs/hall/doubledice.acl") as broker:
        tracker, address = Evening(tmp_path / "data").tracker, BrokerAddress(port=broker.port, username=login)
        bridges = HomeAssistant(tracker, address), link.MqttBridge(tracker, address, "id")
        running = [asyncio.create_task(bridge.run()) for bridge in bridges]
        if not denied:
            with Listener(broker.port, "#", ("homeassistant", "")) as listener:
                await until(lambda: payloads(listener, CONFIG) and payloads(listener, "doubledice/main/ha/turn"))
        await asyncio.sleep(0.3)
        await until(lambda: set(tracker.troubles) == denied)
        assert all("access list" in trouble for trouble in tracker.troubles.values())
        await asyncio.gather(*map(cancel, running))
