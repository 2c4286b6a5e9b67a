import json
import shutil

import numpy as np
import pytest

from tests.vision.reader.test_reader import LABELS, SAMPLES
from vision.reader import Reader, crops, peaks
from vision.reading import Faces, Reading
from vision.training import augment, calibrate, saved, scoring
from vision.training.__main__ import main


@pytest.fixture
def album(tmp_path):
    def write(*lines):
        for name in LABELS:
            shutil.copy(SAMPLES / f"{name}.jpg", tmp_path)
        text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / "labels.jsonl").write_text(text, encoding="utf-8-sig")
        return tmp_path

    return write


def line(name, confirmed=True, **changes):
    return {"image": f"{name}.jpg", "dice": [die | changes for die in LABELS[name]], "confirmed": confirmed}


def test_measure_scores_the_latest_label_of_each_picture(album, capsys):
    folder = album(line("throw-01"), line("throw-02"), "", line("throw-01", inner=[6]), line("throw-03", False))
    main(["measure", str(folder)])
    _, confirmed, unconfirmed = capsys.readouterr().out.splitlines()
    assert "right 50.0% (1/2" in confirmed
    assert "sure and wrong 50.0% (1/2" in confirmed
    assert "right 100.0% (1/1" in unconfirmed


def test_lines_that_teach_nothing_are_left_out(album):
    folder = album(
        line("throw-01"),
        line("throw-02", confirmed=False, sure=False),
        line("throw-03", center=None),
        line("throw-04", outer=9),
        line("throw-05") | {"image": "gone.jpg"},
        '{"image": "throw-06.jpg", "di',
    )
    pictures, notes = saved.load(folder)
    assert [each.path.name for each in pictures] == ["throw-01.jpg"]
    assert ['"outer": 9' in notes[0], "line 6" in notes[1], "gone.jpg" in notes[2]] == [True, True, True]


def test_an_unusable_folder_is_refused_plainly(album, tmp_path):
    with pytest.raises(SystemExit, match="Cannot read"):
        main(["measure", str(tmp_path / "nowhere")])
    with pytest.raises(SystemExit, match="too few"):
        main(["tune", str(album(line("throw-01")))])


def test_every_face_of_a_saved_die_becomes_an_example(album):
    pictures, _ = saved.load(album(line("mixed-02")))
    found = [
        (net, *(int(record[name]) for name in ("pips", "digit", "word")))
        for net, _, record in saved.lessons_in(Reader(), pictures[0])
    ]
    assert found == [
        *[("die", -1, -1, 3), ("word", -1, -1, 3), ("pips", 3, -1, -1)],
        *[("die", -1, 7, -1), ("numeral", -1, 7, -1), ("numeral", -1, 3, -1)],
        *[("die", 0, -1, -1), ("pips", 4, -1, -1)],
    ]


def test_scoring_tells_misses_phantoms_and_misreadings():
    def reading(x, inner):
        return Reading(Faces("double_d6", 3, (inner,)), "red", (x, 0.5), 50, 0.99, True)

    dice = [{"kind": "double_d6", "outer": 3, "inner": [4], "center": [x, 0.5], "size": 50} for x in (0.1, 0.3, 0.5)]
    outcomes = scoring.match(dice, [reading(0.9, 4), reading(0.31, 5), reading(0.1, 4)], (500, 1000))
    seen = [(each.right, each.outer_right, each.sure) for each in outcomes]
    assert seen == [(True, True, True), (False, True, True), (False, False, False), (False, False, True)]
    assert scoring.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    true = random.normal(1.5, 1.5, 5000)
    steep = random.random(5000) < 0.3
    right = random.random(5000) < peaks.sigmoid(true - steep)
    weights = calibrate.fit(np.column_stack([2 * true, np.ones(5000), steep]), right, (1, 0, 0))
    assert weights == pytest.approx((0.5, 0, -1), abs=0.15)


@pytest.mark.parametrize("side", [40, 96, 700])
def test_labels_move_with_the_pixels(side):
    center, offset, shift = np.array([500.3, 480.6]), np.array([0.2, -0.1]), np.array([0.03, 0.05])
    distances = np.linalg.norm(np.mgrid[:1000, :1000][::-1].transpose(1, 2, 0) - center - offset * side, axis=2)
    picture = np.dstack([255 * np.exp(-((distances / side / 0.04) ** 2))] * 3).astype(np.uint8)
    (matrix,) = augment.turns(np.array([2.0])) @ augment.stretches(np.random.default_rng(1), 1, 0.1, mirrored=True)
    view = crops.view(crops.cut(picture, center, side, crops.DIE), crops.DIE, matrix, shift)
    ((place, _),) = peaks.peaks(view[..., 0], 1, 0)
    assert place == pytest.approx(matrix @ offset + shift, abs=0.008)
