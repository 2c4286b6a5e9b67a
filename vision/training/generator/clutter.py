"""Things on a table that are not dice."""

import math

import numpy as np

from vision.arrays import Array
from vision.training.generator import glyphs, solids
from vision.training.generator.chance import Chance

SPREAD = {"coin": 14.0, "pawn": 9.0, "block": 11.0, "bead": 8.0, "pen": 6.0, "finger": 10.0, "key": 16.0}
"""About how far each reaches from its place."""
ODDS = {"coin": 4, "pawn": 2, "block": 2.5, "bead": 1, "pen": 0.7, "finger": 0.5, "key": 1.2}


def _painted(chance: Chance, parts: list[Array], colour: Array) -> list[Array]:
    gloss = chance.between(0.1, 1.3)
    for part in parts:
        part["colour"], part["gloss"] = colour, gloss
    return parts


def build(chance: Chance, thing: str, place: Array) -> list[Array]:
    yaw = solids.turn(2, chance.angle())
    colour = chance.colour(saturation=(0.5, 1) if chance.happens(0.7) else (0, 0.1), value=(0.1, 0.97))

    def at(height: float) -> Array:
        return np.array([*place, height])

    if thing == "coin":
        return _coin(chance, place, yaw, colour)
    if thing == "pawn":
        height, head = chance.between(14, 26), chance.between(3.5, 6)
        parts = [
            solids.prism(24, chance.between(6.5, 9), 3, yaw, at(1.5)),
            solids.prism(24, 4.5, height, yaw, at(height / 2), taper=math.atan(5 / height)),
            solids.ellipsoid(np.full(3, head), yaw, at(height)),
        ]
    elif thing == "block":
        halves = np.full(3, chance.between(4, 9)) if chance.happens(0.7) else chance.numpy.uniform(2, 9, 3)
        parts = [solids.box(halves, yaw, at(halves[2]), chance.between(0.2, 1.5))]
    elif thing == "bead":
        radii = chance.between(4, 8) * np.array([1, chance.between(0.7, 1), chance.between(0.4, 1)])
        parts = [solids.ellipsoid(radii, yaw, at(radii[2] + 0.03))]
        if chance.happens(0.4):
            bead = parts[0]
            bead["glass"], bead["ior"], bead["absorb"], bead["wall_tint"] = 1, 1.5, (1 - colour) * 0.1, colour
    elif thing == "key":
        colour, reach = chance.colour((30, 55), (0, 0.6), (0.4, 0.85)), chance.between(8, 13)
        bow = solids.prism(chance.one_of([8, 24, 24]), reach, 2.4, yaw, at(1.2))
        _drill(bow, yaw, reach, chance.whole(1, 3), chance.between(0.15, 0.3), chance.colour(saturation=(0, 0.5)))
        parts = [bow, solids.box(np.array([16, 3.5, 1]), yaw, at(1) + yaw[:, 0] * (reach + 13), 0.4)]
    elif thing == "pen":
        radius, lying = chance.between(3, 5), yaw @ solids.turn(0, math.pi / 2)
        parts = [solids.prism(chance.one_of([6, 20]), radius, chance.between(50, 140), lying, at(radius))]
    else:
        colour = chance.colour((12, 28), (0.25, 0.55), (0.35, 0.95))
        radii = np.array([chance.between(28, 45), 8.5, 7])
        parts = [solids.ellipsoid(radii, yaw, at(7) + yaw[:, 1] * 16 * k) for k in range(chance.whole(1, 3))]
    return _painted(chance, parts, colour)


def _coin(chance: Chance, place: Array, yaw: Array, colour: Array) -> list[Array]:
    radius, height = chance.between(8, 14), chance.between(1.5, 4)
    if chance.happens(0.6):
        colour = chance.colour((18, 52), (0, 0.7), (0.35, 0.85))
    rim = solids.prism(30, radius, height, yaw, np.array([*place, height / 2]))
    middle = solids.prism(30, radius * chance.between(0.65, 0.92), height + 0.3, yaw, np.array([*place, height / 2]))
    _painted(chance, [rim, middle], colour)
    if chance.happens(0.3):
        middle["colour"] = chance.colour(saturation=(0, 0.5))
    middle["marble"], middle["absorb"] = chance.between(0, 0.8), colour * chance.between(0.2, 1.5)
    stamp = middle["face"][0]
    stamp["origin"], stamp["u"], stamp["v"] = middle["centre"], yaw[:, 0] / radius * 1.3, yaw[:, 1] / radius * 1.3
    stamp["glyph"] = glyphs.extra(chance, "logo") if chance.happens(0.4) else chance.whole(-1, len(glyphs.atlas()) - 1)
    stamp["ink"] = colour * chance.between(0.1, 1.8)
    middle["grain"], middle["veins"] = chance.ratio(0.3, 2), chance.between(0, 2)
    if chance.happens(0.12):  # a button
        _drill(middle, yaw, radius * 0.4, chance.one_of([2, 4]), 0.2, colour * 0.1)
    return [rim, middle]


def _drill(solid: Array, yaw: Array, reach: float, holes: int, radius: float, beneath: Array) -> None:
    top = solid["face"][0]
    top["origin"], top["u"], top["v"], top["glyph"] = solid["centre"], yaw[:, 0] / reach, yaw[:, 1] / reach, -1
    top["pips"], top["pip_radius"], top["pip_x"], top["pip_y"], top["ink"] = holes, radius, 0.45, 0.45, beneath


def tray(chance: Chance, halves: Array, yaw: float) -> list[Array]:
    rotation, height, thickness = solids.turn(2, yaw), chance.between(4, 14), chance.between(3, 8)
    walls = []
    for axis in (0, 1):
        sizes = np.array([*(halves + 2 * thickness), height])
        sizes[axis] = thickness
        for side in (-1, 1):
            centre = rotation[:, axis] * side * (halves[axis] + thickness) + solids.UP * height
            walls.append(solids.box(sizes, rotation, centre, 2))
    colour = chance.colour((18, 40), (0.3, 0.7), (0.3, 0.85)) if chance.happens(0.6) else chance.colour()
    for wall in walls:
        wall["marble"], wall["absorb"] = 0.4, colour * 0.5
    return _painted(chance, walls, colour)
