"""Rendered scenes, cached on disk in numbered shards so that a stopped run carries on."""

import pickle
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.training.generator.chance import Chance
from vision.training.generator.scene import Label
from vision.writing import replacing

SCENES_PER_SHARD = 100
HELD_OUT = 4
"""The first shards are never trained on: they serve to watch training and to calibrate."""

_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 96, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


def render(folder: Path, seed: int, number: int, make: Callable[[Chance], tuple[Array, list[Label]]]) -> None:
    path = folder / f"{number:04}.shard"
    if path.exists():
        return
    scenes = (make(Chance(seed, number, index)) for index in range(SCENES_PER_SHARD))
    packed = [(cv2.imencode(".jpg", picture, _JPEG)[1], labels) for picture, labels in scenes]
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        pickle.dump(packed, file)


def paths(folder: Path, *, held_out: bool) -> list[Path]:
    return [path for path in sorted(folder.glob("*.shard")) if (int(path.stem) < HELD_OUT) == held_out]


def scenes(shard: Path) -> Iterator[tuple[Array, list[Label]]]:
    for encoded, labels in pickle.loads(shard.read_bytes()):
        yield np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR)), labels
