"""Makes the models from nothing but a seed and, if given, a folder of photographs."""

import functools
import itertools
import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import torch

from vision.arrays import Array
from vision.reader import crops, outputs
from vision.reader.calibration import Calibration
from vision.reader.networks import SHIPPED, ModelError, Networks
from vision.training import calibrate, examples, fit, lessons, nets, photos, shards, weights
from vision.training.examples import Examples
from vision.training.generator import surfaces
from vision.training.generator.chance import Chance
from vision.training.generator.scene import Label, lone_scene, plain_scene, random_scene
from vision.writing import replacing

log = logging.getLogger(__name__)

SHARDS = 78
STEPS = {"finder": 10_000, "die": 16_000, "pips": 11_000, "numeral": 30_000, "word": 8_000}
_FINDER_SHARDS = 45
_CLEAR_SHELL_REPEATS = 4
"""Clear shells are the hardest to find, and most pictures are of plain dice."""
_FINDER_WIDTH = 384
_FEW_DICE = 4
_BARE_GROUNDS = 400
_SCENES = {"mixed": (0, random_scene), "lone": (5000, lone_scene), "plain": (7000, plain_scene)}
"""With what is added to the seed, so that they are not drawn by the same chance."""
_SURFACES_PER_SHARD = 60
_MARK_NETS = ("pips", "numeral", "word")
_RATE_FROM_TRAINED = {"finder": 0.003, "die": 0.003, "pips": 0.0025, "numeral": 0.003, "word": 0.004}

Cutter: TypeAlias = Callable[[Array, list[Label], Chance], Iterable[tuple[Array, Array]]]


@dataclass(frozen=True)
class Recipe:
    seed: int
    photos: Path | None = None
    """Labelled photographs of dice."""
    grounds: Path | None = None
    """Photographs with no dice in them."""
    effort: float = 1.0

    def scenes(self, work: Path) -> Path:
        return work / f"scenes-{self.seed}"


def _cached(shard: Path, name: str, cut: Cutter) -> Examples:
    tiles, records = shard.with_suffix(f".{name}-tiles.npy"), shard.with_suffix(f".{name}-records.npy")
    if not records.exists():
        chance = Chance(int(shard.stem))
        made = Examples.of(pair for picture, labels in shards.scenes(shard) for pair in cut(picture, labels, chance))
        np.save(tiles, np.array(made.tiles))
        np.save(records, made.records)
    return Examples(np.asarray(np.load(tiles, mmap_mode="r")), np.load(records))


def decoys(paths: list[Path], networks: Networks) -> list[Examples]:
    def cut(picture: Array, labels: list[Label], chance: Chance) -> Iterable[tuple[Array, Array]]:
        inner = [face.center for label in labels for face in label.inner]
        return examples.decoys(networks, picture, examples.places(labels), inner, chance)

    return [_cached(path, "decoy", cut) for path in paths]


def _wide_views(picture: Array, labels: list[Label], chance: Chance) -> Iterable[tuple[Array, Array]]:
    chosen = len(labels) <= _FEW_DICE or chance.happens(0.1)
    return examples.too_wide(picture, examples.places(labels), chance) if chosen else []


def _lone_views(picture: Array, labels: list[Label], chance: Chance) -> Iterable[tuple[Array, Array]]:
    if labels:
        return itertools.islice(examples.from_scene("die", picture, labels, chance), 1)
    side = len(picture)
    tile = crops.cut(picture, np.full(2, side / 2), side * chance.between(0.5, 1.2), crops.DIE)
    return [(tile, examples.record(kind=outputs.NOT_A_DIE))]


def render(folder: Path, seed: int, number: int, grounds: Sequence[Array]) -> None:
    for name, (offset, make) in _SCENES.items():
        shards.render(folder / name, seed + offset, number, functools.partial(make, grounds=grounds))
    if number >= shards.HELD_OUT:
        _render_marks(folder, seed, number)


def _render_marks(folder: Path, seed: int, number: int) -> None:
    path = folder / f"{number:04}.marks.npz"
    if path.exists():
        return
    chance = Chance(seed, number, shards.SCENES_PER_SHARD)
    made = [
        each for _ in range(_SURFACES_PER_SHARD) for each in examples.from_marks(chance, surfaces.any_surface(chance))
    ]
    arrays: dict[str, Any] = {}
    for net in _MARK_NETS:
        part = Examples.of((tile, record) for name, tile, record in made if name == net)
        arrays |= {f"{net}-tiles": np.array(part.tiles), f"{net}-records": part.records}
    with replacing(path) as file:
        np.savez(file, **arrays)


