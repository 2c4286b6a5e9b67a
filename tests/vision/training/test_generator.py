import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import program
from vision.reader import Reader, crops
from vision.reading import KINDS, MAX_SLANT
from vision.training import calibrate, examples, scoring
from vision.training.generator import dice, glyphs, marks, scene, studio, surfaces
from vision.training.generator.chance import Chance


@pytest.fixture
def compiler():
    program("cc", "gcc", "clang")


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(KINDS))
def test_dice_could_be_real(seed, kind):
    chance = Chance(seed)
    die = dice.build(chance, dice.Order(kind), np.zeros(2), chance.angle())
    assert len(die.inner) == {"d6": 0, "triple_d6": 3, "sonar": 3}.get(kind, 1)
    assert die.outline[:, 2].min() == pytest.approx(0, abs=0.1)
    for part in [die.shell, *die.inner]:
        solid = part.solid
        assert die.cocked or solid["normals"][2, : solid["faces"]].argmax() == 0, "the labelled face is on top"
        if isinstance(part.value, int) and kind != "double_d10":
            pips = solid["face"]["pips"][:6].copy()
            assert pips[0] == len(part.top_pips()) and part.shows_logo == (pips[0] == 0)
            if pips.min() == 0:  # a logo
                assert solid["face"]["glyph"][pips.argmin()] >= 0
                pips[pips.argmin()] = 21 - pips.sum()
            assert pips[0] == part.value
            assert sorted(pips) == [1, 2, 3, 4, 5, 6]
            assert (pips[::2] + pips[1::2] == 7).all()
    for part in die.inner:
        assert (part.solid["centre"] @ die.hollow["normals"] < die.hollow["offsets"] - 0.2 * part.size).all()


@pytest.mark.parametrize("value", range(1, 7))
def test_the_picture_shows_the_pips_that_the_label_places(compiler, value):
    stage = studio.aim((160, 160), 6, 400, 0, np.zeros(2), 0)
    stage["ambient"] = 1
    stage["lamp"]["toward"], stage["lamp"]["cos_outer"] = (0, 0, 1), 2
    die = dice.build(Chance(1), dice.Order("d6", value, colour="white", size=16, pristine=True), np.zeros(2), 0.5)
    image, (label,) = scene.shoot(stage, [die], [], np.full((32, 32, 3), 2, np.float32))
    *_, centers = cv2.connectedComponentsWithStats((image[..., 1] < 0.1).astype(np.uint8))
    assert len(centers) - 1 == value
    assert np.linalg.norm(centers[1:, None] - label.outer.pips, axis=2).min(0).max() < 1


def test_a_seed_gives_the_same_scene_again(compiler):
    first, again, other = (scene.random_scene(Chance(seed), shell_pixels=30)[0] for seed in (5, 5, 6))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def outcomes_of(scenes):
    """Leaves out dice whose top face is mostly covered."""
    reader = Reader()
    matched = (scoring.match(calibrate.truths(p, labels), reader.read(p), p.shape) for p, labels in scenes)
    return [each for outcomes in matched for each in outcomes if each.truth is None or each.truth["top_in_sight"]]


def test_the_shipped_models_read_scenes_they_never_saw(compiler):
    kinds = {"d6": 1, "double_d6": 3}
    scenes = (scene.random_scene(Chance(77, n), kinds=kinds, shell_pixels=80, slant=10) for n in range(6))
    outcomes = outcomes_of(scenes)
    assert len(outcomes) > 30
    assert np.mean([each.right for each in outcomes]) > 0.8
    assert sum(each.sure and not each.right for each in outcomes) <= 1


def test_from_too_low_down_the_reader_asks_rather_than_errs(compiler):
    slant = MAX_SLANT["double_d6"] + 14
    scenes = (scene.random_scene(Chance(78, n), kinds={"double_d6": 1}, shell_pixels=70, slant=slant) for n in range(3))
    outcomes = outcomes_of(scenes)
    assert any("more overhead" in (each.reading.doubt or "") for each in outcomes if each.reading)
    assert all(each.right for each in outcomes if each.sure)


@pytest.mark.parametrize("kind", ["double_d10", "action"])
def test_a_mark_painted_on_a_bare_face_looks_as_the_tracer_draws_it(compiler, kind):
    stage = studio.aim((200, 200), 6, 400, 0.4, np.zeros(2), 0)
    studio.light(Chance(2), stage)
    die = dice.build(Chance(3), dice.Order(kind, colour="clear", size=28, pristine=True), np.zeros(2), 0.5)
    part, ground = die.inner[0] if kind == "double_d10" else die.shell, np.full((32, 32, 3), 0.2, np.float32)
    traced, _ = scene.shoot(stage, [die], [], ground)
    bare = marks.BareFace.traced(stage, die, part, ground)
    glyph = glyphs.atlas()[part.solid["face"]["glyph"][0]]

    def error(cover):
        return np.abs(cv2.blur(bare.painted(cover) - traced, (3, 3))).sum()

    cover, visible = bare.cover(glyph)
    assert visible > 0.5
    assert error(cover) < 0.4 * error(cover * 0)
    assert error(cover) < 0.4 * error(bare.cover(glyph[::-1])[0])


def test_painted_marks_are_labelled_with_their_value_and_which_way_they_stand(compiler):
    chance, networks, right = Chance(79), Reader().networks, {"numeral": [], "word": []}
    for net, tile, record in (each for _ in range(3) for each in examples.from_marks(chance, surfaces.felt(chance))):
        if net in right and not record["visible"] < 0.8:
            framing, name = (crops.WORD, "word") if net == "word" else (crops.FACE, "digit")
            turn = crops.turning(-np.pi / 2 - np.arctan2(*record["upright"][::-1]))
            logits = networks.run(net, [crops.view(tile, framing, turn)])[0][0, :-1]
            right[net].append(logits.argmax() == record[name])
    assert np.mean(right["numeral"]) > 0.7
    assert np.mean(right["word"]) > 0.7
