"""One camera at its station, for `doubledice camera` and for `serve`. Loads OpenCV."""

import asyncio
import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from drivers.camera.devices import live_address
from drivers.camera.driver import CameraDriver, WatchOptions
from drivers.camera.frames import FrameSource
from drivers.camera.live import LiveCamera
from drivers.camera.sighting import Keeper
from drivers.camera.video import VideoFile
from drivers.publisher import Publisher
from drivers.stations.camera_choice import Choice
from drivers.stations.station import Station
from vision.reader import Reader
from vision.watching.standin import StandIn
from vision.watching.tray import WHOLE_PICTURE, Tray

SAMPLES = "samples"
"""The source of the demo's throws, which nobody threw."""


class Camera:
    def __init__(
        self, station: Station, reader: Reader, choice: Choice, keepers: Sequence[Keeper], *, timed: bool = False
    ) -> None:
        self.station = station
        self.driver = CameraDriver(
            reader, station, _options(choice), keepers=keepers, timed=timed, simulated=station.source == SAMPLES
        )
        if isinstance(station.outlet, Publisher):
            station.outlet.correction_listeners = [keeper.correct for keeper in keepers]

    def use(self, choice: Choice) -> None:
        self.driver.options = _options(choice)

    def watch(self, frames: FrameSource) -> None:
        self.station.start(self._watch(frames))

    async def _watch(self, frames: FrameSource) -> None:
        # A thread of its own, since a few cameras would fill the loop's shared pool.
        thread = ThreadPoolExecutor(1, "camera")
        watching = asyncio.wrap_future(thread.submit(self.driver.run, frames))
        thread.shutdown(wait=False)
        try:
            await asyncio.shield(watching)
        finally:
            self.driver.stop()
            while not watching.done():
                with contextlib.suppress(asyncio.CancelledError):  # A thread cannot be hurried.
                    await asyncio.wait([watching])


def frames_of(source: str, *, printing: bool = False) -> FrameSource:
    """For `--print`, a video is read as fast as it can be, and a camera must be there from the start."""
    address = live_address(source)
    return VideoFile(Path(source), paced=not printing) if address is None else LiveCamera(address, must_open=printing)


def _options(choice: Choice) -> WatchOptions:
    tray = Tray.of(choice.tray) if choice.tray else WHOLE_PICTURE
    return WatchOptions(tray, choice.north, StandIn.of(choice.stand_in) if choice.stand_in else None, choice.kinds)
