"""Commands for a button: each gives the few answers that a person would tap, and is undone as one."""

from typing import Literal

from companion.engine import Refused
from companion.engine.menu import MENU, PASS, WHOSE_TURN
from companion.engine.play import Input
from companion.engine.prompts import PickOne, Prompt, Split
from companion.store.changes import Patch
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Label, about, match_at, seat_named
from companion.tracker.taps.moves import Move

POINTS = "points"
"""The value of the option that enters points by hand, and the key of the question that it leads to."""


class Next(Move):
    """Pass the turn. Where nobody has had one yet, it goes to the first player."""

    do: Literal["next"]

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        start, prompt = match.play.position, _open_prompt(self, match, actor)
        if prompt.key != WHOSE_TURN:
            options = prompt.options if isinstance(prompt, PickOne) else ()
            passing = [o for o in options if o.value == PASS] or [o for o in options if o.ends_turn]
            if not passing and _is_dice_only_menu(match, prompt):
                raise Refused(f"A dice-only table of {match.stored.title} has no turn to pass.")
            if len(passing) != 1:
                raise Refused(f"The turn cannot be passed now. The game asks: {prompt.text}")
            match.submit(Input(prompt.seat, "choose", passing[0].value))
        if match.play.setup.dice_only and (whose := match.play.waiting.get(None)) and whose.key == WHOSE_TURN:
            match.submit(Input(None, "choose", 0))
        _undone_as_one(match, actor, start, "the passing of the turn")


class Points(Move):
    """Add points by hand, in free play or a game of your own that allows it."""

    do: Literal["points"]
    player: Label
    points: int
    """A negative number takes points away."""

    def perform(self, table: LiveTable, actor: Actor) -> None:
        match = match_at(table)
        scorer = seat_named(match, self.player)
        start, prompt = match.play.position, _open_prompt(self, match, actor)
        if isinstance(prompt, PickOne) and any(option.value == POINTS for option in prompt.options):
            match.submit(Input(prompt.seat, "choose", POINTS))
        elif _is_dice_only_menu(match, prompt):
            raise Refused(f"{match.stored.title} takes no points by hand. Enter what happened with `answer`.")
        entering = match.play.waiting.get(prompt.seat)
        if not (isinstance(entering, Split) and entering.key == POINTS and _has_a_part_per_seat(match, entering)):
            raise Refused(f"{match.stored.title} takes no points by hand now. It asks: {prompt.text}")
        with about("points"):
            match.submit(Input(prompt.seat, "choose", {str(scorer): self.points}))
        _undone_as_one(match, actor, start, f"{self.points:+} for {match.play.table.names[scorer]}")


def _open_prompt(move: Move, match: Match, actor: Actor) -> Prompt:
    if match.is_asking_in_secret:
        raise Refused("The game waits for a secret answer.")
    return match.play.waiting[move.asked_seat(match, actor)]


def _is_dice_only_menu(match: Match, prompt: Prompt) -> bool:
    return match.play.setup.dice_only and prompt.key == MENU


def _has_a_part_per_seat(match: Match, prompt: Split) -> bool:
    return [part.key for part in prompt.parts] == [str(seat) for seat in match.play.table.seats]


def _undone_as_one(match: Match, actor: Actor, start: int, words: str) -> None:
    if match.play.position > start + 1:
        match.note_deed(actor.deed(match, words), Patch(start))
