"""The computer's Bluetooth adapter: what it sees, and what to do when it does not work."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import AsyncIterator, Callable

from bleak import BleakAdapter, BleakScanner
from bleak.backends.device import BLEDevice
from bleak.exc import BleakBluetoothNotAvailableError, BleakDBusError
from bleak.exc import BleakBluetoothNotAvailableReason as Reason

from drivers.ble.dialect import NORDIC_SERVICE, Advert, Dialect
from drivers.ble.godice import GoDice
from drivers.ble.homebuilt import HomeBuilt
from drivers.ble.pixels_dialect import Pixels
from drivers.sensors import homebuilt, pixels

CALL_SECONDS = 10.0

# bleak warns of things that the driver mends by itself.
logging.getLogger("bleak").setLevel(logging.ERROR)

_NO_DONGLE = "Plug in a USB Bluetooth adapter, or use the Pixels webhook or a serial die."
_SWITCH_ON = {"linux": "in the system's settings, or run `rfkill unblock bluetooth` and `bluetoothctl power on`"}
_ALLOW = {
    "darwin": "Allow your terminal under System Settings, Privacy & Security, Bluetooth.",
    "win32": "Allow it under Settings, Privacy & security, Radios.",
    "linux": "Run `sudo usermod -aG bluetooth $USER`, then log in again.",
}


def recognise(advert: Advert) -> Dialect | None:
    return GoDice.recognise(advert) or HomeBuilt.recognise(advert) or Pixels.recognise(advert)


@contextlib.asynccontextmanager
async def scanning(seen: Callable[[BLEDevice, Advert], None]) -> AsyncIterator[None]:
    """Scan actively meanwhile. bleak lets each system's own errors through, so callers catch `Exception`."""
    scanner = BleakScanner(
        lambda device, data: seen(
            device,
            Advert(data.local_name or device.name, data.service_uuids, data.manufacturer_data, data.service_data),
        ),
        bluez={"filters": {"DuplicateData": True}},
    )
    async with asyncio.timeout(CALL_SECONDS):
        await scanner.start()
    try:
        with contextlib.suppress(Exception):
            await _see_connected(seen)
        yield
    finally:
        with contextlib.suppress(Exception):
            async with asyncio.timeout(CALL_SECONDS):
                await scanner.stop()


async def _see_connected(seen: Callable[[BLEDevice, Advert], None]) -> None:
    """The system keeps the links of a program that was killed, and a connected die does not advertise."""
    async with asyncio.timeout(CALL_SECONDS):
        adapter = await BleakAdapter.get()
        for service in (NORDIC_SERVICE, pixels.SERVICE, homebuilt.SERVICE):
            for device in await adapter.get_connected_devices([service]):
                cached = device.details.get("props", {}) if isinstance(device.details, dict) else {}
                service_data = {uuid: bytes(data) for uuid, data in cached.get("ServiceData", {}).items()}
                seen(device, Advert(device.name, [service], service_data=service_data))


def is_passing(error: Exception) -> bool:
    """The adapter is only busy."""
    return isinstance(error, BleakDBusError) and error.dbus_error.endswith((".InProgress", ".Busy"))


def explain(error: Exception) -> str:
    """Why Bluetooth cannot be used, and how to mend it."""
    reason = error.reason if isinstance(error, BleakBluetoothNotAvailableError) else None
    dbus_error = error.dbus_error.rpartition(".")[2] if isinstance(error, BleakDBusError) else None
    if reason is Reason.POWERED_OFF or dbus_error == "NotReady":
        return f"Bluetooth is switched off. Switch it on {_SWITCH_ON.get(sys.platform, 'in the settings')}."
    if reason is Reason.NO_BLUETOOTH:
        return f"This computer has no Bluetooth adapter. {_NO_DONGLE}"
    if reason is Reason.NO_BLE_CENTRAL_ROLE:
        return f"This computer's Bluetooth adapter is too old for Bluetooth Low Energy. {_NO_DONGLE}"
    is_denied = reason in (Reason.DENIED_BY_USER, Reason.DENIED_BY_SYSTEM, Reason.DENIED_BY_UNKNOWN)
    # macOS is silent for as long as its question about Bluetooth is on the screen.
    is_denied = is_denied or (sys.platform == "darwin" and isinstance(error, TimeoutError))
    if is_denied or dbus_error in ("AccessDenied", "NotAuthorized") or isinstance(error, PermissionError):
        return f"This program has no permission to use Bluetooth. {_ALLOW.get(sys.platform, '')}"
    if dbus_error in ("ServiceUnknown", "NameHasNoOwner", "ServiceNotFound", "NoSuchUnit"):
        return "The Bluetooth service is not running. Install BlueZ, then run `sudo systemctl start bluetooth`."
    if isinstance(error, FileNotFoundError | ConnectionRefusedError) and sys.platform == "linux":
        return (
            "Bluetooth cannot be reached, because the system's D-Bus is not running. Install and start dbus and bluez; "
            "in a container, share /run/dbus with it."
        )
    return f"Bluetooth does not answer ({str(error) or type(error).__name__}). Switch it off and on again."
