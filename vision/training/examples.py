"""Tiles and their labels, for the nets that look at one die."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.reader import crops, finder, outputs
from vision.reader.networks import Networks
from vision.reading import COLOURS, KINDS, WORDS
from vision.training.generator import marks
from vision.training.generator.chance import Chance
from vision.training.generator.dice import OTHER
from vision.training.generator.scene import Label, TopFace

# Places and lengths are in view sides from the tile's middle. An unknown class is -1, an unknown number NaN.
_CLASSES = ("kind", "pips", "digit", "word", "colour")
_NUMBERS = ("cocked", "glare", "slant", "oblique", "inner_size", "visible", "weight")
RECORD = np.dtype(
    [(name, "i8") for name in _CLASSES]
    + [(name, "f4") for name in _NUMBERS]
    + [(name, "f4", 2) for name in ("lean", "upright", "top")]
    + [("top_pips", "f4", (6, 2)), ("inner", "f4", (3, 2))]
)
_UNDER_THE_MIDDLE = 0.08
"""In spans. An inner die this near the top face's middle passes for a pip, so such dice are drawn more often."""
LOGO = -2
"""In place of a class of pips."""
_DIE_WEIGHTS = dict.fromkeys((*KINDS, OTHER), 1.0) | {"double_d6": 1.15, "triple_d6": 1.4, "action": 1.2}


@dataclass(frozen=True)
class Examples:
    tiles: Sequence[Array] | Array
    records: Array

    @staticmethod
    def of(pairs: Iterable[tuple[Array, Array]]) -> "Examples":
        listed = list(pairs)
        return Examples([tile for tile, _ in listed], np.array([record for _, record in listed], RECORD))

    @staticmethod
    def joined(parts: Sequence["Examples"]) -> "Examples":
        return Examples([tile for part in parts for tile in part.tiles], np.concatenate([p.records for p in parts]))


def record(**known: object) -> Array:
    made = np.zeros((), RECORD)
    for name in RECORD.names or ():
        made[name] = -1 if name in _CLASSES else 1 if name == "weight" else np.nan
    for name, value in known.items():
        made[name] = value
    return made


def outer_classes(kind: str, outer: int | str | None) -> dict[str, int]:
    classes = {"kind": outputs.OTHER_DIE if kind == OTHER else KINDS.index(kind)}
    if isinstance(outer, str):
        classes["word"] = WORDS.index(outer)
    elif outer is not None:
        classes |= {"digit": outer % 10} if kind == "double_d10" else {"pips": outer - 1}
    return classes


def span_of(label: Label) -> float:
    return label.outer.size * crops.span_per_size(label.kind)


def _padded(points: Array, rows: int) -> Array:
    return np.vstack([points.reshape(-1, 2), np.full((rows - len(points), 2), np.nan)])


def _dice(picture: Array, labels: Sequence[Label]) -> Iterator[tuple[Array, Array]]:
    for label in labels:
        if label.outer.visible < 0.55:
            continue
        span, colour = span_of(label), COLOURS.index(label.outer.colour)
        inner = np.array([(face.center - label.center) / span for face in label.inner])
        made = record(
            **outer_classes(label.kind, label.outer.value) | ({"pips": LOGO} if label.outer.is_logo else {}),
            colour=colour,
            cocked=label.cocked,
            glare=label.glare > 0.3,
            slant=label.slant,
            lean=label.lean,
            inner_size=label.inner[0].size / span if label.inner else np.nan,
            top=(label.outer.center - label.center) / span,
            top_pips=_padded((label.outer.pips - label.center) / span, 6),
            inner=_padded(inner, 3),
            weight=_DIE_WEIGHTS[label.kind] * (0.4 if label.inner and label.slant > 45 else 1),
        )
        if label.kind == "double_d6" and np.linalg.norm(made["inner"][0] - made["top"]) < _UNDER_THE_MIDDLE:
            made["weight"] *= 2.5
        yield crops.cut(picture, label.center, span, crops.DIE), made


def no_die(picture: Array, dice: Array, chance: Chance, tries: int) -> Iterator[tuple[Array, Array]]:
    """The busiest of a few places that are clear of `dice` (rows of x, y, span)."""
    height, width = picture.shape[:2]
    usual = float(np.median(dice[:, 2])) if len(dice) else width / 5
    best: tuple[float, Array, float] | None = None
    for _ in range(tries):
        place, span = chance.numpy.random(2) * [width, height], usual * chance.ratio(0.4, 1.4)
        if (np.linalg.norm(dice[:, :2] - place, axis=1) > 0.42 * np.maximum(dice[:, 2], span)).all():
            left, top = np.maximum(place - span / 6, 0).astype(int)
            middle = picture[top : top + int(span / 3) + 1 : 3, left : left + int(span / 3) + 1 : 3]
            busy = float(middle.std((0, 1)).sum()) * chance.between(0.3, 1)
            if best is None or busy > best[0]:
                best = busy, place, span
    if best is not None:
        yield crops.cut(picture, best[1], best[2], crops.DIE), record(kind=outputs.NOT_A_DIE, weight=0.7)


