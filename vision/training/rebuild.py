"""Makes the models from nothing but a seed and, if given, a folder of photographs."""

import itertools
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.generator.chance import Chance
from vision.training import examples, lessons, photos, shards
from vision.training.examples import Examples

_FINDER_SCENES = 5000
_FINDER_WIDTH = 352


def _cached_examples(net: str, shard: Path) -> Examples:
    tiles, records = shard.with_suffix(f".{net}-tiles.npy"), shard.with_suffix(f".{net}-records.npy")
    if not records.exists():
        chance = Chance(int(shard.stem))
        cut = Examples.of(pair for scene in shards.scenes(shard) for pair in examples.from_scene(net, *scene, chance))
        np.save(tiles, np.stack(list(cut.tiles)))
        np.save(records, cut.records)
    return Examples(np.asarray(np.load(tiles, mmap_mode="r")), np.load(records))


def _shrunk(picture: Array, places: Array) -> tuple[Array, Array]:
    zoom = _FINDER_WIDTH / picture.shape[1]
    middle = np.array([0.5, 0.5, 0])
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), (places + middle) * zoom - middle


def lesson_for(net: str, scenes: Path, photo_folder: Path | None) -> lessons.Lesson:
    real = list(photos.load(photo_folder)) if photo_folder and net in ("finder", "die") else []
    paths = shards.paths(scenes, held_out=False)
    if net == "finder":
        rendered = itertools.islice((scene for path in paths[::-1] for scene in shards.scenes(path)), _FINDER_SCENES)
        pictures = [_shrunk(picture, examples.places(labels)) for picture, labels in rendered]
        repeats = max(len(pictures) // 1500, 1)
        return lessons.finder_lesson(pictures + [(photo.picture, photo.places) for photo in real] * repeats)
    chance = Chance(0)
    photographed = Examples.of(pair for photo in real for pair in photos.die_examples(photo, chance))
    return lessons.TILE_LESSONS[net](Examples.joined([*(_cached_examples(net, path) for path in paths), photographed]))
