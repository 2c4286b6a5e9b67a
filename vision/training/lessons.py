"""For each net: how a batch is drawn, and the loss on it."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.arrays import Array
from vision.reader import crops, outputs
from vision.reading import KINDS, WORDS
from vision.training import augment
from vision.training.examples import LOGO, Examples

Random: TypeAlias = np.random.Generator
Lesson: TypeAlias = Callable[[nn.Module, Random], dict[str, Tensor]]
"""Runs a net on one fresh batch and returns the named parts of its loss."""

BATCH = {"finder": 16, "die": 80, "pips": 96, "numeral": 96, "word": 96}
_FINDER_SIDE = 160


def _tensor(values: Array) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(values, np.float32))


def _classify(logits: Tensor, classes: Array) -> Tensor:
    wanted = torch.from_numpy(np.ascontiguousarray(classes))
    return functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum", label_smoothing=0.002) / len(
        wanted
    )


def _regress(found: Tensor, values: Array) -> Tensor:
    wanted = _tensor(values).reshape(found.shape)
    errors = functional.smooth_l1_loss(found, wanted.nan_to_num(), beta=0.03, reduction="none")
    return (errors * wanted.isfinite()).sum() / len(found)


def _flag(logits: Tensor, values: Array) -> Tensor:
    wanted = _tensor(values)
    errors = functional.binary_cross_entropy_with_logits(logits[:, 0], wanted.nan_to_num(), reduction="none")
    return (errors * wanted.isfinite()).mean()


def _heat(logits: Tensor, points: Array, known: Array, blur: float = 0.9) -> Tensor:
    """Loss for maps that should peak at `points`, given in view sides from the middle."""
    cells = logits.shape[-1]
    spots = _tensor(np.nan_to_num(points, nan=9)) * cells + (cells - 1) / 2
    bells = torch.exp(-((torch.arange(cells) - spots[..., None]) ** 2 / (2 * blur**2)).clamp(max=30))
    wanted = (bells[:, :, 1].transpose(1, 2) @ bells[:, :, 0]).clamp(max=1)
    errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return (errors.sum((1, 2)) * _tensor(known)).mean()


class _Draw:
    """Picks examples by their weights."""

    def __init__(self, examples: Examples, count: int) -> None:
        self.examples, self.count = examples, count
        self.edges = np.cumsum(examples.records["weight"], dtype=float)

    def __call__(self, random: Random) -> tuple[list[Array], Array]:
        picks = np.searchsorted(self.edges, random.random(self.count) * self.edges[-1])
        return [self.examples.tiles[pick] for pick in picks], self.examples.records[picks]


def _views(
    random: Random, tiles: list[Array], framing: crops.Framing, matrices: Array, shifts: Array
) -> tuple[Tensor, Array]:
    views = [crops.view(tile, framing, *placing) for tile, *placing in zip(tiles, matrices, shifts, strict=True)]
    pictures, true_colour = augment.recolour(random, views)
    return torch.from_numpy(pictures), true_colour


def _moved(points: Array, matrices: Array, shifts: Array) -> Array:
    return np.asarray(points @ matrices.transpose(0, 2, 1) + shifts[:, None])


def _run(net: nn.Module, *inputs: Tensor) -> list[Tensor]:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        found = net(*inputs)
    return [part.float() for part in (found if isinstance(found, tuple) else (found,))]


def _stood_up(matrices: Array, upright: Array, askew: Array) -> Array:
    return np.asarray(augment.turns(augment.turn_to_top((matrices @ upright[..., None])[..., 0]) + askew) @ matrices)


def die_lesson(examples: Examples) -> Lesson:
    draw = _Draw(examples, BATCH["die"])

    def lesson(net: nn.Module, random: Random) -> dict[str, Tensor]:
        tiles, truth = draw(random)
        count, is_die = len(tiles), truth["kind"] != outputs.NOT_A_DIE
        # A logo stands for the 1 or the 6, and only the owner can say which.
        pips = np.where(truth["pips"] == LOGO, random.choice([0, 5], count), truth["pips"])
        has_text = np.isin(truth["kind"], [KINDS.index("double_d10"), KINDS.index("action")])
        matrices = augment.stretches(random, count, 0.06, ~has_text & (random.random(count) < 0.5))
        # From low down, only "the top face is the upper one" tells it from a side, so such views stay upright.
        lean = np.where(np.isnan(truth["lean"]), [0, -1], truth["lean"])
        upright = augment.turn_to_top((matrices @ lean[..., None])[..., 0]) + random.normal(0, 0.35, count)
        oblique = (truth["slant"] > random.uniform(38, 50, count)) | (truth["oblique"] > 0)
        matrices = augment.turns(np.where(oblique, upright, random.uniform(0, 2 * np.pi, count))) @ matrices
        shifts = augment.jitter(random, (count, 2), 0.03)
        pictures, true_colour = _views(random, tiles, crops.DIE, matrices, shifts)

        zoom = np.sqrt(np.abs(np.linalg.det(matrices)))
        lean = (matrices @ truth["lean"][..., None])[..., 0] / zoom[:, None]
        error = random.uniform(0.05, 0.35, (count, 1))
        hinted = np.isfinite(lean[:, :1]) & (
            random.random((count, 1)) < np.where(truth["digit"] >= 0, 0.75, 0.25)[:, None]
        )
        hints = np.column_stack([np.nan_to_num(lean) + random.normal(0, error, (count, 2)), np.full(count, 0.5)])
        hints *= 2 * hinted * np.vectorize(outputs.hint_weight)(error)

        values, maps, _ = _run(net, pictures, _tensor(hints))
        part = {name: values[:, where] for name, where in outputs.DIE.items()}
        mapped = np.isfinite(truth["top"][:, 0])
        inner = _moved(truth["inner"], matrices, shifts)
        return {
            "kind": 1.5 * _classify(part["kind"], truth["kind"]),
            "pips": 1.5 * _classify(part["pips"], pips),
            "digit": 0.4 * _classify(part["digit"], truth["digit"]),
            "word": 1.5 * _classify(part["word"], truth["word"]),
            "colour": 0.3 * _classify(part["colour"], np.where(true_colour, truth["colour"], -1)),
            "flags": 0.5 * _flag(part["cocked"], truth["cocked"]) + 0.1 * _flag(part["glare"], truth["glare"]),
            "center": 2 * _regress(part["center"], np.where(is_die[:, None], shifts, np.nan)),
            "span": 1.5 * _regress(part["log_span"], np.where(is_die, np.log(zoom), np.nan)),
            "inner_size": _regress(part["log_inner"], np.log(truth["inner_size"] * zoom / outputs.INNER_UNIT)),
            "lean": _regress(part["lean"], lean) + 0.7 * _regress(part["slant"], truth["slant"] / outputs.SLANT_UNIT),
            "top_map": 0.06 * _heat(maps[:, outputs.TOP_MAP], _moved(truth["top"][:, None], matrices, shifts), mapped),
            "pip_map": 0.04
            * _heat(maps[:, outputs.PIP_MAP], _moved(truth["top_pips"], matrices, shifts), mapped, 0.75),
            "inner_map": 0.12 * _heat(maps[:, outputs.INNER_MAP], inner, mapped),
        }

    return lesson


def pips_lesson(examples: Examples) -> Lesson:
    draw = _Draw(examples, BATCH["pips"])

    def lesson(net: nn.Module, random: Random) -> dict[str, Tensor]:
        tiles, truth = draw(random)
        count = len(tiles)
        matrices = augment.stretches(random, count, 0.075, random.random(count) < 0.5)
        matrices = augment.turns(random.uniform(0, 2 * np.pi, count)) @ matrices
        shifts = augment.jitter(random, (count, 2), 0.04)
        pictures, true_colour = _views(random, tiles, crops.FACE, matrices, shifts)
        values, maps, _ = _run(net, pictures)
        part = {name: values[:, where] for name, where in outputs.PIPS.items()}
        mapped = np.isfinite(truth["visible"])
        return {
            "pips": _classify(part["pips"], truth["pips"]),
            "colour": 0.15 * _classify(part["colour"], np.where(true_colour, truth["colour"], -1)),
            "visible": 0.7 * _regress(part["visible"], truth["visible"]),
            "center": 1.5 * _regress(part["center"], np.where(mapped[:, None], shifts, np.nan)),
            "pip_map": 0.04 * _heat(maps[:, 0], _moved(truth["top_pips"], matrices, shifts), mapped, 0.6),
        }

    return lesson


def numeral_lesson(examples: Examples) -> Lesson:
    draw = _Draw(examples, BATCH["numeral"])

    def lesson(net: nn.Module, random: Random) -> dict[str, Tensor]:
        tiles, truth = draw(random)
        count = len(tiles)
        matrices = augment.stretches(random, count, 0.09)
        standing = random.random(count) < 0.68
        askew = np.where(standing, random.uniform(-0.33, 0.33, count), random.uniform(0.6, 2 * np.pi - 0.6, count))
        matrices = _stood_up(matrices, truth["upright"], askew)
        shifts = augment.jitter(random, (count, 2), 0.066)  # as far as the die net misplaces an inner numeral
        values, maps, _ = _run(net, _views(random, tiles, crops.FACE, matrices, shifts)[0])
        part = {name: values[:, where] for name, where in outputs.NUMERAL.items()}
        return {
            "mark": _classify(part["mark"], np.where(standing, truth["digit"], 10)),
            "visible": 0.5 * _regress(part["visible"], truth["visible"]),
            "map": 0.03 * _heat(maps[:, 0], shifts[:, None], np.isfinite(truth["visible"]), 0.7),
        }

    return lesson


def word_lesson(examples: Examples) -> Lesson:
    draw = _Draw(examples, BATCH["word"])

    def lesson(net: nn.Module, random: Random) -> dict[str, Tensor]:
        tiles, truth = draw(random)
        count = len(tiles)
        matrices = augment.stretches(random, count, 0.055)
        standing = random.random(count) < 0.68
        # At a quarter turn, the bottom face's word may lie level.
        quarters = random.integers(1, 4, count) * np.pi / 2 + random.normal(0, 0.15, count)
        askew = np.where(random.random(count) < 0.6, quarters, random.uniform(0.5, 2 * np.pi - 0.5, count))
        askew = np.where(standing, random.uniform(-0.2, 0.2, count), askew)
        matrices = _stood_up(matrices, truth["upright"], askew)
        shifts = augment.jitter(random, (count, 2), 0.035)
        values, *_ = _run(net, _views(random, tiles, crops.WORD, matrices, shifts)[0])
        return {"mark": _classify(values, np.where(standing, truth["word"], len(WORDS)))}

    return lesson


def _wallpaper(picture: Array, matrix: Array, shift: Array) -> Array:
    """As warpAffine with BORDER_WRAP, which is many times slower."""
    seen = (np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * _FINDER_SIDE - shift) @ np.linalg.inv(matrix).T
    (left, top), (right, bottom) = np.floor(seen.min(0)).astype(int) - 1, np.ceil(seen.max(0)).astype(int) + 2
    height, width = picture.shape[:2]
    x, y = left % width, top % height
    repeated = np.tile(picture, ((y + bottom - top) // height + 1, (x + right - left) // width + 1, 1))
    placing = np.column_stack([matrix, shift + matrix @ [left - x, top - y]])
    return cv2.warpAffine(repeated, placing, (_FINDER_SIDE, _FINDER_SIDE))


def _finder_view(random: Random, picture: Array, dice: Array) -> tuple[Array, Array]:
    """A random window on the picture, which repeats like wallpaper, and the dice in it."""
    usual = np.median(dice[:, 2]) if len(dice) else 70
    zoom = min(np.exp(random.uniform(np.log(19), np.log(100))) / usual, 2.5)
    while zoom < 0.65:
        even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        dice, zoom = (dice - [0.5, 0.5, 0]) / 2, zoom * 2
    frame = np.array(picture.shape[1::-1])
    matrix = (augment.turns(random.uniform(0, 2 * np.pi, 1)) @ augment.stretches(random, 1, 0))[0] * zoom
    focus = dice[random.integers(len(dice)), :2] if len(dice) and random.random() < 0.5 else random.random(2) * frame
    shift = random.uniform(0.2, 0.8, 2) * _FINDER_SIDE - matrix @ focus
    view = _wallpaper(picture, matrix, shift)
    repeats = np.mgrid[-3:4, -3:4].reshape(2, -1, 1).transpose(1, 2, 0) * frame
    centers = (dice[:, :2] + repeats).reshape(-1, 2) @ matrix.T + shift
    moved = np.column_stack([centers, np.tile(dice[:, 2] * zoom, len(repeats))])
    return view, moved[(np.abs(centers - _FINDER_SIDE / 2) < _FINDER_SIDE / 2 + 8).all(1)]


def _finder_maps(dice: Array) -> Array:
    cells = _FINDER_SIDE // outputs.FINDER_STRIDE
    if not len(dice):
        return np.zeros((4, cells, cells))
    x, y = ((dice[:, :2] + 0.5) / outputs.FINDER_STRIDE - 0.5).T[..., None, None]
    rows, columns = np.mgrid[:cells, :cells]
    blur = np.maximum(dice[:, 2] / outputs.FINDER_STRIDE * 0.11, 0.7)[:, None, None]
    bells = np.exp(-np.minimum(((x - columns) ** 2 + (y - rows) ** 2) / (2 * blur**2), 30))
    nearest = bells.argmax(0)
    spans = np.log(dice[nearest, 2] / outputs.FINDER_SPAN)
    return np.stack([bells.max(0), x.ravel()[nearest] - columns, y.ravel()[nearest] - rows, spans])


def finder_lesson(pictures: Sequence[tuple[Array, Array]]) -> Lesson:
    """Each picture comes with its dice, as rows of x, y and span."""

    def lesson(net: nn.Module, random: Random) -> dict[str, Tensor]:
        drawn = [_finder_view(random, *pictures[pick]) for pick in random.integers(len(pictures), size=BATCH["finder"])]
        wanted = _tensor(np.stack([_finder_maps(dice) for _, dice in drawn]))
        (maps,) = _run(net, torch.from_numpy(augment.recolour(random, [view for view, _ in drawn])[0]))
        heat = wanted[:, 0]
        near = heat * (heat > 0.25)
        errors = functional.smooth_l1_loss(maps[:, 1:], wanted[:, 1:], beta=0.05, reduction="none") * near[:, None]
        return {
            "heat": 12 * functional.binary_cross_entropy_with_logits(maps[:, 0], heat),
            "offset": 0.4 * errors[:, :2].sum() / (near.sum() + 1),
            "span": 1.5 * errors[:, 2].sum() / (near.sum() + 1),
        }

    return lesson


TILE_LESSONS = {"die": die_lesson, "pips": pips_lesson, "numeral": numeral_lesson, "word": word_lesson}
