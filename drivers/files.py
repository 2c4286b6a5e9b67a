"""Reading text files as people save them (UTF-8, UTF-16 or Windows-1252), and writing our own in one step."""

import json
import os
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


def write_privately(path: Path, text: str) -> None:
    """Write a file in one step, for its owner's eyes only."""
    handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
