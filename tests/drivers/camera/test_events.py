import base64
import json

import numpy as np
import pytest

from drivers.camera.album import Album
from drivers.camera.events import as_die, as_event
from drivers.camera.sighting import Sighting
from drivers.correction import Correction
from drivers.dice import BEARINGS, KINDS, QUESTION_FOR_DOUBT, WORDS, parse_dice
from drivers.event import MAX_BYTES, parse_payload
from vision import reading as readers_words
from vision.pictures import decode_picture, open_picture
from vision.reading import Faces, Reading

NOISE = np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
SURE = Reading(Faces("double_d6", 3, (4,)), "red", (0.25, 0.5), 120, 0.99, True)
SONAR = Faces("sonar", None, (1, 2, 3), ("NE", "SE", "SW"))
UNSURE = Reading(SONAR, "clear", (1.002, -0.001), 300, 0.4, False, (SONAR,) * 9, "glare")


@pytest.mark.parametrize("count", [1, 20, 99])
def test_unsure_dice_carry_a_crop_and_the_event_still_fits(count):
    payload = json.dumps(as_event([SURE, *[UNSURE] * count], NOISE, "tray").to_json()).encode()
    assert len(payload) < MAX_BYTES
    event = parse_payload(payload)
    assert (event.crops[:1] or [None])[0] is None
    assert (event.dice[1].sure, event.dice[1].doubt, event.dice[1].center) == (False, "glare", (1, 0))
    if count <= 20:
        assert all(min(decode_picture(base64.b64decode(crop)).shape[:2]) >= 49 for crop in event.crops[1:])


def test_the_album_keeps_the_reading_beside_each_correction(tmp_path):
    (tmp_path / "labels.jsonl").write_text('{"image": "broken off')
    album = Album(tmp_path)
    album.keep(Sighting("r1", [SURE], [UNSURE]), NOISE)
    album.correct(Correction("someone-else's", parse_dice("1/1")))
    album.correct(Correction("r1", parse_dice("3/5")))
    album.correct(Correction("r1", ()))

    read, corrected, voided = map(json.loads, (tmp_path / "labels.jsonl").read_text().splitlines()[1:])
    assert open_picture(tmp_path / read["image"]).shape == NOISE.shape
    label = {"kind": "double_d6", "outer": 3, "inner": [4], "colour": "red", "center": [0.25, 0.5], "size": 120}
    assert (read["dice"][0], read["confirmed"]) == (label | {"sure": True}, False)
    assert read["dice"][1]["bearings"] == ["NE", "SE", "SW"]
    assert (corrected["dice"][0], corrected["confirmed"]) == (label | {"inner": [5], "sure": True}, True)
    assert corrected["reading"] == voided["reading"] == read["dice"]
    assert (voided["dice"][0]["sure"], voided["confirmed"]) == (False, False)


THREE = [Reading(Faces("d6", face), "white", (face / 10, 0.5), 50, 0.5, False) for face in (1, 2, 3)]
ONE, TWO, THIRD = map(as_die, THREE)


def said(verdict):
    return verdict and ([(die["outer"], die["center"][0]) for die in verdict.dice], [x for x, _ in verdict.no_dice])


def test_a_dropped_die_is_no_die_and_a_kept_one_is_left_alone(tmp_path):
    album = Album(tmp_path)
    album.keep(Sighting("r", THREE), NOISE)
    album.correct(Correction("r", (THIRD,), dropped=(ONE,)))
    line = json.loads((tmp_path / "labels.jsonl").read_text().splitlines()[-1])
    assert ([die["outer"] for die in line["dice"]], line["thrown"], line["no_dice"]) == ([3, 2], 1, [[0.1, 0.5]])


def test_dropping_a_die_that_was_read_clearly_does_not_make_it_no_die():
    verdict = Sighting("r", [THREE[0], SURE]).verdict(Correction("r", (ONE,), (as_die(SURE),)))
    assert said(verdict) == ([(1, 0.1)], [])


def test_second_thoughts_about_a_dropped_die():
    sighting = Sighting("r", THREE)
    assert said(sighting.verdict(Correction("r", (), (ONE, TWO, THIRD)))) == ([], [0.1, 0.2, 0.3])
    assert said(sighting.verdict(Correction("r", (TWO, THIRD), (ONE,)))) == ([(2, 0.2), (3, 0.3)], [0.1])
    assert said(sighting.verdict(Correction("r", (TWO, THIRD)))) == ([(2, 0.2), (3, 0.3)], [0.1])
    assert said(sighting.verdict(Correction("r", parse_dice("6 2 3")))) == ([(6, 0.1), (2, 0.2), (3, 0.3)], [])


@pytest.mark.parametrize("typed", ["3 6 1", "1 2", "1 2 3 4"])
def test_a_throw_typed_in_another_order_or_number_labels_no_die(typed):
    assert Sighting("r", THREE).verdict(Correction("r", parse_dice(typed))) is None


def test_the_reader_which_imports_nothing_of_the_wire_still_uses_its_words():
    doubts = [readers_words.UNREAD, readers_words.NOT_READ_YET, readers_words.KEPT_OR_THROWN]
    assert [QUESTION_FOR_DOUBT[doubt] for doubt in doubts] == ["faces", "kind", "kept"]
    assert set(readers_words.KINDS) <= set(KINDS)
    assert (set(readers_words.WORDS), readers_words.BEARINGS) == (set(WORDS), BEARINGS)
