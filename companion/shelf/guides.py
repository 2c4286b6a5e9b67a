"""How a guide.toml teaches: steps that appear beside the questions they explain, and a turn played by the rules."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from companion.engine import Chance, Game, Refused, Seat, View
from companion.engine.bots import bot_input
from companion.engine.play import Input, Play, roll_awaited
from companion.engine.referee import first_fault
from companion.shelf import new_setup, read_toml
from drivers.dice import parse_throw

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
MOST_MOVES_BETWEEN = 200

log = logging.getLogger(__name__)


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Step(_Written):
    """It is shown where all that it names holds."""

    text: str
    way: Literal["full", "dice only"] | None = None
    asked: list[str] = []
    """The keys of its questions."""
    during: str | None = None
    """A mini-game that has the stage."""
    offers: str | None = None
    """An option's value, or the first part of one."""
    suggests: str | int | None = None
    """The value of the option that stands out, or "roll". Otherwise that is the bot's move, if there is a bot."""

    def fits(self, play: Play, seat: Seat, *, private: bool) -> bool:
        prompt, stages = play.waiting[seat], play.table.stages
        offered = (option.value for option in getattr(prompt, "options", ()) if private or not option.secret)
        return (
            self.way in (None, "dice only" if play.setup.dice_only else "full")
            and (not self.asked or prompt.key in self.asked)
            and self.during in (None, stages[-1].minigame if stages else None)
            and (self.offers is None or any(self.offers == _verb(value) for value in offered))
        )


def _verb(value: Any) -> Any:
    return value[0] if isinstance(value, tuple) and value else value


class Move(_Written):
    """With neither `roll` nor `choose`, the bot chooses. Bots also make any moves that come between."""

    asked: str
    text: str
    """It may hold {player}."""
    roll: str | None = None
    choose: Any = None
    then: str = ""
    """Words that the game must say or ask next, if `text` is true."""


class Example(_Written):
    players: int
    seed: int = 0
    moves: list[Move]


class Lessons(BaseModel):
    steps: list[Step] = []
    example: Example | None = None


def lessons_of(game: Game[Any]) -> Lessons:
    return _lessons(game.package) if game.box is None else Lessons()


@cache
def _lessons(package: str) -> Lessons:
    """A faulty guide must not stop a game."""
    try:
        return Lessons.model_validate(read_toml(package, "guide.toml"))
    except (ValidationError, Refused, OSError) as error:
        log.warning("%s", first_fault(error, f"{package}: guide.toml") if isinstance(error, ValidationError) else error)
        return Lessons()


def steps_now(play: Play, seat: Seat, *, private: bool) -> list[dict[str, Any]]:
    """`private` says that the screen is the seat's own: that a step appears must give no secret option away."""
    steps = enumerate(lessons_of(play.game).steps)
    return [{"id": n, "text": s.text, "suggests": s.suggests} for n, s in steps if s.fits(play, seat, private=private)]


@dataclass
class WorkedMove:
    text: str
    dice: list[dict[str, Any]]
    said: list[str]


@dataclass
class WorkedTurn:
    """The views are those of the player whose turn it is."""

    names: tuple[str, ...]
    seat: int
    set_up: View
    moves: list[WorkedMove]
    after: View


def worked_turn(game: Game[Any]) -> WorkedTurn | None:
    """Bots set a game up, and the example is its first turn. It is refused if the rules no longer bear it out."""
    if (example := lessons_of(game).example) is None:
        return None
    play = Play(game, new_setup(game, NAMES[: example.players], seed=example.seed))
    chance = Chance(example.seed)
    _play_until(lambda: play.table.turn_number > 0, play, chance)
    seat = next(iter(play.waiting)) or 0
    set_up = play.view(seat)
    moves = [_make(move, play, seat, chance) for move in example.moves]
    return WorkedTurn(play.table.names, seat, set_up, moves, play.view(seat))


def _play_until(is_there: Callable[[], bool], play: Play, chance: Chance) -> None:
    for _ in range(MOST_MOVES_BETWEEN):
        if is_there() or not play.waiting:
            return
        play.submit(bot_input(play, next(iter(play.waiting)), chance))


def _make(move: Move, play: Play, seat: int, chance: Chance) -> WorkedMove:
    def is_asked() -> bool:
        return seat in play.waiting and play.waiting[seat].key == move.asked

    _play_until(lambda: is_asked() or play.table.turn_number > 1, play, chance)
    if not is_asked() or play.table.turn_number > 1:
        raise Refused(f"The example's turn never asks {move.asked!r}.")
    if move.roll is not None and (roll := roll_awaited(play.waiting[seat])):
        given = Input(seat, "roll", None, parse_throw(move.roll, roll.kinds))
    else:
        given = bot_input(play, seat, chance) if move.choose is None else Input(seat, "choose", move.choose)
    lines = play.submit(given).said
    while play.together and seat not in play.waiting:  # What comes of a secret answer is said at the reveal.
        lines += play.submit(bot_input(play, next(iter(play.waiting)), chance)).said
    said = [line.text for line in lines if line.to in (None, seat)]
    if move.then not in " ".join([*said, *(asked.text for asked in play.waiting.values())]):
        raise Refused(f"After {move.asked!r} in the example, the game does not say {move.then!r}, but {said}.")
    text = move.text.format(player=play.table.names[seat])
    return WorkedMove(text, [die.to_json() for die in given.dice], said)
