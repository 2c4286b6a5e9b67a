"""`--save DIR`: each throw's picture with its readings and corrections, to measure or fine-tune the reader on."""

import json
import logging
import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from drivers.camera.events import as_die
from drivers.dice import Die
from drivers.refusal import Refusal
from vision.pictures import Picture, jpeg
from vision.reading import Reading
from vision.watching.standin import StandIn

VERSION = 1

log = logging.getLogger(__name__)


class Album:
    def __init__(self, folder: Path) -> None:
        self._folder, self._labels = folder, folder / "labels.jsonl"
        self._lock = threading.Lock()
        self._kept: dict[str, tuple[list[Reading], list[Reading]]] = {}
        self._stand_ins: dict[str, StandIn] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._labels.touch()
        except OSError as error:
            raise Refusal(f"Cannot save pictures in {folder}: {error.strerror}.", reason="cannot_write") from None

    def keep(
        self,
        roll_id: str,
        picture: Picture,
        thrown: Sequence[Reading],
        others: Sequence[Reading],
        stand_in: StandIn | None = None,
    ) -> None:
        """The labels name every die in view, the thrown ones first: an unlabelled die would teach that it is none.

        `stand_in`: two plain dice went out as one double die, the first of the roll.
        """
        if stand_in:
            self._stand_ins[roll_id] = stand_in
        self._kept[roll_id] = list(thrown), list(others)
        try:
            partial = self._folder / f"{roll_id}.part"
            partial.write_bytes(jpeg(picture, 95))
            partial.replace(self._folder / f"{roll_id}.jpg")
        except OSError as error:
            log.warning("Cannot save the picture in %s: %s.", self._folder, error.strerror)
            return
        self._write(roll_id, [_label(as_die(die), die) for die in thrown], confirmed=False)

    def correct(self, roll_id: str, dice: tuple[Die, ...]) -> None:
        """A person has confirmed or corrected the roll, or voided it if there are no dice."""
        if roll_id not in self._kept:
            return
        thrown, _ = self._kept[roll_id]
        seen = _as_thrown(dice, thrown, self._stand_ins[roll_id]) if roll_id in self._stand_ins else dice
        if len(seen) == len(thrown):
            labels = [_label(replace(die, sure=True), read) for die, read in zip(seen, thrown, strict=True)]
            self._write(roll_id, labels, confirmed=True)
        else:
            # Nothing says which die in the picture is which, so the reading stands, marked as wrong.
            doubted = [_label(replace(as_die(die), sure=False), die) for die in thrown]
            self._write(roll_id, doubted, confirmed=False, corrected=[die.bare().to_json() for die in dice])

    def _write(self, roll_id: str, labels: list[dict[str, Any]], **fields: Any) -> None:
        thrown, others = ([_label(as_die(die), die) for die in dice] for dice in self._kept[roll_id])
        line = {"v": VERSION, "image": f"{roll_id}.jpg", "dice": labels + others, "reading": thrown + others}
        try:
            with self._lock, self._labels.open("a+b") as file:
                # After a crash in mid-line, the broken line must not swallow this one.
                file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
                start = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(start + json.dumps(line | {"thrown": len(thrown)} | fields).encode() + b"\n")
        except OSError as error:
            log.warning("Cannot write %s: %s.", self._labels, error.strerror)


def _as_thrown(dice: tuple[Die, ...], thrown: Sequence[Reading], stand_in: StandIn) -> tuple[Die, ...]:
    """The roll with its double die split again, in the order of `thrown`. Empty if it no longer fits them."""
    if not dice or dice[0].kind != "double_d6":
        return ()
    halves = {("d6", stand_in.outer): dice[0].outer, ("d6", stand_in.inner): dice[0].inner[0]}
    looks, rest = [(die.faces.kind, die.colour) for die in thrown], list(dice[1:])
    if len(rest) != sum(look not in halves for look in looks):
        return ()
    return tuple(Die("d6", halves[look]) if look in halves else rest.pop(0) for look in looks)


def _label(die: Die, place: Reading) -> dict[str, Any]:
    where = {"center": list(as_die(place).center or ()), "size": round(float(place.size), 1)}
    return die.bare().to_json() | {"colour": place.colour, **where, "sure": die.sure}
