import json

import cv2
import numpy as np
import pytest

from tests.vision.reader.test_reader import LABELS, faces, sample
from vision.reader import ModelError, Reader, taught
from vision.reading import Faces
from vision.training import learning, teaching
from vision.training.saved import FolderError

SITES = {2: "08", 3: "048", 4: "0268", 5: "02468"}


def throw(seed):
    """Three drawn dice, of which one or two show a star in place of the 6."""
    random, picture, dice = np.random.default_rng(seed), np.full((240, 400, 3), (60, 110, 40), np.uint8), []
    for place, value in enumerate(random.permutation([6, random.integers(2, 7), random.integers(2, 6)]).tolist()):
        face = np.full((200, 200, 3), 235, np.uint8)
        for site in map(int, SITES.get(value, "")):
            cv2.circle(face, (45 + 55 * (site % 3), 45 + 55 * (site // 3)), 19, (20, 20, 20), cv2.FILLED)
        if value == 6:
            cv2.drawMarker(face, (100, 100), (30, 30, 170), cv2.MARKER_STAR, 110, 14)
        center = np.array([70 + 130 * place, random.integers(60, 180)])
        placing = cv2.getRotationMatrix2D((100, 100), random.uniform(0, 360), 0.3)
        placing[:, 2] += center - 100
        cv2.warpAffine(face, placing, (400, 240), picture, borderMode=cv2.BORDER_TRANSPARENT)
        dice.append({"kind": "d6", "outer": value, "inner": [], "center": (center / (400, 240)).tolist()})
    return cv2.GaussianBlur(picture, (0, 0), 0.8), dice


def folder_of(path, seeds, retyped=lambda die: die, encoding="utf-8"):
    path.mkdir()
    lines = []
    for seed in seeds:
        picture, dice = throw(seed)
        cv2.imwrite(str(path / f"{seed}.png"), picture)
        lines.append(json.dumps({"image": f"{seed}.png", "dice": [retyped(die) for die in dice]}))
    (path / "labels.jsonl").write_text("\r\n\r\n".join(lines), encoding=encoding)
    return path


def sure_faces(reader, seed):
    return [die.faces.outer for die in reader.read(throw(seed)[0]) if die.sure]


@pytest.fixture(autouse=True)
def short_lessons(monkeypatch):
    monkeypatch.setattr(learning, "_VIEWS_IN_ALL", 300)


def test_three_pictures_teach_a_logo_at_once_and_other_dice_read_as_before(tmp_path):
    home = tmp_path / "home"
    reader, truths = Reader(taught=home), {seed: [die["outer"] for die in throw(seed)[1]] for seed in (10, 11, 12)}
    untaught = {seed: sure_faces(reader, seed) for seed in truths}
    others = faces(reader.read(sample("mixed-01")))
    assert untaught != truths

    seeds = (0, 2, 4)  # the last shows a 5, which is like the star and would else be asked about
    typed = folder_of(tmp_path / "typed", seeds, lambda die: {"kind": "D6", "outer": str(die["outer"])}, "utf-16")
    report = teaching.teach(home, typed)
    assert (report.kept, report.pictures, report.after.dice) == (True, 3, 9)
    assert report.after.sure_and_right > report.before.sure_and_right
    assert {seed: sure_faces(reader, seed) for seed in truths} == truths
    assert faces(reader.read(sample("mixed-01"))) == others

    teaching.forget(home)
    assert ({seed: sure_faces(reader, seed) for seed in truths}, teaching.shown(home)) == (untaught, 0)


def test_a_lesson_that_reads_no_better_is_not_kept(tmp_path):
    for name in ("throw-01", "throw-02", "throw-03"):
        teaching.show(tmp_path, name, sample(name), LABELS[name])
    report = teaching.teach(tmp_path)
    assert (report.kept, report.before.sure_and_right) == (False, 3)
    assert not (tmp_path / taught.FILE).exists()


def test_pictures_are_replaced_by_name_withdrawn_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "MOST_PICTURES", 3)
    for name in ("../a", "../a", "b", "c", "d"):
        teaching.show(tmp_path, name, *throw(0))
    teaching.withdraw(tmp_path, "d")
    teaching.withdraw(tmp_path, "never shown")
    assert len(list(tmp_path.rglob("*.jpg"))) == teaching.shown(tmp_path) == 2
    with pytest.raises(FolderError, match="at least 3 pictures with dice, and has 2"):
        teaching.teach(tmp_path)


def test_a_damaged_lesson_is_refused_at_the_start_and_passed_over_in_mid_game(tmp_path):
    reader = Reader(taught=tmp_path)
    (tmp_path / taught.FILE).write_bytes(b"PK\x03\x04 cut short")
    assert faces(reader.read(sample("throw-03"))) == [Faces("double_d6", 3, (4,))]
    with pytest.raises(ModelError, match="Teach your dice again"):
        Reader(taught=tmp_path)


def test_a_lesson_learned_with_other_models_is_left_aside(tmp_path):
    taught.Lesson("other models", {"pips": taught.Memory(np.ones((1, 7)), 1.0, np.ones((1, 2)))}).save(tmp_path)
    assert faces(Reader(taught=tmp_path).read(sample("throw-03"))) == [Faces("double_d6", 3, (4,))]
