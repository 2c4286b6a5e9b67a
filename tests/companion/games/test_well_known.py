"""What must hold of each game in a folder that has only one way to play."""

import tomllib

import pytest

from companion.engine import Chance
from companion.engine.bots import simulate
from companion.engine.history import Record, replay
from companion.shelf import all_games, find_game, game_file, new_setup
from tests.companion.games.test_registry import begin, check_drawable, standing, steps, symbols

pytestmark = pytest.mark.parametrize(
    "game_id", [game.id for game in all_games().values() if not (game.full and game.dice_only)]
)


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_random_play_under_any_house_rules_can_be_drawn_and_replayed(game_id, seed):
    play = begin(game_id, seed)
    first, inputs = play.snapshot, []
    for step in steps(play, 80, Chance(seed), randomness=3):
        inputs.append(step.input)
        assert {said.trigger for said in step.said} <= {None, *play.game.calls}
        assert all(len(row.cells) == len(play.table.seats) for row in play.rules.sheet(play.table, play.state))
        if play.waiting:
            check_drawable(play, next(iter(play.waiting)), symbols(play.game))
    again = replay(play.game, play.setup, Record(first, inputs))
    assert not again.lost and standing(again.play) == standing(play)


def test_bots_finish_with_the_fewest_and_the_most_players(game_id):
    game = find_game(game_id)
    for players in game.players:
        assert simulate(game, new_setup(game, [f"Bot {seat}" for seat in range(players)], seed=1), 1).finished == 1


def test_it_has_a_guide_a_cover_and_a_picture_for_each_call(game_id):
    game = find_game(game_id)
    guide = tomllib.loads(game_file(game.package, "guide.toml"))
    assert guide["dice"] and all(section["title"] and section["text"] for section in guide["sections"])
    assert game.calls and {"cover", *game.calls} <= symbols(game)
