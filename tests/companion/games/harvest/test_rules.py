from dataclasses import replace

from drivers.dice import parse_dice
from tests.companion.games.sitting import Sitting


def settled(**options):
    game = Sitting("harvest", 3, **options)
    return game.choose("add", 0, {"6 wood": 2, "6 ore": 1, "8 wool": 1}, "add", 2, {"6 ore": 1})


def last(game):
    return game.said[-1].text


def test_a_roll_says_who_collects_what_from_the_roller_round():
    game = settled()
    assert last(game.roll("2/4")) == "6: Ann collects 2 wood and 1 ore. Cy collects 1 ore."
    assert last(game.roll("3 3")) == "6: Cy collects 1 ore. Ann collects 2 wood and 1 ore."
    assert last(game.roll("1", "1")) == "2: nobody collects."
    assert last(game.choose("take", 0, "6 wood").roll("3/3")).startswith("6: Ann collects 1 wood and 1 ore.")


def test_the_turn_stays_with_the_roller_until_the_next_roll():
    game = settled()
    turns = [game.roll("2/4").choose("points", {"1": 1}).table.active for _ in range(4)]
    assert turns == [0, 1, 2, 0]
    assert game.choose("pass").table.active == game.roll("2/4").table.active == 1


def test_a_blocked_number_or_field_yields_nothing_until_the_raider_moves():
    game = settled().roll("3/4").choose("6 ore")
    assert last(game.roll("2/4")) == "6: Ann collects 2 wood. The raider blocks Cy's 1 ore and Ann's 1 ore."
    assert last(game.roll("3/4").choose("6").roll("2/4")).startswith("6: nobody collects. The raider blocks")
    assert "raider" not in last(game.choose("block", "nowhere").roll("2/4"))


def test_with_nothing_entered_it_calls_each_number_and_needs_no_tap():
    game = Sitting("harvest").roll("3/4", "3/4", "3/4", "3/4", "2/2")
    assert game.triggers == ["seven", "seven", "seven", "drought", "seven", "harvest"]
    assert last(game) == "4: collect your goods."


def test_the_odds_count_each_number_by_its_ways_and_leave_out_what_is_blocked():
    def odds(game):
        return [fact.value for fact in game.play.view(None).panels[0].facts]

    assert odds(settled()) == [f"{10 / 36:.0%} of rolls", f"{20 / 36:.2f}"]
    assert odds(settled().choose("block", "6")) == [f"{5 / 36:.0%} of rolls", f"{5 / 36:.2f}"]


def test_the_goal_ends_it_and_the_sheet_tells_what_was_collected():
    game = settled(goal=8).roll("2/4", "2/4").choose("points", {"2": 8})
    assert game.result.winners == (2,)
    assert game.play.rules.sheet(game.table, game.state)[0].cells == [4, 0, 0]


def test_a_calm_start_has_early_sevens_thrown_again():
    game = Sitting("harvest", calm_start=True).roll("2/2", "3/4", "2/2", "2/2", "2/2", "3/4")
    assert game.triggers == ["harvest"] * 4 + ["seven"] and game.table.active == 0
    assert "6" not in Sitting("harvest", no_raider=True).roll("3/4").offered


async def test_each_roll_is_logged_as_its_rollers_and_stays_so_when_an_earlier_one_is_voided(evening):
    evening.start("harvest")
    rolls = [evening.throw(dice) for dice in ("1/1", "2/2", "3/4")]
    assert [roll.player for roll in rolls] == ["Ann", "Bo", "Cy"]
    evening.tap("void", roll=rolls[0].id).tap("void", roll=rolls[1].id)
    assert "Seven! Cy moves the raider." in evening.history and evening.throw("1/1").player == "Ann"


async def test_a_players_own_dice_wait_for_their_turn(evening):
    evening.start("harvest", dice={"Bo": ["red"]})
    red = tuple(replace(die, colour="red") for die in parse_dice("2/2"))
    assert evening.throw(red).why == "These are Bo's dice, and the game waits for Ann."
    evening.throw("1/1")
    assert evening.throw(red).status == "applied"
