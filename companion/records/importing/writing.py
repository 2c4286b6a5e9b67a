"""Putting a file's rolls into the log: all or nothing, and nothing twice.

They are no part of the `log` view until a last transaction marks the import as finished, and takes back any that it
replaces. What a killed import leaves behind is swept up by the next one.
"""

import contextlib
import hashlib
import marshal
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal

from companion.records.importing.entry import Entry, Job
from companion.records.importing.files import read_file
from companion.records.importing.likeness import MOST_FACES, Faces, are_alike, faces_in
from companion.records.importing.taking_back import sweep, sweep_if_possible
from companion.records.importing.turns import BATCHES_WHEN_ALONE, ROLLS_IN_A_BATCH, Turns, only_import
from companion.store import imports
from companion.store.imports import Import
from companion.store.opening import reading
from companion.store.rolls import add_labels, seconds_of
from drivers.dice import MAX_LABEL
from drivers.event import now_text
from drivers.refusal import Refusal
from drivers.text import tidy

Again = Literal["replace", "add"]
"""What to do with a sheet that is mostly one already imported."""

LEAST_TO_RECOGNISE = 4
"""An earlier undated sheet with fewer rolls could open this one by chance."""
WRITING = "Adding"

_ID = "coalesce(?2, 'sheet-{digest}-' || ?14)"
"""A roll with no id is named by its sheet's content and its place there, so the same sheet gives the same ids."""
_INSERT = f"""INSERT OR IGNORE INTO rolls
    (table_name, id, at, source, dice, reading, status, player, game, simulated, kept, thrown, place, imported, hidden)
    VALUES (?1, {_ID}, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, {{number}}, 0)"""


@dataclass
class Outcome:
    added: int
    already_there: int
    notes: list[str]
    number: int | None = None
    """Of this import, if it added anything."""
    similar: list[int] = field(default_factory=list)
    """The earlier imports that it would replace."""
    question: str | None = None
    replaced: int = 0
    """How many of their rolls were taken back."""


@dataclass
class _Checked:
    """A file that has been read to its end. Its rolls wait in `spool`, a batch at a time."""

    spool: IO[bytes]
    count: int = 0
    batches: int = 0
    digest: str = ""
    labels: set[tuple[str, str | None]] = field(default_factory=set)
    faces: bytearray = field(default_factory=bytearray)
    """Those of the rolls that have no id to be known by."""
    has_ids: bool = False
    begins_with: list[int] = field(default_factory=list)
    """The earlier imports whose whole sheet opens this one, the shortest first."""
    seen_before: int = 0
    """How many rolls the longest of those has."""
    faces_before: int = 0


def import_rolls(
    data: Path,
    path: Path,
    job: Job,
    *,
    name: str = "",
    again: Again | Callable[[str], Again | None] | None = None,
    dry_run: bool = False,
) -> Outcome:
    """`again` is an answer, or something to ask. Without one, a sheet that is mostly in the log already is refused."""
    entries = read_file(path, job)
    with only_import(data), tempfile.TemporaryFile(dir=data) as spool:
        with reading(data) as db:
            earlier = dict(db.execute("SELECT digest, number FROM imports WHERE digest > '' ORDER BY rolls").fetchall())
        checked = _check(entries, job, earlier, spool)
        outcome = Outcome(checked.count - checked.seen_before, 0, job.notes)
        with reading(data) as db:
            similar = [] if checked.digest in earlier else _similar(db, checked)
            if dry_run and (earlier or checked.has_ids):
                outcome.added = _count_new(db, checked)
        if similar:
            outcome.similar, outcome.question = [each.number for each in similar], _question(similar, checked)
            answer = (None if dry_run else again(outcome.question)) if callable(again) else again
            if answer is None and not dry_run:
                cure = "Say --replace if it is the same log, or --add to keep both. Nothing was imported."
                raise Refusal(f"{outcome.question} {cure}", reason="would_lose")
            similar = similar if answer == "replace" else []
            outcome.replaced = sum(each.rolls for each in similar)
        if (outcome.added or checked.has_ids) and not dry_run:
            called = tidy((name or path.name).encode(errors="replace").decode())[:MAX_LABEL]
            with contextlib.closing(Turns(data)) as turns:
                number, outcome.added = _write(turns, checked, job, called, similar)
            outcome.number = number if outcome.added else None
    outcome.already_there = checked.count - outcome.added
    return outcome


