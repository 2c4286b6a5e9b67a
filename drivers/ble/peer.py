"""The link to one Bluetooth die: making it, holding it, and making it again."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bleak import BleakClient
from bleak.backends.characteristic import BleakGATTCharacteristic
from bleak.backends.device import BLEDevice
from bleak.exc import BleakGATTProtocolError

from drivers.ble import godice
from drivers.ble.claim import Claim
from drivers.ble.dialect import NEVER, Advert, Dialect
from drivers.sensors.bag import KnownDie, tidy_name
from drivers.sensors.meaning import Meaning
from drivers.sensors.receiver import LinkState, Receiver
from drivers.tasks import wait_for

CONNECT_SECONDS = 10.0
BLIND_CONNECT_SECONDS = 3.0
"""For a die that has not advertised since its link dropped. It may be asleep, and the other dice are waiting."""
WRITE_SECONDS = 5.0
ASK_SECONDS = 30.0
"""Asking for the battery this often also finds a link that died without a word."""
RETRY_SECONDS = (0.05, 0.25, 0.5, 1.0, 2.0, 4.0)
NEARBY_SECONDS = 15.0
SLOW_FAILURE_SECONDS = 2.0

log = logging.getLogger(__name__)


@dataclass
class Radio:
    """What the dice of one adapter share."""

    adopt: Callable[[KnownDie], Receiver | None]
    """The receiver that a die belongs to, or None to leave it alone. It is asked again and again."""
    claims: Path | None
    connecting: asyncio.Lock = field(default_factory=asyncio.Lock)


class Peer:
    def __init__(self, radio: Radio, device: BLEDevice, dialect: Dialect) -> None:
        self.dialect = dialect
        self.seen_at = NEVER
        self.receiver: Receiver | None = None
        self._radio = radio
        self._device = device
        self._claim = Claim(radio.claims, device.address)
        self._client: BleakClient | None = None
        self._outgoing: deque[bytes] = deque(maxlen=256)
        self._wake = asyncio.Event()
        self._failures = 0
        self._is_worth_trying = True
        self._has_blinked = False
        self._unlinked_at = NEVER

    @property
    def introduction(self) -> KnownDie | None:
        die = self.dialect
        if die.die_id is None or not die.is_identified or die.unusable:
            return None
        name = tidy_name(die.name, die.die_id)
        return KnownDie(id=die.die_id, name=name, maker=die.maker, via="ble", kind=die.kind, colour=die.colour)

    @property
    def is_nearby(self) -> bool:
        return time.monotonic() - self.seen_at < NEARBY_SECONDS

    def advertised(self, device: BLEDevice, advert: Advert) -> None:
        self._device, self.seen_at = device, time.monotonic()
        meanings = self.dialect.advertised(advert, self.seen_at, is_linked=self._client is not None)
        if meanings and self._adopt() and self._claim.take():
            self._pass_on(meanings)
        if not self._is_worth_trying:
            self._is_worth_trying = True
            self._wake.set()

    def drop(self, client: BleakClient | None = None) -> None:
        """Give up the link. Callbacks of an earlier `client` can still arrive, and are ignored."""
        if client is None or client is self._client:
            self._client, self._unlinked_at = None, time.monotonic()
            self._wake.set()

    def _adopt(self) -> Receiver | None:
        introduction = self.introduction
        receiver = self._radio.adopt(introduction) if introduction else None
        if receiver is not self.receiver:
            self._show("away")
            self.receiver = receiver
            if self._client is not None:
                self._show("connected")
        return receiver

    def _show(self, link: LinkState, advice: str | None = None) -> None:
        if self.receiver and (die_id := self.dialect.die_id):
            live = self.receiver.die(die_id)
            if link == "connected":
                live.send, live.commands = self._send, self.dialect.commands
            self.receiver.set_link(die_id, link, advice)

    def _send(self, packet: bytes) -> None:
        self._outgoing.append(packet)
        self._wake.set()

    def _pass_on(self, meanings: list[Meaning]) -> None:
        if self.receiver and self.dialect.die_id:
            for meaning in meanings:
                self.receiver.hear(self.dialect.die_id, meaning)

    def _notified(self, client: BleakClient, packet: bytes) -> None:
        if client is not self._client:
            return
        known = self.receiver.throws.bag.dice.get(self.dialect.die_id or "") if self.receiver else None
        if known and known.maker == "godice" and known.kind in godice.FACES:
            self.dialect.kind = known.kind
        meanings = self.dialect.notified(packet, time.monotonic())
        if self.receiver is None:
            self._adopt()
        self._pass_on(meanings)

    def _is_wanted(self) -> bool:
        """A die that has not said who it is must be connected to find out."""
        return self._adopt() is not None or not (self.dialect.is_identified or self.dialect.unusable)

    async def run(self) -> None:
        try:
            while True:
                self._wake.clear()
                if not self._is_wanted():
                    self._claim.release()
                    await asyncio.sleep(0.25)
                elif not self._claim.take():
                    self._show("waiting", "is in use by another doubledice on this computer.")
                    await asyncio.sleep(1)
                elif self._is_worth_trying:
                    await self._visit()
                    await asyncio.sleep(RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)])
                else:
                    self._show("away")
                    await wait_for(self._wake, 1)
        finally:
            self._claim.release()

    async def _visit(self) -> None:
        """One connection, from the attempt to its end. Each has a client of its own, or rolls would come twice."""
        client: BleakClient | None = None
        began = time.monotonic()
        if not self._failures:
            self._show("connecting")
        try:
            # Adapters refuse a second attempt while one is under way.
            async with self._radio.connecting:
                began = time.monotonic()
                # BlueZ reports the drop itself as a sighting.
                patience = CONNECT_SECONDS if self.seen_at > self._unlinked_at + 0.02 else BLIND_CONNECT_SECONDS
                client = BleakClient(self._device, self.drop, timeout=patience)
                async with asyncio.timeout(patience + WRITE_SECONDS):
                    await client.connect()
            await self._converse(client)
            self._show("away")
        except Exception as error:
            self._fail(error, began)
        finally:
            self._client = None
            if client is not None:
                with contextlib.suppress(Exception):
                    async with asyncio.timeout(WRITE_SECONDS):
                        await client.disconnect()

    def _fail(self, error: Exception, began: float) -> None:
        log.debug("LinkState to %s failed", self._device.address, exc_info=error)
        self._failures += 1
        # Calling a die that sleeps keeps all the others waiting, so wait until it advertises again.
        was_slow = time.monotonic() - began > SLOW_FAILURE_SECONDS
        if (was_slow or self._failures >= len(RETRY_SECONDS)) and self.seen_at < began:
            self._is_worth_trying = False
        if self._failures < 3 or not self.is_nearby:
            self._show("connecting" if self._is_worth_trying else "away")
        elif self.dialect.maker == "pixels":
            self._show("adverts", "cannot connect, so it is read from its adverts and may miss a roll.")
        else:
            self._show(
                "waiting",
                "cannot connect. Close its phone app and bring it nearer. "
                "If other dice are connected, the adapter may be full: try a USB one.",
            )

    async def _converse(self, client: BleakClient) -> None:
        characteristics = {found.uuid: found for found in client.services.characteristics.values()}
        notify, write = (characteristics[uuid] for uuid in self.dialect.channels(characteristics))
        self._client = client
        self._outgoing.clear()
        self.dialect.linked()
        async with asyncio.timeout(WRITE_SECONDS):
            await client.start_notify(notify, lambda _, packet: self._notified(client, bytes(packet)))
        self.dialect.expect_greeting(time.monotonic())
        self._failures, self._is_worth_trying = 0, True
        self._show("connected")
        asked_at = NEVER
        while self._client is client and client.is_connected and self._is_wanted():
            self._wake.clear()
            if time.monotonic() - asked_at > (ASK_SECONDS if self.dialect.is_identified else 1):
                asked_at = time.monotonic()
                self._outgoing.extendleft(self.dialect.questions())
            if self.receiver and not self._has_blinked:
                self._has_blinked = True
                self._outgoing.append(self.dialect.commands["blink"])
                log.warning(
                    "Connected %s (%s).", self.receiver.throws.name(self.dialect.die_id or ""), self.dialect.die_id
                )
            while self._outgoing:
                await _write(client, write, self._outgoing.popleft())
            await wait_for(self._wake, 0.5)


async def _write(client: BleakClient, characteristic: BleakGATTCharacteristic, packet: bytes) -> None:
    # A die that refuses a command is still there, and still rolls.
    with contextlib.suppress(BleakGATTProtocolError):
        async with asyncio.timeout(WRITE_SECONDS):
            await client.write_gatt_char(characteristic, packet, response="write" in characteristic.properties)
