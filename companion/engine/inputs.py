"""What is given to a game, as it is stored. Rules see nothing else, so a replay is the same game."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from companion.engine.prompts import Seat
from drivers.dice import Die


@dataclass(slots=True)
class Context:
    """Where an input stood when it was taken, by which it keeps its meaning when an earlier one is changed."""

    question: str = ""
    answer: str = ""
    """A choice, in the words that its player saw."""
    secret: bool = False
    joins: Literal["roll", "die"] | None = None
    """It is a later throw of one roll, or of one stand-in die."""
    opens: Literal["turn", "menu"] | None = None
    """At a dice-only table it begins an entry: as a turn's first answer, or from a menu shown within a turn."""
    active: Seat = None
    chance: int | None = None
    """At a dice-only table, where the shuffle stood, if the input drew on it."""
    fixed: tuple[Any, ...] = ()
    """What it passed to `Table.fixed`."""


@dataclass(slots=True)
class Input:
    seat: Seat
    action: Literal["choose", "roll", "withdraw", "agree", "join", "leave", "return"] = "choose"
    choice: Any = None
    """An answer, or the name of one who joins."""
    dice: tuple[Die, ...] = ()
    roll: str | None = None
    """The id of the roll that brought the dice."""
    key: str | None = None
    """The question it answered. Filled in when it is taken, and checked on replay."""
    places: tuple[int, ...] | None = None
    """Which dice of that roll these are, where a person chose some."""
    automatic: bool = False
    """Made by a bot or by the companion."""
    id: int | None = None
    """Given when it is first stored, and kept through every change."""
    struck_by: str | None = None
    """The change that took it out of the game. It keeps its position, so that it can be put back."""
    context: Context | None = None
    kept: tuple[Die, ...] | None = None
    """The dice that lay there unthrown, where that is known."""
    reading: tuple[Die, ...] | None = None
    """Its dice as they were first read, where a person has corrected them."""

    def take_dice(
        self,
        dice: tuple[Die, ...],
        places: tuple[int, ...] | None = None,
        kept: tuple[Die, ...] | None = None,
        reading: tuple[Die, ...] | None = None,
    ) -> "Input":
        """With this throw, or its dice in these places. Those not chosen still lie there."""
        left = () if places is None else tuple(die for place, die in enumerate(dice) if place not in places)
        return replace(
            self,
            dice=as_played(dice, places),
            places=places,
            kept=None if kept is None else as_played(kept + left),
            reading=as_played(reading, places) if reading and len(reading) == len(dice) else None,
        )

    @property
    def changes_seats(self) -> bool:
        return self.action in ("join", "leave", "return")

    @property
    def opens_entry(self) -> bool:
        return self.context is not None and self.context.opens is not None

    @property
    def joins(self) -> str | None:
        return self.context.joins if self.context else None


def as_played(dice: tuple[Die, ...], places: tuple[int, ...] | None = None) -> tuple[Die, ...]:
    """The dice in these places, or all: what each shows and which die it is, without how it was read."""
    chosen = dice if places is None else [dice[place] for place in places]
    return tuple([Die(d.kind, d.outer, d.inner, d.bearings, d.colour, d.die_id, d.set_by_hand) for d in chosen])
