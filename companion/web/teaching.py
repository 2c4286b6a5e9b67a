"""The routes of "Teach it my dice". Each answers with the lesson as it then stands."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from pydantic import Field

from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.uploads import PHOTO_MEGABYTES, Doorway
from drivers.dice import MAX_DICE, die_from_json

if TYPE_CHECKING:
    from drivers.stations.lesson import Lesson

Fraction = Annotated[float, Field(ge=0, le=1)]


def router(hub: Hub, doorway: Doorway) -> APIRouter:
    routes = APIRouter(prefix="/api/camera/lesson", dependencies=[Depends(host_only)])

    async def lesson() -> "Lesson":
        return (await hub.sources.cameras()).lesson

    @routes.get("")
    async def state() -> dict[str, Any]:
        return (await lesson()).state() | {"demo": hub.demo}

    @routes.post("")
    async def begin(open: Annotated[bool, Body(embed=True)]) -> dict[str, Any]:
        (await lesson()).begin(open)
        return await state()

    @routes.post("/throws")
    async def add_what_lies_there() -> dict[str, Any]:
        await (await hub.sources.cameras()).add_to_lesson()
        return await state()

    @routes.post("/photos")
    async def add_photo(request: Request) -> dict[str, Any]:
        async with doorway.upload(request, PHOTO_MEGABYTES) as photo:
            await (await hub.sources.cameras()).add_to_lesson(photo)
        return await state()

    @routes.get("/throws/{name}/picture")
    async def picture(name: str) -> Response:
        return Response((await lesson()).picture(name), media_type="image/jpeg")

    @routes.post("/throws/{name}")
    async def check(
        name: str,
        dice: Annotated[list[Any], Body(max_length=MAX_DICE)],
        no_dice: Annotated[list[tuple[Fraction, Fraction]], Body(max_length=MAX_DICE)],
    ) -> dict[str, Any]:
        await (await lesson()).check(name, [die_from_json(die) for die in dice], no_dice)
        return await state()

    @routes.post("/throws/{name}/discard")
    async def discard(name: str) -> dict[str, Any]:
        await (await lesson()).discard(name)
        return await state()

    @routes.post("/learn")
    async def learn() -> dict[str, Any]:
        (await lesson()).tutor.learn()
        return await state()

    @routes.post("/forget")
    async def forget() -> dict[str, Any]:
        await (await lesson()).forget()
        return await state()

    return routes
