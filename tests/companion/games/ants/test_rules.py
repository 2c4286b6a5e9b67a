from collections import Counter

import pytest

from companion.engine import Refused
from companion.games.ants.army import CASTES, group, size
from companion.games.ants.state import Squad, list_of
from tests.companion.games.sitting import Sitting, refereed

TRAIL = "leaf to crumb"
CHALLENGE, UNLOAD, RE_FORM, PASS = (("challenge", ""), ("unload", ""), ("re-form", ""), ("pass", ""))


def marching(caps=None, enemy=None, *, players=2, **options):
    """Ann's turn. She lives by the leaves and Bo by the seeds. Each one's caps may be given as (place, ants, *load)."""
    game = Sitting("ants", players, **options)
    game.choose(*["leaf", "seed", "wood"][:players], *["heavy and quick"] * players, 0)
    for colony, given in zip(game.state.colonies, (caps, enemy), strict=False):
        if given:
            colony.squads[0] = Squad("cap", given[0], given[1], load=list(given[2:]))
    game.state.decks = {name: list(range(9, -1, -1)) for name in game.state.decks}
    return game.restart_turn()


def squad(game, seat=0, hat=0):
    return game.state.colonies[seat].squads[hat]


def reach(game):
    return {place for action, place in game.offered if action in ("march", "attack")}


def at_war(mine, theirs, **options):
    return marching(("leaf", *mine), (TRAIL, *theirs), **options).choose(("attack", TRAIL))


def challenged(kind, committed, dice, **setup):
    setup = {"type": kind, "thresholds": [4, 9, 15], "squad": group(3, 3, 4)} | setup
    return refereed("ants", "challenge", setup, (0, {"choice": committed}), (0, dice))


def scored(*homes, ender=None):
    wants = {"sugar": {"value": 4, "need": 0, "penalty": 5}, "wood": {"value": 1, "need": 2, "penalty": 3}}
    players = [{"list": wants, "home": home} for home in homes]
    return refereed("ants", "score", {"players": players, "rare": ["sugar", "honey"], "ender": ender})


def test_AN1_the_islands():
    game = Sitting("ants")
    content = game.content
    assert [(game.state.stocks[name], content.islands[name].weight) for name in content.rare] == [(20, 3)] * 3
    assert (
        sorted((game.state.stocks[n], content.islands[n].weight) for n in content.common)
        == [(40, 1)] * 3 + [(40, 2)] * 2
    )
    for island in content.islands.values():
        assert Counter(card.type for card in island.cards) == {"strength": 4, "speed": 4, "none": 2}
        assert all(a < b < c for a, b, c in (card.thresholds for card in island.cards))
    assert all(content.distances[route[0]][route[-1]] == 3 for route in content.routes) and len(content.routes) == 11


def test_AN2_the_army():
    assert {name: (c.count, c.strength, c.speed, c.bonus) for name, c in CASTES.items()} == {
        "warrior": (5, 5, 2, "strength"),
        "walker": (5, 1, 5, "speed"),
        "worker": (10, 3, 3, None),
    }
    assert [own.ants for own in marching().state.colonies[1].squads] == [group(5, 0, 5), group(0, 5, 5), group()]


def test_AN3_AN_R9_rivals_roll_and_losers_choose_again():
    game = Sitting("ants", 3)
    assert game.offered == game.content.common
    game.choose("leaf", "leaf", "leaf").roll("7/1", "2/10", "7/5")
    assert [game.prompt.seat, game.roll("3/9").prompt.seat] == [0, 2]
    assert "leaf" not in game.roll("4/1").offered
    assert [colony.gate for colony in game.choose("wood", "seed").state.colonies] == ["wood", "seed", "leaf"]


def test_AN4_all_twenty_ants_join_squads_of_at_most_ten():
    game = Sitting("ants").choose("leaf", "seed", "own")
    with pytest.raises(Refused, match="0 to 10"):
        game.choose(group(5, 5, 1))
    game.choose(group(2, 0, 0))
    with pytest.raises(Refused, match="8 to 10"):
        game.choose(group(3, 0, 4))
    game.choose(group(3, 0, 5))
    assert squad(game, hat=2).ants == group(0, 5, 5)


def test_AN5_the_lists():
    game = marching()
    content = game.content
    for wants in content.lists:
        assert [want.value for name, want in wants.items() if name in content.rare] == [5, 4]
        assert [want.value for name, want in wants.items() if name in content.common] == [3, 2, 1, 1]
    assert set(Counter(name for wants in content.lists for name in wants).values()) == {10, 12}
    assert len(set(game.state.lists)) == 2 and marching(seed=2).state.lists != game.state.lists


