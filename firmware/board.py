"""The board around the die: pins, clock, battery, sleep and the main loop."""

import binascii
import os
import struct
import time

import machine

from firmware import accelerometers, config
from firmware.die import UNKNOWN_BATTERY, Die
from firmware.links import BleLink, Link, SerialLink
from firmware.motion import START_G
from firmware.vectors import distance

SAMPLE_MS = 10
DOZE_MS = 250
BATTERY_MS = 10_000
# A lithium-polymer cell under a light load, roughly: millivolts and per cent.
DISCHARGE = ((3300, 0), (3600, 10), (3700, 30), (3800, 55), (4000, 82), (4200, 100))
NO_CELL_MV = 2500


class Clock:
    """Milliseconds since power-on. MicroPython's own count wraps round."""

    def __init__(self) -> None:
        self._ticks = time.ticks_ms()
        self._now: int = 0

    def now(self) -> int:
        ticks = time.ticks_ms()
        self._now += int(time.ticks_diff(ticks, self._ticks))
        self._ticks = ticks
        return self._now


def battery_percent(millivolts: int) -> int:
    if millivolts < NO_CELL_MV:
        return UNKNOWN_BATTERY
    low_mv, low_percent = NO_CELL_MV - 1, 0
    for high_mv, high_percent in DISCHARGE:
        if millivolts <= high_mv:
            return low_percent + (high_percent - low_percent) * (millivolts - low_mv) // (high_mv - low_mv)
        low_mv, low_percent = high_mv, high_percent
    return 100


class Board:
    def __init__(self) -> None:
        number = binascii.crc32(machine.unique_id()) & 0xFFFFFFFF
        boot = struct.unpack("<I", os.urandom(4))[0]
        self._links: list[Link] = [SerialLink(number, boot)]
        try:
            import bluetooth

            self._links.append(BleLink(number, boot, bluetooth))
        except ImportError:
            print("This board has no Bluetooth, so the die works over USB only.")
        self._i2c = machine.I2C(0, sda=machine.Pin(config.SDA_PIN), scl=machine.Pin(config.SCL_PIN))
        self._led = None if config.LED_PIN is None else machine.Pin(config.LED_PIN, machine.Pin.OUT)
        self._cell = None
        if config.BATTERY_PIN is not None:
            self._cell = machine.ADC(machine.Pin(config.BATTERY_PIN), atten=machine.ADC.ATTN_11DB)
        self._clock = Clock()
        self._die = Die(self._links, boot)

    def run(self) -> None:
        """A loose wire must not cost the rolls that are kept, so the sensor is simply looked for again."""
        while True:
            try:
                sensor = accelerometers.find(self._i2c)
                if sensor:
                    self._play(sensor)
            except OSError as error:
                print("Hardware fault:", error)
            print("No accelerometer answers. Check the wires to SDA and SCL, and config.py.")
            time.sleep_ms(1000)

    def _play(self, sensor: accelerometers.Accelerometer) -> None:
        sensor.wake()
        time.sleep_ms(100)
        battery_due = 0
        while True:
            now = self._clock.now()
            if self._cell and now >= battery_due:
                battery_due = now + BATTERY_MS
                self._die.battery = battery_percent(self._cell.read_uv() * config.BATTERY_DIVIDER // 1000)
            self._die.step(sensor.read(), now)
            if self._led:
                self._led.value(self._die.is_lit(now))
            if now - self._die.active_at > config.IDLE_MS:
                self._sleep(sensor)
            time.sleep_ms(max(1, SAMPLE_MS - (self._clock.now() - now)))

    def _sleep(self, sensor: accelerometers.Accelerometer) -> None:
        """Light sleep keeps the rolls in memory, and wakes soon enough to see the throw that follows a pick-up."""
        for link in self._links:
            link.suspend()
        try:
            resting = sensor.read()
            sensor.doze()
            machine.lightsleep(DOZE_MS)
            while distance(sensor.read(), resting) < START_G:
                machine.lightsleep(DOZE_MS)
                self._clock.now()
            sensor.wake()
        finally:
            self._die.active_at = self._clock.now()
            for link in self._links:
                link.resume()


def start() -> None:
    Board().run()
