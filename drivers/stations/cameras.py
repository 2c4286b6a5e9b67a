"""The cameras of one `serve`: the chosen one, and a phone at each table. Loads OpenCV."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from drivers.camera.devices import describe, find_cameras, live_address
from drivers.camera.driver import load_reader
from drivers.camera.events import as_die, name_of
from drivers.camera.fed import Samples, Uploads
from drivers.camera.frames import FrameSource
from drivers.camera.sighting import Keeper, Sighting
from drivers.camera.tutor import Tutor
from drivers.event import new_id
from drivers.refusal import Refusal
from drivers.stations.camera import SAMPLES, Camera, frames_of
from drivers.stations.camera_choice import PHONE, CameraFlags, Choice, remember, remembered
from drivers.stations.lesson import Lesson
from drivers.stations.station import Station, Stations
from vision.pictures import Picture, PictureError, decode_picture, jpeg
from vision.reader.advice import advise
from vision.reader.overlay import annotated
from vision.reading import COLOURS
from vision.watching.throws import Throw

MAX_PHONES = 16
FRAME_MEGAPIXELS = 4
SNAPSHOT_MEGAPIXELS = 65
PREVIEW_PIXELS = 960
TEST_SECONDS = 4.0
"""How long throws stay tests after the page last asked for it, so that a closed page cannot swallow a game's rolls."""


@dataclass
class LivePhone:
    camera: Camera
    uploads: Uploads
    sender: str
    heard: float


