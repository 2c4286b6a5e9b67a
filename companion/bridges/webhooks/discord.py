"""Events as lines in a Discord channel."""

import re
from collections.abc import Iterable
from typing import Any, assert_never

from companion.engine.table import listed
from companion.tracker.events import Corrected, Event, Finished, Reseated, Rolled, Scored, Staged, Started, TurnBegan
from drivers.text import tidy

MAX_CONTENT = 2000
_SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:.+-]")
"""Styles, headings, lists, quotes, links, mentions by id and :emoji:."""


def message(lines: Iterable[str]) -> dict[str, Any]:
    return {"content": "\n".join(lines), "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def size(text: str) -> int:
    """In UTF-16 units, the strictest way to count characters."""
    return len(text.encode("utf-16-le")) // 2


def plain(text: str) -> str:
    """Someone's own text, to be shown as it is. No backslash disarms @everyone, but a space of no width does."""
    return _MARKUP.sub(r"\\\g<0>", tidy(text)).replace("@", "@\N{ZERO WIDTH SPACE}")


def line(event: Event) -> str | None:
    if (words := _words(event)) is None:
        return None
    words = words if event.table == "main" else f"Table {plain(event.table)}: {words}"
    return words if size(words) < MAX_CONTENT else f"{words[: MAX_CONTENT // 2 - 1]}…"


def _words(event: Event) -> str | None:
    match event:
        case Rolled():
            total = "" if event.text == str(event.total) else f" (total {event.total})"
            unused = "" if event.status in ("applied", "logged") else ", which the game has not used"
            return f"{plain(event.player) + ' rolls' if event.player else 'Rolled'} {event.text}{total}{unused}."
        case Corrected():
            whose = f"A roll of {plain(event.player)}'s" if event.player else "A roll"
            return f"{whose} was voided." if event.voided else f"{whose} now counts as {event.text}."
        case Started():
            players = f": {_names(event.players)}" if event.players else ""
            return f"{plain(event.title)} {'goes on' if event.resumed else 'begins'}{players}."
        case Finished():
            verb = "share the win" if len(event.winners) > 1 else "wins"
            standings = zip(event.players, event.scores, strict=True)
            scores = ", ".join(f"{plain(name)} {score}" for name, score in standings if score is not None)
            return f"{plain(event.title)} is over. {_names(event.winners) or 'Nobody'} {verb}! {scores}".strip()
        case TurnBegan():
            return f"It is {plain(event.player)}'s turn{' after all' if event.revised else ''}."
        case Scored():
            return f"{plain(event.player)} has {event.score} ({event.change:+}){' after all' if event.revised else ''}."
        case Staged() if event.stage == "start":
            return plain(event.text or event.title)
        case Staged():
            return None if event.at_once else f"{plain(event.title)} is over."
        case Reseated():
            playing = [name for name in event.players if name not in event.sitting_out]
            return f"Now playing: {_names([f'{name} (a bot)' if name in event.bots else name for name in playing])}."
        case _:
            assert_never(event)


def _names(names: list[str]) -> str:
    return listed([plain(name) for name in names])
