"""Reading text files as people save them (UTF-8, UTF-16 or Windows-1252), and writing our own in one step."""

import math
import os
import tempfile
from pathlib import Path

from drivers.refusal import Refusal

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(content: bytes) -> str:
    """The content must end with a whole character. Read by this encoding, UTF-8 keeps its byte-order mark."""
    from charset_normalizer import from_bytes

    # Every byte must decode, but only the opening is judged as prose: rows of dice and emoji pass for garbled text.
    found = from_bytes(
        content, cp_isolation=ENCODINGS, steps=1, chunk_size=32, threshold=math.inf, preemptive_behaviour=False
    )
    if not found:
        raise Refusal("This is not text in UTF-8, UTF-16 or Windows-1252.")
    return found[0].encoding


def write_privately(path: Path, text: str) -> None:
    """Write a file in one step, for its owner's eyes only."""
    handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
