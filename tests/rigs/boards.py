"""Boards on a pseudo-terminal: one that says what a test tells it to, and one that runs the real firmware."""

import json
import os
import subprocess
import sys
import uuid
import zlib
from pathlib import Path

import pytest

from tests.rigs.bluez import Peripheral
from tests.rigs.movements import UP, Hand
from tests.support import ROOT, eventually, program


class Cable:
    """`port` is a link, like those in /dev/serial/by-id, to a terminal that is new each time it is plugged in."""

    def __init__(self, port):
        if sys.platform != "linux":
            pytest.skip("needs Linux's pseudo-terminals")
        self.port = Path(port)
        self.board_end = None
        self.plug()

    def plug(self):
        import tty

        self.board_end, self._computer_end = os.openpty()
        tty.setraw(self._computer_end)
        self.port.symlink_to(os.ttyname(self._computer_end))

    def unplug(self):
        if self.board_end is not None:
            self.port.unlink()
            os.close(self.board_end)
            os.close(self._computer_end)
            self.board_end = None

    def write(self, data):
        while data:
            data = data[os.write(self.board_end, data) :]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()


class Firmware:
    """The firmware in MicroPython. With no `cable`, it runs on its battery."""

    def __init__(self, folder, cable=None, chip="lis3dh", hand=None, calibrated=True):
        self.folder, self.cable, self.chip, self.hand = Path(folder), cable, chip, hand or Hand()
        self.id = f"DD-{zlib.crc32(self.folder.name.encode()):08x}"
        self.folder.mkdir()
        if calibrated:
            faces = {"v": 1, "gravities": [self.hand.sensed(up, 0) for up in UP.values()]}
            (self.folder / "faces.json").write_text(json.dumps(faces))

    def __enter__(self):
        for name in ("samples", "to_radio", "from_radio", "log"):
            (self.folder / name).write_text("")
        command = [program("micropython"), ROOT / "tests/rigs/micropython_board.py", self.chip, self.folder.name]
        usb = (self.cable.board_end,) * 2 if self.cable else (subprocess.PIPE, subprocess.DEVNULL)
        environment = {**os.environ, "MICROPYPATH": str(ROOT)}
        self.process = subprocess.Popen(command, stdin=usb[0], stdout=usb[1], cwd=self.folder, env=environment)
        self.play(self.hand.rest())
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def append(self, name, *lines):
        with (self.folder / name).open("a") as file:
            file.write("".join(f"{line}\n" for line in lines))

    def log(self):
        assert self.process.poll() is None, "the firmware has crashed"
        return (self.folder / "log").read_text().splitlines()

    def play(self, samples, wait=True):
        """Samples are vectors, "wait MS" or "cell MILLIVOLTS"."""
        mark = f"mark {uuid.uuid4().hex}"
        lines = (line if isinstance(line, str) else " ".join(f"{g:.3f}" for g in line) for line in samples)
        self.append("samples", *lines, mark)
        if wait:
            eventually(lambda: mark in self.log())

    def throw(self, face, tilt=0):
        self.play(self.hand.throw(face, tilt))


class FirmwareRadio(Peripheral):
    """Puts the firmware's radio on the simulated BlueZ, with the name and service that it really advertises."""

    def __init__(self, firmware):
        self._firmware = firmware
        self._read = 0
        _, advert, response = eventually(lambda: [words for words in self._news() if words[0] == "advert"])[0]
        super().__init__(bytes.fromhex(response)[2:].decode())
        self.service = str(uuid.UUID(bytes=bytes.fromhex(advert)[5:][::-1]))
        self.notifies, self.takes = self.service.replace("e001", "e002"), self.service.replace("e001", "e003")
        self._is_advertising = True

    def _news(self):
        lines = (self._firmware.folder / "from_radio").read_text().split("\n")[self._read : -1]
        self._read += len(lines)
        return [line.split() for line in lines]

    def accepts(self):
        return self.in_range and self._is_advertising

    def advertise(self):
        for word, *rest in self._news():
            if word == "notify":
                self.notify(bytes.fromhex(rest[0]))
            elif word == "off":
                super().unlink()
            self._is_advertising = word == "advert" or (self._is_advertising and word != "off")
        if self._is_advertising:
            super().advertise()

    def link(self):
        self._is_advertising = False
        self._firmware.append("to_radio", "connect")
        super().link()

    def unlink(self):
        if self.is_linked:
            self._firmware.append("to_radio", "disconnect")
        super().unlink()

    def on_write(self, data):
        self._firmware.append("to_radio", f"write {data.hex()}")
