from tests.companion.games.sitting import Sitting


def table(**options):
    return Sitting("lowly-tale", dice_only=True, **options)


def test_plain_rolls_and_a_hurricane_need_no_tap():
    game = table().roll("5/2", "2/6", "3/4", "6/3", "3/4")
    assert game.triggers == ["hurricane", "hurricane"]
    assert "Look at 5, keep up to 2." in game.heard and "Look at 2, keep up to 2." in game.heard


def test_a_monsters_roll_sets_nothing_off():
    game = table().roll("1/5", "3/4", "2/2", "1/1", "1/5")
    assert game.triggers == ["pirates", "rlyeh"]
    assert "The pirate sails 4 hexes south-east." in game.heard and "Cthulhu wades 5 hexes north." in game.heard


def test_a_re_roll_sets_nothing_off_whether_or_not_blocked_was_tapped():
    game = table().roll("1/5", "2/2").choose("blocked").roll("3/4", "1/1").choose(True)
    assert game.triggers == ["pirates"] and "1 hex north" in game.heard
    assert game.roll("3/4").choose(False).triggers == ["pirates", "hurricane"]


def test_after_the_pirate_has_sailed_a_trigger_needs_no_question():
    assert table().roll("1/5", "2/2").choose("sailed").roll("3/4").triggers == ["pirates", "hurricane"]


def test_chain_reactions():
    assert table(chain_reactions=True).roll("1/5", "3/4").choose("sailed").triggers == ["pirates", "hurricane"]


def test_no_roller_is_named_until_the_table_says_and_not_past_a_turns_worth_of_rolls():
    game = table()
    assert game.prompt.seat is None
    assert game.choose("pass", 1, "pass").prompt.seat == 2
    assert game.roll(*["2/2"] * 4).prompt.seat == 2
    assert game.roll("2/2").prompt.seat is None


def test_a_mini_game_on_request_names_no_roll():
    game = table().roll("2/2").choose("hurricane", "deal", 1, {"number": 16})
    assert [(said.trigger, said.roll) for said in game.said if said.trigger] == [("hurricane", None)]
    assert "Bo 6, Cy 5 and Ann 5" in game.heard


def test_the_score_is_worked_out_from_the_quests_entered():
    game = table().choose("quest", 1, 8)
    for _ in range(10):
        game.choose("quest", 0, 3)
    game.choose({"4": 1, "2": 2}, {}, {"3": 1})
    assert (game.totals, game.result.winners, game.result.cause) == ([22, 8, -3], (0,), "last quest")


def test_cthulhu_leaving_the_board_ends_the_game():
    game = table().choose("quest", 2, 0, {"number": 7}).roll("1/1", "4/6").choose("left", {}, {}, {})
    assert (game.totals, game.result.cause) == ([0, 0, 7], "Cthulhu")
    assert "left" not in table(cthulhu_stops=True).roll("1/1", "4/6").offered
