import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.dice import DiceError, Die, checked
from drivers.refusal import Refusal
from drivers.sensors.webhook import read_request

ROLL = {"pixelId": 255, "pixelName": "Lucky", "dieType": "d6", "faceValue": 4, "rollState": "rolled", "timestamp": "1"}


@pytest.mark.parametrize(
    ("body", "query", "expected"),
    [
        (ROLL | {"dieType": "d6pipped"}, {}, ("Pixel000000ff", "d6", "settled", 4)),
        (ROLL | {"dieType": "d10", "faceValue": 0}, {}, ("Pixel000000ff", "d10", "settled", 10)),
        (ROLL | {"dieType": "d00", "faceValue": 0}, {}, ("Pixel000000ff", "d00", "settled", 0)),
        (ROLL | {"rollState": "onFace"}, {}, ("Pixel000000ff", "d6", "moved", 4)),
        ({}, {"value1": "Lucky", "value3": "17", "kind": "d20"}, ("Pixel Lucky", "d20", "settled", 17)),
    ],
)
def test_the_apps_formats(body, query, expected):
    die, meaning = read_request(body, query, "main")
    assert (die.id, die.kind, meaning.event, meaning.face) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"faceValue": 7}, "no outer face 7"), ({"dieType": "d6fudge"}, "cannot be used"), ({"dieType": None}, "kind=d6")],
)
def test_what_cannot_be_is_refused_with_the_cause(change, cause):
    with pytest.raises((Refusal, DiceError), match=cause):
        read_request(ROLL | change, {}, "main")


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\ud800") | st.just([{}])


@given(st.dictionaries(st.sampled_from([*ROLL, "batteryLevel", "isCharging"]), VALUES, max_size=2))
def test_any_request_is_a_real_die_or_is_refused(changes):
    try:
        die, meaning = read_request(ROLL | changes, {}, "main")
    except (Refusal, DiceError) as refusal:
        assert str(refusal)
    else:
        assert checked(Die(die.kind, meaning.face))
        assert die.model_dump_json()
