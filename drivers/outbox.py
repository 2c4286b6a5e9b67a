"""Rolls that wait on disk until the tracker acknowledges them."""

import hashlib
import json
import logging
import sqlite3
import threading
import time
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

from drivers.event import RollEvent, event_from_json
from drivers.refusal import Refusal

log = logging.getLogger(__name__)


class Outbox:
    """The waiting rolls of one source at one table, oldest first. Safe to fill from any thread."""

    def __init__(self, data: Path, table: str, source: str) -> None:
        # Names are users' text, so the file is named by their hash.
        name = hashlib.sha256(f"{table}/{source}".encode()).hexdigest()[:20]
        self.path = data / "outbox" / f"{name}.sqlite3"
        self._lock = threading.Lock()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            rows = self._open()
        except (OSError, sqlite3.Error) as error:
            raise Refusal(
                f"Cannot keep rolls in {self.path.parent}: {error}. Choose a folder with --data.", reason="cannot_write"
            ) from None
        # A monotonic clock means nothing after a restart, so rolls from an earlier run are simply late.
        self._waiting: OrderedDict[str, tuple[RollEvent, float]] = OrderedDict()
        for roll_id, written in rows:
            try:
                self._waiting[roll_id] = replace(event_from_json(json.loads(written)), late=True), 0.0
            except ValueError as error:
                log.warning("A waiting roll cannot be sent, and is left in %s: %s", self.path, error)

    def _open(self) -> list[tuple[str, str]]:
        try:
            return self._connect()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            self._db.close()
            aside = self.path.rename(self.path.with_suffix(f".damaged-{int(time.time())}"))
            log.warning("The outbox was damaged and is set aside as %s.", aside)
            return self._connect()

    def _connect(self) -> list[tuple[str, str]]:
        self._db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            """PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;
               CREATE TABLE IF NOT EXISTS waiting (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, event TEXT NOT NULL)"""
        )
        return self._db.execute("SELECT id, event FROM waiting ORDER BY seq").fetchall()

    def add(self, event: RollEvent) -> None:
        thrown = time.monotonic() - (event.age_ms or 0) / 1000
        with self._lock:
            self._waiting.setdefault(event.id, (event, thrown))
            self._write(
                "INSERT OR IGNORE INTO waiting (id, event) VALUES (?, ?)", event.id, json.dumps(event.to_json())
            )

    def remove(self, roll_id: str) -> None:
        with self._lock:
            self._waiting.pop(roll_id, None)
            self._write("DELETE FROM waiting WHERE id = ?", roll_id)

    def _write(self, statement: str, *values: str) -> None:
        try:
            self._db.execute(statement, values)
        except sqlite3.Error as error:
            log.warning("Cannot write the outbox (%s). Rolls wait in memory, so keep this driver running.", error)

    def oldest(self) -> RollEvent | None:
        """The next roll to send, with its age as of now."""
        with self._lock:
            for event, thrown in self._waiting.values():
                return replace(event, age_ms=None if event.late else round((time.monotonic() - thrown) * 1000))
        return None

    def __len__(self) -> int:
        return len(self._waiting)

    def close(self) -> None:
        with self._lock:
            self._db.close()
