from collections import Counter
from itertools import combinations
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine import Refused
from companion.games.how_much_wood import layout
from companion.games.how_much_wood.building import THE_REST
from companion.games.how_much_wood.layout import GREAT_ISLAND, ISLANDS, LODGES, LOGS, routes, standard_river
from tests.companion.games.sitting import Sitting, refereed

ANN, BO = LODGES[:2]
END = ("end", 0)
FALLS, STAYS = "6/1,1,1", "1/2,2,2"
LIST = {"maple": 5, "pine": 4, "oak": 3, "birch": 2, "cedar": 1}


def river(ann=ANN, bo=BO, carried=(), bo_carries=(), piles=None, players=2, **options):
    """Ann's turn on the standard river, where her lodge joins island 2. Both lists run from maple 1 to cedar 5."""
    game = Sitting("how-much-wood", players, **options)
    state = game.state
    state.joins, state.seat = standard_river(players), 0
    for beaver in state.beavers:
        beaver.wish_list = 0
    for beaver, space, load in zip(state.beavers, (ann, bo), (carried, bo_carries), strict=False):
        beaver.space, beaver.carried = space, list(load)
    for place, pile in (piles or {}).items():
        state.face_up[place] = list(pile)
    return game.restart_turn()


def reach(game, verb):
    return {target for deed, target in game.offered if deed == verb}


def duel(carried=(), bo_carries=(), **options):
    """Ann walks into Bo, on the log from Great Beaver Island to island 1. The log rolls left."""
    return river(0, LOGS + 1, carried, bo_carries, real_coins=True, **options).choose(("walk", 1), "left")


def thump(great, own, carried=("oak",), washed_up=("pine", "cedar"), wilds=5):
    game = river(GREAT_ISLAND, carried=carried, piles={GREAT_ISLAND: washed_up})
    game.state.wilds = wilds
    return game.choose(("thump", 0)).roll(great, own)


def strip(game, but):
    for stack in game.state.stacks:
        stack.left = int(stack.island in but and stack is game.state.stacks[2 * stack.island - 2])
    return game.restart_turn()


@pytest.mark.parametrize("size", [5, 3, 2])
def test_HW1_twenty_stacks_of_one_variety_and_five_wilds(size):
    state = Sitting("how-much-wood", stack_size=size).state
    assert Counter((stack.wood, stack.left) for stack in state.stacks) == {(wood, size): 4 for wood in LIST}
    assert Counter(stack.island for stack in state.stacks) == dict.fromkeys(ISLANDS, 2)
    assert state.wilds == 5


def test_HW2_HW3_players_take_turns_to_join_islands_then_lodges_and_draw_lists():
    game = Sitting("how-much-wood", 3)
    first, asked = game.state.seat, []
    for island in range(1, 10):
        asked.append(game.prompt.seat)
        game.choose(island)
    assert asked == [(first + n) % 3 for n in range(1, 10)]
    assert GREAT_ISLAND not in game.offered
    game.choose(5, 5)
    assert 5 not in game.offered, "an island takes four logs"
    game.choose(6)
    assert game.state.joins[1:11] == tuple(range(10)) and game.state.joins[LODGES[first]] == 5
    assert len({beaver.wish_list for beaver in game.play.sight(None).beavers} - {None}) == 3


