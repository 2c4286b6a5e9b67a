import json
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ROOT
from vision.reader import ModelError, Reader, crops
from vision.reader.hints import Arrival, Hints
from vision.reader.networks import SHIPPED
from vision.reading import BEARINGS, KINDS, MIN_DIE_PIXELS, Faces
from vision.training.scoring import agrees, json_lines, match

SAMPLES = ROOT / "vision/samples"
LABELS = {label["image"].removesuffix(".jpg"): label["dice"] for label in json_lines(SAMPLES / "labels.jsonl")}
HURRICANE = Faces("double_d6", 3, (4,))


@pytest.fixture(scope="module")
def reader():
    return Reader(SHIPPED)


def sample(name):
    return cv2.imread(str(SAMPLES / f"{name}.jpg"))


def close_up(name, half):
    x, y = (np.array(LABELS[name][0]["center"]) * (960, 720)).astype(int)
    return sample(name)[y - half : y + half, x - half : x + half]


def faces(readings):
    return [reading.faces for reading in readings]


@pytest.mark.parametrize(("number", "values"), list(enumerate(["52", "26", "34", "63", "44", "15", "22", "61"], 1)))
def test_the_demo_throws_are_read_right_and_sure(reader, number, values):
    (die,) = reader.read(sample(f"throw-0{number}"))
    (truth,) = LABELS[f"throw-0{number}"]
    assert die.faces == Faces("double_d6", int(values[0]), (int(values[1]),))
    assert (die.sure, die.doubt, die.colour) == (True, None, "red")
    assert die.center == pytest.approx(truth["center"], abs=0.015)
    assert die.size == pytest.approx(truth["size"], rel=0.12)
    assert len(set(die.runners_up) - {die.faces}) == 3


@pytest.mark.parametrize("name", ["mixed-01", "mixed-02", "mixed-03"])
def test_kinds_mixed_in_one_picture(reader, name):
    for outcome in match(LABELS[name], reader.read(sample(name)), (720, 960)):
        die, truth = outcome.reading, outcome.truth
        assert (die.faces.kind, die.colour) == (truth["kind"], truth["colour"])
        assert outcome.right or (not die.sure and agrees(die.runners_up[0], truth)), outcome
        assert list(die.faces.inner) == truth["inner"], "three dice come as red, white, blue"


