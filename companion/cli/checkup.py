"""The checks behind `doubledice doctor`."""

import asyncio
import os
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import aiomqtt
from bleak.backends.device import BLEDevice

from companion.store.backup import CURE
from companion.store.recovery import is_damaged
from drivers.ble import adapter
from drivers.ble.dialect import Advert, Dialect
from drivers.mqtt import BrokerAddress
from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, tidy_name
from drivers.serial import ports

SCAN_SECONDS = 2.0
BROKER_SECONDS = 5.0
LOW_DISK_BYTES = 50_000_000


@dataclass(frozen=True)
class Finding:
    part: str
    state: Literal["ok", "note", "fault"]
    """A "note" is about something that can be done without."""
    message: str


async def check_all(data: Path, broker: BrokerAddress, *, is_broker_named: bool) -> list[Finding]:
    bluetooth, mqtt = await asyncio.gather(_check_bluetooth(), _check_broker(broker, is_broker_named))
    # Last, since on Windows a camera can leave the thread in a COM mode in which bleak cannot work. And on this
    # thread, since macOS asks for the camera's permission on no other.
    return [_check_camera(), bluetooth, _check_serial(), mqtt, _check_data(data)]


def _check_camera() -> Finding:
    try:
        from drivers.camera.devices import check_camera
    except ImportError as error:
        return Finding("Camera", "note", f"OpenCV does not load ({error}). Install doubledice again.")
    works, message = check_camera()
    return Finding("Camera", "ok" if works else "note", message)


async def _check_bluetooth() -> Finding:
    dice: dict[str, Dialect] = {}

    def seen(device: BLEDevice, advert: Advert) -> None:
        if die := dice.get(device.address) or adapter.recognise(advert):
            die.advertised(advert, time.monotonic(), is_linked=False)
            dice[device.address] = die

    try:
        async with adapter.scanning(seen):
            await asyncio.sleep(SCAN_SECONDS)
    except Exception as error:
        return Finding("Bluetooth", "note", adapter.explain(error))
    if not dice:
        return Finding("Bluetooth", "ok", "It works, but no dice are in range. Wake them, and close their phone app.")
    return Finding("Bluetooth", "ok", f"In range: {'; '.join(map(_describe, dice.values()))}.")


def _describe(die: Dialect) -> str:
    name = tidy_name(die.name, die.die_id or "a die")
    label = f"{name} ({die.die_id})" if die.die_id and die.die_id != name else name
    return f"{label} {die.unusable.rstrip('.')}" if die.unusable else label


def _check_serial() -> Finding:
    """No port is opened, as that would reset the board on it."""
    usb = [port for port in ports.list_all() if port.usb]
    if not usb:
        return Finding("Serial ports", "note", "No USB board is plugged in. If you have one, try another data cable.")
    for port in usb:
        if sys.platform != "win32" and not os.access(port.name, os.R_OK | os.W_OK):
            return Finding("Serial ports", "note", ports.permission_cure(port.name))
    return Finding("Serial ports", "ok", f"Found {', '.join(map(str, usb))}.")


async def _check_broker(broker: BrokerAddress, is_named: bool) -> Finding:
    try:
        async with asyncio.timeout(BROKER_SECONDS), broker.client():
            return Finding("Broker", "ok", f"A broker answers at {broker}.")
    except (aiomqtt.MqttError, TimeoutError) as error:
        if is_named:
            return Finding("Broker", "fault", broker.explain(error if str(error) else TimeoutError("timed out")))
        return Finding("Broker", "note", f"None is running at {broker}. `doubledice serve` starts its own.")


def _check_data(data: Path) -> Finding:
    cure = "Choose another with --data or DOUBLEDICE_DATA."
    try:
        data.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=data) as probe:
            probe.write(b"doubledice")
        free = shutil.disk_usage(data).free
        dice = len(Bag(data).dice)
        if is_damaged(data):
            return Finding("Data folder", "fault", f"The database in {data} is damaged or missing. {CURE}")
    except OSError as error:
        return Finding("Data folder", "fault", f"Cannot write in {data}: {error.strerror}. {cure}")
    except Refusal as refusal:
        return Finding("Data folder", "fault", str(refusal))
    if free < LOW_DISK_BYTES:
        return Finding("Data folder", "fault", f"{data} has only {free // 1_000_000} MB free. Make room. {cure}")
    return Finding("Data folder", "ok", f"{data} has {free / 1e9:.1f} GB free and remembers {dice} sensor dice.")
