from tests.companion.games.sitting import Sitting


def table(players=2, **options):
    return Sitting("ants", players, dice_only=True, **options)


def test_a_plain_roll_is_read_with_no_tap():
    assert "the enemy loses 3 ants. In a challenge, 7, or 9 with a bonus ant" in table().roll("7/4").heard
    assert "total of 19. With bonus ants: 20 with 1, 22 with 2 and 25 with 3" in table().roll("10/7 4/3 5/5").heard


def test_a_double_d6_stands_in_for_a_plain_roll():
    assert "the enemy loses 3 ants" in table(stand_ins=["double_d10"]).roll("2/1", "1/4").heard


def test_a_challenge_on_a_card_of_the_tables_own_and_its_haul():
    game = table().choose("challenge", "sugar", -1, "speed", [4, 9, 15], {"walker": 2}).roll("9/4 5/2")
    assert "17 in all, with a bonus of 3" in game.heard
    assert "Take 2 sugar" in game.choose("haul", {"worker": 3}, {"2": 1}).heard
    assert "haul" not in game.offered


def test_a_battle_asks_only_how_many_ants():
    game = table().choose("pass", 1, "battle", {"1": 5, "0": 2}, "fight", "fight")
    assert game.prompt.seat == 1
    assert "Bo wins the battle. Bo holds the space with 4 ants" in game.roll("9/1", "2/1").heard


def test_a_game_to_its_end():
    game = table(short_game=True).choose("colony").roll("3/3", "8/1")
    game.choose("challenge", "leaf", 0, {"worker": 1}).roll("5/5")
    game.choose("empty", ["sugar", "honey"])
    assert "One more island" in game.heard
    game.choose("empty", ["sugar", "honey", "cheese"], 1)
    game.choose(0, {"sugar": 2, "honey": 2, "leaf": 3, "crumb": 3, "wood": 4, "seed": 4, "cheese": 5})
    game.choose(-1, ["sugar", "wood"], [5, 1], [3, 2], [6, 4], {"sugar": 7})
    assert (game.totals, game.result.winners, game.result.cause) == ([31, 31], (1,), "rare islands empty")


def test_stop_and_score_asks_who_ended_the_game_only_on_a_tie():
    def stop(sugar):
        return table().choose("end", 0, {"sugar": 2}, 0, {"sugar": sugar})

    assert stop(2).choose(1).result.winners == (1,)
    assert stop(2).choose(-1).result.winners == (0, 1)
    assert stop(1).result.winners == (0,)
