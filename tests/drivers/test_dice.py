import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine import Chance
from companion.engine.prompts import random_die
from drivers.dice import (
    BEARINGS,
    KINDS,
    WORDS,
    DiceError,
    Die,
    dice_text,
    die_from_json,
    kind_named,
    parse_dice,
    parse_throw,
)
from drivers.event import EventError, RollEvent, parse_payload
from vision import reading

any_die = st.builds(random_die, st.sampled_from(list(KINDS)), st.integers(0, 2**32).map(Chance))
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(any_die, min_size=1, max_size=12))
def test_any_throw_survives_text_and_the_wire(dice):
    assert list(parse_dice(dice_text(dice))) == dice
    event = RollEvent(tuple(dice), "tray", age_ms=12)
    assert parse_payload(json.dumps(event.to_json()).encode()) == event


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        (" 3 / 4 ,6/1 ", "3/4 6/1"),
        ("５／２", "5/2"),
        ("5/1, 2, 3; 2", "5/1,2,3 2"),
        ("5/1,2,3, 6/1", "5/1,2,3 6/1"),
        ("D20 : 17", "d20:17"),
        ("jet pack/2", "JET-PACK/2"),
        ("dot / 3@n, 5 @ se, 2@w", "DOT/3@N,5@SE,2@W"),
        ("0/7", "10/7"),
        ("d10:0/0", "10/10"),
        ("d%:0, D% : 40,d00:100 d10:0", "d%:00 d%:40 d%:00 d10:10"),
        ("d%:57 d%:100 d100:00 d100:40", "d100:57 d100:100 d100:100 d100:40"),
        ("2D6:12", "2d6:12"),
    ],
)
def test_text_is_forgiving(typed, means):
    assert dice_text(parse_dice(typed)) == means


def test_what_is_awaited_settles_the_kind_unless_the_text_names_it():
    assert [die.kind for die in parse_dice("3/4 d6:3/4", "double_d10")] == ["double_d10", "double_d6"]


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "7",
        "0/3",
        "3/",
        "11/1",
        "5/1,2",
        "DOT/1,2,3",
        "3/4@N",
        "JUMP/2",
        "d7:1",
        "d00:45",
        "2d6:1",
        "2d7:3",
        "-1",
        "9" * 5000,
    ],
)
def test_impossible_dice_are_refused(typed):
    with pytest.raises(DiceError):
        parse_dice(typed)


@pytest.mark.parametrize("outer", [True, 3.5, "3", None, [3]])
def test_a_face_must_be_a_whole_number(outer):
    assert die_from_json({"kind": "d6", "outer": 3.0}) == Die("d6", 3)
    with pytest.raises(DiceError):
        die_from_json({"kind": "d6", "outer": outer})


@given(st.text("0123456789/,:@ dDOTNSE-;", max_size=20) | st.text(max_size=20))
def test_any_text_is_dice_that_can_exist_or_a_refusal(text):
    with contextlib.suppress(DiceError):
        assert all(die_from_json(die.to_json()) == die for die in parse_dice(text))


EVENT_FIELDS = ["v", "id", "source", "at", "dice", "age_ms", "late", "player", "text", "crops", "simulated"]
DIE_FIELDS = ["kind", "outer", "inner", "bearings", "colour", "die_id", "confidence", "sure", "center", "runners_up"]


@given(
    st.dictionaries(st.sampled_from(EVENT_FIELDS), any_json, max_size=1),
    st.dictionaries(st.sampled_from(DIE_FIELDS), any_json, max_size=1),
)
def test_any_field_may_hold_anything_and_the_event_is_storable_or_refused(in_event, in_die):
    payload = {"id": "x", "dice": [{"kind": "double_d6", "outer": 3, "inner": [4]} | in_die]} | in_event
    with contextlib.suppress(EventError):
        event = parse_payload(json.dumps(payload).encode())
        assert json.dumps(event.to_json() | {"text": None}, allow_nan=False, ensure_ascii=False).encode()


@given(st.binary(max_size=40))
def test_any_bytes_are_a_roll_or_a_refusal(payload):
    with contextlib.suppress(EventError):
        assert parse_payload(payload).dice


def test_what_the_camera_reads_are_kinds_words_and_bearings_of_the_dice_types():
    assert set(reading.KINDS) <= KINDS.keys()
    assert sorted(reading.WORDS) == sorted(WORDS)
    assert reading.BEARINGS == BEARINGS


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_is_known_by_its_name_or_its_label_however_spelled(name):
    assert kind_named(f" {name.upper().replace('_', '-')} ") == kind_named(KINDS[name].label.title()) == name
    with pytest.raises(DiceError, match="no kind of die called"):
        kind_named(f"{name}1")


@pytest.mark.parametrize(
    ("text", "kinds", "read"),
    [
        ("17 4", "d20 d6", "d20:17 4"),
        ("4 5", "d20 d6", "d20:4 5"),
        ("4 17", "d20 d6", "4 d20:17"),
        ("4 d20:3", "d20 d6", "4 d20:3"),
        ("4", "d20 d6", "4"),
        ("10 7", "d00 d10", "d%:10 d10:7"),
        ("40 7", "d10 d10", "d%:40 d10:7"),
        ("7 40", "d00 d10", "d10:7 d%:40"),
        ("00 0", "d00 d10", "d%:00 d10:10"),
        ("3/4 3/4", "double_d6 double_d10", "3/4 d10:3/4"),
        ("4 5 6", "d8 d8", "d8:4 d8:5 d8:6"),
    ],
)
def test_a_typed_throw_is_read_as_the_dice_that_are_awaited(text, kinds, read):
    assert dice_text(parse_throw(text, kinds.split())) == read