def _marks(path: Path, net: str) -> Examples:
    with np.load(path) as stored:
        return Examples(stored[f"{net}-tiles"], stored[f"{net}-records"])


def _shrunk(picture: Array, places: Array) -> tuple[Array, Array]:
    zoom = min(_FINDER_WIDTH / picture.shape[1], 1)
    middle = np.array([0.5, 0.5, 0])
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), (places + middle) * zoom - middle


def _for_finder(paths: list[Path]) -> list[tuple[Array, Array]]:
    rendered = (scene for path in paths[-_FINDER_SHARDS:] for scene in shards.scenes(path))
    return [_shrunk(picture, examples.places(labels)) for picture, labels in rendered]


def lesson_for(net: str, scenes: Path, real: Sequence[photos.Photo], networks: Networks) -> lessons.Lesson:
    """The die net learns from the mistakes of the finder in `networks`."""
    mixed, lone, plain = (shards.paths(scenes / name, held_out=False) for name in _SCENES)
    if net == "finder":
        pictures = _for_finder(mixed) * _CLEAR_SHELL_REPEATS + _for_finder(plain)
        pictures += [sparse for sparse in pictures if len(sparse[1]) <= _FEW_DICE]
        pictures += [(picture, examples.places(labels)) for path in lone for picture, labels in shards.scenes(path)]
        repeats = max(len(pictures) // 10_000, 1)
        return lessons.finder_lesson(pictures + [(photo.picture, photo.places) for photo in real] * repeats)
    parts = [_cached(path, net, functools.partial(examples.from_scene, net)) for path in mixed + plain]
    if net in _MARK_NETS:
        parts += [_marks(path, net) for path in sorted(scenes.glob("*.marks.npz"))]
    if net == "die":
        chance = Chance(0)
        parts += decoys(mixed[::3] + plain + lone, networks) + [_cached(path, "wide", _wide_views) for path in plain]
        parts += [_cached(path, net, _lone_views) for path in lone]
        parts += [Examples.of(photos.die_examples(photo, networks, chance)) for photo in real]
    return lessons.TILE_LESSONS[net](Examples.joined(parts))


def trained(name: str, folder: Path, lesson: lessons.Lesson) -> torch.nn.Module:
    net, random = weights.load(name, folder), np.random.default_rng(0)
    return nets.unfold_norms(net, lambda: lesson(net, random))


def train(name: str, work: Path, recipe: Recipe, start: Path | None, minutes: float = math.inf) -> None:
    """Trains one net on the scenes rendered so far, and puts it in WORK/models."""
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    models, real = work / "models", list[photos.Photo]()
    if name in ("finder", "die"):
        real += photos.load(recipe.photos, Networks(SHIPPED)) if recipe.photos else []
        real += photos.bare(photos.grounds(recipe.grounds), Chance(recipe.seed), _BARE_GROUNDS)
    lesson = lesson_for(name, recipe.scenes(work), real, Networks(models))
    net = trained(name, start, lesson) if start else nets.build(name)
    rate, steps = _RATE_FROM_TRAINED[name] if start else fit.RATE, math.ceil(STEPS[name] * recipe.effort)
    fit.train(net, lesson, work / f"{name}-{recipe.seed}.pt", steps=steps, seed=recipe.seed, rate=rate, minutes=minutes)
    weights.export(name, net, models)


def rebuild(work: Path, recipe: Recipe, start: Path | None = None) -> None:
    """Trains from random weights, or onward from the models in `start`."""
    scenes, models, grounds = recipe.scenes(work), work / "models", photos.grounds(recipe.grounds)
    if start and Networks(start).folder.resolve() == models.resolve():
        raise ModelError(f"{start} is where the new models go. Start from a copy of it.")
    count = shards.HELD_OUT + math.ceil(SHARDS * recipe.effort)
    for number in range(count):
        log.info("Rendering shard %d of %d.", number + 1, count)
        render(scenes, recipe.seed, number, grounds)
    for name in STEPS:  # a whole set from the start, so that the finder can be run as soon as it is trained
        weights.export(name, nets.build(name), models)
    Calibration().save(models)
    for name in STEPS:
        train(name, work, recipe, start)
    log.info("Calibrating.")
    held_out = [path for name in _SCENES for path in shards.paths(scenes / name, held_out=True)]
    calibrate.calibrate(models, (scene for path in held_out for scene in shards.scenes(path)))
