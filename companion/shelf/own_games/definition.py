"""An own game as plain data. Each play keeps a copy, so a later field needs a default and none is renamed."""

from dataclasses import dataclass, field
from typing import Literal

from companion.engine.game import ENGLISH, Difficulty, Sound

FORMAT = 1
MOST_PLAYERS = 12

Spans = tuple[tuple[int, int], ...]
"""A set of numbers, as ranges with both ends included."""
Amount = int | str
"""A number of points, or the name of one of the throw's numbers, perhaps with a minus before it."""
Turn = Literal["one roll", "until passed", "none"]

NUMBERS = ("sum", "outer", "inner", "highest", "lowest", "percentile")
PLACEHOLDERS = ("player", "dice", "score", "pot", *NUMBERS)


@dataclass(frozen=True)
class Trigger:
    id: str
    title: str
    # What must all hold.
    faces: tuple[str, ...] = ()
    numbers: dict[str, Spans] = field(default_factory=dict)
    any: Spans = ()
    all: Spans = ()
    match: bool | None = None
    of_a_kind: int = 0
    inner_above_outer: bool | None = None
    streak: int = 0
    nth: Spans = ()
    every: int = 0
    # What follows.
    say: str = ""
    score: Amount = 0
    to: Literal["roller", "others", "everyone"] = "roller"
    pot: Amount = 0
    lose: Literal["pot", "score"] | None = None
    turn: Literal["end", "again"] | None = None
    finish: Literal["win", "end"] | None = None
    colour: str | None = None
    sound: Sound = "chime"

    @property
    def is_called(self) -> bool:
        """A trigger with nothing to say only keeps the score."""
        return bool(self.say)

    @property
    def rests_on_the_dice_alone(self) -> bool:
        return not (self.streak or self.nth or self.every)

    @property
    def is_dressed_up(self) -> bool:
        """Only then does its call sweep over the screen."""
        return bool(self.colour or self.finish) or self.sound != "chime"


@dataclass(frozen=True)
class End:
    score: int = 0
    rounds: int = 0
    rolls: int = 0
    winner: Literal["highest", "lowest"] = "highest"


@dataclass(frozen=True)
class Definition:
    title: str
    blurb: str = ""
    rules: str = ""
    players: tuple[int, int] = (1, MOST_PLAYERS)
    dice: tuple[str, ...] = ()
    """The kind of each die of a throw. With none, any throw will do."""
    turn: Turn = "one roll"
    start_score: int = 0
    colour: str = "#3b5b92"
    language: str = ENGLISH
    triggers: tuple[Trigger, ...] = ()
    end: End = End()
    age: int | None = None
    difficulty: Difficulty | None = None
    own_game_format: int = FORMAT
    """Tells a stored play of an own game from any other."""
