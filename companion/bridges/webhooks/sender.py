"""Gets events to one receiver, in order. They wait in a queue of its own, so that the table never waits for it."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from dataclasses import dataclass
from typing import Any

from companion.bridges.webhooks import discord
from companion.bridges.webhooks.hook import Hook
from companion.bridges.webhooks.posting import Outcome, Poster
from companion.tracker.events import Event
from drivers.event import new_id, now_text

MAX_WAITING = 5000
STALE_SECONDS = 300
"""An event that has waited this long is no longer news."""
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 30.0
TRIES_AFTER_ERRORS = 4
"""A receiver that fails on one message must still get those behind it."""
DISCORD_GAP_SECONDS = 0.25
"""Keeps all webhooks together under Discord's 50 requests a second."""

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Waiting:
    since: float
    body: Any
    """The event as JSON, or its line for Discord."""


class Sender:
    def __init__(self, hook: Hook, *, is_saved: bool) -> None:
        self.hook, self.is_saved = hook, is_saved
        self._waiting: deque[_Waiting] = deque()
        self._sending: list[_Waiting] = []
        self._has_work = asyncio.Event()
        self._sent = self._dropped = 0
        self._last_sent: str | None = None
        self._trouble: str | None = None
        self._is_stopped = False

    def state(self) -> dict[str, Any]:
        hook, waiting = self.hook, len(self._waiting) + len(self._sending)
        status = "stopped" if self._is_stopped else "failing" if self._trouble else "working" if self._sent else "new"
        return {
            **{"id": hook.id, "host": hook.host, "form": hook.form, "types": hook.types, "table": hook.table},
            **{"saved": self.is_saved, "status": status, "trouble": self._trouble, "last_sent": self._last_sent},
            **{"sent": self._sent, "waiting": waiting, "dropped": self._dropped},
        }

    def offer(self, event: Event) -> None:
        if self.hook.wants(event) and (body := discord.line(event) if self._is_discord else event.to_json()):
            self._add(body)

    def test(self, table: str) -> None:
        """It also gives a webhook that was stopped another chance."""
        self._is_stopped = False
        as_json = {"id": new_id(), "type": "test", "table": self.hook.table or table, "at": now_text()}
        self._add("This is a test from doubledice." if self._is_discord else as_json)

    @property
    def _is_discord(self) -> bool:
        return self.hook.form == "discord"

    def _add(self, body: Any) -> None:
        self._waiting.append(_Waiting(time.monotonic(), body))
        self._drop_old()
        self._has_work.set()

    def _drop_old(self) -> None:
        room, oldest = 0 if self._is_stopped else MAX_WAITING, time.monotonic() - STALE_SECONDS
        while self._waiting and (len(self._waiting) > room or self._waiting[0].since < oldest):
            self._waiting.popleft()
            self._dropped += 1

    async def run(self) -> None:
        async with contextlib.aclosing(Poster(self.hook)) as poster:
            while True:
                await self._has_work.wait()
                self._drop_old()
                if self._waiting:
                    await self._deliver(poster, self._next_body())
                else:
                    self._has_work.clear()

    def _next_body(self) -> Any:
        """Discord takes few messages a second, so one holds as many lines as fit."""
        self._sending = [self._waiting.popleft()]
        if not self._is_discord:
            return self._sending[0].body
        room = discord.MAX_CONTENT - discord.size(self._sending[0].body)
        while self._waiting and (room := room - 1 - discord.size(self._waiting[0].body)) >= 0:
            self._sending.append(self._waiting.popleft())
        return discord.message(each.body for each in self._sending)

    async def _deliver(self, poster: Poster, body: Any) -> None:
        backoff, errors, stale_at = FIRST_RETRY_SECONDS, 0, self._sending[0].since + STALE_SECONDS
        while self._sending:
            outcome = await poster.post(body)
            errors += outcome.verdict == "failed"
            pause = outcome.wait or (DISCORD_GAP_SECONDS if self._is_discord else 0)
            if will_retry := outcome.verdict in ("not taken", "failed") and errors < TRIES_AFTER_ERRORS:
                pause, backoff = outcome.wait or backoff, min(2 * backoff, LAST_RETRY_SECONDS)
            self._note(outcome, is_final=not will_retry or time.monotonic() + pause > stale_at)
            await asyncio.sleep(pause)

    def _note(self, outcome: Outcome, *, is_final: bool) -> None:
        if outcome.trouble and not self._trouble:
            log.warning("A webhook is in trouble, as the Webhooks page shows. %s", outcome.trouble)
        self._trouble, self._is_stopped = outcome.trouble, outcome.verdict == "gone"
        if outcome.verdict == "taken":
            self._sent, self._last_sent = self._sent + len(self._sending), now_text()
        elif is_final:
            self._dropped += len(self._sending)
        if is_final:
            self._sending = []
