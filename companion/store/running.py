"""One `serve` to a data folder, and how other commands find it."""

import contextlib
import hashlib
import json
import socket
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from drivers.files import take_lock, write_privately
from drivers.mqtt import BrokerAddress
from drivers.refusal import Refusal

NOTE = "running.json"
LOCK = "serve.lock"


def _note(data: Path) -> Any:
    return json.loads((data / NOTE).read_text(encoding="utf-8"))


def tracker_id(data: Path) -> str:
    """The same after a restart, so that a tracker takes its own tables back at once; different for a copy elsewhere.

    Two Raspberry Pis may well have one name and one path. When the lock file was made tells them apart.
    """
    whose = f"{socket.gethostname()} {data.resolve()} {(data / LOCK).stat().st_mtime_ns}"
    return hashlib.sha256(whose.encode(errors="replace")).hexdigest()[:12]


def local_broker(data: Path) -> BrokerAddress:
    try:
        return BrokerAddress(**_note(data)["broker"])
    except (OSError, ValueError, TypeError, KeyError):
        return BrokerAddress()


def local_page(data: Path) -> str | None:
    """The table screen of the `serve` that runs on this folder. One that was killed leaves its note behind."""
    try:
        page = str(_note(data)["page"])
    except (OSError, ValueError, TypeError, KeyError):
        return None
    return page if is_served(data) else None


@contextlib.contextmanager
def noted(data: Path, broker: BrokerAddress, page: str) -> Iterator[None]:
    """Leave the broker's and the page's address in the data folder meanwhile. They can hold secrets."""
    with contextlib.suppress(OSError):  # A full disk is reported when a roll cannot be written.
        write_privately(data / NOTE, json.dumps({"broker": asdict(broker), "page": page}))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            (data / NOTE).unlink()


def is_served(data: Path) -> bool:
    """Whether a `serve` is running on this folder, or starting."""
    try:
        with contextlib.closing(sqlite3.connect(data / LOCK, timeout=0)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.OperationalError:
        return True
    return False


def sole_use(data: Path) -> contextlib.AbstractContextManager[object]:
    try:
        lock = take_lock(data / LOCK, 0.5)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        message = f"The data folder {data} cannot be written ({cause}). Choose another with --data."
        raise Refusal(message, reason="cannot_write") from None
    if lock is None:
        where = ""
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            where = f" Its page is {_note(data)['page'].partition('?')[0]}"
        raise Refusal(f"doubledice is already running on the data folder {data}.{where}", reason="in_use")
    return contextlib.closing(lock)
