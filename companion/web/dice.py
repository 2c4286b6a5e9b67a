"""The Dice page's routes, and the webhook for the Pixels app."""

import asyncio
import contextlib
import json
import logging
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from companion.web.access import host_only
from companion.web.hub import Hub
from drivers.refusal import Refusal
from drivers.sensors.bag import KnownDie
from drivers.sensors.source import LiveDie
from drivers.serial import ports
from drivers.stations.dice import Station

WEBHOOK_BYTES = 16 * 1024
WEBHOOK_SECONDS = 10

Text = Annotated[str, Body(embed=True, max_length=500)]

log = logging.getLogger(__name__)


class _Desk:
    """Holds the station. If the dice bag cannot be read, `serve` goes on, and each request tries again."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._station: Station | None = None

    async def station(self) -> Station:
        if self._station is None:
            self._station = Station(self._hub)
            await self._station.start()
        return self._station

    def table(self, table: str | None) -> str:
        name = table or self._hub.table
        self._hub.tracker.check_name(name)
        return name

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        try:
            await self.station()
        except Refusal as refusal:
            log.warning("Sensor dice cannot start. %s", refusal)
        try:
            yield
        finally:
            if self._station:
                await self._station.close()


def router(hub: Hub) -> APIRouter:
    desk = _Desk(hub)
    routes = APIRouter(lifespan=desk.lifespan)
    for part in (_dice_routes(desk), _board_routes(desk)):
        routes.include_router(part, prefix="/api/sensors", dependencies=[Depends(host_only)])

    @routes.post("/api/pixels")
    async def pixels_webhook(request: Request, table: str | None = None) -> dict[str, Any]:
        body = await _small_object(request)
        return await (await desk.station()).take_webhook(body, request.query_params, desk.table(table))

    return routes


def _dice_routes(desk: _Desk) -> APIRouter:
    routes = APIRouter()

    @routes.get("")
    async def state(table: str | None = None) -> dict[str, Any]:
        return _view(await desk.station(), desk.table(table))

    @routes.post("/search")
    async def search() -> None:
        (await desk.station()).search()

    @routes.post("/add")
    async def add(die: Text, table: str | None = None) -> None:
        await (await desk.station()).add(die, desk.table(table))

    @routes.post("/forget")
    async def forget(die: Text) -> None:
        await (await desk.station()).forget(die)

    @routes.post("/name")
    async def rename(die: Text, name: Text) -> None:
        (await desk.station()).bag.rename(die, name)

    @routes.post("/player")
    async def give(die: Text, player: Text) -> None:
        (await desk.station()).bag.give(die, player)

    @routes.post("/shell")
    async def set_shell(die: Text, kind: Text) -> None:
        (await desk.station()).bag.set_shell(die, kind)

    @routes.post("/command")
    async def command(die: Text, command: Annotated[Literal["blink", "calibrate"], Body()]) -> None:
        (await desk.station()).command(die, command)

    @routes.post("/pair")
    async def pair(outer: Text, inner: Text) -> None:
        (await desk.station()).bag.pair(outer, inner)

    @routes.post("/unpair")
    async def unpair(die: Text) -> None:
        (await desk.station()).bag.unpair(die)

    @routes.post("/pair-by-rolling")
    async def pair_by_rolling(on: Annotated[bool, Body(embed=True)], table: str | None = None) -> None:
        (await desk.station()).pair_by_rolling(desk.table(table), on)

    return routes


def _board_routes(desk: _Desk) -> APIRouter:
    routes = APIRouter()

    @routes.get("/ports")
    async def usb_ports() -> list[dict[str, str]]:
        found = await asyncio.to_thread(ports.list_all)
        return [{"name": port.name, "description": port.description} for port in found if port.usb]

    @routes.post("/add-board")
    async def add_board(
        port: Text, baud: Annotated[int, Body(ge=50, le=12_000_000)] = 115200, table: str | None = None
    ) -> None:
        await (await desk.station()).add_board(port.strip(), baud, desk.table(table))

    @routes.post("/forget-board")
    async def forget_board(port: Text, table: str | None = None) -> None:
        await (await desk.station()).forget_board(port, desk.table(table))

    return routes


def _view(station: Station, table: str) -> dict[str, Any]:
    station.bag.refresh()
    throws = station.throws(table)
    pairing = throws.pairing if throws else None
    return {
        "table": table,
        "dice": [_die_view(station, die) for die in station.bag.dice.values() if die.table == table],
        "messages": [source.message for source in station.sources(table) if source.message and source.is_open],
        "bluetooth": station.bluetooth(),
        "pairing": {"active": pairing.active, "prompt": pairing.prompt} if pairing else None,
        "boards": [
            {"port": board.port, "trouble": None if source.is_open else source.message}
            for board, source in station.boards(table)
        ],
    }


def _die_view(station: Station, die: KnownDie) -> dict[str, Any]:
    links = [source.dice[die.id] for source in station.sources(die.table) if die.id in source.dice]
    live = max(links, key=lambda link: link.link == "connected", default=LiveDie())
    throws = station.throws(die.table)
    return {
        **die.model_dump(include={"id", "name", "maker", "via", "kind", "player", "inner"}),
        "link": live.link,
        "battery": live.battery,
        "charging": live.charging,
        "low": live.is_low,
        "commands": list(live.commands) if live.send else [],
        "face": throws.faces.get(die.id) if throws else None,
    }


async def _small_object(request: Request) -> dict[str, Any]:
    """The body as a JSON object, whatever type it claims to have. An empty body is an empty object."""
    body = b""
    try:
        async with asyncio.timeout(WEBHOOK_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > WEBHOOK_BYTES:
                    raise HTTPException(413, f"A Pixels request has at most {WEBHOOK_BYTES // 1024} kB.")
        data = json.loads(body.strip() or b"{}")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request did not arrive whole.") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise Refusal("A Pixels request is a JSON object. In the app, set the format to JSON.")
    return data
