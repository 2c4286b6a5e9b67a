import json
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from drivers import clock
from drivers.dice import parse_dice
from drivers.event import RollEvent, parse_payload

ROLL = RollEvent(parse_dice("3/4"), "tray")
SECONDS = st.floats(0, 100)


def at(seconds):
    return patch.object(clock, "time", SimpleNamespace(monotonic=lambda: seconds, time=lambda: 1.8e9 + seconds))


@given(st.floats(0, 1e7), SECONDS, st.floats(-100, 100), SECONDS, SECONDS)
def test_a_roll_never_seems_fresher_than_it_is_whatever_the_drivers_clock_says(skew, down, thrown, queued, up):
    sent, driver = max(down, thrown + queued), clock.HeardClock()
    with at(0):
        tracker = clock.TrackerClock()
        state = {"tracker": "a", "clock_ms": tracker.now_ms()}
    with at(skew + down):
        driver.hear(state, retained=False)
    with at(skew + sent):
        payload = json.dumps(driver.stamped(replace(ROLL, age_ms=(sent - thrown) * 1000)).to_json())
    with at(sent + up):
        error = tracker.aged(parse_payload(payload.encode())).age_ms - (sent + up - thrown) * 1000
    assert -clock.USUAL_TRANSIT_MS - 5 <= error <= down * 1000 + 5


def test_the_least_delayed_reading_counts_until_another_tracker_speaks():
    driver = clock.HeardClock()

    def stamp_after(second, tracker, reading, retained=False):
        with at(second):
            driver.hear({"tracker": tracker, "clock_ms": reading}, retained=retained)
            return driver.stamped(replace(ROLL, age_ms=500)).clock_ms

    assert stamp_after(1, "a", 7_000, retained=True) == 7_000
    assert stamp_after(2, "a", 50_000) == 49_500
    assert stamp_after(9, "a", 51_000) == 56_500
    assert stamp_after(10, "b", 52_000) == 51_500
    assert stamp_after(11, "released", None) is None
