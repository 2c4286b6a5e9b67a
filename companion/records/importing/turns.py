"""Changing many rolls without holding up a game: in short transactions, so that a tracker can write in between."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from companion.store.database import FILE, explained, meta, transaction
from companion.store.opening import GENERATION, open_database
from companion.store.running import is_served
from drivers.files import take_lock
from drivers.refusal import Refusal

ROLLS_IN_A_BATCH = 1000
BATCHES_WHEN_ALONE = 50
"""With no tracker running, one transaction takes this many batches."""
WAIT_FOR_OTHER_IMPORT_SECONDS = 600


@contextlib.contextmanager
def only_import(data: Path) -> Iterator[None]:
    with explained(data / FILE):
        if not (lock := take_lock(data / "import.lock", WAIT_FOR_OTHER_IMPORT_SECONDS)):
            raise Refusal(
                "Another import is still running on this data folder. Try again when it ends.", reason="in_use"
            )
        with contextlib.closing(lock):
            yield


class Turns:
    def __init__(self, data: Path) -> None:
        self.db: sqlite3.Connection = open_database(data)
        self._data, self._generation = data, meta(self.db, GENERATION)
        self.db.executescript("PRAGMA synchronous=NORMAL; PRAGMA cache_size=-28000")

    @property
    def is_shared(self) -> bool:
        return is_served(self._data)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """A transaction, and then as long again for a tracker to write."""
        with transaction(self.db):
            began = time.monotonic()
            if meta(self.db, GENERATION) != self._generation:
                raise Refusal("A backup was restored during the import. Nothing was imported.")
            yield
        if self.is_shared:
            time.sleep(min(0.1, time.monotonic() - began))

    @contextlib.contextmanager
    def deciding_turn(self) -> Iterator[None]:
        """The one that changes what counts, and so the only one that need reach the disk."""
        self.db.execute("PRAGMA synchronous=FULL")
        with self.turn():
            yield
        self.db.execute("PRAGMA synchronous=NORMAL")

    def close(self) -> None:
        self.db.close()
