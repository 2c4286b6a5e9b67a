"""The routes by which a program drives a table."""

from fastapi import APIRouter, Request, Response

from companion.tracker import door
from companion.tracker.advice import hint_for
from companion.web.access import actor_of, is_host
from companion.web.hub import Hub
from companion.web.openapi import STATUS_OF, description
from companion.web.replies import reply
from drivers.refusal import Refusal


def router(hub: Hub) -> APIRouter:
    routes, tracker = APIRouter(prefix="/api/v1"), hub.tracker

    def check_table(name: str) -> None:
        try:
            tracker.check_name(name)
        except Refusal as refusal:
            raise Refusal(refusal, reason="not_found") from None
        tracker.check_held(name)

    def failed(failure: door.Failed) -> Response:
        return reply(failure, STATUS_OF.get(failure["reason"], 400))

    @routes.get("/openapi.json")
    def openapi() -> Response:
        return reply(description())

    @routes.get("/tables/{table}")
    async def state(table: str) -> Response:
        try:
            check_table(table)
        except Refusal as refusal:
            return failed({"error": str(refusal), "reason": refusal.reason})
        tracker.look_for_restore()
        return reply(tracker.state(table))

    @routes.get("/tables/{table}/hint")
    async def hint(
        request: Request, table: str, player: str, secrets: bool = False, ask: str | None = None
    ) -> Response:
        try:
            check_table(table)
            return reply(hint_for(tracker.look_at(table), actor_of(request), player, secrets=secrets, ask=ask))
        except Refusal as refusal:
            return failed({"error": str(refusal), "reason": refusal.reason})

    @routes.post("/tables/{table}/commands")
    async def command(request: Request, table: str) -> Response:
        payload, actor = await request.body(), actor_of(request)
        try:
            check_table(table)
            if not is_host(request) and actor.seat(tracker.look_at(table).match) is None:
                raise Refusal("A command needs the host's key, or a phone that has a seat.", reason="forbidden")
        except Refusal as refusal:
            return failed(door.failure(payload, refusal))
        answer = await door.obey(tracker, table, payload, actor)
        return failed(answer) if "error" in answer else reply(answer)

    return routes
