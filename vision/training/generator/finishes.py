"""What dice are made of, and painted with."""

import numpy as np

from vision.arrays import Array
from vision.training.generator.chance import Chance

HUES = {
    "red": (-12, 7),
    "orange": (18, 34),
    "yellow": (45, 62),
    "green": (90, 165),
    "blue": (190, 238),
    "purple": (262, 315),
}


def pigment(chance: Chance, colour: str) -> Array:
    if colour == "white":
        return chance.colour((20, 65), (0, 0.32 if chance.happens(0.35) else 0.06), (0.8, 0.97))
    if colour == "black":
        return chance.colour(saturation=(0, 0.2), value=(0.06, 0.22))
    return chance.colour(HUES[colour], (0.6, 0.97), (0.75 if colour in ("yellow", "orange") else 0.5, 0.95))


def _textbook(chance: Chance, colour: str) -> Array:
    hue = sum(HUES[colour]) / 2
    return chance.colour((hue, hue), (0.85, 0.85), (0.9, 0.9))


def make_opaque(chance: Chance, solid: Array, colour: str, pristine: bool) -> None:
    solid["colour"], solid["gloss"] = pigment(chance, colour), chance.between(0.15, 1)
    solid["dimple"] = chance.between(0, 1.1)
    if pristine and colour in HUES:
        solid["colour"] = _textbook(chance, colour) * 0.7
    if not pristine:
        solid["wear"] = chance.between(0.1, 0.36) * chance.happens(0.12)
        solid["marble"] = chance.between(0.2, 0.8) * chance.happens(0.15)
        solid["absorb"] = solid["colour"] * chance.between(0, 0.6) + chance.colour(value=(0, 0.6))


def make_glass(chance: Chance, solid: Array, colour: str, wall: float, pristine: bool) -> None:
    if colour == "clear":
        tint = chance.colour(saturation=(0, 0.025 * (chance.happens(0.4) and not pristine)), value=(0.98, 1))
    elif colour == "black":
        tint = np.full(3, chance.between(0.5, 0.7))
    elif pristine:
        tint = _textbook(chance, colour) ** 0.33
    else:
        tint = chance.colour(HUES[colour], (0.55, 0.9), (0.78, 0.99)) ** chance.ratio(0.2, 0.65)
    solid["glass"], solid["ior"], solid["gloss"] = 1, chance.between(1.45, 1.6), chance.between(0, 1.5)
    solid["absorb"], solid["wall_tint"], solid["colour"] = -np.log(tint) / wall, tint * 0.9, tint**2
    solid["dimple"], solid["backlight"] = chance.between(0, 0.8), chance.ratio(0.15, 1.15)
    if not pristine:
        solid["haze"] = chance.ratio(0.004, 0.09) * chance.happens(0.6)
        solid["wear"] = chance.between(0.1, 0.34) * chance.happens(0.1)
        solid["speck"], solid["seam"] = tint * 0.7, chance.between(0.1, 0.5) * chance.happens(0.25)
        solid["bubbles"] = chance.ratio(0.01, 0.15) * chance.happens(0.12)
        if chance.happens(0.08):
            _sprinkle(chance, solid, 0.12)


def ink(chance: Chance, dark: bool, pristine: bool) -> Array:
    if not pristine and chance.happens(0.07):
        return (
            chance.colour(saturation=(0.6, 1), value=(0.2, 0.55))
            if dark
            else chance.colour((35, 55), (0.3, 0.6), (0.8, 1))
        )
    return chance.colour(saturation=(0, 0.04), value=(0.05, 0.24) if dark else (0.86, 0.98))


def adorn(chance: Chance, solid: Array) -> None:
    """Now and then makes a plain die marbled, wooden, speckled or metal."""
    finish = chance.weighted({"plain": 6, "marble": 1.6, "wood": 0.7, "speckle": 0.7, "metal": 0.3})
    if finish == "marble":
        solid["marble"], solid["veins"] = chance.between(0.4, 1), chance.ratio(0.4, 2.5)
        solid["grain"] = chance.ratio(0.1, 0.6) * chance.numpy.uniform(0.4, 1.3, 3)
        if solid["glass"]:
            solid["haze"] = chance.between(0.15, 0.6)
        else:
            shade = chance.one_of([solid["colour"] * 0.2, solid["colour"] ** 0.35, chance.colour()])
            solid["absorb"] = shade if solid["colour"].min() < 0.5 else solid["colour"] * chance.colour(value=(0.6, 1))
    elif finish == "wood" and not solid["glass"]:
        solid["colour"], solid["gloss"] = chance.colour((18, 42), (0.25, 0.7), (0.45, 0.92)), chance.between(0, 0.4)
        solid["absorb"], solid["marble"] = solid["colour"] ** 1.3 * 0.6, chance.between(0.2, 0.9)
        solid["grain"], solid["veins"] = chance.shuffled([0.06, 0.15, chance.ratio(0.4, 1.5)]), chance.between(1, 3)
        solid["face"]["ink"] = chance.colour(
            value=(0.05, 0.3) if chance.happens(0.8) else (0.8, 1), saturation=(0, 0.4)
        )
    elif finish == "speckle":
        _sprinkle(chance, solid, 0.35)
    elif finish == "metal" and not solid["glass"]:
        solid["colour"], solid["gloss"] = chance.colour((20, 55), (0, 0.6), (0.35, 0.8)), chance.between(2, 9)


def vary_paint(chance: Chance, solid: Array) -> None:
    """Pips of a plain die may be pale, coloured, ringed, or bare hollows."""
    faces, paint = solid["face"], chance.weighted({"usual": 7.2, "pale": 1, "coloured": 1, "bare": 0.5, "ringed": 0.3})
    if paint == "pale":
        faces["ink"] += (solid["colour"] - faces["ink"]) * chance.between(0.3, 0.7)
    elif paint == "coloured":
        value = (0.2, 0.75) if faces["ink"].mean() < 0.3 else (0.85, 1)
        inks = [chance.colour(saturation=(0.3, 0.75 if value[0] > 0.5 else 1), value=value) for _ in faces]
        faces["ink"] = inks if chance.happens(0.3) else inks[0]
    elif paint == "bare" and not solid["glass"]:
        faces["ink"], solid["dimple"] = solid["colour"] * chance.between(0.45, 0.9), chance.between(0.8, 1.8)
    elif paint == "ringed":
        faces["pip_ring"] = chance.between(0.15, 0.4)


def _sprinkle(chance: Chance, solid: Array, most: float) -> None:
    solid["glitter"], solid["speck_size"] = chance.ratio(0.02, most), chance.ratio(0.25, 0.8)
    solid["speck"] = chance.colour(saturation=(0, 0.6), value=(0.7, 1.2) if solid["glass"] else (0.1, 1.1))
