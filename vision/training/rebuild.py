"""Makes the models from nothing but a seed and, if given, a folder of photographs."""

import functools
import itertools
import logging
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import torch

from vision.arrays import Array
from vision.reader import crops, outputs
from vision.reader.networks import ModelError, Networks
from vision.training import calibrate, examples, fit, lessons, nets, photos, shards, weights
from vision.training.examples import Examples
from vision.training.generator import surfaces
from vision.training.generator.chance import Chance
from vision.training.generator.scene import Label, lone_scene

log = logging.getLogger(__name__)

SHARDS = 78
STEPS = {"finder": 10_000, "die": 16_000, "pips": 11_000, "numeral": 30_000, "word": 8_000}
_FINDER_SCENES = 5000
_FINDER_WIDTH = 352
_DECOY_SHARDS = 45
_FEW_DICE = 4
_LONE_NUMBERS = 5000
"""Added to a shard's number, so that its lone dice are not drawn by the same chance as its scenes."""
_SURFACES_PER_SHARD = 60
_MARK_NETS = ("pips", "numeral", "word")
_RATE_FROM_TRAINED = {"finder": 0.002, "die": 0.0015, "pips": 0.002, "numeral": 0.005, "word": 0.005}

Cutter: TypeAlias = Callable[[Array, list[Label], Chance], Iterable[tuple[Array, Array]]]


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

    return [_cached(path, "decoy", cut) for path in paths[:_DECOY_SHARDS]]


def _wide_views(picture: Array, labels: list[Label], chance: Chance) -> Iterable[tuple[Array, Array]]:
    chosen = len(labels) <= _FEW_DICE or chance.happens(0.1)
    return examples.too_wide(picture, examples.places(labels), chance) if chosen else []


def _lone_views(picture: Array, labels: list[Label], chance: Chance) -> Iterable[tuple[Array, Array]]:
    if labels:
        return itertools.islice(examples.from_scene("die", picture, labels, chance), 1)
    side = len(picture)
    tile = crops.cut(picture, np.full(2, side / 2), side * chance.between(0.5, 1.2), crops.DIE)
    return [(tile, examples.record(kind=outputs.NOT_A_DIE))]


def render_marks(folder: Path, seed: int, number: int) -> None:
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
    with path.with_suffix(".part").open("wb") as file:
        np.savez(file, **arrays)
    path.with_suffix(".part").replace(path)


def _marks(path: Path, net: str) -> Examples:
    with np.load(path) as stored:
        return Examples(stored[f"{net}-tiles"], stored[f"{net}-records"])


def _shrunk(picture: Array, places: Array) -> tuple[Array, Array]:
    zoom = _FINDER_WIDTH / picture.shape[1]
    middle = np.array([0.5, 0.5, 0])
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), (places + middle) * zoom - middle


def lesson_for(net: str, scenes: Path, photo_folder: Path | None, models: Path) -> lessons.Lesson:
    """The die net learns from the mistakes of the finder in `models`."""
    real = list(photos.load(photo_folder)) if photo_folder and net in ("finder", "die") else []
    paths, lone = (shards.paths(folder, held_out=False) for folder in (scenes, scenes / "lone"))
    if net == "finder":
        rendered = itertools.islice((scene for path in paths[::-1] for scene in shards.scenes(path)), _FINDER_SCENES)
        pictures = [_shrunk(picture, examples.places(labels)) for picture, labels in rendered]
        pictures += [sparse for sparse in pictures if len(sparse[1]) <= _FEW_DICE] * 5
        pictures += [(picture, examples.places(labels)) for path in lone for picture, labels in shards.scenes(path)]
        repeats = max(len(pictures) // 1500, 1)
        return lessons.finder_lesson(pictures + [(photo.picture, photo.places) for photo in real] * repeats)
    chance = Chance(0)
    parts = [_cached(path, net, functools.partial(examples.from_scene, net)) for path in paths]
    if net in _MARK_NETS:
        parts += [_marks(path, net) for path in sorted(scenes.glob("*.marks.npz"))]
    if net == "die":
        networks = Networks(models)
        parts += decoys(paths, networks) + [_cached(path, "wide", _wide_views) for path in paths]
        parts += [_cached(path, net, _lone_views) for path in lone]
        for photo in real:
            parts.append(Examples.of(photos.die_examples(photo, chance)))
            parts.append(Examples.of(examples.decoys(networks, photo.picture, photo.places, [], chance)))
    return lessons.TILE_LESSONS[net](Examples.joined(parts))


def trained(name: str, folder: Path, lesson: lessons.Lesson) -> torch.nn.Module:
    net, random = weights.load(name, folder), np.random.default_rng(0)
    return nets.unfold_norms(net, lambda: lesson(net, random))


def rebuild(work: Path, seed: int, photo_folder: Path | None, effort: float, start: Path | None = None) -> None:
    """Trains from random weights, or onward from the models in `start`."""
    scenes, models = work / f"scenes-{seed}", work / "models"
    if start and Networks(start).folder.resolve() == models.resolve():
        raise ModelError(f"{start} is where the new models go. Start from a copy of it.")
    count = shards.HELD_OUT + math.ceil(SHARDS * effort)
    for number in range(count):
        log.info("Rendering shard %d of %d.", number + 1, count)
        shards.render(scenes, seed, number)
        if number >= shards.HELD_OUT:
            shards.render(scenes / "lone", seed, number + _LONE_NUMBERS, lone_scene)
            render_marks(scenes, seed, number)
    torch.set_flush_denormal(True)
    for name in STEPS:  # a whole set from the start, so that the finder can be run as soon as it is trained
        weights.export(name, nets.build(name), models)
    calibrate.write(models, {})
    for name, steps in STEPS.items():
        torch.manual_seed(seed)
        lesson = lesson_for(name, scenes, photo_folder, models)
        net = trained(name, start, lesson) if start else nets.build(name)
        rate = _RATE_FROM_TRAINED[name] if start else fit.RATE
        fit.train(net, lesson, work / f"{name}-{seed}.pt", steps=math.ceil(steps * effort), seed=seed, rate=rate)
        weights.export(name, net, models)
    log.info("Calibrating.")
    held_out = shards.paths(scenes, held_out=True)
    calibrate.calibrate(models, (scene for path in held_out for scene in shards.scenes(path)))
