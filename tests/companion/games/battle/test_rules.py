from dataclasses import replace

import pytest

from companion.engine import Chance, Refused
from companion.engine.play import Input
from companion.games.battle.odds import Terms, attacker_wins, losses, outlook
from drivers.dice import parse_dice
from tests.companion.games.sitting import Sitting


def battle(attackers=9, defenders=9, **options):
    return Sitting("battle", **options).choose(0, {"attackers": attackers, "defenders": defenders})


def armies(game):
    fight = game.state.battles[-1]
    return fight.attack.armies, fight.defence.armies


def coloured(**throws):
    return tuple(replace(die, colour=colour) for colour, text in throws.items() for die in parse_dice(text))


def seen(game, **throws):
    return game.submit(Input(game.prompt.seat, "roll", dice=coloured(**throws)))


def test_three_against_two_falls_as_published():
    assert losses(Terms(), 3, 2) == {(0, 2): 2890, (1, 1): 2611, (2, 0): 2275}
    assert losses(Terms(), 1, 1) == {(0, 1): 15, (1, 0): 21}


def test_the_odds_of_going_on_agree_with_battles_fought_out():
    chance, left = Chance(1), []
    for _ in range(3000):
        attackers, defenders = 6, 5
        while attackers and defenders:
            throws = ([chance.between(1, 6) for _ in range(n)] for n in (min(attackers, 3), min(defenders, 2)))
            wins = attacker_wins(Terms(), *throws)
            attackers, defenders = attackers - wins.count(False), defenders - wins.count(True)
        left += [attackers] if attackers else []
    assert outlook(Terms(), 6, 5) == pytest.approx((len(left) / 3000, sum(left) / len(left)), rel=0.04)
    assert outlook(Terms(), 1, 1) == pytest.approx((15 / 36, 1))
    assert "Ann's chance is 42%." in battle(1, 1).heard and "chance" not in battle(1, 1, show_odds=False).heard


def test_highest_meets_highest_and_the_defender_wins_ties():
    game = battle(4, 3).roll("1 6 4", "4 5")
    assert armies(game) == (3, 2) and "Ann loses 1 and Bo loses 1: 3 against 2." in game.heard
    game.roll("6 6 1", "5 5")
    assert game.triggers == ["taken"] and game.totals == [1, 0] and "3 armies left" in game.heard


def test_nobody_throws_more_dice_than_they_have_armies():
    game = battle(1, 1).roll("3")
    with pytest.raises(Refused, match="1 × d6"):
        game.roll("3 4")
    assert game.roll("3").triggers == ["held"] and game.totals == [0, 1]


def test_fewer_dice_take_a_tap_since_the_rest_may_still_come():
    assert armies(battle().roll("6", "5", "1", "4", "4")) == (9, 7)
    assert armies(battle().roll("6 5").choose("enough").roll("4").choose("enough")) == (9, 8)


def test_a_double_die_is_two_dice_and_the_odd_one_by_its_outer_face():
    assert armies(battle().roll("1/2", "3/6", "3/1")) == (8, 8)
    assert armies(battle().roll("1/2 3/6", "3/1")) == (8, 8)
    assert armies(seen(battle(), blue="3/1", red="1/2 3/6")) == (8, 8)


def test_two_colours_sort_themselves_and_are_known_from_then_on():
    game = seen(battle(4, 9), white="6 6", red="1 2 3")
    assert armies(game) == (2, 9)
    assert armies(seen(game, white="1 1", red="2 2")) == (2, 7)
    assert armies(seen(game, white="1", red="2 2")) == (2, 6)
    assert armies(seen(seen(game, white="1 1"), red="2 2")) == (2, 4)


def test_one_sides_dice_may_be_of_any_colours():
    assert armies(seen(seen(battle(), red="6", white="6 6"), red="1", white="1")) == (9, 7)


@pytest.mark.parametrize("throw", [{"red": "6 6", "white": "1 1"}, {"red": "6 6 1 1"}])
def test_it_asks_where_neither_colour_nor_number_tells(throw):
    game = seen(battle(2, 5), **throw)
    assert game.prompt.text == "Which dice are the attacker's?"
    assert armies(game.choose([2, 3])) == (0, 5)


def test_a_retreat_goes_to_the_defender_and_an_attack_called_off_to_nobody():
    game = battle().choose("retreat")
    assert game.state.battles == []
    game.choose(1, [5, 5]).roll("1 1 1", "1 1").choose("retreat", "end")
    assert game.triggers == ["retreat"] and game.result.winners == (0,)


@pytest.mark.parametrize(
    ("options", "defence", "left"),
    [
        ({"ties": "attacker"}, "5 4", (9, 7)),
        ({"fortified": True}, "4 3", (8, 8)),
        ({"defence_dice": 3}, "4 3 2", (9, 6)),
        ({"one_stays": True}, "5 4", (6, 9)),
    ],
)
def test_house_rules(options, defence, left):
    assert armies(battle(**options).roll("5 4 3", defence)) == left


async def test_players_own_dice_may_be_thrown_together_whoever_attacks(evening):
    evening.start("battle", ("Ann", "Bo"), dice={"Ann": ["red"], "Bo": ["blue"]}).answer(1, [5, 5])
    assert evening.throw(coloured(red="1 1", blue="6 6 6")).status == "applied"
    assert armies(evening.match.play) == (5, 3)
