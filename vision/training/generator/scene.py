"""Sets dice and clutter on a table, renders them and labels the result."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.reading import BEARINGS
from vision.training.generator import clutter, dice, glyphs, solids, studio, surfaces, tracer
from vision.training.generator.chance import Chance

USUAL_KINDS = {"d6": 1.3, "double_d6": 3.8, "double_d10": 2.2, "triple_d6": 1.1, "sonar": 0.7, "action": 1.1}
PLAIN_KINDS = {"d6": 8.0, dice.OTHER: 0.9, "double_d6": 0.5}
OBLIQUE_KINDS = {"d6": 8.0, "double_d6": 1.5, "double_d10": 0.2, "triple_d6": 0.15, "sonar": 0.15, "action": 0.15}


@dataclass(frozen=True)
class TopFace:
    """The top face of a shell or an inner die. Places and sizes are in pixels."""

    value: int | str | None
    colour: str
    center: Array
    size: float
    upright: Array
    """The direction in which its mark stands."""
    pips: Array
    visible: float
    """The share that is in sight."""
    is_logo: bool = False


@dataclass(frozen=True)
class Label:
    kind: str
    center: Array
    lean: Array
    """How far a point moves in the picture as it rises, in units of its rise."""
    slant: float
    cocked: bool
    glare: float
    """The lamps' reflection in the top face; white paper is 1."""
    outer: TopFace
    inner: tuple[TopFace, ...]
    headings: tuple[float, ...]
    """Of each inner die from the shell's axis, in degrees clockwise from the picture's top."""


def shoot(
    stage: Array, thrown: Sequence[dice.Die], others: Sequence[Array], texture: Array, fine: bool = False
) -> tuple[Array, list[Label]]:
    """Linear RGB and a label for each die."""
    image, _ = trace(stage, [die.body() for die in thrown] + [[solid] for solid in others], texture, fine)
    return image, [label_of(stage, die) for die in thrown]


def trace(stage: Array, bodies: Sequence[Sequence[Array]], texture: Array, fine: bool = False) -> tuple[Array, Array]:
    frame = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * [stage["width"], stage["height"]]
    floor = np.clip(studio.on_table(stage, frame), -260, 260)
    cells = 400 if fine else min(int(stage["width"]) // 4, 150)
    stage["shade_size"], stage["shade_corner"] = cells, floor.min(0) - 8
    stage["shade_cell"] = (np.ptp(floor, axis=0).max() + 16) / cells
    stage["bounce"], stage["samples"] = texture[::16, ::16].mean((0, 1)) * 0.8, 7 if fine else 3
    return tracer.render(stage, bodies[: tracer.BODIES], glyphs.atlas(), texture, 24 if fine else 2)


def _pixels_per_mm(stage: Array, point: Array) -> float:
    return float(stage["focal"] / ((point - stage["eye"]) @ stage["forward"]))


def _top_face(stage: Array, part: dice.Part) -> TopFace:
    face, shift = part.solid["face"][0], part.solid["shift"]
    origin = face["origin"]
    center, east, north = studio.project(stage, origin + np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]))
    area = abs(np.linalg.det([east - center, north - center])) * part.top_area
    upright = studio.project(stage, origin + face["v"]) - center
    return TopFace(
        value=part.value,
        colour=part.colour,
        center=center + shift,
        size=part.size * _pixels_per_mm(stage, origin),
        upright=upright / np.linalg.norm(upright),
        pips=studio.project(stage, part.top_pips()) + shift,
        visible=min(float(part.solid["seen"] / area), 1.0),
        is_logo=part.shows_logo,
    )


def _glare(stage: Array, sight: Array) -> float:
    lamps, mirrored = stage["lamp"], sight * [-1, -1, 1] / np.linalg.norm(sight)
    within = (lamps["toward"] @ mirrored - lamps["cos_outer"]) / (lamps["cos_inner"] - lamps["cos_outer"])
    return float(0.08 * np.clip(within, 0, 1) @ lamps["radiance"].mean(1))


def label_of(stage: Array, die: dice.Die) -> Label:
    """Once the die has been traced."""
    middle = die.shell.solid["centre"]
    center, sight = studio.project(stage, middle), stage["eye"] - middle
    beside = [studio.project(stage, np.array([*part.solid["centre"][:2], middle[2]])) - center for part in die.inner]
    return Label(
        kind=die.kind,
        center=center,
        lean=(studio.project(stage, middle + solids.UP) - center) / _pixels_per_mm(stage, middle),
        slant=math.degrees(math.acos(min(sight[2] / np.linalg.norm(sight), 1))),
        cocked=die.cocked,
        glare=_glare(stage, sight),
        outer=_top_face(stage, die.shell),
        inner=tuple(_top_face(stage, part) for part in die.inner),
        headings=tuple(math.degrees(math.atan2(x, -y)) % 360 for x, y in beside),
    )