def test_one_tap_lays_out_the_standard_river():
    joins = Sitting("how-much-wood", 4).choose(THE_REST).state.joins
    logs_out = {place: len(route) // 2 for place, route in routes(joins, GREAT_ISLAND).items()}
    assert Counter(logs_out[island] for island in ISLANDS) == {1: 4, 2: 6}
    assert {logs_out[lodge] for lodge in LODGES} == {2} and len({joins[lodge] for lodge in LODGES}) == 4


@given(st.data())
def test_any_river_is_drawn_with_no_island_on_another(data):
    joins = layout.EMPTY_RIVER
    for place in (*ISLANDS, *LODGES):
        joins = layout.joined(joins, place, data.draw(st.sampled_from(layout.moorings(joins, place))))
    places = [point for space, point in layout.positions(joins).items() if space < LOGS]
    assert len(places) == 15 and min(dist(a, b) for a, b in combinations(places, 2)) > 2.2


def test_the_lists_are_different_and_balanced():
    lists = Sitting("how-much-wood").content.lists
    assert len(set(lists)) == 25 and all(sorted(values) == [1, 2, 3, 4, 5] for values in lists)
    assert all(Counter(column) == dict.fromkeys(range(1, 6), 5) for column in zip(*lists, strict=True))


def test_HW4_HW_R10_two_actions_that_may_be_repeated_or_passed():
    game = river(bo=1).choose(("swim", 6), ("swim", 1))
    assert game.prompt.seat == 1 and not game.triggers
    assert game.choose(END).prompt.seat == 0
    games = [Sitting("how-much-wood", 3, seed=seed).choose(THE_REST) for seed in range(12)]
    assert {game.prompt.seat for game in games} == {0, 1, 2}
    assert [beaver.space for beaver in games[0].state.beavers] == list(LODGES[:3])


def test_HW5_a_walk_is_up_to_two_spaces():
    assert reach(river(carried=["oak"] * 3), "walk") == {LOGS + ANN, 2}
    assert reach(river(LOGS + ANN), "walk") == {ANN, 2, LOGS + 2, LOGS + 7}


def test_HW6_a_swim_reaches_any_island_or_home_with_one_wood():
    game = river(5, carried=["oak"])
    assert reach(game, "swim") == {GREAT_ISLAND, *ISLANDS, ANN} - {5, 1}
    assert not reach(river(5, carried=["oak", "oak"]), "swim")
    assert 1 in reach(river(0, LOGS + 1), "swim"), "one may swim past a rival"


def test_HW7_HW_R9_one_token_from_a_stack_the_ground_or_ones_own_lodge():
    game = river(1, piles={1: ["oak"]}).choose(("stack", 1), ("pick", "oak"))
    assert game.state.beavers[0].carried == [game.state.stacks[1].wood, "oak"] and game.state.stacks[1].left == 4
    assert reach(river(piles={ANN: ["pine"]}), "pick") == {"pine"}
    assert not reach(river(BO, piles={BO: ["pine"]}), "pick")
    assert not reach(river(1, carried=["oak"] * 3), "stack")
    assert river(BO, carried=["oak"] * 3, piles={BO: ["pine"]}).prompt.roll is None


def test_HW8_any_amount_is_dropped_on_an_island_or_at_home():
    load = ["oak", "pine", "oak"]
    assert river(1, carried=load).choose(("drop", "some"), [0, 1]).state.face_up[1] == ["oak", "pine"]
    assert river(carried=load).choose(("drop", "all")).state.face_up[ANN] == load
    assert not reach(river(BO, carried=load), "drop") and not reach(river(LOGS + 1, carried=load), "drop")


def test_HW9_HW_R1_the_shell_against_the_inner_sum_steals_at_random_or_by_choice():
    game = river(BO, piles={BO: ["oak", "pine", "cedar"]}).roll("6/1,1,3").choose("cedar").roll("5/1,2,3")
    assert game.state.beavers[0].carried[0] == "cedar" and game.prompt.seat == 1
    assert sorted(game.state.beavers[0].carried + game.state.face_up[BO]) == ["cedar", "oak", "pine"]
    assert len(game.state.face_up[BO]) == 1
    assert river(piles={ANN: ["oak"]}).prompt.roll is None


def test_HW_R2_equal_steals_nothing_and_falls():
    game = river(BO, piles={BO: ["oak"]}).roll("6/1,2,3")
    assert (game.state.face_up[BO], game.state.actions) == (["oak"], 1)
    assert river(BO, piles={BO: ["oak"]}, equal_steals=True).roll("6/1,2,3").state.face_up[BO] == []
    assert "Splash" in duel().choose("right", "left").roll("6/1,2,3").heard


def test_HW10_HW_R6_a_thump_off_needs_the_island_and_carried_wood():
    assert not reach(river(1, carried=["oak"]), "thump")
    game = river(GREAT_ISLAND, piles={ANN: ["oak"], GREAT_ISLAND: ["pine"]})
    assert not reach(game, "thump") and not reach(game, "pick")
    assert river(GREAT_ISLAND, carried=["oak"], players=3).choose(("thump", 0)).prompt.seat == 1


def test_HW11_a_lost_thump_off_costs_a_wood_and_the_turn():
    game = thump("4/1", "3/6")
    assert game.state.face_up[GREAT_ISLAND] == ["pine", "cedar", "oak"] and not game.state.beavers[0].carried
    assert game.prompt.seat == 1


@pytest.mark.parametrize(("inner", "wild", "wood"), [(1, 0, 1), (2, 0, 0), (3, 1, 0), (4, 1, 0), (5, 1, 1)])
def test_HW12_HW_R5_the_inner_dice_give_the_prize(inner, wild, wood):
    game = thump("2/2", f"5/{inner}")
    assert (game.state.beavers[0].wilds, game.state.wilds, game.prompt.key == "prize") == (wild, 5 - wild, wood)
    if wood:
        assert game.choose("cedar").state.beavers[0].carried == ["oak", "cedar"]


def test_HW_R5_ties_are_rolled_again_and_no_prize_is_replaced():
    assert thump("3/1", "3/6").roll("1/2", "2/3").state.beavers[0].wilds == 1
    for game in (thump("1/1", "6/6", carried=["oak"] * 3, wilds=0), thump("1/1", "6/6", washed_up=(), wilds=0)):
        assert (game.prompt.key, game.state.beavers[0].wilds, game.state.actions) == ("action", 0, 1)


def test_HW13_passing_a_rival_on_a_log_starts_log_rolling():
    game = river(0, LOGS + 1, real_coins=True).choose(("walk", 1))
    assert game.triggers == ["log-rolling"] and game.state.beavers[0].space == LOGS + 1
    assert (game.prompt.seat, game.prompt.key) == (0, "neutral coin")
    assert [game.choose("left").prompt.seat for _ in range(3)] == [0, 1, 0]


def test_HW14_HW_R4_the_coins_and_the_owners_choice_of_wood():
    game = duel(["oak", "pine"], ["cedar"]).choose("left", "left", "right", "right")
    assert "The log reverses" in game.heard and "aside" not in game.heard
    game.choose("left", "right", "pine")
    assert [beaver.carried for beaver in game.state.beavers] == [["oak"], ["cedar"]]


def test_HW15_HW16_a_faller_goes_home_and_keeps_a_second_action():
    game = duel().choose("right", "left").roll(STAYS)
    assert game.prompt.key == "coin"
    game.choose("right", "left").roll(FALLS)
    assert [beaver.space for beaver in game.state.beavers] == [ANN, LOGS + 1]
    assert (game.prompt.seat, game.prompt.key, game.state.actions) == (0, "action", 1)


def test_HW17_HW_R4_the_winner_fills_up_and_may_finish_the_walk():
    game = duel(["oak"] * 3, ["cedar"] * 2).choose("right", "left", *["left", "right"] * 3).roll(FALLS)
    with pytest.raises(Refused):
        game.choose([1, 2])
    game.choose([1])
    assert game.state.beavers[0].carried == ["oak", "oak", "cedar"] and game.state.face_up[0] == ["oak", "cedar"]
    assert set(game.offered) == {0, 1, LOGS + 1}
    assert [beaver.space for beaver in game.choose(1).state.beavers] == [1, BO]


def test_a_duel_on_the_second_step_leaves_no_step():
    game = river(LOGS + 2, LOGS + 1, real_coins=True).choose(("walk", LOGS + 1), "left", "left", "right").roll(FALLS)
    assert game.prompt.key == "action"


def test_HW_R3_the_companion_skips_to_each_check_and_offers_to_roll():
    game = river(0, LOGS + 1).choose(("walk", 1))
    assert game.prompt.key == "agility"
    assert game.choose("companion").prompt.by_companion and game.roll(STAYS).prompt.by_companion
    assert "Splash" in game.roll(FALLS).heard


@pytest.mark.parametrize(("throw", "falls"), [("4/3,3,3", False), ("4/4,1,1", True), (STAYS, True)])
def test_HW_R3_the_slippery_log(throw, falls):
    assert ("Splash" in duel(slippery_log=True).choose("right", "left").roll(throw).heard) == falls


def test_HW18_HW_R11_three_stocked_islands_end_the_game_after_the_turn():
    game = strip(river(1), but=(1, 2, 3, 4)).choose(("stack", 0))
    assert "3 islands have wood" in game.heard and not game.result
    assert game.choose(END).result.cause == "islands bare"
    assert not strip(river(1), but=(1, 2, 3, 4)).choose(("stack", 0), ("drop", "all")).result
    assert river(piles={BO: ["oak"]}).agree().result.winners == (1,)


def test_HW19_the_list_gives_the_score_and_fewer_tokens_break_a_tie():
    game = river(piles={ANN: ["maple", "oak"], BO: ["birch"]}).agree()
    assert (game.totals, game.result.winners) == ([4, 4], (1,)) and "fewest wood tokens" in game.heard


def test_HW_R7_wilds_copy_the_best_wood_and_stay_out_of_the_tie_break():
    lodges = [({"oak": 1, "cedar": 1}, 1), ({"maple": 1, "birch": 1}, 0), ({"maple": 0}, 3)]
    players = [{"values": LIST, "wood": wood, "wilds": wilds} for wood, wilds in lodges]
    assert refereed("how-much-wood", "score", {"players": players}) == {"scores": [7, 7, 0], "winners": [0, 1]}
    assert thump("1/1", "2/2", carried=["oak"] * 3).state.beavers[0].wilds == 1


def test_HW_R8_carried_wood_scores_only_by_house_rule():
    assert river(carried=["cedar"]).totals == [0, 0]
    assert river(carried=["cedar"], carried_scores=True).totals == [5, 0]


def test_HW20_a_stack_is_unknown_until_a_token_leaves_it():
    game = river(1).choose(("stack", 0))
    for seat in (None, 0, 1):
        assert [stack.wood for stack in game.play.sight(seat).stacks] == [game.state.stacks[0].wood] + [None] * 19


@pytest.mark.parametrize(
    ("minigame", "setup", "cause"),
    [
        ("log-rolling", {"carrying": [4, 0]}, "carrying"),
        ("thump-off", {"wilds": 6}, "wilds"),
        ("score", {"players": [{"values": {"oak": 1}, "wood": {"pine": 1}}] * 2}, "no value for pine"),
        ("score", {"players": [{"values": {"oak": 1}}]}, "at least 2"),
    ],
)
def test_the_referee_refuses_with_the_cause(minigame, setup, cause):
    with pytest.raises(Refused, match=cause):
        refereed("how-much-wood", minigame, setup)


def test_the_referee_scores_home_made_woods():
    players = [{"values": {"elm": 7, "wild": 2}, "wood": {"elm": 2, "wild": 1}, "wilds": 1}, {"values": {"elm": 1}}]
    assert refereed("how-much-wood", "score", {"players": players}) == {"scores": [23, 0], "winners": [0]}


def test_HW_R12_only_a_lodge_that_is_richer_can_be_scavenged():
    def after_one_theft(**options):
        return river(BO, 0, piles={ANN: ["pine"], BO: ["oak"] * 3}, **options).roll("1/2,2,2")

    assert after_one_theft().prompt.roll
    game = after_one_theft(rob_the_rich=True)
    assert game.state.beavers[0].carried == ["oak"] and game.prompt.roll is None


@pytest.mark.parametrize(("driftwood", "washed_up"), [(False, 0), (True, 5)])
def test_HW_R13_driftwood_washes_up_from_stacks_on_five_islands(driftwood, washed_up):
    state = Sitting("how-much-wood", driftwood=driftwood).state
    short = [stack for stack in state.stacks if stack.left == 4 and stack.opened]
    assert state.face_up[GREAT_ISLAND] == [stack.wood for stack in short]
    assert len({stack.island for stack in short}) == washed_up
