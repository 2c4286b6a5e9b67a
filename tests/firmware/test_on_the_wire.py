"""The real firmware in MicroPython, heard by pyserial over a pseudo-terminal and by bleak over a simulated BlueZ."""

import pytest

from drivers.sensors.bag import Board
from tests.rigs.boards import Cable, Firmware, FirmwareRadio
from tests.rigs.listening import listening
from tests.rigs.movements import Hand
from tests.support import eventually


@pytest.fixture
def cable(tmp_path):
    with Cable(tmp_path / "port") as plugged:
        yield plugged


@pytest.mark.parametrize("chip", ["lis3dh", "mpu6050"])
def test_a_new_die_is_calibrated_and_then_reads_every_face(tmp_path, cable, chip):
    hand = Hand(seed=1, skew=25, offset=(0.06, -0.04, 0.12))
    board = Board(port=str(cable.port))
    with Firmware(tmp_path / "die", cable, chip, hand, calibrated=False) as die:
        with listening(tmp_path, board) as sink:
            die.throw(3)
            die.play(["wait 2000"])
            sink.wait_for_message("does not know its faces")
        with listening(tmp_path, board, calibrate=True) as sink:
            die.play(["wait 2000"])
            sink.wait_for_message("with the 1 on top")
            for face in (1, 2, 2, 3, 4, 5, 6):
                die.play(hand.place(face, rest=130))
            sink.wait_for_message("is calibrated")
    # After a restart, too.
    with listening(tmp_path, board) as sink:
        eventually(lambda: sink.status.get("status") == "online")
        with die:
            for face in (1, 2, 3, 4, 5, 6, 6):
                die.throw(face)
                die.play(hand.place(7 - face) + hand.bump())
            die.throw(2, tilt=25)
            sink.wait_for_message("is cocked")
            assert sink.throws == list("1234566")
            die.play(["cell 3550", "wait 10000", "wait 2000"])
            sink.wait_for_message("low battery")


def test_rolls_are_kept_until_acknowledged_and_no_longer(tmp_path, cable):
    board = Board(port=str(cable.port))
    with Firmware(tmp_path / "die", cable) as die:
        die.throw(2)
        die.throw(5)
        die.play(["wait 60000"])
        with listening(tmp_path, board) as sink:
            assert sink.wait_for_throws(2) == ["2", "5"]
            assert all(event.age_ms >= 60000 and event.id.startswith(die.id) for event in sink.events)
            # The port is served in order, so the die has its acknowledgements once this later report is in.
            die.throw(1, tilt=30)
            sink.wait_for_message("is cocked")
            die.play(die.hand.rest(10))
        with listening(tmp_path, board) as sink:
            die.play(["wait 2000"])
            sink.wait_for_links(die)
            die.throw(4)
            assert sink.wait_for_throws(1) == ["4"]


def test_a_nested_pair_over_bluetooth_through_loss_of_range_and_sleep(tmp_path, bluez):
    with Firmware(tmp_path / "outer") as outer, Firmware(tmp_path / "inner", chip="mpu6050") as inner:
        radios = [bluez.add(FirmwareRadio(die)) for die in (outer, inner)]

        def throw(outside, inside):
            outer.throw(outside)
            inner.throw(inside)

        with listening(tmp_path, pairs=[f"{outer.id},{inner.id}"]) as sink:
            sink.wait_for_links(outer, inner)
            eventually(lambda: "led" in outer.log())
            throw(3, 4)
            assert sink.wait_for_throws(1) == ["3/4"]

            for radio in radios:
                radio.drop(stay_away=True)
            throw(6, 1)
            for die, radio in zip((outer, inner), radios, strict=True):
                die.play(["wait 60000"])
                radio.in_range = True
            assert sink.wait_for_throws(2) == ["3/4", "6/1"]
            assert sink.events[1].age_ms >= 60000

            outer.play(["wait 600000"])
            eventually(lambda: "sleep" in outer.log() and not radios[0].is_linked)
            outer.play(outer.hand.place(1))
            eventually(lambda: radios[0].is_subscribed)
            sink.wait_for_links(outer)
            throw(2, 2)
            assert sink.wait_for_throws(3) == ["3/4", "6/1", "2/2"]
