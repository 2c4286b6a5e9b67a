"""The files beside the database, which travel inside a backup: own games, settings, the camera's lessons and so on.

They lie in a table of the form that `sqlite3 BACKUP -Ax` unpacks, with a checksum added.
"""

import logging
import os
import sqlite3
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath

from companion.store.database import Damaged
from companion.store.schema import APPLICATION_ID
from drivers.files import write_privately

MOST_BYTES = 500 * 2**20
NOT_AT_THE_TOP = (
    *("backups", "*.sqlite3", "*.sqlite3-*", "damaged-*"),
    *("outbox", "locks", "running.json"),  # These belong to the programs that are running.
    *("keys.json", "certificate.pem", "webhooks.json"),  # A backup that is passed on must not let anyone in.
)
NOWHERE = (".*", "*.lock", "*.tmp")

log = logging.getLogger(__name__)


def _is_own(name: str) -> bool:
    """Also keeps the names in a backup inside the data folder, whichever system reads them."""
    path = PureWindowsPath(name)
    if path.anchor or not path.parts or any(fnmatch(path.parts[0].lower(), top) for top in NOT_AT_THE_TOP):
        return False
    return not any(fnmatch(part, pattern) for part in path.parts for pattern in NOWHERE)


def _files_under(entry: Path) -> Iterator[Path]:
    if entry.is_file():
        yield entry
    for folder, _, names in os.walk(entry):
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def _own_files(data: Path) -> Iterator[Path]:
    """The smallest folders first, so that one of videos cannot crowd out the games."""
    found = []
    for entry in (entry for entry in data.iterdir() if _is_own(entry.name)):
        size, files = 0, []
        for path in (path for path in _files_under(entry) if _is_own(path.relative_to(data).as_posix())):
            files.append(path)
            if (size := size + path.stat().st_size) > MOST_BYTES:
                break
        found.append((size, entry, files))
    room = MOST_BYTES
    for size, entry, files in sorted(found):
        if (room := room - size) >= 0:
            yield from files
        else:
            log.warning("%s is not in the backup, which takes at most %d MB of files.", entry, MOST_BYTES // 2**20)


def pack(backup: sqlite3.Connection, data: Path) -> None:
    backup.execute("DROP TABLE IF EXISTS sqlar")  # The database may itself be a backup that was copied into place.
    backup.execute("CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB, crc INT)")
    for path in _own_files(data):
        try:
            name, stat, contents = path.relative_to(data).as_posix(), path.stat(), path.read_bytes()
            is_another_backup = contents[68:72] == APPLICATION_ID.to_bytes(4) and contents.startswith(b"SQLite")
            if not is_another_backup:
                row = name, stat.st_mode, int(stat.st_mtime), len(contents), contents, zlib.crc32(contents)
                backup.execute("INSERT INTO sqlar VALUES (?, ?, ?, ?, ?, ?)", row)
        except (OSError, UnicodeError) as error:
            log.warning("%s is not in the backup: %s", path, error)


def packed(backup: sqlite3.Connection, path: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's place in the data folder, and its contents. A backup of the first release has none."""
    if not backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlar'").fetchone():
        return
    for name, contents, crc in backup.execute("SELECT name, data, crc FROM sqlar"):
        if not (isinstance(name, str) and isinstance(contents, bytes) and zlib.crc32(contents) == crc):
            raise Damaged(f"{path} is damaged (its copy of {name!r} is not as it was made).")
        if _is_own(name):
            yield name, contents


def put_back(path: Path, contents: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == contents):
        write_privately(path.resolve(), contents)
