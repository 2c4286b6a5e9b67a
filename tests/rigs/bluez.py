"""A simulated BlueZ on a private D-Bus, with dice. bleak talks to it unmodified."""

import asyncio
import struct
import subprocess
import sys
import tempfile
import threading

import pytest

from tests.support import program

ADAPTER = "/org/bluez/hci0"
NORDIC = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
D6 = {1: (-64, 0, 0), 2: (0, 0, 64), 3: (0, 64, 0), 4: (0, -64, 0), 5: (0, 0, -64), 6: (64, 0, 0)}
_SIGNATURES = {"Adapter": "o", "Device": "o", "Service": "o", "RSSI": "n", "MTU": "q"}
_TYPES = {str: "s", bool: "b", list: "as", bytes: "ay"}


class Failure(Exception):
    pass


class BlueZ:
    """It runs in a thread of its own. Tests call `Peripheral`'s public methods and `power` from theirs."""

    def __init__(self, max_links=99):
        if sys.platform != "linux":
            pytest.skip("BlueZ is Linux's")
        self.max_links = max_links
        self.peripherals = {}
        self.objects = {}
        self.is_scanning = False
        self._is_connecting = False

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        command = [program("dbus-daemon"), "--session", "--nofork", "--print-address"]
        command.append(f"--address=unix:path={self._folder.name}/bus")
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = self._daemon.stdout.readline().strip()
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self.loop).result(30)
        return self

    def __exit__(self, *_):
        self.call(self._bus.disconnect)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()
        self._daemon.kill()
        self._daemon.communicate()
        self._folder.cleanup()

    def call(self, function, *arguments):
        async def inside():
            return function(*arguments)

        return asyncio.run_coroutine_threadsafe(inside(), self.loop).result(30)

    def add(self, peripheral):
        peripheral.bluez = self
        peripheral.address = f"C0:00:00:00:00:{len(self.peripherals) + 1:02X}"
        peripheral.path = f"{ADAPTER}/dev_{peripheral.address.replace(':', '_')}"
        self.call(self.peripherals.__setitem__, peripheral.path, peripheral)
        return peripheral

    def power(self, on):
        """As on a real adapter, switching off ends the scan and every link, and switching on restores neither."""

        def switch():
            self.is_scanning = False
            for peripheral in self.peripherals.values():
                peripheral.unlink()
            self.change(ADAPTER, Powered=on)

        self.call(switch)

    def remove_adapter(self):
        self.call(self.unexport, ADAPTER)

    def stop_service(self):
        asyncio.run_coroutine_threadsafe(self._bus.release_name("org.bluez"), self.loop).result(30)

    async def _start(self):
        from dbus_fast.aio import MessageBus

        self._bus = await MessageBus(bus_address=self.address).connect()
        self._bus.add_message_handler(self._handle)
        await self._bus.request_name("org.bluez")
        self.export(ADAPTER, "Adapter1", Address="00:00:00:00:00:01", Powered=True, Roles=["central"])
        self._advertise()

    def _advertise(self):
        for peripheral in self.peripherals.values():
            peripheral.advertise()
        self.loop.call_later(0.1, self._advertise)

    def export(self, path, interface, **properties):
        self.objects[path] = {f"org.bluez.{interface}": _variants(properties)}
        self._signal("/", "ObjectManager", "InterfacesAdded", "oa{sa{sv}}", path, self.objects[path])

    def unexport(self, path):
        self._signal("/", "ObjectManager", "InterfacesRemoved", "oas", path, list(self.objects.pop(path)))

    def change(self, path, **properties):
        ((interface, current),) = self.objects[path].items()
        current.update(_variants(properties))
        self._signal(path, "Properties", "PropertiesChanged", "sa{sv}as", interface, _variants(properties), [])

    def _signal(self, path, interface, member, signature, *body):
        from dbus_fast import Message

        self._bus.send(Message.new_signal(path, f"org.freedesktop.DBus.{interface}", member, signature, list(body)))

    def _handle(self, message):
        from dbus_fast import Message, MessageType

        if message.message_type != MessageType.METHOD_CALL:
            return None
        if message.member == "GetManagedObjects":
            return Message.new_method_return(message, "a{oa{sa{sv}}}", [self.objects])
        try:
            if message.member == "Connect":
                return self._connect(message)
            self._obey(message)
        except Failure as failure:
            return Message.new_error(message, f"org.bluez.Error.{failure}", str(failure))
        return Message.new_method_return(message)

    def _obey(self, message):
        peripheral = self.peripherals.get(message.path[: len(ADAPTER) + 22])
        if message.member in ("StartDiscovery", "StopDiscovery"):
            self._need_power()
            self.is_scanning = message.member == "StartDiscovery"
        elif message.member == "Disconnect":
            peripheral.unlink()
        elif message.member in ("StartNotify", "WriteValue"):
            if not peripheral.is_linked:
                raise Failure("NotConnected")
            if message.member == "WriteValue":
                peripheral.written.append(bytes(message.body[0]))
                peripheral.on_write(bytes(message.body[0]))
            else:
                peripheral.is_subscribed = True
                peripheral.on_subscribe()

    def _need_power(self):
        if not self.objects[ADAPTER]["org.bluez.Adapter1"]["Powered"].value:
            raise Failure("NotReady")

    def _connect(self, message):
        from dbus_fast import Message

        self._need_power()
        peripheral = self.peripherals[message.path]
        peripheral.attempts += 1
        if self._is_connecting:
            raise Failure("InProgress")
        if not peripheral.accepts() or sum(other.is_linked for other in self.peripherals.values()) >= self.max_links:
            raise Failure("Failed")

        def finish():
            self._is_connecting = False
            peripheral.link()
            self._bus.send(Message.new_method_return(message))

        self._is_connecting = True
        self.loop.call_later(0.005, finish)
        return True


