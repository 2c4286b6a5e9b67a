"""Home Assistant, by MQTT discovery: each table is a device, with events, sensors and buttons."""

import asyncio
import hashlib
import json
import logging
import re
from collections import deque
from importlib import metadata
from typing import Any

import aiomqtt

from companion.shelf import all_games
from companion.store import told
from companion.store.rolls import LoggedRoll
from companion.tracker.events import Finished, Staged
from companion.tracker.news import News
from companion.tracker.state import public_state
from companion.tracker.tracker import Tracker
from drivers.dice import dice_text
from drivers.mqtt import BrokerAddress
from drivers.mqtt_client import Client
from drivers.reconnecting import stay_connected
from drivers.tasks import wait_for
from drivers.topics import topic

PREFIX = "homeassistant"
MAX_TABLES = 50
MAX_UNSENT_EVENTS = 200
ECHO_SECONDS = 5.0
UNKNOWN = "None"
"""The payload that leaves a sensor without a value."""
ROLL_EVENTS = ("roll", "confirmed", "corrected", "voided")
WIN_EVENTS = ("win", "no_winner")
BUTTONS = {"next": ("Next player", "mdi:skip-next"), "undo": ("Undo", "mdi:undo")}
"""By the command that each sends."""
MAX_STATE = 255
"""Home Assistant refuses a longer value for a sensor."""

log = logging.getLogger(__name__)


def _object_id(name: str) -> str:
    """Home Assistant takes only letters, digits, - and _. Names that differ in anything else still get ids apart."""
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower())
    return plain if plain == name else f"{plain}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _topic(table: str, leaf: str) -> str:
    return topic(table, f"ha/{leaf}")


