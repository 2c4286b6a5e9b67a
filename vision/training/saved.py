"""An owner's pictures, as `doubledice camera --save DIR` keeps them. Needs no torch."""

import itertools
import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.pictures import PictureError, open_picture
from vision.reader import Reader, closeups, crops, outputs, peaks, shells
from vision.reader.finder import Spot
from vision.reading import WORDS
from vision.training import examples, scoring
from vision.training.scoring import Truth

_D6, _D10 = range(1, 7), range(1, 11)
_FACES: dict[str, tuple[Sequence[object], range, int]] = {
    "d6": (_D6, _D6, 0),
    "double_d6": (_D6, _D6, 1),
    "double_d10": (_D10, _D10, 1),
    "triple_d6": (_D6, _D6, 3),
    "sonar": ([None], _D6, 3),
    "action": (WORDS, _D6, 1),
}


class FolderError(ValueError):
    """The folder cannot be used; the message says why."""


@dataclass(frozen=True)
class Saved:
    path: Path
    dice: list[Truth]
    confirmed: bool

    @property
    def held_out(self) -> bool:
        """One picture in four, by name, so that it stays held out as the folder grows."""
        return zlib.crc32(self.path.name.encode()) % 4 == 0


def load(folder: Path) -> tuple[list[Saved], list[str]]:
    """The usable pictures, and a note on each line that is not."""
    try:
        text = (folder / "labels.jsonl").read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise FolderError(f"Cannot read {folder / 'labels.jsonl'}: {error.strerror}.") from None
    latest, notes, miscounted = {}, [], {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            try:
                label = json.loads(line)
                confirmed = label.get("confirmed", True) is True
                # Dice left lying follow the thrown ones. Nobody checked them, and they recur in other pictures.
                thrown = [{"outer": None, "inner": []} | die for die in label["dice"][: label.get("thrown")]]
                dice = [die for die in thrown if _is_usable(die) and (confirmed or die.get("sure", True))]
                latest[label["image"]] = Saved(folder / label["image"], dice, confirmed)
                miscounted[label["image"]] = "corrected" in label
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                notes.append(f"Skipped line {number}: it is not a picture's label.")
    if count := sum(miscounted.values()):
        notes.append(
            f"{count} of {len(latest)} throws were voided or had dice missed or invented. No score counts them."
        )
    usable = []
    for saved in (saved for saved in latest.values() if saved.dice):
        try:
            open_picture(saved.path)
            usable.append(saved)
        except PictureError as error:
            notes.append(f"Skipped {saved.path.name}: {error}")
    if not usable:
        raise FolderError(f"{folder} holds no picture with a sure or confirmed die. Save some with `camera --save`.")
    return usable, notes


def _is_usable(die: Truth) -> bool:
    """A die that was typed in has no place in the picture, and teaches nothing."""
    if die["kind"] not in _FACES or not die.get("center") or not die.get("size"):
        return False
    outers, inners, count = _FACES[die["kind"]]
    x, y = die["center"]
    is_placed = 0 <= x <= 1 and 0 <= y <= 1 and 0 < die["size"] < 1e5
    return (
        is_placed and die["outer"] in outers and len(die["inner"]) == count and all(n in inners for n in die["inner"])
    )


def measure(reader: Reader, pictures: Sequence[Saved]) -> list[scoring.Outcome]:
    """Other dice in a picture are ignored: a label holds only those that were thrown."""
    outcomes = []
    for saved in pictures:
        picture = open_picture(saved.path)
        outcomes += [each for each in scoring.match(saved.dice, reader.read(picture), picture.shape) if each.truth]
    return outcomes


def summary(outcomes: Sequence[scoring.Outcome]) -> str:
    return (
        f"right {scoring.share(each.right for each in outcomes)}, "
        f"right without asking {scoring.share(each.right and each.sure for each in outcomes)}, "
        f"sure and wrong {scoring.share(each.sure and not each.right for each in outcomes)}"
    )


def lessons_in(reader: Reader, saved: Saved) -> Iterator[tuple[str, Array, Array]]:
    """Net, tile and record. The labels give the values; the present models say where each face lies."""
    picture, networks = open_picture(saved.path), reader.networks
    for die in saved.dice:
        kind, size = die["kind"], die["size"]
        spot = Spot(np.array(die["center"]) * picture.shape[1::-1] - 0.5, size * crops.span_per_size(kind), 1)
        shell = shells.study(networks, [picture], shells.glance(networks, [picture], spot), views=8)
        outer = examples.record(**examples.outer_classes(kind, die["outer"]), slant=shell.slant)
        yield "die", crops.cut(picture, spot.center, spot.span, crops.DIE), outer

        top, inside = (shell.peaks(which, 1, 0)[0][0] for which in (outputs.TOP_MAP, outputs.INNER_MAP))
        if kind == "double_d10":
            yield _mark(reader, "numeral", picture, top, size, die["outer"] % 10)
            yield _mark(reader, "numeral", picture, inside, shell.inner_size, die["inner"][0] % 10)
        elif die["inner"]:
            if kind == "action":
                yield _mark(reader, "word", picture, closeups.word_place(shell, size), size, WORDS.index(die["outer"]))
            faces = (
                closeups.three_d6(networks, [picture], shell)
                if len(die["inner"]) == 3
                else [closeups.inner_d6(networks, [picture], shell)]
            )
            for face, value in zip(faces, _likeliest_order(die["inner"], faces), strict=True):
                tile = crops.cut(picture, face.center, shell.inner_size * crops.INNER_D6_SIDE, crops.FACE)
                yield "pips", tile, examples.record(pips=value - 1)


def _likeliest_order(values: Sequence[int], faces: Sequence[closeups.CloseUp]) -> Sequence[int]:
    def odds(order: Sequence[int]) -> float:
        return math.prod(float(face.odds[value - 1]) for face, value in zip(faces, order, strict=True))

    return max(itertools.permutations(values), key=odds)


def _mark(reader: Reader, net: str, picture: Array, place: Array, size: float, mark: int) -> tuple[str, Array, Array]:
    tile, values = closeups.turned_every_way(reader.networks, net, [picture], place, size)
    logits = values[:, (outputs.WORD if net == "word" else outputs.NUMERAL)["mark"]]
    standing, steps = logits[:, mark] - logits[:, -1], np.arange(len(logits))
    near = np.cos((steps - standing.argmax()) * math.tau / len(steps)) > 0.8
    turn = float(np.angle(peaks.softmax(standing[near] / 2) @ np.exp(1j * steps[near] * math.tau / len(steps))))
    known = {"word" if net == "word" else "digit": mark}
    return net, tile, examples.record(**known, upright=crops.turning(-turn) @ [0, -1])
