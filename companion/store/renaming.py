"""A player's name, wherever the log has it for one game."""

import json
import sqlite3

from companion.store.rolls import add_labels


def rename_thrower(db: sqlite3.Connection, play: int, old: str, new: str) -> None:
    """Their rolls in other games stay as they are: those may be another person's."""
    if db.execute("UPDATE rolls SET player = ? WHERE play = ? AND player = ?", (new, play, old)).rowcount:
        add_labels(db, [("player", new)])
    is_unused = "NOT EXISTS (SELECT 1 FROM rolls WHERE player = :old)"
    db.execute(f"DELETE FROM labels WHERE facet = 'player' AND value = :old AND {is_unused}", {"old": old})
    # Undo keeps copies of rolls. Within any other value of a patch, these quotes would be escaped.
    was, now = (f'"player": {json.dumps(name)}' for name in (old, new))
    db.execute("UPDATE changes SET patch = replace(patch, ?, ?) WHERE play = ?", (was, now, play))