def test_AN6_the_first_player_is_named_or_drawn():
    def first(answer, seed=1):
        return Sitting("ants", seed=seed).choose("leaf", "seed", "mixed", "mixed", answer).prompt.seat

    assert first(1) == 1 and {first(-1, seed) for seed in range(12)} == {0, 1}


def test_AN7_each_squad_acts_once_in_any_order():
    game = marching()
    assert UNLOAD not in game.offered and CHALLENGE not in game.offered
    game.choose(("switch", "helmet"), ("march", "leaf"))
    assert squad(game, hat=1).place == "leaf" and game.state.to_act == ["cap"]
    assert game.choose(PASS).prompt.seat == 1


@pytest.mark.parametrize(("ants", "pace"), [(group(1, 4, 0), 2), (group(0, 4, 1), 3), (group(0, 4, 0), 5)])
def test_AN8_the_slowest_ant_sets_the_pace(ants, pace):
    game = marching(("colony leaf", ants))
    assert max(game.content.distances["colony leaf"][place] for place in reach(game)) == pace


def test_AN9_where_a_squad_may_not_go():
    assert {TRAIL, "crumb to leaf"} & reach(marching(("leaf", group(0, 0, 3)), (TRAIL, group(1)))) == {TRAIL}
    assert not {"path seed", "colony seed"} & reach(marching(("seed", group(0, 3))))
    game = marching().choose(("march", "leaf"))
    assert "leaf" not in reach(game) and TRAIL in reach(game)
    assert "path leaf" in reach(marching().choose(("march", "path leaf")))


def test_AN10_the_card_is_shown_and_then_up_to_four_ants_roll():
    game = marching(("leaf", group(5, 0, 5))).choose(CHALLENGE)
    assert "Strength challenge at Compost! Beat 4, 9 or 15" in game.heard
    with pytest.raises(Refused, match="1 to 4"):
        game.choose(group(5))
    assert len(game.choose(group(2, 0, 1)).prompt.kinds) == 3


def test_AN11_AN_R2_bonus_ants_halve_the_lowest_inner_dice_one_by_one():
    dice = "1/9 2/3 3/5"
    assert challenged("strength", group(2, 1), dice) == {"total": 9, "bonus": 3, "tier": 1, "gained": 1}
    assert challenged("speed", group(2, 1), dice)["bonus"] == 1
    assert challenged("none", group(2, 1), dice)["bonus"] == 0


@pytest.mark.parametrize(("dice", "gained"), [("2/1 2/1", 0), ("4/1 5/1", 1), ("10/1 5/1", 2), ("8/1 8/1", 8)])
def test_AN12_a_threshold_must_be_beaten(dice, gained):
    assert challenged("none", {"worker": 2}, dice)["gained"] == gained


def test_AN13_AN_R7_committed_ants_wait_at_home_for_their_squad():
    game = marching(("leaf", group(2, 0, 5))).choose(CHALLENGE, group(0, 0, 2)).roll("1/1 1/1")
    assert (squad(game).ants, squad(game).waiting) == (group(2, 0, 3), group(0, 0, 2))
    game.choose(PASS, PASS, PASS, ("march", "colony leaf"))
    assert (squad(game).ants, size(squad(game).waiting)) == (group(2, 0, 5), 0)


def test_AN14_a_load_is_limited_by_strength_and_by_heads():
    assert challenged("none", {"warrior": 2}, "9/1 9/1", squad=group(2, 5), weight=2, load=[1])["gained"] == 2
    assert challenged("none", {"warrior": 2}, "9/1 9/1", squad=group(5), load=[1])["gained"] == 2


def test_AN15_cards_are_reshuffled_only_when_all_are_used():
    game = marching(("leaf", group(5, 0, 5)))
    game.state.decks["leaf"] = [3, 7]
    assert game.choose(CHALLENGE, group(1)).roll("1/1").state.decks["leaf"] == [3]
    game.choose(PASS, PASS, PASS, CHALLENGE, group(1)).roll("1/1")
    assert sorted(game.state.decks["leaf"]) == list(range(10))


