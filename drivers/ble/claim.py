"""One program at a time listens to a die. The system would give its rolls to all that ask, and so double them."""

import hashlib
import sqlite3
from pathlib import Path

from drivers.files import take_lock


class Claim:
    def __init__(self, folder: Path | None, address: str) -> None:
        self._path = folder / f"{hashlib.sha256(address.encode()).hexdigest()[:20]}.lock" if folder else None
        self._lock: sqlite3.Connection | None = None

    def take(self) -> bool:
        """False only if another program holds it: a folder that cannot be written must not stop the game."""
        if self._path is None or self._lock is not None:
            return True
        try:
            self._lock = take_lock(self._path, 0)
        except (OSError, sqlite3.Error):
            return True
        return self._lock is not None

    def release(self) -> None:
        if self._lock is not None:
            self._lock.close()
            self._lock = None
