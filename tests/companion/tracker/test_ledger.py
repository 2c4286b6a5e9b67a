"""A mistake costs only itself: voiding, correcting, editing and removing what is long past, and taking that back."""

import asyncio
from dataclasses import replace

import pytest

from companion.engine import Refused
from companion.engine.game import adapter
from companion.engine.ledger import Unanswered
from companion.games.lowly_tale import dice_only
from companion.store import plays
from companion.tracker import match, slicing
from companion.tracker.match import WouldLose
from companion.tracker.taps import AnyTap
from companion.tracker.taps.base import Forbidden, Stale
from companion.tracker.taps.facts import facts
from drivers.dice import dice_text, parse_dice
from tests.companion.tracker.evening import TABLE, phone
from tests.companion.tracker.second_thoughts import KINDS_OF_EVENING, play_an_evening, standing
from tests.companion.tracker.test_taps import seat_phones

TWO = ("Ann", "Bo")


def throws(evening, *dice):
    """Their ids are r0, r1 and so on."""
    for number, text in enumerate(dice):
        assert evening.throw(text, f"r{number}").status == "applied"
    return evening


def statuses(evening, count):
    return [evening.roll(f"r{number}").status for number in range(count)]


def lines_with(evening, words):
    return [line for line in evening.history if words in line]


def warning(evening, do, **fields):
    with pytest.raises(WouldLose) as would:
        evening.tap(do, **fields)
    return would.value.losses


def answer_id(evening, question, fact=0):
    return next(a["id"] for a in facts(evening.match)["facts"][fact]["answers"] if question in a["question"])


@pytest.mark.parametrize(("game", "dice_only"), KINDS_OF_EVENING)
async def test_in_a_random_evening_a_change_costs_only_itself_and_all_can_be_taken_back(tmp_path, game, dice_only):
    counts = await play_an_evening(tmp_path, game, dice_only, seed=1, steps=36)
    assert counts["move"] > 10


@pytest.mark.parametrize(
    ("dice", "change"),
    [
        (["2/2", "2/3", "2/3", "4/1", "5/5"], {"do": "void", "roll": "r2"}),
        (["1/5", "3/2", "4/1", "5/5"], {"do": "void", "roll": "r1"}),
        (["1/6", "3/2", "4/1", "5/5"], {"do": "correct", "roll": "r0", "text": "1/5"}),
    ],
    ids=["a duplicate", "the pirate's roll", "into a trigger"],
)
async def test_changing_one_roll_leaves_the_later_ones_and_the_score(evening, dice, change):
    throws(evening.start(dice_only=True).answer("pass", 0), *dice).answer("quest", 1, 8)
    assert evening.tap(**change).state["scores"] == [0, 8, 0]
    assert statuses(evening, len(dice)).count("applied") == len(dice) - (change["do"] == "void")
    assert (evening.restarted().state["scores"]) == [0, 8, 0]


@pytest.mark.parametrize("voided", ["r0", "r1"])
async def test_the_throws_of_one_stand_in_die_are_voided_and_brought_back_together(evening, voided):
    evening.start("how-much-wood", TWO, dice_only=True, stand_ins=["triple_d6"])
    read = lines_with(throws(evening, "6/6", "3/4", "2/2", "1/5", "1/1", "4/4"), "that reads")
    assert lines_with(evening.tap("void", roll=voided), "that reads") == read[1:]
    assert statuses(evening, 3) == ["voided", "voided", "applied"]
    evening.throw("5/5")
    evening.throw("2/1")
    read.append("As a triple die, that reads 5/5,2,1.")
    assert lines_with(evening.tap("unvoid", roll="r1"), "that reads") == read
    assert statuses(evening, 3) == ["applied"] * 3


async def test_the_latest_throw_of_an_unfinished_stand_in_die_is_just_thrown_again(evening):
    throws(evening.start("antiquarium", TWO, dice_only=True, stand_ins=["sonar"]), "1/2", "3/4", "1/1")
    assert statuses(evening.tap("void", roll="r2"), 3) == ["applied", "applied", "voided"]
    assert "bearing of the 1" in evening.prompt.text


