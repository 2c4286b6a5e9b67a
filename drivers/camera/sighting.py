"""One throw as the camera saw it, and what a person's correction says about each die in its picture."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from drivers.camera.events import as_die
from drivers.correction import Correction
from drivers.dice import Die
from vision.pictures import Picture
from vision.reading import SURE_FROM, Reading
from vision.watching.standin import StandIn

Place = tuple[float, float]
Label = dict[str, Any]
"""A die in a picture, as labels.jsonl has it."""


@dataclass(frozen=True)
class Verdict:
    dice: list[Label]
    """Those that a person has confirmed."""
    no_dice: list[Place]
    """Where a person has said that there is none."""


@dataclass
class Sighting:
    roll: str
    thrown: Sequence[Reading]
    others: Sequence[Reading] = ()
    stand_in: StandIn | None = None
    """Two plain dice went out as one double die, the first of the roll."""
    _dropped: set[Place | None] = field(default_factory=set)

    def verdict(self, correction: Correction) -> Verdict | None:
        """None if the roll was voided, or if nothing says which die in the picture is which."""
        dice, named = correction.dice, {die.center for die in correction.dice}
        if not dice and not correction.dropped:
            return None
        # A later correction does not repeat what was dropped, unless it is a whole throw typed afresh.
        self._dropped = set() if None in named else self._dropped - named | {die.center for die in correction.dropped}
        left = [read for read in self.thrown if place_of(read) not in self._dropped]
        if dice and self.stand_in:
            dice = _split(dice, left, self.stand_in)
        elif None not in named:
            left = [read for read in left if place_of(read) in named]
        if len(dice) != len(left) or _is_reordered(dice, left):
            return None
        labels = [label(read, replace(die, sure=True)) for die, read in zip(dice, left, strict=True)]
        # In play, "No die" is also how people strike out a plain die that should not count.
        doubted = (place_of(read) for read in self.thrown if read.confidence < SURE_FROM[read.faces.kind])
        return Verdict(labels, [place for place in doubted if place in self._dropped])


class Keeper(Protocol):
    """Keeps pictures of throws. `keep` is called on the camera's thread, and `correct` on the event loop."""

    def keep(self, sighting: Sighting, picture: Picture) -> None: ...

    def correct(self, correction: Correction) -> None: ...


def place_of(read: Reading) -> Place:
    """As the roll gave it."""
    center = as_die(read).center
    assert center
    return center


def label(read: Reading, die: Die | None = None) -> Label:
    """`die` is what the reading should have been."""
    die = die or as_die(read)
    where = {"center": list(place_of(read)), "size": round(float(read.size), 1)}
    return die.bare().to_json() | {"colour": read.colour, **where, "sure": die.sure}


def _is_reordered(dice: Sequence[Die], thrown: Sequence[Reading]) -> bool:
    """A throw that was typed whole may name the dice in any order."""
    said, read = [die.bare() for die in dice], [as_die(each).bare() for each in thrown]
    return (Counter(said) & Counter(read)).total() > sum(one == other for one, other in zip(said, read, strict=True))


def _split(dice: tuple[Die, ...], thrown: Sequence[Reading], stand_in: StandIn) -> tuple[Die, ...]:
    """The roll with its double die split again, in the order of `thrown`. Empty if it no longer fits them."""
    if dice[0].kind != "double_d6":
        return ()
    halves = {("d6", stand_in.outer): dice[0].outer, ("d6", stand_in.inner): dice[0].inner[0]}
    looks, rest = [(die.faces.kind, die.colour) for die in thrown], list(dice[1:])
    if len(rest) != sum(look not in halves for look in looks):
        return ()
    return tuple(Die("d6", halves[look]) if look in halves else rest.pop(0) for look in looks)
