"""What the firmware in firmware/ says, as a Bluetooth packet or as a serial line, and what it is told."""

import re
import struct

from drivers.sensors.meaning import IGNORED, Event, Meaning, invalid, percent
from drivers.text import shown
from drivers.topics import json_object

SERVICE = "dd1ce001-5a1d-4c0b-9d6e-7f3b2a8c41d0"
NOTIFY = "dd1ce002-5a1d-4c0b-9d6e-7f3b2a8c41d0"
WRITE = "dd1ce003-5a1d-4c0b-9d6e-7f3b2a8c41d0"

EVENTS: tuple[Event, ...] = ("identity", "rolling", "settled", "moved", "crooked", "uncalibrated", "calibrating")
PACKET = struct.Struct("<BIIHBIB")
HELLO = b"hello\n"
COMMANDS = {"blink": b"blink\n", "calibrate": b"calibrate\n"}

_NUMBERS = {"seq": 2**16, "face": 2**8, "age_ms": 2**32, "battery": 2**8}


def die_id(number: int) -> str:
    return f"DD-{number:08x}"


def decode_packet(packet: bytes) -> Meaning:
    if len(packet) < PACKET.size:
        return invalid(f"A packet of the firmware has {PACKET.size} bytes, not {len(packet)}.")
    code, *fields = PACKET.unpack_from(packet)
    return _meaning(EVENTS[code], *fields) if code < len(EVENTS) else IGNORED


def decode_line(line: str) -> Meaning:
    if not (data := json_object(line)):
        return invalid("The line is cut short or garbled.")
    for name in ("die", "boot"):
        if not isinstance(data.get(name), str) or not re.fullmatch("[0-9a-f]{8}", data[name]):
            return invalid(f'"{name}" must be 8 hex digits, not {shown(data.get(name))}.')
    for name, limit in _NUMBERS.items():
        if type(data.get(name)) is not int or not 0 <= data[name] < limit:
            return invalid(f'"{name}" must be a whole number below {limit}, not {shown(data.get(name))}.')
    if data.get("event") not in EVENTS:
        return IGNORED
    return _meaning(data["event"], int(data["die"], 16), int(data["boot"], 16), *(data[name] for name in _NUMBERS))


def _meaning(event: Event, die: int, boot: int, seq: int, face: int, age_ms: int, battery: int) -> Meaning:
    if face > 6 or (face == 0 and event in ("settled", "calibrating")):
        return invalid(f"A d6 has no face {face}.")
    if event != "settled":
        return Meaning(event, face or None, percent(battery), id=die)
    return Meaning(
        event,
        face,
        percent(battery),
        id=die,
        roll_id=f"{die_id(die)}-{boot:08x}-{seq}",
        age_ms=age_ms,
        receipt=f"ack {boot:08x} {seq}\n".encode(),
    )
