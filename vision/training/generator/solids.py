"""Convex shapes in the form that the tracer takes."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.training.generator.tracer import SOLID

UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Shape:
    """A die's polyhedron, with every face one unit from its middle. Faces 2k and 2k+1 are opposite."""

    normals: Array
    corners: Array
    bevels: Array
    ups: Array
    """For each face, the direction in which its mark stands upright."""


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _shape(normals: Array, ups: Array, cut_corners: bool) -> Shape:
    triples = [list(three) for three in itertools.combinations(range(len(normals)), 3)]
    meets = [np.linalg.solve(normals[t], np.ones(3)) for t in triples if abs(np.linalg.det(normals[t])) > 1e-6]
    corners = np.unique(np.round([p for p in meets if (normals @ p).max() < 1 + 1e-6], 6) + 0.0, axis=0)
    touches = normals @ corners.T > 1 - 1e-4
    pairs = itertools.combinations(range(len(normals)), 2)
    bevels = [normals[a] + normals[b] for a, b in pairs if (touches[a] & touches[b]).sum() == 2]
    return Shape(normals, corners, _unit(np.array(bevels + list(corners) * cut_corners)), ups)


@functools.cache
def cube() -> Shape:
    normals = np.array([sign * axis for axis in np.eye(3) for sign in (1, -1)])
    return _shape(normals, np.roll(normals, 1, axis=1), cut_corners=True)


@functools.cache
def trapezohedron(latitude: int) -> Shape:
    """A d10 whose faces look `latitude` degrees above and below its girdle."""
    rise, turns = math.radians(latitude), np.arange(5) * math.tau / 5
    upper = np.column_stack([np.cos(turns) * math.cos(rise), np.sin(turns) * math.cos(rise), [math.sin(rise)] * 5])
    normals = np.array([sign * normal for normal in upper for sign in (1, -1)])
    to_tip = np.sign(normals[:, 2:]) * UP / math.sin(rise) - normals
    return _shape(normals, _unit(to_tip), cut_corners=False)


@functools.cache
def platonic(faces: int) -> Shape:
    """A d8, d12 or d20. Its faces come from the top down, since the tracer paints only the first ten."""
    golden, signs = (1 + 5**0.5) / 2, list(itertools.product((1, -1), repeat=2))
    diagonals = [(x, *rest) for x in (1, -1) for rest in signs]
    first, second = (1, golden) if faces == 12 else (1 / golden, golden)
    ring = [tuple(np.roll([0, a * first, b * second], shift)) for a, b in signs for shift in range(3)]
    normals = _unit(np.array({8: diagonals, 12: ring, 20: diagonals + ring}[faces], float))
    normals = normals[np.argsort(-normals @ normals[0])]
    corners = _shape(normals, normals, cut_corners=False).corners
    tips = corners[(normals @ corners.T).argmax(1)]
    return Shape(normals, corners, np.zeros((0, 3)), _unit(tips - normals))


def turn(axis: int, angle: float) -> Array:
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[a, a] = matrix[b, b] = math.cos(angle)
    matrix[b, a], matrix[a, b] = math.sin(angle), -math.sin(angle)
    return matrix


def resting(shape: Shape, yaw: float) -> Array:
    """The rotation that puts face 0 on top."""
    up, normal = shape.ups[0], shape.normals[0]
    return np.asarray(turn(2, yaw) @ np.array([np.cross(up, normal), up, normal]))


def convex(normals: Array, distances: Array, centre: Array, bound: float, faces: int, rounding: float) -> Array:
    solid = np.zeros((), SOLID)
    solid["offsets"] = 1e4
    solid["normals"][:, : len(normals)] = normals.T
    solid["offsets"][: len(normals)] = distances + normals @ centre
    solid["centre"], solid["bound"], solid["faces"], solid["rounding"] = centre, bound, faces, max(rounding, 0.02)
    solid["cavity"], solid["top"], solid["face"]["glyph"], solid["grain"] = -1, -2, -1, 0.5
    return solid


def polyhedron(shape: Shape, inradius: float, rounding: float, rotation: Array, centre: Array) -> Array:
    normals = np.vstack([shape.normals, shape.bevels])
    distances = (normals @ shape.corners.T).max(1) * (inradius - rounding) + rounding
    bound = float(np.linalg.norm(shape.corners, axis=1).max()) * inradius
    solid = convex(normals @ rotation.T, distances, centre, bound, len(shape.normals), rounding)
    solid["top"] = 0
    return solid


def clip(solid: Array, radii: Array | float, rotation: Array) -> Array:
    """Cuts `solid` down to an ellipsoid about its centre."""
    solid["clipped"], solid["to_ball"] = 1, (rotation / radii).T
    solid["bound"] = min(float(solid["bound"]), float(np.max(radii)))
    return solid


def ellipsoid(radii: Array, rotation: Array, centre: Array) -> Array:
    return clip(convex(np.zeros((0, 3)), np.zeros(0), centre, 1e4, 0, 0), radii, rotation)


def prism(sides: int, radius: float, height: float, rotation: Array, centre: Array, taper: float = 0) -> Array:
    turns = np.arange(sides) * math.tau / sides
    walls = np.column_stack(
        [np.cos(turns) * math.cos(taper), np.sin(turns) * math.cos(taper), [math.sin(taper)] * sides]
    )
    distances = np.array([height / 2] * 2 + [radius * math.cos(taper)] * sides)
    bound = math.hypot((radius + height / 2 * math.tan(taper)) / math.cos(math.pi / sides), height / 2)
    normals = np.vstack([UP, -UP, walls]) @ rotation.T
    return convex(normals, distances, centre, bound, sides + 2, min(0.5, height / 3))


def box(halves: Array, rotation: Array, centre: Array, rounding: float) -> Array:
    normals = cube().normals @ rotation.T
    return convex(normals, np.repeat(halves, 2), centre, float(np.linalg.norm(halves)), 6, rounding)
