"""GoDice, by Particula. Unofficial, and written from the packet layouts alone."""

import math
import re
import struct
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import ClassVar

from drivers.ble.dialect import NEVER, NORDIC_NOTIFY, NORDIC_WRITE, THROW_SECONDS, Advert, Dialect
from drivers.sensors.meaning import IGNORED, Event, Meaning, invalid

Vector = tuple[int, int, int]

COLOURS = ("black", "red", "green", "blue", "yellow", "orange")
FLAT_DEGREES = 10.0
ECHO_SECONDS = 0.15

_D10: dict[int, Vector] = {
    1: (0, 22, 64),
    2: (42, -42, 42),
    3: (22, 64, 0),
    4: (-42, -42, 42),
    5: (42, -42, -42),
    6: (0, 22, -64),
    7: (-22, 64, 0),
    8: (64, 0, 22),
    9: (42, 42, 42),
    10: (64, 0, -22),
}
FACES: dict[str, dict[Vector, int]] = {
    "d6": {(-64, 0, 0): 1, (0, 0, 64): 2, (0, 64, 0): 3, (0, -64, 0): 4, (0, 0, -64): 5, (64, 0, 0): 6},
    # The d10 shell has twenty sides, with each number on two opposite ones. The maker gives one of them slightly askew.
    "d10": {(42, -42, 40): 2}
    | {vector: face for face, vector in _D10.items() if face != 2}
    | {(-x, -y, -z): face for face, (x, y, z) in _D10.items()},
}
FACES["d00"] = {vector: face % 10 * 10 for vector, face in FACES["d10"].items()}

_RESTS: dict[bytes, Event] = {b"S": "settled", b"FS": "moved", b"MS": "moved", b"TS": "crooked"}
_LENGTHS = {b"R": 1, b"S": 4, b"FS": 5, b"MS": 5, b"TS": 5, b"Bat": 4, b"Col": 4, b"Char": 5, b"Tap": 3, b"DTap": 4}
_NAME = re.compile(r"GoDice_([0-9A-Za-z]{1,12})(?:_([A-Z]))?(?:_\w{1,12})?", re.ASCII)


def decode(packet: bytes, shell: str = "d6") -> Meaning:
    """What one notification says by itself. The die does not know which shell it is in."""
    prefix = next((prefix for prefix in _LENGTHS if packet.startswith(prefix)), None)
    if prefix is None:
        is_cut_short = any(prefix.startswith(packet) for prefix in _LENGTHS)
        return invalid("The packet is too short.") if is_cut_short else IGNORED
    if len(packet) < _LENGTHS[prefix]:
        return invalid(f"A packet that starts {prefix.decode()} has {_LENGTHS[prefix]} bytes, not {len(packet)}.")
    if len(packet) > _LENGTHS[prefix]:
        return IGNORED
    if prefix in _RESTS:
        gravity = _gravity(packet)
        if not any(gravity):
            return invalid("The packet gives no direction of gravity.")
        return Meaning(_RESTS[prefix], FACES[shell][_nearest(gravity, shell)])
    value = packet[-1]
    if prefix == b"Bat":
        return Meaning("battery", percent=min(value, 100))
    if prefix == b"Col":
        return Meaning("colour", colour=COLOURS[value]) if value < len(COLOURS) else IGNORED
    if prefix == b"Char":
        return Meaning("charging", charging=bool(value))
    return Meaning("rolling") if prefix == b"R" else IGNORED


def _gravity(packet: bytes) -> Vector:
    return struct.unpack("3b", packet[-3:])


def _nearest(gravity: Vector, shell: str) -> Vector:
    return min(FACES[shell], key=lambda vector: math.dist(vector, gravity))


def _lies_flat(packet: bytes, shell: str) -> bool:
    gravity = _gravity(packet)
    face = _nearest(gravity, shell)
    cosine = sum(a * b for a, b in zip(gravity, face, strict=True)) / math.hypot(*gravity) / math.hypot(*face)
    return cosine >= math.cos(math.radians(FLAT_DEGREES))


class GoDice(Dialect):
    maker = "godice"
    commands: ClassVar[Mapping[str, bytes]] = {"blink": bytes([0x10, 3, 20, 20, 0, 160, 255, 1, 0])}

    def __init__(self, die_id: str, serial: str, letter: str | None) -> None:
        super().__init__()
        self.die_id = die_id
        self.colour = dict(zip("KRGBYO", COLOURS, strict=True)).get(letter or "")
        self.name = f"{self.colour or ''} GoDice {serial}".strip()
        self.name = self.name[0].upper() + self.name[1:]
        self._moved_at = NEVER
        self._last = (b"", NEVER)

    @classmethod
    def recognise(cls, advert: Advert) -> "GoDice | None":
        """By name: its service is one that all sorts of gadgets have."""
        match = _NAME.fullmatch(advert.name or "")
        return cls(match[0], match[1], match[2]) if match else None

    def channels(self, characteristics: Collection[str]) -> tuple[str, str]:
        return NORDIC_NOTIFY, NORDIC_WRITE

    def questions(self) -> list[bytes]:
        # The "initialise" command is never sent: the die answers it with its face, in the words of a roll.
        return [b"\x03"]

    def notified(self, packet: bytes, now: float) -> list[Meaning]:
        meaning = decode(packet, self.kind)
        if meaning.event == "rolling":
            self._moved_at, self._last = now, (packet, now)
        if meaning.event == "charging":
            # When a die tells its state, its face comes right after this.
            if self._is_greeting(now):
                # The motion before the link dropped may have been a pick-up, and a state does not say how it ended.
                self._moved_at = NEVER
            self.expect_greeting(now)
        if meaning.face is None:
            return [meaning]
        is_echo = packet == self._last[0] and now - self._last[1] < ECHO_SECONDS
        saw_motion = now - self._moved_at < THROW_SECONDS
        self._moved_at, self._last = NEVER, (packet, now)
        if is_echo:
            return []
        if self._is_greeting(now) and not saw_motion:
            return [replace(meaning, event="moved")]
        # The die judges flatness as a cube would, so in a shell it often calls a good roll crooked.
        if meaning.event == "crooked" and self.kind != "d6" and _lies_flat(packet, self.kind):
            return [replace(meaning, event="settled")]
        return [meaning]
