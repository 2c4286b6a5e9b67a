"""An owner's pictures, as `doubledice camera --save DIR` keeps them. Needs no torch."""

import itertools
import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from vision.arrays import Array
from vision.pictures import PictureError, open_picture
from vision.reader import Reader, closeups, crops, outputs, peaks, shells
from vision.reader.finder import Spot
from vision.reading import WORDS, Reading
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
    no_dice: Sequence[Sequence[float]] = ()
    """Places where a person said that there is no die."""
    decoys: Sequence[Spot] = ()
    """Views that hold no die, once the dice have been located."""
    is_owners: bool = True

    @property
    def held_out(self) -> bool:
        """One picture in four, by name, so that it stays held out as the folder grows."""
        return zlib.crc32(self.path.name.encode()) % 4 == 0


def load(folder: Path, *, placed: bool = True) -> tuple[list[Saved], list[str]]:
    """The usable pictures, and a note on each line that is not. `placed`: a die needs a `center` and a `size`."""
    file = folder if folder.suffix.lower() == ".jsonl" else folder / "labels.jsonl"
    try:
        data = file.read_bytes()
    except OSError as error:
        raise FolderError(f"Cannot read {file}: {error.strerror}.") from None
    listed, notes = parse(file.parent, _lines(data.decode(json.detect_encoding(data), errors="replace")))
    usable = []
    for saved in listed:
        dice = [die for die in saved.dice if not placed or {"center", "size"} <= die.keys()]
        if dice or (saved.no_dice and not placed):
            try:
                open_picture(saved.path)
                usable.append(replace(saved, dice=dice))
            except PictureError as error:
                notes.append(f"Skipped {saved.path.name}: {error}")
    if not usable:
        cause = notes[0] if notes else "Save some with `camera --save`."
        raise FolderError(f"{folder} holds no picture with a sure or confirmed die. {cause}")
    return usable, notes


def _lines(text: str) -> list[str]:
    """A JSON array serves as well, whole or as its lines with their commas."""
    with suppress(ValueError, RecursionError):
        if isinstance(labels := json.loads(text), list):
            return [json.dumps(label) for label in labels]
    return [line.rstrip(", \t") for line in re.split(r"\r\n?|\n", text)]


def parse(folder: Path, lines: Iterable[str | bytes]) -> tuple[list[Saved], list[str]]:
    """The last label of each picture, and notes on what was left out."""
    latest, notes, miscounted = {}, [], {}
    for number, line in enumerate(lines, 1):
        try:
            if not line.strip():
                continue
            label = json.loads(line)
            confirmed = label.get("confirmed", True) is True
            # Dice left lying follow the thrown ones. Nobody checked them, and they recur in other pictures.
            thrown = [_tidied(die) for die in label["dice"][: label.get("thrown")]]
            if (unread := next((die for die in thrown if not _is_readable(die)), None)) is not None:
                faces = json.dumps({key: unread[key] for key in ("kind", "outer", "inner")})
                notes.append(f"Line {number}: {faces:.80} is no die that the camera reads, and is left out.")
            dice = [die for die in thrown if _is_readable(die) and (confirmed or die.get("sure", True))]
            no_dice = list(filter(None, map(_place, label.get("no_dice") or ())))
            path = folder / PureWindowsPath(label["image"]).as_posix()
            latest[path], miscounted[path] = Saved(path, dice, confirmed, no_dice), "corrected" in label
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            notes.append(f'Skipped line {number}: it is not a JSON object with an "image" and its "dice".')
    if count := sum(miscounted.values()):
        notes.append(f"{count} of {len(latest)} throws were voided or had dice missed or invented, and do not count.")
    return list(latest.values()), notes


def _tidied(die: Truth) -> Truth:
    """As the reader would write it, however a person did."""

    def face(value: object) -> object:
        text = str(value).strip().upper().removesuffix(".0")
        return None if text in ("NONE", "DOT") else int(text) or 10 if text.isdecimal() else text

    inner = [] if die.get("inner") in (None, "") else die["inner"]
    kind = str(die.get("kind") or ("d6" if inner == [] else "double_d6"))
    tidied = {
        "kind": re.sub("[ -]", "_", kind.strip().lower()),
        "outer": face(die.get("outer")),
        "inner": [face(value) for value in (inner if isinstance(inner, list) else [inner])],
        "sure": die.get("sure", True),
    }
    if center := _place(die.get("center")):
        tidied["center"] = center
        if isinstance(die.get("size"), int | float) and 0 < die["size"] < 1e5:
            tidied["size"] = die["size"]
    return tidied


def _place(center: Any) -> list[float] | None:
    with suppress(TypeError, ValueError, OverflowError):
        x, y = map(float, center)
        if 0 <= x <= 1 and 0 <= y <= 1:
            return [x, y]
    return None


def _is_readable(die: Truth) -> bool:
    outers, inners, count = _FACES.get(die["kind"], ((), _D6, 0))
    return die["outer"] in outers and len(die["inner"]) == count and all(n in inners for n in die["inner"])


def measure(reader: Reader, pictures: Sequence[Saved]) -> list[scoring.Outcome]:
    """Other dice in a picture are ignored, unless a person denied them: a label holds only those that were thrown."""
    outcomes = []
    for saved in pictures:
        picture = open_picture(saved.path)
        placed = [die for die in saved.dice if "size" in die]
        outcomes += [scoring.Outcome(die, None) for die in saved.dice if "size" not in die]
        for each in scoring.match(placed, reader.read(picture), picture.shape):
            if each.truth or (each.reading and _is_denied(each.reading, saved, picture.shape)):
                outcomes.append(each)
    return outcomes


def _is_denied(reading: Reading, saved: Saved, shape: Sequence[int]) -> bool:
    return bool(scoring.pair([{"center": reading.center, "size": reading.size}], saved.no_dice, shape))


def summary(outcomes: Sequence[scoring.Outcome]) -> str:
    return (
        f"right {scoring.share(each.right for each in outcomes)}, "
        f"right without asking {scoring.share(each.right and each.sure for each in outcomes)}, "
        f"sure and wrong {scoring.share(each.sure and not each.right for each in outcomes)}"
    )


def lessons_in(reader: Reader, saved: Saved, views: int = 8) -> Iterator[tuple[str, Array, Array]]:
    """Net, tile and record. The labels give the values; the present models say where each face lies."""
    picture, networks = open_picture(saved.path), reader.networks
    for die in saved.dice:
        kind, size = die["kind"], die["size"]
        spot = Spot(np.array(die["center"]) * picture.shape[1::-1] - 0.5, size * crops.span_per_size(kind), 1)
        shell = shells.study(networks, [picture], shells.glance(networks, [picture], spot), views)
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
