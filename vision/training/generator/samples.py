"""Remakes the sample pictures: `python -m vision.training.generator.samples [FOLDER]`."""

import itertools
import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.training.generator import clutter, dice, scene, studio, surfaces
from vision.training.generator.chance import Chance
from vision.training.generator.dice import Order

FOLDER = Path(__file__).parents[2] / "samples"
SIZE = (960, 720)
_SHAKES = 30
"""Each die is shaken this often, and the clearest throw is kept."""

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
    shakes = (Chance(attempt, *(int(100 + each) for each in place)) for attempt in range(_SHAKES))
    throws = (dice.build(Chance(looks), order, np.array(place, float), shake.angle(), shake) for shake in shakes)
    return max(throws, key=lambda die: _clearness(die, texture))


def _clearness(die: dice.Die, texture: Array) -> float:
    """High where the inner faces are in sight, with their middles well away from the shell's marks."""
    stage = _stage()
    stage["principal"] += 130 - studio.project(stage, die.shell.solid["centre"])
    stage["width"] = stage["height"] = 260
    (label,) = scene.shoot(stage, [die], [], texture)[1]
    marks = label.outer.pips if len(label.outer.pips) else label.outer.center[None]
    if die.kind == "sonar" and any(abs((heading + 22.5) % 45 - 22.5) > 13 for heading in label.headings):
        return 0  # too near the line between two compass points
    gaps = [np.linalg.norm(marks - face.center, axis=1).min() / face.size for face in label.inner]
    return float(min((face.visible + min(gap, 0.6) for face, gap in zip(label.inner, gaps, strict=True)), default=0))


def _is_usual(die: dice.Die) -> bool:
    """Whether it looks like the dice that shops sell."""
    shell, face = die.shell, die.shell.solid["face"][0]
    whites = [part.solid["colour"] for part in [shell, *die.inner] if part.colour == "white"]
    return bool(
        (face["ink"].min() > 0.5 or shell.colour == "white")
        and (face["pip_radius"] < 0.175 or die.kind == "d6")
        and (np.linalg.norm(face["v"]) > 0.18 or die.kind != "double_d10")
        and shell.solid["backlight"] < 0.4
        and all(np.ptp(white) < 0.06 for white in whites)
        and all(part.size < 0.45 * shell.size or die.kind == "double_d10" for part in die.inner)
        and [part.colour for part in die.inner] in ([], ["white"], ["red", "white", "blue"])
    )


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
