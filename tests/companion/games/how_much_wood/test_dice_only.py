import pytest

from companion.engine.prompts import Surplus
from tests.companion.games.sitting import Sitting

WOODS = ["maple", "pine", "oak", "birch", "cedar"]


def table(players=2, **options):
    return Sitting("how-much-wood", players, dice_only=True, **options)


def test_a_scavenge_needs_no_tap():
    game = table().roll("5/1,2,3", "6/1,1,1", "3/1,1,1")
    assert [said.then.split()[-1] for said in game.said] == ["random.", "choice.", "nothing."]


def test_a_double_die_stands_in_for_a_scavenge():
    assert "of your choice" in table(stand_ins=["triple_d6"]).roll("6/1", "2/2").heard


def test_log_rolling_asks_only_who_and_how_much():
    game = table(3, real_coins=True).choose("log-rolling", 2, 0, {"2": 1, "0": 1}, "left")
    game.choose("right", "left", "right", "left").roll("6/1,1,1")
    assert "Put Cy's beaver in its lodge. Ann may take 1 of the 1 put aside." in game.heard


def test_wilds_run_out():
    game = table()
    for _ in range(6):
        game.choose("thump-off", 1).roll("1/2", "4/3")
    assert [lodge.wilds for lodge in game.state.lodges] == [0, 5] and "cannot be had" in game.heard


def test_a_whole_game_is_scored_from_lists_and_lodges():
    game = table().choose("thump-off", 0).roll("1/2", "4/3").choose("lodge", 0, WOODS)
    assert game.prompt.suggested["wilds"] == 1
    assert game.choose({"oak": 1, "wilds": 1}).totals == [6, 0]
    game.choose(*["bare"] * 6, "stocked", "bare")
    assert "The game ends" not in game.heard and "The game ends" in game.choose("bare").heard
    game.choose("end", {"oak": 2, "cedar": 1, "wilds": 1}, WOODS[::-1], {"cedar": 2})
    assert (game.totals, game.result.winners, game.result.cause) == ([10, 10], (1,), "islands bare")


def test_a_double_die_out_of_the_blue_is_the_great_beavers():
    game = table().roll("4/2")
    assert [(said.trigger, said.roll) for said in game.said if said.trigger] == [("thump-off", "roll 0")]
    game.roll("4/6", "5/1", "2/6")
    assert "The Great Beaver wins, 5 to 2. The challenger loses" in game.heard and game.prompt.key == "menu"
    assert "of your choice" in game.roll("6/1,1,1").heard


def test_an_unnamed_challenger_is_asked_for_only_to_be_given_a_wild():
    game = table().roll("1/4", "2/1")
    assert "may take one washed-up wood" in game.heard and game.prompt.key == "menu"
    game.roll("1/2", "2/3").choose(1)
    assert [lodge.wilds for lodge in game.state.lodges] == [0, 1]


def test_two_double_dice_at_once_are_asked_about():
    with pytest.raises(Surplus):
        table().roll("1/2 3/4")


def test_the_chart_follows_the_house_rule_for_an_equal_scavenge():
    for equal_steals, ending in ((False, "Equal: nothing."), (True, "Equal: at random too.")):
        view = Sitting("how-much-wood", dice_only=True, equal_steals=equal_steals).play.view(None)
        assert view.panels[0].cards[0].text.endswith(ending)
