"""The camera's routes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Request, Response
from starlette.requests import ClientDisconnect

from companion.web.access import host_only
from companion.web.hub import Hub

FRAME_MEGABYTES = 2
SNAPSHOT_MEGABYTES = 30
MAX_UPLOADS = 4
UPLOAD_SECONDS = 60

Sender = Annotated[str, Query(min_length=1, max_length=64)]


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
    routes = APIRouter()
    routes.include_router(_set_up_routes(hub), prefix="/api/camera", dependencies=[Depends(host_only)])
    routes.include_router(_phone_routes(hub), prefix="/api/camera/phone")
    return routes


def _set_up_routes(hub: Hub) -> APIRouter:
    routes = APIRouter()

    @routes.get("")
    async def state() -> dict[str, Any]:
        return (await hub.sources.cameras()).state()

    @routes.post("")
    async def change(changes: Annotated[dict[str, Any], Body()]) -> dict[str, Any]:
        await (await hub.sources.cameras()).change(changes)
        return await state()

    @routes.post("/test")
    async def test(on: Annotated[bool, Body(embed=True)]) -> dict[str, Any]:
        (await hub.sources.cameras()).test(on)
        return await state()

    @routes.get("/devices")
    async def devices() -> list[dict[str, str]]:
        return await asyncio.to_thread((await hub.sources.cameras()).devices)

    @routes.get("/picture")
    async def picture() -> Response:
        preview = await asyncio.to_thread((await hub.sources.cameras()).preview)
        return Response(preview, 200 if preview else 204, {"Cache-Control": "no-store"}, "image/jpeg")

    return routes


def _phone_routes(hub: Hub) -> APIRouter:
    routes = APIRouter()
    doorway = _Doorway()

    @routes.post("/snapshot")
    async def snapshot(request: Request, table: str | None = None) -> dict[str, Any]:
        async with doorway.upload(request, SNAPSHOT_MEGABYTES) as data:
            return await (await hub.sources.cameras()).phone_snapshot(hub.table_named(table), data)

    @routes.post("/frame")
    async def frame(request: Request, sender: Sender, table: str | None = None) -> dict[str, Any]:
        async with doorway.upload(request, FRAME_MEGABYTES) as data:
            return await (await hub.sources.cameras()).phone_frame(hub.table_named(table), sender, data)

    @routes.post("/stop")
    async def stop(sender: Sender, table: str | None = None) -> dict[str, Any]:
        await (await hub.sources.cameras()).phone_stopped(hub.table_named(table), sender)
        return {}

    return routes
