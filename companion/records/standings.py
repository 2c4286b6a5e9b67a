"""Each player's games, wins, streaks and best scores across evenings. It reads the games' results, and no roll."""

import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from pydantic_core import from_json

from companion.records.history.selection import Selection, seconds_named
from companion.records.winning import lowest_seems_to_win, lowest_wins

DAWN = timedelta(hours=5)
"""A game that ends before this belongs to the evening before."""


@dataclass(frozen=True)
class Best:
    score: int
    play: int
    at: str


@dataclass
class Tally:
    played: int = 0
    """Finished games that someone else played too."""
    won: int = 0
    shared: int = 0
    """Those of the wins that were shared."""
    alone: int = 0
    """Finished games with no opponent. They set records, and are neither won nor lost."""


@dataclass(kw_only=True)
class Entry(Tally):
    """One player in one game."""

    name: str
    bot: bool
    best: Best | None = None


@dataclass(kw_only=True)
class Player(Tally):
    name: str
    """As it was last typed."""
    bot: bool
    unfinished: int = 0
    """Games that they left, or that were put away or are still under way."""
    streak: int = 0
    longest_streak: int = 0
    evenings: int = 0
    last_played: str = ""


@dataclass
class GameRecords:
    game: str
    title: str
    lowest_wins: bool
    played: int = 0
    players: list[Entry] = field(default_factory=list)
    """The best score first."""


@dataclass(frozen=True)
class Standings:
    players: list[Player]
    """People before bots, and the most wins first."""
    games: list[GameRecords]
    """The most played first."""


@dataclass(slots=True)
class _Play:
    id: int
    game: str
    title: str
    ended: str
    names: list[str]
    chairs: list[dict[str, Any]]
    away: list[int]
    """Those who sat out at the end."""
    starters: int
    """Any later seat was taken during the game."""
    totals: list[int | None]
    winners: list[int] | None
    was_agreed: bool
    is_low: bool | None


