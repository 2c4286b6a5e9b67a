"""Fine-tunes a set of models on an owner's pictures."""

import logging
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from vision.arrays import Array
from vision.reader import Reader, networks
from vision.training import examples, fit, lessons, saved, weights
from vision.training.examples import Examples
from vision.training.generator import tracer
from vision.training.generator.chance import Chance
from vision.training.generator.scene import random_scene

log = logging.getLogger(__name__)
_RATE = 0.0006
_OWN_SHARE = 0.35
"""Of each batch. The rest is rendered, so that the nets do not forget other dice."""


def tune(reader: Reader, pictures: Sequence[saved.Saved], out: Path, *, steps: int, scenes: int) -> None:
    own: dict[str, list[tuple[Array, Array]]] = defaultdict(list)
    for picture in pictures:
        for net, tile, record in saved.lessons_in(reader, picture):
            own[net].append((tile, record))
    if tracer.compiler() is None:
        log.warning("No C compiler was found, so no rendered dice are mixed in: the new models may suit only yours.")
        scenes = 0
    log.info("Rendering %d scenes to mix in.", scenes)
    rendered = [random_scene(Chance(2, number)) for number in range(scenes)]

    out.mkdir(parents=True, exist_ok=True)
    for name in networks.FILES:
        shutil.copyfile(reader.networks.folder / name, out / name)
    for name, pairs in own.items():
        chance = Chance(0)
        theirs = Examples.of(pairs)
        ours = Examples.of(pair for scene in rendered for pair in examples.from_scene(name, *scene, chance))
        theirs.records["weight"] = max(ours.records["weight"].sum(), 1) * _OWN_SHARE / (1 - _OWN_SHARE) / len(pairs)
        net, lesson = weights.load(name, reader.networks.folder), lessons.TILE_LESSONS[name]
        with tempfile.TemporaryDirectory() as scratch:
            checkpoint = Path(scratch) / f"{name}.pt"
            fit.train(net, lesson(Examples.joined([theirs, ours])), checkpoint, steps=steps, seed=0, rate=_RATE)
        weights.export(name, net, out)