def described(label: Label, size: Sequence[int]) -> dict[str, object]:
    """A label in the form of labels.jsonl, for a picture of that width and height."""
    die: dict[str, object] = {"kind": label.kind, "outer": label.outer.value, "inner": [f.value for f in label.inner]}
    if label.kind == "sonar":
        die["bearings"] = [BEARINGS[round(heading / 45) % 8] for heading in label.headings]
    center = np.round((label.center + 0.5) / np.array(size), 4).tolist()
    return die | {"colour": label.outer.colour, "center": center, "size": round(label.outer.size, 1)}


def lay_texture(stage: Array, millimetres: float, angle: float, shift: Sequence[float]) -> None:
    stage["texture_map"] = np.column_stack([solids.turn(2, angle)[:2, :2] / (2 * millimetres), shift])


def random_scene(
    chance: Chance,
    *,
    kinds: Mapping[str, float] | None = None,
    shell_pixels: float | None = None,
    slant: float | None = None,
    grounds: Sequence[Array] = (),
) -> tuple[Array, list[Label]]:
    """A BGR picture and its labels. `shell_pixels` is the edge of a 19 mm shell; `slant` is in degrees."""
    oblique = slant is None and chance.happens(0.25 if kinds is PLAIN_KINDS else 0.06)
    if shell_pixels is None:
        shell_pixels = chance.between(55, 130) if not oblique and chance.happens(0.85) else chance.ratio(28, 85)
    scale = shell_pixels / 19
    width = chance.between(115, 165) * (1.25 if shell_pixels < 55 else 1)
    size = round(width * scale), round(width * scale * 0.78)
    if slant is None:
        distance = chance.ratio(170, 600)
        degrees = chance.between(32, 60) if oblique else 36 * chance.between(0, 1) ** 0.75
        axis = chance.numpy.normal(0, 0.06 if oblique else 0.15, 2) * distance
        axis[1] -= 0 if oblique else distance * math.sin(math.radians(degrees)) * chance.between(0, 0.7)
    else:
        distance, degrees, axis = 600, slant, np.zeros(2)
    roll = chance.numpy.normal(0, 0.1) if degrees > 32 else chance.angle()
    stage = studio.aim(size, scale, distance, math.radians(degrees), axis, roll)
    studio.light(chance, stage)
    lay_texture(stage, chance.ratio(70, 220), chance.angle(), chance.numpy.random(2).tolist())
    stage["table_gloss"] = chance.ratio(0.02, 0.4) * chance.happens(0.3)

    table = _Table(chance, stage)
    if chance.happens(0.2):
        table.add_tray(width * np.array([chance.between(0.42, 0.55), chance.between(0.36, 0.5)]), -roll)
    for _ in range(chance.whole(1, 5) * chance.happens(0.55)):
        table.add_clutter()
    for _ in range(chance.whole(6, 14) if chance.happens(0.75) else chance.whole(0, 3)):
        table.add_die(chance.weighted(kinds or (OBLIQUE_KINDS if oblique else USUAL_KINDS)))
    image, labels = shoot(stage, table.dice, table.others, surfaces.any_surface(chance, grounds))
    return studio.photograph(chance, image), labels


def plain_scene(chance: Chance, *, grounds: Sequence[Array] = ()) -> tuple[Array, list[Label]]:
    """Mostly ordinary dice. They vary more than any other kind, and need few pixels."""
    return random_scene(chance, kinds=PLAIN_KINDS, shell_pixels=chance.between(24, 72), grounds=grounds)


