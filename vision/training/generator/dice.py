"""Builds one die of any kind, varied well past the nominal sizes and finishes."""

import math
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Array
from vision.reading import WORDS
from vision.training.generator import finishes, glyphs, solids
from vision.training.generator.chance import Chance
from vision.training.generator.finishes import HUES
from vision.training.generator.solids import Shape

OTHER = "other"
"""The kind of a numbered or polyhedral die, which the reader should know for one and leave unread."""
_EDGES = {
    OTHER: (14, 22),
    "d6": (12, 20),
    "double_d6": (17, 25),
    "double_d10": (23, 30),
    "triple_d6": (22, 28),
    "sonar": (22, 28),
    "action": (28, 40),
}
_SITES = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    5: [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}


@dataclass(frozen=True)
class Order:
    """What to build; anything left out is drawn at random."""

    kind: str
    outer: int | str | None = None
    inner: tuple[int, ...] = ()
    colour: str | None = None
    size: float | None = None
    pristine: bool = False
    """Flat on the table, with no wear or haze."""


@dataclass
class Part:
    """A shell, a plain die or an inner die."""

    solid: Array
    value: int | str | None
    colour: str
    size: float
    """A cube's edge or a d10's tip to tip."""
    top_area: float

    @property
    def shows_logo(self) -> bool:
        """Whether the top face of a pipped die bears a picture instead."""
        return bool(self.solid["face"]["pips"].any() and not self.solid["face"]["pips"][0])

    def top_pips(self) -> Array:
        face = self.solid["face"][0]
        steps = np.array([face[axis] / (face[axis] @ face[axis]) for axis in "uv"])
        sites = np.array(_SITES.get(int(face["pips"]), [])).reshape(-1, 2)
        return np.asarray(face["origin"] + sites * [face["pip_x"], face["pip_y"]] @ steps)


@dataclass
class Die:
    kind: str
    shell: Part
    cocked: bool
    outline: Array
    """Its corners."""
    hollow: Array | None = None
    inner: list[Part] = field(default_factory=list)

    def body(self) -> list[Array]:
        return [self.shell.solid, *([] if self.hollow is None else [self.hollow]), *(die.solid for die in self.inner)]


def usual_size(chance: Chance, kind: str) -> float:
    return chance.between(*_EDGES[kind])


def build(chance: Chance, order: Order, place: Array, yaw: float, shake: Chance | None = None) -> Die:
    """`shake`, if given, alone decides how the inner dice lie, so that one die can be thrown many times."""
    kind, size = order.kind, order.size or usual_size(chance, order.kind)
    if kind == OTHER:
        return _numbered(chance, size, place, yaw)
    shape = solids.trapezohedron(chance.whole(38, 47)) if kind == "double_d10" else solids.cube()
    inradius = _inradius(shape, size)
    cocked = not order.pristine and kind != "double_d10" and chance.happens(0.02)
    rotation = _tipped(chance, 20, 40) @ solids.resting(shape, yaw) if cocked else solids.resting(shape, yaw)
    corners = shape.corners @ rotation.T * inradius
    centre = np.array([*place, 0.03 - corners[:, 2].min()])
    rounding = inradius * (chance.between(0.02, 0.36) if kind == "d6" else chance.ratio(0.04, 0.2))
    rounding *= 0.5 if kind == "double_d10" else 1
    solid = solids.polyhedron(shape, inradius, rounding, rotation, centre)
    ball_cut = kind != "double_d10" and not order.pristine and chance.happens(0.55 if kind == "d6" else 0.08)
    if ball_cut:
        solids.clip(solid, inradius * chance.between(1.3 if kind == "d6" else 1.5, 1.6), rotation)

    colour = order.colour or _shell_colour(chance, kind)
    wall = min(chance.between(1.0, 2.2), inradius * 0.22)
    if kind != "d6":
        finishes.make_glass(chance, solid, colour, wall, order.pristine)
    elif colour == "clear" or (colour in HUES and not order.pristine and chance.happens(0.35)):
        finishes.make_glass(chance, solid, colour, size * chance.between(0.15, 0.5), order.pristine)
        solid["haze"] = chance.ratio(0.01, 0.6 if colour in HUES else 0.1)
    else:
        finishes.make_opaque(chance, solid, colour, order.pristine)

    dark_odds = {"white": 1.0, "yellow": 0.35, "clear": 0.35, "black": 0.0}.get(colour, 0.12 if kind == "d6" else 0.03)
    _lay_out_faces(solid, shape, inradius, rotation, finishes.ink(chance, chance.happens(dark_odds), order.pristine))
    value: int | str | None = None
    if kind == "double_d10":
        value = _number(chance, solid, shape, inradius, order.outer)
    elif kind == "action":
        value = _letter(chance, solid, order.outer)
    elif kind == "sonar":
        solid["face"]["pips"][:6], solid["face"]["pip_radius"] = 1, chance.between(0.065, 0.115)
    else:
        radius = chance.between(0.115, 0.27) if kind == "d6" else chance.between(0.13, 0.23)
        if kind == "d6" and not order.pristine:
            finishes.adorn(chance, solid)
            finishes.vary_paint(chance, solid)
        value = _dot(chance, solid, radius, order.outer, 0.52 if ball_cut else 0.6, fancy=kind == "d6")
        if kind != "triple_d6" and not order.pristine:
            _brand(chance, solid["face"][:6], 0.16 if kind == "d6" else 0.03)

    die = Die(kind, Part(solid, value, colour, size, _face_area(shape, inradius)), cocked, corners + centre)
    if kind != "d6":
        die.hollow = solids.polyhedron(shape, inradius - wall, max(rounding - wall, 0.15), rotation, centre)
        die.hollow["glass"] = 1
        if ball_cut:
            solids.clip(die.hollow, float(solid["bound"]) - 0.6 * wall, rotation)
        _fill(chance, shake or chance, die, order, shape, inradius - wall, rotation)
    return die


