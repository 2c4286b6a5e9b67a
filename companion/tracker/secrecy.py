"""A secret roll or a reveal cannot be had twice. These rules bind taps alone, so that stored games always replay."""

import hashlib
from typing import Any

from companion.engine import Chance, Seat
from companion.engine.history import at_once, replay
from companion.engine.play import Input
from companion.tracker.match import Match

ROLL_STANDS = "A secret roll stands. If it was misread, correct it."


def may_take_back(match: Match, position: int, given: Input, *, by_the_table: bool) -> bool:
    """By undoing or voiding. Until the reveal the table screen, which all can see, may take back a stray throw."""
    if position >= match.play.position - match.play.secret_inputs:
        return by_the_table or given.action != "roll"
    if given.action == "agree" or given.changes_seats:  # These cut a secret round short, and answer nothing.
        return True
    return not (given.context and given.context.secret and was_revealed(match, position))


def was_revealed(match: Match, position: int) -> bool:
    """Whether a secret round was open at this position, whose players have since seen each other's answers."""
    play = match.play
    if position >= play.position - play.secret_inputs:
        return False
    record = at_once(match.past(position, end=position))
    asked = replay(play.game, play.setup, record).play.together
    return asked is not None and len(asked.seats) > 1


def secret_rolls_of(match: Match, seat: Seat) -> int:
    """How many rolls this seat's answer holds, while it waits for the reveal."""
    since = match.play.since_snapshot
    pending = since[len(since) - match.play.secret_inputs :]
    return sum(given.seat == seat and given.action == "roll" and not given.struck_by for given in pending)


def own_answers(match: Match, seat: Seat) -> list[dict[str, Any]]:
    """What this seat has answered in secret so far, for its eyes alone until the reveal."""
    since, own = match.play.since_snapshot, list[Input]()
    for given in since[len(since) - match.play.secret_inputs :]:
        if seat is not None and given.seat == seat and not given.struck_by:
            own = [] if given.action == "withdraw" else [*own, given]
    return [
        {"question": context.question, "answer": context.answer, "dice": [die.to_json() for die in given.dice]}
        for given in own
        if (context := given.context) and given.action in ("choose", "roll")
    ]


def fixed_chance(match: Match, seat: Seat) -> Chance:
    """For the companion's roll in a secret answer. Undoing or voiding that roll only brings the same one again."""
    play = match.play
    place = (play.position - play.secret_inputs, secret_rolls_of(match, seat), seat)
    return Chance(int.from_bytes(hashlib.sha256(repr((play.setup.seed, place)).encode()).digest()[:8]))
