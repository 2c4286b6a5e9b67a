"""Whether a video file is all there, by the lengths that its container states.

OpenCV's count of frames cannot tell. It is often worked out from a duration that takes in the sound, a late start or a
part that was trimmed away.
"""

from pathlib import Path
from typing import BinaryIO

_MATROSKA = b"\x1aE\xdf\xa3"
_BLANK_TAIL = 4096
"""A download that broke off may have its full length, and end in zeros."""


def is_cut_short(path: Path) -> bool:
    """AVI, MP4, MOV, MKV and WebM state their lengths. Any other file is taken to be whole."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        is_mp4 = head[4:] in (b"ftyp", b"moov", b"wide")
        length_of = _box if is_mp4 else {b"RIFF": _chunk, _MATROSKA: _element}.get(head[:4])
        end = 0
        while length_of and end + 8 <= size:
            file.seek(end)
            if not (length := length_of(file)):
                break
            end += length
        file.seek(max(0, size - _BLANK_TAIL))
        return end > size or not any(file.read())


def _chunk(file: BinaryIO) -> int | None:
    head = file.read(8)
    return 8 + int.from_bytes(head[4:], "little") if head.startswith(b"RIFF") else None


def _box(file: BinaryIO) -> int | None:
    head = file.read(16)
    length = int.from_bytes(head[:4])
    # A phone may append data of its own, which is no box.
    if not head[4:8].isalnum():
        return None
    return int.from_bytes(head[8:]) if length == 1 else length


def _element(file: BinaryIO) -> int | None:
    """Its length takes one byte more for each leading zero bit. A live recording leaves it open, as all ones."""
    head = file.read(12)
    width = 9 - head[4].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[4 : 4 + width]) & unknown
    return None if length == unknown else 4 + width + length
