"""`doubledice serve`: starts the broker, the tracker and the page, and stops them in good order."""

import asyncio
import contextlib
import itertools
import socket
import sys
import threading
import uuid
import webbrowser
from collections.abc import AsyncIterator, Coroutine, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import uvicorn

from companion.bridges.home_assistant import HomeAssistant
from companion.bridges.link import MqttBridge
from companion.bridges.speech import Speaker
from companion.bridges.webhooks import Webhooks
from companion.bridges.webhooks.hook import Hook
from companion.server.network import certificate_for, keys_for, lan_address, listen
from companion.store.backup import back_up_daily
from companion.store.recovery import open_or_recover
from companion.store.running import noted, sole_use, tracker_id
from companion.tracker.taps.base import Actor
from companion.tracker.taps.seating import Start
from companion.tracker.tracker import Tracker
from companion.web.address import LOOPBACK, Keys, Network
from companion.web.app import make_app
from companion.web.hub import Hub
from drivers.mqtt import BrokerAddress
from drivers.refusal import Refusal
from drivers.stations.camera_choice import CameraFlags
from drivers.stations.served import ServedSources
from drivers.tasks import cancel, stop_signal

BACKUP_CHECK_SECONDS = 600
NOTICE_SECONDS = 600
MAX_SOCKET_MESSAGE = 4 * 2**20


@dataclass(frozen=True)
class Settings:
    data: Path
    port: int
    mqtt_port: int
    broker: BrokerAddress | None = None
    tables: tuple[str, ...] = ()
    lan: bool = False
    browser: bool = True
    camera: CameraFlags = field(default_factory=CameraFlags)
    speak: bool = False
    home_assistant: bool = False
    webhooks: tuple[Hook, ...] = ()
    start: Start | None = None
    demo: bool = False
    any_free_port: bool = False
    keys: Keys | None = None
    """Those of the demo that this run follows, so that its screens stay let in."""
    commands: bool = False

    @property
    def takes_commands(self) -> bool:
        """Who may publish on an outside broker is not ours to check, so there the host must ask for it."""
        return self.commands or self.broker is None


async def serve(settings: Settings) -> Settings | None:
    """Run until told to stop. If someone leaves the demo, returns the settings with the ports that it was using."""
    async with contextlib.AsyncExitStack() as stack:
        stopping = stack.enter_context(stop_signal())
        stack.enter_context(sole_use(settings.data))

        def open_port(port: int, flag: str, or_any: bool = settings.any_free_port) -> socket.socket:
            return stack.enter_context(listen(port, settings.lan, flag, or_any=or_any))

        page = open_port(settings.port, "--port")
        mqtt = None if settings.broker else open_port(settings.mqtt_port, "--mqtt-port")
        secure = open_port(_port_of(page) % 65535 + 1, "--port", or_any=True) if settings.lan else None
        network = Network(LOOPBACK, _port_of(page))
        if secure:
            network = Network(lan_address(), _port_of(page), settings.keys or keys_for(settings.data), _port_of(secure))

        tracker = _open_tracker(settings, stack)
        broker = settings.broker or await _start_broker(mqtt, network, stack)
        link = MqttBridge(tracker, broker, tracker_id(settings.data), settings.takes_commands)
        sources = ServedSources(settings.data, broker, tracker.home, settings.camera, demo=settings.demo)
        webhooks = await stack.enter_async_context(Webhooks(tracker, settings.data, settings.webhooks))
        hub = Hub(settings.data, broker, tracker, network, lambda: link.is_ready, sources, webhooks, settings.demo)
        if settings.speak:
            tracker.listeners.append((speaker := Speaker(tracker.home)).hear)
            stack.callback(speaker.hush)
        # The password of someone else's broker is never written down.
        stack.enter_context(noted(settings.data, broker if mqtt else replace(broker, password=None), network.own_url))
        jobs = [await stack.enter_async_context(_running(job)) for job in (link.run(), _keep_house(hub))]
        if settings.home_assistant:
            home_assistant = HomeAssistant(tracker, broker, settings.takes_commands)
            jobs.append(await stack.enter_async_context(_running(home_assistant.run())))
        if settings.start:
            await _open_game(hub, settings.start)

        await stack.enter_async_context(sources)
        app = make_app(hub)
        await stack.enter_async_context(_web_server(app, page))
        if secure:
            await stack.enter_async_context(_web_server(app, secure, certificate_for(settings.data, network.address)))
        _greet(hub, built_in=mqtt is not None)
        if settings.browser:
            threading.Thread(target=webbrowser.open, args=[network.own_url], daemon=True).start()

        ends = [asyncio.ensure_future(end.wait()) for end in (stopping, hub.leaving_demo)]
        await asyncio.wait([*ends, *jobs], return_when=asyncio.FIRST_COMPLETED)
        for end in ends:
            end.cancel()
        goes_on = hub.leaving_demo.is_set() and not stopping.is_set()
        return replace(settings, port=network.port, mqtt_port=broker.port, keys=network.keys) if goes_on else None


