"""The camera's routes. OpenCV loads only once a camera is wanted, and off the event loop."""

import asyncio
import contextlib
import importlib
import logging
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Request, Response
from starlette.requests import ClientDisconnect

from companion.web.access import host_only
from companion.web.hub import Hub
from drivers.refusal import Refusal
from drivers.stations.camera_choice import remembered

if TYPE_CHECKING:
    from drivers.stations.camera import Station

FRAME_MEGABYTES = 2
SNAPSHOT_MEGABYTES = 30
MAX_UPLOADS = 4
UPLOAD_SECONDS = 60

Sender = Annotated[str, Query(min_length=1, max_length=64)]

log = logging.getLogger(__name__)


class _LazyStation:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._opening: asyncio.Task[Station] | None = None

    def begin(self) -> "asyncio.Task[Station]":
        if self._opening is None:
            self._opening = asyncio.create_task(self._open())
            self._opening.add_done_callback(_warn_of_failure)
        return self._opening

    async def get(self) -> "Station":
        return await asyncio.shield(self.begin())

    async def close(self) -> None:
        if self._opening:
            with contextlib.suppress(Refusal):
                await (await self._opening).close()

    async def _open(self) -> "Station":
        module = await asyncio.to_thread(importlib.import_module, "drivers.stations.camera")
        station: Station = await asyncio.to_thread(module.Station, self._hub)
        await station.start()
        return station


def _warn_of_failure(opening: "asyncio.Task[Station]") -> None:
    if not opening.cancelled() and (error := opening.exception()):
        log.warning("The camera cannot start: %s", error)


class _Doorway:
    """Admits a few uploads at a time, each of a limited size."""

    def __init__(self) -> None:
        self._inside = 0

    @contextlib.asynccontextmanager
    async def upload(self, request: Request, megabytes: int) -> AsyncIterator[bytes]:
        if self._inside >= MAX_UPLOADS:
            raise HTTPException(429, "The computer is busy with other pictures. Try again in a moment.")
        self._inside += 1
        try:
            yield await _body(request, megabytes)
        finally:
            self._inside -= 1


async def _body(request: Request, megabytes: int) -> bytes:
    too_large = HTTPException(413, f"The picture is too large: the limit is {megabytes} MB.")
    if int(request.headers.get("content-length", 0)) > megabytes * 10**6:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > megabytes * 10**6:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The picture did not arrive whole. Check the Wi-Fi, and try again.") from None
    return bytes(body)


def router(hub: Hub) -> APIRouter:
    station = _LazyStation(hub)

    @contextlib.asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        if hub.demo or hub.camera or remembered(hub.data).source:
            station.begin()
        try:
            yield
        finally:
            await station.close()

    routes = APIRouter(lifespan=lifespan)
    routes.include_router(_set_up_routes(station), prefix="/api/camera", dependencies=[Depends(host_only)])
    routes.include_router(_phone_routes(hub, station), prefix="/api/camera/phone")
    return routes


def _set_up_routes(station: _LazyStation) -> APIRouter:
    routes = APIRouter()

    @routes.get("")
    async def state() -> dict[str, Any]:
        return (await station.get()).state()

    @routes.post("")
    async def change(changes: Annotated[dict[str, Any], Body()]) -> dict[str, Any]:
        await (await station.get()).change(changes)
        return await state()

    @routes.post("/test")
    async def test(on: Annotated[bool, Body(embed=True)]) -> dict[str, Any]:
        (await station.get()).test(on)
        return await state()

    @routes.get("/devices")
    async def devices() -> list[dict[str, str]]:
        return await asyncio.to_thread((await station.get()).cameras)

    @routes.get("/picture")
    async def picture() -> Response:
        preview = await asyncio.to_thread((await station.get()).preview)
        return Response(preview, 200 if preview else 204, {"Cache-Control": "no-store"}, "image/jpeg")

    return routes


def _phone_routes(hub: Hub, station: _LazyStation) -> APIRouter:
    routes = APIRouter()
    doorway = _Doorway()

    def table_of(name: str | None) -> str:
        hub.tracker.check_name(name := name or hub.table)
        return name

    @routes.post("/snapshot")
    async def snapshot(request: Request, table: str | None = None) -> dict[str, Any]:
        async with doorway.upload(request, SNAPSHOT_MEGABYTES) as data:
            return await (await station.get()).phone_snapshot(table_of(table), data)

    @routes.post("/frame")
    async def frame(request: Request, sender: Sender, table: str | None = None) -> dict[str, Any]:
        async with doorway.upload(request, FRAME_MEGABYTES) as data:
            return await (await station.get()).phone_frame(table_of(table), sender, data)

    @routes.post("/stop")
    async def stop(sender: Sender, table: str | None = None) -> dict[str, Any]:
        await (await station.get()).phone_stopped(table_of(table), sender)
        return {}

    return routes
