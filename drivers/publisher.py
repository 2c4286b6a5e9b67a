"""Where a driver hands its throws: to the tracker over MQTT, or to standard output."""

import asyncio
import contextlib
import json
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, Self

import aiomqtt

from drivers.awaited import Awaited
from drivers.clock import HeardClock
from drivers.correction import Correction
from drivers.dice import DiceError
from drivers.event import RollEvent, now_text
from drivers.mqtt import BrokerAddress
from drivers.mqtt_client import Client
from drivers.outbox import Outbox
from drivers.reconnecting import stay_connected
from drivers.refusal import Refusal
from drivers.status import HEARTBEAT_SECONDS
from drivers.tasks import cancel, wait_for
from drivers.topics import checked_name, json_object, topic

RESEND_SECONDS = 1.0
CLOCK_SECONDS = 0.3
"""How long a first roll waits for the fresh `state` with which a tracker greets a source."""

log = logging.getLogger(__name__)


class Sink(Protocol):
    """What a driver needs of the outside world. Both methods may be called from any thread."""

    source: str

    @property
    def awaited(self) -> Awaited:
        """What the game awaits, as last heard."""

    def publish(self, event: RollEvent, **extra: Any) -> None:
        """Take one throw. `extra` fields are for printed events only."""

    def report(self, status: str, message: str | None = None, **fields: Any) -> None:
        """Say how the source is: "online", "connecting", "error" or "offline", with a sentence for the table."""


class Printer:
    """The sink of `--print`: an event a line, and troubles on standard error."""

    def __init__(self, source: str, on_failure: Callable[[OSError], object]) -> None:
        """`on_failure` hears when nobody reads any more. A driver's callback is no place for an exception."""
        self.source, self._on_failure = source, on_failure
        self.awaited = Awaited()
        self._said: str | None = None

    def publish(self, event: RollEvent, **extra: Any) -> None:
        try:
            print(json.dumps(event.to_json() | extra), flush=True)
        except OSError as error:
            self._on_failure(error)

    def report(self, status: str, message: str | None = None, **fields: Any) -> None:
        if message and message != self._said:
            log.warning("%s", message)
        self._said = message


