"""`--save DIR`: each throw's picture with its readings and corrections, to teach or measure the reader with."""

import json
import logging
import os
import threading
from pathlib import Path
from typing import Any

from drivers.camera.sighting import Label, Sighting, label
from drivers.correction import Correction
from drivers.refusal import Refusal
from vision.pictures import Picture, jpeg
from vision.writing import replacing

VERSION = 1

log = logging.getLogger(__name__)


class Album:
    def __init__(self, folder: Path) -> None:
        self._folder, self._labels = folder, folder / "labels.jsonl"
        self._lock = threading.Lock()
        self._kept: dict[str, Sighting] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._labels.touch()
        except OSError as error:
            raise Refusal(f"Cannot save pictures in {folder}: {error.strerror}.", reason="cannot_write") from None

    def keep(self, sighting: Sighting, picture: Picture) -> None:
        try:
            with replacing(self._folder / f"{sighting.roll}.jpg") as file:
                file.write(jpeg(picture, 95))
        except OSError as error:
            log.warning("Cannot save the picture in %s: %s.", self._folder, error.strerror)
            return
        self._kept[sighting.roll] = sighting
        self._write(sighting, list(map(label, sighting.thrown)), confirmed=False)

    def correct(self, correction: Correction) -> None:
        if (sighting := self._kept.get(correction.roll)) is None:
            return
        if verdict := sighting.verdict(correction):
            self._write(sighting, verdict.dice, confirmed=True, no_dice=verdict.no_dice)
        else:
            # The reading stands, marked as wrong.
            doubted = [label(read) | {"sure": False} for read in sighting.thrown]
            self._write(sighting, doubted, confirmed=False, corrected=[die.bare().to_json() for die in correction.dice])

    def _write(self, sighting: Sighting, thrown: list[Label], **fields: Any) -> None:
        """The labels name every die in view, the thrown ones first: an unlabelled die would teach that it is none."""
        reading = [label(read) for read in (*sighting.thrown, *sighting.others)]
        settled = {*(tuple(die["center"]) for die in thrown), *fields.get("no_dice", ())}
        dice = thrown + [die for die in reading if tuple(die["center"]) not in settled]
        line = {"v": VERSION, "image": f"{sighting.roll}.jpg", "dice": dice, "reading": reading, "thrown": len(thrown)}
        try:
            with self._lock, self._labels.open("a+b") as file:
                # After a crash in mid-line, the broken line must not swallow this one.
                file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
                start = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(start + json.dumps(line | fields).encode() + b"\n")
        except OSError as error:
            log.warning("Cannot write %s: %s.", self._labels, error.strerror)
