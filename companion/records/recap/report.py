"""The parts of a recap, put together."""

import logging
import sqlite3
from dataclasses import dataclass, replace
from typing import Any

from companion.engine import ACTION, D6, Call, Game, Refused, Setting
from companion.engine.game import adapter
from companion.engine.play import read_content
from companion.records.recap.lead import Lead, lead_of
from companion.records.recap.luck import Luckiest, luckiest
from companion.records.recap.rarest import Rarest, rarest
from companion.records.throws import Throw, as_stood_in, throws_in
from companion.records.winning import is_won_by_lowest
from companion.shelf import game_of_play
from companion.store import plays
from companion.store.plays import StoredPlay
from drivers.refusal import Refusal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameUp:
    id: str
    title: str
    colour: str | None
    times: int


@dataclass(frozen=True)
class Recap:
    lowest_wins: bool
    lead: Lead
    throws: int
    luck: Luckiest | None
    rarest: Rarest | None
    minigames: list[CameUp]
    """The commonest first."""
    colour: str | None
    is_settling: bool
    """A change early in a long game is still being saved, so the chart lacks its later turns. Ask again."""


def recap_of(db: sqlite3.Connection, play_id: int) -> Recap | None:
    """None until the game has ended, since it tells what was secret."""
    play = plays.find(db, play_id)
    if play is None or play.progress.result is None:
        return None
    game, setting = _game_of(play)
    is_low = is_won_by_lowest(play)
    throws = _with_rollers(list(throws_in(db, play.id)), play)
    guided = [kind for kind in play.setup.stand_ins if game and kind in game.dice and kind not in (D6, ACTION)]
    # What is stored does not say which kind a throw stood in for, so with two kinds each counts as it fell.
    as_read = list(as_stood_in(throws, guided[0])) if len(guided) == 1 else throws
    return Recap(
        lowest_wins=is_low,
        lead=lead_of(db, play, game, setting, -1 if is_low else 1),
        throws=len(throws),
        luck=_luck(as_read, play, game, setting),
        rarest=rarest(as_read),
        minigames=_came_up(db, play.id, game),
        colour=game.colour if game else None,
        is_settling=play.progress.sound_until is not None,
    )


def _game_of(play: StoredPlay) -> tuple[Game[Any], Setting[Any]] | tuple[None, None]:
    """A game that has been uninstalled since has a plainer recap."""
    try:
        game = game_of_play(play.game, play.setup)
        content = read_content(adapter(game.content), play.setup.content)
    except (Refused, ValueError):
        return None, None
    options = {rule.id: rule.default for rule in game.house_rules} | dict(play.setup.options)
    return game, Setting(play.setup.names, content, options)


def _with_rollers(throws: list[Throw], play: StoredPlay) -> list[Throw]:
    seats = {name.casefold(): seat for seat, name in enumerate(play.setup.names)}
    return [
        replace(throw, seat=seats.get(throw.player.casefold())) if throw.seat is None and throw.player else throw
        for throw in throws
    ]


def _luck(
    throws: list[Throw], play: StoredPlay, game: Game[Any] | None, setting: Setting[Any] | None
) -> Luckiest | None:
    if game and setting:
        try:
            return luckiest(throws, play.setup.names, game.luck(setting))
        except Refusal as mistake:  # In a game file, for a throw that nobody made.
            log.warning("%s", mistake)
    return luckiest(throws, play.setup.names, None)


def _came_up(db: sqlite3.Connection, play: int, game: Game[Any] | None) -> list[CameUp]:
    query = """SELECT minigame, count(*) FROM lines WHERE play = ? AND minigame IS NOT NULL AND NOT struck
        GROUP BY minigame ORDER BY count(*) DESC, min(seq)"""
    triggers, found = game.triggers if game else {}, []
    for name, times in db.execute(query, (play,)):
        trigger = triggers.get(name)
        if trigger is None:
            found.append(CameUp(name, name.replace("-", " ").capitalize(), None, times))
        elif not isinstance(trigger, Call) or trigger.entrance:
            found.append(CameUp(name, trigger.title, trigger.colour, times))
    return found