async def test_a_throw_corrected_to_one_that_is_thrown_again_borrows_nothing_from_the_next_die(evening):
    evening.start("ants", TWO, dice_only=True, stand_ins=["double_d10"])
    read = lines_with(throws(evening, "1/1", "1/2", "1/3", "1/4"), "that reads")
    assert lines_with(evening.tap("correct", roll="r0", text="6/1"), "that reads") == read[1:]


async def test_in_free_play_a_void_leaves_every_other_roll_with_its_player(evening):
    throws(evening.start("free-play", options={"add_rolls": True}), "1", "2", "3", "4", "5")
    assert (evening.tap("void", roll="r1").state["scores"], evening.state["turn"]) == ([5, 5, 3], "Cy")
    assert lines_with(evening, "Bo scores") == ["Bo scores 5, and has 5."]
    assert (evening.tap("void", roll="r4").state["scores"], evening.state["turn"]) == ([5, 0, 3], "Bo")


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        ({"do": "void", "roll": "r2"}, [7, 6]),
        ({"do": "correct", "roll": "r2", "text": "2"}, [9, 6]),
        ({"do": "void", "roll": "r0"}, [0, 6]),
    ],
)
async def test_in_pig_a_bust_that_comes_or_goes_moves_no_roll_to_another_player(evening, change, scores):
    throws(evening.start("pig", TWO), "4", "3", "1", "2", "4").answer("pass")
    assert (evening.tap(**change).state["scores"], evening.state["turn"]) == (scores, "Ann")


async def test_in_pig_only_the_rest_of_a_turn_rests_on_a_roll_that_was_really_a_bust(evening):
    throws(evening.start("pig", TWO), "4", "3", "5").answer("pass").throw("6")
    evening.answer("pass", "points", {"0": 0, "1": 2})
    lost = warning(evening, "correct", roll="r1", dice="1")
    assert [words[:16] for words in lost] == ["Ann's roll of 5", "Ann's choice “Ho"]
    assert evening.tap("correct", roll="r1", dice="1", force=True).state["scores"] == [0, 8]
    evening.tap("edit", answer=answer_id(evening, "Points to add"), choices=[{"0": 2, "1": 0}])
    assert evening.state["scores"] == [2, 6]


async def test_in_pig_a_throw_that_is_left_incomplete_does_not_cost_the_pot(evening):
    throws(evening.start("pig", TWO, options={"two_dice": True}), "4 4", "3 5", "2 3").answer("pass")
    assert evening.tap("correct", roll="r1", dice="3", force=True).state["scores"] == [13, 0]


async def test_a_correction_that_ends_the_last_turn_of_a_round_sooner_begins_no_extra_round(evening):
    evening.start("omens", TWO)
    for dice in ("4/5", "4/4", "5/6", "8/1"):
        evening.tap("roll", id=dice, dice=dice)
    rows = evening.tap("correct", roll="tap-4/4", dice="4/6", force=True).match.sheet()
    assert [(row.label, row.cells) for row in rows] == [("Round 1", [2, 4]), ("Round 2", [5, None]), ("Total", [7, 4])]
    assert plays.find(evening.tap("shelve").tracker.db, 1).progress.sheet == rows


async def test_the_starting_seat_follows_an_edit(evening):
    throws(evening.start(dice_only=True), "2/2")
    assert plays.starting_seat(evening.tracker.db, 1) is None
    evening.answer("pass", 1, "pass")
    assert plays.starting_seat(evening.tracker.db, 1) == 1
    evening.tap("edit", answer=answer_id(evening, "Whose turn is it?"), choices=[2], force=True)
    assert plays.starting_seat(evening.tracker.db, 1) == 2


