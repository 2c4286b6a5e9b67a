"""The camera's routes."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response

from companion.web import teaching
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.uploads import FRAME_MEGABYTES, PHOTO_MEGABYTES, Doorway

Sender = Annotated[str, Query(min_length=1, max_length=64)]


def router(hub: Hub) -> APIRouter:
    routes, doorway = APIRouter(), Doorway()
    routes.include_router(_set_up_routes(hub), prefix="/api/camera", dependencies=[Depends(host_only)])
    routes.include_router(_phone_routes(hub, doorway), prefix="/api/camera/phone")
    routes.include_router(teaching.router(hub, doorway))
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


def _phone_routes(hub: Hub, doorway: Doorway) -> APIRouter:
    routes = APIRouter()

    @routes.post("/snapshot")
    async def snapshot(request: Request, table: str | None = None) -> dict[str, Any]:
        async with doorway.upload(request, PHOTO_MEGABYTES) as data:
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
