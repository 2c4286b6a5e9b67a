"""Free play and own games at a real tracker."""

import pytest

from companion.engine import Refused
from companion.shelf.own_games import folder, rules
from tests.support import ROOT

TWO = ["Ann", "Bo"]


def begin(evening, text, **choices):
    folder.save(evening.data, "mine", f'title = "Mine"\n{text}')
    return evening.start("mine", TWO, **choices)


def throw(evening, *throws):
    return [evening.throw(dice) for dice in throws]


def sheet(evening):
    return {row["label"]: row["cells"] for row in evening.screen()["play"]["sheet"]}


async def test_free_play_takes_any_dice_passes_the_turn_and_keeps_a_score_sheet(evening):
    evening.start("free-play", TWO)
    rolls = throw(evening, "d20:17", "3/4 5", "SEARCH/4", "DOT/3@N,5@SE,2@W")
    assert [(roll.status, roll.player) for roll in rolls] == [("applied", name) for name in TWO * 2]
    evening.answer("points", {"0": 5, "1": -2})
    assert sheet(evening) == {"Round 1": [0, 0], "Round 2": [5, -2], "Round 3": [None, None], "Total": [5, -2]}
    evening.answer("end", True)
    assert (evening.state["scores"], evening.state["result"]["winners"]) == ([5, -2], ["Ann"])


async def test_free_plays_choices(evening):
    evening.start("free-play", TWO, options={"turns": "until passed", "add_rolls": True, "winner": "lowest"})
    throw(evening, "3/4", "d20:10")
    evening.answer("pass", "end", True)
    assert (evening.state["scores"], evening.state["result"]["winners"]) == ([17, 0], ["Bo"])
    evening.start("free-play", TWO, options={"turns": "none"})
    assert (evening.throw("5").player, evening.state["turn"]) == (None, None)


async def test_the_sheet_has_every_round_and_adds_up_the_oldest_of_a_very_long_game(evening, monkeypatch):
    monkeypatch.setattr(rules, "ROUNDS_KEPT", 10)
    evening.start("free-play", ["Ann"], options={"add_rolls": True})
    throw(evening, *"123456123")
    assert [cells[0] for cells in sheet(evening).values()] == [1, 2, 3, 4, 5, 6, 1, 2, 3, None, 27]
    throw(evening, *"456")
    evening.answer("end", True)
    assert [(row.label, row.cells) for row in evening.restarted().match.stored.progress.sheet][::5] == [
        ("Earlier", [6]),
        ("Round 8", [2]),
        ("Total", [42]),
    ]


async def test_points_with_no_dice_go_in_the_round_under_way(evening):
    evening.start("free-play", TWO).answer("pass", "pass", "points", {"0": 3})
    assert sheet(evening)["Round 2"] == [3, None]


async def test_with_no_turns_a_throw_is_scored_for_whoever_claims_it(evening):
    evening.start("free-play", TWO, options={"turns": "none", "add_rolls": True})
    throw(evening, "1", "3/4")
    voided = evening.answer("claim:1").throw("2")
    evening.answer("claim:1").throw("6")
    assert sheet(evening.answer("claim:0")) == {"Round 1": [0, 7], "Round 2": [6, 2], "Total": [6, 9]}
    assert evening.tap("void", roll=voided.id, force=True).state["scores"] == [6, 7]


async def test_free_play_says_the_total_and_reads_the_last_throw_again_at_a_tap(evening):
    evening.start("free-play", TWO, options={"turns": "until passed"})
    throw(evening, "2/2", "6 1 5")
    evening.answer("more", "highest", "lowest", "hits", "more", "against", "percentile")
    throw(evening, "10/7")
    assert [said.text for said in evening.spoken[1:]] == [
        "Ann rolls 2/2: total 4.",
        "Ann rolls 1 5 6: total 12.",
        "Total 12. Plus 1 is 13.",
        "Total 12. The highest is 6.",
        "Total 12. The lowest is 1.",
        "Total 12. 2 hits on 5 or more.",
        "Total 12. 1 hit on 6 or more.",
        "Total 12. That beats Ann's 4.",
        "Total 12. A percentile needs two d10.",
        "Ann rolls 10/7: total 17. Percentile: 7.",
    ]


