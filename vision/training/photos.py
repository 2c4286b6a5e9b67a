"""Real photographs of ordinary dice, from the sources whose licences allow training (credits: docs/reader.md)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.pictures import open_picture, shrunk
from vision.reader import crops, shells
from vision.reader.finder import Spot
from vision.reader.networks import Networks
from vision.training import examples, scoring
from vision.training.generator import studio, surfaces
from vision.training.generator.chance import Chance

TRAINED_SOURCES = {
    "nell-byler/dice_detection": 1.6,
    "N3VERS4YDIE/dice-recognition": 4.0,
    "Epanemu/GameDiceRecognition": 3.5,
    "DamianTab/DiceDetection": 6.0,
    "chaseelliottpatterson/dice-reader": 3.0,
    "skovy/tensorflow-dice-model": 5.0,
}
"""With the weight of each of their dice."""
_SPAN_PER_BOX = 1.33
_SPAN_PER_CROP = 1.12
_LEAST_SPAN = 22
_GROUND_PIXELS = 1400


@dataclass(frozen=True)
class Photo:
    picture: Array
    places: Array
    """Rows of x, y and span."""
    values: list[int]
    oblique: bool
    weight: float


def load(folder: Path, networks: Networks) -> Iterator[Photo]:
    """`networks` measure the dice that they read right: labels' boxes are tight, loose or missing."""
    for label in scoring.json_lines(folder / "labels.jsonl"):
        if label["source"] in TRAINED_SOURCES:
            picture = open_picture(folder / label["image"])
            places = np.array([_place(picture, die, networks) for die in label["dice"]]).reshape(-1, 3)
            values, oblique = [die["outer"] for die in label["dice"]], label["view"] == "oblique"
            weight = TRAINED_SOURCES[label["source"]] / (2 if "augmented" in label["tags"] else 1)
            yield Photo(picture, places, values, oblique, weight)


def _place(picture: Array, die: scoring.Truth, networks: Networks) -> list[float]:
    frame = np.array(picture.shape[1::-1])
    if "center" not in die:  # the picture is cut close round its one die
        return [*(frame / 2 - 0.5), frame.mean() * _SPAN_PER_CROP]
    center = die["center"] * frame - 0.5
    boxed = [np.sqrt(np.prod(die["size"] * frame)) * _SPAN_PER_BOX] if "size" in die else []
    spans = [boxed[0], boxed[0] * 1.3] if boxed else frame.min() * np.array([0.1, 0.15, 0.22, 0.32])
    seen = [shells.glance(networks, [picture], Spot(center, span, 1)) for span in spans]
    agreements = [shell.odds["kind"][0] * shell.odds["pips"][die["outer"] - 1] for shell in seen]
    best = seen[int(np.argmax(agreements))]
    if boxed and (max(agreements) < 0.8 or not 0.8 < best.span / boxed[0] < 1.5):
        return [*center, boxed[0]]
    return [*best.center, best.span]


def die_examples(photo: Photo, networks: Networks, chance: Chance) -> Iterator[tuple[Array, Array]]:
    for place, value in zip(photo.places, photo.values, strict=True):
        if place[2] >= _LEAST_SPAN:
            made = examples.record(**examples.outer_classes("d6", value), weight=photo.weight, oblique=photo.oblique)
            yield crops.cut(photo.picture, place[:2], place[2], crops.DIE), made
    if len(photo.picture) > 2 * photo.places[:, 2].max(initial=0):
        yield from examples.decoys(networks, photo.picture, photo.places, [], chance, most=4)
        for _ in range(2):
            yield from examples.no_die(photo.picture, photo.places, chance, tries=10)


def bare(grounds: Sequence[Array], chance: Chance, count: int) -> Iterator[Photo]:
    """Parts of the grounds, with no dice at all."""
    for _ in range(count if grounds else 0):
        part = surfaces.photographed(chance, chance.one_of(grounds))
        yield Photo(studio.photograph(chance, part), np.zeros((0, 3)), [], False, 1)


def grounds(folder: Path | None) -> list[Array]:
    """Photographs with no dice in them, to render dice on."""
    return [shrunk(open_picture(path), _GROUND_PIXELS) for path in sorted(folder.iterdir())] if folder else []
