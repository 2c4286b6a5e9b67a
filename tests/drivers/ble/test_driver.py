"""bleak, unmodified, against a simulated BlueZ."""

import struct
from types import SimpleNamespace

import pytest

from drivers.ble import adapter, driver
from drivers.refusal import Refusal
from drivers.sensors.bag import Bag
from tests.rigs.bluez import GoDie, Peripheral, Pixel
from tests.rigs.listening import Command, listening
from tests.support import doubledice, eventually


@pytest.fixture(autouse=True)
def brisk_scans(monkeypatch):
    monkeypatch.setattr(driver, "QUIET_SECONDS", 0.4)
    monkeypatch.setattr(driver, "RETRY_SECONDS", 0.1)


def test_the_command_prints_every_makers_throws_and_lets_go_of_the_dice(bluez, tmp_path):
    dice = [GoDie(), Pixel(1, name="Lucky"), Pixel(2, firmware=1730984700), Pixel(3, scan_response=False)]
    gadget = Peripheral("Thermometer")
    for peripheral in (*dice, gadget):
        bluez.add(peripheral)
    with Command(tmp_path, "ble", "--print") as command:
        command.wait_for_message("Connected", times=4)
        for die in dice:
            die.throw(4)
            die.throw(4)
        events = command.wait_for_events(8)
    heard = [(die["die_id"], die["kind"], die["outer"]) for event in events for die in event["dice"]]
    assert heard == [(die.id, "d6", 4) for die in dice for _ in range(2)]
    assert len({event["id"] for event in events}) == 8
    assert command.process.returncode == 0
    assert not any(die.is_linked for die in dice)
    assert gadget.attempts == 0
    assert any(packet[0] == 0x10 for packet in dice[0].written), "it blinks on connecting"


def test_a_killed_driver_finds_the_dice_that_the_system_still_holds(bluez, tmp_path):
    dice = [bluez.add(GoDie()), bluez.add(Pixel(firmware=1730984700, name="Lucky"))]
    with Command(tmp_path, "ble", "--print") as command:
        command.wait_for_message("Connected", times=2)
        command.process.kill()
    assert all(die.is_linked for die in dice)
    with listening(tmp_path) as sink:
        sink.wait_for_links(*dice)
        dice[1].throw(2)
        assert sink.wait_for_throws(1) == ["2"]


def test_only_throws_count(bluez, tmp_path):
    die = bluez.add(GoDie(battery=9))
    die.on_subscribe = lambda: die.notify(b"S\x40\x00\x00")
    with listening(tmp_path) as sink:
        sink.wait_for_message("low battery (9%)")
        assert sink.status["battery"] == 9
        for how in (b"MS", b"FS", b"TS"):
            die.start()
            die.stop(2, how)
        sink.wait_for_message("Red GoDice 8A8272 is cocked: roll it again.")
        die.throw(5)
        assert sink.wait_for_throws(1) == ["5"]
        eventually(lambda: "cocked" not in sink.status["message"])


def test_dice_come_back_after_sleep_and_an_adapter_reset(bluez, tmp_path):
    dice = [bluez.add(GoDie()), bluez.add(Pixel())]
    with listening(tmp_path) as sink:
        sink.wait_for_links(*dice)
        dice[0].drop(stay_away=True)
        eventually(lambda: sink.links()[dice[0].id] != "connected")
        dice[0].in_range = True
        sink.wait_for_links(*dice)
        dice[0].throw(1)
        sink.wait_for_throws(1)
        bluez.power(False)
        sink.wait_for_message("Bluetooth is switched off")
        bluez.power(True)
        sink.wait_for_links(*dice)
        dice[0].throw(2)
        dice[1].throw(3)
        assert sink.wait_for_throws(3) == ["1", "2", "3"]
        eventually(lambda: sink.status["status"] == "online")


def test_flags_make_a_double_d10_that_is_remembered(bluez, tmp_path):
    outer, inner = bluez.add(GoDie("AAAAAA")), bluez.add(GoDie("BBBBBB", "G"))
    flags = {"shells": ["aaaa=d10", "bbbb=d10"], "pairs": ["red,green"], "players": ["red=Ann"]}
    for wishes in (flags, {}):
        with listening(tmp_path, **wishes) as sink:
            sink.wait_for_links(outer, inner)
            outer.start()
            inner.send(b"R", b"TS" + struct.pack("3b", 41, 43, 41))
            outer.send(b"S" + struct.pack("3b", 64, 0, -22))
            assert sink.wait_for_throws(1) == ["10/9"]
            assert sink.events[0].player == "Ann"


def test_half_of_a_pair_is_not_counted_while_its_partner_has_never_been_seen(bluez, tmp_path):
    outer = bluez.add(GoDie("AAAAAA"))
    with listening(tmp_path, pairs=["aaaaaa,bbbbbb"]) as sink:
        sink.wait_for_links(outer)
        outer.throw(1)
        sink.wait_for_message("its partner, bbbbbb")
        inner = bluez.add(GoDie("BBBBBB"))
        sink.wait_for_links(inner)
        outer.throw(2)
        inner.throw(3)
        assert sink.wait_for_throws(1) == ["2/3"]


def test_with_the_adapter_full_pixels_are_read_from_adverts_and_godice_say_why_they_wait(bluez, tmp_path):
    bluez.max_links = 0
    pixel, _ = bluez.add(Pixel()), bluez.add(GoDie())
    with listening(tmp_path) as sink:
        sink.wait_for_message("read from its adverts")
        sink.wait_for_message("the adapter may be full")
        for count in (1, 2):
            pixel.throw(6)
            assert sink.wait_for_throws(count) == ["6"] * count


def test_two_programs_never_share_a_die_and_only_leaves_the_others(bluez, tmp_path):
    mine, other = bluez.add(GoDie("AAAAAA")), bluez.add(GoDie("BBBBBB"))
    with listening(tmp_path, only=["aaaaaa"]) as first:
        first.wait_for_links(mine)
        assert list(Bag(tmp_path).dice) == [mine.id]
        assert other.attempts == 0
        with listening(tmp_path) as second:
            second.wait_for_message("in use by another doubledice")
            second.wait_for_links(other)
            mine.throw(1)
            other.throw(2)
            assert (first.wait_for_throws(1), second.wait_for_throws(1)) == (["1"], ["2"])


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (lambda bluez: bluez.power(False), "bluetoothctl power on"),
        (lambda bluez: bluez.remove_adapter(), "USB Bluetooth adapter"),
        (lambda bluez: bluez.stop_service(), "systemctl start bluetooth"),
    ],
)
def test_no_bluetooth_says_how_to_mend_it(bluez, tmp_path, fault, cure):
    fault(bluez)
    with pytest.raises(Refusal, match=cure), listening(tmp_path) as sink:
        eventually(lambda: sink.has_ended)


def test_no_dbus_is_one_plain_message(bluez, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/missing")
    result = doubledice("ble", "--print")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "D-Bus is not running" in result.stderr


def test_on_macos_silence_is_an_unanswered_question(monkeypatch):
    monkeypatch.setattr(adapter, "sys", SimpleNamespace(platform="darwin"))
    assert "Privacy & Security" in adapter.explain(TimeoutError())
