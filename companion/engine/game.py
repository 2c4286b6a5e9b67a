"""What a game hands to the engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter

from companion.engine.chance import Chance
from companion.engine.luck import Luck
from companion.engine.prompts import Flow, Prompt, Refused, Seat
from companion.engine.seating import Seating
from companion.engine.table import Setting, Table
from companion.engine.view import Row, Score, Sheet, View
from drivers.text import shown

C = TypeVar("C")
S = TypeVar("S")
V = TypeVar("V")
M = TypeVar("M", bound="RefereeSetup")

Sound = Literal["storm", "horn", "doom", "splash", "drum", "clash", "chime", "sonar", "shout", "fanfare"]
Difficulty = Literal["easy", "medium", "hard"]
ENGLISH = "en"


@dataclass(frozen=True)
class HouseRule:
    id: str
    label: str
    default: bool | int | str = False
    """The rule as written, which the referee follows."""
    recommended: bool | int | str | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Each value and its label, unless the rule is a switch."""
    full_game_only: bool = False

    @property
    def preselected(self) -> bool | int | str:
        return self.default if self.recommended is None else self.recommended

    def checked(self, value: object) -> Any:
        legal = list(self.choices) or [False, True]
        if not any(value == choice and type(value) is type(choice) for choice in legal):
            raise Refused(f"The house rule {self.id} cannot be {shown(value)}: choose from {legal}.")
        return value


@dataclass(frozen=True)
class Agreement(Generic[C, S]):
    """How a table that has stalled may end the game. The flow can begin mid-turn, and must finish the game."""

    label: str
    flow: Callable[[Table[C], S], Flow[Any] | None]


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[C, S, V]):
    """One way to play a game: in full, or dice only. C is its content, S its state, and V what one seat can see."""

    state: type[S]
    """A dataclass of plain data. It is stored, so a field added in a later release needs a default."""
    set_up: Callable[[Table[C]], S]
    opening: Callable[[Table[C], S], Flow[None] | None] | None = None
    """Played once, before the first turn."""
    turn: Callable[[Table[C], S], Flow[None]]
    """Played again and again until `table.finish`. Each time it returns, the state must hold the whole game."""
    scores: Callable[[Table[C], S], Sequence[Score]]
    """What everyone may know of each seat's score."""
    see: Callable[[Table[C], S, Seat], V]
    """Builds up what this seat knows, field by field. For None, what everyone knows."""
    draw: Callable[[Setting[C], V], View]
    bot: Callable[[Setting[C], V, Prompt, Chance], Any] | None = None
    """Answers a prompt: with a choice, ROLL, the word to set on an action die, or None for any legal answer."""
    gives_hints: bool = True
    """A player may ask what the bot would do. A quiz says no."""
    no_slips: Sequence[str] = ()
    """An easy bot errs at random, but not at a question with such a key, nor into an option of such a value."""
    agreement: Agreement[C, S] | None = None
    seating: Seating[C, S] | None = None
    """How players sit out or join late. Without it, only a bot can take the place of one who leaves."""
    sheet: Callable[[Table[C], S], Sequence[Row]] = lambda _table, _state: ()
    """The score sheet, which everyone sees."""
    one_screen: bool = False
    """Ask a run of public questions on one screen. The later ones show early, so they must give nothing away."""
    remembered: Sequence[str] = ()
    """There, the keys of the questions that start from their last answer: the same seat's, to the same words."""


class RefereeSetup(BaseModel):
    """The base of a mini-game's set-up. Unknown fields and loose types are refused; so is a validator's ValueError."""

    model_config = ConfigDict(extra="forbid", strict=True)


@dataclass(frozen=True)
class MiniGame(Generic[C, M]):
    """A procedure that can be refereed by itself. On stage it shows the symbol of art.svg that has its id."""

    title: str
    setup: type[M]
    referee: Callable[[Table[C], M], Flow[dict[str, Any]] | dict[str, Any]]
    seats: Callable[[M], int] = lambda _: 2
    colour: str = "#3b5b92"
    sound: Sound = "chime"


@dataclass(frozen=True)
class Call:
    """A trigger that is announced, and leaves nothing to referee."""

    title: str
    colour: str
    sound: Sound
    entrance: bool = True
    """It sweeps over the screen. An everyday call is only captioned."""


@dataclass(frozen=True)
class Box:
    """What comes with a game's rules: its content as the JSON that a play keeps, its guide, and its art as SVG."""

    content: Callable[[], str]
    guide: Callable[[], dict[str, Any]]
    art: Callable[[], str]


@dataclass(frozen=True, kw_only=True)
class Game(Generic[C]):
    id: str
    title: str
    blurb: str
    players: tuple[int, int]
    minutes: tuple[int, int]
    age: int | None = None
    """The youngest player that it suits."""
    difficulty: Difficulty | None = None
    """How much there is to learn."""
    dice: Mapping[str, int]
    """How many of each kind it uses."""
    package: str = ""
    """The package that holds content.toml, guide.toml and art.svg: pass `__name__`."""
    box: Box | None = None
    """Those three, for a game that has no package."""
    content: type[C]
    """The dataclass that content.toml is read into. A play keeps the content it began with."""
    house_rules: Sequence[HouseRule] = ()
    full: Rules[C, Any, Any] | None
    dice_only: Rules[C, Any, Any] | None
    """None for a game that needs nothing but dice, and so has only its full rules."""
    minigames: Mapping[str, MiniGame[C, Any]] = field(default_factory=dict)
    calls: Mapping[str, Call] = field(default_factory=dict)
    printables: Callable[[C], Sequence[Sheet]] = lambda _: ()
    luck: Callable[[Setting[C]], Luck | None] = lambda _: None
    """Without it, a recap names the highest roller, and calls nobody lucky."""
    colour: str = "#3b5b92"
    language: str = ENGLISH
    """That of its `phrases`, as a tag such as "de" or "pt-BR". All else that is said and shown counts as English."""
    phrases: Sequence[str] = ()
    """Its own titles, calls and paragraphs, each whole, with … wherever something is filled in."""

    @property
    def triggers(self) -> dict[str, MiniGame[C, Any] | Call]:
        """All that an announcement can name."""
        return {**self.minigames, **self.calls}

    def options(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """Every house rule's value: the one chosen, or else the rule as written."""
        rules = {rule.id: rule for rule in self.house_rules}
        if strangers := chosen.keys() - rules.keys():
            raise Refused(f"{self.title} has no house rule {shown(min(strangers))}. It has: {', '.join(rules)}.")
        return {name: rule.checked(chosen.get(name, rule.default)) for name, rule in rules.items()}

    def preselected(self) -> dict[str, Any]:
        return {rule.id: rule.preselected for rule in self.house_rules}


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
"""Turns a dataclass into plain data and back."""
