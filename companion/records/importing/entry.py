"""What every reader of a file is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal, NamedTuple

from companion.records.importing.account import Account
from companion.store.rolls import names_of, stored
from drivers.dice import MAX_DICE, MAX_LABEL, Die, kind_named, shape_of
from drivers.refusal import Refusal
from drivers.text import tidy
from drivers.topics import checked_name

DateOrder = Literal["day-first", "month-first"]
READING = "Checking"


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
    columns: Sequence[str] = ()
    """What some columns are, each as in `B=roll`."""
    tabs: Sequence[str] = ()
    header: int | None = None
    """The line of the headings, or 0 for none."""
    skip_bad_rows: bool = False
    account: Account = field(default_factory=Account)

    def note_once(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


class Dice(NamedTuple):
    """The dice of a throw, as the log keeps them."""

    text: str
    names: tuple[str, ...]
    sure: bool
    each: tuple[str, ...]
    """What to call each die."""

    @classmethod
    def of(cls, dice: Iterable[Die]) -> "Dice":
        throw = tuple(dice)
        return cls(stored(throw), tuple(names_of(throw)), all(die.sure for die in throw), tuple(map(_called, throw)))

    @classmethod
    def joined(cls, parts: Iterable["Dice"]) -> "Dice":
        texts, names, sure, each = zip(*parts, strict=True)
        if len(called := tuple(chain(*each))) > MAX_DICE:
            raise BadRow(f"A throw holds at most {MAX_DICE} dice.")
        return cls(f"[{','.join([text[1:-1] for text in texts])}]", tuple({*chain(*names)}), all(sure), called)


def _called(die: Die) -> str:
    name, label = die.die_id or die.colour, shape_of(die.kind).label
    return f"{name} ({label})" if name else label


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
    unused: str | None = None
    """Either "undone" or "dismissed"."""


def refusal_at(place: str, cause: object) -> Refusal:
    return Refusal(f"{place}: {cause} Nothing was imported.")


def new_job(
    kind: str | None,
    die: str | None,
    table: str,
    dates: DateOrder | None,
    *,
    columns: Sequence[str] = (),
    tabs: Sequence[str] = (),
    header: int | None = None,
    skip_bad_rows: bool = False,
) -> Job:
    """Check what a person has said about a file."""
    if len(die or "") > MAX_LABEL:
        raise Refusal(f"A die's name has at most {MAX_LABEL} characters.")
    job = Job(kind_named(kind) if kind else None, tidy(die or "") or None, checked_name(table, "table"), dates)
    return replace(job, columns=columns, tabs=tabs, header=header, skip_bad_rows=skip_bad_rows)
