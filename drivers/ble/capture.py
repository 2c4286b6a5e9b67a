"""Captured packets, one JSON object a line, for `doubledice decode`."""

import re
from typing import Any

from drivers.ble import godice
from drivers.dice import KIND_SPELLINGS
from drivers.refusal import Refusal
from drivers.sensors import homebuilt, pixels
from drivers.sensors.meaning import Meaning, whole_number
from drivers.text import shown
from drivers.topics import json_object

MAX_LINE = 64 * 1024

_PIXELS_TYPES = {"d4": 1, "d6": 2, "d8": 3, "d10": 4, "d00": 5, "d12": 6, "d20": 7}


def decode_capture(line: str) -> Meaning:
    """A packet that is nonsense means "invalid". A line that describes no packet is refused."""
    if not (capture := json_object(line)):
        raise Refusal('A captured packet is a JSON object such as {"maker":"godice","die":"d6","hex":"53400000"}.')
    maker, via, die = _word(capture, "maker", ""), _word(capture, "via", "notify"), _word(capture, "die", "")
    die = KIND_SPELLINGS.get(die, die)
    if capture.get("hex") is None:
        raise Refusal('A captured packet needs "hex": its bytes as pairs of hex digits.')
    packet = _bytes(capture, "hex")
    if (maker, via) == ("godice", "notify"):
        if die and die not in godice.FACES:
            raise Refusal(f'A GoDice\'s "die" is d6, d10 or d00, not {shown(die)}.')
        return godice.decode(packet, die or "d6")
    if (maker, via) == ("pixels", "notify"):
        return pixels.decode(packet, _profile(capture, die))
    if (maker, via) == ("pixels", "advert"):
        return pixels.decode_advert(packet, _bytes(capture, "service_data"))
    if (maker, via) == ("homebuilt", "notify"):
        return homebuilt.decode_packet(packet)
    if maker not in ("godice", "pixels", "homebuilt"):
        raise Refusal(f'"maker" is godice, pixels or homebuilt, not {shown(capture.get("maker"))}.')
    raise Refusal(f'"via" is notify, or advert for Pixels, not {shown(via)}.')


def _word(capture: dict[str, Any], name: str, default: str) -> str:
    return str(capture.get(name) or default).strip().lower()


def _bytes(capture: dict[str, Any], name: str) -> bytes:
    text = capture.get(name)
    try:
        # Sniffers write bytes as 53-40-00, 53:40:00 or 0x53 0x40 0x00.
        return bytes.fromhex(re.sub(r"0[xX]|[\s:,-]", "", "" if text is None else text))
    except (ValueError, TypeError):
        raise Refusal(f'"{name}" must be text with pairs of hex digits, not {shown(text)}.') from None


def _number(capture: dict[str, Any], name: str) -> int | None:
    number = whole_number(capture.get(name))
    if number is None and capture.get(name) is not None:
        raise Refusal(f'"{name}" must be a whole number, not {shown(capture[name])}.')
    return number


def _profile(capture: dict[str, Any], die: str) -> pixels.Profile:
    die_type, leds, firmware = (_number(capture, name) for name in ("die_type", "leds", "firmware"))
    profile = pixels.Profile(die_type or 0, leds or 0, firmware)
    return profile if profile.type else pixels.Profile(_PIXELS_TYPES.get(die, 0), profile.leds, profile.firmware)
