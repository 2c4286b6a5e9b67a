"""The two ways to the computer. Commands are lines of text on both; reports are JSON lines or 17-byte packets."""

import select
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Report = tuple[str, int, int, int, int]  # event, seq, face, age in ms, battery in %

EVENTS = ("identity", "rolling", "settled", "moved", "crooked", "uncalibrated", "calibrating")
SERVICE = "dd1ce001-5a1d-4c0b-9d6e-7f3b2a8c41d0"
NOTIFY = "dd1ce002-5a1d-4c0b-9d6e-7f3b2a8c41d0"
WRITE = "dd1ce003-5a1d-4c0b-9d6e-7f3b2a8c41d0"
MAX_COMMAND = 40

_CONNECT, _DISCONNECT, _WRITTEN = 1, 2, 3
_CAN_WRITE, _CAN_NOTIFY = 0x08, 0x10
_ADVERT_US = 200_000
_LINE = '{"die":"%08x","boot":"%08x","event":"%s","seq":%d,"face":%d,"age_ms":%d,"battery":%d}\n'


class Link:
    needs_power = False  # sleep would cut this link, and the computer could not mend it

    def __init__(self, die: int, boot: int) -> None:
        self._ids = (die, boot)
        self._commands: list[str] = []

    def send(self, report: "Report") -> None:
        raise NotImplementedError

    def receive(self) -> "str | None":
        return self._commands.pop(0) if self._commands else None

    def suspend(self) -> None:
        pass

    def resume(self) -> None:
        pass


class SerialLink(Link):
    needs_power = True

    def __init__(self, die: int, boot: int) -> None:
        super().__init__(die, boot)
        self._partial = b""
        self._poll = select.poll()
        self._poll.register(sys.stdin, select.POLLIN)

    def send(self, report: "Report") -> None:
        sys.stdout.write(_LINE % (self._ids + report))

    def receive(self) -> "str | None":
        for _ in range(MAX_COMMAND):
            if not any(flags & select.POLLIN for _, flags in self._poll.poll(0)):
                break
            byte = sys.stdin.buffer.read(1)
            if byte in (b"\r", b"\n"):
                line, self._partial = self._partial, b""
                return _text(line)
            self._partial = (self._partial + byte)[-MAX_COMMAND:]
        return None


class BleLink(Link):
    def __init__(self, die: int, boot: int, bluetooth: "Any") -> None:
        super().__init__(die, boot)
        self._bluetooth = bluetooth
        self._radio = bluetooth.BLE()
        self._central: int | None = None
        self._should_advertise = False
        self.resume()

    def resume(self) -> None:
        uuid = self._bluetooth.UUID
        self._radio.active(True)
        self._radio.config(gap_name=self._name())
        self._radio.irq(self._on_event)
        service = (uuid(SERVICE), ((uuid(NOTIFY), _CAN_NOTIFY), (uuid(WRITE), _CAN_WRITE)))
        ((self._notify, self._write),) = self._radio.gatts_register_services((service,))
        # In append mode, two quick writes cannot overwrite each other before they are read.
        self._radio.gatts_set_buffer(self._write, 256, True)
        self._should_advertise = True

    def suspend(self) -> None:
        self._radio.active(False)
        self._central, self._should_advertise = None, False

    def _name(self) -> str:
        return f"DD-{self._ids[0]:08x}"

    def _advertise(self) -> None:
        # The flags and a 128-bit UUID leave no room for the name, so it goes in the scan response.
        advert = b"\x02\x01\x06\x11\x07" + bytes(self._bluetooth.UUID(SERVICE))
        name = self._name().encode()
        self._radio.gap_advertise(_ADVERT_US, adv_data=advert, resp_data=bytes([len(name) + 1, 0x09]) + name)
        self._should_advertise = False

    def _on_event(self, event: int, data: "tuple[int, ...]") -> None:
        if event == _CONNECT:
            self._central = data[0]
        elif event == _DISCONNECT:
            self._central, self._should_advertise = None, True
        elif event == _WRITTEN:
            for line in self._radio.gatts_read(self._write).split(b"\n"):
                if line and len(self._commands) < 200:
                    self._commands.append(_text(line))

    def receive(self) -> "str | None":
        if self._should_advertise:
            self._advertise()
        return super().receive()

    def send(self, report: "Report") -> None:
        if self._central is None:
            return
        packet = struct.pack("<BII", EVENTS.index(report[0]), *self._ids) + struct.pack("<HBIB", *report[1:])
        try:
            self._radio.gatts_notify(self._central, self._notify, packet)
        except OSError:
            return  # The link has just dropped, or its buffers are full. Rolls are sent again anyway.


def _text(line: bytes) -> str:
    return "".join(chr(byte) for byte in line if 32 <= byte < 127)
