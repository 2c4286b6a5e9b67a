"""How to place the camera better, in a player's words."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.pictures import Picture, around, shrunk
from vision.reading import MAX_SLANT, MIN_DIE_PIXELS, Reading

MAX_DIE_SHARE = 0.4
DARK = 70
"""The grey level that even the brightest part of a die stays under, in too little light."""
BLURRED = 0.16
"""The steepest edge on a die 64 pixels wide, as the share of its contrast that is crossed in one pixel."""


def advise(picture: Picture, dice: Sequence[Reading]) -> list[str]:
    """What would make these dice easier to read, the most useful first. Empty if nothing would."""
    if not dice:
        is_dark = np.percentile(shrunk(picture[::4, ::4], 160).max(axis=2), 99.5) < DARK / 2
        return ["The picture is dark. Add light, and see that nothing covers the lens."] if is_dark else []
    size = median(die.size for die in dice)
    faces = [_grey(around(picture, die.center, die.size / 2)) for die in dice]
    is_dark = median(np.percentile(face, 99) for face in faces) < DARK
    smallest = min(dice, key=lambda die: die.size / MIN_DIE_PIXELS[die.faces.kind])
    has, needs = int(smallest.size), MIN_DIE_PIXELS[smallest.faces.kind]
    checks = {
        f"Move the camera closer: a die is {has} pixels wide, and needs {needs}.": has < needs,
        "Move the camera further away, so that a throw fits in.": size > MAX_DIE_SHARE * min(picture.shape[:2]),
        "Put the camera more directly above the dice.": any(die.slant > MAX_SLANT[die.faces.kind] for die in dice),
        "Add light: the dice are too dark.": is_dark,
        "The dice are blurred. Focus the camera on the table, or move it a little further away.": (
            not is_dark and size >= 48 and median(map(_sharpness, faces)) < BLURRED
        ),
        "There is glare on the dice. Move the lamp to one side, or soften it.": any(
            "glare" in (die.doubt or "") for die in dice
        ),
    }
    return [advice for advice, applies in checks.items() if applies]


def _grey(patch: Picture) -> Picture:
    return np.asarray(cv2.resize(patch, (64, 64), interpolation=cv2.INTER_AREA).max(axis=2), np.uint8)


def _sharpness(face: Picture) -> float:
    down, across = np.gradient(face.astype(np.float32))
    darkest, brightest = np.percentile(face, (1, 99))
    return float(np.percentile(np.hypot(down, across), 99) / max(1.0, brightest - darkest))
