"""The tracker's side of MQTT: rolls and commands in; acknowledgements, replies, announcements and state out."""

import asyncio
import contextlib
import json
import logging
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import aiomqtt

from companion.bridges.claims import Claims
from companion.engine import Refused
from companion.store import die_names
from companion.tracker import door
from companion.tracker.inbox import Arrival, Command, Inbox
from companion.tracker.news import News
from companion.tracker.sources import names_in
from companion.tracker.taps.base import Actor
from companion.tracker.tracker import MAX_TABLES, CannotWrite, Tracker
from drivers.clock import TrackerClock
from drivers.correction import Correction
from drivers.event import EventError, RollEvent, id_in, new_id, parse_payload
from drivers.mqtt import BrokerAddress
from drivers.mqtt_client import Client
from drivers.reconnecting import stay_connected
from drivers.refusal import Refusal
from drivers.status import HEARTBEAT_SECONDS
from drivers.tasks import wait_for
from drivers.topics import ROOT, json_object, topic

STATE_SECONDS = 0.05
"""A table's state goes out at most this often, so that a burst of rolls costs one message."""
RETRY_SECONDS = 0.5
POLL_SECONDS = 0.02
ECHO_SECONDS = 2.0
MAX_STATUS_BYTES = 64 * 1024

log = logging.getLogger(__name__)


