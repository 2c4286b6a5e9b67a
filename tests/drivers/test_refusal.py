import pickle

import pytest

from companion.engine import Refused
from drivers.dice import DiceError, parse_dice
from drivers.event import EventError, parse_payload
from drivers.refusal import Refusal
from drivers.topics import checked_name


@pytest.mark.parametrize("kind", [Refused, DiceError, EventError])
def test_the_released_errors_are_refusals_and_still_value_errors(kind):
    error = kind("No.")
    assert isinstance(error, Refusal) and isinstance(error, ValueError) and str(error) == "No."


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: parse_dice("7/7/7"), "bad_dice"),
        (lambda: parse_payload(b"{"), "bad_event"),
        (lambda: checked_name("a/b", "table"), "invalid"),
    ],
)
def test_a_refusal_gives_its_reason(attempt, reason):
    with pytest.raises(Refusal) as refused:
        attempt()
    assert refused.value.reason == reason


def test_a_reason_survives_the_way_from_another_process():
    refusal = pickle.loads(pickle.dumps(Refusal("Port 80 is taken.", reason="in_use")))
    assert (str(refusal), refusal.reason) == ("Port 80 is taken.", "in_use")