def _check(entries: Iterator[Entry], job: Job, earlier: dict[str, int], spool: IO[bytes]) -> _Checked:
    checked, so_far = _Checked(spool), hashlib.blake2b(digest_size=10)
    now, place, seconds, faces = time.time(), None, lru_cache(16)(seconds_of), checked.faces
    while batch := list(islice(entries, ROLLS_IN_A_BATCH)):
        rows: list[tuple[Any, ...]] = []
        for dice, at, player, game, source, table, roll_id, reading_, voided, simulated, kept, unused in batch:
            checked.count += 1
            status = "voided" if voided else unused or ("logged" if dice.sure else "unsure")
            row = (table or job.table, roll_id, at, source, dice.text, reading_, status, player, game, simulated)
            if roll_id is None:
                so_far.update(ascii(row).encode())
                faces += faces_in(dice.text)
                if earlier and (at or checked.count >= LEAST_TO_RECOGNISE) and so_far.hexdigest() in earlier:
                    checked.begins_with.append(earlier[so_far.hexdigest()])
                    checked.seen_before, checked.faces_before = checked.count, len(faces)
            else:
                checked.has_ids = True
            thrown = seconds(at)
            # An export keeps its order whatever its drivers' clocks said. A typed sheet goes by its dates.
            if thrown is not None and not (roll_id and place and thrown < place):
                place = min(thrown, now)
            rows.append((*row, kept, thrown, place := now if place is None else place, checked.count))
        del faces[MOST_FACES:]
        for facet, column in {"table": 0, "source": 3, "player": 7, "game": 8}.items():
            checked.labels.update((facet, value) for value in {row[column] for row in rows})
        checked.labels.update(("die", name) for names in {entry.dice.names for entry in batch} for name in names)
        marshal.dump(marshal.dumps(rows), spool)  # Twice, as reading a list straight from a file is slow.
        checked.batches += 1
    checked.digest = so_far.hexdigest()
    return checked


def _similar(db: sqlite3.Connection, checked: _Checked) -> list[Import]:
    others = db.execute("SELECT number, continues FROM imports WHERE digest > '' AND rolls").fetchall()
    if not (others and checked.faces):
        return []
    whole = Faces(bytes(checked.faces))
    rest = Faces(whole.faces[checked.faces_before :]) if checked.faces_before else whole
    alike = [
        number
        for number, continues in others
        if number not in checked.begins_with
        and are_alike(whole if continues else rest, Faces(_faces_of(db, number)), len(others))
    ]
    return imports.with_continuations(db, alike)


def _faces_of(db: sqlite3.Connection, number: int) -> bytes:
    """Of its whole sheet. Earlier releases did not keep them, so there they are read from its rolls."""
    row = db.execute("SELECT * FROM imports WHERE number = ?", (number,)).fetchone()
    if row["faces"] is not None:
        return bytes(row["faces"])
    faces = bytearray(_faces_of(db, row["continues"]) if row["continues"] else b"")
    of_sheet = f"{imports.ROLLS_OF} AND instr(id, :digest) ORDER BY seq"
    for (dice,) in db.execute(f"SELECT coalesce(reading, dice) FROM rolls WHERE {of_sheet}", dict(row)):
        faces += faces_in(dice) if len(faces) < MOST_FACES else b""
    return bytes(faces)


def _question(similar: list[Import], checked: _Checked) -> str:
    named = ", ".join(map(str, similar[:3])) + (f" and {len(similar) - 3} more" if similar[3:] else "")
    old, new = sum(each.rolls for each in similar), checked.count - checked.seen_before
    return (
        f"This sheet is mostly the same as {named}. Replacing takes back those {old:,} rolls, with any corrections "
        f"made to them since, and adds these {new:,}."
    )


def _count_new(db: sqlite3.Connection, checked: _Checked) -> int:
    query = f"SELECT 1 FROM log WHERE table_name = ?1 AND id = {_ID.format(digest=checked.digest)}"
    if not db.execute("SELECT 1 FROM log").fetchone():
        return checked.count
    return sum(not db.execute(query, row).fetchone() for rows in _batches(checked) for row in rows)


def _write(turns: Turns, checked: _Checked, job: Job, name: str, replaced: list[Import]) -> tuple[int | None, int]:
    """Returns the import's number, and how many rolls it added."""
    db, added = turns.db, 0
    sweep(turns)
    with turns.turn():
        query = "INSERT INTO imports (after_seq, name, at) SELECT coalesce(max(seq), 0), ?, ? FROM rolls"
        number = db.execute(query, (name, now_text())).lastrowid
    batches, done, insert = _batches(checked), 0, _INSERT.format(digest=checked.digest, number=number)
    while done < checked.batches:
        with turns.turn():
            for rows in islice(batches, BATCHES_WHEN_ALONE):
                added += db.executemany(insert, rows).rowcount
                done += 1
                job.progress(WRITING, done / checked.batches)
                if turns.is_shared:
                    break
    with turns.deciding_turn():
        add_labels(db, checked.labels if added else ())
        imports.withdraw(db, replaced)
        db.execute(
            "UPDATE imports SET digest = ?, rolls = ?, continues = ?, faces = ?, "
            "last_seq = (SELECT max(seq) FROM rolls) WHERE number = ?",
            (checked.digest, added, next(reversed(checked.begins_with), None), checked.faces, number),
        )
    sweep_if_possible(turns)
    return number, added


def _batches(checked: _Checked) -> Iterator[list[tuple[Any, ...]]]:
    checked.spool.seek(0)
    for _ in range(checked.batches):
        rows = marshal.loads(marshal.load(checked.spool))
        yield [row for row in rows if row[1] or row[-1] > checked.seen_before] if checked.seen_before else rows
