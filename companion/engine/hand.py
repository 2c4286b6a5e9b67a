"""A hand of dice: throw, keep some, throw the rest again."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from companion.engine.asking import pick_one
from companion.engine.chance import Chance
from companion.engine.holding import Faces, Holding, Keeping, Places, Version, usual_keep
from companion.engine.prompts import ROLL, Flow, Option, PickOne, Refused, Roll, Seat
from companion.engine.rolling import D6, DOUBLE_D6
from companion.engine.table import Table
from drivers.dice import Die

T = TypeVar("T")

KEPT = "kept"
"""The key of the question that settles a guess."""
_KEEP = "keep:"
"""With places in the hand, as in "keep:0,3", it taps those dice. It is no option: there would be one for each set."""
_KEPT = "kept:"
"""With faces, as in "kept:5,5", it is the option that says what was kept, where that had to be guessed."""


class Hand:
    """One player's dice for one turn. With `sets_aside`, kept dice leave it, and come back when none is left.

    `objection` is given the faces that a player would keep, and returns why they may not, or None. `likely` ranks them,
    for a guess.
    """

    def __init__(
        self,
        table: Table[Any],
        seat: Seat,
        size: int,
        *,
        kind: str = D6,
        throws: int | None = None,
        sets_aside: bool = False,
        objection: Callable[[Faces], str | None] = lambda _: None,
        likely: Callable[[Faces], Any] = usual_keep,
    ) -> None:
        self._table, self._seat, self._throws = table, seat, throws
        self._now = Holding(Keeping(size, kind, sets_aside, objection, likely))

    @property
    def faces(self) -> Faces:
        """From low to high. Unless `is_certain`, they are the likeliest."""
        return self._now.shown.faces()

    @property
    def aside(self) -> tuple[Faces, ...]:
        """What was set aside from each earlier throw."""
        return self._now.shown.aside

    @property
    def is_certain(self) -> bool:
        return len(self._now.versions) == 1

    @property
    def thrown(self) -> int:
        return self._now.thrown

    @property
    def throws_left(self) -> int | None:
        return None if self._throws is None else self._throws - self.thrown

    def fill(self, text: str) -> Flow[None]:
        """The first throw."""
        while not self.thrown:
            self._now = yield self._roll("throw", text)

    def ask(
        self,
        text: str | Callable[[Faces, tuple[Faces, ...]], str],
        options: Callable[[Faces, tuple[Faces, ...]], Sequence[Option[T]]],
        withheld: Sequence[tuple[T, str]] = (),
    ) -> Flow[T | None]:
        """The value of the option chosen, or None once the hand is thrown again.

        `options` is given the faces and what is set aside. An option's words must tell all that it is worth: where they
        differ between the hands that this may be, the player is first asked which it is. `text` may be worked out from
        the hand likewise. `withheld` pairs a value with why it is refused whenever it is not on offer.
        """
        thrown = self.thrown
        while self.thrown == thrown:
            now = self._now
            offered = [] if now.arriving else options(self.faces, self.aside)
            guesses = [] if now.arriving else [_as_option(version) for version in now.versions[1:]]
            words = text if isinstance(text, str) else text(self.faces, self.aside)
            roll = self._roll("hand", words) if self.throws_left != 0 and now.awaited else None
            if not (offered or roll or now.marks):
                raise ValueError("the hand can be neither thrown nor used")
            answer = yield HandPick(
                self._seat, "hand", words, False, [*offered, *guesses], roll, hand=self, withheld=withheld
            )
            if isinstance(answer, Holding):
                self._now = answer
            elif (places := _tapped(answer)) is not None:
                self._now = now.marked(places)
            elif any(answer == guess.value for guess in guesses):
                self._make_certain(answer)
            else:

                def worth(faces: Faces, aside: tuple[Faces, ...], value: Any = answer) -> Option[T] | None:
                    return next((option for option in options(faces, aside) if option.value == value), None)

                yield from self.settle(worth)
                if chosen := worth(self.faces, self.aside):
                    return chosen.value
        return None

    def settle(self, worth: Callable[[Faces, tuple[Faces, ...]], Any] = lambda *hand: hand) -> Flow[None]:
        """Ask which dice were kept, but only if that changes what the hand is worth."""
        versions = self._now.versions
        if len(versions) == 1:
            return
        worths = [worth(version.faces(), version.aside) for version in versions]
        if any(other != worths[0] for other in worths):
            options = [_as_option(version, its) for version, its in zip(versions, worths, strict=True)]
            self._make_certain((yield from pick_one(self._seat, KEPT, "Which dice did you keep?", options)))

    def keep(self, faces: Iterable[int]) -> Any:
        """A bot's answer, to keep these and throw the rest: first the tap, and when asked again the throw."""
        shown, wanted = self._now.shown, Counter(faces)
        if Counter(shown.faces(self._now.marks or ())) == wanted:
            return ROLL
        return _tap(shown.seen_among(range(len(shown.dice)), wanted))

    def _make_certain(self, value: str) -> None:
        version = next(version for version in self._now.versions if _as_option(version).value == value)
        self._now = replace(self._now, versions=(version,))

    def _roll(self, key: str, text: str) -> "HandThrow":
        now, kind = self._now, self._now.rules.kind
        arrived = tuple(Die(kind, die.face) for die in now.arriving)
        others = (DOUBLE_D6,) if kind == D6 else ()
        return HandThrow(self._seat, key, text, False, (kind,) * now.awaited, arrived, others=others, holding=now)


