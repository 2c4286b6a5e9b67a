"""Fits a lesson: kernel logistic regression on the nets' own features, added to the nets' own answers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Array
from vision.pictures import open_picture
from vision.reader import Reader, crops, outputs, peaks
from vision.reader.networks import Networks
from vision.reader.taught import Lesson, Memory, directions
from vision.training import augment, examples, saved
from vision.training.saved import Saved

_VIEWS_IN_ALL = 3000
_VIEWS_OF_EACH = (4, 32)
_ANCHORS = 450
_REACH = 0.3
"""As a share of the usual distance between two of the owner's views."""
_CAUTION = 2e-5
"""The weight on the lesson's size. More keeps the nets' own answers, and less overturns them."""
_STEPS, _RATE, _MOMENTUM = 250, 4.0, 0.97
"""A row is at most 1 long, so a rate much above this overshoots where the owner's dice are all alike."""
_UPRIGHT_FROM = 30
"""Seen from lower than this many degrees, a die is turned only a little, as the reader does."""
_HEADS: dict[str, dict[str, slice | list[int]]] = {
    "die": {name: outputs.DIE[name] for name in ("kind", "pips", "digit", "word", "familiar")},
    "pips": {"pips": outputs.PIPS["pips"]},
    "numeral": {"digit": outputs.NUMERAL["mark"]},
    "word": {"word": outputs.WORD["mark"]},
}
"""For each net, the columns of its answer that each field of a record labels."""
_ASKEW = {"numeral": outputs.NUMERAL["mark"].stop - 1, "word": outputs.WORD["mark"].stop - 1}


@dataclass(frozen=True)
class Views:
    """What a net made of some views, and what it should have."""

    values: Array
    features: Array
    classes: Array
    """A column for each head; -1 where it does not apply."""


@dataclass(frozen=True)
class Study:
    views: dict[str, list[Views]]
    shares: list[float]
    """The span of each of the owner's dice, as a share of the picture's shorter side."""
    is_owners: bool


def study(reader: Reader, pictures: Sequence[Saved]) -> list[Study]:
    count = int(np.clip(_VIEWS_IN_ALL // sum(len(each.dice) + len(each.decoys) for each in pictures), *_VIEWS_OF_EACH))

    def of(number: int, each: Saved) -> Study:
        random, picture, views = np.random.default_rng(number), open_picture(each.path), defaultdict(list)
        found = replace(each, dice=[die for die in each.dice if "size" in die])
        nothing = examples.record(kind=outputs.NOT_A_DIE)
        decoys = [("die", crops.cut(picture, spot.center, spot.span, crops.DIE), nothing) for spot in each.decoys]
        for net, tile, record in [*saved.lessons_in(reader, found, views=2), *decoys]:
            views[net].append(_views(reader.networks, net, tile, record, count, random))
        shares = [die["size"] * crops.span_per_size(die["kind"]) / min(picture.shape[:2]) for die in found.dice]
        return Study(views, shares if each.is_owners else [], each.is_owners)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(of, range(len(pictures)), pictures))


def _views(networks: Networks, net: str, tile: Array, record: Array, count: int, random: np.random.Generator) -> Views:
    is_die = record["kind"] != outputs.NOT_A_DIE
    classes = np.tile([int(is_die if name == "familiar" else record[name]) for name in _HEADS[net]], (count, 1))
    turns = random.normal(0, 0.3, count) if record["slant"] > _UPRIGHT_FROM else random.uniform(0, math.tau, count)
    if net in _ASKEW:  # these read a mark that stands upright, and must call any other turn none
        is_askew = np.arange(count) % 2 == 1
        off = np.where(is_askew, random.uniform(0.6, math.tau - 0.6, count), random.uniform(-0.2, 0.2, count))
        turns, classes[is_askew] = augment.turn_to_top(record["upright"][None]) + off, _ASKEW[net]
    matrices = augment.turns(turns) * np.exp(random.normal(0, 0.05, (count, 1, 1)))
    shifts, framing = random.normal(0, 0.025, (count, 2)), crops.FRAMINGS[net]
    pictures = [crops.view(tile, framing, *placing) for placing in zip(matrices, shifts, strict=True)]
    hints = {"hints": np.zeros((count, 3), np.float32)} if net == "die" else {}
    values, _, features = networks.run(net, pictures, **hints)
    return Views(values, features, classes)


def learn(networks: Networks, studies: Sequence[Study]) -> Lesson:
    memories = {}
    for net in _HEADS:
        if owners := [views for each in studies if each.is_owners for views in each.views.get(net, ())]:
            everyone = [views for each in studies for views in each.views.get(net, ())]
            memories[net] = _fitted(net, owners, everyone)
    least, most = np.percentile([share for each in studies for share in each.shares] or [0], (5, 95))
    return Lesson(networks.fingerprint, memories, (float(least) * 0.7, float(most) * 1.4))


def _fitted(net: str, owners: Sequence[Views], everyone: Sequence[Views]) -> Memory:
    values, features, classes = (np.vstack([vars(views)[name] for views in everyone]) for name in vars(everyone[0]))
    own = directions(np.vstack([views.features for views in owners]))
    anchors = own[np.random.default_rng(0).permutation(len(own))[:_ANCHORS]]
    distances = 1 - anchors @ anchors.T
    memory = Memory(anchors, max(_REACH * float(np.median(distances)), 1e-3), np.zeros(0))

    # In these coordinates plain gradient descent converges, and a weight's size is the lesson's.
    strengths, axes = np.linalg.eigh(np.exp(-distances.astype(float) / memory.reach))
    whitening = (axes / np.sqrt(np.maximum(strengths, 1e-3))).astype(np.float32)
    rows = memory.resemblance(features) @ whitening
    weights, velocity = np.zeros((2, len(anchors), values.shape[1]), np.float32)
    for _ in range(_STEPS):
        ahead = weights + _MOMENTUM * velocity
        errors = _errors(net, values + rows @ ahead, classes)
        velocity = _MOMENTUM * velocity - _RATE * (rows.T @ errors / len(rows) + _CAUTION * ahead)
        weights += velocity
    return replace(memory, shifts=whitening @ weights)


def _errors(net: str, values: Array, classes: Array) -> Array:
    """The slope of the cross-entropy in each of the net's outputs."""
    errors = np.zeros_like(values)
    for (name, columns), wanted in zip(_HEADS[net].items(), classes.T, strict=True):
        if name == "familiar":
            errors[:, columns] = peaks.sigmoid(values[:, columns]) - wanted[:, None]
        elif (wanted >= 0).any():
            odds = peaks.softmax(values[:, columns])
            errors[:, columns] = (odds - np.eye(odds.shape[1])[wanted]) * (wanted[:, None] >= 0)
    return errors