def decoys(
    networks: Networks, picture: Array, dice: Array, inner: Sequence[Array], chance: Chance, most: int = 2
) -> Iterator[tuple[Array, Array]]:
    """Places that fool the finder: pawns, coins, print, a lone pip. `inner` are the middles of inner dice."""
    fooled = []
    for spot in finder.find(networks, picture):
        gaps = np.linalg.norm(dice[:, :2] - spot.center, axis=1)
        is_die = (gaps < 0.4 * np.maximum(dice[:, 2], np.minimum(spot.span, 1.5 * dice[:, 2]))) & (
            spot.span > 0.4 * dice[:, 2]
        )
        if not is_die.any() and all(np.linalg.norm(middle - spot.center) > 0.5 * spot.span for middle in inner):
            fooled.append(spot)
    for spot in fooled[:most] + chance.shuffled(fooled[most:])[:1]:
        yield crops.cut(picture, spot.center, spot.span, crops.DIE), record(kind=outputs.NOT_A_DIE, weight=0.8)


def too_wide(picture: Array, dice: Array, chance: Chance) -> Iterator[tuple[Array, Array]]:
    """Views far wider than their die, which might else pass for the inner die of an unseen shell."""
    for *center, size in dice[:2]:
        span = size * chance.ratio(1.9, 3.4)
        place = center + chance.numpy.normal(0, 0.09, 2) * span
        if not ((np.linalg.norm(dice[:, :2] - place, axis=1) < 0.3 * span) & (dice[:, 2] > 0.56 * span)).any():
            yield crops.cut(picture, place, span, crops.DIE), record(kind=outputs.NOT_A_DIE, weight=0.6)


def places(labels: Sequence[Label]) -> Array:
    return np.array([[*label.center, span_of(label)] for label in labels]).reshape(-1, 3)


def _pip_face(picture: Array, face: TopFace, label: Label) -> tuple[Array, Array]:
    side = face.size * crops.INNER_D6_SIDE
    colour = (*outputs.INNER_COLOURS, face.colour).index(face.colour)
    made = record(
        pips=int(face.value or 0) - 1,
        colour=colour if label.outer.colour == "clear" else -1,
        visible=face.visible,
        top_pips=_padded((face.pips - face.center) / side, 6),
        weight=(1.6 if label.kind == "double_d6" else 1) * (1.5 if 0.2 < face.visible < 0.75 else 1),
    )
    return crops.cut(picture, face.center, side, crops.FACE), made


def _numeral(picture: Array, face: TopFace, weight: float) -> tuple[Array, Array]:
    made = record(digit=int(face.value or 0) % 10, visible=face.visible, upright=face.upright, weight=weight)
    return crops.cut(picture, face.center, face.size * crops.NUMERAL_SIDE, crops.FACE), made


def _word(picture: Array, face: TopFace) -> tuple[Array, Array]:
    made = record(word=WORDS.index(str(face.value)), upright=face.upright)
    return crops.cut(picture, face.center, face.size * crops.WORD_SIDE, crops.WORD), made


def _inner_numeral_weight(label: Label) -> float:
    """Small or covered numerals teach the net to doubt, but little else."""
    inner = label.inner[0]
    is_covered = np.linalg.norm(inner.center - label.outer.center) < 0.12 * label.outer.size or inner.visible < 0.8
    return float(np.clip((inner.size - 35) / 35, 0.08, 1)) * (0.35 if is_covered else 1)


def from_scene(net: str, picture: Array, labels: Sequence[Label], chance: Chance) -> Iterator[tuple[Array, Array]]:
    if net == "die":
        yield from _dice(picture, labels)
        yield from no_die(picture, places(labels), chance, tries=14)
        return
    for label in labels:
        if label.outer.visible < 0.55 or label.slant > 52:
            continue
        if net == "pips" and label.kind != "double_d10":
            yield from (_pip_face(picture, face, label) for face in label.inner)
        elif net == "word" and label.kind == "action":
            yield _word(picture, label.outer)
        elif net == "numeral" and label.kind == "double_d10":
            yield _numeral(picture, label.outer, 0.3)
            yield _numeral(picture, label.inner[0], _inner_numeral_weight(label))


def from_marks(chance: Chance, texture: Array) -> Iterator[tuple[str, Array, Array]]:
    """Net, tile and record, from close-ups of a few dice on one surface."""
    for inner in (True, True, True, True, False):
        for picture, face in marks.numerals(chance, texture, inner=inner):
            yield (
                "numeral",
                *_numeral(picture, face, float(np.clip(face.visible * 2.5 - 0.5, 0.1, 1)) if inner else 0.7),
            )
    for _ in range(2):
        for number, (picture, label) in enumerate(marks.words(chance, texture)):
            yield "word", *_word(picture, label.outer)
            (inside,) = label.inner
            if number % 2 and min(*inside.center, *(len(picture) - inside.center)) > 0.8 * inside.size:
                yield "pips", *_pip_face(picture, inside, label)
