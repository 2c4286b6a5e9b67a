"""The Dice page's routes, and the webhook for the Pixels app."""

import asyncio
import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Request

from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.uploads import receive
from drivers.refusal import Refusal
from drivers.sensors.bag import KnownDie
from drivers.sensors.receiver import LiveDie
from drivers.serial import ports
from drivers.stations.sensor_dice import SensorDice

WEBHOOK_BYTES = 16 * 1024
WEBHOOK_SECONDS = 10

Text = Annotated[str, Body(embed=True, max_length=500)]


def router(hub: Hub) -> APIRouter:
    routes = APIRouter()
    for part in (_dice_routes(hub), _board_routes(hub)):
        routes.include_router(part, prefix="/api/sensors", dependencies=[Depends(host_only)])

    @routes.post("/api/pixels")
    async def pixels_webhook(request: Request, table: str | None = None) -> dict[str, Any]:
        body = await _small_object(request)
        return hub.sources.sensor_dice().take_webhook(body, request.query_params, hub.table_named(table))

    return routes


def _dice_routes(hub: Hub) -> APIRouter:
    routes = APIRouter()

    @routes.get("")
    async def state(table: str | None = None) -> dict[str, Any]:
        return _view(hub.sources.sensor_dice(), hub.table_named(table))

    @routes.post("/search")
    async def search() -> None:
        hub.sources.sensor_dice().search()

    @routes.post("/add")
    async def add(die: Text, table: str | None = None) -> None:
        hub.sources.sensor_dice().add(die, hub.table_named(table))

    @routes.post("/forget")
    async def forget(die: Text) -> None:
        await hub.sources.sensor_dice().forget(die)

    @routes.post("/name")
    async def rename(die: Text, name: Text) -> None:
        hub.sources.sensor_dice().bag.rename(die, name)

    @routes.post("/player")
    async def give(die: Text, player: Text) -> None:
        hub.sources.sensor_dice().bag.give(die, player)

    @routes.post("/shell")
    async def set_shell(die: Text, kind: Text) -> None:
        hub.sources.sensor_dice().bag.set_shell(die, kind)

    @routes.post("/command")
    async def command(die: Text, command: Annotated[Literal["blink", "calibrate"], Body()]) -> None:
        hub.sources.sensor_dice().command(die, command)

    @routes.post("/pair")
    async def pair(outer: Text, inner: Text) -> None:
        hub.sources.sensor_dice().bag.pair(outer, inner)

    @routes.post("/unpair")
    async def unpair(die: Text) -> None:
        hub.sources.sensor_dice().bag.unpair(die)

    @routes.post("/pair-by-rolling")
    async def pair_by_rolling(on: Annotated[bool, Body(embed=True)], table: str | None = None) -> None:
        hub.sources.sensor_dice().pair_by_rolling(hub.table_named(table), on)

    return routes


def _board_routes(hub: Hub) -> APIRouter:
    routes = APIRouter()

    @routes.get("/ports")
    async def usb_ports() -> list[dict[str, str]]:
        found = await asyncio.to_thread(ports.list_all)
        return [{"name": port.name, "description": port.description} for port in found if port.usb]

    @routes.post("/add-board")
    async def add_board(
        port: Text,
        baud: Annotated[int, Body(ge=50, le=12_000_000)] = 115200,
        kind: Annotated[Literal["double_d6", "double_d10"] | None, Body()] = None,
        table: str | None = None,
    ) -> None:
        await hub.sources.sensor_dice().add_board(port.strip(), baud, kind, hub.table_named(table))

    @routes.post("/forget-board")
    async def forget_board(port: Text, table: str | None = None) -> None:
        await hub.sources.sensor_dice().forget_board(port, hub.table_named(table))

    return routes


def _view(sensors: SensorDice, table: str) -> dict[str, Any]:
    sensors.bag.refresh()
    throws = sensors.throws.get(table)
    pairing = throws.pairing if throws else None
    return {
        "table": table,
        "dice": [_die_view(sensors, die) for die in sensors.bag.dice.values() if die.table == table],
        "messages": [one.message for one in sensors.receivers(table) if one.message and one.is_open],
        "bluetooth": sensors.bluetooth(),
        "pairing": {"active": pairing.active, "prompt": pairing.prompt} if pairing else None,
        "boards": [
            {"port": board.port, "trouble": None if receiver.is_open else receiver.message}
            for board, receiver in sensors.boards(table)
        ],
    }


def _die_view(sensors: SensorDice, die: KnownDie) -> dict[str, Any]:
    links = [one.dice[die.id] for one in sensors.receivers(die.table) if die.id in one.dice]
    live = max(links, key=lambda link: link.link == "connected", default=LiveDie())
    throws = sensors.throws.get(die.table)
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
    body, too_large = bytearray(), f"A Pixels request has at most {WEBHOOK_BYTES // 1024} kB."
    await receive(request, body.extend, WEBHOOK_BYTES, too_large, WEBHOOK_SECONDS)
    try:
        data = json.loads(body.strip() or b"{}")
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise Refusal("A Pixels request is a JSON object. In the app, set the format to JSON.")
    return data