def test_AN16_AN_R4_blows_land_together_and_each_round_is_chosen_in_secret():
    game = at_war([group(3)], [group(0, 0, 5)])
    heard = game.heard
    assert game.choose("fight").prompt.secret and game.heard == heard
    game.choose("fight").roll("5/3", "2/9")
    assert (size(squad(game).ants), size(squad(game, 1).ants), game.prompt.key) == (3, 3, "stand")
    game.choose("fight", "fight").roll("10/1", "3/1")
    assert (squad(game).ants, squad(game).place, squad(game, 1).place) == (group(1), TRAIL, "colony seed")
    assert game.state.to_act == ["helmet"]


def test_AN17_AN_R5_the_victor_chooses_casualties_and_what_to_keep():
    game = at_war([group(1, 2), "leaf"], [group(0, 0, 2), "sugar", "wood"])
    game.choose("fight", "fight").roll("9/1", "2/1").choose(group(0, 1))
    for too_much_or_too_little in ({"leaf": 1, "sugar": 1, "wood": 1}, {"sugar": 1}):
        with pytest.raises(Refused, match=r"carry|room"):
            game.choose(too_much_or_too_little)
    game.choose({"sugar": 1, "wood": 1})
    assert sorted(squad(game).load) == ["sugar", "wood"] and game.state.stocks["leaf"] == 41


def test_AN17_AN_R7_when_both_fall_the_loads_go_back_and_the_squads_are_whole_at_home():
    game = at_war([group(2), "leaf", "leaf"], [group(1), "sugar"]).choose("fight", "fight").roll("9/1", "9/1")
    assert (game.state.stocks["leaf"], game.state.stocks["sugar"]) == (42, 21)
    assert squad(game) == Squad("cap", "colony leaf", group(2)) and game.state.to_act == ["helmet"]


def test_AN18_a_retreat_keeps_one_resource_which_must_still_be_unloaded():
    game = at_war([group(3), "leaf", "sugar"], [group(1), "wood"]).choose("withdraw", "withdraw", "sugar")
    assert (squad(game).place, squad(game).load, squad(game, 1).load) == ("colony leaf", ["sugar"], [])
    assert game.state.colonies[0].home == {}
    assert game.choose(PASS, PASS, PASS, UNLOAD).state.colonies[0].home == {"sugar": 1}


def test_AN19_AN_R6_a_surrender_is_paid_from_the_squad_or_else_from_home():
    game = at_war([group(3)], [group(2), "wood", "sugar"]).choose("fight", "withdraw", "wood")
    assert (squad(game).load, squad(game, 1).place, game.state.stocks["sugar"]) == (["wood"], "colony seed", 21)
    game = at_war([group(3)], [group(2)])
    game.state.colonies[1].home = {"seed": 2, "honey": 1}
    game.choose("fight", "withdraw", "seed")
    assert [colony.home for colony in game.state.colonies] == [{"seed": 1}, {"seed": 1, "honey": 1}]


def test_AN19_AN_R6_debts_are_paid_from_the_next_earnings_oldest_first():
    assert at_war([group(3)], [group(2)]).choose("withdraw", "fight").state.colonies[0].debts == [1]
    game = marching(("leaf", group(0, 0, 5)), players=3)
    game.state.colonies[0].debts = [2, 1]
    game.choose(CHALLENGE, group(0, 0, 1)).roll("5/1")
    assert [colony.home for colony in game.state.colonies] == [{}, {}, {"leaf": 1}]
    assert (squad(game).load, game.state.colonies[0].debts) == ([], [1])


@pytest.mark.parametrize(
    ("place", "empty", "cause"),
    [
        ("sugar", ["honey", "cheese"], "rare islands empty"),
        ("leaf", ["wood", "seed", "crumb"], "common islands empty"),
        ("leaf", ["wood", "seed", "honey", "cheese"], None),
    ],
)
def test_AN20_the_end(place, empty, cause):
    game = marching((place, group(0, 0, 5)))
    game.state.stocks |= dict.fromkeys(empty, 0) | {place: 1}
    game.choose(CHALLENGE, group(0, 0, 2)).roll("9/1 9/1")
    assert (game.result and game.result.cause) == cause
    assert ("One more island" in game.heard) == (cause is None)


def test_AN21_only_the_ending_squad_counts_its_load():
    game = marching(("sugar", group(0, 0, 6)), (TRAIL, group(2), "sugar"))
    game.state.lists = [0, 0]
    game.state.stocks |= {"sugar": 3, "honey": 0, "cheese": 0}
    game.choose(CHALLENGE, group(0, 0, 3)).roll("10/9 10/9 10/9")
    every_penalty = sum(want.penalty for want in game.content.lists[0].values())
    assert game.totals == [3 * 5 + 6 - every_penalty, -every_penalty] and game.result.winners == (0,)


