""" "Teach it my dice": the test throws that the owner checks one by one on the camera page. Loads OpenCV."""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from drivers.camera.sighting import Label, Place, Sighting, Verdict, label, place_of
from drivers.camera.tutor import Tutor
from drivers.correction import Correction
from drivers.dice import Die
from drivers.refusal import Refusal
from vision.pictures import Picture, jpeg
from vision.reading import KINDS, NOT_READ_YET, UNREAD
from vision.training.teaching import LEAST_PICTURES

MAX_THROWS = 60
MAX_BYTES = 100 * 10**6
"""Past either limit the oldest throw leaves the lesson. One that was checked has been stored by then."""


@dataclass
class _Throw:
    sighting: Sighting
    picture: bytes
    shape: tuple[int, ...]
    verdict: Verdict | None = None

    def to_json(self) -> dict[str, Any]:
        sighting = self.sighting
        read = [label(die) | {"unread": die.doubt in (UNREAD, NOT_READ_YET)} for die in sighting.thrown]
        return {
            "id": sighting.roll,
            "width": self.shape[1],
            "height": self.shape[0],
            "checked": self.verdict is not None,
            "dice": self.verdict.dice if self.verdict else read,
            "no_dice": self.verdict.no_dice if self.verdict else [],
            "lying": [place_of(die) for die in sighting.others],
        }


class Lesson:
    """It keeps the throws of every camera, but only while it is open and they are kept from the game."""

    def __init__(self, tutor: Tutor) -> None:
        self.tutor = tutor
        self.is_open = False
        self.is_watched = False
        """The page is in view, so that throws are tests."""
        self._throws: dict[str, _Throw] = {}
        self._lock = threading.Lock()

    @property
    def takes_throws(self) -> bool:
        return self.is_open and self.is_watched

    def begin(self, wanted: bool) -> None:
        """What was checked and never learnt from is learnt when the lesson ends."""
        if wanted == self.is_open:
            return
        self.is_open, self._throws = wanted, {}
        if wanted:
            self.tutor.outcome = None
        elif self.tutor.is_behind and self.tutor.shown >= LEAST_PICTURES:
            self.tutor.learn(gently=True)

    def keep(self, sighting: Sighting, picture: Picture) -> None:
        if self.takes_throws:
            self.add(sighting, picture)

    def correct(self, correction: Correction) -> None:
        """Its throws never reach a table."""

    def add(self, sighting: Sighting, picture: Picture) -> None:
        throw = _Throw(sighting, jpeg(picture, 95), picture.shape)
        with self._lock:
            throws = self._throws | {sighting.roll: throw}
            while len(throws) > MAX_THROWS or sum(len(each.picture) for each in throws.values()) > MAX_BYTES:
                del throws[next(iter(throws))]
            self._throws = throws

    def picture(self, name: str) -> bytes:
        return self._throw(name).picture

    async def check(self, name: str, dice: Sequence[Die], no_dice: list[Place]) -> None:
        """The owner has said what lies where."""
        throw = self._throw(name)
        readings = {place_of(read): read for read in (*throw.sighting.thrown, *throw.sighting.others)}
        labels: list[Label] = []
        for die in dice:
            if die.kind not in KINDS or die.center is None:
                raise Refusal(f"Each die needs its place in the picture, and one of the kinds {', '.join(KINDS)}.")
            read = readings.get(die.center)
            labels.append(label(read, die.bare()) if read else die.bare().to_json() | {"center": list(die.center)})
        verdict = Verdict(labels, no_dice)
        await asyncio.wrap_future(self.tutor.show(throw.picture, verdict))
        throw.verdict = verdict

    async def discard(self, name: str) -> None:
        if (throw := self._throw(name)).verdict:  # An unchecked one may be a copy of a photo that was checked.
            await asyncio.wrap_future(self.tutor.show(throw.picture, None))
        with self._lock:
            self._throws = {other: each for other, each in self._throws.items() if other != name}

    async def forget(self) -> None:
        await asyncio.wrap_future(self.tutor.forget())
        self._throws = {}

    def state(self) -> dict[str, Any]:
        return {
            "open": self.is_open,
            "throws": [throw.to_json() for throw in self._throws.values()],
            "kinds": KINDS,
            "shown": self.tutor.shown,
            "least": LEAST_PICTURES,
            "learning": self.tutor.is_learning,
            "will_learn": self.tutor.will_learn,
            "outcome": self.tutor.outcome,
        }

    def _throw(self, name: str) -> _Throw:
        if name not in self._throws:
            raise Refusal("That throw is no longer part of the lesson.")
        return self._throws[name]
