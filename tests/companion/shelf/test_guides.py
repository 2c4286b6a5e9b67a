"""Each of the nine guides teaches the game that is really played."""

from dataclasses import replace

import pytest

from companion.engine import Chance, Refused
from companion.engine.bots import bot_input
from companion.engine.play import Play, roll_awaited
from companion.shelf import all_games, find_game, games_at, guides, new_setup
from companion.shelf.guides import NAMES, lessons_of, steps_now, worked_turn

NINE = [game for game in all_games().values() if game.full and game.dice_only and game.package.startswith("companion")]
each_game = pytest.mark.parametrize("game", NINE, ids=lambda game: game.id)
LONGEST_STEP = 200
GAMES_TRIED, MOVES_TRIED = 30, 250


def questions(game, seed, *, dice_only):
    play, chance = Play(game, new_setup(game, NAMES[:3], dice_only=dice_only, seed=seed)), Chance(seed)
    while play.waiting and play.position < MOVES_TRIED:
        yield play, (seat := next(iter(play.waiting)))
        play.submit(bot_input(play, seat, chance))


@each_game
def test_the_worked_turn_is_played_by_the_rules(game):
    turn = worked_turn(game)
    assert turn.set_up.board and turn.after != turn.set_up
    assert any(move.then for move in lessons_of(game).example.moves)
    assert all("{" not in move.text for move in turn.moves)


@pytest.mark.parametrize("change", [{"roll": "5/2"}, {"asked": "plunder"}])
def test_an_example_that_the_rules_do_not_bear_out_is_refused(monkeypatch, change):
    game = find_game("lowly-tale")
    lessons = lessons_of(game).model_copy(deep=True)
    moves = lessons.example.moves
    moves[1] = moves[1].model_copy(update=change)
    monkeypatch.setattr(guides, "lessons_of", lambda _: lessons)
    with pytest.raises(Refused, match="example"):
        worked_turn(game)


@each_game
@pytest.mark.parametrize("dice_only", [False, True])
def test_the_first_question_has_a_step_and_what_it_suggests_is_on_offer(game, dice_only):
    play, seat = next(questions(game, 0, dice_only=dice_only))
    steps, prompt = steps_now(play, seat, private=True), play.waiting[seat]
    offered = [option.value for option in getattr(prompt, "options", ())] + (["roll"] if roll_awaited(prompt) else [])
    assert steps and all(step["suggests"] in (None, *offered) for step in steps)


@each_game
def test_every_step_is_short_and_comes_up_in_play(game):
    unseen = dict(enumerate(lessons_of(game).steps))
    assert max(len(step.text) for step in unseen.values()) <= LONGEST_STEP
    for seed in range(GAMES_TRIED):
        for dice_only in (False, True):
            if any(step.way == "dice only" if dice_only else step.way != "dice only" for step in unseen.values()):
                for play, seat in questions(game, seed, dice_only=dice_only):
                    unseen = {n: step for n, step in unseen.items() if not step.fits(play, seat, private=True)}
                    if not unseen:
                        return
    pytest.fail(f"These never came up: {[step.text for step in unseen.values()]}")


def test_a_step_does_not_give_a_secret_option_away():
    game = find_game("lowly-tale")
    scoring = next(n for n, step in enumerate(lessons_of(game).steps) if step.offers == "score")
    play, seat = next(
        (play, seat)
        for play, seat in questions(game, 0, dice_only=False)
        if scoring in [step["id"] for step in steps_now(play, seat, private=True)]
    )
    assert scoring not in [step["id"] for step in steps_now(play, seat, private=False)]


def test_a_faulty_guide_costs_only_its_steps(tmp_path, monkeypatch, caplog):
    (tmp_path / "badly_guided").mkdir()
    (tmp_path / "badly_guided" / "guide.toml").write_text('[[steps]]\ntxet = "Roll."')
    monkeypatch.syspath_prepend(tmp_path)
    assert lessons_of(replace(find_game("ants"), package="badly_guided")).steps == []
    assert "guide.toml" in caplog.text and "steps" in caplog.text


def test_every_game_and_game_file_on_the_shelf_has_an_age_and_a_difficulty(tmp_path):
    assert [game.id for game in games_at(tmp_path).values() if not (game.age and game.difficulty)] == []
