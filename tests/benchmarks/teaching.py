"""How well the reader learns an owner's dice, on throws that it was not taught with."""

import json
import math
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from vision.pictures import open_picture
from vision.reader import Reader
from vision.training import teaching
from vision.training.generator import dice, glyphs, scene, studio, surfaces
from vision.training.generator.chance import Chance

THROWS = 20


def smoked(die):
    """Ringed pips on a dark shell, round a black die with gold pips."""
    shell, core = die.shell.solid, die.inner[0].solid
    shell["face"]["pip_ring"], shell["face"]["pip_radius"] = 0.45, 0.21
    core["colour"], core["face"]["ink"] = 0.03, (0.85, 0.55, 0.12)


def squared(die):
    """Square pips on both dice, a frosted shell, and a picture for the inner 6."""
    shell, core = die.shell.solid, die.inner[0].solid
    shell["face"]["pip_square"] = core["face"]["pip_square"] = 1
    shell["haze"], sixes = 0.14, core["face"]["pips"] == 6
    core["face"]["pips"][sixes], core["face"]["glyph"][sixes] = 0, glyphs.extra(Chance(4), "logo")


WITHHELD_STYLES = {smoked: "black", squared: "blue"}
"""No double die in training has ringed or square pips, or a picture on its inner die."""


def rendered_throws(folder, style, colour, count):
    """One table, lamp and camera, and three dice of one make. Dice whose inner face is mostly hidden go unlabelled."""
    texture, labels = surfaces.wood(Chance(8)), []
    for number in range(count):
        chance, thrown = Chance(7, number), []
        stage = studio.aim((640, 480), 4.6, 330, math.radians(10), np.zeros(2), 0)
        studio.light(Chance(5), stage)
        scene.lay_texture(stage, 170, 0, (0.25, 0.25))
        for x in (-42, 0, 42):
            order = dice.Order("double_d6", chance.whole(1, 6), (chance.whole(1, 6),), colour, 19, pristine=True)
            place = np.array([x + chance.between(-6, 6), chance.between(-34, 34)])
            thrown.append(dice.build(Chance(11), order, place, chance.angle(), chance))
            style(thrown[-1])
        image, seen = scene.shoot(stage, thrown, [], texture)
        picture = studio.develop(image, np.full(3, 1.2), 0.7) + chance.numpy.normal(0, 3, image.shape)
        cv2.imwrite(str(folder / f"{number}.jpg"), picture.clip(0, 255).astype(np.uint8))
        legible = [scene.described(label, (640, 480)) for label in seen if label.inner[0].visible > 0.6]
        labels.append({"image": f"{number}.jpg", "dice": legible})
    return labels


def sure_and_right(reader, folder, labels):
    """One result for each labelled die."""
    for label in labels:
        sure = [die for die in reader.read(open_picture(folder / label["image"])) if die.sure]
        for truth in label["dice"]:
            near = [die for die in sure if math.dist(die.center, truth.get("center", die.center)) < 0.04]
            faces = Counter((die.faces.kind, die.faces.outer, die.faces.inner) for die in near)
            yield faces[truth["kind"], truth["outer"], tuple(truth["inner"])] > 0 and (
                "center" in truth or len(sure) == 1
            )


def before_and_after(folder, taught, tested):
    """The results before and after teaching, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as scratch:
        shown, home = Path(scratch), Path(scratch) / "home"
        for number, label in enumerate(taught):
            shutil.copy(folder / label["image"], shown / f"{number}.jpg")
            given = [
                {key: die[key] for key in ("kind", "outer", "inner", "center") if key in die} for die in label["dice"]
            ]
            with (shown / "labels.jsonl").open("a") as file:
                print(json.dumps({"image": f"{number}.jpg", "dice": given}), file=file)
        started = time.perf_counter()
        teaching.teach(home, shown)
        seconds = time.perf_counter() - started
        return *(list(sure_and_right(reader, folder, tested)) for reader in (Reader(), Reader(taught=home))), seconds


def on_photographs(folder, labels):
    """Twenty pictures, evenly spread, or three where there are few."""
    count = THROWS if len(labels) > 2 * THROWS else 3
    taught = [labels[number * len(labels) // count] for number in range(count)]
    return before_and_after(folder, taught, [label for label in labels if label not in taught])


def on_renders(style, colour):
    with tempfile.TemporaryDirectory() as folder:
        labels = rendered_throws(Path(folder), style, colour, THROWS + 40)
        return before_and_after(Path(folder), labels[:THROWS], labels[THROWS:])
