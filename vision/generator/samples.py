"""Remakes the sample pictures: `python -m vision.generator.samples [FOLDER]`."""

import itertools
import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.generator import clutter, dice, scene, studio, surfaces
from vision.generator.chance import Chance
from vision.generator.dice import Order

FOLDER = Path(__file__).parent.parent / "samples"
SIZE = (960, 720)
_CLEAR_VIEW = 0.86
"""Dice are shaken until this much of each inner face is in sight."""

Placed = tuple[Order, tuple[float, float]]


def _die(kind: str, outer: int | str | None, inner: Sequence[int], colour: str, x: float, y: float) -> Placed:
    size = {"d6": 16, "double_d6": 19, "double_d10": 27, "action": 35}.get(kind, 25)
    return Order(kind, outer, tuple(inner), colour, size, pristine=True), (x, y)


THROWS = {
    "empty": [],
    "throw-01": [_die("double_d6", 5, [2], "red", -38, 18)],
    "throw-02": [_die("double_d6", 2, [6], "red", 30, -20)],
    "throw-03": [_die("double_d6", 3, [4], "red", -6, 6)],
    "throw-04": [_die("double_d6", 6, [3], "red", 40, 22)],
    "throw-05": [_die("double_d6", 4, [4], "red", -36, -22)],
    "throw-06": [_die("double_d6", 1, [5], "red", 10, 26)],
    "throw-07": [_die("double_d6", 2, [2], "red", -2, -25)],
    "throw-08": [_die("double_d6", 6, [1], "red", 42, -2)],
    "mixed-01": [
        _die("double_d6", 3, [4], "blue", -34, 16),
        _die("d6", 5, [], "white", 4, -20),
        _die("triple_d6", 2, [1, 4, 6], "clear", 28, 12),
    ],
    "mixed-02": [
        _die("action", "SEARCH", [4], "clear", -24, 4),
        _die("double_d10", 7, [3], "purple", 24, 16),
        _die("double_d6", 1, [5], "orange", 32, -20),
    ],
    "mixed-03": [
        _die("sonar", None, [3, 5, 2], "clear", 2, 6),
        _die("double_d6", 6, [2], "yellow", -38, -18),
        _die("d6", 2, [], "red", -36, 22),
        _die("double_d6", 4, [1], "clear", 38, -14),
    ],
}


def _stage() -> Array:
    stage = studio.aim(SIZE, 6.1, 300, math.radians(9), np.zeros(2), 0)
    stage["ambient"], stage["sky"] = 0.5, 0.25
    for lamp, toward, spread, power in zip(
        stage["lamp"],
        [(-0.6, 0.55, 1), (0.9, -0.2, 0.8), (0, -1, 0.7), (0, 1, 0.5)],
        (0.16, 0.25, 0.2, 0.2),
        (0.62, 0.12, 0.05, 0),
        strict=True,
    ):
        studio.set_lamp(lamp, np.array(toward), spread, np.full(3, power))
    scene.lay_texture(stage, 170, 0, (0.25, 0.25))
    return stage


def _tray() -> list[Array]:
    walls = clutter.tray(Chance(3), np.array([73.0, 53.0]), 0)
    for wall in walls:
        wall["colour"], wall["absorb"], wall["gloss"] = (0.13, 0.055, 0.022), (0.08, 0.03, 0.012), 0.4
    return walls


def _thrown(placed: Placed, texture: Array) -> dice.Die:
    order, place = placed
    looks = next(seed for seed in itertools.count() if _is_usual(dice.build(Chance(seed), order, np.zeros(2), 0)))
    for attempt in itertools.count():
        shake = Chance(attempt, *(int(100 + each) for each in place))
        die = dice.build(Chance(looks), order, np.array(place, float), shake.angle(), shake)
        stage = _stage()
        stage["principal"] += 160 - studio.project(stage, die.shell.solid["centre"])
        stage["width"] = stage["height"] = 320
        (label,) = scene.shoot(stage, [die], [], texture)[1]
        if all(face.visible > _CLEAR_VIEW - 0.012 * attempt**0.5 for face in label.inner):
            break
    return die


def _is_usual(die: dice.Die) -> bool:
    """Whether it looks like the dice that shops sell."""
    solid, inside = die.shell.solid, [part.colour for part in die.inner]
    has_usual_ink = solid["face"]["ink"][0].min() > 0.5 or die.shell.colour == "white"
    return bool(has_usual_ink and solid["backlight"] < 0.4 and inside in ([], ["white"], ["red", "white", "blue"]))


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texture, lines = surfaces.felt(Chance(2), np.array([0.36, 0.34, 0.29])), []
    for name, throw in THROWS.items():
        image, labels = scene.shoot(_stage(), [_thrown(each, texture) for each in throw], _tray(), texture, fine=True)
        picture = studio.develop(image, np.full(3, 1.25), blur=0.5)
        cv2.imwrite(str(folder / f"{name}.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 84, cv2.IMWRITE_JPEG_OPTIMIZE, 1])
        lines.append(
            json.dumps({"image": f"{name}.jpg", "dice": [scene.described(label, SIZE) for label in labels]}) + "\n"
        )
    (folder / "labels.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
