"""Real photographs of ordinary dice, from the sources whose licences allow training (credits: docs/reader.md)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.reader import crops
from vision.training import examples, scoring
from vision.training.generator.chance import Chance

TRAINED_SOURCES = {"nell-byler/dice_detection": 1.0, "N3VERS4YDIE/dice-recognition": 1.5}
"""With the weight of each of their dice."""
_SPAN_PER_BOX = 1.36


@dataclass(frozen=True)
class Photo:
    picture: Array
    places: Array
    """Rows of x, y and span."""
    values: list[int]
    oblique: bool
    weight: float


def load(folder: Path) -> Iterator[Photo]:
    for label in scoring.json_lines(folder / "labels.jsonl"):
        if label["source"] in TRAINED_SOURCES:
            picture = np.asarray(cv2.imread(str(folder / label["image"])))
            frame = np.array(picture.shape[1::-1])
            places = [
                [*(die["center"] * frame - 0.5), np.sqrt(np.prod(die["size"] * frame)) * _SPAN_PER_BOX]
                for die in label["dice"]
            ]
            values, oblique = [die["outer"] for die in label["dice"]], label["view"] == "oblique"
            yield Photo(picture, np.array(places).reshape(-1, 3), values, oblique, TRAINED_SOURCES[label["source"]])


def die_examples(photo: Photo, chance: Chance) -> Iterator[tuple[Array, Array]]:
    for place, value in zip(photo.places, photo.values, strict=True):
        made = examples.record(**examples.outer_classes("d6", value), weight=photo.weight)
        made["slant"] = 48 if photo.oblique else np.nan
        yield crops.cut(photo.picture, place[:2], place[2], crops.DIE), made
    yield from examples.too_wide(photo.picture, photo.places, chance)
    for _ in range(4):
        yield from examples.no_die(photo.picture, photo.places, chance, tries=10)
