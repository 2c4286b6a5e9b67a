"""What every reader of a file is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.store.rolls import names_of, stored
from drivers.dice import MAX_LABEL, Die, kind_named
from drivers.refusal import Refusal
from drivers.text import tidy
from drivers.topics import checked_name

DateOrder = Literal["day-first", "month-first"]


class BadRow(Refusal, ValueError):
    """A row that cannot become a roll. The reader adds where it is."""


@dataclass
class Job:
    """One import: what the person said about the file, and how they are kept informed."""

    kind: str | None = None
    die: str | None = None
    table: str = "main"
    dates: DateOrder | None = None
    progress: Callable[[str, float], None] = lambda _stage, _share: None
    notes: list[str] = field(default_factory=list)

    def note_once(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


class Dice(NamedTuple):
    """The dice of a throw, as the log keeps them."""

    text: str
    names: tuple[str, ...]
    sure: bool

    @classmethod
    def of(cls, dice: Iterable[Die]) -> "Dice":
        throw = tuple(dice)
        return cls(stored(throw), tuple(names_of(throw)), all(die.sure for die in throw))


class Entry(NamedTuple):
    dice: Dice
    at: str = ""
    player: str | None = None
    game: str | None = None
    source: str = "import"
    table: str | None = None
    id: str | None = None
    reading: str | None = None
    voided: bool = False
    simulated: bool = False
    kept: str | None = None


def refusal_at(place: str, cause: object) -> Refusal:
    return Refusal(f"{place}: {cause} Nothing was imported.")


def new_job(kind: str | None, die: str | None, table: str, dates: DateOrder | None) -> Job:
    """Check what a person has said about a file."""
    if len(die or "") > MAX_LABEL:
        raise Refusal(f"A die's name has at most {MAX_LABEL} characters.")
    return Job(kind_named(kind) if kind else None, tidy(die or "") or None, checked_name(table, "table"), dates)
