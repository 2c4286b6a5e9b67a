"""The sources that `serve` runs itself. OpenCV loads only once a camera is wanted, and off the event loop."""

import asyncio
import contextlib
import importlib
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Self

from drivers.mqtt import BrokerAddress
from drivers.publisher import Publisher
from drivers.refusal import Refusal
from drivers.sensors.bag import Bag
from drivers.stations.camera_choice import CameraFlags, remembered
from drivers.stations.sensor_dice import SensorDice
from drivers.stations.station import Stations

if TYPE_CHECKING:
    from drivers.stations.cameras import Cameras

log = logging.getLogger(__name__)


class ServedSources:
    """They cross MQTT like any other driver. If one cannot start, `serve` goes on, and its page says why."""

    def __init__(self, data: Path, broker: BrokerAddress, home: str, flags: CameraFlags, *, demo: bool) -> None:
        self._data, self._home, self._flags, self._demo = data, home, flags, demo
        self._stations = Stations(lambda table, source: Publisher(broker, table, source, data), patient=True)
        self._cameras: asyncio.Task[Cameras] | None = None
        self._sensor_dice: SensorDice | None = None

    async def __aenter__(self) -> Self:
        if self._demo or self._flags.source or remembered(self._data).source:
            self._cameras = asyncio.create_task(self._open_cameras())
        try:
            self.sensor_dice()
        except Refusal as refusal:
            log.warning("Sensor dice cannot start. %s", refusal)
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stations:
            if self._cameras:
                with contextlib.suppress(Refusal):
                    await self._cameras

    def sensor_dice(self) -> SensorDice:
        if self._sensor_dice is None:
            self._sensor_dice = SensorDice(self._stations, Bag(self._data))
            self._sensor_dice.start_remembered()
        return self._sensor_dice

    async def cameras(self) -> "Cameras":
        self._cameras = self._cameras or asyncio.create_task(self._open_cameras())
        return await asyncio.shield(self._cameras)

    async def _open_cameras(self) -> "Cameras":
        try:
            module = await asyncio.to_thread(importlib.import_module, "drivers.stations.cameras")
            cameras: Cameras = await asyncio.to_thread(
                module.Cameras, self._stations, self._data, self._home, self._flags, demo=self._demo
            )
            await cameras.start()
        except Exception as error:
            log.warning("The camera cannot start: %s", error)
            raise
        return cameras
