"""Runs in MicroPython's unix port: the real firmware, on a simulated board.

Arguments: the chip ("lis3dh" or "mpu6050") and the board's unique id. In the working folder, `samples` feeds the
accelerometer, `to_radio` and `from_radio` are the air, and `log` tells what the hardware was made to do.
Time runs fast while there are samples to play.
"""

import binascii
import struct
import sys
import time as real_time

CHIP, UNIQUE_ID = sys.argv[1:3]


class Inbox:
    def __init__(self, name):
        self._file, self._partial = open(name), ""  # noqa: PTH123, SIM115

    def line(self):
        self._partial += self._file.readline()
        if not self._partial.endswith("\n"):
            return None
        line, self._partial = self._partial, ""
        return line.split()


def append(name, line):
    with open(name, "a") as file:  # noqa: PTH123
        file.write(line + "\n")


class World:
    now, gravity, millivolts, radio = 0, (0.0, 0.0, 1.0), 4000, None
    samples, air = Inbox("samples"), Inbox("to_radio")

    @classmethod
    def advance(cls, ms):
        cls.now += ms
        words = cls.samples.line()
        if not words:
            real_time.sleep_ms(min(ms, 10))
        elif words[0] == "wait":
            cls.now += int(words[1])
        elif words[0] == "cell":
            cls.millivolts = int(words[1])
        elif words[0] == "mark":
            append("log", " ".join(words))
        else:
            cls.gravity = tuple(float(word) for word in words)
        if cls.radio:
            cls.radio.listen()


class time:
    sleep_ms = World.advance
    # The count is about to wrap round.
    ticks_ms = staticmethod(lambda: (World.now - 3000) % 2**30)
    ticks_diff = staticmethod(lambda later, earlier: (later - earlier + 2**29) % 2**30 - 2**29)


class I2C:
    """The chips start asleep, at ±2 g, and answer only at their own address."""

    def __init__(self, bus, sda, scl):
        self.address = 0x19 if CHIP == "lis3dh" else 0x68
        self.registers = {0x0F: 0x33, 0x20: 0x07, 0x23: 0} if CHIP == "lis3dh" else {0x75: 0x70, 0x6B: 0x40, 0x1C: 0}

    def scan(self):
        return [0x3C, self.address]

    def writeto_mem(self, address, register, data):
        assert address == self.address
        self.registers[register] = data[0]

    def readfrom_mem(self, address, register, count):
        assert address == self.address
        if CHIP == "lis3dh" and register == 0xA8:
            return self._sample("<hhh", self.registers[0x20] >> 4, 16000 >> (self.registers[0x23] >> 4 & 3))
        if CHIP == "mpu6050" and register == 0x3B:
            return self._sample(">hhh", not self.registers[0x6B] & 0x40, 16384 >> (self.registers[0x1C] >> 3 & 3))
        return bytes([self.registers.get(register, 0)] * count)

    def _sample(self, layout, is_awake, counts_per_g):
        counts = [max(-32768, min(32767, int(g * counts_per_g))) if is_awake else 0 for g in World.gravity]
        return struct.pack(layout, *counts)


class Pin:
    OUT = 1

    def __init__(self, number, mode=None):
        self._lit = False

    def value(self, lit):
        if lit and not self._lit:
            append("log", "led")
        self._lit = lit


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin, atten):
        pass

    def read_uv(self):
        return World.millivolts * 500


class machine:
    I2C, Pin, ADC = I2C, Pin, ADC
    unique_id = staticmethod(UNIQUE_ID.encode)

    @staticmethod
    def lightsleep(ms):
        append("log", "sleep")
        World.advance(ms)


class BLE:
    def active(self, on):
        World.radio, self._written, self._limit = self if on else None, b"", 20
        append("from_radio", "on" if on else "off")

    def config(self, gap_name):
        pass

    def irq(self, handler):
        self._handler = handler

    def gatts_register_services(self, services):
        ((_, characteristics),) = services
        assert [flags for _, flags in characteristics] == [0x10, 0x08]
        return ((16, 19),)

    def gatts_set_buffer(self, handle, size, appending):
        self._limit = size

    def gap_advertise(self, interval_us, adv_data, resp_data):
        assert len(adv_data) <= 31 and len(resp_data) <= 31 and interval_us >= 20_000
        append("from_radio", f"advert {adv_data.hex()} {resp_data.hex()}")

    def gatts_notify(self, connection, handle, data):
        assert handle == 16
        append("from_radio", "notify " + data[:20].hex())

    def gatts_read(self, handle):
        data, self._written = self._written[: self._limit], b""
        return data

    def listen(self):
        words = World.air.line()
        if words and words[0] == "write":
            self._written += binascii.unhexlify(words[1])[:20]
            self._handler(3, (0, 19))
        elif words:
            self._handler(1 if words[0] == "connect" else 2, (0, 0, b""))


class bluetooth:
    BLE = BLE
    UUID = staticmethod(lambda text: bytes(reversed(binascii.unhexlify(text.replace("-", "")))))


sys.modules.update({"time": time, "machine": machine, "bluetooth": bluetooth})
print("ESP-ROM:esp32c3-api1-20210207\r\nrst:0x1 (POWERON),boot:0xc (SPI_FAST_FLASH_BOOT)\r\nentry 0x403cc710")
__import__("firmware.main")
