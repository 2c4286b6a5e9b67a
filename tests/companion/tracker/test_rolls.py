"""What becomes of a roll: applied, offered, corrected or voided."""

from dataclasses import replace

import pytest

from companion.engine import Refused
from companion.store import die_names
from companion.tracker.match import WouldLose
from companion.tracker.taps.base import Stale
from drivers.dice import dice_text, parse_dice


def unsure(text, *others, **fields):
    return (
        replace(
            parse_dice(text)[0],
            sure=False,
            confidence=0.5,
            runners_up=parse_dice(" ".join(others)) if others else (),
            **fields,
        ),
    )


async def test_with_no_game_a_roll_is_logged_and_shown(evening):
    assert evening.throw("d20:17").status == "logged"
    assert [roll["text"] for roll in evening.screen()["rolls"]] == ["d20:17"]


async def test_duplicates_are_told_by_id_never_by_value(evening):
    evening.start(dice_only=True)
    for roll_id in ("a", "a", "b"):
        evening.throw("3/4", roll_id)
    assert evening.triggers == ["hurricane", "hurricane"]


async def test_an_unsure_roll_waits_for_one_tap_and_the_log_keeps_both_readings(evening):
    evening.start(dice_only=True).throw(unsure("3/5", "3/4", colour="red", doubt="glare"), "r", crops=("anBlZw==",))
    (offer,) = evening.screen()["offers"]
    assert (offer["status"], offer["why"], offer["crops"], evening.triggers) == ("unsure", "glare", [True], [])
    roll = evening.tap("use", roll="r", text="3/4").roll("r")
    assert (roll.status, dice_text(roll.dice), dice_text(roll.reading), roll.dice[0].colour) == (
        "applied",
        "3/4",
        "3/5",
        "red",
    )
    assert evening.triggers == ["hurricane"] and evening.screen()["offers"] == []
    with pytest.raises(Stale):
        evening.tap("use", roll="r")


async def test_a_roll_older_than_the_open_turn_is_offered_even_across_a_restart(evening):
    evening.start(dice_only=True)
    evening.match.stored.progress.turn_opened -= 600
    evening.throw("2/2")
    evening = evening.restarted()
    assert evening.throw("2/3", age_ms=60_000).status == "applied"
    assert evening.answer("pass", 0).throw("3/4", "held up", age_ms=60_000).status == "late"
    assert evening.triggers == [] and evening.screen()["offers"][0]["usable"]
    assert evening.tap("use", roll="held up").triggers == ["hurricane"]


async def test_surplus_dice_are_asked_about_and_the_wrong_kind_is_stray(evening):
    evening.start(dice_only=True)
    assert evening.throw("5").status == "stray"
    assert evening.throw("2/2 3/4", "two").status == "surplus"
    assert evening.tap("use", roll="two", keep=[1]).triggers == ["hurricane"]
    assert dice_text(evening.roll("two").dice) == "2/2 3/4"


async def test_a_players_own_die_does_not_roll_for_another(evening):
    evening.start(dice_only=True, dice={"Bo": ["Red"]})
    red = (replace(parse_dice("2/2")[0], colour="red"),)
    assert (evening.throw("2/2").player, evening.throw(red).player) == (None, "Bo")
    refused = evening.answer("pass", 0).throw(red)
    assert (refused.status, refused.why) == ("stray", "These are Bo's dice, and the game waits for Ann.")


async def test_a_correction_announces_only_what_is_new(evening):
    evening.start(dice_only=True).throw("3/5", "r")
    evening.spoken.clear()
    evening.tap("correct", roll="r", text="3/4")
    assert [said.text for said in evening.spoken] == ["Hurricane!"]
    evening.throw("2/2")
    evening.spoken.clear()
    evening.tap("correct", roll="r", text="6/1")
    assert (
        evening.spoken == []
        and "Hurricane!" not in evening.history
        and "The table corrected 3/4 to 6/1." in evening.history
    )
    assert dice_text(evening.roll("r").reading) == "3/5"


async def test_a_correction_says_what_it_would_lose_and_changes_nothing_until_forced(evening):
    evening.start(dice_only=True)
    for roll_id, dice in (("trigger", "1/5"), ("pirate", "3/4"), ("next", "2/2")):
        evening.throw(dice, roll_id)
    before = evening.screen()
    with pytest.raises(WouldLose) as warning:
        evening.tap("correct", roll="trigger", text="1/6")
    assert warning.value.losses == ["the roll of 3/4"] and evening.screen() == before
    evening.tap("correct", roll="trigger", text="1/6", force=True)
    assert [evening.roll(name).status for name in ("trigger", "pirate", "next")] == ["applied", "undone", "applied"]
    assert evening.triggers == ["pirates"] and evening.restarted().state["minigame"] is None


async def test_a_voided_roll_leaves_the_game_and_stays_in_the_log(evening):
    evening.start(dice_only=True).throw("1/1", "r")
    assert evening.tap("void", roll="r").state["minigame"] is None
    assert evening.roll("r").status == "voided"


async def test_a_roll_corrected_to_dice_that_the_game_cannot_take_becomes_stray(evening):
    evening.start(dice_only=True).throw("1/1", "r")
    assert evening.tap("correct", roll="r", text="d20:3").roll("r").status == "stray"
    assert evening.state["minigame"] is None


async def test_a_typed_roll_that_does_not_fit_is_refused_and_not_logged(evening):
    evening.start(dice_only=True)
    with pytest.raises(Refused, match="waits for 1 × double die"):
        evening.tap("roll", text="5", ask=evening.match.ask_token(None))
    assert evening.screen()["rolls"] == []


async def test_a_typed_3_4_is_a_double_d10_where_one_is_awaited(evening):
    evening.start("ants", ("Ann", "Bo"), dice_only=True)
    typed, read = evening.throw("3/4", text="3/4"), evening.throw("3/4")
    assert (typed.dice[0].kind, typed.status, read.dice[0].kind, read.status) == (
        "double_d10",
        "applied",
        "double_d6",
        "stray",
    )


@pytest.mark.parametrize(("dice", "tap"), [(unsure("3/5"), "use"), ("3/5", "correct")])
async def test_a_late_roll_is_still_late_once_its_reading_is_settled(evening, dice, tap):
    evening.start(dice_only=True).throw(dice, "held up", age_ms=60_000)
    assert evening.tap(tap, roll="held up", text="3/4").roll("held up").status == "late"
    assert evening.triggers == []
    assert evening.tap("use", roll="held up").triggers == ["hurricane"]


@pytest.mark.parametrize(
    ("called", "die_id", "owner"),
    [
        ("ruby", "go-1+px-2", "Bo"),
        ("Ruby + Lucky", "go-1+px-2", "Bo"),
        ("px-2", "go-1+px-2", "Bo"),
        ("Tower", "usb-a#2", "Bo"),
        ("Ruby", "usb-a", None),
    ],
)
async def test_a_players_own_sensor_die_is_known_by_its_name(evening, called, die_id, owner):
    die_names.remember(evening.tracker.db, {"go-1": "Ruby", "px-2": "Lucky", "usb-a": "Tower"})
    evening.start(dice_only=True, dice={"Bo": [called]})
    assert evening.throw((replace(parse_dice("2/2")[0], die_id=die_id),)).player == owner
