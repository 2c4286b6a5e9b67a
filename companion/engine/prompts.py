"""The closed set of things a game can wait for. Each checks its answer, describes itself and can answer at random."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Generic, TypeAlias, TypeVar

from companion.engine.chance import Chance
from companion.engine.chips import ChipRow
from drivers.dice import BEARINGS, KINDS, Die, dice_text
from drivers.refusal import Reason, Refusal
from drivers.text import is_storable, shown

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Seat: TypeAlias = int | None
"""Counted from 0, clockwise. None is the table as a whole: anyone may answer, and nobody is named."""

ROLL: Final = object()
"""A bot's answer to a pick that also accepts a roll, when it wants to roll."""

MAX_LINE = 200
MAX_LINES = 100
_RANDOM_TRIES = 30


class Refused(Refusal, ValueError):
    """An answer or a set-up that the rules do not allow. The message names the cause."""

    reason: Reason = "not_allowed"


class Surplus(Refused):
    """A throw that holds the dice awaited and more. A person must say which count."""

    reason = "surplus"


class WrongFace(Refused):
    """The outer die was to be set by hand, and shows another face."""

    reason = "wrong_face"


@dataclass(slots=True)
class Option(Generic[T_co]):
    value: T_co
    """Text, a whole number, a truth value, or a tuple of these; never None. It is stored: keep its meaning."""
    label: str
    spot: str | None = None
    """The id of the space, token or card that a player taps for it. With none, it is a button."""
    secret: bool = False
    """That this is on offer gives something away, so only the seat itself is shown it."""
    icon: str | None = None
    follow_up: bool = False
    """Set by `Menu.ask`: it carries on the entry under way, where the menu's own options begin another."""
    badge: str = ""
    """What it is worth, in a few letters. It is written in the box of the score sheet whose row is its `spot`."""
    ends_turn: bool = False
    """It is what a "next player" button picks. An option whose value is "pass" need not say so."""
    tucked_away: bool = False
    """It does not fit the moment, so the screen keeps it under "More"."""
    chips: Callable[[], list[dict[str, Any]]] | None = None
    """Set by `Menu`: the ways to pick it and answer its first questions, each in one tap."""
    preset: bool = False
    """A screen of several questions starts with it picked."""

    def describe(self) -> dict[str, Any]:
        told = {"value": self.value, "label": self.label, "spot": self.spot, "icon": self.icon, "badge": self.badge}
        if self.tucked_away or self.chips:
            told |= {"tucked_away": self.tucked_away, "chips": self.chips() if self.chips else []}
        return told


@dataclass(slots=True)
class Prompt:
    seat: Seat
    key: str
    """Names the question, for bots and for replay: a stored answer is given only to the question it answered."""
    text: str
    secret: bool
    """Only the seat itself may see the text and the choices."""
    chips: Sequence[ChipRow] = field(default=(), kw_only=True)

    def accept(self, answer: Any) -> Any:
        """The answer as the flow receives it. Raises Refused, and then nothing has changed."""
        raise NotImplementedError

    def random_answer(self, chance: Chance) -> Any:
        raise NotImplementedError

    def in_words(self, answer: Any) -> str:
        """An accepted answer, as its player saw it."""
        return ", ".join(map(str, answer)) if isinstance(answer, tuple) else str(answer)

    def describe(self, private: bool) -> dict[str, Any]:
        """For a screen. `private` says that the screen is the seat's own."""
        raise NotImplementedError


@dataclass(slots=True)
class Roll(Prompt):
    kinds: tuple[str, ...]
    """The dice still awaited. A throw may bring only some of them. With none listed, any throw will do."""
    thrown: tuple[Die, ...] = ()
    outer: int | None = None
    """The face that the player sets by hand before shaking the inner die."""
    by_companion: bool = False
    """The players have asked the companion to roll these dice itself."""
    others: tuple[str, ...] = ()
    """Not awaited, but heard too: a throw of some or all of these dice."""
    goes_on: bool = False
    """A later throw of one stand-in die."""

    @property
    def is_shake(self) -> bool:
        return self.outer is not None or "action" in self.kinds

    def accept(self, answer: Sequence[Die]) -> tuple[Die, ...]:
        if not self.kinds and any(die.kind not in KINDS for die in answer):
            raise Refused("A game needs the face of each die, and not only their sum.")
        is_other = self.others and answer and Counter(die.kind for die in answer) <= Counter(self.others)
        if self.kinds and not is_other:
            self._check_kinds(answer)
        if self.outer is not None and any(die.outer != self.outer for die in answer):
            raise WrongFace(f"The outer die shows {answer[0].outer}: set it to {self.outer}, and shake the inner die.")
        return tuple(answer)

    def hear(self, dice: Sequence[Die], kept: Sequence[Die] | None, reading: Sequence[Die] | None) -> Any:
        """As `accept`, with all that is known of the throw. Only a hand of dice has a use for the rest."""
        return self.accept(dice)

    def _check_kinds(self, dice: Sequence[Die]) -> None:
        wanted = list(self.kinds)
        for die in dice:
            # A triple die serves as a sonar die, once a player has said where its inner dice lie.
            kind = "sonar" if die.kind == "triple_d6" and die.kind not in wanted else die.kind
            if kind in wanted:
                wanted.remove(kind)
        usable = len(self.kinds) - len(wanted)
        if not usable and not any(die.kind in self.others for die in dice):
            raise Refused(f"The game waits for {self.wanted}, not for {dice_text(dice) or 'no dice'}.")
        if usable < len(dice):
            raise Surplus(f"The game waits for {self.wanted}, and {len(dice)} dice were thrown.")

    @property
    def wanted(self) -> str:
        counts = (f"{self.kinds.count(kind)} × {KINDS[kind].label}" for kind in dict.fromkeys(self.kinds))
        return " and ".join(counts) or "any dice"

    def random_answer(self, chance: Chance) -> tuple[Die, ...]:
        return tuple(random_die(kind, chance, self.outer) for kind in self.kinds or ("double_d6",))

    def describe(self, private: bool) -> dict[str, Any]:
        return {
            "type": "roll",
            "text": self.text,
            "kinds": self.kinds,
            "others": self.others,
            "wanted": self.wanted,
            "thrown": [die.to_json() for die in self.thrown],
            "outer": self.outer,
            "shake": self.is_shake,
        }


