import pytest

from companion.engine import Chance, Refused
from companion.engine.menu import MENU
from tests.companion.tracker.evening import Evening

ENDED_BY_A_TAP = ["antiquarium", "ants", "how-much-wood", "lowly-tale"]


@pytest.fixture
async def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.tracker.close()


@pytest.mark.parametrize("game", ENDED_BY_A_TAP)
async def test_the_final_scoring_can_be_cancelled_halfway(evening, game):
    evening.start(game, dice_only=True)
    assert not evening.screen()["play"]["can_cancel"]
    before = evening.screen()["play"]["view"], evening.match.play.position
    evening.answer("end").move(Chance(1))
    assert evening.screen()["play"]["can_cancel"]
    evening.step("cancel")
    assert evening.prompt.key == MENU
    assert (evening.screen()["play"]["view"], evening.match.play.position) == before
    assert not any("the table's" in line for line in evening.history)


async def test_cancelling_takes_back_only_the_entry_and_never_a_roll_or_a_correction(evening):
    evening.start(dice_only=True)
    roll = evening.throw("5/2")
    two = [{"key": MENU, "choice": "end"}, {"key": "unfinished", "choice": {}}]
    evening.tap("answers", answers=two).step("cancel")
    assert evening.roll(roll.id).status == "applied"
    with pytest.raises(Refused, match="nothing to cancel"):
        evening.step("cancel")

    evening.answer("end").tap("correct", roll=roll.id, dice="6/2")
    assert not evening.screen()["play"]["can_cancel"]
