"""Close-ups of one numeral or word.

Tracing is slow, and a net shown one picture of each pose learns the poses by heart. So the face is traced bare, once,
and then painted with one mark after another.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.arrays import Array
from vision.reading import WORDS
from vision.training.generator import dice, glyphs, scene, studio
from vision.training.generator.chance import Chance
from vision.training.generator.scene import Label, TopFace


@dataclass(frozen=True)
class BareFace:
    stage: Array
    part: dice.Part
    image: Array
    stencil: Array
    label: Label

    @staticmethod
    def traced(stage: Array, die: dice.Die, part: dice.Part, texture: Array) -> "BareFace":
        part.solid["bare"] = 1
        image, stencil = scene.trace(stage, [die.body()], texture)
        return BareFace(stage, part, image, stencil, scene.label_of(stage, die))

    def axes(self) -> Array:
        """Half the width and half the height of a glyph's map, as two vectors in the picture."""
        face = self.part.solid["face"][0]
        ends = face["origin"] + np.array([np.zeros(3), *(face[axis] / (face[axis] @ face[axis]) for axis in "uv")])
        middle, *others = studio.project(self.stage, ends)
        return np.asarray(np.array(others) - middle)

    def cover(self, glyph: Array) -> tuple[Array, float]:
        """How much of each pixel the glyph paints, and what share of the glyph is in sight."""
        area = 4 * abs(float(np.linalg.det(self.axes())))
        side = int(np.clip(1.3 * math.sqrt(area), 8, glyphs.SIZE))
        small = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        x, y = (1 + self.stencil["u"]) * side / 2 - 0.5, (1 - self.stencil["v"]) * side / 2 - 0.5
        cover = cv2.remap(small, x, y, cv2.INTER_LINEAR) * (self.stencil["white"][..., 1] > 0)
        return cover, min(float(cover.sum() / (small.mean() * area)), 1.0)

    def painted(self, cover: Array) -> Array:
        solid, white = self.part.solid, self.stencil["white"]
        hidden = self.image if solid["glass"] else white * solid["colour"]
        return np.asarray(np.maximum(self.image + cover[..., None] * (white * solid["face"]["ink"][0] - hidden), 0))


def _stage(chance: Chance, side: float, pixels_per_mm: float) -> Array:
    slant = math.radians(38 * chance.between(0, 1) ** 0.7)
    stage = studio.aim((round(side), round(side)), pixels_per_mm, chance.ratio(170, 600), slant, np.zeros(2), 0)
    studio.light(chance, stage)
    scene.lay_texture(stage, chance.ratio(70, 220), chance.angle(), chance.numpy.random(2).tolist())
    return stage


def _top(stage: Array, part: dice.Part) -> Array:
    return studio.project(stage, part.solid["face"]["origin"][0])


def _bare(stage: Array, die: dice.Die, part: dice.Part, texture: Array) -> BareFace:
    stage["principal"] += stage["width"] / 2 - _top(stage, part)
    return BareFace.traced(stage, die, part, texture)


def numerals(chance: Chance, texture: Array, *, inner: bool) -> Iterator[tuple[Array, TopFace]]:
    """The ten numerals on the top face of one d10, or of the d10 inside it. `visible` is the share of the numeral."""
    size, pixels = dice.usual_size(chance, "double_d10"), chance.between(*((105, 230) if inner else (70, 105)))
    stage = _stage(chance, pixels * (0.48 if inner else 0.95), pixels / size)
    while True:
        die = dice.build(chance, dice.Order("double_d10", size=size), np.zeros(2), chance.angle())
        is_in_the_open = math.dist(_top(stage, die.shell), _top(stage, die.inner[0])) > 0.11 * pixels
        if not inner or is_in_the_open or chance.happens(0.5):
            break
    bare = _bare(stage, die, die.inner[0] if inner else die.shell, texture)
    face = bare.label.inner[0] if inner else bare.label.outer
    for digit in range(10):
        cover, visible = bare.cover(glyphs.atlas()[glyphs.numeral(chance.whole(0, glyphs.STYLES - 1), digit)])
        yield studio.photograph(chance, bare.painted(cover)), replace(face, value=digit or 10, visible=visible)


def words(chance: Chance, texture: Array) -> Iterator[tuple[Array, Label]]:
    """The six words on the top face of one action die, each turned any way."""
    size, pixels = dice.usual_size(chance, "action"), chance.between(75, 125)
    stage = _stage(chance, pixels * 1.3, pixels / size)
    die = dice.build(chance, dice.Order("action", size=size), np.zeros(2), chance.angle())
    bare = _bare(stage, die, die.shell, texture)
    right, up = bare.axes()
    (inside,) = bare.label.inner
    rows, columns = np.indices(bare.stencil.shape)
    over_inside = np.hypot(columns - inside.center[0], rows - inside.center[1]) < 0.55 * inside.size
    for text in WORDS:
        quarters, glyph = chance.whole(0, 3), glyphs.atlas()[glyphs.word(chance.whole(0, glyphs.STYLES - 1), text)]
        cover, _ = bare.cover(np.rot90(glyph, quarters))
        upright = (up, -right, -up, right)[quarters]
        outer = replace(bare.label.outer, value=text, upright=upright / np.linalg.norm(upright))
        inner = replace(inside, visible=inside.visible * (1 - cover[over_inside].sum() / max(over_inside.sum(), 1)))
        yield studio.photograph(chance, bare.painted(cover)), replace(bare.label, outer=outer, inner=(inner,))
