"""Free play and own games at a real tracker."""

import pytest

from companion.engine import Refused
from companion.shelf.own_games import folder

TWO = ["Ann", "Bo"]


def begin(evening, text, **choices):
    folder.save(evening.data, "mine", f'title = "Mine"\n{text}')
    return evening.start("mine", TWO, **choices)


def throw(evening, *throws):
    return [evening.throw(dice) for dice in throws]


async def test_free_play_takes_any_dice_passes_the_turn_and_keeps_a_score_sheet(evening):
    evening.start("free-play", TWO)
    rolls = throw(evening, "d20:17", "3/4 5", "SEARCH/4", "DOT/3@N,5@SE,2@W")
    assert [(roll.status, roll.player) for roll in rolls] == [("applied", name) for name in TWO * 2]
    evening.answer("points", {"0": 5, "1": -2})
    sheet = evening.screen()["play"]["view"]["panels"][0]["cards"]
    assert (sheet[-1]["title"], [fact["value"] for fact in sheet[-1]["facts"]]) == ("Round 3", [5, -2])
    evening.answer("end", True)
    assert (evening.state["scores"], evening.state["result"]["winners"]) == ([5, -2], ["Ann"])


async def test_free_plays_choices(evening):
    evening.start("free-play", TWO, options={"turns": "until passed", "add_rolls": True, "winner": "lowest"})
    throw(evening, "3/4", "d20:10")
    evening.answer("pass", "end", True)
    assert (evening.state["scores"], evening.state["result"]["winners"]) == ([17, 0], ["Bo"])
    evening.start("free-play", TWO, options={"turns": "none"})
    assert (evening.throw("5").player, evening.state["turn"]) == (None, None)


async def test_pig(evening):
    evening.start("pig", TWO)
    throw(evening, "6", "5/1")
    evening.answer("pass")
    _, bust = throw(evening, "4", "1")
    assert (evening.state["scores"], evening.state["turn"]) == ([11, 0], "Ann")
    assert [(said.trigger, said.roll) for said in evening.spoken if said.trigger] == [("bust", bust.id)]
    evening.tap("correct", roll=bust.id, text="2").answer("pass")
    assert evening.state["scores"] == [11, 6]
    throw(evening, *["6"] * 15)
    assert evening.answer("pass").state["result"] == {"winners": ["Ann"], "cause": "reaching 100 points"}


async def test_2d6_come_together_one_by_one_or_as_a_double_die(evening):
    evening.start("harvest", TWO)
    throw(evening, "3 4", "6", "1", "2/5", "1/6", "2/2")
    assert evening.triggers == ["seven", "seven", "seven", "drought", "seven", "harvest"]
    assert (evening.throw("d20:7").status, evening.throw("1 2 3").status) == ("stray", "surplus")


async def test_percentiles_on_a_double_d10(evening):
    evening.start("omens", TWO)
    throw(evening, "d10:0/7", "d10:4/4", "d10:0/0")
    assert evening.triggers == ["crows", "clear-sky", "twin-stars", "comet", "twin-stars"]
    assert (evening.state["scores"], evening.state["result"]["winners"]) == ([0, 3], ["Bo"])


async def test_a_double_die_stands_in_for_the_double_d10(evening):
    evening.start("omens", TWO, stand_ins=["double_d10"])
    assert "for the outer d10" in evening.prompt.roll.text
    throw(evening, "1/4", "1/2")
    assert evening.spoken[-2].text.startswith("42: a clear sky")


async def test_counting_rolls_and_ending_by_rounds(evening):
    triggers = '[[trigger]]\nid="third"\nnth=3\nsay="x"\n[[trigger]]\nevery=2\nscore="-inner"\nto="everyone"\n'
    begin(
        evening, f'dice="double_d6"\nstart_score=10\n{triggers}[[trigger]]\nfaces="1/1"\nlose="score"\n[end]\nrounds=2'
    )
    throw(evening, "1/1", "1/2", "1/3", "1/4")
    assert (evening.triggers, evening.state["scores"]) == (["third"], [-6, 4])
    assert evening.state["result"] == {"winners": ["Bo"], "cause": "the last round"}


async def test_a_play_resumes_and_undoes_after_its_file_is_gone(evening):
    begin(evening, 'dice="d6"\n[[trigger]]\nid="hit"\nscore="sum"\nsay="{player} has {score}"')
    throw(evening, "4")
    folder.remove(evening.data, "mine")
    evening = evening.restarted()
    throw(evening, "5", "2")
    assert "Ann has 6" in evening.history
    assert evening.step("undo").state["scores"] == [4, 5]
    with pytest.raises(Refused, match="no game called"):
        evening.start("mine", TWO)


async def test_a_file_with_a_mistake_says_so_and_a_path_is_no_id(evening):
    folder.save(evening.data, "mine", 'title="x"\ndice="d6"').write_text('title="x"\ndice="d7"')
    with pytest.raises(Refused, match=r"mine\.toml: Line 2"):
        evening.start("mine", TWO)
    with pytest.raises(Refused, match="no game called"):
        evening.start(str(folder.EXAMPLES / "pig.toml"), TWO)