def random_die(kind: str, chance: Chance, outer: int | str | None = None) -> Die:
    shape = KINDS[kind]
    inner = tuple([chance.below(shape.inner_sides) + 1 for _ in range(shape.inner_dice)])
    bearings = tuple(chance.choice(BEARINGS) for _ in inner) if kind == "sonar" else ()
    return Die(kind, outer or chance.choice(shape.outer_faces), inner, bearings, set_by_hand=outer is not None)


@dataclass(slots=True)
class PickOne(Prompt):
    options: Sequence[Option[Any]]
    roll: Roll | None = None
    """Throwing these dice is an answer too."""

    def accept(self, answer: Any) -> Any:
        return _find(self.options, answer).value

    def in_words(self, answer: Any) -> str:
        return _find(self.options, answer).label

    def random_answer(self, chance: Chance) -> Any:
        place = chance.below(len(self.options) + (self.roll is not None))
        return self.options[place].value if place < len(self.options) else ROLL

    def describe(self, private: bool) -> dict[str, Any]:
        return {
            "type": "pick_one",
            "text": self.text,
            "options": [option.describe() for option in self.options if private or not option.secret],
            "roll": self.roll and self.roll.describe(private),
        }


@dataclass(slots=True)
class PickSeveral(Prompt):
    options: Sequence[Option[Any]]
    least: int
    most: int
    objection: Callable[[Any], str | None] | None = None
    suggested: Sequence[Any] | None = None

    def accept(self, answer: Any) -> tuple[Any, ...]:
        if not isinstance(answer, list | tuple):
            raise Refused(f"The answer must be a list of choices, not {shown(answer)}.")
        if not self.least <= len(answer) <= self.most:
            raise Refused(f"Choose {_span(self.least, self.most)}, not {len(answer)}.")
        picked = tuple([_find(self.options, value).value for value in answer])
        if len(set(picked)) < len(picked):
            raise Refused("Each may be chosen only once.")
        if self.objection and (cause := self.objection(picked)):
            raise Refused(cause)
        return picked

    def in_words(self, answer: Any) -> str:
        return ", ".join(_find(self.options, value).label for value in answer) or "None"

    def random_answer(self, chance: Chance) -> Any:
        def attempt() -> tuple[Any, ...]:
            rest = [option.value for option in self.options]
            return tuple([chance.take(rest) for _ in range(chance.between(self.least, self.most))])

        return _unopposed(attempt, self.objection, self.suggested)

    def describe(self, private: bool) -> dict[str, Any]:
        options = [option.describe() for option in self.options]
        limits = {"least": self.least, "most": self.most, "suggested": self.suggested}
        return {"type": "pick_several", "text": self.text, "options": options, **limits}


@dataclass(slots=True)
class Order(PickSeveral):
    """Picking every option, where the order is the answer."""

    places: Sequence[str] = ()
    """Where the first one goes, the second, and so on. A screen names them one at a time."""

    def describe(self, private: bool) -> dict[str, Any]:
        return PickSeveral.describe(self, private) | {"type": "order", "places": self.places}


@dataclass(slots=True)
class Part:
    key: str
    label: str
    most: int
    least: int = 0
    spot: str | None = None
    icon: str | None = None