async def test_a_voided_roll_does_not_change_which_card_a_later_one_turned_up(evening):
    throws(evening.start("zombie-merfolk", TWO, dice_only=True), *(f"{outer}/3" for outer in (1, 5, 4, 3, 2, 2, 1)))
    cards = [line.partition(":")[2] for line in lines_with(evening, "Card ")]
    assert [line.partition(":")[2] for line in lines_with(evening.tap("void", roll="r0"), "Card ")] == cards[1:]


async def test_a_fact_is_edited_or_removed_long_after_and_the_rest_stands(evening):
    evening.start(dice_only=True).answer("quest", 1, 8).throw("3/4")
    evening.answer("calm", "pass", 0, "quest", 2, 8)
    listed = facts(evening.match)["facts"]
    assert [fact["words"] for fact in listed if "Quest" in fact["words"]] == [
        "Quest scored: Cy; 4 items, 8 points",
        "Quest scored: Bo; 4 items, 8 points",
    ]
    before = evening.screen()
    assert evening.tap("edit", answer=answer_id(evening, "Who", -1), choices=[1]).screen() == before
    assert evening.tap("edit", answer=answer_id(evening, "Who", -1), choices=[0]).state["scores"] == [8, 0, 8]
    assert evening.tap("remove", entry=listed[-1]["id"]).state["scores"] == [0, 0, 8]
    with pytest.raises(Stale):
        evening.tap("remove", entry=listed[-1]["id"])
    assert [evening.step("undo").state["scores"] for _ in range(2)] == [[8, 0, 8], [0, 8, 8]]


async def test_an_edit_asks_whatever_its_new_answer_leads_to(evening):
    evening.start(dice_only=True).answer("quest", 1, 8, "quest", 2, 8)
    kind = answer_id(evening, "kind", 1)
    for choices, key, earlier in (([], "quest", 8), ([0], "points", None)):
        with pytest.raises(Unanswered) as asked:
            evening.tap("edit", answer=kind, choices=choices)
        assert (asked.value.prompt.key, asked.value.earlier) == (key, earlier)
    with pytest.raises(Refused, match="1 to 99"):
        evening.tap("edit", answer=kind, choices=[0, [100]])
    assert evening.tap("edit", answer=kind, choices=[0, [11]]).state["scores"] == [0, 11, 8]
    assert lines_with(evening, "Cy scores") == ["Cy scores a quest for 8 points. Ann 0, Bo 11, Cy 8."]
    assert evening.tap("edit", answer=kind, choices=[8], force=True).state["scores"] == [0, 8, 8]


async def test_a_wood_list_in_the_wrong_order_is_mended_even_once_the_game_is_over(evening):
    evening.start("how-much-wood", TWO, dice_only=True)
    woods = list(evening.match.play.table.content.woods)
    evening.answer("end", woods, {woods[0]: 2}, woods, {woods[2]: 2})
    assert evening.state["result"]["winners"] == ["Ann"]
    evening.tap("edit", answer=answer_id(evening, "Ann's list"), choices=[woods[::-1]])
    assert evening.state["result"]["winners"] == ["Bo"] and evening.spoken[-1].text == "Bo wins!"


async def test_an_entry_that_really_rests_on_a_removed_one_is_named_whole(evening):
    evening.start("how-much-wood", TWO, dice_only=True).answer("bare", "stocked")
    assert warning(evening, "remove", entry=facts(evening.match)["facts"][1]["id"]) == [
        "the choice “Wood on a bare island” (An island has wood again. 10 islands have wood.)"
    ]


async def test_a_roll_that_would_come_to_set_off_a_trigger_is_named(evening):
    (games := evening.data / "games").mkdir(exist_ok=True)
    (games / "third.toml").write_text(
        'title = "Third"\ndice = "d6"\n[[trigger]]\ntitle = "Third"\nnth = 3\nsay = "The third!"\n'
    )
    throws(evening.start("third", TWO), "1", "2", "3", "4")
    assert warning(evening, "void", roll="r0") == [
        f"{whose} stays, but turns out differently" for whose in ("Ann's roll of 3", "Bo's roll of 4")
    ]


