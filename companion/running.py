"""How other commands find the `serve` that runs on a data folder."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from drivers.mqtt import BrokerAddress

NOTE = "running.json"


def local_broker(data: Path) -> BrokerAddress:
    try:
        return BrokerAddress(**json.loads((data / NOTE).read_text(encoding="utf-8"))["broker"])
    except (OSError, ValueError, TypeError, KeyError):
        return BrokerAddress()


@contextlib.contextmanager
def noted(data: Path, broker: BrokerAddress, page: str) -> Iterator[None]:
    """Leave the broker's address in the data folder meanwhile. Only the owner may read it: it can hold a password."""
    path = data / NOTE
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        json.dump({"broker": asdict(broker), "page": page}, file)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