class Cameras:
    def __init__(self, stations: Stations, data: Path, home: str, flags: CameraFlags, *, demo: bool) -> None:
        choice = remembered(data).changed({"kinds": flags.kinds})
        if flags.source:
            # A tray that was drawn on another camera's picture means nothing on this one's.
            tray = choice.tray if flags.source == choice.source else None
            choice = choice.changed({"source": flags.source, "table": None, "tray": tray})
        self._stations, self._data, self._home, self._demo = stations, data, home, demo
        self._choice, self._reader = choice, load_reader(data)
        self.lesson = Lesson(Tutor(data, self._reader.networks.fingerprint))
        self._keepers: list[Keeper] = [*filter(None, [flags.album]), self.lesson.tutor]
        self._own: Camera | None = None
        self._phones: dict[str, LivePhone] = {}
        self._test_ends: asyncio.TimerHandle | None = None
        self._changing = asyncio.Lock()

    async def start(self) -> None:
        async with self._changing:
            try:
                await self._switch(await asyncio.to_thread(self._frames, self._source))
            except Refusal as refusal:
                self._own = self._camera(self._table, "camera")
                self._stations.end(refusal, self._own.station)

    async def change(self, changes: dict[str, Any]) -> None:
        async with self._changing:
            choice = self._choice.changed(changes | {"kinds": self._choice.kinds})
            if "source" in changes and choice.source != self._source and "tray" not in changes:
                choice = choice.changed({"tray": None})
            frames = await asyncio.to_thread(self._frames, choice.source) if "source" in changes else None
            # A video is not remembered: it would play its throws again, into another game.
            is_video = choice.source not in (None, PHONE) and live_address(choice.source or "") is None
            await asyncio.to_thread(remember, self._data, choice.changed({"source": None} if is_video else {}))
            self._choice = choice
            if "source" in changes:
                await self._switch(frames)
            for camera in filter(None, (self._own, *(phone.camera for phone in self._phones.values()))):
                camera.use(self._choice_for(camera.station))

    def test(self, wanted: bool) -> None:
        """Keep the throws of every camera and phone at the chosen table from the game, for a few seconds."""
        if self._test_ends:
            self._test_ends.cancel()
        wanted = wanted and not self._shows_samples
        self._test_ends = asyncio.get_running_loop().call_later(TEST_SECONDS, self.test, False) if wanted else None
        self.lesson.is_watched = wanted
        for station in self._camera_stations():
            station.test(wanted and station.table == self._table)

    def devices(self) -> list[dict[str, str]]:
        in_use = live_address(self._source or "")
        found = find_cameras(in_use if isinstance(in_use, int) else None)
        return [{"source": str(number), "name": name} for number, name in found.items()]

    def state(self) -> dict[str, Any]:
        camera = self._shown
        picture, dice = (camera.driver.picture, camera.driver.dice) if camera else (None, [])
        here = (station for station in self._camera_stations() if station.table == self._table)
        latest = max(here, key=lambda station: station.thrown_at, default=None)
        return self._choice.model_dump(include={"tray", "north", "stand_in"}) | {
            "source": self._source if self._source == PHONE or (self._source or "").isdigit() else None,
            "name": self._name(),
            "table": self._table,
            "demo": self._demo,
            "colours": COLOURS,
            "status": camera.station.status if camera else "offline",
            "message": camera.station.message if camera else None,
            "has_picture": picture is not None,
            "dice": [as_die(die).to_json() for die in dice],
            "advice": [] if picture is None else advise(picture, dice),
            "last_throw": latest.last_throw if latest else None,
        }

    def preview(self) -> bytes | None:
        driver = self._shown.driver if self._shown else None
        if driver is None or (picture := driver.picture) is None:
            return None
        return jpeg(annotated(picture, driver.dice, name_of, PREVIEW_PIXELS), 75)

    async def phone_frame(self, table: str, sender: str, data: bytes) -> dict[str, Any]:
        picture = await _decoded(data, FRAME_MEGAPIXELS)
        async with self._changing:
            phone = self._phones.get(table)
            if phone and phone.sender != sender and time.monotonic() - phone.heard < Uploads.SILENT_SECONDS:
                raise Refusal("Another phone is this table's camera. Stop that one first.", reason="in_use")
            if phone is None or phone.sender != sender or not phone.camera.station.is_running:
                await self._drop_phone(table)
                phone = self._phones[table] = LivePhone(self._camera(table, PHONE), Uploads(), sender, 0)
                phone.camera.watch(phone.uploads)
            phone.heard = time.monotonic()
            phone.uploads.add(picture)
        return _answer(phone.camera.station)

    async def phone_stopped(self, table: str, sender: str) -> None:
        async with self._changing:
            if table in self._phones and self._phones[table].sender == sender:
                await self._drop_phone(table)

    async def phone_snapshot(self, table: str, data: bytes) -> dict[str, Any]:
        """A snapshot is one throw of every die in it: a phone in the hand cannot tell which were left lying."""
        picture = await _decoded(data, SNAPSHOT_MEGAPIXELS)
        camera = self._camera(table, "phone-photo")
        dice = await asyncio.to_thread(camera.driver.read, [picture])
        if not dice:
            camera.station.report("online")
            if self.lesson.takes_throws and table == self._table:
                await asyncio.to_thread(self.lesson.add, Sighting(new_id(), ()), picture)
                raise Refusal("No dice were found. Tap them in the picture on the camera page.")
            raise Refusal(next(iter(advise(picture, [])), "No dice were found. Take the photo from above, and closer."))
        await asyncio.to_thread(camera.driver.publish, Throw(tuple(dice), (), picture, 0))
        return _answer(camera.station)

    async def add_to_lesson(self, photo: bytes | None = None) -> None:
        """A photo, or else what the camera sees now. Every die in it counts."""
        if photo is not None:
            picture = await _decoded(photo, SNAPSHOT_MEGAPIXELS)
            dice = await asyncio.to_thread(
                self._reader.read, picture, kinds=self._choice.kinds, north=self._choice.north
            )
        elif self._shown and (seen := self._shown.driver.picture) is not None:
            picture, dice = seen, self._shown.driver.dice
        else:
            raise Refusal("The camera shows no picture. Finish, and choose a camera; or add photos.")
        await asyncio.to_thread(self.lesson.add, Sighting(new_id(), dice), picture)

    @property
    def _source(self) -> str | None:
        return self._choice.source

    @property
    def _table(self) -> str:
        return self._choice.table or self._home

    @property
    def _shows_samples(self) -> bool:
        return self._demo and self._source is None

    @property
    def _shown(self) -> Camera | None:
        phone = self._phones.get(self._table)
        return phone.camera if phone and self._source == PHONE else self._own

    def _camera_stations(self) -> list[Station]:
        return [station for station in self._stations if station.kind == "camera"]

    def _name(self) -> str | None:
        if self._source is None:
            return "Sample pictures" if self._demo else None
        address = live_address(self._source)
        return "A phone" if self._source == PHONE else Path(self._source).name if address is None else describe(address)

    def _frames(self, source: str | None) -> FrameSource | None:
        if source is None:
            return Samples() if self._demo else None
        return None if source == PHONE else frames_of(source)

    async def _switch(self, frames: FrameSource | None) -> None:
        if self._own:
            await self._own.station.stop()
        self._own = None
        if frames:
            self._own = self._camera(self._table, SAMPLES if self._shows_samples else "camera")
            self._own.watch(frames)

    async def _drop_phone(self, table: str) -> None:
        if phone := self._phones.pop(table, None):
            await phone.camera.station.stop()

    def _camera(self, table: str, source: str) -> Camera:
        in_use = {(station.table, station.source) for station in self._camera_stations()}
        if source.startswith(PHONE) and (table, source) not in in_use and len(in_use) >= MAX_PHONES:
            raise Refusal(
                f"One computer takes pictures from at most {MAX_PHONES} phones and cameras.", reason="too_much"
            )
        station = self._stations.open(table, source, "camera")
        station.test(self._test_ends is not None and table == self._table)
        keepers = [*self._keepers, self.lesson] if table == self._table else self._keepers
        return Camera(station, self._reader, self._choice_for(station), keepers)

    def _choice_for(self, station: Station) -> Choice:
        """The tray was drawn on the chosen camera's picture, and means nothing on another's."""
        is_chosen = not station.source.startswith(PHONE) or station.source == self._source
        return self._choice if is_chosen and station.table == self._table else self._choice.changed({"tray": None})


def _answer(station: Station) -> dict[str, Any]:
    return {"message": station.message, "last_throw": station.last_throw}


async def _decoded(data: bytes, megapixels: int) -> Picture:
    try:
        return await asyncio.to_thread(decode_picture, data, megapixels)
    except PictureError as error:
        raise Refusal(str(error), reason="bad_picture") from None
