from collections import Counter

import pytest

from companion.engine import Board, Chance, Space, View
from companion.engine.bots import bot_input
from companion.engine.play import Play
from companion.shelf import all_games, new_setup
from companion.tracker.places import with_places
from tests.companion.tracker.evening import Evening

WITH_BOARDS = [game for game in all_games().values() if game.full and game.minigames]


def names(*spaces):
    return [space.name for space in with_places(View(Board(spaces))).board.spaces]


def water(x, y):
    return Space(f"{x} {y}", x, y, name="Water")


def test_spaces_that_share_a_name_are_placed_by_the_nearest_landmark():
    isles = [Space("a", 0, 0, name="Gull Quay, 4 counters", label="Gull Quay"), Space("b", 9, 0, label="Mango")]
    assert names(*isles, water(0, -1), water(0, -2), water(1, -1), water(8, 0), Space("c", 9, 1, "point")) == [
        "Gull Quay, 4 counters",
        "Mango",
        "Water, north of Gull Quay",
        "Water, 2 north of Gull Quay",
        "Water, north-east of Gull Quay",
        "Water, west of Mango",
        "South of Mango",
    ]


def test_a_board_with_no_landmark_still_names_each_space_apart():
    grid = [water(x, y) for x in range(-6, 7) for y in range(-6, 7)]
    named = names(*grid, Space("twin", 0, 0, name="Water"))
    assert len(set(named)) == len(grid) + 1
    assert named[grid.index(water(-1, 0))] == "Water, west of the middle"


@pytest.mark.parametrize("game", WITH_BOARDS, ids=lambda game: game.id)
def test_no_two_spaces_of_a_game_sound_alike(game):
    play, chance = Play(game, new_setup(game, ["Ann", "Bo", "Cy"], seed=1)), Chance(1)
    while play.waiting and play.position < 150:
        seat = next(iter(play.waiting))
        scenes = [stage.scene() for stage in play.table.stages if stage.scene]
        for view in (play.view(seat), *scenes) if play.position % 10 == 0 else ():
            spaces = with_places(view).board.spaces if view.board else []
            assert all(space.name for space in spaces)
            assert max(Counter(space.name for space in spaces).values(), default=1) == 1
            assert not [space.name for space in spaces if space.shape != "point" and ", number " in space.name]
        play.submit(bot_input(play, seat, chance))


async def test_the_screen_names_each_space_and_a_programs_options_stay_as_they_were(tmp_path):
    evening = Evening(tmp_path).start("lowly-tale")
    evening.play_on(lambda: evening.prompt.key == "action" and len(evening.prompt.options) > 20)
    offered = evening.state["awaiting"]["options"]
    assert offered == [{"value": each.value, "label": each.label} for each in evening.prompt.options if not each.secret]
    spaces = evening.screen()["play"]["view"]["board"]["spaces"]
    assert len({space["name"] for space in spaces}) == len(spaces)
    evening.tracker.close()
