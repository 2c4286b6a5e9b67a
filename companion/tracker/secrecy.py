"""A secret roll or a reveal cannot be had twice. These rules bind taps alone, so that stored games always replay."""

import hashlib

from companion.engine import Chance, Seat
from companion.engine.history import replay
from companion.store import plays
from companion.store.plays import StoredInput
from companion.tracker.match import Match

ROLL_STANDS = "A secret roll stands. If it was misread, correct it."


def may_take_back(match: Match, stored: StoredInput, *, by_the_table: bool) -> bool:
    """By undoing or voiding. Until the reveal the table screen, which all can see, may take back a stray throw."""
    if stored.position >= match.play.position - match.play.secret_inputs:
        return by_the_table or stored.input.action != "roll"
    return not _was_revealed(match, stored.position)


def _was_revealed(match: Match, position: int) -> bool:
    """Whether the input at this position is a secret answer whose player has since seen the others'."""
    play = match.play
    record = plays.record_from(match.db, match.stored.id, position).undone_to(position)
    asked = replay(play.game, play.setup, record).play.together
    return asked is not None and len(asked.seats) > 1


def secret_rolls_of(match: Match, seat: Seat) -> int:
    """How many rolls this seat's answer holds, while it waits for the reveal."""
    pending = plays.inputs_from(match.db, match.stored.id, match.play.position - match.play.secret_inputs)
    return sum(stored.input.seat == seat and stored.input.action == "roll" for stored in pending)


def fixed_chance(match: Match, seat: Seat) -> Chance:
    """For the companion's roll in a secret answer. Undoing or voiding that roll only brings the same one again."""
    play = match.play
    place = (play.position - play.secret_inputs, secret_rolls_of(match, seat), seat)
    return Chance(int.from_bytes(hashlib.sha256(repr((play.setup.seed, place)).encode()).digest()[:8]))