@pytest.mark.parametrize("north", [0, 90, -135])
def test_sonar_bearings_follow_north(reader, north):
    (sonar,) = [die for die in reader.read(sample("mixed-03"), north=north) if die.faces.kind == "sonar"]
    turned = [BEARINGS[(BEARINGS.index(bearing) - north // 45) % 8] for bearing in LABELS["mixed-03"][0]["bearings"]]
    assert list(sonar.faces.bearings) == turned


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: np.rot90(picture),
        lambda picture: cv2.resize(picture, (4000, 3000)),
        lambda picture: cv2.resize(picture, (1280, 720)),
        lambda picture: cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
        lambda picture: picture // 3,
        lambda picture: cv2.copyMakeBorder(picture, 900, 1400, 2000, 1000, cv2.BORDER_REPLICATE),
        lambda picture: cv2.copyMakeBorder(picture, 0, 0, 160, 160, cv2.BORDER_REPLICATE),
        lambda _: close_up("throw-03", 95),
    ],
    ids=[
        "turned",
        "12 megapixels",
        "stretched",
        "grey",
        "dim",
        "far away",
        "whole tray in view",
        "filling the picture",
    ],
)
def test_the_same_die_in_another_picture(reader, change):
    assert faces(reader.read(change(sample("throw-03")))) == [HURRICANE]


def test_twenty_dice(reader):
    picture = np.tile(close_up("throw-03", 100), (4, 5, 1))
    assert faces(reader.read(picture)) == [HURRICANE] * 20


def test_an_empty_tray_has_no_dice(reader):
    assert reader.read(sample("empty")) == []


@settings(max_examples=25, deadline=None)
@given(st.sampled_from([1, 2, 7, 33, 500]), st.sampled_from([1, 3, 64, 3000]), st.integers(0, 255), st.booleans())
def test_blank_or_noisy_pictures_of_any_shape_have_no_dice(reader, height, width, level, noisy):
    picture = np.random.default_rng(level).integers(0 if noisy else level, level + 1, (height, width, 3), np.uint8)
    assert reader.read(picture) == []


def test_a_die_too_small_is_never_sure(reader):
    zoom = 0.8 * MIN_DIE_PIXELS["double_d6"] / LABELS["throw-03"][0]["size"]
    (die,) = reader.read(cv2.resize(sample("throw-03"), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    assert not die.sure
    assert "closer" in die.doubt


def test_a_die_cut_by_the_edge_is_never_sure(reader):
    x = round(LABELS["throw-03"][0]["center"][0] * 960)
    assert not any(die.sure for die in reader.read(sample("throw-03")[:, : x + 25]))


def test_kinds_narrow_the_answer_but_a_stray_die_is_not_sure(reader):
    readings = reader.read(sample("mixed-01"), kinds=["double_d6"])
    assert {die.faces.kind for die in readings} == {"double_d6"}
    assert faces(die for die in readings if die.sure) == [HURRICANE]


def test_the_newest_frame_counts_where_frames_differ(reader):
    covered = cv2.circle(sample("throw-03"), (440, 330), 120, (120, 150, 200), -1)
    assert faces(reader.read_still([sample("throw-01"), covered, sample("throw-03")])) == [HURRICANE]


def test_frames_of_a_resting_die_are_averaged():
    clean, random = sample("throw-03"), np.random.default_rng(0)
    frames = [np.clip(clean + random.normal(0, 8, clean.shape), 0, 255).astype(np.uint8) for _ in range(3)]

    def error(frames):
        tile, true = (crops.cut_still(each, np.array([440, 330]), 96, crops.DIE) for each in (frames, [clean]))
        return cv2.absdiff(tile, true).mean()

    assert error(frames) < 0.7 * error(frames[-1:])


def test_bad_arguments_are_named(reader):
    with pytest.raises(ValueError, match="not d20"):
        reader.read(sample("empty"), kinds=["d20"])
    with pytest.raises(ValueError, match="three colour channels"):
        reader.read(np.zeros((9, 9), np.uint8))
    with pytest.raises(ValueError, match="at least one"):
        reader.read_still([])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("pips.onnx", None, "lacks pips.onnx"),
        ("die.onnx", b"not a model", "not a usable ONNX model"),
        ("calibration.json", b"[", "damaged"),
        ("calibration.json", json.dumps({"format": 99, "kinds": {}}).encode(), "format 99"),
    ],
)
def test_a_bad_folder_of_models_is_refused(tmp_path, monkeypatch, name, content, message):
    folder = shutil.copytree(SHIPPED, tmp_path / "models")
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    monkeypatch.setenv("DOUBLEDICE_MODELS", str(folder))
    with pytest.raises(ModelError, match=message):
        Reader()


def test_the_models_fit_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 15e6


@pytest.mark.parametrize("name", ["mixed-01", "mixed-03"])
def test_small_dice_on_a_small_mat_are_all_found(reader, name):
    mat = cv2.resize(sample(name), None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    picture = cv2.copyMakeBorder(mat, 216, 216, 448, 448, cv2.BORDER_CONSTANT, value=(60, 60, 60))
    assert len(reader.read(picture)) == len(LABELS[name])


def test_models_of_format_1_still_read(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "models")
    shutil.copytree(ROOT / "tests/vision/reader/format-1", folder, dirs_exist_ok=True)
    (die,) = Reader(folder).read(sample("throw-03"))
    assert (die.faces, die.sure) == (HURRICANE, True)


def test_a_closer_look_reads_only_what_arrived(reader):
    truth = LABELS["mixed-01"][0]
    roughly = Arrival((truth["center"][0] + 0.01, truth["center"][1] - 0.015), 0.8 * truth["size"])
    hints = Hints(arrivals=(roughly, Arrival((0.8, 0.75), 100)))
    assert faces(reader.read_still([sample("mixed-01")], hints=hints)) == [HURRICANE]


@pytest.mark.parametrize("expected", ["d6", "sonar", "double_d10"])
def test_no_expectation_makes_a_misreading_sure(reader, expected):
    hints = Hints({kind: 1e-9 for kind in KINDS if kind != expected})
    outcomes = match(LABELS["mixed-01"], reader.read_still([sample("mixed-01")], hints=hints), (720, 960))
    assert any(not each.right for each in outcomes)
    assert all(each.right for each in outcomes if each.sure)


def test_a_bearing_on_the_line_between_two_points_is_asked_about(reader):
    sonars = [
        next(die for die in reader.read(sample("mixed-03"), north=north) if die.faces.kind == "sonar")
        for north in range(0, 45, 5)
    ]
    turned = next(n for n, die in enumerate(sonars) if die.faces.bearings != sonars[0].faces.bearings)
    assert not sonars[turned].sure
    assert sonars[turned - 1].faces in sonars[turned].runners_up