def _variants(properties):
    from dbus_fast import Variant

    def wrap(name, value):
        if isinstance(value, dict):
            signature = "a{qv}" if name == "ManufacturerData" else "a{sv}"
            return Variant(signature, {key: Variant("ay", data) for key, data in value.items()})
        return Variant(_SIGNATURES.get(name) or _TYPES[type(value)], value)

    return {name: wrap(name, value) for name, value in properties.items()}


class Peripheral:
    """A gadget with the Nordic UART service. It notifies only while subscribed to, and forgets that on a drop."""

    service, notifies, takes = NORDIC, NORDIC.replace("0001", "0003", 1), NORDIC.replace("0001", "0002", 1)

    def __init__(self, name):
        self.name = name
        self.in_range = True
        self.is_linked = self.is_subscribed = False
        self.written = []
        self.attempts = 0

    def send(self, *packets):
        """Notify, and return whether anybody was listening."""
        return self.bluez.call(lambda: [self.notify(packet) for packet in packets][-1])

    def drop(self, *, stay_away=False):
        self.in_range = not stay_away
        self.bluez.call(self.unlink)

    def accepts(self):
        return self.in_range

    def on_subscribe(self):
        pass

    def on_write(self, data):
        pass

    def advert(self):
        return {"RSSI": -60}

    def advertise(self):
        if not self.bluez.is_scanning or self.is_linked or not self.in_range:
            return
        if self.path in self.bluez.objects:
            self.bluez.change(self.path, **self.advert())
            return
        identity = {"Address": self.address, "Name": self.name, "Alias": self.name, "UUIDs": [self.service]}
        state = {"Adapter": ADAPTER, "Paired": False, "Connected": False, "ServicesResolved": False}
        self.bluez.export(self.path, "Device1", **identity, **state, **self.advert())

    def notify(self, packet):
        if self.is_subscribed:
            self.bluez.change(f"{self.path}/service000c/char000d", Value=packet)
        return self.is_subscribed

    def link(self):
        service = f"{self.path}/service000c"
        self.is_linked = True
        self.bluez.change(self.path, Connected=True)
        self.bluez.export(service, "GattService1", UUID=self.service, Device=self.path, Primary=True)
        for leaf, uuid, flag in (("char000d", self.notifies, "notify"), ("char0010", self.takes, "write")):
            properties = {"UUID": uuid, "Service": service, "Flags": [flag], "Value": b"", "MTU": 128}
            self.bluez.export(f"{service}/{leaf}", "GattCharacteristic1", **properties)
        self.bluez.change(self.path, ServicesResolved=True)

    def unlink(self):
        if self.is_linked:
            self.is_linked = self.is_subscribed = False
            self.bluez.change(self.path, ServicesResolved=False, Connected=False)
            for path in sorted((path for path in self.bluez.objects if path.startswith(f"{self.path}/")), reverse=True):
                self.bluez.unexport(path)


class GoDie(Peripheral):
    def __init__(self, serial="8A8272", colour="R", battery=80):
        super().__init__(f"GoDice_{serial}_{colour}_v04")
        self.id = self.name
        self.battery = battery

    def on_write(self, data):
        if data == b"\x03":
            self.notify(b"Bat" + bytes([self.battery]))

    def start(self):
        return self.send(b"R")

    def stop(self, face, how=b"S"):
        return self.send(how + struct.pack("3b", *D6[face]))

    def throw(self, face):
        self.start()
        return self.stop(face)


class Pixel(Peripheral):
    """A d6. With firmware from before 2025, it has the old UUIDs and the flat identity reply."""

    def __init__(self, number=0x816D4EE9, firmware=1736549040, name=None, scan_response=True):
        self.id = f"Pixel{number:08x}"
        super().__init__(name or self.id)
        self.number, self.firmware, self.scan_response = number, firmware, scan_response
        self.state, self.index = 1, 2
        self.is_new = firmware > 1735000000
        uuids = [f"a6b9000{n}-7a5a-43f2-a962-350c8edc9b5b" for n in (1, 2, 3)]
        self.service, self.notifies, self.takes = uuids if self.is_new else (NORDIC, NORDIC, self.takes)

    def advert(self):
        advert = {"ManufacturerData": {0x0D39 if self.is_new else 0xFFFF: bytes([6, 0x21, self.state, self.index, 70])}}
        info = {"0000180a-0000-1000-8000-00805f9b34fb": struct.pack("<II", self.number, self.firmware)}
        return advert | {"ServiceData": info if self.scan_response else {}}

    def on_write(self, data):
        if data != b"\x01":
            return
        if not self.is_new:
            fields = (2, 6, 1, 2, 0, self.number, 0, self.firmware, self.state, self.index, 70, 0)
            self.notify(struct.pack("<4BIIHI4B", *fields))
            return
        version, die = struct.pack("<HI8x", 1, self.firmware), struct.pack("<I5B", self.number, 1, 2, 6, 1, 0)
        chunks = (version, die, bytes(31), bytes(31), bytes(12), bytes([70, 0, self.state, self.index]))
        self.notify(b"\x02" + b"".join(bytes([len(chunk) + 1]) + chunk for chunk in chunks))

    def become(self, state, index=0):
        def change():
            self.state, self.index = state, index
            self.advertise()
            return self.notify(bytes([3, state, index]))

        return self.bluez.call(change)

    def start(self):
        return self.become(3)

    def stop(self, face):
        return self.become(1, face - 1)

    def throw(self, face):
        self.start()
        return self.stop(face)
