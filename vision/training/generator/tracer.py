"""Compiles tracer.c on first use and calls it."""

import ctypes
import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.arrays import Array

PLANES = 32
BODIES = 64
LAMPS = 4


def _floats(names: str, shape: int | tuple[int, ...] = ()) -> list[Any]:
    return [(name, "f4", shape) for name in names.split()]


def _ints(names: str, shape: int | tuple[int, ...] = ()) -> list[Any]:
    return [(name, "i4", shape) for name in names.split()]


FACE = np.dtype(
    _floats("origin u v ink", 3) + _ints("glyph pips") + _floats("pip_radius pip_x pip_y pip_ring pip_square")
)
SOLID = np.dtype(
    [
        *_floats("normals", (3, PLANES)),
        *_floats("offsets", PLANES),
        *_floats("centre", 3),
        *_floats("bound"),
        *_ints("clipped"),
        *_floats("to_ball", (3, 3)),
        *_floats("rounding"),
        *_ints("faces top glass bare cavity held"),
        *_floats("colour absorb wall_tint", 3),
        *_floats("gloss haze wear marble ior dimple backlight"),
        *_floats("grain speck", 3),
        *_floats("veins glitter speck_size bubbles seam"),
        ("face", FACE, 10),
        *_floats("seen"),
        *_floats("shift", 2),
    ]
)
STENCIL = np.dtype(_floats("u v") + _floats("white", 3))
LAMP = np.dtype(_floats("toward radiance irradiance", 3) + _floats("cos_outer cos_inner spread"))
STAGE = np.dtype(
    [
        *_floats("eye right down forward", 3),
        *_floats("focal"),
        *_floats("principal", 2),
        *_floats("ambient sky bounce", 3),
        ("lamp", LAMP, LAMPS),
        *_floats("texture_map", (2, 3)),
        *_floats("table_gloss"),
        *_floats("shade_corner", 2),
        *_floats("shade_cell"),
        *_ints("width height texture_size shade_size glyph_size bodies samples"),
        *_ints("body", BODIES),
        *_floats("body_centres", (3, BODIES)),
        *_floats("body_radius", BODIES),
    ]
)


class NoCompiler(RuntimeError):
    pass


def compiler() -> str | None:
    return shutil.which(os.environ.get("CC", "cc")) or shutil.which("gcc") or shutil.which("clang")


@functools.cache
def _library() -> ctypes.CDLL:
    program = compiler()
    if program is None:
        raise NoCompiler("Rendering dice needs gcc or clang, and neither was found. Install one, or name it in CC.")
    flags = ["-O3", "-ffast-math", "-w", "-march=native", "-fPIC"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, compiled, linked = Path(__file__).with_suffix(".c"), f"{folder}/tracer.o", f"{folder}/tracer.so"
        subprocess.run([program, *flags, "-c", str(source), "-o", compiled], check=True)
        # Linked apart: -ffast-math at this step would change floating point for the whole process.
        subprocess.run([program, "-shared", compiled, "-o", linked, "-lm"], check=True)
        return ctypes.CDLL(linked)


def _pointers(*arrays: Array) -> list[ctypes.c_void_p]:
    return [ctypes.c_void_p(array.ctypes.data) for array in arrays]


def render(
    stage: Array, bodies: Sequence[Sequence[Array]], glyphs: Array, texture: Array, shade_rays: int
) -> tuple[Array, Array]:
    """Returns linear RGB and the stencil of any bare face, and fills in each solid's `seen` and `shift`.

    A body is one solid, or a shell followed by its hollow and the dice in it.
    """
    solids = np.zeros(sum(map(len, bodies)) + 1, SOLID)
    first = 0
    for number, body in enumerate(bodies):
        solids[first : first + len(body)] = body
        if len(body) > 1:
            solids["cavity"][first], solids["held"][first] = first + 1, len(body) - 2
        stage["body"][number] = first
        stage["body_centres"][:, number] = body[0]["centre"]
        stage["body_radius"][number] = body[0]["bound"] + 0.5
        first += len(body)
    stage["bodies"], stage["glyph_size"], stage["texture_size"] = len(bodies), glyphs.shape[1], len(texture)

    shade = _table_light(stage, solids, glyphs, shade_rays)
    image = np.empty((int(stage["height"]), int(stage["width"]), 3), np.float32)
    stencil, scratch = np.zeros(image.shape[:2], STENCIL), np.empty(image.shape[:2], np.uint8)
    texture = np.ascontiguousarray(texture, np.float32)
    _library().render(*_pointers(stage, solids, glyphs, texture, shade, image, stencil, scratch))
    for solid, traced in zip((solid for body in bodies for solid in body), solids, strict=False):
        solid["seen"], solid["shift"] = traced["seen"], traced["shift"] / max(traced["seen"], 1)
    return image, stencil


def _table_light(stage: Array, solids: Array, glyphs: Array, rays: int) -> Array:
    size, cell = int(stage["shade_size"]), float(stage["shade_cell"])
    direct, diffuse = np.empty((2, size, size, 3), np.float32)
    _library().shade_table(*_pointers(stage, solids, glyphs), rays, *_pointers(direct, diffuse))
    lamps = stage["lamp"]
    falling = lamps["irradiance"] * lamps["toward"][:, 2:]
    lit = cv2.GaussianBlur(direct, (0, 0), 0.6 + 5 * float(lamps["spread"][0]) / cell)
    open_sky = cv2.GaussianBlur(diffuse, (0, 0), 0.6 + 1.6 / cell)
    return np.ascontiguousarray(lit * falling[0] + open_sky * (stage["ambient"] + falling[1:].sum(0)), np.float32)
