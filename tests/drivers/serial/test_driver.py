"""pyserial over a pseudo-terminal."""

import errno
import select
from unittest.mock import Mock

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Board
from drivers.serial import ports
from tests.rigs.boards import Cable
from tests.rigs.listening import Command, listening
from tests.support import eventually


def test_the_command_reads_through_noise_and_unplugging(tmp_path):
    with (
        Cable(tmp_path / "port") as cable,
        Command(tmp_path, "serial", cable.port, "--print", "--data", tmp_path) as command,
    ):
        command.wait_for_message("Listening")
        cable.write(b"\xff\x00\xfeets Jun  8 2016\r\nrst:0x1\r\n3/")
        cable.write(b"4\r3/4\n6/1 2/2\r\n" + b"1" * 300_000 + b"/2\n3/12\n5\n1/")
        command.wait_for_events(4)
        command.wait_for_message("no inner face 12")
        assert not select.select([cable.board_end], [], [], 0)[0], "nothing is written to a stranger's board"
        cable.unplug()
        command.wait_for_message("unplugged")
        cable.plug()
        command.wait_for_message("Listening", times=2)
        cable.write(b"2/6\n")
        assert [event["text"] for event in command.wait_for_events(5)] == ["3/4", "3/4", "6/1 2/2", "5", "2/6"]
    assert [board.port for board in Bag(tmp_path).boards] == [str(cable.port)]


@pytest.mark.parametrize("serial_number", ["A1B2", None])
def test_a_board_is_found_again_under_another_name(tmp_path, monkeypatch, serial_number):
    """Pseudo-terminals are not in the system's list of ports, so that list is made up."""

    def listed():
        names = [tmp_path / name for name in ("ttyUSB0", "ttyUSB1", "twin")]
        return [ports.Port(str(name), "CH340", "1a86:7523", serial_number) for name in names if name.exists()]

    monkeypatch.setattr(ports, "list_all", listed)
    with Cable(tmp_path / "ttyUSB0") as first:
        board = ports.find_board([])
        with Cable(tmp_path / "twin"), listening(tmp_path, board) as sink:
            eventually(lambda: sink.status.get("status") == "online")
            with pytest.raises(Refusal, match=r"Several ports.*ttyUSB0.*twin"):
                ports.find_board([])
            first.unplug()
            sink.wait_for_message("unplugged")
            with Cable(tmp_path / "ttyUSB1") as second:
                eventually(lambda: sink.status["status"] == "online")
                second.write(b"1/2\n")
                assert sink.wait_for_throws(1) == ["1/2"]


def test_ports_that_cannot_be_opened_say_why(tmp_path):
    (tmp_path / "notes.txt").write_text("3/4\n")
    with Cable(tmp_path / "port") as cable, ports.open_port(str(cable.port), Board(port="")):
        for name, cause in (("port", "is busy"), ("nothing", "no serial port"), ("notes.txt", "not a serial port")):
            with pytest.raises(Refusal, match=cause), listening(tmp_path, Board(port=str(tmp_path / name))) as sink:
                eventually(lambda: sink.has_ended)
    assert "usermod -aG dialout" in ports.explain(str(tmp_path), OSError(errno.EACCES, "Permission denied"))


def test_a_board_that_leaves_while_it_is_opened_is_only_an_os_error(tmp_path, monkeypatch):
    termios = pytest.importorskip("termios")
    monkeypatch.setattr(termios, "tcflush", Mock(side_effect=termios.error(errno.EIO, "Input/output error")))
    with Cable(tmp_path / "port") as cable, pytest.raises(OSError, match="Input/output error"):
        ports.open_port(str(cable.port), Board(port=""))


def test_ports_are_listed_although_a_board_leaves_meanwhile(monkeypatch):
    staying = ListPortInfo("/dev/ttyACM0", skip_link_detection=True)
    monkeypatch.setattr(ports.list_ports, "comports", Mock(side_effect=[TypeError("int() of None"), [staying]]))
    assert [port.name for port in ports.list_all()] == ["/dev/ttyACM0"]


def test_a_plain_board_has_a_name_and_a_player_from_its_first_roll(tmp_path):
    flags = {"names": ["ttyUSB0=Tower"], "players": ["tower=Ann"]}
    with Cable(tmp_path / "ttyUSB0") as cable, listening(tmp_path, Board(port=str(cable.port)), **flags) as sink:
        eventually(lambda: sink.status.get("status") == "online")
        cable.write(b"\n3/4\nDice 1: 6\nDice 2: 2\n")
        assert sink.wait_for_throws(2) == ["3/4", "6 2"]
        assert [(die["name"], die["link"]) for die in sink.status["dice"]] == [("Tower", "connected")]
    assert [event.player for event in sink.events] == ["Ann", "Ann"]
    ids = [die.die_id for event in sink.events for die in event.dice]
    assert ids == ["usb-ttyUSB0", "usb-ttyUSB0#1", "usb-ttyUSB0#2"]


def test_opening_a_bridge_never_leaves_rts_up_with_dtr_down(tmp_path, monkeypatch):
    """That is an ESP's reset signal. A pseudo-terminal has no such lines, so pyserial's writes to them are noted."""
    lines = [{"dtr": True, "rts": True}]
    for line in ("dtr", "rts"):

        def note(port, line=line):
            lines.append(lines[-1] | {line: getattr(port, line)})

        monkeypatch.setattr(serial.Serial, f"_update_{line}_state", note)
    with Cable(tmp_path / "port") as cable, ports.open_port(str(cable.port), Board(port="", usb="1a86:7523")):
        assert {"dtr": False, "rts": True} not in lines and lines[-1] == {"dtr": False, "rts": False}
