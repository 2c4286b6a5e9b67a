"""Sensor dice inside `serve`: the Dice page in Chromium, the Pixels webhook, and a command beside it."""

import httpx
import pytest
from playwright.sync_api import expect

from drivers.dice import dice_from_json, dice_text
from drivers.sensors.bag import Bag
from tests.rigs.bluez import GoDie, Pixel
from tests.rigs.boards import Cable
from tests.rigs.listening import Command
from tests.support import Listener, Server, chromium, eventually

expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)>"


def wait_for_acks(listener, count, table="main"):
    eventually(lambda: len({ack["id"] for ack in listener.heard("ack", table)}) >= count)


def throws(server):
    return [(roll["table"], dice_text(dice_from_json(roll["dice"]))) for roll in server.log()]


@pytest.mark.long
def test_dice_are_added_named_and_paired_on_the_page_and_start_by_themselves_next_time(bluez, tmp_path):
    outer, inner = bluez.add(GoDie(battery=7)), bluez.add(Pixel(name=MARKUP))
    neighbours = bluez.add(GoDie("FFFFFF", "B"))
    with chromium() as browser, Cable(tmp_path / "port") as cable, Server(tmp_path / "data") as server:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        errors = []
        page.on("pageerror", lambda error: errors.append(error))

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        page.goto(f"{server.url}/dice?table=den")
        press("Search for dice")
        press("Add Red GoDice 8A8272")
        press(f"Add {MARKUP}")
        expect(page.get_by_text("Connected", exact=True)).to_have_count(2)
        expect(page.locator("#notices")).to_contain_text("low battery (7%)")
        inner.written.clear()
        press(f"Blink {MARKUP}")
        eventually(lambda: any(packet[0] == 29 for packet in inner.written))

        press("Edit Red GoDice 8A8272")
        page.get_by_label("Name", exact=True).fill("Ruby")
        page.get_by_label("Player").fill("Ann")
        press("Save")
        press("Pair two dice by rolling")
        expect(page.locator("#dice")).to_contain_text("Roll the outer die now")
        outer.throw(1)
        expect(page.locator("#dice")).to_contain_text("Roll the inner die now")
        inner.throw(1)
        expect(page.locator("#dice")).to_contain_text(f"Paired: Ruby outside, {MARKUP} inside.")

        page.get_by_label("Port", exact=True).fill(str(tmp_path / "nothing"))
        press("Add board")
        expect(page.locator(".toast")).to_contain_text("There is no serial port")
        page.get_by_label("Port", exact=True).fill(str(cable.port))
        press("Add board")
        expect(page.locator("#boards")).to_contain_text("Listening")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        server.kill()
        for die in (outer, inner):
            die.drop()
        server.start()
        with Listener(server.mqtt_port) as listener:
            eventually(lambda: outer.is_subscribed and inner.is_subscribed)
            outer.throw(3)
            inner.throw(4)
            wait_for_acks(listener, 1, "den")
            eventually(lambda: [board["trouble"] for board in server.get("/api/sensors?table=den")["boards"]] == [None])
            eventually(lambda: any(status["status"] == "online" for status in listener.heard("source/usb-port", "den")))
            cable.write(b"6/1\n")
            wait_for_acks(listener, 2, "den")
            eventually(lambda: any(status.get("battery") == 7 for status in listener.heard("source/bluetooth", "den")))

        press("Forget Ruby")
        press("Forget")
        press(f"Forget {cable.port}")
        expect(page.locator("#boards")).to_be_empty()
        eventually(lambda: not outer.is_linked)
        assert throws(server) == [("den", "3/4"), ("den", "6/1")]
    bag = Bag(server.data)
    assert ([(die.id, die.player) for die in bag.dice.values()], bag.boards) == ([(inner.id, "Ann")], [])
    assert (errors, neighbours.attempts) == ([], 0)


def test_the_webhook_and_the_serial_command_reach_the_log_once_each(tmp_path):
    def post(**request):
        return httpx.post(f"{server.url}/api/pixels", trust_env=False, timeout=60, **request)

    roll = {"pixelId": 9, "pixelName": "Lucky", "dieType": "d6", "faceValue": 4, "rollState": "rolled"}
    with Server(tmp_path / "data") as server, Listener(server.mqtt_port) as listener, Cable(tmp_path / "port") as cable:
        for timestamp in ("2026-01-31T20:15:00.000Z", "2026-01-31T20:15:00.000Z", "2026-01-31T20:15:09.000Z"):
            assert post(json=roll | {"timestamp": timestamp}).status_code == 200
        assert post(params={"value1": "Big", "value3": "17", "kind": "d20"}).status_code == 200
        assert post(json=roll | {"rollState": "onFace"}).status_code == 200
        for request, cause in (
            ({"json": roll | {"faceValue": 9}}, "no outer face 9"),
            ({"json": roll, "params": {"table": "a/#"}}, "cannot name a table"),
            ({"content": b"[" * 9000}, "JSON object"),
            ({"content": b" " * 20_000}, "at most 16 kB"),
        ):
            response = post(**request)
            assert response.is_client_error
            assert cause in response.json()["error"]
        wait_for_acks(listener, 3)
        with Command(tmp_path, "serial", cable.port, "--data", server.data, "--broker", server.broker) as command:
            command.wait_for_message("Listening")
            cable.write(b"2/5\n")
            wait_for_acks(listener, 4)
        assert [dice for _, dice in throws(server)] == ["4", "4", "d20:17", "2/5"]


def test_two_plain_boards_of_one_die_each_make_a_double_die_that_history_knows_by_name(tmp_path):
    with Server(tmp_path / "data") as server, Cable(tmp_path / "a") as outer, Cable(tmp_path / "b") as inner:
        for count, cable in enumerate((outer, inner), 1):
            server.post("/api/sensors/add-board", {"port": str(cable.port)})
            eventually(lambda count=count: server.output.read_text().count("Listening") == count)
            cable.write(b"\n1\n")
        eventually(lambda: len(server.get("/api/sensors")["dice"]) == 2)
        server.post("/api/sensors/pair", {"outer": "usb-a", "inner": "usb-b"})
        server.post("/api/sensors/player", {"die": "usb-a", "player": "Bo"})
        outer.write(b"3\n")
        eventually(lambda: any("inner die too" in message for message in server.get("/api/sensors")["messages"]))
        inner.write(b"4\n")
        double = eventually(lambda: [roll for roll in server.get("/api/history")["rolls"] if roll["player"] == "Bo"])
        assert dice_text(dice_from_json(double[0]["dice"])) == "3/4"
        server.post("/api/sensors/name", {"die": "usb-a", "name": "Tower"})
        pair = f"Tower + Board on {str(inner.port)[-50:]}"
        eventually(lambda: server.get("/api/history/choices")["die_names"].get("usb-a+usb-b") == pair)
        assert f"{pair} (double die)" in [die["name"] for die in server.get("/api/stats")["dice"]]
