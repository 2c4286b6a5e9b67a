"""Which of a Pixels die's reports are rolls. It tells its state, not its throws, so that takes some history."""

import re
import struct
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import ClassVar

from drivers.ble.dialect import NEVER, NORDIC_SERVICE, NORDIC_WRITE, THROW_SECONDS, Advert, Dialect
from drivers.dice import KINDS
from drivers.sensors import pixels
from drivers.sensors.meaning import Meaning

ADVERT_SECONDS = 0.15
"""A die advertises less often than this, so quicker reports are parts of one sighting."""

_STATES = ("settled", "handling", "rolling", "crooked", "moved")
_ASK_IDENTITY, _ASK_BATTERY = b"\x01", b"\x21"


def _manufacturer_data(advert: Advert) -> bytes:
    return advert.manufacturer_data.get(pixels.COMPANY) or advert.manufacturer_data.get(pixels.TEST_COMPANY, b"")


class Pixels(Dialect):
    maker = "pixels"
    commands: ClassVar[Mapping[str, bytes]] = {"blink": struct.pack("<BBHIIBB", 29, 3, 1200, 0xA0FF, 2**32 - 1, 0, 1)}

    def __init__(self) -> None:
        super().__init__()
        self._profile: pixels.Profile | None = None
        self._state: Meaning | None = None
        self._heard_at = self._seen_at = self._in_view_since = NEVER
        self._advert = b""
        self._is_introduced = False
        self._has_notified_state = False
        self._early: deque[tuple[bytes, float]] = deque(maxlen=64)

    @classmethod
    def recognise(cls, advert: Advert) -> "Pixels | None":
        """Only their own service is proof. A company id may be on other products, so two signs must agree."""
        data = _manufacturer_data(advert)
        is_named = re.match("Pixel[0-9a-fA-F]{8}$", advert.name or "") is not None
        has_state = len(data) == pixels.ADVERT_BYTES and data[0] in pixels.TYPE_BY_LEDS and data[2] <= len(_STATES)
        has_id = len(advert.service_data.get(pixels.INFO_SERVICE, b"")) == 8
        signs = (is_named, has_state, has_id, NORDIC_SERVICE in advert.services)
        is_old = pixels.OLD_ADVERT_BYTES in map(len, advert.manufacturer_data.values())
        die = cls()
        if is_old and (advert.name or "").startswith("Pixel") and not has_state:
            die.unusable = pixels.TOO_OLD
            return die
        is_certain = pixels.SERVICE in advert.services or (has_state and pixels.COMPANY in advert.manufacturer_data)
        return die if is_certain or sum(signs) >= 2 else None

    @property
    def is_identified(self) -> bool:
        return self.die_id is not None and self._profile is not None

    def linked(self) -> None:
        super().linked()
        self._is_introduced = self._has_notified_state = False
        self._early.clear()

    def channels(self, characteristics: Collection[str]) -> tuple[str, str]:
        # Older firmware gives its notifying characteristic the UUID of the service itself.
        return (pixels.NOTIFY, pixels.WRITE) if pixels.NOTIFY in characteristics else (NORDIC_SERVICE, NORDIC_WRITE)

    def questions(self) -> list[bytes]:
        return [_ASK_BATTERY if self._is_introduced else _ASK_IDENTITY]

    def _learn(self, number: int, profile: pixels.Profile, colour: str | None) -> None:
        self.die_id, self._profile, self.colour = pixels.die_id(number), profile, colour
        self.unusable = None
        if profile.kind not in KINDS:
            self.unusable = f"is a {profile.kind or 'die of an unknown type'}, which doubledice cannot use."
        elif profile.kind == "d4" and profile.built_before(pixels.LAST_WITH_SHUFFLED_FACES + 1):
            self.unusable = "has old firmware whose faces cannot be trusted. Update it in the Pixels app."
        else:
            self.kind = profile.kind

    def notified(self, packet: bytes, now: float) -> list[Meaning]:
        if identity := pixels.read_identity(packet):
            return self._introduce(identity, now)
        if self._profile is None:
            self._early.append((packet, now))
            return []
        meaning = pixels.decode(packet, self._profile)
        if meaning.event not in _STATES:
            return [meaning]
        self._has_notified_state = True
        return self._judge(meaning, now, is_news=not self._is_greeting(now))

    def _introduce(self, identity: pixels.Identity, now: float) -> list[Meaning]:
        self._learn(identity.meaning.id or 0, identity.profile, identity.meaning.colour)
        self._is_introduced = True
        meanings = [meaning for packet, then in list(self._early) for meaning in self.notified(packet, then)]
        self._early.clear()
        if not self._has_notified_state and identity.state.event in _STATES:
            self._state, self._heard_at = identity.state, now
            return [replace(identity.meaning, face=identity.state.face)]
        return [*meanings, replace(identity.meaning, face=None)]

    def advertised(self, advert: Advert, now: float, *, is_linked: bool) -> list[Meaning]:
        self.name = advert.name or self.name
        data, service_data = _manufacturer_data(advert), advert.service_data.get(pixels.INFO_SERVICE, b"")
        number, firmware = pixels.read_service_data(service_data)
        if number is None or len(data) != pixels.ADVERT_BYTES:
            return []
        # The system repeats the last advert that it heard, however old, so only a change is news.
        has_changed, self._advert = data != self._advert, data
        if now - self._seen_at > THROW_SECONDS:
            self._in_view_since = now
        self._seen_at = now
        if is_linked or not has_changed:
            return []
        meaning = pixels.decode_advert(data, service_data)
        self._learn(number, pixels.advert_profile(data, firmware), meaning.colour)
        power = Meaning("battery", percent=meaning.percent, charging=meaning.charging)
        if meaning.event not in _STATES:
            return [power]
        is_news = now - self._in_view_since > ADVERT_SECONDS
        return [power, *self._judge(Meaning(meaning.event, meaning.face), now, is_news=is_news)]

    def _judge(self, state: Meaning, now: float, *, is_news: bool) -> list[Meaning]:
        """`is_news` is false where this state may have stood for a long time already."""
        before, silence = self._state, now - self._heard_at
        self._state, self._heard_at = state, now
        if state.event not in ("settled", "crooked"):
            return [state]
        if state == before:
            return []
        was_rolling = before is not None and before.event == "rolling" and (is_news or silence < THROW_SECONDS)
        # Older firmware says "rolled" of any die at rest, even one that was put down by hand.
        is_trusted = self._profile is not None and not self._profile.built_before(pixels.FIRST_WITH_TRUE_ROLLED)
        was_handled = before is not None and before.event == "handling" and silence < THROW_SECONDS
        if was_rolling or (is_trusted and (is_news or was_handled)):
            return [state]
        return [replace(state, event="moved")]
