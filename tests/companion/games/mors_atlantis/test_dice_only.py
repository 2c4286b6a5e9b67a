from tests.companion.games.sitting import Sitting


def table(players=2, **options):
    return Sitting("mors-atlantis", players, dice_only=True, **options)


def test_a_plain_roll_is_read_without_a_tap():
    game = table().roll("2/6", "1/3")
    assert "Missile 4; melee or defence 6. At sea, 6 to the next boat" in game.heard and "3 to its owner" in game.heard
    assert (
        "Missile 3; melee or defence 12. At sea, 1 to its owner and 11 to the third." in game.roll("4/6 1/1 4/5").heard
    )


def test_a_naval_battle_leads_to_a_raid_with_the_survivors():
    game = table(3).choose("naval", [2, 0], {"soldiers": 2}, {"soldiers": 1}, False)
    game.roll("2/6", "2/6", "2/5", "1", "6").choose(True, "major")
    assert game.prompt.suggested["soldiers"] == 1
    game.choose({"soldiers": 1, "attack": 2}, {"melee": 1}, False, {"missile": 1}).roll("1/3", "3")
    assert game.triggers == ["naval", "raid"] and "Ann loots any 3 elements" in game.heard


def test_a_spell_can_change_a_force_between_rounds():
    game = table().choose("raid", 0, 1, {"soldiers": 2}, {"soldiers": 1}, True, 1, {}, -1)
    assert "Ann loots any 1 element from Bo" in game.heard


def test_six_spells_win():
    game = table().choose("woven", 1, True, "Blank", *["woven", 0, False] * 5, "woven", 0)
    assert (game.totals, game.result.winners, game.result.cause) == ([6, 1], (0,), "six spells")


def test_the_gods_end_it_and_only_the_tied_leaders_count_their_chips():
    game = table(3).choose("woven", 0, True, "Ares", "woven", 2, True, "Hades", *["turn"] * 25)
    assert game.offered == ["Hecate", "Blank"]
    game.choose("Hecate", {"number": 3}, {"number": 4})
    assert (game.result.winners, game.result.cause) == ((2,), "three gods")


def test_a_throw_with_the_plain_die_is_read_as_a_defence():
    assert [said.text for said in table().roll("4", "2/6 1/3 5").said[-2:]] == ["Defence 4.", "Defence 14."]


def test_any_defence_that_spells_can_give_may_be_entered():
    game = table().choose("raid", 0, 1)
    assert game.choose({"soldiers": 1, "defence": -4}).prompt.seat == 1
