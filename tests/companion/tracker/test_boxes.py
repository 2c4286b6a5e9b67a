"""A score that went into the wrong box is moved, long after, and the turns since then stand."""

import pytest

from companion.engine import Refused
from companion.engine.ledger import Unanswered
from companion.tracker.taps.base import Forbidden
from companion.tracker.taps.facts import facts
from tests.companion.tracker.evening import phone
from tests.companion.tracker.test_ledger import TWO, warning
from tests.companion.tracker.test_taps import seat_phones


def turn(evening, throws, *answers):
    for dice in throws.split(","):
        assert evening.throw(dice).status == "applied"
    return evening.answer(*answers)


def first_box(evening):
    return facts(evening.match)["facts"][-1]["id"]


async def test_a_score_moves_to_the_box_that_was_meant_and_the_later_turns_stay(evening):
    turn(evening.start("five-dice", TWO), "6 6 6 6 2", "ones")
    turn(turn(evening, "1 2 3 4 5", "large-straight"), "2 2 2 3 4", "twos").throw("1 1 2 2 3")
    words = [fact["words"] for fact in facts(evening.match)["facts"]]
    assert words == ["Ann: Twos: 6", "Bo: Large straight: 40", "Ann: Ones: 0"]
    box = first_box(evening)
    with pytest.raises(Unanswered) as asked:
        evening.tap("edit", answer=box)
    assert "Sixes: 24" in [option.label for option in asked.value.prompt.options]
    for wrong in ({"do": "edit", "answer": box, "choices": ["keep:0"]}, {"do": "remove", "entry": box}):
        with pytest.raises(Refused):
            evening.tap(**wrong)
    assert "Bo's roll of 1 1 2 2 3" in warning(evening, "edit", answer=box, choices=["twos"])
    evening = evening.tap("edit", answer=box, choices=["sixes"], force=True).restarted()
    assert (evening.state["scores"], evening.prompt.hand.faces) == ([30, 40], (1, 1, 2, 2, 3))
    assert evening.step("undo").state["scores"] == [6, 40]


@pytest.mark.parametrize(
    ("tapped", "meant", "score"),
    [(["chance", "kept:5,5"], ["large-straight"], 0), (["large-straight"], ["chance", "kept:1,2"], 21)],
)
async def test_what_was_kept_is_asked_only_if_the_new_box_rests_on_it(evening, tapped, meant, score):
    turn(turn(evening.start("five-dice", ["Ann"]), "5 5 1 2 3,6 6 6", *tapped), "2 2 2 3 4", "twos")
    assert evening.tap("edit", answer=first_box(evening), choices=meant, force=True).state["scores"] == [score + 6]


async def test_a_phone_moves_only_its_own_score(evening):
    seat_phones(turn(evening.start("five-dice", TWO), "6 6 6 6 2", "ones"), 2)
    with pytest.raises(Forbidden):
        evening.tap("edit", phone("Bo"), answer=first_box(evening), choices=["twos"])
    assert evening.tap("edit", phone("Ann"), answer=first_box(evening), choices=["sixes"]).state["scores"] == [24, 0]


async def test_the_boxes_of_a_whole_game_are_listed_page_by_page(evening):
    evening.start("five-dice", TWO).play_on(until=lambda: not evening.match.play.waiting)
    newest = facts(evening.match)
    oldest = facts(evening.match, newest["earlier"])
    assert len({fact["id"] for fact in newest["facts"] + oldest["facts"]}) == 26 and oldest["earlier"] is None