@pytest.mark.parametrize(
    ("notation", "throws", "worth"),
    [
        ("2d6+1", ["3", "4"], 8),
        ("2D6 − 1", ["3/4"], 6),
        ("2d20kh1", ["d20:4", "d20:17"], 17),
        ("2d20kl", ["d20:4 d20:17"], 4),
        ("4d6dl1", ["1/5", "6 3"], 14),
        ("6d6>=5", ["1 5 6 2", "4 5"], 3),
        ("3d6>5", ["5 6 6"], 2),
        ("d100", ["d10:4", "d10:10"], 40),
        ("1d%", ["10/10"], 100),
        ("d100", ["d10:7", "d%:10"], 17),
        ("d100+5", ["d%:00", "d10:0"], 105),
        ("d100", ["d10:0 d%:40"], 40),
        ("d100", ["d100:57"], 57),
        ("d% + d10", ["d%:00", "d10:3"], 3),
        ("any", ["d%:90 d10:0"], 90),
        ("d8+2d6+12", ["d8:8 1", "2"], 23),
        ("any +2", ["1 2 3"], 8),
    ],
)
async def test_notation_says_how_many_dice_make_a_throw_and_what_it_is_worth(evening, notation, throws, worth):
    evening.start("free-play", TWO, options={"add_rolls": True}).answer("notation", notation)
    assert {roll.player for roll in throw(evening, *throws)} == {"Ann"}
    assert (evening.state["scores"], evening.state["turn"]) == ([worth, 0], "Bo")


async def test_a_d100_is_typed_as_its_two_dice_show_it(evening):
    evening.start("free-play", TWO, options={"add_rolls": True}).answer("notation", "d100")
    evening.tap("roll", dice="40 7").tap("roll", dice="00 0")
    assert evening.state["scores"] == [47, 100]


@pytest.mark.parametrize(
    "notation",
    ["two dice", "2d7", "0d6", "999d6", "2d6kh3", "2d6dl2", "2d6-d4", "2d100", "d6+d100", "3d6kh1>4", "2d6+"],
)
async def test_wrong_notation_is_refused_and_asked_for_again(evening, notation):
    evening.start("free-play", TWO).answer("notation")
    with pytest.raises(Refused):
        evening.answer(notation)
    assert evening.prompt.key == "notation"


async def test_two_dice_that_come_apart_are_one_throw_once_the_table_has_said_so(evening):
    evening.start("free-play", TWO, options={"dice": "2d6"})
    assert [roll.player for roll in throw(evening, "3", "4", "5 6")] == ["Ann", "Ann", "Bo"]
    evening.answer("any").throw("1 2 3")
    evening.answer("always")
    assert [roll.player for roll in throw(evening, "3", "4/1", "5")] == ["Bo", "Bo", "Ann"]


async def test_a_blow_to_the_others_spares_the_pot_and_a_win_banks_it(evening):
    blow = '[[trigger]]\nsum=2\nlose="score"\nto="others"\n[[trigger]]\nsum=6\nfinish="win"'
    begin(evening, f'dice="d6"\nturn="until passed"\nstart_score=9\n[[trigger]]\npot="sum"\n{blow}')
    throw(evening, "4", "2", "6")
    assert evening.state["scores"] == [21, 0]


async def test_with_any_dice_a_trigger_that_names_a_kind_is_for_that_kind(evening):
    triggers = {"fumble": 'faces="d20:1"', "one": 'faces="1"'}
    begin(evening, 'dice="any"\n' + "".join(f'[[trigger]]\nid="{i}"\n{on}\nsay="x"\n' for i, on in triggers.items()))
    throw(evening, "1", "d20:1")
    assert evening.triggers == ["one", "fumble", "one"]


async def test_only_a_call_that_is_dressed_up_takes_the_stage(evening):
    begin(evening, 'dice="d6"\n[[trigger]]\nid="plain"\nsay="x"\n[[trigger]]\nid="big"\nsay="x"\nsound="doom"')
    assert {name: call.entrance for name, call in evening.match.play.game.calls.items()} == {
        "plain": False,
        "big": True,
    }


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
    folder.save(
        evening.data, "harvest", (ROOT / "tests/companion/games/harvest/released.toml").read_text(encoding="utf-8")
    )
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
