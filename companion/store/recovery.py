"""Going back to a backup: because a person asks, or because something is found damaged at the start."""

import contextlib
import json
import sqlite3
import tempfile
from pathlib import Path

from companion.store import own_files, salvage
from companion.store.backup import SUSPECT, back_up, back_up_before, backups, checked_copy, unused_path
from companion.store.database import FILE, Damaged, connect, explained, format_of, migrate, set_meta
from companion.store.opening import GENERATION, open_database
from companion.store.soundness import check_contents, check_length
from drivers.event import new_id
from drivers.refusal import Refusal

CHECKED_AT_START_BYTES = 100 * 2**20
"""A larger file would delay the start. Its daily backup checks it."""


def restore(data: Path, backup: Path) -> Path | None:
    """Replace the database, and the files that the backup holds. Returns where what was replaced is kept."""
    if not backup.is_file():
        raise Refusal(f"There is no file {backup}.")
    with explained(data / FILE), checked_copy(backup, data) as copy, contextlib.closing(connect(copy)) as source:
        files = dict(own_files.packed(source, backup))
        _make_current(source, backup)
        kept, had_anything = None, (data / FILE).exists() or any((data / name).exists() for name in files)
        if (data / FILE).exists():
            _recover_if_damaged(data)

        def keep_what_is_replaced(status: int, *_: int) -> None:
            # From its first page on, the copy holds the write lock, so no roll can fall between the two files.
            nonlocal kept
            if had_anything and kept is None and status == sqlite3.SQLITE_OK:
                kept = back_up_before(data, "restore")

        with contextlib.closing(open_database(data, even_if_lost=True)) as live:
            source.backup(live, pages=1, progress=keep_what_is_replaced)
        for name, contents in files.items():
            with explained(data / name):
                own_files.put_back(data / name, contents)
    # Otherwise the newest backup, which later damage falls back on, would hold what was just replaced.
    with contextlib.suppress(Refusal):
        back_up(data, unused_path(data / "backups", "after-restore", ".sqlite3"))
    return kept


def open_or_recover(data: Path) -> tuple[sqlite3.Connection, str | None]:
    """The database, and what to tell the table if anything was damaged."""
    files = [*data.glob("*.json"), *data.glob("games/*.toml")]
    notices = [_recover_if_damaged(data), *(_recover_file(data, path) for path in files)]
    return open_database(data, even_if_lost=True), " ".join(filter(None, notices)) or None


def _make_current(copy: sqlite3.Connection, backup: Path) -> None:
    copy.execute("DROP TABLE IF EXISTS sqlar")
    migrate(copy, format_of(copy, backup))
    set_meta(copy, GENERATION, new_id())


def is_damaged(data: Path) -> bool:
    path = data / FILE
    if not path.exists():
        return bool(backups(data))
    is_suspect = (data / SUSPECT).exists()
    try:
        with explained(path):
            # Opening an empty file would delete the WAL beside it.
            if not (size := path.stat().st_size):
                return True
            with contextlib.closing(connect(path, read_only=True)) as db:
                if not format_of(db, path):
                    return bool(backups(data))
                check_length(db, path)
                if is_suspect or size < CHECKED_AT_START_BYTES:
                    check_contents(db, path, whatever_its_size=is_suspect)
    except Damaged:
        return True
    return False


def _recover_if_damaged(data: Path) -> str | None:
    notice, path = None, data / FILE
    if is_damaged(data):
        with explained(path), tempfile.TemporaryDirectory(dir=data, prefix=".mending-") as scratch:
            mended = Path(scratch) / FILE
            outcome = _mend(data, mended)
            found = f"was damaged, and is set aside as {_set_aside(data)}" if path.exists() else "was missing"
            for left_over in data.glob(f"{FILE}-*"):
                left_over.unlink()
            if mended.exists():
                mended.replace(path)
        notice = f"The database {found}. {outcome}"
    with contextlib.suppress(OSError):
        (data / SUSPECT).unlink()
    return notice


def _mend(data: Path, mended: Path) -> str:
    """Make the best database that the damaged one and the newest sound backup give, and say what it holds."""
    with contextlib.closing(connect(mended)) as db:
        short, used = salvage.copy_what_is_sound(data / FILE, db), None
        for backup in backups(data) if short != set() else ():
            try:
                with checked_copy(backup, mended.parent) as copy, contextlib.closing(connect(copy)) as source:
                    _make_current(source, backup)
                    if short is None:
                        source.backup(db)
                        return f"Play goes on from the backup {backup.name}."
                    salvage.fill_in(db, source, short)
            except Refusal as refusal:
                if refusal.reason == "cannot_write":
                    raise
            else:
                used = backup
                break
        if short is not None:
            salvage.drop_loose_ends(db)
            set_meta(db, GENERATION, new_id())
            rest = f", and the rest comes from the backup {used.name}" if used else ""
            return f"All that could be read of it is kept{rest}. Check the latest moves."
    mended.unlink()
    return "There was no sound backup, so the log starts afresh."


def _set_aside(data: Path) -> Path:
    aside = unused_path(data, "damaged", ".sqlite3")
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            (data / f"{FILE}{suffix}").rename(f"{aside}{suffix}")
    return aside


def _is_readable(name: str, contents: bytes) -> bool:
    """A crash leaves a file empty, cut short or full of zeros. A mistake in a game is for its author to mend."""
    if not name.endswith(".json"):
        return bool(contents.strip(b"\0"))
    try:
        json.loads(contents)
    except (ValueError, RecursionError):
        return False
    return True


def _recover_file(data: Path, path: Path) -> str | None:
    """Give a damaged settings or game file its newest sound copy, if there is one."""
    with contextlib.suppress(OSError):
        if _is_readable(path.name, path.read_bytes()):
            return None
        name = path.relative_to(data).as_posix()
        for backup in backups(data):
            with (
                contextlib.suppress(Damaged, sqlite3.Error),
                contextlib.closing(connect(backup, immutable=True)) as source,
            ):
                for place, contents in own_files.packed(source, backup):
                    if place == name and _is_readable(name, contents):
                        aside = path.rename(unused_path(data, "damaged", f"-{path.name}"))
                        own_files.put_back(path, contents)
                        return f"{name} was damaged, and is set aside as {aside}. Its copy in {backup.name} is used."
    return None
