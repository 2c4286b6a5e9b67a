"""Correcting, voiding and confirming rolls, where they meet undo, later turns, double taps and phones."""

import json

import pytest

from companion.engine import Refused
from companion.records.history.export import export
from companion.records.history.selection import Selection
from companion.store import rolls
from companion.tracker.match import WouldLose
from companion.tracker.taps.base import Forbidden, Stale
from drivers.dice import dice_text, parse_dice
from tests.companion.records.history.logbook import Logbook, double, json_lines
from tests.companion.tracker.evening import phone
from tests.companion.tracker.test_rolls import unsure
from tests.companion.tracker.test_taps import NAMES, seat_phones


@pytest.mark.parametrize("change", [{"do": "void"}, {"do": "correct", "text": "2/2"}])
async def test_redo_does_not_bring_back_a_roll_that_was_changed_meanwhile(evening, change):
    evening.start(dice_only=True).throw("1/5", "r")
    evening.step("undo").tap(roll="r", **change)
    with pytest.raises(Forbidden):
        evening.restarted().step("redo")


@pytest.mark.parametrize("change", [{"do": "void"}, {"do": "correct", "text": "2/2"}])
async def test_settling_a_roll_twice_changes_nothing(evening, change):
    evening.start(dice_only=True).throw("2/3", "r")
    before = evening.tap(roll="r", **change).screen()
    with pytest.raises(Stale):
        evening.tap(roll="r", **change)
    assert evening.screen() == before


async def test_a_roll_voided_by_mistake_counts_again_once_its_faces_are_given(evening):
    evening.start(dice_only=True).throw("1/5", "r")
    assert evening.tap("void", roll="r").tap("correct", roll="r", text="1/5").state["minigame"] == "pirates"


async def test_correcting_a_surplus_throw_keeps_to_the_dice_that_counted(evening):
    evening.start(dice_only=True).throw("2/2 3/5", "r")
    evening.tap("use", roll="r", keep=[1]).tap("correct", roll="r", text="2/2 3/4")
    assert (evening.roll("r").status, evening.triggers) == ("applied", ["hurricane"])


@pytest.mark.parametrize(("dice", "do"), [(unsure("3/5"), "use"), ("5", "correct")])
async def test_settling_the_reading_of_an_earlier_turns_roll_does_not_play_it_in_this_turn(evening, dice, do):
    evening.start(dice_only=True).throw(dice, "r")
    evening.answer("pass", 0).tap(do, roll="r", text="3/4")
    assert (evening.roll("r").status, evening.triggers) == ("late", [])
    assert evening.tap("use", roll="r").triggers == ["hurricane"]


async def test_a_phone_that_confirms_a_shared_die_is_not_taken_for_its_roller(evening):
    seat_phones(evening.start(dice_only=True)).throw(unsure("2/2"), "anyone's")
    evening.tap("use", phone("Bo"), roll="anyone's").answer("pass", 0).throw(unsure("2/2"), "Ann's")
    evening.tap("use", phone("Bo"), roll="Ann's")
    rolls = [evening.roll(name) for name in ("anyone's", "Ann's")]
    assert [(roll.status, roll.player) for roll in rolls] == [("applied", None), ("applied", "Ann")]


async def test_in_a_full_game_a_phone_cannot_settle_the_roll_that_another_seat_waits_on(evening):
    seat = seat_phones(evening.start()).prompt.seat
    evening.throw(unsure("2/2"), "r")
    with pytest.raises(Forbidden):
        evening.tap("use", phone(NAMES[seat - 1]), roll="r")
    assert evening.tap("use", phone(NAMES[seat]), roll="r").roll("r").status == "applied"


async def test_a_phone_cannot_wipe_out_other_players_moves_by_voiding_its_old_roll(evening):
    seat = seat_phones(evening.start()).prompt.seat
    evening.throw("2/2", "r")
    evening.play_on(until=lambda: evening.prompt.seat == (seat + 2) % 3)
    with pytest.raises(WouldLose):
        evening.tap("correct", roll="r", text="1/5")
    with pytest.raises(Forbidden, match="other players' moves"):
        evening.tap("correct", phone(NAMES[seat]), roll="r", text="1/5", force=True)
    assert evening.tap("correct", roll="r", text="1/5", force=True).triggers[-1] == "pirates"