class _Device:
    """One table's discovery message and sensor values. Each value has a topic, so no name meets a template."""

    def __init__(self, table: str, availability: str, takes_commands: bool) -> None:
        self.table, self.id = table, f"doubledice_{_object_id(table)}"
        self.discovery_topic = f"{PREFIX}/device/{self.id}/config"
        self._availability, self._takes_commands = availability, takes_commands
        self._components: dict[str, dict[str, Any]] = {}
        self._values: dict[str, str] = {}
        self._triggers = {name for game in all_games().values() for name in game.triggers}

    def _entity(self, platform: str, key: str, name: str, **settings: Any) -> None:
        # Availability is given to each entity, because a battery's differs.
        common = {"state_topic": _topic(self.table, key), "availability": [{"topic": self._availability}]}
        self._components[key] = {"platform": platform, "unique_id": f"{self.id}_{key}", "name": name}
        self._components[key] |= common | settings

    def _sensor(self, key: str, name: str, value: object, **settings: Any) -> None:
        self._entity("sensor", key, name, **settings)
        self._values[key] = UNKNOWN if value is None else str(value)

    def retained(self, tracker: Tracker) -> dict[str, str]:
        """Every retained message by its topic, discovery first."""
        table = tracker.look_at(self.table)
        state = public_state(table)
        self._triggers.update(table.match.play.game.triggers if table.match else ())
        self._entity("event", "roll", "Roll", event_types=ROLL_EVENTS, icon="mdi:dice-multiple")
        self._entity("event", "trigger", "Trigger", event_types=sorted(self._triggers), icon="mdi:flash")
        self._entity("event", "minigame_end", "Minigame end", event_types=sorted(self._triggers), icon="mdi:flash-off")
        self._entity("event", "win", "Win", event_types=WIN_EVENTS, icon="mdi:trophy")
        self._buttons()
        self._last_roll(told.last_that_stands(tracker.db, self.table))
        self._sensor("game", "Game", state.get("title"), icon="mdi:cards-playing")
        self._sensor("turn", "Turn", state["turn"], icon="mdi:account-arrow-right")
        for key in self._values:  # Seats and dice that have gone keep their entities, for the automations' sake.
            if key.startswith(("score_", "battery_")):
                self._values[key] = {"status": "offline", "player": "{}"}.get(key.partition("/")[2], UNKNOWN)
        for seat, (name, score) in enumerate(zip(state["players"], state["scores"], strict=True), 1):
            key = f"score_{seat}"
            attributes = _topic(self.table, f"{key}/player")
            self._sensor(key, f"Score {seat}", score, json_attributes_topic=attributes, icon="mdi:counter")
            self._values[f"{key}/player"] = json.dumps({"player": name})
        for source in tracker.sources.at(self.table):
            self._batteries(source)
        config = {
            "device": {"identifiers": [self.id], "name": f"doubledice {self.table}", "model": "Table"},
            "origin": {"name": "doubledice", "sw_version": metadata.version("doubledice")},
            "components": self._components,
        }
        values = {_topic(self.table, key): value for key, value in self._values.items()}
        return {self.discovery_topic: json.dumps(config), **values}

    def _buttons(self) -> None:
        """Home Assistant publishes the commands under its own login, so the broker decides whether it may."""
        self._values["commands"] = "online" if self._takes_commands else "offline"
        for command, (name, icon) in BUTTONS.items():
            self._entity(
                "button",
                command,
                name,
                icon=icon,
                command_topic=topic(self.table, "command"),
                payload_press=json.dumps({"do": command}),
                qos=0,  # A press has no id, so one that came twice would pass two turns.
                availability=[{"topic": self._availability}, {"topic": _topic(self.table, "commands")}],
                availability_mode="all",
            )
            del self._components[command]["state_topic"]

    def _last_roll(self, roll: LoggedRoll | None) -> None:
        """Its attributes hold the roll's id, so the sensor changes even when the same faces come twice."""
        attributes, text = _topic(self.table, "last_roll/details"), roll and dice_text(roll.dice)[:MAX_STATE]
        self._sensor("last_roll", "Last roll", text, json_attributes_topic=attributes, icon="mdi:dice-5")
        self._values["last_roll/details"] = json.dumps(_details(roll) if roll else {})

    def _batteries(self, source: dict[str, Any]) -> None:
        whole_source = {"id": source["name"], "name": source["name"], "battery": source["battery"], "link": None}
        for die in source["dice"] or [whole_source]:
            if type(die["battery"]) not in (int, float):
                continue
            key = f"battery_{_object_id(str(die['id'] or die['name']))}"
            self._sensor(
                key,
                f"{die['name'] or die['id']} battery",
                die["battery"],
                device_class="battery",
                unit_of_measurement="%",
                entity_category="diagnostic",
                availability=[{"topic": self._availability}, {"topic": _topic(self.table, f"{key}/status")}],
                availability_mode="all",
            )
            is_here = source["status"] != "offline" and die["link"] in (None, "connected", "adverts")
            self._values[f"{key}/status"] = "online" if is_here else "offline"


def _details(roll: LoggedRoll) -> dict[str, Any]:
    faces = [face for die in roll.dice for face in (die.outer, *die.inner) if isinstance(face, int)]
    return {
        "text": dice_text(roll.dice),
        "sum": sum(faces),
        "dice": [die.bare().to_json() for die in roll.dice],
        **{name: getattr(roll, name) for name in ("id", "player", "game", "source", "simulated")},
    }


def _events(news: News) -> list[tuple[str, dict[str, Any]]]:
    thrown = [("roll", roll) for roll in news.rolls if roll.status not in ("unsure", "late")]
    settled = [
        ("voided" if roll.status == "voided" else "corrected" if roll.reading else "confirmed", roll)
        for roll in news.settled
    ]
    public = [(kind, roll) for kind, roll in (*thrown, *settled) if not news.is_secret(roll)]
    events = [("roll", {"event_type": kind, **_details(roll)}) for kind, roll in public]
    for said in (line.said for line in news.announcements if line.said.trigger):
        events.append(("trigger", {"event_type": said.trigger, "text": said.text, "roll": said.roll}))
    for event in news.events:
        if isinstance(event, Staged) and event.stage == "end":
            events.append(("minigame_end", {"event_type": event.trigger, "title": event.title, "game": event.game}))
        elif isinstance(event, Finished):
            result = event.model_dump(include={"game", "title", "players", "scores", "winners"})
            events.append(("win", {"event_type": "win" if event.winners else "no_winner", **result}))
    return events


