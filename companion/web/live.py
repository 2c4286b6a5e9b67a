"""The screens: each is sent the whole of what it may see after every change, and sends back taps."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response, WebSocket, WebSocketDisconnect
from pydantic_core import to_json

from companion.engine.ledger import Unanswered
from companion.store import rolls
from companion.store.inputs import END
from companion.store.lines import Line
from companion.tracker import door
from companion.tracker.aloud import Utterance, aloud
from companion.tracker.curtain import Curtain, lone_seat
from companion.tracker.match import WouldLose
from companion.tracker.news import News
from companion.tracker.screen import Viewer, earlier_rolls, screen
from companion.tracker.taps.base import Actor, Stale
from companion.tracker.taps.facts import facts
from companion.tracker.taps.several import questions_ahead
from companion.web.access import actor_of, is_host
from companion.web.hub import Hub
from companion.web.openapi import Tapped
from companion.web.replies import reply
from drivers.refusal import Refusal
from drivers.topics import json_object

SILENT_SECONDS = 30
FRAME_SECONDS = 0.03
"""A screen is sent at most one message in this time, however fast the rolls come."""
MAX_SCREENS_PER_TABLE = 100
MAX_CALLS_AT_ONCE = 20

Before = Annotated[int, Query(ge=0, le=END)]

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Watcher:
    table: str
    actor: Actor
    role: str
    is_phone: bool
    calls: list[Line] = field(default_factory=list)
    speech: list[Utterance] = field(default_factory=list)
    is_behind: asyncio.Event = field(default_factory=asyncio.Event)
    curtain: Curtain = field(default_factory=Curtain)


class Screens:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.watchers: dict[str, list[Watcher]] = {}
        hub.tracker.listeners.append(self._hear)

    def _hear(self, news: News) -> None:
        watchers = self.watchers.get(news.table, [])
        speech = aloud(news) if watchers else []
        for watcher in watchers:
            watcher.speech = [*watcher.speech, *speech][-MAX_CALLS_AT_ONCE:]
            watcher.calls = [*watcher.calls, *news.announcements, *news.asides][-MAX_CALLS_AT_ONCE:]
            watcher.is_behind.set()

    async def serve(self, socket: WebSocket, watcher: Watcher) -> None:
        company = self.watchers.setdefault(watcher.table, [])
        company.append(watcher)
        self._hear(News(watcher.table))
        sending = asyncio.create_task(self._keep_current(socket, watcher))
        try:
            while True:
                async with asyncio.timeout(SILENT_SECONDS):
                    asked = json_object(await socket.receive_text())
                if asked.get("type") == "ping":
                    await socket.send_text('{"type":"pong"}')
                elif asked.get("type") == "look":
                    match, seat = self.hub.tracker.look_at(watcher.table).match, asked.get("seat")
                    watcher.curtain.open(match, seat if type(seat) is int and watcher.actor.is_table else None)
                    watcher.is_behind.set()
        except (WebSocketDisconnect, TimeoutError, KeyError, RuntimeError):
            pass
        finally:
            sending.cancel()
            company.remove(watcher)
            if not company:
                del self.watchers[watcher.table]
            self._hear(News(watcher.table))

    async def _keep_current(self, socket: WebSocket, watcher: Watcher) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await watcher.is_behind.wait()
                watcher.is_behind.clear()
                await socket.send_text(to_json(self._message(watcher)).decode())
                await asyncio.sleep(FRAME_SECONDS)

    def _message(self, watcher: Watcher) -> dict[str, Any]:
        tracker = self.hub.tracker
        table = tracker.look_at(watcher.table)
        troubles = [*tracker.troubles.values(), table.trouble]
        if tracker.held_elsewhere(table.name):
            troubles.append("Another tracker holds this table, so its rolls are not taken here.")
        phones = {other.actor.device for other in self.watchers[table.name] if other.is_phone}
        lone, covered = lone_seat(table.match), None
        try:
            looking = watcher.curtain.follow(table.match)
            shown = screen(table, Viewer(watcher.actor, looking), phones)
            if looking not in (None, lone):  # So that the page can hide the secrets without asking.
                covered = screen(table, Viewer(watcher.actor), phones)
        except Exception as error:
            log.exception("The game at table %r cannot be drawn.", table.name)
            troubles.append(f"This game cannot be drawn ({error!r}). It is kept, and rolls are still logged.")
            shown = {
                "table": table.name,
                "seat": None,
                "version": "",
                "play": None,
                "history": [],
                "rolls": [],
                "offers": [],
            }
        calls, watcher.calls = watcher.calls, []
        speech, watcher.speech = watcher.speech, []
        return {
            "type": "screen",
            "demo": self.hub.demo,
            "role": watcher.role,
            "announce": [line.to_json() for line in calls],
            "speech": speech,
            "sources": tracker.sources.at(table.name),
            "trouble": " ".join(filter(None, troubles)) or None,
            "lone": lone,
            "unread": sorted(watcher.curtain.unread),
            "covered": covered,
            **shown,
        }


def router(hub: Hub) -> APIRouter:
    routes, screens = APIRouter(), Screens(hub)

    @routes.websocket("/api/live")
    async def live(socket: WebSocket, table: str = hub.table) -> None:
        await socket.accept()
        try:
            hub.tracker.check_name(table)
            if len(screens.watchers.get(table, ())) >= MAX_SCREENS_PER_TABLE:
                raise Refusal(f"A table has at most {MAX_SCREENS_PER_TABLE} screens.", reason="too_much")
        except Refusal as refusal:
            await socket.send_json({"type": "refused", "error": str(refusal)})
            await socket.close(1008)
            return
        actor, part = actor_of(socket), socket.query_params.get("as")
        actor = actor if part != "overlay" else replace(actor, device="")
        await screens.serve(socket, Watcher(table, actor, "host" if is_host(socket) else "guest", part == "phone"))

    @routes.post("/api/do")
    async def do(request: Request, table: str = hub.table) -> Response:
        """A screen has its state from its socket, and is told in full why its own secret answer was refused."""
        try:
            tap = door.read(await request.body(), strictly=False)
        except Refusal as refusal:
            raise Refusal(f"{refusal.field}: {refusal}" if refusal.field else refusal) from None
        told: Tapped = {}
        try:
            await hub.tracker.do(table, tap, actor_of(request))
        except Stale:
            told = {"stale": True}
        except WouldLose as warning:
            told = {"lost": warning.losses}
        except Unanswered as open_question:
            prompt = open_question.prompt
            asked = {"seat": prompt.seat, "mine": True, "secret": False, **prompt.describe(private=False)}
            told = {"question": asked, "earlier": open_question.earlier}
        return reply(told)

    @routes.get("/api/facts")
    async def entered_facts(before: Before = END, table: str = hub.table) -> Response:
        return reply(facts(hub.tracker.look_at(table).match, before))

    @routes.post("/api/ahead")
    async def ahead(drafted: dict[str, Any], table: str = hub.table) -> Response:
        return reply(questions_ahead(hub.tracker.look_at(table).match, drafted))

    @routes.get("/api/rolls/earlier")
    async def rolls_before(request: Request, before: Before = END, table: str = hub.table) -> Response:
        return reply(earlier_rolls(hub.tracker.look_at(table), Viewer(actor_of(request)), before))

    @routes.get("/api/rolls/crop")
    async def crop(roll: str, die: int = 0, table: str = hub.table) -> Response:
        found = rolls.find(hub.tracker.db, table, roll)
        if (
            not found
            or found.hidden
            or die not in range(len(found.dice))
            or not (jpeg := rolls.crop(hub.tracker.db, found.seq, die))
        ):
            raise HTTPException(404, "There is no picture of that die.")
        return Response(jpeg, media_type="image/jpeg")

    return routes
