"""What one device is shown. It is built up for its reader, never stripped down."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from companion.engine import Refused, Seat
from companion.engine.hints import has_hint
from companion.engine.play import roll_awaited
from companion.shelf.guides import steps_now
from companion.store import lines, rolls
from companion.store.inputs import END
from companion.store.rolls import OFFERED, LoggedRoll
from companion.tracker import secrecy
from companion.tracker.match import Match
from companion.tracker.places import with_places
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor
from companion.tracker.taps.players import no_new_seat, no_sitting_out
from companion.tracker.taps.several import questions_ahead
from companion.tracker.taps.undoing import may_cancel, may_redo, may_undo
from drivers.dice import QUESTION_FOR_DOUBT, dice_text

HISTORY_LINES = 60
ROLLS_SHOWN = 12
ROLLS_SEARCHED = 40
OFFER_OUTLIVES = 4
"""An offered roll leaves the screen once the players have gone on for this many rolls. It stays in the log."""


@dataclass(frozen=True)
class Viewer:
    actor: Actor
    looking_at: int | None = None
    """The seat whose secrets the table screen has asked to see, behind its curtain."""

    def seat(self, match: Match | None) -> int | None:
        if not self.actor.is_table:
            return self.actor.seat(match)
        if match is None or self.looking_at is None or not 0 <= self.looking_at < len(match.chairs):
            return None
        chair = match.chairs[self.looking_at]
        return None if chair.bot or chair.device else self.looking_at


def screen(table: LiveTable, viewer: Viewer, phones_here: Container[str]) -> dict[str, Any]:
    match, seat = table.match, viewer.seat(table.match)
    history = lines.latest(table.db, match.stored.id, seat, HISTORY_LINES) if match else []
    own = _latest_rolls(table, ROLLS_SEARCHED)
    return {
        "table": table.name,
        "seat": seat,
        "version": match.version if match else "",
        "history": [line.to_json() for line in history],
        "revised": match.stored.progress.revised if match else 0,
        "rolls": [_roll(table, roll, seat) for roll in own[-ROLLS_SHOWN:]],
        "offers": [_roll(table, roll, seat) for roll in _offers(own)],
        "play": match and _play(match, viewer.actor, seat, phones_here) | {"thrower": _thrower(table)},
    }


def _thrower(table: LiveTable) -> Seat:
    """Whose the next throw of the shared dice is, where several seats are asked at once."""
    if table.playing is None or table.playing.play.together is None:
        return None
    rollers = table.rollers()
    return None if all(seat is None or table.playing.chairs[seat].dice for seat in rollers) else rollers[0]


def _latest_rolls(table: LiveTable, count: int, before: int = END) -> list[LoggedRoll]:
    """Those of the game under way, or else of the table."""
    if table.playing is None:
        return rolls.latest(table.db, table.name, count, before)
    return rolls.latest_of_play(table.db, table.playing.stored.id, count, before)


def earlier_rolls(table: LiveTable, viewer: Viewer, before: int) -> dict[str, Any]:
    """A page of the rolls before one, oldest first. `earlier` is what to ask with for the next."""
    found, seat = _latest_rolls(table, ROLLS_SEARCHED + 1, before), viewer.seat(table.match)
    earlier = found[1].seq if len(found) > ROLLS_SEARCHED else None
    return {"rolls": [_roll(table, roll, seat) for roll in found[-ROLLS_SEARCHED:]], "earlier": earlier}


def _offers(recent: list[LoggedRoll]) -> list[LoggedRoll]:
    offers, gone_on = [], 0
    for roll in reversed(recent):
        gone_on += roll.status in ("applied", "logged") and not roll.simulated
        if roll.status in OFFERED and gone_on < OFFER_OUTLIVES:
            offers.append(roll)
    return offers[::-1]


def _roll(table: LiveTable, roll: LoggedRoll, seat: Seat) -> dict[str, Any]:
    is_own = seat is not None and table.match is not None and table.match.play.table.names[seat] == roll.player
    hidden = roll.hidden and not is_own
    dice = () if hidden else roll.dice
    cropped = rolls.cropped_dice(table.db, roll.seq) if roll.status in OFFERED or roll.reading else set()
    return {
        "id": roll.id,
        "dice": [die.to_json() for die in dice],
        "text": dice_text(dice),
        "reading": [die.to_json() for die in roll.reading] if roll.reading and not hidden else None,
        "crops": [place in cropped for place in range(len(dice))],
        "asks": [None if die.sure else QUESTION_FOR_DOUBT.get(die.doubt, "confirm") for die in dice],
        "hidden": hidden,
        "usable": roll.status in (*OFFERED, "undone", "dismissed") and _is_usable(table, roll),
        **{name: getattr(roll, name) for name in ("source", "at", "player", "simulated", "status", "why")},
    }


def _is_usable(table: LiveTable, roll: LoggedRoll) -> bool:
    try:
        seat = table.seat_for(roll, whoever_owns_it=True)
        assert table.match is not None
        awaited = roll_awaited(table.match.play.waiting[seat])
        return bool(awaited and awaited.hear(roll.dice, roll.kept, roll.reading))
    except Refused:
        return False


def _play(match: Match, actor: Actor, seat: Seat, phones_here: Container[str]) -> dict[str, Any]:
    play, table = match.play, match.play.table
    players = [
        {
            "name": table.names[number],
            "bot": chair.bot,
            "easy": chair.easy,
            "was_a_person": chair.was_a_person,
            "sits_out": number in table.away,
            "phone": chair.device and ("here" if chair.device in phones_here else "away"),
            "has_rolled": bool(play.together and secrecy.secret_rolls_of(match, number)),
            "own_dice": bool(chair.dice),
            "mine": number == actor.seat(match),
            "score": match.stored.progress.scores[number],
            "awaited": number in play.waiting,
            "answered": bool(play.together and number in play.together.seats and number not in play.waiting),
        }
        for number, chair in enumerate(match.chairs)
    ]
    return {
        "id": match.stored.id,
        "game": match.stored.game,
        "title": match.stored.title,
        "dice_only": play.setup.dice_only,
        "guided": match.stored.progress.guided,
        "active": table.active,
        "view": with_places(play.view(seat)),
        "sheet": play.rules.sheet(table, play.state),
        "players": players,
        "no_new_seat": no_new_seat(match),
        "no_sitting_out": no_sitting_out(match),
        "stage": _stage(match),
        "own_answers": secrecy.own_answers(match, seat),
        "together": play.together and play.together.text,
        "agreement": play.rules.agreement.label if play.rules.agreement and play.waiting else None,
        "can_undo": may_undo(match, actor),
        "can_cancel": may_cancel(match, actor),
        "can_redo": may_redo(match, actor),
        "result": table.result,
        "has_secrets": actor.is_table and _has_secrets(match),
        "prompts": [_prompt(match, actor, asked, seat) for asked in play.waiting],
    }


def _has_secrets(match: Match) -> bool:
    """Whether anyone who plays at the table screen has something to look at. An empty hand may not be drawn."""
    here = (seat for seat, chair in enumerate(match.chairs) if not (chair.bot or chair.device))
    panels = (panel for seat in here for panel in match.play.view(seat).panels)
    return not match.play.setup.dice_only and any(panel.private for panel in panels)


def _stage(match: Match) -> dict[str, Any] | None:
    if not match.play.table.stages:
        return None
    stage = match.play.table.stages[-1]
    minigame = match.play.game.minigames[stage.minigame]
    looks = {"title": minigame.title, "colour": minigame.colour, "sound": minigame.sound}
    return {"id": stage.minigame, **looks, "scene": stage.scene and with_places(stage.scene())}


def _round(match: Match) -> str:
    """Names what several seats are asked at once. Unlike `ask`, it outlasts a change of answer, as a countdown must."""
    return f"{match.stored.uid[:8]}.{match.play.position - match.play.secret_inputs}.{match.play.table.roll_last}"


def _prompt(match: Match, actor: Actor, asked: Seat, seat: Seat) -> dict[str, Any]:
    prompt, is_own = match.play.waiting[asked], asked == seat
    is_blind = match.play.setup.dice_only and match.play.together is not None and match.play.together.blind
    if prompt.secret and not is_own and not (is_blind and actor.may_answer(match, asked)):
        return {"seat": asked, "ask": None, "mine": False, "secret": True, "type": "hidden"}
    about: dict[str, Any] = {"seat": asked, "ask": match.ask_token(asked), "mine": actor.may_answer(match, asked)}
    about["round"] = _round(match) if match.play.together else about["ask"]
    about |= {"blind": is_blind, "ahead": questions_ahead(match, {}), "chips": prompt.chips}
    about |= {"has_hint": has_hint(match.play, asked), "steps": steps_now(match.play, asked, private=is_own)}
    return {**about, "secret": prompt.secret, **prompt.describe(is_own)}
