import pytest

from companion.engine import Refused
from tests.companion.games.sitting import refereed

KEEP, RE_ROLL = {"choice": False}, {"choice": True}


def soldiers(*counts):
    return [{"soldiers": count} for count in counts]


def plan(missile=0, melee=0, defense=0):
    return {"choice": {"missile": missile, "melee": melee, "defense": defense}}


def monster(missile, melee):
    return {"missile": missile, "melee": melee}


def fought(minigame, forces, *inputs):
    result = refereed("mors-atlantis", minigame, {"forces": forces}, *inputs)
    return result["winner"], result["left"], result["rounds"]


@pytest.mark.parametrize("force", [{"hero": True}, {"soldiers": 9}, {"soldiers": 2, "hero": True}])
def test_MA7_six_dice_at_most_and_six_for_a_hero(force):
    winner, left, _ = fought("naval", [force, {"soldiers": 1}], (0, "2/6 " * 6), (1, "2/1"), (0, "1"), (1, "6"))
    assert (winner, left[1]) == (0, 0)


def test_MA8_MA_R1_dice_count_round_the_boats_still_afloat_and_attacks_add_up():
    first = [(0, "2/2"), (1, "3/1"), (2, "6/2"), (0, "1"), (1, "3"), (2, "1")]
    second = [(0, "2/6"), (2, "4/1"), (0, "1"), (2, "5")]
    assert fought("naval", soldiers(1, 1, 1), *first, *second) == (0, [1, 0, 0], 2)


def test_MA9_returned_dice_are_re_rolled_together_once_and_then_defend():
    volleys = [(0, "1/1 3/1"), (1, "2/6"), (0, RE_ROLL), (0, "1/5 2/3")]
    assert fought("naval", soldiers(2, 1), *volleys, (0, "1"), (1, "2")) == (0, [2, 0], 1)


def test_MA10_one_unit_falls_for_each_die_received():
    volleys = [(0, "2/3 2/3 1/2"), (1, "2/4 2/4"), (0, KEEP)]
    assert fought("naval", soldiers(3, 2), *volleys, (0, "5"), (1, "5")) == (0, [1, 0], 1)


def test_MA_R2_a_tie_costs_nothing_and_both_sides_can_fall():
    volleys = [(0, "2/4"), (1, "2/4")]
    assert fought("naval", soldiers(1, 1), *volleys, (0, "4"), (1, "4"), *volleys, (0, "3"), (1, "3")) == (
        None,
        [0, 0],
        2,
    )
    melee = [(0, plan(melee=1)), (1, plan(melee=2)), (0, "1/6"), (1, "1/6 1/6"), (0, "1"), (1, "1")]
    assert fought("raid", soldiers(1, 1), *melee) == (None, [0, 0], 1)


@pytest.mark.parametrize(
    ("forces", "plans", "cause"),
    [
        (soldiers(2, 2), [(0, plan(melee=1))], "add up to 2"),
        (soldiers(2, 2), [(0, plan(melee=2)), (1, plan(melee=2))], "add up to 4"),
        (soldiers(2, 2), [(0, plan(defense=2))], "one die must attack"),
        ([{"soldiers": 3, "hero": True}, {"soldiers": 1}], [(0, plan(melee=5, defense=4))], "add up to 6"),
    ],
)
def test_MA11_MA_R4_the_whole_pool_is_split_with_at_least_one_attack_die(forces, plans, cause):
    with pytest.raises(Refused, match=cause):
        fought("raid", forces, *plans)


def test_MA12_MA13_missiles_score_differences_against_inner_dice_and_the_d6():
    forces = [{"soldiers": 5, "monsters": [monster(2, 1)]}, {"soldiers": 1}]
    missiles = [(0, plan(missile=5)), (1, plan(melee=1, defense=1)), (0, "6/1 1/3 4/4 4/4 4/4 4/4")]
    assert fought("raid", forces, *missiles, (1, "6/2 4")) == (0, [6, 0], 1)
    with pytest.raises(Refused, match="Melee: roll 1 "):
        fought("raid", forces, *missiles, (1, "6/2 5"))


def test_MA14_MA_R5_survivors_keep_what_their_new_pool_allows():
    missiles = [(0, plan(1, 2, 1)), (1, plan(missile=2)), (0, "1/1"), (1, "6/1 6/1"), (0, "1/1 1"), (1, "1")]
    melee = [(0, {"choice": {"melee": 2, "defense": 0}}), (0, "1/2 1/2"), (1, "3")]
    assert fought("raid", soldiers(4, 1), *missiles, *melee) == (0, [2, 0], 1)
    with pytest.raises(Refused, match="Defence: give 0 to 1"):
        fought("raid", soldiers(4, 1), *missiles, (0, {"choice": {"melee": 0, "defense": 2}}))


def test_MA_R3_MA_R6_soldiers_fall_then_the_last_monster_and_monsters_defend_with_the_d6_alone():
    forces = [{"soldiers": 1}, {"monsters": [monster(0, 1), monster(0, 4)]}]
    first = [(0, plan(missile=1)), (0, "6/1"), (1, "1"), (1, "1/1"), (0, "6")]
    assert fought("raid", forces, *first, *first[:3]) == (0, [1, 0], 2)

    forces = [{"soldiers": 2}, {"soldiers": 1, "hero": True, "monsters": [monster(0, 4)]}]
    missiles = [(0, plan(missile=2)), (1, plan(melee=1, defense=5)), (0, "6/1 6/1"), (1, "1/1 " * 5 + "1")]
    with pytest.raises(Refused, match="Melee: roll 1 double die"):
        fought("raid", forces, *missiles)


def test_MA15_MA_R7_five_rounds_in_a_row_without_a_loss_drive_the_raider_off():
    def round_of(dice, defence):
        return [(0, plan(melee=dice)), (0, "1/1 " * dice), (1, "1/6"), (0, defence), (1, "6")]

    forces = [{"soldiers": 2}, {"monsters": [monster(0, 1)]}]
    assert fought("raid", forces, *round_of(2, "6") * 5) == (1, [2, 1], 5)
    assert fought("raid", forces, *round_of(2, "6") * 4, *round_of(2, "1"), *round_of(1, "6") * 5) == (1, [1, 1], 10)


def test_MA_R8_an_undefended_island_falls_without_dice():
    assert fought("raid", [{"hero": True}, {}]) == (0, [1, 0], 0)


@pytest.mark.parametrize(
    ("minigame", "forces", "cause"),
    [
        ("naval", [{"soldiers": 1}, {}], "empty"),
        ("naval", [{"soldiers": 1}, {"soldiers": 1, "monsters": [monster(1, 1)]}], "do not fight at sea"),
        ("raid", [{}, {"soldiers": 1}], "no units"),
        ("raid", soldiers(1, 1, 1), "at most 2"),
    ],
)
def test_an_illegal_force_is_refused_with_the_cause(minigame, forces, cause):
    with pytest.raises(Refused, match=cause):
        fought(minigame, forces)


def test_MA2_the_referee_refuses_more_soldiers_than_a_player_owns():
    with pytest.raises(Refused, match="equal to 20"):
        fought("raid", soldiers(21, 0))
