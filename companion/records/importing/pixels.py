"""The CSV that the Pixels app shares: one session of one die, with all its rolls in a single row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from companion.records.importing.dates import Dates
from companion.records.importing.entry import BadRow, Dice, Entry, Job, refusal_at
from companion.records.importing.faces import die_in_cells, whole_number
from companion.records.importing.kinds import kind_with_faces
from companion.records.importing.table import Row
from drivers.dice import DiceError
from drivers.refusal import Refusal


def _labelled(rows: Iterable[Row]) -> Iterator[tuple[int, str, list[str]]]:
    for line, cells in rows:
        if filled := [cell.strip() for cell in cells if cell.strip()]:
            yield line, " ".join(filled[0].lower().split()), filled[1:]


def is_pixels(head: Sequence[Row]) -> bool:
    labels = {label for _, label, _ in _labelled(head)}
    return "rolls" in labels and bool(labels & {"session index", "start time", "face 1"})


def read_pixels(rows: Iterator[Row], job: Job) -> Iterator[Entry]:
    """The file gives no time for a roll, so each has the session's start."""
    at, line = "", 0
    counted: Counter[int] = Counter()
    sessions = []
    try:
        for line, label, cells in _labelled(rows):
            if label == "start time":
                at = Dates(job.dates, cells.copy).read(cells[0]) if cells and cells[0].upper() != "N/A" else ""
            elif label == "rolls":
                sessions.append((line, at, cells))
            elif face := re.fullmatch(r"face (-?\d{1,3})", label):
                counted[int(face[1])] += whole_number("".join(cells)) or 0
        kind = job.kind or _kind_with(set(counted))
        for line, at, cells in sessions:  # noqa: B007 (a refusal names the line)
            dice = {
                cell: Dice.of([replace(die_in_cells(cell, None, "", kind), die_id=job.die)]) for cell in Counter(cells)
            }
            yield from (Entry(dice[cell], at, source="pixels") for cell in cells)
    except (BadRow, DiceError) as cause:
        raise refusal_at(f"Line {line}", cause) from None
    if counted and counted != Counter(whole_number(cell) for _, _, cells in sessions for cell in cells):
        job.notes.append("The file's counts of each face do not match its rolls. The rolls were taken.")


def _kind_with(faces: set[int]) -> str:
    """The file does not name its die, but it has a row for each face."""
    if kind := kind_with_faces(faces):
        return kind
    raise Refusal(
        "The Face rows of this Pixels file are not those of a d4, d6, d8, d10, d12, d20 or percentile die. "
        "If it is one of them, name it with --kind. Nothing was imported."
    )
