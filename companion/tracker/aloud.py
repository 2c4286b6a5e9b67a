"""What a table hears of its news: each roll, then the calls. All can hear it, so it is made of what all may know."""

import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Literal

from companion.engine import Die, Game
from companion.engine.game import ENGLISH
from companion.engine.table import Said
from companion.tracker.events import Corrected, Rolled
from companion.tracker.news import News
from companion.tracker.places import COMPASS
from drivers.dice import BEARINGS, QUESTION_FOR_DOUBT, die_from_json, percentile_of

MOST_ROLLS = 4
"""Of a burst, only the last few are told."""
MOST_DICE = 10
"""A larger throw is told by its total."""

_BEARINGS = dict(zip(BEARINGS, COMPASS, strict=True))
_UNUSED = {
    "late": "A late roll, not used: {}.",
    "stray": "A stray roll, not used: {}.",
    "surplus": "That is more dice than the game waits for: {}. Tap those that count.",
}


@dataclass(frozen=True)
class Utterance:
    text: str
    kind: Literal["roll", "call", "trigger"] = "call"
    """A "roll" tells only what the dice show, which a table may do without. A "trigger" is not cut off at once."""
    language: str = ENGLISH


def aloud(news: News) -> list[Utterance]:
    calls = [line.said for line in news.announcements]
    return [*list(_rolls(news, calls))[-MOST_ROLLS:], *(_call(said, news.game) for said in calls)]


def _rolls(news: News, calls: Sequence[Said]) -> Iterator[Utterance]:
    for roll in news.rolls:
        if news.is_secret(roll):
            if roll.status != "applied":
                yield Utterance("A secret roll must be checked on the screen.")
            else:
                yield Utterance(f"{roll.player or 'Someone'} has rolled in secret.", "roll")
        elif roll.status == "unsure":
            yield Utterance(f"That roll is hard to read. {_guess(roll.dice)}Check it on the screen.")
    # A roll becomes an event only once it is sure and no secret.
    for event in [event for event in news.events if isinstance(event, Rolled | Corrected)][-MOST_ROLLS:]:
        dice = [die_from_json(die) for die in event.dice or ()]
        if isinstance(event, Corrected):
            yield Utterance("Roll voided." if event.voided else f"Corrected to {_in_words(dice)}.", "roll")
        elif event.status in _UNUSED:
            yield Utterance(_UNUSED[event.status].format(_in_words(dice)))
        elif event.status in ("applied", "logged") and not any(_tells(said, event.roll, dice) for said in calls):
            yield _thrown(event, dice, news.game.language if news.game else ENGLISH)


def _thrown(roll: Rolled, dice: Sequence[Die], language: str) -> Utterance:
    faces = _numbers(dice)
    if roll.status == "logged":
        total = f" Total {roll.total}." if len(faces) > 1 and len(dice) <= MOST_DICE else ""
        if any(die.kind == "d00" for die in dice) and (percentile := percentile_of(dice)):
            total = f" Percentile {percentile}."
        return Utterance(f"Rolled {_in_words(dice)}.{total}", "roll")
    if language.partition("-")[0] != ENGLISH:  # Any voice can read bare numbers. To many, "2." is "second".
        numbers = ", ".join(map(str, faces if len(dice) <= MOST_DICE else [roll.total]))
        return Utterance(f"{roll.player}: {numbers}" if roll.player else numbers, "roll", language)
    return Utterance(f"{f'{roll.player} rolls' if roll.player else 'Rolled'} {_in_words(dice)}.", "roll")


def _guess(dice: Sequence[Die]) -> str:
    is_unread = any(not die.sure and QUESTION_FOR_DOUBT.get(die.doubt) in ("faces", "kind") for die in dice)
    return "" if is_unread else f"It may be {_in_words(dice)}. "


def _numbers(dice: Sequence[Die]) -> list[int]:
    return [face for die in dice for face in (die.outer, *die.inner) if isinstance(face, int)]


def _in_words(dice: Sequence[Die]) -> str:
    if len(dice) > MOST_DICE:
        return f"{len(dice)} dice, total {sum(_numbers(dice))}"
    return ", ".join(map(_die_in_words, dice))


def _die_in_words(die: Die) -> str:
    if die.bearings:
        return ", ".join(f"{face} {_BEARINGS[way]}" for face, way in zip(die.inner, die.bearings, strict=True))
    outer = str(die.outer).lower()  # A voice spells out a word in capitals.
    return f"{outer} over {', '.join(map(str, die.inner))}" if die.inner else outer


def _tells(said: Said, roll: str, dice: Sequence[Die]) -> bool:
    """Whether the game's own call gives this roll's faces already."""
    if said.roll != roll or not (told := re.search(r"\b(?:rolls|rolled|throws)\b(.*)", said.text, re.IGNORECASE)):
        return False
    faces = _numbers(dice)
    return sorted(map(str, faces)) == sorted(re.findall(r"\b\d+", told[1])[: len(faces)])


def _call(said: Said, game: Game[Any] | None) -> Utterance:
    is_the_games = game and any(fnmatchcase(said.text, glob.escape(own).replace("…", "*")) for own in game.phrases)
    language = game.language if game and is_the_games else ENGLISH
    # A voice takes 5/2 for a fraction or a date.
    slash = " over " if language.partition("-")[0] == ENGLISH else ", "
    text = re.sub(r"(?<=\d)/(?=\d)", slash, f"{said.text} {said.then or ''}".strip())
    return Utterance(text, "trigger" if said.trigger else "call", language)