def lone_scene(chance: Chance, *, grounds: Sequence[Array] = ()) -> tuple[Array, list[Label]]:
    """A small picture of one die or none, often in a bowl or on a ground of its own colour. Scenes hold few such."""
    kind = chance.weighted({"d6": 3, "double_d6": 1})
    colour = "black" if kind == "d6" and chance.happens(0.2) else None
    size, pixels = dice.usual_size(chance, kind), chance.between(40, 70)
    width = size * chance.between(1.6, 3.6)
    side, slant = round(width * pixels / size), math.radians(30 * chance.between(0, 1) ** 1.5)
    stage = studio.aim((side, side), pixels / size, chance.ratio(120, 600), slant, np.zeros(2), chance.angle())
    studio.light(chance, stage)
    place = chance.numpy.uniform(-1, 1, 2) * max(width / 2 - size, 0)
    die = dice.build(chance, dice.Order(kind, colour=colour, size=size), place, chance.angle())
    alike = np.minimum(die.shell.solid["colour"] * chance.ratio(0.5, 3.5), 0.9)
    ground = alike if chance.happens(0.6) else chance.colour(saturation=(0, 0.6))
    if chance.happens(0.45):
        texture = surfaces.any_surface(chance, grounds)
    else:
        texture = surfaces.bowl(chance, ground) if chance.happens(0.65) else surfaces.felt(chance, ground)
    lay_texture(stage, width * chance.between(0.9, 2), chance.angle(), (0.25, 0.25))
    if chance.happens(0.8):
        image, labels = shoot(stage, [die], [], texture)
    else:
        thing = clutter.build(chance, chance.one_of(["coin", "coin", "pawn", "bead", "key"]), place)
        image, labels = shoot(stage, [], thing * chance.happens(0.7), texture)
    return studio.photograph(chance, image), labels


class _Table:
    """Finds room for things, so that none passes through another."""

    def __init__(self, chance: Chance, stage: Array) -> None:
        self.chance, self.stage = chance, stage
        self.dice: list[dice.Die] = []
        self.others: list[Array] = []
        self.taken: list[Array] = []
        self.huddled = chance.happens(0.4)
        self.is_in_rows = self.huddled and chance.happens(0.5)
        """Dice that were pushed together: they are alike, and lie square to one another."""
        self.first: tuple[float, float] | None = None
        self.look = chance.whole(0, 10**9)

    def add_tray(self, halves: Array, yaw: float) -> None:
        walls = clutter.tray(self.chance, halves, yaw + self.chance.between(-0.15, 0.15))
        self._keep(walls)

    def add_clutter(self) -> None:
        thing = self.chance.weighted(clutter.ODDS)
        place = self._room_for(solids.cube().corners * clutter.SPREAD[thing] * 0.9)
        if place is not None:
            self._keep(clutter.build(self.chance, thing, place))

    def add_die(self, kind: str) -> None:
        size, yaw = dice.usual_size(self.chance, kind), self.chance.angle()
        shape = solids.trapezohedron(43) if kind == "double_d10" else solids.cube()
        if self.is_in_rows:
            size, yaw = (self.first or (size, yaw)) if kind == "d6" else (size, yaw)
            self.first = self.first or (size, yaw)
            yaw += self.chance.between(-0.06, 0.06)
        corners = shape.corners @ solids.resting(shape, yaw).T * size / 2 / shape.corners[:, 2].max()
        place = self._room_for(corners * (1.1 if kind == dice.OTHER else 1.01))
        if place is not None:
            look = Chance(self.look) if self.is_in_rows and kind == "d6" else self.chance
            order = dice.Order(kind, self.chance.whole(1, 6) if kind == "d6" else None, size=size)
            self.dice.append(dice.build(look, order, place, yaw))
            self.taken.append(self.dice[-1].outline)

    def _keep(self, parts: list[Array]) -> None:
        self.others += parts
        self.taken += [_footprint(part) for part in parts]

    def _room_for(self, corners: Array) -> Array | None:
        frame = np.array([self.stage["width"], self.stage["height"]])
        margin = corners.max() * _pixels_per_mm(self.stage, np.zeros(3)) * self.chance.between(0.9, 1.4)
        pixels = self.chance.numpy.uniform(
            margin, np.maximum(frame - margin, margin), (600 if self.is_in_rows else 120 if self.huddled else 30, 2)
        )
        places = studio.on_table(self.stage, pixels, corners[:, 2].max())
        for other in self.taken:
            places = places[dice.apart(corners, places, other)]
        if not len(places):
            return None
        if self.huddled and self.dice:
            return np.asarray(places[np.linalg.norm(places - self.dice[0].shell.solid["centre"][:2], axis=1).argmin()])
        return np.asarray(places[0])


def _footprint(solid: Array) -> Array:
    """Points round a solid's waist."""
    turns = np.arange(64) * math.tau / 64
    rays = np.column_stack([np.cos(turns), np.sin(turns), turns * 0])
    normals = solid["normals"].T
    gaps = solid["offsets"] - normals @ solid["centre"]
    reach = (gaps / np.maximum(rays @ normals.T, 1e-6)).min(1)
    if solid["clipped"]:
        reach = np.minimum(reach, 1 / np.linalg.norm(rays @ solid["to_ball"].T, axis=1))
    return np.asarray(solid["centre"] + rays * reach[:, None])