def _numbered(chance: Chance, size: float, place: Array, yaw: float) -> Die:
    sides = chance.one_of([6, 6, 8, 10, 12, 20, 20])
    shape = {6: solids.cube(), 10: solids.trapezohedron(43)}.get(sides) or solids.platonic(sides)
    inradius, rotation = size / 2 / max(1, np.linalg.norm(shape.corners[0]) / 1.45), solids.resting(shape, yaw)
    centre, colour = np.array([*place, inradius + 0.03]), _shell_colour(chance, "d6")
    solid = solids.polyhedron(shape, inradius, inradius * chance.between(0.02, 0.12), rotation, centre)
    if colour == "clear" or (colour in HUES and chance.happens(0.2)):
        finishes.make_glass(chance, solid, colour, size * 0.3, pristine=False)
        solid["haze"] = chance.ratio(0.1, 0.6)
    else:
        finishes.make_opaque(chance, solid, colour, pristine=False)
    _lay_out_faces(solid, shape, inradius, rotation, finishes.ink(chance, colour in ("white", "yellow"), False))
    finishes.adorn(chance, solid)
    faces, style = solid["face"], chance.whole(0, glyphs.STYLES - 1)
    numbers = [chance.whole(1, sides) for _ in faces]
    faces["glyph"] = [glyphs.numeral(style, n % 10) if n <= 10 else glyphs.extra(chance, "teen") for n in numbers]
    zoom = {6: 1.05, 8: 1.3, 10: 1.45, 12: 1.7, 20: 2.5}[sides] * chance.between(0.9, 1.25)
    faces["u"] *= zoom
    faces["v"] *= zoom
    corners = shape.corners @ rotation.T * inradius + centre
    return Die(OTHER, Part(solid, None, colour, size, 0.3 * inradius**2), False, corners)


def _brand(chance: Chance, faces: Array, odds: float) -> None:
    """Makers put a logo in place of the 1 or the 6, and casinos print beside the pips."""
    if chance.happens(odds):
        branded = faces["pips"] == chance.one_of([1, 6])
        faces["pips"][branded], faces["glyph"][branded] = 0, glyphs.extra(chance, "logo")
    elif chance.happens(odds * 0.7):
        for face in faces:
            face["glyph"] = glyphs.extra(chance, "inscription") if face["pips"] < 5 else -1


def _inradius(shape: Shape, size: float) -> float:
    return size / 2 / float(shape.corners[:, 2].max())


def _face_area(shape: Shape, inradius: float) -> float:
    return (4.0 if len(shape.normals) == 6 else 1.55) * inradius**2


