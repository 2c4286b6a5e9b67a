import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware import faces, links
from firmware.motion import Motion
from firmware.rolls import CAPACITY, KeptRolls
from tests.rigs.movements import UP, Hand

FACES = st.integers(1, 6)
HANDS = st.builds(Hand, st.integers(), st.floats(-45, 45), st.tuples(*[st.floats(-0.1, 0.1)] * 3))


def endings(hand, movement):
    motion = Motion()
    changes = [motion.feed(sample, 10 * n) for n, sample in enumerate(hand.rest() + movement())]
    known = faces.Faces([hand.sensed(up, 0) for up in UP.values()])
    return [change for change in changes if change][1:], known.read(motion.gravity)


@given(HANDS, FACES, st.sampled_from([0, 4, 20, 35]))
def test_a_throw_is_one_roll_with_its_face_and_tilt(hand, face, tilt):
    assert endings(hand, lambda: hand.throw(face, tilt)) == (["rolling", "thrown"], (face, tilt < 10))


@pytest.mark.parametrize("handling", ["place", "shake_and_place", "bump"])
@given(hand=HANDS, face=FACES)
def test_handling_is_no_roll(handling, hand, face):
    changes, _ = endings(hand, hand.bump if handling == "bump" else lambda: getattr(hand, handling)(face))
    assert changes[-1] == "placed"
    assert "thrown" not in changes


def test_a_full_die_gives_up_its_oldest_rolls():
    rolls = KeptRolls()
    for _ in range(CAPACITY + 2):
        rolls.add(1, now=0)
    rolls.acknowledge(4)
    assert [rolls.next_due(0).seq for _ in range(2)] == [3, 5]


@pytest.mark.parametrize("text", ["", "{", "[]", '{"gravities":[[1,2]]}', '{"gravities":[[0,0,1]]}'])
def test_a_damaged_calibration_counts_as_none(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / faces.FILE).write_text(text)
    assert faces.load() is None


def test_firmware_and_driver_agree_on_the_protocol():
    from drivers.sensors import homebuilt

    for name in ("EVENTS", "SERVICE", "NOTIFY", "WRITE"):
        assert getattr(links, name) == getattr(homebuilt, name)
