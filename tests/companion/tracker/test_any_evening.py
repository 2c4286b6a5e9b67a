"""Every game, both ways, under a random mix of moves, undos, corrections and restarts."""

import contextlib

import pytest

from companion.engine import Chance, Refused
from companion.engine.history import replay
from companion.engine.prompts import random_die
from companion.shelf import all_games
from companion.store import inputs, rolls
from companion.tracker.match import WouldLose
from companion.tracker.taps.base import Stale
from drivers.dice import dice_text

STEPS = 120


def meddle(evening, chance):
    recent = rolls.latest(evening.tracker.db, "main", 4)
    do = chance.choice(["undo", "undo", "redo", "redo", "withdraw", "throw", "correct", "void", "use"])
    if do in ("undo", "redo"):
        evening.step(do)
    elif do == "withdraw":
        evening.tap(do, seat=chance.below(2))
    elif do == "throw":
        evening.throw((random_die(chance.choice(list(evening.match.play.game.dice)), chance),))
    elif recent:
        roll = chance.choice(recent)
        text = dice_text(random_die(die.kind, chance) for die in roll.dice)
        evening.tap(do, roll=roll.id, text=text if do == "correct" else None, force=bool(chance.below(2)))


def check_that_the_database_tells_the_same_game(evening):
    match, db = evening.match, evening.tracker.db
    record = inputs.record_from(db, match.stored.id, 0)
    from_the_start = replay(match.play.game, match.stored.setup, record)
    assert not from_the_start.lost
    assert from_the_start.play.state == match.play.state and from_the_start.play.position == match.play.position
    standing = [given for given in record.inputs if given.roll and not given.struck_by]
    played = {given.roll: dice_text(given.dice) for given in standing}
    logged = {roll.id: dice_text(roll.dice) for roll in rolls.latest(db, "main", 10**6) if roll.status == "applied"}
    assert played == logged and len(played) == len(standing)


@pytest.mark.parametrize(
    ("game", "dice_only"),
    [
        pytest.param(game, way == "dice_only", id=f"{game.id}-{way}")
        for game in all_games().values()
        for way in ("full", "dice_only")
        if getattr(game, way)
    ],
)
async def test_the_game_the_log_and_the_screen_always_agree(evening, game, dice_only, seed=0):
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    evening.start(game.id, [f"Player {seat}" for seat in range(max(2, game.players[0]))], dice_only=dice_only)
    chance = Chance(seed)
    for step in range(1, STEPS + 1):
        if evening.match.play.waiting and chance.below(5) < 3:
            evening.move(chance)
        else:
            with contextlib.suppress(Refused, Stale, WouldLose):
                meddle(evening, chance)
        if step % 40 == 0:
            check_that_the_database_tells_the_same_game(evening)
    before, restarted = evening.screen(), evening.restarted()
    assert (restarted.screen(), restarted.spoken) == (before, [])
