"""The cameras of one `serve`: the chosen one, and a phone at each table. Loads OpenCV."""

import asyncio
import contextlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from drivers.camera.devices import describe, find_cameras, live_address
from drivers.camera.driver import Setup, load_reader
from drivers.camera.events import as_die, name_of
from drivers.camera.fed import Samples, Uploads
from drivers.camera.frames import Source
from drivers.camera.live import LiveCamera
from drivers.camera.video import VideoFile
from drivers.publisher import Publisher
from drivers.refusal import Refusal
from drivers.stations.camera_choice import PHONE, remember, remembered
from drivers.stations.camera_post import Post
from drivers.stations.site import Site
from vision.pictures import Picture, PictureError, decode_picture, jpeg
from vision.reader.advice import advise
from vision.reader.overlay import annotated
from vision.reading import COLOURS
from vision.watching.standin import StandIn
from vision.watching.throws import Throw
from vision.watching.tray import WHOLE_PICTURE, Tray

MAX_PHONES = 16
FRAME_MEGAPIXELS = 4
SNAPSHOT_MEGAPIXELS = 65
PREVIEW_PIXELS = 960


@dataclass
class LivePhone:
    post: Post
    uploads: Uploads
    sender: str
    heard: float


class Station:
    def __init__(self, site: Site) -> None:
        choice = remembered(site.data)
        if site.camera:
            # A tray that was drawn on another camera's picture means nothing on this one's.
            tray = choice.tray if site.camera == choice.source else None
            choice = choice.changed({"source": site.camera, "table": None, "tray": tray})
        self._site, self._choice = site, choice
        self._reader = load_reader()
        self._own: Post | None = None
        self._phones: dict[str, LivePhone] = {}
        self._publishers: dict[tuple[str, str], Publisher] = {}
        self._open_publishers = contextlib.AsyncExitStack()
        self._changing = asyncio.Lock()

    async def start(self) -> None:
        async with self._changing:
            try:
                await self._switch(await asyncio.to_thread(self._frames, self._source))
            except Refusal as refusal:
                self._own = await self._post(self._table, "camera")
                self._own.report("error", str(refusal))

    async def close(self) -> None:
        await asyncio.gather(*(post.stop() for post in self._posts()))
        await self._open_publishers.aclose()

    async def change(self, changes: dict[str, Any]) -> None:
        async with self._changing:
            choice = self._choice.changed(changes)
            if "source" in changes and choice.source != self._source and "tray" not in changes:
                choice = choice.changed({"tray": None})
            frames = await asyncio.to_thread(self._frames, choice.source) if "source" in changes else None
            # A video is not remembered: it would play its throws again, into another game.
            is_video = choice.source not in (None, PHONE) and live_address(choice.source or "") is None
            await asyncio.to_thread(remember, self._site.data, choice.changed({"source": None} if is_video else {}))
            self._choice = choice
            if "source" in changes:
                await self._switch(frames)
            for post in self._posts():
                post.driver.setup = self._setup(with_tray=post is self._shown)

    def test(self, wanted: bool) -> None:
        if self._shown and not self._shows_samples:
            self._shown.test(wanted)

    def cameras(self) -> list[dict[str, str]]:
        in_use = live_address(self._source or "")
        found = find_cameras(in_use if isinstance(in_use, int) else None)
        return [{"source": str(number), "name": name} for number, name in found.items()]

    def state(self) -> dict[str, Any]:
        post = self._shown
        picture, dice = (post.driver.picture, post.driver.dice) if post else (None, [])
        return self._choice.model_dump(include={"tray", "north", "stand_in"}) | {
            "source": self._source if self._source == PHONE or (self._source or "").isdigit() else None,
            "name": self._name(),
            "table": self._table,
            "demo": self._site.demo,
            "colours": COLOURS,
            "status": post.status if post else "offline",
            "message": post.message if post else None,
            "has_picture": picture is not None,
            "dice": [as_die(die).to_json() for die in dice],
            "advice": [] if picture is None else advise(picture, dice),
            "last_throw": post.last_throw if post else None,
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
            if phone is None or phone.sender != sender or not phone.post.is_watching:
                await self._drop_phone(table)
                post = await self._post(table, PHONE, with_tray=self._source == PHONE and table == self._table)
                phone = self._phones[table] = LivePhone(post, Uploads(), sender, 0)
                post.watch(phone.uploads)
            phone.heard = time.monotonic()
            phone.uploads.add(picture)
        return {"message": phone.post.message, "last_throw": phone.post.last_throw}

    async def phone_stopped(self, table: str, sender: str) -> None:
        async with self._changing:
            if table in self._phones and self._phones[table].sender == sender:
                await self._drop_phone(table)

    async def phone_snapshot(self, table: str, data: bytes) -> dict[str, Any]:
        """A snapshot is one throw of every die in it: a phone in the hand cannot tell which were left lying."""
        picture = await _decoded(data, SNAPSHOT_MEGAPIXELS)
        async with self._changing:
            post = await self._post(table, "phone-photo", with_tray=False)
        dice = await asyncio.to_thread(post.driver.read, [picture])
        if not dice:
            post.report("online")
            raise Refusal(next(iter(advise(picture, [])), "No dice were found. Take the photo from above, and closer."))
        await asyncio.to_thread(post.driver.publish, Throw(tuple(dice), (), picture, 0))
        return {"message": post.message, "last_throw": post.last_throw}

    @property
    def _source(self) -> str | None:
        return self._choice.source

    @property
    def _table(self) -> str:
        return self._choice.table or self._site.table

    @property
    def _shows_samples(self) -> bool:
        return self._site.demo and self._source is None

    @property
    def _shown(self) -> Post | None:
        phone = self._phones.get(self._table)
        return phone.post if phone and self._source == PHONE else self._own

    def _posts(self) -> list[Post]:
        return [phone.post for phone in self._phones.values()] + ([self._own] if self._own else [])

    def _name(self) -> str | None:
        if self._source is None:
            return "Sample pictures" if self._site.demo else None
        address = live_address(self._source)
        return "A phone" if self._source == PHONE else Path(self._source).name if address is None else describe(address)

    def _frames(self, source: str | None) -> Source | None:
        if source is None:
            return Samples() if self._site.demo else None
        if source == PHONE:
            return None
        address = live_address(source)
        return VideoFile(Path(source), paced=True) if address is None else LiveCamera(address)

    async def _switch(self, frames: Source | None) -> None:
        if self._own:
            await self._own.stop()
            self._own.report("offline")
        self._own = None
        if frames:
            self._own = await self._post(self._table, "samples" if self._shows_samples else "camera")
            self._own.watch(frames)

    async def _drop_phone(self, table: str) -> None:
        if phone := self._phones.pop(table, None):
            await phone.post.stop()

    async def _post(self, table: str, name: str, *, with_tray: bool = True) -> Post:
        """Publishers stay open to the end, since each may still have rolls to deliver."""
        if (table, name) not in self._publishers:
            if name.startswith(PHONE) and len(self._publishers) >= MAX_PHONES:
                raise Refusal(
                    f"One computer takes pictures from at most {MAX_PHONES} phones and cameras.", reason="too_much"
                )
            publisher = self._site.publisher(table, name)
            self._publishers[table, name] = await self._open_publishers.enter_async_context(publisher)
        setup = self._setup(with_tray=with_tray)
        return Post(self._publishers[table, name], self._reader, setup, simulated=name == "samples")

    def _setup(self, *, with_tray: bool) -> Setup:
        choice = self._choice
        tray = Tray.of(choice.tray) if choice.tray and with_tray else WHOLE_PICTURE
        return Setup(tray, choice.north, StandIn.of(choice.stand_in) if choice.stand_in else None)


async def _decoded(data: bytes, megapixels: int) -> Picture:
    try:
        return await asyncio.to_thread(decode_picture, data, megapixels)
    except PictureError as error:
        raise Refusal(str(error), reason="bad_picture") from None
