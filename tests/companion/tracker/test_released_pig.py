"""Slips in a file of format 1 that has a pot: Pig, as it was first shipped."""

from pathlib import Path

import pytest

from companion.shelf.own_games.folder import save
from tests.companion.tracker.test_ledger import TWO, throws


@pytest.fixture
def pig(evening):
    save(evening.data, "pig", Path(__file__).with_name("released_pig.toml").read_text(encoding="utf-8"))
    return evening


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        ({"do": "void", "roll": "r2"}, [7, 6]),
        ({"do": "correct", "roll": "r2", "text": "2"}, [9, 6]),
        ({"do": "correct", "roll": "r3", "text": "1"}, [0, 4]),
    ],
)
async def test_a_bust_that_comes_or_goes_moves_no_roll_to_another_player(pig, change, scores):
    throws(pig.start("pig", TWO), "4", "3", "1", "2", "4").answer("pass")
    assert (pig.tap(**change).state["scores"], pig.state["turn"]) == (scores, "Ann")


async def test_a_kept_die_is_known_by_its_place(pig):
    pig.start("pig", TWO).throw("3 3", "r")
    pig = pig.tap("use", roll="r", keep=[1]).restarted()
    assert pig.tap("correct", roll="r", text="3 5").match.play.state.pot == 5
