"""The home-built die of firmware/, over Bluetooth. It numbers its rolls, so no history is needed here."""

import re
from collections.abc import Collection, Mapping
from typing import ClassVar

from drivers.ble.dialect import Advert, Dialect
from drivers.sensors import homebuilt
from drivers.sensors.meaning import Meaning


class HomeBuilt(Dialect):
    maker = "homebuilt"
    commands: ClassVar[Mapping[str, bytes]] = homebuilt.COMMANDS

    @classmethod
    def recognise(cls, advert: Advert) -> "HomeBuilt | None":
        return cls() if homebuilt.SERVICE in advert.services else None

    def channels(self, characteristics: Collection[str]) -> tuple[str, str]:
        return homebuilt.NOTIFY, homebuilt.WRITE

    def questions(self) -> list[bytes]:
        return [homebuilt.HELLO]

    def advertised(self, advert: Advert, now: float, *, is_linked: bool) -> list[Meaning]:
        if self.die_id is None and re.fullmatch("DD-[0-9a-f]{8}", advert.name or ""):
            self.die_id = advert.name
        return []

    def notified(self, packet: bytes, now: float) -> list[Meaning]:
        meaning = homebuilt.decode_packet(packet)
        if meaning.id is not None:
            self.die_id = homebuilt.die_id(meaning.id)
        return [meaning]
