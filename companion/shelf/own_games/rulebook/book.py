"""A game of format 2, as its file gives it. docs/game-files.md says what each setting means."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from companion.engine import HouseRule
from companion.engine.game import ENGLISH, Difficulty, Sound
from companion.shelf.own_games.definition import MOST_PLAYERS
from companion.shelf.own_games.rulebook.expressions import Change, Expression, Template

FORMAT = 2

Moment = Literal["throw", "before throw", "any time", "choice", "turn start", "turn end", "round start", "round end"]
Then = Literal["throw again", "end turn", "out", "win", "end game"]
Owner = Literal["player", "turn", "table"]

DICE_NAMES = ("dice", "sum", "highest", "lowest", "alike", "run", "outer", "inner")
PLAY_NAMES = ("player", "players", "round", "thrown", "throws_left", "chosen", "it")
NEIGHBOURS = ("everyone", "others", "left", "right")

SHOW_ODDS = HouseRule("show_odds", "Show the odds", True)


@dataclass(frozen=True, eq=False)
class Step:
    """A trigger, which goes off by itself, or a choice, which a player picks."""

    id: str
    title: Template
    at: Moment = "throw"
    when: Expression | None = None
    once: bool = False
    each: Expression | None = None
    to: Literal["player", "others", "everyone", "left", "right"] = "player"
    points: Expression | None = None
    do: tuple[Change, ...] = ()
    say: Template = field(default_factory=Template)
    then: Then | None = None
    group: str = ""
    note: str = ""
    odds: Literal["throw", "turn"] | None = None
    colour: str | None = None
    sound: Sound | None = None

    @cached_property
    def name(self) -> str:
        """Its id as expressions spell it."""
        return self.id.replace("-", "_")

    @cached_property
    def has_effect(self) -> bool:
        return bool(self.points or self.do or self.then or self.odds)

    @property
    def expressions(self) -> Iterator[Expression]:
        return filter(None, (self.when, self.each, self.points, *(change.to for change in self.do)))


@dataclass(frozen=True)
class End:
    score: Expression | None = None
    rounds: Expression | None = None
    play_on: Literal["no", "round", "one turn each"] = "no"
    winner: Literal["highest", "lowest"] = "highest"


@dataclass(frozen=True, eq=False, kw_only=True)
class Book:
    text: str
    """The file itself, which is what a play keeps."""
    title: str
    dice: tuple[str, ...]
    blurb: str = ""
    rules: str = ""
    players: tuple[int, int] = (1, MOST_PLAYERS)
    minutes: tuple[int, int] = (0, 0)
    age: int | None = None
    difficulty: Difficulty | None = None
    colour: str = "#3b5b92"
    language: str = ENGLISH
    cover: str = ""
    throws: Expression | None
    """None for as many as the player likes."""
    dice_thrown: Expression | None = None
    aim: Expression | None = None
    keep: bool = False
    points_by_hand: bool = False
    hide: tuple[str, ...] = ()
    house_rules: tuple[HouseRule, ...]
    counters: Mapping[Owner, Mapping[str, Expression]]
    """What each begins as. The score is one of the player's."""
    formulas: Mapping[str, Expression]
    triggers: tuple[Step, ...]
    choices: tuple[Step, ...]
    end: End

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.choices + self.triggers

    @cached_property
    def boxes(self) -> tuple[Step, ...]:
        return tuple(choice for choice in self.choices if choice.once and choice.points)

    @cached_property
    def can_always_pass(self) -> bool:
        """As in Pig. Then a turn that has lost a roll can be ended, and the later turns stay with their players."""
        passes = (c for c in self.choices if (c.id, c.at, c.then) == ("pass", "any time", "end turn"))
        return not (self.keep or self.boxes) and any(not (c.when or c.once or c.each) for c in passes)

    @cached_property
    def calls(self) -> tuple[Step, ...]:
        """Those that `announce` names."""
        return tuple(step for step in self.steps if step.say and (step.sound or step in self.triggers))

    @cached_property
    def shown(self) -> list[str]:
        return [name for owned in self.counters.values() for name in owned if name not in ("score", *self.hide)]

    @cached_property
    def members(self) -> dict[str, tuple[str, ...]]:
        """The steps that `open.NAME` and `scored.NAME` stand for."""
        groups = {step.group: tuple(s.id for s in self.steps if s.group == step.group) for step in self.steps}
        return {step.name: (step.id,) for step in self.steps} | {name: ids for name, ids in groups.items() if name}

    @cached_property
    def triggers_at(self) -> dict[Moment, tuple[Step, ...]]:
        return {step.at: tuple(s for s in self.triggers if s.at == step.at) for step in self.triggers}

    @cached_property
    def sign(self) -> int:
        """By which a score is multiplied to make more always better."""
        return -1 if self.end.winner == "lowest" else 1


def names_read(steps: Iterable[Step], *others: Expression | None) -> set[str]:
    expressions = [*(expression for step in steps for expression in step.expressions), *filter(None, others)]
    return {name for expression in expressions for name in expression.names}