def _tipped(chance: Chance, least: float, most: float) -> Array:
    heading = solids.turn(2, chance.angle())
    return np.asarray(heading @ solids.turn(0, math.radians(chance.between(least, most))) @ heading.T)


def _shell_colour(chance: Chance, kind: str) -> str:
    tints = dict.fromkeys(HUES, 1.0)
    if kind == "d6":
        return chance.weighted(tints | {"white": 5, "black": 1.3, "clear": 0.25})
    return chance.weighted(tints | {"clear": 2.2 if kind.startswith("double") else 28, "black": 0.15})


def _lay_out_faces(solid: Array, shape: Shape, inradius: float, rotation: Array, ink: Array) -> None:
    faces = solid["face"][: len(shape.normals)]
    normals, ups = shape.normals[: len(faces)] @ rotation.T, shape.ups[: len(faces)] @ rotation.T
    faces["origin"], faces["ink"] = solid["centre"] + normals * inradius, ink
    faces["u"], faces["v"] = np.cross(ups, normals) / inradius, ups / inradius


def _spin_marks(chance: Chance, faces: Array) -> None:
    for face in faces:
        for _ in range(chance.whole(0, 3)):
            face["u"], face["v"] = face["v"].copy(), -face["u"]


def _dot(chance: Chance, solid: Array, radius: float, top: int | str | None, widest: float, fancy: bool) -> int:
    value = int(top or chance.whole(1, 6))
    others = chance.shuffled([low for low in (1, 2, 3) if low not in (value, 7 - value)])
    firsts = [value, *(chance.one_of([low, 7 - low]) for low in others)]
    faces = solid["face"][:6]
    spacing = chance.between(max(0.35 if fancy else 0.43, radius * 2.02), max(widest, radius * 2.1))
    faces["pips"] = [pips for first in firsts for pips in (first, 7 - first)]
    faces["pip_radius"], faces["pip_x"], faces["pip_y"] = radius, spacing, spacing
    if chance.happens(0.3):
        faces["pip_x"][faces["pips"] == 6] *= chance.between(0.78, 1)
    if fancy and chance.happens(0.28):  # the large, often red, 1 of many dice
        faces["pip_radius"][faces["pips"] == 1] = min(radius * chance.between(1.1, 2.6), 0.56)
        if solid["colour"].min() > 0.15 and chance.happens(0.7):
            faces["ink"][np.isin(faces["pips"], chance.one_of([(1,), (1, 4)]))] = finishes.pigment(chance, "red")
        if chance.happens(0.6):  # on such dice the 2 often lies square to the edges
            two = faces[faces["pips"].tolist().index(2)]
            two["u"], two["v"] = (two["u"] + two["v"]) / math.sqrt(2), (two["v"] - two["u"]) / math.sqrt(2)
            two["pip_x"] = two["pip_y"] = max(spacing * 0.7, radius * 2.02)
    _spin_marks(chance, faces)
    return value


def _letter(chance: Chance, solid: Array, top: int | str | None) -> str:
    value, style = str(top or chance.one_of(WORDS)), chance.whole(0, glyphs.STYLES - 1)
    faces = solid["face"][:6]
    faces["glyph"] = [glyphs.word(style, text) for text in [value, *chance.shuffled([w for w in WORDS if w != value])]]
    _spin_marks(chance, faces)
    faces["u"] *= 1.08
    faces["v"] *= 1.08
    return value


def _number(chance: Chance, solid: Array, shape: Shape, inradius: float, top: int | str | None) -> int:
    """Odd numerals share one tip and opposite faces sum to 9, as on most d10s; the order round the tip varies."""
    value, style = int(top or chance.whole(1, 10)), chance.whole(0, glyphs.STYLES - 1)
    digit = value % 10
    upper = [digit, *chance.shuffled([other for other in range(digit % 2, 10, 2) if other != digit])]
    digits = [each for first in upper for each in (first, 9 - first)]
    if chance.happens(0.15):
        digits[1:] = chance.shuffled(digits[1:])
    faces = solid["face"]
    faces["glyph"] = [glyphs.numeral(style, each) for each in digits]
    faces["origin"] += faces["v"] * inradius**2 * chance.between(-0.12, 0.1)
    zoom = (
        2
        * glyphs.NUMERAL_HEIGHT
        / chance.between(*((0.62, 1.0) if solid["glass"] else (0.68, 1.0)))
        * (-1 if chance.happens(0.04) else 1)
    )
    faces["u"] *= zoom
    faces["v"] *= zoom
    return value


