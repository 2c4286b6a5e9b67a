"""Hints and easy bots, in every game that has a bot."""

from copy import deepcopy
from dataclasses import replace

import pytest

from companion.engine import ROLL, Chance, Refused, Roll
from companion.engine.bots import bot_input
from companion.engine.hints import has_hint, hint
from companion.engine.play import Play, roll_awaited
from companion.shelf import all_games, find_game, new_setup
from tests.companion.games.sitting import NAMES

ADVISING = [game for game in all_games().values() if game.full and game.full.gives_hints]


def questions(game, moves, seed=0, *, easy=False):
    play, chance = Play(game, new_setup(game, NAMES[:3], seed=seed)), Chance(seed)
    while play.waiting and play.position < moves:
        yield play, (seat := next(iter(play.waiting)))
        play.submit(bot_input(play, seat, chance, easy=easy))


def hinted(game, moves):
    return ((play, seat) for play, seat in questions(game, moves) if has_hint(play, seat))


@pytest.mark.parametrize("game", ADVISING, ids=lambda game: game.id)
def test_a_hint_is_legal_is_the_same_twice_and_changes_nothing(game):
    for play, seat in hinted(game, 50):
        prompt, before = play.waiting[seat], (deepcopy(play.state), play.table.chance.state)
        for with_secrets in {True, prompt.secret}:
            advice = hint(play, seat, with_secrets=with_secrets)
            assert advice["text"] and advice == hint(play, seat, with_secrets=with_secrets)
            if advice["choice"] is None:
                assert roll_awaited(prompt)
            else:
                prompt.accept(advice["choice"])
        assert before == (play.state, play.table.chance.state) and not play.table.said


def test_all_six_prompts_have_hints():
    wanted = {"roll", "pick_one", "pick_several", "order", "split", "text"}
    for name in ("secret-society", "lowly-tale", "scavenge-hunt"):
        for play, seat in hinted(find_game(name), 150):
            if (kind := play.waiting[seat].describe(private=True)["type"]) in wanted:
                assert hint(play, seat, with_secrets=True)["text"]
                wanted.remove(kind)
    assert not wanted


def test_a_hint_for_all_to_see_is_the_same_whatever_the_hand():
    game, private = find_game("evolution"), set()
    play, seat = next(hinted(game, 1))
    public = hint(play, seat, with_secrets=False)
    for first in range(0, 30, 3):
        play.state.colonies[seat].hand[:] = range(first, first + 3)
        assert hint(play, seat, with_secrets=False) == public
        private.add(hint(play, seat, with_secrets=True)["choice"])
    assert public["without_secrets"] and len(private) > 1


def test_a_secret_question_has_no_hint_for_all_and_a_quiz_has_none_at_all():
    play, seat = next(hinted(find_game("ants"), 1))
    with pytest.raises(Refused, match="secret"):
        hint(play, seat, with_secrets=False)
    assert not list(hinted(find_game("times-tables"), 10))


def test_a_bot_that_cannot_play_without_its_hand_says_so():
    game = find_game("evolution")
    needy = replace(game, full=replace(game.full, bot=lambda _setting, sight, *_: sight.hand[0]))
    play = Play(needy, new_setup(game, NAMES[:2], seed=0))
    with pytest.raises(Refused, match="must see"):
        hint(play, next(iter(play.waiting)), with_secrets=False)


def test_an_easy_bot_loses_to_the_usual_one():
    game, wins = find_game("evolution"), [0, 0]
    for seed in range(6):
        play, chance = Play(game, new_setup(game, NAMES[:2], seed=seed)), Chance(seed)
        while play.waiting:
            seat = next(iter(play.waiting))
            play.submit(bot_input(play, seat, chance, easy=seat == seed % 2))
        wins[play.table.result.winners == (seed % 2,)] += 1
    assert wins[True] <= 1


def test_an_easy_bot_does_not_give_itself_points_or_end_the_game(tmp_path):
    pig = find_game("pig", tmp_path)
    always_rolling = replace(pig, full=replace(pig.full, bot=lambda *_: ROLL))
    asked = [play.waiting[seat] for play, seat in questions(always_rolling, 150, easy=True)]
    assert {prompt.key for prompt in asked if not isinstance(prompt, Roll)} == {"menu"}