def _port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def _open_tracker(settings: Settings, stack: contextlib.AsyncExitStack) -> Tracker:
    db, notice = open_or_recover(settings.data)
    tracker = Tracker(db, settings.tables)
    stack.callback(tracker.close)
    tracker.open_tables()
    if notice:
        tracker.set_trouble("recovery", notice)
        asyncio.get_running_loop().call_later(NOTICE_SECONDS, tracker.set_trouble, "recovery", None)
    return tracker


async def _start_broker(
    listener: socket.socket | None, network: Network, stack: contextlib.AsyncExitStack
) -> BrokerAddress:
    from companion.server.broker import built_in_broker

    assert listener is not None
    password = network.keys.host if network.keys else None
    await stack.enter_async_context(built_in_broker(listener, network.keys))
    return BrokerAddress(LOOPBACK, _port_of(listener), password and "dice", password)


async def _open_game(hub: Hub, start: Start) -> None:
    """`--game` opens a game at each table that this tracker was given, unless one is under way there."""
    for _ in range(100):  # So that its first call is heard on `announce`.
        if hub.is_taking_rolls() or "broker" in hub.tracker.troubles:
            break
        await asyncio.sleep(0.02)
    for name in hub.tracker.only or [hub.table]:
        table = hub.tracker.look_at(name)
        if table.playing or table.trouble or hub.tracker.held_elsewhere(name):
            print(f"A game is already under way at table {name}, so it goes on.", file=sys.stderr)
        else:
            hub.tracker.tap(name, start.model_copy(update={"id": uuid.uuid4().hex}), Actor(is_table=True))


async def _keep_house(hub: Hub) -> None:
    for second in itertools.count():
        await asyncio.sleep(1)
        hub.tracker.look_for_restore()
        if second % BACKUP_CHECK_SECONDS == 2 and not hub.demo:
            await _back_up(hub)


async def _back_up(hub: Hub) -> None:
    try:
        await asyncio.to_thread(back_up_daily, hub.data)
        hub.tracker.set_trouble("backup", None)
    except (Refusal, OSError) as error:
        hub.tracker.set_trouble("backup", f"Today's backup failed. {error}")


def _greet(hub: Hub, *, built_in: bool) -> None:
    network = hub.network
    lines = [f"Table screen: {network.own_url}"]
    if network.keys:
        lines.append(f"  on another device: {network.url}/?key={network.keys.host}")
        lines.append(f"Phones: {network.url}/phone?key={network.keys.join}")
    if built_in:
        login = "dice:KEY@" if network.keys else ""
        which = ", where KEY is the key in the phones' link" if network.keys else ""
        lines.append(f"Dice: mqtt://{login}{network.address}:{hub.broker.port}{which}")
    lines.append("This is the demo: nothing is kept." if hub.demo else f"Data: {hub.data}")
    print(*lines, "Press Ctrl+C to stop.", sep="\n", flush=True)


@contextlib.asynccontextmanager
async def _running(job: Coroutine[Any, Any, None]) -> AsyncIterator["asyncio.Task[None]"]:
    task = asyncio.create_task(job)
    try:
        yield task
    finally:
        await cancel(task)


class _Uvicorn(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@contextlib.asynccontextmanager
async def _web_server(app: Any, listener: socket.socket, certificate: Path | None = None) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ssl_certfile=certificate,
        log_config=None,
        log_level="error",
        access_log=False,  # A link can hold a key.
        proxy_headers=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=MAX_SOCKET_MESSAGE,
        timeout_graceful_shutdown=2,
    )
    server = _Uvicorn(config)
    task = asyncio.create_task(server.serve([listener]))
    while not (server.started or task.done()):
        await asyncio.sleep(0.005)
    try:
        if not server.started:
            raise Refusal("The page's server did not start.")
        yield
    finally:
        server.should_exit = True
        await task
