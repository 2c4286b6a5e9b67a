from tests.companion.games.secret_society.test_rules import alternate, place, ten
from tests.companion.games.sitting import Sitting


def table(players=3, **options):
    return Sitting("secret-society", players, dice_only=True, **options)


def test_a_slam_needs_no_tap_in_one_throw_or_several():
    for throws in (["BOAT/2 SEARCH/4 BOAT/5"], ["BOAT/2", "SEARCH/4", "BOAT/5"]):
        game = table().roll(*throws)
        assert "In order: search 4, boat 5 and boat 2. " in game.heard and "2 chose boat." in game.heard
        assert "Showdown" not in game.heard and game.prompt.key == "menu"
    assert "tap Showdown" in table(2).roll("TRADE/3 TRADE/3").heard


def test_with_one_double_die_a_plain_roll_is_read_out():
    assert "The inner die is 4, and it is a double." in table(stand_ins=["action"]).roll("4/4").heard


def test_a_slam_by_name_asks_only_about_those_who_share_a_word():
    game = table(stand_ins=["action"]).choose("slam")
    for word, throw in (("BOAT", "1/3"), ("GUESS", "1/1"), ("BOAT", "6/3")):
        game.choose(word).roll(throw)
    assert game.prompt.text == "Are Ann and Cy at the same location?"
    assert "Acting in order: Bo and Cy." in game.choose(True).roll(ten(0), ten(1)).heard


def test_a_showdown_on_request():
    assert "Cy wins the Showdown" in table().choose("showdown", [2, 1]).roll(ten(1), ten(2)).heard


def test_a_lone_finisher_wins():
    assert table().choose("device", [1]).result.winners == (1,)
    assert table(last_chance=True).choose("device", [1], "last turn", []).result.winners == (1,)


def test_a_whole_game_ends_in_a_challenge_that_the_companion_scores():
    game = table(last_chance=True).roll("BOAT/2 SEARCH/4 TRADE/5").choose("device", [2], "last turn", [0])
    place(game, *alternate([(2, (x, 0)) for x in range(4)], [(5, (0, 3))] * 3))
    assert (game.totals, game.result.winners) == ([6, 0, 15], (0,))


def test_a_handful_of_double_dice_has_its_doubles_counted_without_a_tap():
    for stand_ins in ([], ["action"]):
        game = table(stand_ins=stand_ins).roll(ten(3), "2/5")
        assert "3 doubles in 10 dice." in game.heard and "The inner die is 5." in game.heard


def test_a_lone_finisher_tops_the_scoreboard():
    assert table().choose("device", [1]).totals == [0, 1, 0]


def test_a_challenge_on_the_players_own_tower_needs_only_its_winner():
    game = table(last_chance=True).choose("device", [2], "won", 0)
    assert (game.totals, game.result.winners) == ([1, 0, 1], (0,))