def test_AN22_ties():
    level = ({"sugar": 1, "wood": 2}, {"wood": 6}, {})
    assert scored(*level, ender=1)["winners"] == [1]
    assert scored(*level, ender=2)["winners"] == [0]
    assert scored({"wood": 2}, {"wood": 2})["winners"] == [0, 1]


def test_AN23_a_list_is_its_owners_until_the_end():
    game = marching()
    assert (list(game.play.sight(1).lists), game.play.sight(None).lists, game.totals) == ([1], {}, [None, None])
    assert list(game.agree().play.sight(None).lists) == [0, 1]


@pytest.mark.parametrize(("zero", "enemy_left"), [(False, 1), (True, 10)])
def test_AN_R1_the_face_marked_0(zero, enemy_left):
    game = at_war([group(0, 0, 10)], [group(0, 0, 10)], zero_is_zero=zero).choose("fight", "fight").roll("0/1", "3/0")
    assert (size(squad(game, 1).ants), size(squad(game).ants)) == (enemy_left, 7 if zero else 10)


def test_AN_R3_the_limits_of_a_challenge():
    with pytest.raises(Refused, match="1 to 4"):
        challenged("none", {}, "1/1")
    assert challenged("none", {"worker": 2}, "9/1 9/1", stock=3)["gained"] == 3
    game = marching(("leaf", group(2), "sugar")).choose(CHALLENGE, group(2)).roll("9/9 9/9")
    assert squad(game) == Squad("cap", "colony leaf", group(2)) and game.state.stocks["sugar"] == 21
    game = marching(("leaf", group(2)))
    game.state.stocks["leaf"] = 0
    assert CHALLENGE not in game.restart_turn().offered


def test_AN_R3_AN_R10_a_shed_load_is_back_before_the_end_is_checked():
    game = marching(("sugar", group(0, 0, 2), "honey", "leaf"))
    game.state.stocks |= {"sugar": 1, "honey": 0, "cheese": 0}
    game.choose(CHALLENGE, group(0, 0, 1)).roll("10/1").choose({"leaf": 1})
    assert (squad(game).load, game.state.stocks["honey"], game.result) == (["leaf"], 1, None)


def test_AN_R8_re_forming_uses_the_action_of_each_squad_that_changes():
    game = marching().choose(RE_FORM, group(5), group(0, 5))
    assert (squad(game, hat=2).ants, game.prompt.seat) == (group(0, 0, 10), 1)
    assert marching().choose(RE_FORM, group(5), group(0, 5, 5)).state.to_act == ["helmet"]
    assert RE_FORM not in marching(("colony leaf", group(5, 0, 5), "leaf")).offered
    assert RE_FORM not in marching(("leaf", group(5, 0, 5))).offered


def test_AN_R10_penalties_and_unlisted_resources():
    assert scored({"wood": 2, "leaf": 9}, {"wood": 1}, {})["scores"] == [2, -2, -3]
    assert scored({"wood": 2}, {"wood": 2, "honey": 1})["winners"] == [1]


def test_AN_R11_the_short_game_and_stopping_by_agreement():
    game = marching(("leaf", group(2), "sugar"), short_game=True)
    assert set(game.state.stocks.values()) == {10, 20}
    assert next(iter(list_of(game.table, game.state, 0).values())).need == 2
    game.state.lists = [0, 0]
    assert (game.agree().result.winners, game.result.cause) == ((0, 1), "agreement")
    assert Sitting("ants").agree().result.winners == ()


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"thresholds": [9, 4, 15]}, "must rise"),
        ({"squad": group(5, 5, 1)}, "1 to 10 ants"),
        ({"stock": 0}, "no stock"),
        ({"squad": group(0, 2), "load": [3]}, "cannot carry"),
    ],
)
def test_the_referee_names_what_is_illegal(setup, cause):
    with pytest.raises(Refused, match=cause):
        challenged("none", {"walker": 1}, "1/1", **setup)


def test_the_referee_takes_a_home_made_card_with_two_equal_thresholds():
    setup = {"type": "none", "thresholds": [4, 4, 15], "squad": {"worker": 5}}
    assert refereed("ants", "challenge", setup, (0, {"choice": {"worker": 1}}), (0, "5/1"))["tier"] == 2