class Publisher:
    """Delivers a source's rolls, in order and at least once, whatever becomes of the broker or the tracker.

    One roll is in flight at a time: that keeps the order when the tracker passes one over.
    """

    def __init__(self, broker: BrokerAddress, table: str, source: str, data: Path) -> None:
        self.broker = broker
        self.table = checked_name(table, "table")
        self.source = checked_name(source, "source")
        self.awaited = Awaited()
        self.correction_listeners: list[Callable[[Correction], None]] = []
        """Each is called when a person confirms, corrects or voids a roll."""
        self._outbox = Outbox(data, table, source)
        self._status: dict[str, Any] = {"status": "online"}
        self._trouble: str | None = None
        self._in_flight: str | None = None
        self._said_waiting = 0
        self._clock = HeardClock()
        self._heard_clock = asyncio.Event()
        self._send_now = asyncio.Event()
        self._status_changed = asyncio.Event()
        self._acknowledged = asyncio.Event()

    def open(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._task = asyncio.create_task(stay_connected(self.broker, self._serve, self._last_words, self._note_trouble))

    async def close(self) -> None:
        await cancel(self._task)
        self._outbox.close()

    async def __aenter__(self) -> Self:
        self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def publish(self, event: RollEvent, **extra: Any) -> None:
        """The roll is on disk when this returns."""
        self._outbox.add(event)
        self._loop.call_soon_threadsafe(self._wake_if_idle)

    def report(self, status: str, message: str | None = None, **fields: Any) -> None:
        latest = {"status": status, "message": message, **fields}
        if message and message != self._status.get("message"):
            log.warning("%s", message)
        if latest != self._status:
            self._status = latest
            self._loop.call_soon_threadsafe(self._status_changed.set)

    async def drained(self, patience: float = 15.0) -> None:
        """Wait until every roll is acknowledged. Refuses once `patience` seconds pass without progress."""
        while len(self._outbox):
            self._acknowledged.clear()
            if not await wait_for(self._acknowledged, patience):
                cause = self._trouble or f"No tracker answers for table {self.table!r} at {self.broker}."
                raise Refusal(
                    f"{cause} The {len(self._outbox)} waiting roll(s) are kept, and go out next time.",
                    reason="unreachable",
                )

    @property
    def _status_topic(self) -> str:
        return topic(self.table, f"source/{self.source}")

    def _last_words(self, on_purpose: bool) -> tuple[str, str]:
        gone = {"name": self.source, "status": "offline", "kind": self._status.get("kind"), "stopped": on_purpose}
        return self._status_topic, json.dumps(gone)

    def _wake_if_idle(self) -> None:
        if self._in_flight is None:
            self._send_now.set()

    async def _serve(self, client: Client, tasks: asyncio.TaskGroup) -> None:
        client.on_message = self._hear
        await _subscribe(client, self.table, "ack", "correction")
        self._trouble = None
        tasks.create_task(self._send_status(client))
        if self._clock.is_stale:
            await wait_for(self._heard_clock, CLOCK_SECONDS)
        tasks.create_task(self._send_rolls(client))

    def _note_trouble(self, error: Exception) -> None:
        if self._trouble is None:
            self._trouble = self.broker.explain(error)
            log.warning("%s Rolls are kept until it does.", self._trouble)

    async def _send_rolls(self, client: aiomqtt.Client) -> None:
        while True:
            self._send_now.clear()
            if self._status_changed.is_set():  # It names the dice, and so can say whose roll this is.
                await self._publish_status(client)
            event = self._outbox.oldest()
            self._in_flight = event.id if event else None
            if event:
                await client.publish(topic(self.table, "roll"), json.dumps(self._clock.stamped(event).to_json()), qos=1)
            await wait_for(self._send_now, RESEND_SECONDS if event else None)

    async def _send_status(self, client: aiomqtt.Client) -> None:
        while True:
            await self._publish_status(client)
            await wait_for(self._status_changed, HEARTBEAT_SECONDS)

    async def _publish_status(self, client: aiomqtt.Client) -> None:
        self._status_changed.clear()
        self._said_waiting = len(self._outbox)
        status = {"name": self.source, **self._status, "waiting": self._said_waiting, "heartbeat": now_text()}
        await client.publish(self._status_topic, json.dumps(status), qos=1, retain=True)

    def _hear(self, message: aiomqtt.Message) -> None:
        data = json_object(message.payload)
        if message.topic.value == topic(self.table, "state"):
            self.awaited = Awaited.from_state(data)
            self._clock.hear(data, retained=message.retain)
            if not message.retain:
                self._heard_clock.set()
        elif message.topic.value == topic(self.table, "correction"):
            with contextlib.suppress(DiceError):
                for listener in self.correction_listeners:
                    listener(Correction.from_json(data))
        elif message.topic.value == topic(self.table, "ack") and self._in_flight and data.get("id") == self._in_flight:
            if "error" in data:
                log.warning("The tracker refused a roll: %s", data["error"])
            self._outbox.remove(self._in_flight)
            self._in_flight = None
            self._send_now.set()
            self._acknowledged.set()
            if self._said_waiting and not len(self._outbox):
                self._status_changed.set()


async def send_one(broker: BrokerAddress, table: str, event: RollEvent, patience: float = 8.0) -> None:
    """Publish one roll and wait for its acknowledgement. Nothing is kept: the person who typed it hears the outcome."""
    clock, answered, typed = HeardClock(), asyncio.Event(), time.monotonic()
    ack: dict[str, Any] = {}

    def hear(message: aiomqtt.Message) -> None:
        data = json_object(message.payload)
        if message.topic.value == topic(table, "state"):
            clock.hear(data, retained=message.retain)
        elif data.get("id") == event.id:
            ack.update(data)
            answered.set()

    try:
        async with broker.client() as client, asyncio.timeout(patience):
            client.on_message = hear
            await _subscribe(client, checked_name(table, "table"), "ack")
            while not ack:
                aged = replace(event, age_ms=round((time.monotonic() - typed) * 1000))
                await client.publish(topic(table, "roll"), json.dumps(clock.stamped(aged).to_json()), qos=1)
                await wait_for(answered, RESEND_SECONDS)
    except aiomqtt.MqttError as error:
        raise Refusal(broker.explain(error), reason="unreachable") from None
    except TimeoutError:
        raise Refusal(
            f"No tracker acknowledged the roll for table {table!r} at {broker}. Is `doubledice serve` running there?",
            reason="unreachable",
        ) from None
    if "error" in ack:
        raise Refusal(f"The tracker refused the roll: {ack['error']}")


async def _subscribe(client: Client, table: str, *leaves: str) -> None:
    """`state` first and by itself, so that its retained message is here by the time this returns."""
    await client.subscribe(topic(table, "state"), qos=1)
    await client.subscribe([(topic(table, leaf), 1) for leaf in leaves])
