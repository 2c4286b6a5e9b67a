"""One program at a time listens to a die. The system would give its rolls to all that ask, and so double them."""

import hashlib
import sqlite3
from pathlib import Path


class Claim:
    """A lock that dies with its process. SQLite has one for every system, so an empty database serves."""

    def __init__(self, folder: Path | None, address: str) -> None:
        self._path = folder / f"{hashlib.sha256(address.encode()).hexdigest()[:20]}.lock" if folder else None
        self._lock: sqlite3.Connection | None = None

    def take(self) -> bool:
        """False only if another program holds it: a folder that cannot be written must not stop the game."""
        if self._path is None or self._lock is not None:
            return True
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = sqlite3.connect(self._path, timeout=0, isolation_level=None)
            self._lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            self.release()
            return getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY
        return True

    def release(self) -> None:
        if self._lock is not None:
            self._lock.close()
            self._lock = None
