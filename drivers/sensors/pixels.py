"""The packets and adverts of Pixels dice, across the versions of their firmware."""

import struct
from dataclasses import dataclass, replace

from drivers.dice import KINDS, PLAIN_KINDS
from drivers.sensors.meaning import IGNORED, Event, Meaning, invalid

SERVICE = "a6b90001-7a5a-43f2-a962-350c8edc9b5b"
NOTIFY = "a6b90002-7a5a-43f2-a962-350c8edc9b5b"
WRITE = "a6b90003-7a5a-43f2-a962-350c8edc9b5b"
INFO_SERVICE = "0000180a-0000-1000-8000-00805f9b34fb"
COMPANY = 0x0D39
TEST_COMPANY = 0xFFFF

# Build times, in Unix seconds, at which the firmware changed what it means.
LAST_WITH_SHUFFLED_FACES = 1704150000
FIRST_WITH_TRUE_CROOKED = 1716382800
FIRST_WITH_TRUE_ROLLED = 1730937600

IDENTITY, ROLL_STATE, BATTERY = 2, 3, 34
ADVERT_BYTES, OLD_ADVERT_BYTES = 5, 7
TOO_OLD = "has firmware from before July 2022. Update it in the Pixels app."

_STATES: dict[int, Event] = {1: "settled", 2: "handling", 3: "rolling", 4: "crooked", 5: "moved"}
_KINDS = {1: "d4", 2: "d6", 3: "d8", 4: "d10", 5: "d00", 6: "d12", 7: "d20", 8: "d6", 9: "Fudge die"}
TYPE_BY_LEDS = {4: 1, 6: 2, 8: 3, 10: 4, 12: 6, 20: 7, 21: 8}
_COLOURS = {1: "black", 2: "grey", 3: "midnight galaxy", 4: "aurora sky", 5: "clear", 6: "white aurora"}
_CHARGING = (2, 3)
_SHUFFLED_D6 = (1, 5, 4, 3, 2, 6)
_FLAT_IDENTITY = struct.Struct("<xBBB4xI2xIBBBB")
_CHUNKS = ("<2xI", "<IxBBB", "", "", "", "<BBBB")


def die_id(number: int) -> str:
    return f"Pixel{number:08x}"


@dataclass(frozen=True)
class Profile:
    """What must be known of a die to read its faces. With no `firmware`, a current one is assumed."""

    die_type: int
    leds: int
    firmware: int | None = None

    @property
    def type(self) -> int:
        return self.die_type or TYPE_BY_LEDS.get(self.leds, 0)

    @property
    def kind(self) -> str | None:
        return _KINDS.get(self.type)

    def built_before(self, time: int) -> bool:
        return self.firmware is not None and self.firmware < time

    def face(self, index: int) -> int | None:
        if self.kind not in PLAIN_KINDS or index >= len(KINDS[self.kind].outer_faces):
            return None
        if self.kind == "d10":
            return index or 10
        if self.kind == "d00":
            return index * 10
        if self.type == 2 and self.built_before(LAST_WITH_SHUFFLED_FACES + 1):
            return _SHUFFLED_D6[index]
        return index + 1


def decode(packet: bytes, profile: Profile) -> Meaning:
    """What one notification says by itself."""
    if not packet or (packet[0] in (ROLL_STATE, BATTERY) and len(packet) < 3):
        return invalid("The packet is too short.")
    if packet[0] == ROLL_STATE:
        is_false_alarm = packet[1] == 4 and profile.leds == 6 and profile.built_before(FIRST_WITH_TRUE_CROOKED)
        return _state(1 if is_false_alarm else packet[1], packet[2], profile)
    if packet[0] == BATTERY:
        return Meaning("battery", percent=min(packet[1], 100), charging=packet[2] in _CHARGING)
    if packet[0] == IDENTITY:
        identity = read_identity(packet)
        return identity.meaning if identity else invalid("The identity reply is too short.")
    return IGNORED


def _state(state: int, index: int, profile: Profile) -> Meaning:
    event = _STATES.get(state, "ignored")
    if event not in ("settled", "crooked", "moved"):
        return Meaning(event)
    if (face := profile.face(index)) is None:
        return invalid(f"A {profile.kind or 'die'} has no usable face of index {index}.")
    return Meaning(event, face)


@dataclass(frozen=True)
class Identity:
    profile: Profile
    meaning: Meaning
    state: Meaning


def read_identity(packet: bytes) -> Identity | None:
    if packet[:1] != bytes([IDENTITY]):
        return None
    if len(packet) == _FLAT_IDENTITY.size:
        leds, colourway, die_type, number, firmware, state, index, level, power = _FLAT_IDENTITY.unpack(packet)
    elif fields := _chunked_fields(packet):
        firmware, number, die_type, leds, colourway, level, power, state, index = fields
    else:
        return None
    profile = Profile(die_type, leds, firmware)
    meaning = Meaning(
        "identity",
        face=profile.face(index),
        percent=min(level, 100),
        charging=power in _CHARGING,
        colour=_COLOURS.get(colourway),
        id=number,
        firmware=firmware,
        kind=profile.kind,
    )
    return Identity(profile, meaning, _state(state, index, profile))


def _chunked_fields(packet: bytes) -> list[int] | None:
    """Each chunk starts with its size, so that later firmware can lengthen it."""
    fields: list[int] = []
    start = 1
    for layout in _CHUNKS:
        size = packet[start] if start < len(packet) else 0
        if size <= struct.calcsize(layout) or start + size > len(packet):
            return None
        fields += struct.unpack_from(layout, packet, start + 1)
        start += size
    return fields


def read_service_data(service_data: bytes) -> tuple[int | None, int | None]:
    """The die's id and its firmware's build time. They are in the scan response, which may not have been heard."""
    return struct.unpack_from("<II", service_data) if len(service_data) >= 8 else (None, None)


def advert_profile(data: bytes, firmware: int | None) -> Profile:
    return Profile(data[1] >> 4, data[0], firmware)


def decode_advert(data: bytes, service_data: bytes = b"") -> Meaning:
    """What an advert says by itself. `data` is the manufacturer data after the company id."""
    if len(data) == OLD_ADVERT_BYTES:
        return invalid(f"This die {TOO_OLD}")
    if len(data) < ADVERT_BYTES:
        return invalid(f"An advert has {ADVERT_BYTES} bytes of manufacturer data, not {len(data)}.")
    number, firmware = read_service_data(service_data)
    profile = advert_profile(data, firmware)
    state = _state(data[2], data[3], profile)
    if state.event == "invalid":
        return state
    return replace(
        state,
        percent=min(data[4] & 0x7F, 100),
        charging=bool(data[4] & 0x80),
        colour=_COLOURS.get(data[1] & 0x0F),
        id=number,
        firmware=firmware,
        kind=profile.kind,
    )
