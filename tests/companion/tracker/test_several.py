"""Several answers in one tap, and the questions that one screen asks."""

from dataclasses import replace

import pytest

from companion.engine import Refused
from companion.engine.inputs import Input
from companion.tracker.taps.base import Stale
from companion.tracker.taps.facts import facts
from companion.tracker.taps.several import questions_ahead
from tests.benchmarks.tap_scripts import SCRIPTS, new_play, scripted
from tests.benchmarks.taps import asked, battle_taps, counted, earlier_taps, screens
from tests.companion.tracker.evening import Evening, phone


def give(evening, ask=None, **answers):
    return evening.tap("answers", ask=ask, answers=[{"key": key, "choice": choice} for key, choice in answers.items()])


def raid(tmp_path):
    return give(Evening(tmp_path).start("mors-atlantis", dice_only=True), menu="raid", raider=0, target=1)


async def test_a_chip_is_one_entry_and_is_undone_as_one(tmp_path):
    evening = Evening(tmp_path).start(dice_only=True)
    ask = evening.match.open_ask
    give(evening, ask, menu="quest", scorer=1, quest=8)
    assert [fact["words"] for fact in facts(evening.match)["facts"]] == ["Quest scored: Bo; 4 items, 8 points"]
    with pytest.raises(Stale):
        give(evening, ask, menu="quest", scorer=1, quest=8)
    assert evening.tap("undo").match.play.position == 0
    assert evening.tap("redo").screen()["play"]["players"][1]["score"]["total"] == 8


async def test_one_wrong_answer_leaves_all_of_them_out(tmp_path):
    evening = Evening(tmp_path).start(dice_only=True)
    for answers in ({"menu": "quest", "scorer": 7}, {"scorer": 1}):
        with pytest.raises(Refused):
            give(evening, **answers)
        assert evening.screen()["play"]["prompts"][0]["text"] == "Roll to explore"


async def test_the_questions_ahead_follow_the_draft_and_change_nothing(tmp_path):
    match = raid(tmp_path).match
    boat, island = (each["name"] for each in questions_ahead(match, {}))
    ahead = questions_ahead(match, {boat: {"soldiers": 1, "monsters": 1}, island: {"soldiers": 2}})
    assert [each["key"] for each in ahead] == ["force", "monster", "force", "pause", "plan"]
    assert [each["objection"] for each in questions_ahead(match, {boat: {"soldiers": 0}})] == [
        "A boat needs at least one unit."
    ]
    assert match.play.position == 3


async def test_a_boat_and_an_island_are_remembered_apart_even_after_a_restart(tmp_path):
    evening = raid(tmp_path).answer({"soldiers": 3}, {})
    give(evening, menu="raid", raider=1, target=0)
    assert [each["answer"]["soldiers"] for each in questions_ahead(evening.match, {})] == [1, 0]
    evening = give(evening.answer({"soldiers": 2}, {}).restarted(), menu="raid", raider=0, target=2)
    assert [each["answer"]["soldiers"] for each in questions_ahead(evening.match, {})] == [3, 0]


async def test_an_undone_screen_comes_back_as_it_was_filled_in(tmp_path):
    evening = raid(tmp_path)
    answers = [{"key": "force", "choice": {"soldiers": soldiers}} for soldiers in (3, 2)]
    evening.tap("answers", answers=answers).tap("undo")
    boat, *_ = ahead = questions_ahead(evening.match, {})
    assert [each["answer"]["soldiers"] for each in ahead[:2]] == [3, 2]
    mended = questions_ahead(evening.match, {boat["name"]: {"soldiers": 2}})
    assert [each["answer"]["soldiers"] for each in mended[:2]] == [2, 2]


async def test_a_battles_screen_ends_with_the_first_blind_choice_unless_a_phone_makes_it(tmp_path):
    evening = give(Evening(tmp_path).start("ants", dice_only=True), menu="battle", attacker=0, defender=1)
    assert [(each["key"], each["blind"]) for each in questions_ahead(evening.match, {})] == [
        ("ants", False),
        ("stand", True),
    ]
    evening.tap("sit", phone("Ann's"), seat=0)
    assert [each["key"] for each in questions_ahead(evening.match, {})] == ["ants"]


async def test_each_squad_is_remembered_from_its_own_last_battle(tmp_path):
    evening = Evening(tmp_path).start("ants", dice_only=True)
    for defender, ants in ((1, [7, 4]), (2, [6, 2])):
        give(evening, menu="battle", attacker=0, defender=defender, ants=ants)
        evening.tap("answer", player="Ann", choice="withdraw").tap("answer", choice="fight")
    give(evening, menu="battle", attacker=1, defender=2)
    assert questions_ahead(evening.match, {})[0]["answer"] == {"1": 4, "2": 2}


async def test_the_menu_shows_a_hauls_questions_only_while_one_is_due(tmp_path):
    evening = Evening(tmp_path).start("ants", dice_only=True)
    assert questions_ahead(evening.match, {}) == []
    give(evening, menu="challenge", island="leaf", card=0, commit=[2, 0, 0]).tap("roll", dice="9/9 9/9")
    assert [each["key"] for each in questions_ahead(evening.match, {})] == ["menu", "staying", "load"]
    assert questions_ahead(give(evening, menu="haul", staying=[1, 0, 0], load=[0, 0, 0]).match, {}) == []


async def test_a_blind_question_goes_only_to_who_may_answer_it_and_its_answer_to_nobody(tmp_path):
    evening = raid(tmp_path).tap("sit", phone("Bo's"), seat=1).answer({"soldiers": 3}, {"soldiers": 1}, False)
    assert [prompt["type"] for prompt in evening.screen()["play"]["prompts"]] == ["split", "hidden"]
    with pytest.raises(Refused):
        give(evening, plan={"missile": 3})
    assert "3 missile" not in str(evening.answer({"missile": 3}).screen(phone("Bo's")))


@pytest.mark.parametrize("game", SCRIPTS)
def test_every_chip_is_legal_and_a_scripted_game_takes_fewer_taps(game):
    menu = next(iter(new_play(game, 0).waiting.values()))
    for chip in (chip for option in menu.options if option.chips for chip in option.chips()):
        play = new_play(game, 0)
        for key, choice in chip["answers"].items():
            play.submit(Input(next(iter(play.waiting)), "choose", choice, key=key))
    inputs = scripted(game, 0)
    assert sum(counted(taps) for taps, _ in screens(game, 0, inputs)) < earlier_taps(game, 0, inputs)


@pytest.mark.parametrize(("game", "seeds"), [("evolution", 8), ("mors-atlantis", 1)])
def test_a_battle_takes_at_most_five_taps_before_its_first_throw(game, seeds):
    assert max(count for seed in range(seeds) for count in battle_taps(game, seed)) <= 5


@pytest.mark.parametrize("game", ["antiquarium", "evolution", "how-much-wood", "scavenge-hunt", "zombie-merfolk"])
def test_every_chip_on_a_question_is_a_legal_answer_to_it(game):
    play, seen = new_play(game, 1), 0
    for given in scripted(game, 1):
        prompt = asked(play)
        for chip in (chip for row in prompt.chips for chip in row.chips):
            assert next(iter(chip.answers)) == prompt.key
            answer = chip.answers[prompt.key]
            prompt.accept(dict(prompt.suggested or {}) | answer if prompt.chips[0].tallies else answer)
            seen += 1
        play.submit(replace(given))
    assert seen