class HomeAssistant:
    """It has a connection of its own, so that its will marks its entities unavailable."""

    def __init__(self, tracker: Tracker, broker: BrokerAddress, takes_commands: bool = False) -> None:
        self.tracker, self.broker, self._takes_commands = tracker, broker, takes_commands
        self._availability = _topic(tracker.home, "status")
        self._devices: dict[str, _Device] = {}
        self._sent: dict[str, str] = {}
        self._changed: set[str] = set()
        self._unsent: deque[tuple[str, str]] = deque(maxlen=MAX_UNSENT_EVENTS)
        self._has_news, self._heard_discovery = asyncio.Event(), asyncio.Event()
        tracker.listeners.append(self._hear)

    def _hear(self, news: News) -> None:
        if news.table not in self._devices:
            if len(self._devices) >= MAX_TABLES or news.table not in self.tracker.tables:
                return
            self._devices[news.table] = _Device(news.table, self._availability, self._takes_commands)
        self._changed.add(news.table)
        self._unsent.extend((_topic(news.table, key), json.dumps(event)) for key, event in _events(news))
        self._has_news.set()

    def _send_all_again(self) -> None:
        self._sent.clear()
        for table in self.tracker.tables:
            self._hear(News(table))

    async def run(self) -> None:
        # The tracker's own connection tells the table when the broker is away.
        await stay_connected(self.broker, self._begin, lambda _: (self._availability, "offline"))

    async def _begin(self, client: Client, tasks: asyncio.TaskGroup) -> None:
        self._unsent.clear()  # What happened while the broker was away must not flash the lights now.
        self._send_all_again()
        client.on_message = self._hear_message
        self._heard_discovery.clear()
        own = self._devices[self.tracker.home].discovery_topic
        await client.subscribe([(f"{PREFIX}/status", 1), (own, 0)])
        await client.publish(self._availability, "online", qos=1, retain=True)
        tasks.create_task(self._send(client))
        tasks.create_task(self._check_rights(own))

    async def _check_rights(self, discovery_topic: str) -> None:
        """A broker refuses a message without a word, so the only sign is that discovery does not come back."""
        if not await wait_for(self._heard_discovery, ECHO_SECONDS) and discovery_topic in self._sent:
            denied = f"the broker does not let this login publish and read under {PREFIX}/"
            self.tracker.set_trouble(PREFIX, f"Home Assistant may not find this table: {denied}. Mend its access list.")
            await self._heard_discovery.wait()
        self.tracker.set_trouble(PREFIX, None)

    def _hear_message(self, message: aiomqtt.Message) -> None:
        if message.payload == b"online":
            self._send_all_again()
        elif message.topic.value.endswith("/config") and not message.retain:
            self._heard_discovery.set()

    async def _send(self, client: aiomqtt.Client) -> None:
        while True:
            await self._has_news.wait()
            self._has_news.clear()
            changed, self._changed = self._changed, set()
            events = [self._unsent.popleft() for _ in range(len(self._unsent))]
            for table in changed:
                for where, payload in self._retained(table).items():
                    if self._sent.get(where) != payload:
                        self._sent[where] = payload
                        await client.publish(where, payload, qos=1, retain=True)
            # After discovery, which declares their types. At most once: Home Assistant would fire a duplicate too.
            for where, payload in events:
                await client.publish(where, payload, qos=0)

    def _retained(self, table: str) -> dict[str, str]:
        try:
            return {} if self.tracker.held_elsewhere(table) else self._devices[table].retained(self.tracker)
        except Exception:
            log.exception("Table %r cannot be described to Home Assistant.", table)
            return {}
