"""The Webhooks page's routes, for the host alone. An address goes in, and never comes out again."""

from typing import Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel

from companion.tracker.events import EVENT_TYPES
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply


class Choice(BaseModel):
    types: list[str] = list(EVENT_TYPES)


class NewWebhook(Choice):
    url: str
    form: Literal["json", "discord"] | None = None
    table: str | None = None


def router(hub: Hub) -> APIRouter:
    routes, webhooks = APIRouter(prefix="/api/webhooks", dependencies=[Depends(host_only)]), hub.webhooks

    @routes.get("")
    async def states() -> Response:
        known = {"types": EVENT_TYPES, "tables": sorted(hub.tracker.tables), "trouble": webhooks.trouble}
        return reply({"webhooks": webhooks.states(), **known})

    @routes.post("")
    async def add(new: NewWebhook) -> Response:
        webhooks.add(new.url, new.form, new.types, new.table and hub.table_named(new.table))
        return await states()

    @routes.post("/{name}/choose")
    async def choose(name: str, choice: Choice) -> Response:
        webhooks.choose(name, choice.types)
        return await states()

    @routes.post("/{name}/test")
    async def test(name: str) -> Response:
        webhooks.test(name)
        return await states()

    @routes.post("/{name}/remove")
    async def remove(name: str) -> Response:
        await webhooks.remove(name)
        return await states()

    return routes
