import json

import pytest

from drivers.awaited import Awaited
from drivers.dice import parse_dice
from drivers.event import EventError, RollEvent, parse_payload


def test_it_survives_the_wire():
    awaited = Awaited(("sonar", "sonar"), ("triple_d6",), shake=True, hand=True)
    assert Awaited.from_state(json.loads(json.dumps({"awaiting": awaited.to_json()}))) == awaited


@pytest.mark.parametrize("awaiting", [None, "?", {}, {"dice": None}, {"dice": ["d6", "d7"]}, {"dice": [[]], "hand": 1}])
def test_what_cannot_be_made_out_is_unknown(awaiting):
    assert Awaited.from_state({"awaiting": awaiting}) == Awaited()


def test_two_ordinary_dice_are_expected_for_each_double_die():
    assert Awaited(("double_d6", "action")).with_pairs() == Awaited(("d6", "d6", "action"), ("double_d6",))
    assert Awaited(("sonar",), ("double_d6",)).with_pairs() == Awaited(("sonar",), ("double_d6", "d6"))
    assert Awaited(("d6",)).with_pairs() == Awaited(("d6",))


@pytest.mark.parametrize("kept", [None, (), parse_dice("5 5")])
def test_kept_dice_are_unknown_none_or_listed(kept):
    event = RollEvent(parse_dice("1 2"), "tray", kept=kept)
    assert parse_payload(json.dumps(event.to_json()).encode()).kept == kept


@pytest.mark.parametrize("kept", ["5 5", {}, [{"kind": "d6", "outer": 7}], [{"kind": "d6", "outer": 1}] * 101])
def test_impossible_kept_dice_refuse_the_roll_by_its_id(kept):
    with pytest.raises(EventError, match='"kept"') as refusal:
        parse_payload(json.dumps(RollEvent(parse_dice("1"), "tray", "r1").to_json() | {"kept": kept}).encode())
    assert refusal.value.roll_id == "r1"
