"""The scores as a game went on, and who was ahead."""

import contextlib
import json
import math
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

from companion.engine import Game, Setting, Table, counted, leaders
from companion.engine.game import adapter
from companion.store.inputs import END
from companion.store.plays import StoredPlay

MOST_POINTS = 200
"""A longer game is drawn from every so many of its turns. Its changes of lead are counted on them all."""

Totals = list[int | None]


@dataclass(frozen=True)
class Point:
    after: int
    """So many turns, or scores."""
    totals: Totals
    """None for someone who had not yet joined."""
    leader: int | None
    """Nobody leads in a tie, or while sitting out."""


@dataclass(frozen=True)
class Lead:
    unit: Literal["turn", "score"]
    """A table that does not pass the turn is followed score by score."""
    points: list[Point]
    changes: int
    text: str


class _Stage(NamedTuple):
    turn: int
    totals: Totals
    away: list[int]


def lead_of(
    db: sqlite3.Connection, play: StoredPlay, game: Game[Any] | None, setting: Setting[Any] | None, sign: int
) -> Lead:
    names = play.setup.names
    stages = _stages(db, play, game, setting)
    by_turn = [next(same) for _, same in groupby(stages, key=lambda stage: stage.turn)]
    final = _Stage(stages[-1].turn + 1, [score.total for score in play.progress.scores], stages[-1].away)
    unit: Literal["turn", "score"] = "turn" if len(by_turn) > len(names) else "score"
    if unit == "turn":
        steps = [(stage.turn - by_turn[0].turn, stage) for stage in by_turn]
        was_agreed = play.progress.result is not None and play.progress.result.cause == "agreement"
        if not was_agreed or final.totals != by_turn[-1].totals:  # Or else the last turn was never played.
            steps.append((final.turn - by_turn[0].turn, final))
    else:
        steps = list(enumerate(next(same) for _, same in groupby((*stages, final), key=lambda stage: stage.totals)))
    points = [Point(after, stage.totals, _leader(stage, sign)) for after, stage in steps if set(stage.totals) != {None}]
    changes = sum(a != b for a, b in pairwise(point.leader for point in points if point.leader is not None))
    drawn = points[:-1][:: max(1, math.ceil(len(points) / MOST_POINTS))] + points[-1:]
    return Lead(unit, drawn, changes, _story(points, names, unit, changes, sign))


def _stages(
    db: sqlite3.Connection, play: StoredPlay, game: Game[Any] | None, setting: Setting[Any] | None
) -> list[_Stage]:
    """The turn and the scores at each snapshot. Scores that were secret are no longer, so they are worked out now."""
    query = """SELECT position, totals, json_extract(of_table, '$.turn'), json_extract(of_table, '$.away')
        FROM snapshots WHERE play = ? AND position <= ? ORDER BY position"""
    sound_until = END if play.progress.sound_until is None else play.progress.sound_until
    stages, seats = [], len(play.setup.names)
    for position, stored, turn, away in db.execute(query, (play.id, sound_until)).fetchall():
        totals = json.loads(stored)
        if None in totals and game and game.full and setting and not play.setup.dice_only:
            at = "SELECT state FROM snapshots WHERE play = ? AND position = ?"
            (state,) = db.execute(at, (play.id, position)).fetchone()
            table = Table(setting, play.setup.seed)
            table.result = play.progress.result
            with contextlib.suppress(Exception):  # No game promises to score an earlier turn as if it were the last.
                scores = game.full.scores(table, adapter(game.full.state).validate_json(state))
                totals = [score.total for score in scores]
        stages.append(_Stage(turn, [*totals, *[None] * seats][:seats], json.loads(away or "[]")))
    return stages


def _leader(stage: _Stage, sign: int) -> int | None:
    known = {seat: sign * total for seat, total in enumerate(stage.totals) if total is not None}
    in_play = {seat: total for seat, total in known.items() if seat not in stage.away}
    return ahead[0] if len(known) > 1 and in_play and len(ahead := leaders(in_play)) == 1 else None


def _story(points: list[Point], names: Sequence[str], unit: str, changes: int, sign: int) -> str:
    """It speaks of points alone, since not every game is won on them."""
    if len(names) < 2 or len({tuple(point.totals) for point in points}) < 3:
        return ""
    times = {1: "once", 2: "twice"}.get(changes, f"{changes:,} times")
    changed = f"The lead changed hands {times}." if changes else "The lead never changed hands."
    if (seat := points[-1].leader) is None:
        return f"{changed} The top scores ended level."
    stretch = len(list(next(groupby(reversed(points), key=lambda point: point.leader))[1]))
    if not changes:
        return f"Nobody but {names[seat]} was ever ahead."
    in_turn = f" in turn {points[-stretch].after:,} of {points[-1].after:,}" if unit == "turn" else ""
    when = " at the very end" if stretch == 1 else in_turn
    behind = max(
        sign * (best - own)
        for point in points
        if (own := point.totals[seat]) is not None
        for best in point.totals
        if best is not None
    )
    comeback = f", after trailing by {counted(behind, 'point')}" if behind else ""
    return f"{changed} {names[seat]} took it for good{when}{comeback}."
