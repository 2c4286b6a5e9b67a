"""Refusing a workbook that is small as a file, but would fill the memory once it is unpacked and parsed."""

import re
import zipfile
from typing import IO

from drivers.refusal import Refusal

MAX_UNPACKED_BYTES = 500 * 2**20
MAX_SHARED_TEXT_BYTES = 100 * 2**20
MAX_SHARED_TAGS = 5_000_000
MAX_PIECE_BYTES = 16 * 2**20
MAX_PIECE_TAGS = 300_000
"""openpyxl builds a tree, of some 300 bytes a tag, for each piece: a row, a shared text, or any other part whole."""

_NEVER_READ = re.compile(r"xl/(calcChain|comments|(drawings|embeddings|externalLinks|media|pivotCache)/)")
_TAB = re.compile(r"worksheets/[^/]*$")
_NO_RESULT = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>|</c>)')
_TOO_LARGE = "This workbook is too large once unpacked. Save it as CSV."


def check_unpacked_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(_TOO_LARGE, reason="too_much")
        shared_bytes = shared_tags = 0
        for part in archive.infolist():
            if _NEVER_READ.match(part.filename):
                continue
            with archive.open(part) as content:
                tags = _count_tags(content)
            if not _TAB.search(part.filename):
                shared_bytes, shared_tags = shared_bytes + part.file_size, shared_tags + tags
            if shared_bytes > MAX_SHARED_TEXT_BYTES or shared_tags > MAX_SHARED_TAGS:
                raise Refusal(_TOO_LARGE, reason="too_much")


def has_unsaved_formulas(file: IO[bytes]) -> bool:
    """A program that only writes workbooks leaves the results of their formulas for a spreadsheet to work out."""
    with zipfile.ZipFile(file) as archive:
        for name in filter(_TAB.search, archive.namelist()):
            with archive.open(name) as content:
                overlap = b""
                while chunk := content.read(2**16):
                    if _NO_RESULT.search(overlap + chunk):
                        return True
                    overlap = chunk[-2000:]
    return False


def _count_tags(content: IO[bytes]) -> int:
    tags = piece_tags = piece_bytes = 0
    while chunk := content.read(2**16):
        in_chunk = chunk.count(b"<")
        tags, piece_tags, piece_bytes = tags + in_chunk, piece_tags + in_chunk, piece_bytes + len(chunk)
        if piece_tags > MAX_PIECE_TAGS or piece_bytes > MAX_PIECE_BYTES:
            raise Refusal(_TOO_LARGE, reason="too_much")
        if b"row " in chunk or b"row>" in chunk or b"si>" in chunk:
            piece_tags = piece_bytes = 0
    return tags
