"""No table is trapped in a game: it can agree to stop, and one stubborn player can neither freeze nor own it."""

import pytest

from companion.engine import Chance
from companion.engine.bots import play_out, simulate
from companion.engine.play import Input, Play
from companion.shelf import _folders, find_game, new_setup
from tests.companion.games.sitting import NAMES
from tests.companion.games.stubborn import with_stubborn_seat


@pytest.mark.parametrize("dice_only", [False, True])
@pytest.mark.parametrize("game_id", list(_folders()))
def test_a_game_can_be_ended_by_agreement_at_any_point(game_id, dice_only):
    game = find_game(game_id)
    for inputs in (0, 1, 7, 20, 33):
        play = Play(game, new_setup(game, NAMES[: game.players[1]], dice_only=dice_only, seed=inputs))
        play_out(play, Chance(inputs), at_random=[None, *play.table.seats], limit=inputs)
        if not play.table.result:
            play.submit(Input(None, "agree"))
            play_out(play, Chance(inputs), limit=inputs + 200)
            # Secret Society's agreement is to play its finale, which then decides.
            assert play.table.result.cause == "agreement" or game_id == "secret-society"
        assert play.table.result.winners or not play.table.turn_number
        assert play.view(None) and len(play.scores()) == len(play.table.seats)


@pytest.mark.parametrize(
    ("game_id", "kind", "options"),
    [
        ("how-much-wood", "thief", {}),
        ("lowly-tale", "hoarder", {}),
        ("scavenge-hunt", "hoarder", {"no_tide": True}),
    ],
)
def test_a_stubborn_player_neither_freezes_the_game_nor_wins_most(game_id, kind, options):
    game, games = with_stubborn_seat(find_game(game_id), kind), 4
    tally = simulate(game, new_setup(game, NAMES[: game.players[0]], options=options, seed=1), games, limit=3000)
    assert tally.finished == games and tally.wins[0] <= 1