class MqttBridge:
    def __init__(self, tracker: Tracker, broker: BrokerAddress, tracker_id: str, takes_commands: bool = False) -> None:
        self.tracker, self.broker, self.claims = tracker, broker, Claims(tracker_id)
        self.is_ready = False
        self._leaves = ("roll", "source/+", "command") if takes_commands else ("roll", "source/+")
        self._obeying: set[str] = set()
        self._presence = topic(tracker.home, f"tracker/{tracker_id}")
        self._inbox, self._clock = Inbox(), TrackerClock()
        self._client: Client | None = None
        self._changed_tables: set[str] = set()
        self._sent_states: dict[str, str] = {}
        self._has_work, self._has_changes = asyncio.Event(), asyncio.Event()
        self._heard_itself = asyncio.Event()
        self._warned = 0.0
        tracker.id, tracker.held_elsewhere = tracker_id, self.claims.held_elsewhere
        tracker.listeners.append(self._pass_on)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._empty_inbox(tasks))
            # Not a task of the group, which would cancel it only once.
            await stay_connected(self.broker, self._begin, lambda _: (self._presence, ""), self._lose_broker)

    def _lose_broker(self, error: Exception) -> None:
        self.is_ready, self._client = False, None
        if "broker" not in self.tracker.troubles:
            self.tracker.set_trouble("broker", self.broker.explain(error, "Trying again."))

    async def _begin(self, client: Client, tasks: asyncio.TaskGroup) -> None:
        self._client, client.on_message = client, self._hear
        self.claims.forget()
        self._sent_states.clear()
        self._heard_itself.clear()
        tables = self.tracker.only or ("+",)
        await client.subscribe([(topic("+", "tracker/+"), 0), *((topic(t, "state"), 0) for t in tables)])
        tasks.create_task(self._beat(client))
        # Its own heartbeat comes back after everything retained: by then it knows who holds what.
        await wait_for(self._heard_itself, ECHO_SECONDS)
        await client.subscribe([(topic(t, leaf), 1) for t in tables for leaf in self._leaves])
        tasks.create_task(self._send_states())
        self.is_ready = True
        self.tracker.set_trouble("broker", None)
        tasks.create_task(self._check_rights())
        for name in self.tracker.tables:
            self._mark_changed(name)

    async def _check_rights(self) -> None:
        """MQTT 3.1.1 refuses a message without a word, so the only sign is that its own heartbeat never comes back."""
        if not await wait_for(self._heard_itself, 2 * ECHO_SECONDS):
            self.tracker.set_trouble(
                "broker",
                f"The broker at {self.broker} does not let this login use all of {ROOT}/#, as a tracker must. "
                "Mend its access list, or use the host's key if it is another doubledice's.",
            )
            await self._heard_itself.wait()
            self.tracker.set_trouble("broker", None)

    async def _beat(self, client: aiomqtt.Client) -> None:
        while True:
            await client.publish(self._presence, json.dumps({"status": "online"}), qos=1, retain=True)
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for name in self.tracker.sources.mark_silent():
                self.tracker.tell(News(name))
            for name in self.tracker.tables.keys() - self._sent_states.keys():
                self._mark_changed(name)  # Its holder may have gone.

    def _hear(self, message: aiomqtt.Message) -> None:
        root, table, leaf, name = [*message.topic.value.split("/", 3), "", "", ""][:4]
        if root == ROOT and leaf == "roll" and not name:
            self._hear_roll(table, message)
        elif root == ROOT and leaf == "command" and not name and leaf in self._leaves:
            self._hear_command(table, message)
        elif root != ROOT or len(message.payload) > MAX_STATUS_BYTES:
            return
        elif leaf == "state":
            self._hear_state(table, json_object(message.payload))
        elif leaf == "tracker":
            self.claims.hear_tracker(name, alive=bool(message.payload))
            if name == self.claims.own_id and message.payload and not message.retain:
                self._heard_itself.set()
        elif leaf == "source":
            self._hear_source(table, name, json_object(message.payload), message.retain)

    def _hear_source(self, table: str, name: str, said: dict[str, Any], retained: bool) -> None:
        with contextlib.suppress(CannotWrite, sqlite3.Error):  # The next heartbeat says it again.
            if names := die_names.unknown(self.tracker.db, names_in(said)):
                with self.tracker.changing():
                    die_names.remember(self.tracker.db, names)
        was_here = self.tracker.sources.is_here(table, name)
        if self.tracker.sources.hear(table, name, said, retained=retained):
            if not was_here and table in self._sent_states:
                self._sent_states[table] = "to be sent again"  # A new source needs a fresh reading of the clock.
            self.tracker.tell(News(table))

    def _hear_state(self, table: str, state: dict[str, Any]) -> None:
        self.claims.hear_state(table, state.get("tracker"))
        if state.get("tracker") != self.claims.own_id and self._sent_states.pop(table, None):
            self.tracker.tell(News(table))

    def _hear_roll(self, table: str, message: aiomqtt.Message) -> None:
        if (
            not self.tracker.takes(table)
            or self.claims.held_elsewhere(table)
            or (message.retain and not message.payload)
        ):
            return
        try:
            self.tracker.check_name(table)
            event = self._clock.aged(parse_payload(message.payload))
        except Refusal as error:
            roll_id = error.roll_id if isinstance(error, EventError) else id_in(message.payload)
            self._acknowledge(table, roll_id, str(error))
            return
        if message.retain:
            # A retained roll comes again with every connection. Only one with an id of its own can be told apart.
            if not message.payload.lstrip().startswith(b"{"):
                return
            event = replace(event, late=True)
        if self._inbox.add(table, event, len(message.payload) + 500):
            self._has_work.set()
        elif time.monotonic() - self._warned > 10:
            self._warned = time.monotonic()
            log.warning(
                "Source %r at table %r sends rolls too fast. They are left for it to send again.", event.source, table
            )

    def _hear_command(self, table: str, message: aiomqtt.Message) -> None:
        """Whoever the broker lets publish here is the host. A retained command comes again with every connection."""
        if message.retain or not message.payload or not self.tracker.takes(table) or self.claims.held_elsewhere(table):
            return
        try:
            self.tracker.check_name(table)
            if not self._inbox.add(table, Command(message.payload), len(message.payload) + 500):
                raise Refusal("Commands come too fast at this table. Send it again in a moment.", reason="too_much")
        except Refusal as refusal:
            self._queue(topic(table, "reply"), door.failure(message.payload, refusal))
        self._has_work.set()

    async def _obey(self, table: str, command: Command) -> None:
        try:
            reply = await door.obey(self.tracker, table, command.payload, Actor(is_table=True))
            self._queue(topic(table, "reply"), reply)
        except Exception:
            log.exception("A command at table %r cannot be answered.", table)
        finally:
            self._obeying.remove(table)
            self._has_work.set()

    async def _empty_inbox(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            await wait_for(self._has_work, POLL_SECONDS if self._inbox else None)
            self._has_work.clear()
            waiting = self._inbox.tables()
            for name in waiting:
                if name in self.tracker.tables or len(self.tracker.tables) < MAX_TABLES:
                    self._claim(name)
            unready = frozenset([*filter(self.claims.is_settling, waiting), *self.tracker.busy, *self._obeying])
            batch = [each for each in self._inbox.take_batch(unready) if not self.claims.held_elsewhere(each.table)]
            try:
                self._log([(each, each.event) for each in batch if isinstance(each.event, RollEvent)])
            except CannotWrite:
                self._inbox.put_back(batch)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            for each in batch:
                if isinstance(each.event, Command):
                    self._obeying.add(each.table)
                    tasks.create_task(self._obey(each.table, each.event))
            if batch and self._inbox:
                self._has_work.set()
            await asyncio.sleep(0)

    def _log(self, batch: list[tuple[Arrival, RollEvent]]) -> None:
        """One commit for all that is waiting. If something unforeseen fails, each roll is tried by itself."""
        if not batch:
            return
        refusals: dict[int, str] = {}

        def acknowledge() -> None:
            for place, (arrival, event) in enumerate(batch):
                self._acknowledge(arrival.table, event.id, refusals.get(place))

        try:
            with self.tracker.changing(acknowledge):
                for place, (arrival, event) in enumerate(batch):
                    try:
                        table = self.tracker.table(arrival.table)
                    except Refused as refusal:
                        refusals[place] = str(refusal)
                    else:
                        table.take(event, time.monotonic() - arrival.arrived)
        except CannotWrite:
            raise
        except Exception as error:
            if len(batch) > 1:
                for each in batch:
                    self._log([each])
                return
            [(arrival, event)] = batch
            log.exception("The game at table %r failed on a roll. The roll is logged.", arrival.table)
            with self.tracker.changing(acknowledge):
                self.tracker.table(arrival.table).set_aside(event, f"The game failed on it: {error!r}")

    def _acknowledge(self, table: str, roll_id: str | None, error: str | None) -> None:
        self._queue(topic(table, "ack"), {"id": roll_id or new_id()} | ({"error": error} if error else {}))

    def _pass_on(self, news: News) -> None:
        for line in news.announcements:
            said = line.said
            text = f"{said.text} {said.then}" if said.then else said.text
            self._queue(
                topic(news.table, "announce"),
                {"id": new_id(), "text": text, "trigger": said.trigger, "roll": said.roll},
            )
        for event in news.events:
            self._queue(topic(news.table, "event"), event.to_json())
        for correction in _corrections(news):
            self._queue(topic(news.table, "correction"), correction.to_json())
        if news.table in self.tracker.tables:
            self._mark_changed(news.table)

    def _queue(self, where: str, message: Mapping[str, Any], *, retain: bool = False) -> None:
        # With no broker, nothing is kept: drivers send again, and a stale announcement must not flash the lights.
        if self._client:
            self._client.send(where, json.dumps(message), retain=retain)

    def _mark_changed(self, table: str) -> None:
        self._changed_tables.add(table)
        self._has_changes.set()

    def _claim(self, table: str) -> None:
        if self._client and self.claims.claim(table):
            self._send_state(table)

    async def _send_states(self) -> None:
        while True:
            await self._has_changes.wait()
            self._has_changes.clear()
            changed, self._changed_tables = self._changed_tables, set()
            for table in filter(self._is_wanted, changed):
                self.claims.claim(table)
                if not self.claims.held_elsewhere(table):
                    self._send_state(table)
            await asyncio.sleep(STATE_SECONDS)

    def _is_wanted(self, table: str) -> bool:
        """A table left to another tracker is taken over only for a reason: its name was given, a game, or a roll."""
        return not self.claims.was_ceded(table) or bool(self.tracker.only or self.tracker.look_at(table).playing)

    def _send_state(self, table: str) -> None:
        try:
            state = self.tracker.state(table)
        except Exception:
            log.exception("The game at table %r cannot say how it stands.", table)
            return
        if (written := json.dumps(state)) != self._sent_states.get(table):
            self._sent_states[table] = written
            self._queue(topic(table, "state"), {**state, "clock_ms": self._clock.now_ms()}, retain=True)


def _corrections(news: News) -> list[Correction]:
    left = {roll.id: () if roll.status == "voided" else roll.dice for roll in news.settled}
    hidden = {roll.id for roll in news.settled if news.is_secret(roll)}
    return [
        Correction(roll_id, left.get(roll_id, ()), news.dropped.get(roll_id, ()))
        for roll_id in left | news.dropped
        if roll_id not in hidden
    ]
