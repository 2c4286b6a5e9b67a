"""A hand of dice, from each kind of source, at a real table."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.engine import ROLL, Chance, Die, Refused
from companion.engine.bots import play_out
from companion.engine.history import Record, replay
from companion.engine.holding import Holding, Keeping, usual_keep
from companion.engine.recorded import RecordedPlay
from companion.shelf import all_games, new_setup
from companion.tracker.match import WouldLose
from drivers.dice import parse_dice
from tests.companion.engine.hand_games import ASIDE_GAME, BOX_GAME


@pytest.fixture
def games(monkeypatch):
    for game in (BOX_GAME, ASIDE_GAME):
        monkeypatch.setitem(all_games(), game.id, game)


@pytest.fixture
def boxes(evening, games):
    return evening.start("boxes", ("Ann", "Bo"))


@pytest.fixture
def aside(evening, games):
    return evening.start("aside", ("Ann",))


def seen(evening, dice, kept="", roll_id=None):
    return evening.throw(dice, roll_id, kept=parse_dice(kept) if kept else ())


def sensed(evening, **faces):
    return evening.throw(tuple(Die("d6", face, die_id=name) for name, face in faces.items()))


def held(evening):
    hand = evening.prompt.hand
    return "".join(map(str, hand.faces)) + ("" if hand.is_certain else "?")


def tap(evening, *faces):
    return evening.answer(evening.prompt.hand.keep(faces))


async def test_under_a_camera_a_turn_costs_one_tap_and_a_restart_forgets_nothing(boxes):
    assert boxes.state["awaiting"]["hand"] is False
    seen(boxes, "1 2 3 5 5")
    assert boxes.state["awaiting"]["hand"] is True
    seen(boxes, "4 4 6", "1 2")
    boxes = boxes.restarted()
    assert held(boxes) == "12446"
    seen(boxes, "1 1", "1 2 4")
    assert boxes.state["awaiting"]["hand"] is False
    assert seen(boxes, "6").status == "stray"
    ones = boxes.screen()["play"]["prompts"][0]["options"][0]
    assert (ones["spot"], ones["badge"]) == ("ones", "3")
    boxes.answer("ones")
    assert (boxes.state["scores"], boxes.state["turn"]) == ([3, 0], "Bo")
    assert boxes.screen()["play"]["sheet"][0]["cells"] == [3, None]


async def test_the_first_throw_may_come_in_parts_over_the_last_players_dice(boxes):
    seen(boxes, "1 2 3", "5 5")
    assert (boxes.state["awaiting"]["dice"], boxes.state["awaiting"]["hand"]) == (["d6", "d6"], False)
    seen(boxes, "5 6", "1 2 3")
    seen(boxes, "4 4 4", "1 5")
    assert held(boxes) == "14445"


async def test_a_spare_die_is_not_taken_for_a_kept_one(boxes):
    seen(boxes, "1 2 3 5 6", "5")
    seen(boxes, "4 4 4", "1 2 5")
    assert held(boxes) == "12444"


async def test_a_die_kept_out_of_view_is_guessed_even_if_a_spare_one_would_fit(boxes):
    seen(boxes, "1 2 3 5 6", "5")
    seen(boxes, "4 4 4", "1 5")
    assert held(boxes) == "14445?"


async def test_a_throw_waits_for_an_unsure_one_before_it(boxes):
    seen(boxes, "1 2 3 5 5")
    unsure = seen(boxes, (Die("d6", 5, sure=False), *parse_dice("4 4")), "5 5")
    last = seen(boxes, "6 6", "5 5 5")
    assert (last.status, held(boxes)) == ("stray", "12355")
    assert held(boxes.tap("use", roll=unsure.id).tap("use", roll=last.id)) == "55566"


async def test_sensor_dice_tell_which_were_thrown(boxes):
    sensed(boxes, a=5, b=5, c=1)
    sensed(boxes, d=2, e=3)
    sensed(boxes, a=6, b=6)
    assert held(boxes) == "12366"


async def test_two_sensor_dice_make_five_and_are_kept_by_tap(boxes):
    sensed(boxes, a=5, b=5), sensed(boxes, a=1, b=2), sensed(boxes, a=3)
    tap(boxes, 5, 5)
    sensed(boxes, a=6, b=6), sensed(boxes, b=4)
    assert (held(boxes), boxes.prompt.hand.throws_left) == ("45566", 1)


async def test_double_dice_collect_and_are_kept_by_tap_even_after_the_next_has_landed(boxes):
    for die in ("5/1", "2/5", "3/6"):
        boxes.throw(die)
    assert held(boxes) == "12355"
    boxes.throw("4/4")
    tap(boxes, 5, 5)
    with pytest.raises(Refused, match="2 dice are thrown again already"):
        tap(boxes, 1, 2, 5, 5)
    boxes.throw("5/1")
    assert held(boxes) == "44555"
    tap(boxes, 5, 5, 5)
    assert boxes.throw("1/1 2/2").status == "surplus"
    boxes.throw("5/5")
    assert boxes.answer("fives").state["scores"] == [25, 0]


async def test_a_guess_is_shown_and_one_tap_changes_it(boxes):
    boxes.throw("1 2 3 5 5"), boxes.throw("1 4 6")
    assert held(boxes) == "14556?"
    assert boxes.screen()["play"]["prompts"][0]["hand"]["guess"] == "Kept 5 5"
    assert held(boxes.answer("kept:1,2")) == "11246"


async def test_a_guess_is_asked_about_only_where_it_changes_the_score(boxes):
    boxes.throw("1 2 3 5 5"), boxes.throw("1 4 6")
    assert boxes.answer("scratch").state["turn"] == "Bo"
    boxes.throw("1 2 3 5 5"), boxes.throw("1 4 6")
    boxes.answer("fives")
    assert (boxes.state["scores"], boxes.prompt.options[0].label) == ([0, 0], "Kept 5 5 (fives: 10)")
    assert boxes.answer("kept:3,5").state["scores"] == [0, 5]


async def test_the_camera_overrules_a_tap_and_a_tap_settles_a_typed_throw(boxes):
    boxes.throw("1 2 3 5 5")
    tap(boxes, 1, 2)
    boxes.throw("6 6 6")
    assert held(boxes) == "12666"
    seen(boxes, "4 4", "6 6 6")
    assert held(boxes) == "44666"


@pytest.mark.parametrize("choice", ["keep:5", "keep:x", "keep:" + "1" * 5000, "kept:1,2", ["keep:"], None])
async def test_a_wrong_tap_is_refused(boxes, choice):
    boxes.throw("1 2 3 5 5")
    with pytest.raises(Refused):
        boxes.answer(choice)


async def test_a_correction_follows_a_die_that_the_camera_goes_on_misreading(boxes):
    seen(boxes, "1 2 3 5 5", roll_id="first"), seen(boxes, "4 4 4", "5 5")
    boxes.answer("chance")
    seen(boxes, "1 1 1 1 1"), boxes.answer("ones")
    with pytest.raises(WouldLose) as warning:
        boxes.tap("correct", roll="first", text="1 2 3 5 6")
    assert ["turns out differently" in loss for loss in warning.value.losses] == [True]
    boxes.tap("correct", roll="first", text="1 2 3 5 6", force=True)
    assert boxes.restarted().state["scores"] == [23, 5]


async def test_a_bumped_die_is_voided_out_of_a_past_hand_and_brought_back(boxes):
    seen(boxes, "1 2 5 5 5"), seen(boxes, "3", "1 2 5 5", "bump")
    boxes.answer("fives")
    seen(boxes, "1 1 1 1 1"), boxes.answer("ones")
    assert boxes.tap("void", roll="bump", force=True).state["scores"] == [15, 5]
    assert boxes.tap("unvoid", roll="bump", force=True).state["scores"] == [10, 5]


async def test_dice_set_aside_leave_the_hand_and_all_come_back(aside):
    seen(aside, "1 2 2 2 3 4"), seen(aside, "1 5", "1 2 2 2")
    assert (held(aside), aside.prompt.hand.aside) == ("15", ((1, 2, 2, 2),))
    seen(aside, "1 2 3 4 6 6")
    seen(aside, "5 2 3 4 4", "1")
    assert aside.answer("bank").state["scores"] == [300 + 150 + 100 + 50]


async def test_keeping_a_die_that_does_not_score_is_refused_with_the_cause(aside):
    seen(aside, "1 2 2 2 3 4")
    assert seen(aside, "1 1 1 1", "1 3").why == "A 3 does not score."
    assert seen(aside, "1 1 1 1 1 1").why == "Set aside at least one die before you throw again."
    with pytest.raises(Refused, match="A 4 does not score"):
        tap(aside, 4)
    tap(aside, 2, 2)
    assert aside.throw("1 1 1 1").why == "A 2 does not score."


async def test_what_was_set_aside_unseen_is_asked_at_the_bank(aside):
    aside.throw("1 5 2 3 4 4"), aside.throw("1 2 3 4 4")
    aside.answer("bank")
    assert [option.label for option in aside.prompt.options] == ["Kept 1 (Bank 200)", "Kept 5 (Bank 150)"]


async def test_roll_for_me_throws_what_is_not_tapped(boxes):
    boxes.throw("1 2 3 5 5")
    assert tap(boxes, 5, 5).prompt.hand.keep((5, 5)) is ROLL
    boxes.tap("roll_for_me", ask=boxes.match.ask_token(0))
    assert len(boxes.screen()["rolls"][-1]["dice"]) == 3
    assert boxes.prompt.hand.is_certain


@pytest.mark.parametrize("game", [BOX_GAME, ASIDE_GAME])
def test_random_play_ends_and_replays_the_same(game):
    for seed in range(12):
        play, taken = RecordedPlay(game, new_setup(game, ["Ann"], seed=seed)), []
        start, submit = play.snapshot, play.submit
        play.submit = lambda given, submit=submit, taken=taken: taken.append(given) or submit(given)
        play_out(play, Chance(seed), limit=2000)
        again = replay(game, play.setup, Record(start, taken))
        assert play.table.result
        assert (again.lost, again.play.state) == ([], play.state)


FACES = st.integers(1, 6)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.data())
def test_the_true_hand_is_always_among_those_thought_possible(data):
    def throw(names):
        return [Die("d6", data.draw(FACES), die_id=name) for name in names]

    def told(dice):
        return dice if source == "sensor" else [replace(die, die_id=None) for die in dice]

    source = data.draw(st.sampled_from(["camera", "half-blind camera", "sensor", "typed"]))
    truth, spares = throw("abcde"), throw("xy"[: data.draw(st.integers(0, 2))])
    holding = Holding(Keeping(5, "d6", False, lambda _: None, usual_keep))
    holding = holding.after(told(truth), told(spares) if "camera" in source else None, None)
    for _ in range(2):
        thrown = throw(sorted(data.draw(st.sets(st.sampled_from("abcde"), min_size=1))))
        kept = [die for die in truth if die.die_id not in {each.die_id for each in thrown}]
        in_view = [die for die in kept if source == "camera" or data.draw(st.booleans())]
        holding = holding.after(told(thrown), told(in_view + spares) if "camera" in source else None, None)
        truth = kept + thrown
        assert tuple(sorted(die.outer for die in truth)) in [version.faces() for version in holding.versions]
        assert len(holding.versions) == 1 or source in ("typed", "half-blind camera")