def _tap(places: Places) -> str:
    return _KEEP + ",".join(map(str, places))


def _tapped(answer: Any) -> Places | None:
    if isinstance(answer, str) and re.fullmatch(_KEEP + r"([0-9]{1,2}(,[0-9]{1,2})*)?", answer):
        return tuple(sorted({int(place) for place in re.findall("[0-9]+", answer)}))
    return None


def _spaced(faces: Faces) -> str:
    return " ".join(map(str, faces))


def _as_option(version: Version, worth: Any = None) -> Option[str]:
    value = _KEPT + "/".join(",".join(map(str, group)) for group in version.kept)
    label = f"Kept {', then '.join(map(_spaced, version.kept))}"
    return Option(value, f"{label} ({worth.label})" if isinstance(worth, Option) else label)


@dataclass(slots=True, kw_only=True)
class HandThrow(Roll):
    holding: Holding

    def hear(self, dice: Sequence[Die], kept: Sequence[Die] | None, reading: Sequence[Die] | None) -> Holding:
        return self.holding.after(dice, kept, reading)

    def describe(self, private: bool) -> dict[str, Any]:
        now = self.holding
        is_open = now.thrown > 0 and now.marks is None
        most = now.rules.size if is_open else len(self.kinds)
        return Roll.describe(self, private) | {"at_once": most, "any_number": is_open}


@dataclass(slots=True, kw_only=True)
class HandPick(PickOne):
    """Between a hand's throws, and after its last."""

    hand: Hand
    withheld: Sequence[tuple[Any, str]] = ()

    @property
    def _may_keep(self) -> bool:
        return self.hand.throws_left != 0

    def accept(self, answer: Any) -> Any:
        if (places := _tapped(answer)) is None:
            for value, why in () if self.hand._now.arriving else self.withheld:
                if answer == value and all(option.value != value for option in self.options):
                    raise Refused(why)
            if not self.options:
                raise Refused("The game waits for dice, not for a choice.")
            return PickOne.accept(self, answer)
        if not self._may_keep:
            raise Refused("There is no throw left to keep dice for.")
        if any(place >= len(self.hand.faces) for place in places):
            raise Refused(f"The dice of the hand are numbered 0 to {len(self.hand.faces) - 1}.")
        self.hand._now.marked(places)
        return _tap(places)

    def in_words(self, answer: Any) -> str:
        if (places := _tapped(answer)) is None:
            return PickOne.in_words(self, answer)
        return f"Keep {_spaced(self.hand._now.shown.faces(places)) or 'none'}"

    def random_answer(self, chance: Chance) -> Any:
        now = self.hand._now
        keeps = now.legal_keeps() if self._may_keep else []
        if self.options and not (keeps and chance.below(3)):
            return chance.choice(self.options).value
        return ROLL if now.arriving or (now.marks in keeps and chance.below(4)) else _tap(chance.choice(keeps))

    def describe(self, private: bool) -> dict[str, Any]:
        now, shown = self.hand._now, self.hand._now.shown
        dice = [
            {
                "place": place,
                "face": die.face,
                "keep": place in (now.marks or ()),
                "guessed": place < shown.carried and not self.hand.is_certain,
            }
            for place, die in sorted(enumerate(shown.dice), key=lambda placed: placed[1].face)
        ]
        hand = {
            "kind": now.rules.kind,
            "dice": dice,
            "aside": shown.aside,
            "may_keep": self._may_keep,
            "throws_left": self.hand.throws_left,
            "guess": None if self.hand.is_certain else _as_option(shown).label,
        }
        return PickOne.describe(self, private) | {"hand": hand}
