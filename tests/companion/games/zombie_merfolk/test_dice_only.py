from tests.companion.games.sitting import Sitting


def table(players=2, **options):
    return Sitting("zombie-merfolk", players, dice_only=True, **options)


def test_plain_rolls_turn_cards_with_no_tap():
    game = table().roll("1/1", "6/6", "6/5", "6/4")
    assert "Card 1: no attack." in game.heard and "Roll again." in game.heard
    assert "Card 2: volcano!" in game.heard and "Card 3: attack two!" in game.heard
    assert game.triggers == ["attack", "attack"]


def test_the_deck_is_made_whole_on_request_by_passing_the_turn_and_when_it_runs_out():
    assert len(table().roll("1/1").choose("reshuffle").state.deck) == 36
    assert len(table().roll("1/1").choose("pass", 0).state.deck) == 36
    assert len(table().roll(*["1/1"] * 37).state.deck) == 35


def test_an_attack_asks_for_the_others_pieces_only_where_it_hits():
    game = table().choose("attack", 1, {"mercenary": 1}).roll("1/1").choose(False, {"mercenary": 1, "outpost": 1})
    game.roll("1/1", "1/1", "6/2").choose({"0": 1}, {"0": 1, "1": 1}).roll("1/2").choose(True)
    assert "Lost at Territory 2: Ann's fence and Bo's mercenary." in game.heard and game.prompt.key == "menu"


def test_an_attack_with_real_cards():
    game = table().choose("cards", 0, {"large_boat": 1}, {"none": 1, "one": 1}, {}, {"0": 1, "1": 1}, 1, True)
    assert "Lost at Territory 1: Bo's large boat." in game.heard


def test_the_battle_bag_by_itself():
    assert "Cy loses a piece." in table(3).choose("bag", {"0": 2, "2": 1}).roll("1/3").heard


def test_the_score_comes_from_cubes_outposts_and_for_a_tie_the_routes():
    game = table().choose(*["cube", 0] * 6, *["cube", 1] * 4, {"1": 2}, {"number": 0}, {"number": 3})
    assert (game.totals, game.result.winners) == ([6, 6], (1,))
    assert table(cubes_only=True).choose(*["cube", 0] * 10).result.winners == (0,)


def test_the_deck_falls_during_a_guided_attack_and_is_whole_after_it():
    game = table().choose("attack", 1, {"mercenary": 2}).roll("1/1")
    assert len(game.play.sight(None).deck) == 35
    assert len(game.roll("1/1").choose(True).play.sight(None).deck) == 36


def test_the_latest_cube_breaks_the_last_tie():
    game = table(last_cube_wins_ties=True).choose("cube", 1, "cube", 0).agree()
    assert game.choose({}, {"number": 2}, {"number": 2}).result.winners == (0,)
