"""A finished game as a link that the BG Stats app turns into a logged play."""

import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from companion.records.winning import is_won_by_lowest
from companion.store.plays import StoredPlay

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="


def bgstats_link(play: StoredPlay, starting_seat: int | None) -> str | None:
    if (result := play.progress.result) is None:
        return None
    started, ended = datetime.fromisoformat(play.started), datetime.fromisoformat(play.updated)
    totals = [score.total for score in play.progress.scores]
    known = [total for total in totals if total is not None]
    lowest_wins = is_won_by_lowest(play)
    players: list[dict[str, Any]] = [
        {"name": name, "sourcePlayerId": name.casefold(), "startPlayer": seat == starting_seat}
        | {"winner": seat in result.winners}
        | ({} if totals[seat] is None else {"score": totals[seat]})
        for seat, name in enumerate(play.setup.names)
    ]
    record = {
        "sourceName": "doubledice",
        "sourcePlayId": play.uid,
        "playDate": f"{started.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "durationMin": max(1, round((ended - started).total_seconds() / 60)),
        "game": {"name": play.title, "sourceGameId": play.game, "highestWins": not lowest_wins, "noPoints": not known},
        "players": players,
    }
    # A query may hold colons and commas as they are, which leaves less to fit in a QR code.
    return ADDRESS + quote(json.dumps(record, separators=(",", ":"), ensure_ascii=False), safe=":,")