@dataclass(slots=True)
class Split(Prompt):
    parts: Sequence[Part]
    least: int
    most: int
    objection: Callable[[dict[str, int]], str | None] | None = None
    suggested: Mapping[str, int] | None = None

    def accept(self, answer: Any) -> dict[str, int]:
        keys = [part.key for part in self.parts]
        if isinstance(answer, list | tuple) and len(answer) == len(keys):
            answer = dict(zip(keys, answer, strict=True))
        if not isinstance(answer, dict):
            raise Refused(f"The answer must give {len(keys)} numbers, not {shown(answer)}.")
        if strangers := answer.keys() - keys:
            raise Refused(f"There is no {shown(min(strangers))} here: the names are {', '.join(keys)}.")
        amounts = {key: answer.get(key, 0) for key in keys}
        for part in self.parts:
            amount = amounts[part.key]
            if type(amount) is not int or not part.least <= amount <= part.most:
                raise Refused(f"{part.label}: give {_span(part.least, part.most)}, not {shown(amount)}.")
        if not self.least <= (total := sum(amounts.values())) <= self.most:
            raise Refused(f"The numbers must add up to {_span(self.least, self.most)}, not {total}.")
        if self.objection and (cause := self.objection(amounts)):
            raise Refused(cause)
        return amounts

    def in_words(self, answer: Any) -> str:
        if [part.key for part in self.parts] == ["number"]:
            return str(answer["number"])
        gap = ": " if any(part.label[-1:].isdigit() for part in self.parts) else " "  # Not "Boat 1 5".
        return ", ".join(f"{part.label}{gap}{answer[part.key]}" for part in self.parts if answer[part.key]) or "None"

    def random_answer(self, chance: Chance) -> Any:
        def attempt() -> dict[str, int]:
            amounts = {part.key: part.least for part in self.parts}
            spare = chance.between(self.least, self.most) - sum(amounts.values())
            room = sum(part.most - part.least for part in self.parts)
            for part in chance.shuffled(self.parts):
                room -= part.most - part.least
                extra = chance.between(max(0, spare - room), min(spare, part.most - part.least))
                amounts[part.key] += extra
                spare -= extra
            return amounts

        return _unopposed(attempt, self.objection, self.suggested)

    def describe(self, private: bool) -> dict[str, Any]:
        parts = [
            {"key": p.key, "label": p.label, "least": p.least, "most": p.most, "spot": p.spot, "icon": p.icon}
            for p in self.parts
        ]
        limits = {"least": self.least, "most": self.most, "suggested": self.suggested}
        return {"type": "split", "text": self.text, "parts": parts, **limits}


@dataclass(slots=True)
class Text(Prompt):
    lines: int | None = None
    """How many lines to offer, where the answer is a list of them. With None the answer is one line, not empty."""
    seconds: int | None = None
    """The screen counts down, then sends what is written."""
    examples: Sequence[str] = ()

    def accept(self, answer: Any) -> Any:
        if self.lines is None:
            if not (line := _line(answer).strip()):
                raise Refused("Type something first.")
            return line
        if not isinstance(answer, list | tuple) or len(answer) > MAX_LINES:
            raise Refused(f"The answer must be a list of at most {MAX_LINES} pieces of text, not {shown(answer)}.")
        return tuple([_line(line) for line in answer])

    def random_answer(self, chance: Chance) -> Any:
        def line() -> str:
            if self.examples:
                return chance.choice(self.examples)
            return "".join([chance.choice("aeioulnrst") for _ in range(chance.between(1, 6))])

        return line() if self.lines is None else [line() for _ in range(self.lines)]

    def describe(self, private: bool) -> dict[str, Any]:
        extras = {"lines": self.lines, "seconds": self.seconds, "examples": self.examples, "longest": MAX_LINE}
        return {"type": "text", "text": self.text, **extras}


@dataclass(slots=True)
class Together:
    """Several seats answer at once and in secret, each by a flow of its own."""

    seats: Sequence[int]
    text: str
    flow_for: Callable[[int], "Flow[Any]"]
    blind: bool = False


Flow: TypeAlias = Generator[Prompt | Together, Any, T]
"""Rules in progress: a generator that yields what it waits for and is sent the answer."""


def _find(options: Sequence[Option[Any]], answer: Any) -> Option[Any]:
    value = _as_tuples(answer)
    for option in options:
        if option.value == value and (option.value is value or repr(option.value) == repr(value)):  # 1 is not True
            return option
    public = [option for option in options if not option.secret]
    legal = ", ".join(shown(option.value) for option in public[:12])
    raise Refused(
        f"{shown(answer)} is not a legal choice here. Choose from {legal}{', …' if len(public) > 12 else ''}."
    )


def _as_tuples(value: Any, depth: int = 4) -> Any:
    return tuple([_as_tuples(item, depth - 1) for item in value]) if type(value) is list and depth else value


def _unopposed(attempt: Callable[[], T], objection: Callable[[T], str | None] | None, suggested: Any) -> Any:
    for _ in range(_RANDOM_TRIES):
        answer = attempt()
        if objection is None or objection(answer) is None:
            return answer
    return suggested


def _line(answer: Any) -> str:
    if not isinstance(answer, str) or len(answer) > MAX_LINE or not is_storable(answer):
        raise Refused(f"The answer must be text of at most {MAX_LINE} characters, not {shown(answer)}.")
    return answer


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"
