"""Teaches the reader an owner's dice, in under a minute and with no torch.

A home folder holds the pictures that it has been shown, each beside its label, and the lesson learned from them all.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import vision
from vision.arrays import Array
from vision.pictures import PictureError, jpeg, open_picture, shrunk
from vision.reader import Reader, taught
from vision.training import learning, locating, saved
from vision.training.saved import FolderError
from vision.training.scoring import Outcome, Truth
from vision.writing import replacing

LEAST_PICTURES = 3
MOST_PICTURES = 250
_LONGEST_SIDE = 1600
_FOLDS = 4
_MOST_TESTED = 60
_COST_OF_A_SILENT_ERROR = 5
"""In questions: it takes that much longer to notice and mend."""
_MOST_NOTES = 10
_LABELS = "pictures/[!.]*.json"
_STAMP = "learnt-from"
"""The file that holds a digest of the nets, the labels and the lesson, as they were when it last learned."""
_SAMPLES = Path(vision.__file__).parent / "samples"


@dataclass(frozen=True)
class Score:
    dice: int
    right: int
    sure_and_right: int
    sure_and_wrong: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        return cls(
            dice=sum(each.truth is not None for each in outcomes),
            right=sum(each.right for each in outcomes),
            sure_and_right=sum(each.sure and each.right for each in outcomes),
            sure_and_wrong=sum(each.sure and not each.right for each in outcomes),
        )


@dataclass(frozen=True)
class Report:
    pictures: int
    before: Score
    """Of the untaught reader."""
    after: Score
    """On the same pictures, each read with a lesson that was learned without it."""
    kept: bool
    notes: list[str]


def name_of(file: bytes) -> str:
    """By its content, so that a picture which is shown again is not both learned from and tested on."""
    return hashlib.sha256(file).hexdigest()


def show(home: Path, name: str, picture: Array, dice: Sequence[Truth], no_dice: Iterable[Sequence[float]] = ()) -> None:
    """Keeps a picture whose `dice` a person confirmed, and the places where they said that there is none."""
    path, small = _picture_path(home, name), shrunk(picture, _LONGEST_SIDE)
    placed = [{key: die.get(key) for key in ("kind", "outer", "inner", "center")} for die in dice]
    label = {"image": path.name, "dice": placed, "no_dice": list(no_dice)}
    path.parent.mkdir(parents=True, exist_ok=True)
    for each, data in ((path, jpeg(small, 92)), (path.with_suffix(".json"), json.dumps(label).encode())):
        with replacing(each) as file:
            file.write(data)
    for old in list(_labels(home))[:-MOST_PICTURES]:
        _remove(old)


def withdraw(home: Path, name: str) -> None:
    _remove(_picture_path(home, name))


def shown(home: Path) -> int:
    return len(list(home.glob(_LABELS)))


def is_behind(home: Path, nets: str) -> bool:
    """Whether learning could end otherwise than it last did, with the nets of that fingerprint."""
    with suppress(OSError):
        return (home / _STAMP).read_bytes() != _stamp(home, nets, _labels(home))
    return True


def forget(home: Path) -> None:
    for name in (taught.FILE, _STAMP):
        (home / name).unlink(missing_ok=True)
    shutil.rmtree(home / "pictures", ignore_errors=True)


def teach(home: Path, folder: Path | None = None, models: Path | None = None) -> Report:
    """Takes in the pictures of `folder`, learns from all that `home` holds, and keeps the lesson if it reads better."""
    notes = _take_in(home, folder) if folder else []
    while True:
        labels = _labels(home)
        try:
            return _learn(home, Reader(models), labels, list(notes))
        except PictureError as error:
            if labels.keys() <= _labels(home).keys():  # else one was withdrawn meanwhile, so it starts again
                raise FolderError(f"A picture in {home} cannot be read: {error}") from None


def _learn(home: Path, reader: Reader, labels: dict[Path, bytes], notes: list[str]) -> Report:
    located = locating.locate(reader.networks, saved.parse(home / "pictures", labels.values())[0])
    if len(located) < LEAST_PICTURES:
        lack = f"Teaching needs at least {LEAST_PICTURES} pictures with dice, and has {len(located)}."
        raise FolderError(" ".join([lack, *notes]))
    if lost := sum("size" not in die for picture in located for die in picture.dice):
        notes.append(f"{lost} of the labelled dice could not be found in their pictures. Giving their centres helps.")

    # Our own sample dice go along, so that the lesson does not make all dice the owner's.
    samples = [replace(each, is_owners=False) for each in saved.load(_SAMPLES)[0]]
    studies = learning.study(reader, [*located, *samples])
    untaught, before, after = reader.networks, list[Outcome](), list[Outcome]()
    tested = range(0, len(located), -(-len(located) // _MOST_TESTED))
    for fold in range(min(_FOLDS, len(tested))):
        left_out = {*range(tested.step * fold, len(located), tested.step * _FOLDS)}
        lesson = learning.learn(untaught, [each for number, each in enumerate(studies) if number not in left_out])
        for outcomes, reader.networks in ((before, untaught), (after, untaught.taught(lesson))):
            outcomes += saved.measure(reader, [located[number] for number in sorted(left_out)])
    better = learning.learn(untaught, studies) if _worth(after) > _worth(before) else None
    if not any(path.exists() for path in labels):
        raise FolderError("It was told to forget while it learned.")
    if better:
        better.save(home)
    else:  # An earlier lesson may rest on a picture that has since been withdrawn.
        (home / taught.FILE).unlink(missing_ok=True)
    (home / _STAMP).write_bytes(_stamp(home, untaught.fingerprint, labels))
    return Report(len(located), Score.of(before), Score.of(after), better is not None, notes)


def _stamp(home: Path, nets: str, labels: dict[Path, bytes]) -> bytes:
    lesson = (home / taught.FILE).read_bytes() if (home / taught.FILE).exists() else b""
    return hashlib.sha256(b"".join([nets.encode(), *sorted(labels.values()), lesson])).hexdigest().encode()


def _worth(outcomes: Sequence[Outcome]) -> int:
    score, phantoms = Score.of(outcomes), sum(each.truth is None for each in outcomes)
    return score.right + score.sure_and_right - _COST_OF_A_SILENT_ERROR * score.sure_and_wrong - phantoms


def _take_in(home: Path, folder: Path) -> list[str]:
    pictures, notes = saved.load(folder, placed=False)
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"There are {len(notes) - _MOST_NOTES + 1} more such notes."]
    if len(pictures) > MOST_PICTURES:
        notes.append(f"{MOST_PICTURES} of the {len(pictures)} pictures are used, evenly spread: more add nothing.")
        pictures = [pictures[number * len(pictures) // MOST_PICTURES] for number in range(MOST_PICTURES)]
    named = {name_of(each.path.read_bytes()): each for each in pictures}
    if copies := len(pictures) - len(named):
        notes.append(f"{copies} of the pictures are copies of others. The last label of each counts.")
    for name, each in named.items():
        show(home, name, open_picture(each.path), each.dice, each.no_dice)
    return notes


def _picture_path(home: Path, name: str) -> Path:
    return home / "pictures" / f"{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:24]}.jpg"


def _labels(home: Path) -> dict[Path, bytes]:
    """Oldest first."""
    labels = []
    for path in home.glob(_LABELS):
        with suppress(FileNotFoundError):  # it may be withdrawn at any moment
            labels.append((path.stat().st_mtime_ns, path, path.read_bytes()))
    return {path: label for _, path, label in sorted(labels)}


def _remove(path: Path) -> None:
    for suffix in (".json", ".jpg"):
        path.with_suffix(suffix).unlink(missing_ok=True)
