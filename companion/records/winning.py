"""Which way a stored game's scores run."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from companion.shelf import all_games
from companion.shelf.own_games.rulebook.reading import book_in
from companion.store.plays import StoredPlay

Outcome = tuple[Sequence[int | None], Sequence[int]]
"""A game's totals and its winners."""


def lowest_wins(game: str, content: str, options: Mapping[str, Any]) -> bool | None:
    """None for a game from a package, which does not say."""
    if winner := _winner_in_file(content):
        return bool((options.get("winner", winner) if game == "free-play" else winner) == "lowest")
    is_shipped = game in all_games() and all_games()[game].package.startswith("companion.games.")
    return False if is_shipped else None


@lru_cache(maxsize=256)
def _winner_in_file(content: str) -> str | None:
    if "own_game_format" not in (held := json.loads(content)):
        return None
    return book_in(held["text"]).end.winner if "text" in held else str(held["end"]["winner"])


def lowest_seems_to_win(outcomes: Iterable[Outcome]) -> bool:
    """Whether the winners had the fewest points more often than the most."""
    lead = 0
    for totals, winners in outcomes:
        if known := [total for total in totals if total is not None]:
            won_with = {totals[seat] for seat in winners}
            lead += (won_with == {min(known)}) - (won_with == {max(known)})
    return lead > 0


def is_won_by_lowest(play: StoredPlay) -> bool:
    if (said := lowest_wins(play.game, play.setup.content, play.setup.options)) is not None:
        return said
    result = play.progress.result
    return lowest_seems_to_win([([score.total for score in play.progress.scores], result.winners if result else ())])
