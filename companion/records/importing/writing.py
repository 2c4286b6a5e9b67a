"""Putting a file's rolls into the log: all or nothing, yet without holding up a game.

The rolls go in by short transactions, so a tracker can write in between. They are no part of the `log` view until a
last transaction marks the import as finished. What a killed import leaves behind is swept up by the next one.
"""

import contextlib
import hashlib
import marshal
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from companion.records.importing.entry import Entry, Job
from companion.records.importing.files import read_file
from companion.store.database import FILE, explained, meta, transaction
from companion.store.opening import GENERATION, open_database, reading
from companion.store.rolls import add_labels, seconds_of
from companion.store.running import is_served
from drivers.files import take_lock
from drivers.refusal import Refusal

ROLLS_IN_A_BATCH = 1000
BATCHES_WHEN_ALONE = 50
"""With no tracker running, one transaction takes this many batches."""
LEAST_TO_RECOGNISE = 4
"""An earlier undated sheet with fewer rolls could open this one by chance."""
WAIT_FOR_OTHER_IMPORT_SECONDS = 600
WRITING = "Adding"

_INSERT = """INSERT OR IGNORE INTO rolls
    (table_name, id, at, source, dice, reading, status, player, game, simulated, kept, thrown, place, imported,
    hidden)
    VALUES (?, coalesce(?, ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"""


@dataclass
class Outcome:
    added: int
    already_there: int
    notes: list[str]


@dataclass
class _Checked:
    """A file that has been read to its end. Its rolls wait in `spool`, a batch at a time."""

    spool: IO[bytes]
    count: int = 0
    batches: int = 0
    digest: str = ""
    seen_before: int = 0
    """How many of its first rolls are the whole of a sheet that was imported earlier."""
    labels: set[tuple[str, str | None]] = field(default_factory=set)


def import_rolls(data: Path, path: Path, job: Job) -> Outcome:
    entries = read_file(path, job)
    with explained(data / FILE), _only_import(data), tempfile.TemporaryFile(dir=data) as spool:
        with reading(data) as db:
            earlier = {digest for (digest,) in db.execute("SELECT digest FROM imports")}
        checked = _check(entries, job, earlier, spool)
        with contextlib.closing(open_database(data)) as db:
            added = _Writer(db, data).write(checked, job)
    return Outcome(added, checked.count - added, job.notes)


def _only_import(data: Path) -> contextlib.AbstractContextManager[object]:
    if lock := take_lock(data / "import.lock", WAIT_FOR_OTHER_IMPORT_SECONDS):
        return contextlib.closing(lock)
    raise Refusal("Another import is still running on this data folder. Try again when it ends.", reason="in_use")


def _check(entries: Iterator[Entry], job: Job, earlier: set[str], spool: IO[bytes]) -> _Checked:
    checked, so_far = _Checked(spool), hashlib.blake2b(digest_size=10)
    now, place, seconds = time.time(), None, lru_cache(16)(seconds_of)
    while batch := list(islice(entries, ROLLS_IN_A_BATCH)):
        rows: list[tuple[Any, ...]] = []
        for dice, at, player, game, source, table, roll_id, reading_, voided, simulated, kept in batch:
            checked.count += 1
            status = "voided" if voided else "logged" if dice.sure else "unsure"
            row = (table or job.table, roll_id, at, source, dice.text, reading_, status, player, game, simulated)
            if roll_id is None:
                so_far.update(ascii(row).encode())
                if (at or checked.count >= LEAST_TO_RECOGNISE) and so_far.hexdigest() in earlier:
                    checked.seen_before = checked.count
            thrown = seconds(at)
            # An export keeps its order whatever its drivers' clocks said. A typed sheet goes by its dates.
            if thrown is not None and not (roll_id and place and thrown < place):
                place = min(thrown, now)
            rows.append((*row, kept, thrown, place := now if place is None else place))
        for facet, column in {"table": 0, "source": 3, "player": 7, "game": 8}.items():
            checked.labels.update((facet, value) for value in {row[column] for row in rows})
        checked.labels.update(("die", name) for names in {entry.dice.names for entry in batch} for name in names)
        marshal.dump(marshal.dumps(rows), spool)  # Twice, as reading a list straight from a file is slow.
        checked.batches += 1
    checked.digest = so_far.hexdigest()
    return checked


class _Writer:
    def __init__(self, db: sqlite3.Connection, data: Path) -> None:
        self.db, self._data, self._generation = db, data, meta(db, GENERATION)
        # Until the last commit nothing counts, so only that one need reach the disk.
        db.executescript("PRAGMA synchronous=NORMAL; PRAGMA cache_size=-28000")

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """A transaction, and then as long again for a tracker to write."""
        with transaction(self.db):
            began = time.monotonic()
            if meta(self.db, GENERATION) != self._generation:
                raise Refusal("A backup was restored during the import. Nothing was imported.")
            yield
        if is_served(self._data):
            time.sleep(min(0.1, time.monotonic() - began))

    def write(self, checked: _Checked, job: Job) -> int:
        db, added = self.db, 0
        self._sweep()
        with self._turn():
            number = db.execute("INSERT INTO imports SELECT NULL, coalesce(max(seq), 0), NULL FROM rolls").lastrowid
        batches, done = _batches(checked, number), 0
        while done < checked.batches:
            with self._turn():
                for rows in islice(batches, BATCHES_WHEN_ALONE):
                    added += db.executemany(_INSERT, rows).rowcount
                    done += 1
                    job.progress(WRITING, done / checked.batches)
                    if is_served(self._data):
                        break
        db.execute("PRAGMA synchronous=FULL")
        with self._turn():
            add_labels(db, checked.labels if added else ())
            db.execute("UPDATE imports SET digest = ? WHERE number = ?", (checked.digest, number))
        return added

    def _sweep(self) -> None:
        some = f"SELECT seq FROM rolls WHERE seq > ? AND imported = ? LIMIT {ROLLS_IN_A_BATCH}"
        for number, after in self.db.execute("SELECT number, after_seq FROM imports WHERE digest IS NULL").fetchall():
            while True:
                with self._turn():
                    if not self.db.execute(f"DELETE FROM rolls WHERE seq IN ({some})", (after, number)).rowcount:
                        self.db.execute("DELETE FROM imports WHERE number = ?", (number,))
                        break


def _batches(checked: _Checked, number: int | None) -> Iterator[Iterable[tuple[Any, ...]]]:
    """A roll with no id is named by its sheet's content and its place there, so the same sheet gives the same ids."""
    checked.spool.seek(0)
    for batch in range(checked.batches):
        rows = enumerate(marshal.loads(marshal.load(checked.spool)), batch * ROLLS_IN_A_BATCH + 1)
        yield [
            (table, roll_id, f"sheet-{checked.digest}-{place}", *rest, number)
            for place, (table, roll_id, *rest) in rows
            if roll_id or place > checked.seen_before
        ]
