from tests.companion.games.sitting import Sitting


def table(players=2):
    return Sitting("evolution", players, dice_only=True)


def test_a_plain_shake_needs_no_tap():
    game = table().roll("2/5", "3/1")
    assert "Strength 7" in game.heard and "Strength 4" in game.heard and game.prompt.key == "menu"


def test_a_fight_starts_from_the_strength_cards_entered():
    game = table(3).choose("evolve", 2, "strength", "wipe-out", 2, 0, {"germs 2": 2, "germs 0": 4})
    game.roll("3/6", "2/1").choose(False)
    assert "Cy 11, Ann 7." in game.heard and "Ann is wiped out, and loses 4 germs" in game.heard


def test_absorption_asks_only_for_germs_and_genes():
    game = table().choose("absorb", 1, {"germs 1": 3, "germs 0": 1, "genes 1": 1, "genes 0": 2})
    game.roll("2/4", "2/4").choose(True)
    assert "Bo takes a gene. Absorption is over." in game.heard and game.prompt.key == "menu"


def test_a_turn_opens_with_that_players_allowance():
    assert "5 actions. First top up to 3 germs." in table().choose("evolve", 1, "vitality", "pass", 1).heard


def test_the_third_victory_card_ends_the_game():
    game = table().choose("evolve", 0, "victory", *["evolve", 1, "victory"] * 3)
    assert (game.totals, game.result.winners) == ([1, 3], (1,))


def test_a_stalled_table_may_stop():
    assert table().choose("evolve", 1, "germs").agree().result.winners == (1,)