async def test_a_phone_cannot_have_its_secret_roll_again_by_removing_the_entry(evening):
    seat_phones(evening.start("secret-society", TWO, dice_only=True), 2).answer("slam")
    evening.tap("roll", phone("Ann"), text="BOAT/1", ask=evening.match.ask_token(0))
    (fact,) = facts(evening.match)["facts"]
    assert "BOAT" not in str(fact)
    with pytest.raises(Forbidden, match="secret"):
        evening.tap("remove", phone("Ann"), entry=fact["id"])


async def test_in_a_full_game_the_warning_names_every_lost_move(evening):
    first = evening.start().throw("2/2", "r") and evening.match.play.position
    evening.play_on(until=lambda: evening.match.play.position == first + 30)
    lost = warning(evening, "correct", roll="r", text="1/5")
    assert len(lost) >= 28 and not [words for words in lost if words.endswith("move")]
    assert any(words.startswith(("Ann's choice “", "Bo's choice “")) for words in lost)


async def test_in_a_full_game_no_roll_moves_up_to_answer_for_a_voided_one(evening):
    evening.start().throw("1/5")
    evening.play_on(until=lambda: evening.prompt.key == "pirate")
    name = evening.state["turn"]
    evening.throw("2/2", "the pirate's")
    evening.play_on(until=lambda: evening.prompt.key == "action")
    assert evening.throw("3/2").status == "applied"
    assert f"{name}'s roll of 3/2" in warning(evening, "void", roll="the pirate's")
    assert evening.tap("void", roll="the pirate's", force=True).prompt.key == "pirate"


@pytest.mark.parametrize("change", [{"do": "void"}, {"do": "correct", "text": "6"}])
async def test_undo_takes_back_a_void_or_a_correction_even_after_a_restart(evening, change):
    throws(evening.start("free-play", TWO, options={"add_rolls": True}), "1", "2", "3")
    history, changed = lines_with(evening, "scores"), evening.tap(roll="r0", **change).state["scores"]
    evening = evening.restarted().step("undo")
    assert (evening.state["scores"], lines_with(evening, "scores")) == ([4, 2], history)
    assert (evening.roll("r0").status, evening.roll("r0").reading) == ("applied", None)
    evening = evening.restarted().step("redo")
    assert evening.state["scores"] == changed
    assert evening.step("undo").step("undo").state["scores"] == [1, 2]


async def test_undo_brings_back_an_ignored_roll_and_a_double_tap_undoes_nothing_more(evening):
    evening.start(dice_only=True).answer("quest", 1, 8).throw("5", "r")
    version = evening.tap("dismiss", roll="r").match.version
    assert [offer["id"] for offer in evening.tap("undo", version=version).screen()["offers"]] == ["r"]
    with pytest.raises(Stale):
        evening.tap("undo", version=version)
    assert evening.state["scores"] == [0, 8, 0]


async def test_a_phone_undoes_its_own_correction_and_not_the_tables(evening):
    seat_phones(evening.start(dice_only=True)).throw("2/2", "r")
    evening.tap("correct", roll="r", text="2/3").tap("correct", phone("Bo"), roll="r", text="2/4")
    for by in ("Ann", None, "Bo"):
        if by is None:
            evening.step("undo", phone("Bo"))
            continue
        with pytest.raises(Forbidden):
            evening.step("undo", phone(by))
    assert dice_text(evening.roll("r").dice) == "2/3"


async def test_correcting_a_voided_or_undone_roll_makes_it_count(evening):
    throws(evening.start("free-play", TWO, options={"add_rolls": True}), "1", "2", "3")
    assert evening.tap("void", roll="r0").tap("correct", roll="r0", text="5").state["scores"] == [8, 2]
    evening.throw("4", "undone")
    assert evening.step("undo").tap("correct", roll="undone", text="6").state["scores"] == [8, 8]


async def test_bringing_back_a_roll_brings_back_what_went_with_it(evening):
    throws(evening.start(dice_only=True), "1/5", "3/2", "2/2")
    assert statuses(evening.tap("void", roll="r0", force=True), 3) == ["voided", "undone", "applied"]
    assert statuses(evening.tap("unvoid", roll="r0"), 3) == ["applied"] * 3