def _inner_colours(chance: Chance, die: Die) -> list[str]:
    if die.kind in ("triple_d6", "sonar"):
        if chance.happens(0.85):
            return ["red", "white", "blue"]
        return ["white"] * 3 if chance.happens(0.4) else chance.shuffled([*HUES, "white", "black"])[:3]
    if die.shell.colour in ("clear", "yellow") and chance.happens(0.15 if die.kind == "double_d10" else 0.5):
        return [chance.weighted(dict.fromkeys(HUES, 1.0) | {"red": 6, "black": 2})]
    return ["white"]


def _fill(chance: Chance, shake: Chance, die: Die, order: Order, shape: Shape, room: float, rotation: Array) -> None:
    """Drops the inner dice on the hollow's floor, clear of its walls and of one another."""
    shares = {"double_d6": (0.36, 0.52), "double_d10": (0.4, 0.52), "action": (0.28, 0.46)}
    size = die.shell.size * chance.between(*shares.get(die.kind, (0.19, 0.29)))
    colours = _inner_colours(chance, die)
    poses = None
    while poses is None:
        inradius = _inradius(shape, size)
        poses = _settle(shake, shape, inradius, room, len(colours), tipping=0 if order.pristine else 0.06)
        size *= 1 if poses else 0.96
    pip_radius, rounding = chance.between(0.16, 0.25), inradius * chance.ratio(0.06, 0.3)
    rounding *= 0.5 if die.kind == "double_d10" else 1
    to_world = rotation @ solids.resting(shape, 0).T
    for number, (colour, (pose, place)) in enumerate(zip(colours, poses, strict=True)):
        pose = to_world @ pose
        solid = solids.polyhedron(shape, inradius, rounding, pose, die.shell.solid["centre"] + to_world @ place)
        finishes.make_opaque(chance, solid, colour, pristine=order.pristine or chance.happens(0.7))
        _lay_out_faces(solid, shape, inradius, pose, finishes.ink(chance, colour in ("white", "yellow"), pristine=True))
        top = order.inner[number] if order.inner else None
        if die.kind == "double_d10":
            value = _number(chance, solid, shape, inradius, top)
        else:
            if not order.pristine and chance.happens(0.15):
                solids.clip(solid, inradius * chance.between(1.4, 1.6), pose)
            value = _dot(chance, solid, pip_radius, top, 0.58, fancy=not order.pristine and chance.happens(0.4))
        die.inner.append(Part(solid, value, colour, size, _face_area(shape, inradius)))


def _settle(
    chance: Chance, shape: Shape, inradius: float, room: float, count: int, tipping: float
) -> list[tuple[Array, Array]] | None:
    walls = shape.normals @ solids.resting(shape, 0).T
    poses: list[tuple[Array, Array]] = []
    taken: list[Array] = []
    for _ in range(count * 4):
        pose = solids.resting(shape, chance.angle())
        if chance.happens(tipping):
            pose = _tipped(chance, 3, 18) @ pose
        corners = shape.corners @ pose.T * inradius * (1 if len(walls) == 6 else 0.96)
        height = 0.05 - room + max(-corners[:, 2].min(), inradius)
        places = np.column_stack([chance.numpy.uniform(-room, room, (96, 2)), np.full(96, height)])
        fits = (places @ walls.T + (corners @ walls.T).max(0) < room).all(1)
        for other in taken:
            fits &= apart(corners, places, other)
        if fits.any():
            poses.append((pose, places[fits.argmax()]))
            taken.append(corners + poses[-1][1])
            if len(poses) == count:
                return poses
    return None


_HEADINGS = np.array([[math.cos(turn), math.sin(turn)] for turn in np.arange(48) * math.tau / 48])


def apart(corners: Array, places: Array, other: Array) -> Array:
    """For each place, whether `corners` moved there clear the corners `other`, seen from above."""
    nearest = places[:, :2] @ _HEADINGS.T + (corners[:, :2] @ _HEADINGS.T).min(0)
    return np.asarray((nearest > (other[:, :2] @ _HEADINGS.T).max(0)).any(1))