def name_key(name: str) -> str:
    """The same for "Mary Ann", "maryann" and "MARY  ANN"."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def standings(db: sqlite3.Connection, selection: Selection) -> Standings:
    plays = _plays(db, selection)
    _settle_which_way(plays)
    players: dict[tuple[str, bool], Player] = {}
    evenings: defaultdict[tuple[str, bool], set[date]] = defaultdict(set)
    games: dict[tuple[str, bool], GameRecords] = {}
    entries: defaultdict[tuple[str, bool], dict[tuple[str, bool], Entry]] = defaultdict(dict)
    for play in filter(_was_played, plays):
        kind, evening = (play.game, bool(play.is_low)), (datetime.fromisoformat(play.ended).astimezone() - DAWN).date()
        if play.winners is not None:
            records = games.setdefault(kind, GameRecords(play.game, play.title, kind[1]))
            records.title, records.played = play.title, records.played + 1
        for seat, who in enumerate(_who_played(play)):
            player = players.setdefault(who, Player(name="", bot=who[1]))
            player.name, player.last_played = play.names[seat], play.ended
            evenings[who].add(evening)
            if play.winners is None or _has_left(play, seat):
                player.unfinished += 1
            else:
                _count(play, seat, player, entries[kind].setdefault(who, Entry(name="", bot=who[1])))
    wanted = {
        who for who in players if not selection.player or name_key(players[who].name) == name_key(selection.player)
    }
    for who, player in players.items():
        player.evenings = len(evenings[who])
    for kind, records in games.items():
        for who, entry in entries[kind].items():
            entry.name = players[who].name
        own = (entry for who, entry in entries[kind].items() if who in wanted)
        records.players = _by_best_score(own, records.lowest_wins)
    return Standings(
        sorted((players[who] for who in wanted), key=lambda p: (p.bot, -p.won, p.played, name_key(p.name), p.name)),
        sorted((records for records in games.values() if records.players), key=lambda g: (-g.played, g.title)),
    )


def _plays(db: sqlite3.Connection, selection: Selection) -> list[_Play]:
    """In the order in which they ended."""
    query = """SELECT id, game, title, updated, setup, content,
        json_extract(details, '$.chairs', '$.scores', '$.result') AS outcome,
        (SELECT json_extract(of_table, '$.away') FROM snapshots WHERE play = id ORDER BY position DESC LIMIT 1) AS away
        FROM plays JOIN progress ON play = id
        WHERE game = coalesce(:game, game) AND table_name = coalesce(:table, table_name)
        AND json_extract(details, '$.discarded') IS NOT 1"""
    since = seconds_named(selection.since, days_on=0) if selection.since else -float("inf")
    until = seconds_named(selection.until, days_on=1) if selection.until else float("inf")
    found = []
    for row in db.execute(query, {"game": selection.game or None, "table": selection.table or None}):
        if since <= datetime.fromisoformat(row["updated"]).timestamp() < until:
            found.append(_read(row))
    return sorted(found, key=lambda play: (datetime.fromisoformat(play.ended).timestamp(), play.id))


def _read(row: sqlite3.Row) -> _Play:
    setup, (chairs, scores, result) = from_json(row["setup"]), from_json(row["outcome"])
    return _Play(
        id=row["id"],
        game=row["game"],
        title=row["title"],
        ended=row["updated"],
        names=setup["names"],
        chairs=chairs,
        away=from_json(row["away"] or "[]"),
        starters=len(chairs) - setup.get("latecomers", 0),
        totals=[score["total"] for score in scores],
        winners=result and result["winners"],
        was_agreed=bool(result) and result["cause"] == "agreement",
        is_low=lowest_wins(row["game"], row["content"], setup["options"]),
    )


def _settle_which_way(plays: Sequence[_Play]) -> None:
    unknown = defaultdict(list)
    for play in plays:
        if play.is_low is None and play.winners is not None:
            unknown[play.game].append(play)
    for of_game in unknown.values():
        is_low = lowest_seems_to_win((play.totals, play.winners or ()) for play in of_game)
        for play in of_game:
            play.is_low = is_low


def _was_played(play: _Play) -> bool:
    """Ending a game by agreement, with no points and nobody ahead, only clears the table."""
    present = len(play.names) - len(play.away)
    return not (play.was_agreed and not any(play.totals) and len(play.winners or ()) >= present)


def _who_played(play: _Play) -> list[tuple[str, bool]]:
    """Two people at one table whose names differ only in spacing are not taken for one."""
    keys = [name_key(name) for name in play.names]
    keys = [key if keys.count(key) == 1 else name.casefold() for key, name in zip(keys, play.names, strict=True)]
    return [(key, chair["bot"] and not chair.get("was_a_person")) for key, chair in zip(keys, play.chairs, strict=True)]


def _has_left(play: _Play, seat: int) -> bool:
    """A bot's finish is not theirs. Someone who won while sitting out has won."""
    return bool(play.chairs[seat].get("was_a_person")) or (seat in play.away and seat not in (play.winners or ()))


def _count(play: _Play, seat: int, player: Player, entry: Entry) -> None:
    winners, is_contest = play.winners or (), len(play.names) > 1
    has_won = is_contest and seat in winners
    for tally in (player, entry):
        tally.played += is_contest
        tally.alone += not is_contest
        tally.won += has_won
        tally.shared += has_won and len(winners) > 1
    if is_contest:
        player.streak = player.streak + 1 if has_won else 0
        player.longest_streak = max(player.longest_streak, player.streak)
    if (total := play.totals[seat]) is None or (play.is_low and _was_cut_short(play, seat)):
        return
    if entry.best is None or (total < entry.best.score if play.is_low else total > entry.best.score):
        entry.best = Best(total, play.id, play.ended)


def _was_cut_short(play: _Play, seat: int) -> bool:
    """Coming late or stopping early is no way to a low score. Free play has no other ending."""
    return seat >= play.starters or seat in play.away or (play.was_agreed and play.game != "free-play")


def _by_best_score(entries: Iterable[Entry], is_low: bool) -> list[Entry]:
    """Of two equal scores, the earlier holds the record."""

    def rank(entry: Entry) -> tuple[Any, ...]:
        best = entry.best and (entry.best.score if is_low else -entry.best.score, entry.best.at)
        return entry.bot, best is None, best or (), -entry.won

    return sorted(entries, key=rank)
