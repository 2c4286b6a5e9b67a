"""What people call their sensor dice, as their drivers last said. The log has only ids, so it follows a new name.

An id is one die's, or a pair's as `outer+inner`, or that of one of a board's dice as `board#2`.
"""

import sqlite3
from collections.abc import Iterable

MAX_NAMES = 20_000


def unknown(db: sqlite3.Connection, names: dict[str, str]) -> dict[str, str]:
    """Those of these names, by id, that are news."""
    return {die_id: name for die_id, name in names.items() if _name(db, die_id) != name}


def remember(db: sqlite3.Connection, names: dict[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO die_names VALUES (?, ?)", names.items())
    db.execute("DELETE FROM die_names WHERE rowid <= (SELECT max(rowid) FROM die_names) - ?", (MAX_NAMES,))


def _name(db: sqlite3.Connection, die_id: str) -> str:
    row = db.execute("SELECT name FROM die_names WHERE id = ?", (die_id,)).fetchone()
    return str(row[0]) if row else die_id


def shown_as(db: sqlite3.Connection, die_id: str) -> str:
    """Such as "Ruby + Lucky". An id that nobody has named stands for itself."""
    if (name := _name(db, die_id)) != die_id:
        return name
    halves = [half.partition("#") for half in die_id.split("+")]
    if all(_name(db, device) == device for device, _, _ in halves):
        return die_id
    return " + ".join(f"{_name(db, device)} {mark}{place}".strip() for device, mark, place in halves)


def aliases(db: sqlite3.Connection, die_ids: Iterable[str]) -> set[str]:
    """All that a player might call these dice by: the id or name of each, of either half, or of its board."""
    ids = {part for whole in die_ids for half in whole.split("+") for part in (whole, half, half.partition("#")[0])}
    return ids | {shown_as(db, die_id) for die_id in ids}
