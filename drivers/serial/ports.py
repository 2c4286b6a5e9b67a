"""Serial ports: which there are, which is the board, opening it, and what to do when that fails."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import serial
from serial.tools import list_ports

from drivers.refusal import Refusal
from drivers.sensors.bag import Board
from drivers.text import shown

if sys.platform == "win32":
    _TerminalError = serial.SerialException
else:
    from termios import error as _TerminalError

READ_SECONDS = 0.1

# USB vendor ids. Bridges: WCH, Silicon Labs, FTDI, Prolific.
_BRIDGES = ("1a86", "10c4", "0403", "067b")
# Espressif, Raspberry Pi, Arduino (two), Adafruit, Seeed, SparkFun, Teensy, micro:bit, MicroPython.
_BOARDS = ("303a", "2e8a", "2341", "2a03", "239a", "2886", "1b4f", "16c0", "0d28", "f055")


@dataclass(frozen=True)
class Port:
    name: str
    description: str
    usb: str | None
    serial_number: str | None

    @property
    def is_likely(self) -> bool:
        return (self.usb or "").startswith(_BRIDGES + _BOARDS)

    def __str__(self) -> str:
        return self.name if self.description in ("", "n/a") else f"{self.name} ({self.description})"


def list_all() -> list[Port]:
    try:
        listed = list_ports.comports()
    except TypeError:
        # On Linux, pyserial trips over a board that is unplugged while it reads that board's ids.
        listed = list_ports.comports()
    return [
        Port(
            found.device,
            found.description or "",
            None if found.vid is None else f"{found.vid:04x}:{found.pid or 0:04x}",
            found.serial_number,
        )
        for found in sorted(listed)
    ]


def board_at(name: str) -> Board:
    """The board on a port, which may be named by a link such as /dev/serial/by-id/…."""
    if not name.strip() or "\0" in name:
        raise Refusal(f"{shown(name)} cannot be the name of a port.")
    names = (name.casefold(), os.path.realpath(name).casefold())
    port = next((port for port in list_all() if port.name.casefold() in names), None)
    return Board(port=name, usb=port.usb if port else None, serial_number=port.serial_number if port else None)


def find_board(remembered: Iterable[Board]) -> Board:
    """The board to use when no port is named: the one that is remembered, or the only likely one."""
    present = [board for board in remembered if board.usb and locate(board)]
    if len(present) == 1:
        return present[0]
    ports = list_all()
    likely = [port for port in ports if port.is_likely] or [port for port in ports if port.usb]
    if len(likely) == 1:
        return board_at(likely[0].name)
    if not ports:
        raise Refusal(
            "No serial port was found. Plug the board in with a cable that carries data, not only power.",
            reason="unreachable",
        )
    cause = "Several ports could be the board" if likely else "No port looks like a USB board"
    candidates = ", ".join(map(str, (likely or ports)[:12]))
    raise Refusal(f"{cause}. Name one, as in `doubledice serial PORT`: {candidates}.")


def locate(board: Board, others: Iterable[str] = ()) -> str | None:
    """The port that a board has now. `others` are ports that are known to be something else."""
    if board.usb is None:
        return board.port
    alike = [port.name for port in list_all() if (port.usb, port.serial_number) == (board.usb, board.serial_number)]
    if board.port in alike or os.path.realpath(board.port) in alike:
        return board.port
    # Cheap boards have no serial number, or all have the same one.
    alike = [name for name in alike if name not in others]
    return alike[0] if len(alike) == 1 else None


def open_port(name: str, board: Board) -> serial.Serial:
    """Raises OSError, of which pyserial's own exception is a kind."""
    port = serial.Serial(baudrate=board.baud, timeout=READ_SECONDS, write_timeout=0.5, exclusive=True)
    port.port = name
    # Behind a bridge, RTS without DTR resets an ESP. A board with USB of its own may stay silent without them.
    is_bridged = (board.usb or "").startswith(_BRIDGES)
    if is_bridged:
        # Windows opens with both as they are given. Elsewhere both rise, and pyserial would lower DTR first.
        port.rts, port.dtr = False, sys.platform != "win32"
    try:
        port.open()
        if is_bridged:
            with contextlib.suppress(OSError):  # Not every port has these lines.
                port.dtr = False
    except _TerminalError as error:
        # pyserial lets this one through, and it is no OSError.
        raise OSError(*error.args) from None
    except (ValueError, OverflowError, NotImplementedError) as error:
        raise OSError(f"it does not take {board.baud} baud: {error}") from None
    return port


def permission_cure(name: str) -> str:
    group = "dialout"
    if sys.platform == "linux":
        with contextlib.suppress(OSError, KeyError):
            group = "uucp" if Path(name).group() == "uucp" else group
    return f"No permission to open {name}. Run `sudo usermod -aG {group} $USER`, then log in again."


def explain(name: str, error: OSError) -> str:
    text = str(error)
    if error.errno in (errno.EACCES, errno.EPERM):
        return permission_cure(name)
    # On Windows, pyserial gives no error number, and "access is denied" means that the port is in use.
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return (
            f"{name} is busy. Close any serial monitor or other doubledice that has it open. "
            "On Linux, ModemManager holds a new port for about 10 seconds."
        )
    if error.errno in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        return f"There is no serial port {name}. Plug the board in; `doubledice doctor` lists the ports."
    if error.errno == errno.EISDIR or "Could not configure port" in text:
        return f"{name} is not a serial port. `doubledice doctor` lists the ports."
    return f"Cannot open {name}: {text}."
