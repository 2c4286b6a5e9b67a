"""The LIS3DH and the MPU-6050, each set to ±4 g."""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from machine import I2C

    from firmware.vectors import Vector


class Accelerometer:
    """One of these chips. Each setting is a list of (register, value)."""

    ADDRESSES: "tuple[int, ...]" = ()
    AWAKE: "tuple[tuple[int, int], ...]" = ()
    DOZING: "tuple[tuple[int, int], ...]" = ()
    SAMPLE_REGISTER = 0
    SAMPLE_LAYOUT = ""
    COUNTS_PER_G = 1

    def __init__(self, i2c: "I2C", address: int) -> None:
        self._i2c = i2c
        self._address = address

    def is_this_chip(self) -> bool:
        return True

    def wake(self) -> None:
        self._write(self.AWAKE)

    def doze(self) -> None:
        """Sample a few times a second, on little power."""
        self._write(self.DOZING)

    def _write(self, settings: "tuple[tuple[int, int], ...]") -> None:
        for register, value in settings:
            self._i2c.writeto_mem(self._address, register, bytes([value]))

    def read(self) -> "Vector":
        x, y, z = struct.unpack(self.SAMPLE_LAYOUT, self._i2c.readfrom_mem(self._address, self.SAMPLE_REGISTER, 6))
        return x / self.COUNTS_PER_G, y / self.COUNTS_PER_G, z / self.COUNTS_PER_G


class Lis3dh(Accelerometer):
    ADDRESSES = (0x18, 0x19)
    AWAKE = ((0x20, 0x57), (0x23, 0x98))  # 100 Hz; 12 bits
    DOZING = ((0x20, 0x27),)  # 10 Hz
    SAMPLE_REGISTER = 0x28 | 0x80  # the top bit steps through the six registers
    SAMPLE_LAYOUT = "<hhh"
    COUNTS_PER_G = 8000

    def is_this_chip(self) -> bool:
        return bool(self._i2c.readfrom_mem(self._address, 0x0F, 1)[0] == 0x33)


class Mpu6050(Accelerometer):
    """Known by its address alone: its many clones give other identities."""

    ADDRESSES = (0x68, 0x69)
    AWAKE = ((0x6B, 0x00), (0x6C, 0x07), (0x1C, 0x08))  # the gyroscopes stand by
    DOZING = ((0x6C, 0x47), (0x6B, 0x28))  # wakes itself at 5 Hz
    SAMPLE_REGISTER = 0x3B
    SAMPLE_LAYOUT = ">hhh"
    COUNTS_PER_G = 8192


def find(i2c: "I2C") -> "Accelerometer | None":
    for address in i2c.scan():
        for chip in (Lis3dh, Mpu6050):
            if address in chip.ADDRESSES and chip(i2c, address).is_this_chip():
                return chip(i2c, address)
    return None
