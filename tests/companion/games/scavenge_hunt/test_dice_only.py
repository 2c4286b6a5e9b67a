from tests.companion.games.sitting import Sitting


def table(players=3, **options):
    return Sitting("scavenge-hunt", players, dice_only=True, **options)


def test_a_plain_roll_is_read_with_no_tap():
    game = table().roll("1/5")
    assert "Run 6, or shout 1 word of 5 letters. At tea, go back. The Cannon hits and is spoiled." in game.heard
    assert game.prompt.key == "menu"


def test_whoever_spoils_the_cannon_is_not_offered_it_again():
    assert table().choose("cannon", 1).roll("2/3").choose("cannon").offered == [0, 2]


def test_the_tide_is_called_after_ten_still_turns_running():
    game = table().choose(*["still"] * 9, "moved", *["still"] * 9)
    assert "tide" not in game.heard
    assert "The tide comes in" in game.choose("still").heard
    assert "still" not in table(no_tide=True).offered


def test_a_game_to_its_end():
    game = table().choose("pink-steve", [1]).roll("1/3")
    game.choose("race", [2, 0], 12, 2).roll("6/5", "4/4")
    assert "Cy may take the item" in game.heard
    game.choose("shouting", [0, 1], -1).roll("1/3").choose(["red"], ["err"], [])
    assert "Bo may take the item" in game.heard
    game.choose("complete", [0, 2], 2).roll("1/5").choose(["error"], ["river"], [])
    assert game.triggers == ["pink-steve", "race", "shouting", "shouting"]
    assert (game.result.winners, game.totals) == ((2,), [5, None, 5])
