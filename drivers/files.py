"""Plumbing for files: telling text as people save it, writing in one step, and locking."""

import json
import os
import sqlite3
import tempfile
from pathlib import Path

from drivers.refusal import Refusal


def encoding_of(content: bytes) -> str:
    """Unicode if the content is valid as such, or else Windows-1252. Read by it, UTF-8 keeps its byte-order mark."""
    from charset_normalizer import from_bytes

    in_order = [json.detect_encoding(content).removesuffix("-sig"), "cp1252"]
    # No chunk is judged as prose: rows of dice, and names in another alphabet, would pass for garbled text.
    found = from_bytes(content, cp_isolation=in_order, steps=1, chunk_size=0, preemptive_behaviour=False)
    if not found:
        raise Refusal("This is not text in UTF-8, UTF-16 or Windows-1252.")
    return found[0].encoding


def write_privately(path: Path, content: str | bytes) -> None:
    """Write a file in one step, for its owner's eyes only: it may hold a key, or a camera's password."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)


def take_lock(path: Path, wait_seconds: float) -> sqlite3.Connection | None:
    """Held until it is closed, or None if another has it.

    SQLite's lock on an empty database works on every system, and ends with the process however that ends.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = sqlite3.connect(path, isolation_level=None, timeout=wait_seconds)
    try:
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise
    return lock