async def test_taking_back_a_secret_answer_twice_changes_nothing(evening):
    evening.start("secret-society", NAMES[:2], stand_ins=["action"]).play_on(until=lambda: evening.match.play.together)
    evening.answer("BOAT")
    version = evening.tap("withdraw", seat=0).match.version
    with pytest.raises(Stale):
        evening.tap("withdraw", seat=0)
    assert evening.match.version == version


async def test_no_die_drops_that_die_alone_and_the_others_keep_their_crops(evening):
    evening.start(dice_only=True).throw(unsure("6/6") + unsure("3/5"), "r", crops=("AAAA", "BBBB"))
    roll = evening.tap("use", roll="r", text="6/6 3/4", drop=[0]).roll("r")
    assert (dice_text(roll.dice), dice_text(roll.reading), evening.triggers) == ("3/4", "6/6 3/5", ["hurricane"])
    assert [rolls.crop(evening.tracker.db, roll.seq, place) for place in (0, 1)] == [b"\x04\x10A", None]


async def test_a_roll_with_no_die_left_is_dismissed_and_can_still_be_used(evening):
    evening.start(dice_only=True).throw(unsure("3/4"), "r")
    assert (evening.tap("use", roll="r", drop=[0]).roll("r").status, evening.triggers) == ("dismissed", [])
    assert evening.tap("use", roll="r").triggers == ["hurricane"]


async def test_a_kept_die_moves_to_the_rolls_kept_and_into_the_log(evening):
    evening.throw(unsure("5") + parse_dice("2"), "r", kept=parse_dice("6"))
    evening.throw("1", "none kept", kept=()), evening.throw("1", "unknown")
    roll = evening.tap("use", roll="r", aside=[0]).roll("r")
    assert (dice_text(roll.dice), dice_text(roll.kept), roll.status) == ("2", "6 5", "logged")
    lines = map(json.loads, "".join(export(evening.tracker.db, Selection(), "jsonl")).splitlines())
    assert [line.get("kept") and len(line["kept"]) for line in lines] == [2, [], None]


@pytest.mark.parametrize("places", [{"drop": [2]}, {"drop": [0], "aside": [0]}, {"drop": [0], "text": "1"}])
async def test_places_that_name_no_die_change_nothing(evening, places):
    before = evening.throw(unsure("5") + unsure("2"), "r")
    with pytest.raises(Refused, match="by its place"):
        evening.tap("use", roll="r", **places)
    assert evening.roll("r") == before


async def test_a_shelved_games_roll_is_changed_there_and_the_game_on_the_table_is_left_alone(evening):
    evening.start("free-play", NAMES, options={"add_rolls": True})
    shelved, misread, extra = evening.match.stored.id, evening.throw("3/4"), evening.throw("1/1")
    version = evening.start("pig").match.version
    evening.tap("correct", roll=misread.id, dice="6/6").tap("void", roll=extra.id)
    assert (evening.state["game"], evening.match.version, evening.roll(extra.id).status) == ("pig", version, "voided")
    assert evening.tap("resume", play=shelved).state["scores"][:2] == [12, 0]
    assert evening.tap("undo").state["scores"][:2] == [12, 2]


async def test_an_imported_roll_is_settled_without_a_word_to_the_game(evening):
    Logbook(evening.data).add(json_lines({"id": "doubted", "dice": [double(3, 4, sure=False)]}))
    version, told = evening.start("free-play").match.version, []
    evening.tracker.listeners.append(lambda news: told.extend(news.events))
    for do, fields, then in (("correct", {"dice": "3/4"}, "logged"), ("void", {}, "voided"), ("unvoid", {}, "logged")):
        assert evening.tap(do, roll="doubted", **fields).roll("doubted").status == then
    assert (evening.roll("doubted").dice[0].sure, evening.match.version, told) == (True, version, [])
