"""Outgoing webhooks: those given by flags, and those set on the page, which the data folder keeps."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from companion.bridges.webhooks.hook import Form, Hook
from companion.bridges.webhooks.sender import Sender
from companion.engine.game import adapter
from companion.tracker.news import News
from companion.tracker.tracker import CannotWrite, Tracker
from drivers.files import write_privately
from drivers.refusal import Refusal
from drivers.tasks import cancel

FILE = "webhooks.json"
MAX_WEBHOOKS = 10


class Webhooks:
    def __init__(self, tracker: Tracker, data: Path, flagged: Iterable[Hook] = ()) -> None:
        self.tracker, self.path = tracker, data / FILE
        self.trouble: str | None = None
        self._saved = {hook.id: hook for hook in self._read()}
        self._senders = {hook.id: Sender(hook, is_saved=True) for hook in self._saved.values()}
        self._senders |= {hook.id: Sender(hook, is_saved=False) for hook in flagged}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def __aenter__(self) -> "Webhooks":
        self.tracker.listeners.append(self._hear)
        self._tasks = {name: asyncio.create_task(sender.run()) for name, sender in self._senders.items()}
        return self

    async def __aexit__(self, *_: object) -> None:
        self.tracker.listeners.remove(self._hear)
        await asyncio.gather(*map(cancel, self._tasks.values()))

    def _hear(self, news: News) -> None:
        for event in news.events:
            for sender in self._senders.values():
                sender.offer(event)

    def states(self) -> list[dict[str, Any]]:
        return [sender.state() for sender in self._senders.values()]

    def add(self, url: str, form: Form | None, types: Sequence[str], table: str | None) -> None:
        hook = Hook.checked(url, form, types, table)
        if hook.id in self._senders:
            raise Refusal("That address has a webhook already.", reason="in_use")
        if len(self._senders) >= MAX_WEBHOOKS:
            raise Refusal(f"There can be at most {MAX_WEBHOOKS} webhooks.", reason="too_much")
        self._save(self._saved | {hook.id: hook})
        self._senders[hook.id] = Sender(hook, is_saved=True)
        self._tasks[hook.id] = asyncio.create_task(self._senders[hook.id].run())

    def choose(self, name: str, types: Sequence[str]) -> None:
        sender = self._saved_sender(name)
        hook = Hook.checked(sender.hook.url, sender.hook.form, types, sender.hook.table)
        self._save(self._saved | {name: hook})
        sender.hook = hook

    async def remove(self, name: str) -> None:
        self._saved_sender(name)
        self._save({other: hook for other, hook in self._saved.items() if other != name})
        del self._senders[name]
        await cancel(self._tasks.pop(name))

    def test(self, name: str) -> None:
        self._sender(name).test(self.tracker.home)

    def _sender(self, name: str) -> Sender:
        if name not in self._senders:
            raise Refusal("That webhook has been removed.", reason="stale")
        return self._senders[name]

    def _saved_sender(self, name: str) -> Sender:
        if not (sender := self._sender(name)).is_saved:
            raise Refusal("That webhook was set by a flag. Start doubledice with other flags to change it.")
        return sender

    def _read(self) -> list[Hook]:
        try:
            hooks = adapter(list[Hook]).validate_json(self.path.read_bytes())
            return [Hook.checked(hook.url, hook.form, hook.types, hook.table) for hook in hooks]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, Refusal):
            self.trouble = f"{self.path} cannot be read. Mend or delete it, and start doubledice again."
            return []

    def _save(self, hooks: dict[str, Hook]) -> None:
        if self.trouble:
            raise Refusal(self.trouble, reason="damaged")
        try:
            write_privately(self.path, adapter(list[Hook]).dump_json(list(hooks.values()), indent=2).decode())
        except OSError as error:
            raise CannotWrite(f"{self.path} cannot be written ({error.strerror}).") from None
        self._saved = hooks