async def test_each_die_of_a_mixed_throw_keeps_its_kind_when_typed_or_corrected(evening):
    (games := evening.data / "games").mkdir(exist_ok=True)
    (games / "mixed.toml").write_text('title = "Mixed"\ndice = "d20 + d6"\n[[trigger]]\ntitle = "All"\nscore = "sum"\n')
    evening.start("mixed", TWO).throw("d20:17 4", "r")
    evening.tap("correct", roll="r", text="d20:16 4").tap("roll", text="d20:3 4")
    assert (dice_text(evening.roll("r").dice), evening.state["scores"]) == ("d20:16 4", [20, 7])


async def test_a_kept_die_is_known_by_its_place(evening):
    evening.start("pig", TWO).throw("3 3", "r")
    evening = evening.tap("use", roll="r", keep=[1]).restarted()
    assert evening.tap("correct", roll="r", text="3 5").answer("pass").state["scores"] == [5, 0]


async def test_rules_see_of_a_die_just_what_is_stored(evening, monkeypatch):
    seen = []
    monkeypatch.setattr(dice_only, "look_and_keep", lambda die, _: seen.append(die) or (1, 1))
    read = replace(parse_dice("1/5")[0], colour="red", die_id="a", confidence=0.99, center=(0.5, 0.5))
    evening.start(dice_only=True).throw((read,))
    evening.restarted()
    assert seen == [replace(read, confidence=None, center=None)] * 2


async def test_a_taps_id_is_its_tables_own_and_outlasts_a_restart(evening):
    evening.tap("start", id="1", game="pig", players=[{"name": name} for name in TWO]).throw("4")
    evening = evening.restarted()
    for table in ("main", "second"):
        evening.tap("start", table=table, id="1", game="pig", players=[{"name": name} for name in TWO])
    assert [evening.tracker.look_at(table).match.play.position for table in ("main", "second")] == [1, 0]


async def test_a_resumed_game_lists_its_rolls_however_many_came_between(evening):
    first = throws(evening.start(dice_only=True), "2/2").match.stored.id
    throws(evening.tap("shelve"))
    for _ in range(45):
        evening.throw("5")
    assert [roll["id"] for roll in evening.tap("resume", play=first).screen()["rolls"]] == ["r0"]


@pytest.mark.parametrize("is_cut_short", [False, True])
async def test_a_change_that_saves_its_snapshots_bit_by_bit_survives_a_crash(evening, monkeypatch, is_cut_short):
    monkeypatch.setattr(match, "SNAPSHOTS_AT_ONCE", 2)
    throws(evening.start("free-play", ["Ann"], options={"add_rolls": True}), *"111111")
    if is_cut_short:
        monkeypatch.setattr(evening.tracker, "_saving_snapshots", lambda _: ())
    evening.tap("correct", roll="r0", dice="6").throw("1")
    evening = evening.restarted() if is_cut_short else evening
    assert plays.totals_by_turn(evening.tracker.db, 1) == [[0], [6], [7], [8], [9], [10], [11], [12]]
    assert evening.state["scores"] == [12] and standing(evening)


async def test_a_long_replay_holds_up_only_its_own_table(evening, monkeypatch):
    monkeypatch.setattr(slicing, "SLICE_SECONDS", -1)
    throws(evening.start("free-play", TWO, options={"add_rolls": True}), *"123456")
    taps = [{"do": "correct", "roll": "r0", "text": "6"}, {"do": "roll", "text": "1"}]
    doing = [
        asyncio.create_task(evening.tracker.do("main", adapter(AnyTap).validate_python({"id": t["do"], **t}), TABLE))
        for t in taps
    ]
    await asyncio.sleep(0)
    assert evening.throw("5", table="next door") and evening.state["scores"] == [9, 12]
    evening.throw("2")  # Even a roll that did not wait for it is not lost.
    await asyncio.gather(*doing)
    assert evening.state["scores"] == [16, 13]
