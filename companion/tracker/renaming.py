"""A new name for a seat. The rules speak in names, so the game is played again with it, and its history reworded."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from companion.engine.history import Work, at_once
from companion.engine.play import Play
from companion.shelf import checked_names
from companion.store import lines, plays
from companion.store.inputs import END
from companion.tracker import phones
from companion.tracker.match import Match
from companion.tracker.retelling import Retelling
from companion.tracker.rewriting import rewriting


def renaming(match: Match, seat: int, name: str) -> Work[Callable[[], None]]:
    """Writes nothing, and returns what does. No move changes, so what phones have open stays good."""
    db, game, names = match.db, match.play.game, match.play.table.names
    setup = match.stored.setup.with_names(checked_names([*names[:seat], name, *names[seat + 1 :]]))
    renamed, opening = replace(match.stored, setup=setup), Retelling()
    record = yield from match.past(0)
    rewrite = yield from rewriting(db, game, renamed, record, record, only_words=True)
    if rewrite.replayed.lost or rewrite.snapshots:
        # The game was begun under other rules, and only its last snapshot can be trusted. Earlier lines stay.
        record = yield from match.past(END)
        rewrite = yield from rewriting(db, game, renamed, record, record, only_words=True)
    if record.snapshot.position == 0:
        for line in (yield from lines.after(db, match.stored.id, -1)):
            if line.position == 0:
                opening.had(line)
        opening.tell(0, 0, Play(game, setup).first_step.said, rewording=True, aloud=False)

    def write() -> None:
        epoch, device = match.stored.progress.epoch, match.chairs[seat].device
        phones.hand_over(match, seat, None)
        match.stored.setup = setup
        plays.save_setup(db, match.stored)
        opening.write(db, match.stored.id)
        match.adopt(rewrite, aloud=False)
        match.stored.progress.epoch = epoch
        phones.hand_over(match, seat, device)
        match.save()

    return write


def change_hands(match: Match, seat: int, chair: dict[str, Any]) -> dict[str, Any]:
    """Set these fields of a seat's chair, or its `name`. Returns what they were. The caller saves the match."""
    now = vars(match.chairs[seat]) | {"name": match.play.table.names[seat]}
    for key, value in chair.items():
        if key == "name":
            at_once(renaming(match, seat, value))()
        elif key == "device":
            sits_elsewhere = value != now[key] and any(other.device == value for other in match.chairs)
            phones.hand_over(match, seat, None if sits_elsewhere else value)
        else:
            setattr(match.chairs[seat], key, value)
    return {key: now[key] for key in chair}
