"""Accelerations along x, y and z, in g."""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    Vector = tuple[float, float, float]


def length(a: "Vector") -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


def minus(a: "Vector", b: "Vector") -> "Vector":
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def distance(a: "Vector", b: "Vector") -> float:
    return length(minus(a, b))


def mean(vectors: "list[Vector]") -> "Vector":
    count = len(vectors)
    return sum(a[0] for a in vectors) / count, sum(a[1] for a in vectors) / count, sum(a[2] for a in vectors) / count


def degrees_between(a: "Vector", b: "Vector") -> float:
    cosine = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / max(length(a) * length(b), 1e-6)
    return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))
