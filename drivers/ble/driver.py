"""Finds Bluetooth dice with one scanner, and keeps a link to each die that is wanted."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from bleak.backends.device import BLEDevice

from drivers.ble import adapter
from drivers.ble.dialect import NEVER, Advert
from drivers.ble.peer import Peer, Radio
from drivers.refusal import Refusal
from drivers.sensors.bag import KnownDie, tidy_name
from drivers.sensors.receiver import Receiver
from drivers.tasks import cancel

MAX_PEERS = 256
QUIET_SECONDS = 3.0
SCAN_SECONDS = 20.0
RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


class BleDriver:
    def __init__(
        self,
        adopt: Callable[[KnownDie], Receiver | None],
        on_trouble: Callable[[str | None], None],
        claims: Path | None,
    ) -> None:
        """`on_trouble` hears why Bluetooth is unusable, or None when it works. `claims` is a folder for locks."""
        self._radio = Radio(adopt, claims)
        self._on_trouble = on_trouble
        self._peers: dict[str, tuple[Peer, asyncio.Task[None]]] = {}
        self._heard_at = NEVER
        self.unusable: dict[str, str] = {}
        """By address, a sentence about each die that was found but cannot be played with."""

    def nearby(self) -> list[KnownDie]:
        """The dice in range that nobody has adopted."""
        strangers = (peer for peer, _ in self._peers.values() if peer.receiver is None and peer.is_nearby)
        return [die for peer in strangers if (die := peer.introduction)]

    async def run(self, *, patient: bool = False) -> None:
        """Run until cancelled. Unless `patient`, refuse if Bluetooth is unusable from the start."""
        try:
            while True:
                try:
                    async with adapter.scanning(self._seen):
                        patient = True
                        self._on_trouble(None)
                        await self._until_scan_is_stale()
                except Exception as error:
                    if not adapter.is_passing(error):
                        if not patient:
                            raise Refusal(adapter.explain(error), reason="unreachable") from None
                        self._lose_adapter(adapter.explain(error))
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            await asyncio.gather(*(cancel(task) for _, task in self._peers.values()))

    def _lose_adapter(self, trouble: str) -> None:
        self._on_trouble(trouble)
        for peer, _ in self._peers.values():
            peer.drop()

    async def _until_scan_is_stale(self) -> None:
        """A reset of the adapter or a suspend ends a scan without a word, so scans are begun afresh."""
        began = time.monotonic()
        while time.monotonic() < min(max(began, self._heard_at) + QUIET_SECONDS, began + SCAN_SECONDS):
            await asyncio.sleep(0.25)
            self._mention_unusable()

    def _mention_unusable(self) -> None:
        for address, (peer, _) in self._peers.items():
            if not peer.dialect.unusable:
                self.unusable.pop(address, None)
            elif address not in self.unusable:
                self.unusable[address] = f"{tidy_name(peer.dialect.name, 'A die')} {peer.dialect.unusable}"
                log.warning("%s", self.unusable[address])

    def _seen(self, device: BLEDevice, advert: Advert) -> None:
        self._heard_at = time.monotonic()
        if device.address not in self._peers:
            dialect = adapter.recognise(advert)
            if dialect is None or not self._make_room():
                return
            peer = Peer(self._radio, device, dialect)
            self._peers[device.address] = peer, asyncio.create_task(peer.run())
        self._peers[device.address][0].advertised(device, advert)

    def _make_room(self) -> bool:
        """In a hall, other people's dice come and go all day."""
        if len(self._peers) >= MAX_PEERS:
            for address, (peer, task) in list(self._peers.items()):
                if peer.receiver is None and not peer.is_nearby:
                    task.cancel()
                    del self._peers[address]
                    self.unusable.pop(address, None)
        return len(self._peers) < MAX_PEERS
