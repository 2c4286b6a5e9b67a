from collections import Counter

import pytest

from companion.engine import Chance, Die, Refused
from companion.engine.bots import bot_input
from companion.games.zombie_merfolk import GAME
from companion.games.zombie_merfolk.content import RESOURCES
from companion.games.zombie_merfolk.luck import position
from companion.games.zombie_merfolk.routes import routes
from tests.companion.games.sitting import Sitting, refereed

CONTENT = Sitting(GAME.id).content
at = [territory.name for territory in CONTENT.territories].index
M, OUTPOST, FENCE, SMALL, LARGE = "mercenary", "outpost", "fence", "small_boat", "large_boat"
DONE, STAY = ("done", 0), -1
HOME = {"Haven": [OUTPOST], "Quarry": [M]}
FAR_AWAY = {"Mill": [OUTPOST]}


def isles(*players, stocks=(), piles=None, top=(), cubes=None, **options):
    """A turn begins, in seat order. Each player is their pieces by territory; `top` are the first cards to come."""
    game = Sitting(GAME.id, len(players), **options)
    state = game.state
    state.order, state.cubes = list(range(len(players))), cubes or state.cubes
    state.deck = ["none"] * 30 + list(reversed(top))
    state.piles |= {at(name): pile for name, pile in (piles or {}).items()}
    for seat, own in enumerate(players):
        state.stocks[seat] = dict.fromkeys(state.stocks[seat], 0) | (stocks[seat] if seat < len(stocks) else {})
        for name, kinds in own.items():
            for kind in kinds:
                state.put(seat, kind, at(name))
    return game.restart_turn()


def stand_still(game):
    while game.prompt.key in ("piece", "move"):
        game.choose(DONE if game.prompt.key == "piece" else STAY)
    return game


def after_moving(*players, **arrangement):
    return stand_still(isles(*players, **arrangement))


def building(own, stock, **arrangement):
    return after_moving(own, FAR_AWAY, stocks=[stock], **arrangement)


def pieces(game, name):
    return game.state.board[at(name)]


def attacked(route, *inputs, **setup):
    answers = [(0, given if isinstance(given, str) else {"choice": given}) for given in inputs]
    return refereed(GAME.id, "attack", {"route": route, **setup}, *answers)


def test_the_map_is_as_the_rules_need():
    islands = set(CONTENT.islands.values())
    assert (len(islands), len(CONTENT.islands), len(CONTENT.waters), len(CONTENT.sites)) == (4, 20, 11, 12)
    assert set(Counter(CONTENT.resources.values()).values()) == {2}
    assert all(len(island & CONTENT.resources.keys()) == 2 for island in islands)
    assert all(CONTENT.resources.keys() & CONTENT.neighbours[site] for site in CONTENT.sites)
    assert [CONTENT.resources.get(place) for place in CONTENT.slopes] == ["gold", None, None]


@pytest.mark.parametrize("players", [2, 5])
def test_ZM1_two_of_each_resource_and_five_cubes_a_player(players):
    game = Sitting(GAME.id, players)
    assert game.state.stocks == [{"wood": 2, "stone": 2, "gold": 2, "food": 2}] * players
    assert f"{5 * players} victory cubes left" in game.play.view(None).headline


def test_ZM2_ZM_R5_each_settles_an_empty_site_in_a_random_order():
    game = Sitting(GAME.id, 3)
    first, second, _ = game.state.order
    assert (game.prompt.seat, game.offered) == (first, CONTENT.sites)
    game.choose(at("Cinder"))
    assert pieces(game, "Cinder") == {OUTPOST: [first], M: [first]}
    assert game.prompt.seat == second and at("Cinder") not in game.offered
    assert len({tuple(Sitting(GAME.id, 3, seed=seed).state.order) for seed in range(40)}) == 6


def test_ZM3_four_phases_each_in_turn_order():
    game = isles(HOME, {"Lookout": [M]})
    assert game.prompt.seat == 0 and game.choose(STAY).prompt.seat == 1
    calls = ["Move phase", "Zombie phase", "attack Ann", "Bo has no", "Ann gathers", "Bo gathers", "Build phase"]
    heard = game.choose(STAY).heard
    assert sorted(calls, key=heard.index) == calls


def test_ZM4_each_piece_moves_one_space_once():
    game = isles({"Quarry": [M, M]}, {"Lookout": [M]})
    assert game.offered == [at("Haven"), at("Shingle"), STAY]
    game.choose(at("Shingle"), at("Haven"))
    assert game.prompt.seat == 1 and pieces(game, "Shingle") == pieces(game, "Haven") == {M: [0]}


def test_ZM4_ZM_R6_a_chain_of_your_own_boats_as_they_now_lie_carries_a_mercenary():
    game = isles({"Shingle": [M], "Eel Run": [SMALL], "Narrows": [LARGE]}, {"Deeps": [SMALL]})
    game.choose((M, at("Shingle")))
    assert at("Gulls") in game.offered and at("Wreck") not in game.offered
    assert not CONTENT.waters & set(game.offered)
    game.choose(STAY, (LARGE, at("Narrows")))
    assert game.offered == [at("Race"), at("Deeps"), at("Kelp"), STAY]
    assert at("Wreck") in game.choose(at("Deeps"), (M, at("Shingle"))).offered


def test_ZM5_only_the_longest_route_is_attacked_and_no_route_is_safe():
    game = after_moving(HOME | {"Shingle": [M]}, {"Meadow": [M], "Saltpan": [OUTPOST]})
    assert game.triggers == ["attack"] and "route: Quarry, Shingle and Haven." in game.heard
    assert "Bo has no trade route" in game.heard


def test_ZM_R2_a_route_runs_over_your_own_pieces_and_you_pick_among_equals():
    overseas = {"Nugget": [M], "Shoals": [SMALL], "Shingle": [OUTPOST]}
    assert routes(CONTENT, isles(overseas, FAR_AWAY).state.board, 0) == (tuple(map(at, overseas)),)
    borrowed = isles({"Nugget": [M], "Shingle": [OUTPOST]}, {"Shoals": [SMALL]})
    assert routes(CONTENT, borrowed.state.board, 0) == ()
    game = after_moving(HOME | {"Orchard": [M]}, FAR_AWAY)
    assert game.offered == [at("Quarry"), at("Orchard")]
    assert "route: Orchard and Haven." in game.choose(at("Orchard")).heard


def test_ZM6_ZM_R1_only_your_own_pieces_draw_and_anyones_are_lost():
    route = [{M: [0, 0, 1], FENCE: [0], OUTPOST: [0]}, {SMALL: [1], LARGE: [0]}]
    result = attacked(route, ["none"] * 4, ["one", "none"])
    assert (result["cards"], result["left"][1]) == ([4, 2], {LARGE: [0]})


@pytest.mark.parametrize(("card", "left"), [("none", 3), ("one", 2), ("two", 1)])
def test_ZM7_a_card_destroys_its_number(card, left):
    game = after_moving(HOME | {"Quarry": [M] * 3}, FAR_AWAY, top=[card])
    assert pieces(game, "Quarry") == {M: [0] * left}


def test_ZM8_ZM_R4_the_volcano_hits_everyone_beside_it_and_spares_fences():
    game = after_moving(HOME, {"Cinder": [OUTPOST, FENCE, M], "Nugget": [M], "Pines": [M]}, top=["volcano"])
    assert [pieces(game, name) for name in ("Cinder", "Nugget", "Pines")] == [{FENCE: [1]}, {}, {M: [1]}]
    assert pieces(game, "Quarry") == {M: [0]} and "The volcano erupts!" in game.heard


def test_ZM_R4_the_volcano_comes_first_and_spare_damage_is_lost():
    route = [{M: [0, 0, 0, 1], FENCE: [1]}, {OUTPOST: [0]}]
    assert attacked(route, ["two", "one", "volcano"], ["none"] * 2, volcano=[0])["left"] == [{}, {OUTPOST: [0]}]


def test_ZM9_the_order_of_loss():
    fort, fleet = {FENCE: [1], M: [0], OUTPOST: [0]}, {SMALL: [1], LARGE: [0]}
    assert attacked([fort], ["one", "none", "none"])["left"] == [{M: [0], OUTPOST: [0]}]
    assert attacked([fort], ["one", "one", "none"])["left"] == [{OUTPOST: [0]}]
    assert attacked([fleet], ["one", "none"])["left"] == [{LARGE: [0]}]


def test_ZM10_the_bag_is_used_only_when_it_matters():
    assert attacked([{M: [0, 1, 2]}], ["two"], 2, 0)["left"] == [{M: [1]}]
    assert attacked([{M: [0, 1, 1]}], ["two"], 0)["left"] == [{M: [1]}]
    assert attacked([{M: [0, 1]}], ["two"])["left"] == [{}]
    shared = [after_moving(HOME, {"Quarry": [M]}, top=["one"], seed=seed) for seed in range(12)]
    assert {tuple(pieces(game, "Quarry")[M]) for game in shared} == {(0,), (1,)}


def test_ZM11_the_deck_is_reshuffled_between_players_and_not_between_territories():
    with pytest.raises(Refused, match="0 cards left"):
        attacked([{M: [0]}, {M: [0]}], ["two"], ["two"])
    game = after_moving(HOME, {"Meadow": [M], "Mill": [OUTPOST]}, dice=True).roll("6/6", "1/1", "1/1", "6/6")
    assert game.heard.count("The volcano erupts!") == 2
    assert Counter(after_moving(HOME, FAR_AWAY).state.deck) == CONTENT.deck


def test_ZM_R3_the_attack_goes_on_past_a_break_and_counts_cards_on_arrival():
    game = after_moving(HOME, FAR_AWAY, top=["one", "one"])
    assert pieces(game, "Quarry") == pieces(game, "Haven") == {}
    assert attacked([{M: [0]}, {OUTPOST: [0]}], ["volcano"], volcano=[1])["cards"] == [1, 0]


def test_ZM12_ZM_R7_piles_grow_by_one_up_to_eight_and_are_taken_in_turn_order():
    game = after_moving({"Quarry": [M, M]}, {"Quarry": [M]}, piles={"Quarry": 4, "Crags": 8})
    assert [stock["stone"] for stock in game.state.stocks] == [4, 1]
    assert [game.state.piles[at(name)] for name in ("Quarry", "Crags", "Meadow")] == [0, 8, 1]
    assert after_moving(HOME, FAR_AWAY, refill=True).state.piles[at("Quarry")] == 6


@pytest.mark.parametrize(("supply_lines", "food"), [(False, 1), (True, 0)])
def test_ZM_R8_supply_lines(supply_lines, food):
    stock = after_moving(HOME | {"Meadow": [M]}, FAR_AWAY, supply_lines=supply_lines).state.stocks[0]
    assert (stock["stone"], stock["food"]) == (1, food) and GAME.preselected()["supply_lines"]


def test_ZM13_ZM_R9_one_item_at_a_time_until_all_pass_which_sets_the_order():
    game = after_moving({"Shingle": [OUTPOST]}, FAR_AWAY, {"Cinder": [OUTPOST]}, stocks=[{"wood": 3}] * 3)
    game.choose(FENCE, "pass", "gold", FENCE, FENCE)
    assert game.prompt.seat == 2
    game.choose("pass", "pass")
    assert game.state.order == [1, 2, 0]
    assert [stock["gold"] for stock in game.state.stocks] == [0, 1, 0]


def test_ZM14_ZM_R9_where_things_may_be_built():
    def places(kind):
        own = {"Shingle": [OUTPOST], "Far End": [OUTPOST], "Lookout": [M], "Cinder": [M], "Meadow": [M]}
        game = building(own | {"Mill": [M]}, {"wood": 2, "stone": 2, "gold": 1, "food": 1})
        return {CONTENT.territories[place].name for place in game.choose(kind).offered}

    assert places(M) == {"Shingle", "Far End"}
    assert places(OUTPOST) == {"Lookout", "Cinder"}
    assert places(FENCE) == {"Shingle", "Far End", "Lookout", "Cinder", "Mill"}
    assert places(SMALL) == places(LARGE) == {"Eel Run", "Shoals", "Firth"}


def test_ZM_R5_a_piece_needs_to_be_in_your_supply_and_a_lost_one_returns_to_it():
    fenced = HOME | {"Haven": [OUTPOST, *[FENCE] * 6]}
    assert FENCE not in building(fenced, {"wood": 2}).offered
    game = building(fenced, {"wood": 2}, top=["none", "one"]).choose(FENCE)
    assert (pieces(game, "Haven")[FENCE], game.state.stocks[0]["wood"]) == ([0] * 6, 1)


def test_a_cube_costs_three_different_resources_or_any_four():
    game = building({"Shingle": [OUTPOST]}, {"wood": 3, "gold": 1, "food": 1}).choose("cube")
    with pytest.raises(Refused, match="3 different"):
        game.choose({"wood": 2, "gold": 1})
    assert game.choose({"wood": 3, "gold": 1}).state.cubes == [1, 0]
    assert "cube" not in building({"Shingle": [OUTPOST]}, {"wood": 2, "gold": 1}).offered


def test_ZM15_the_zombies_leave_three_resources_of_your_choice():
    game = building({"Shingle": [OUTPOST]}, {"wood": 3, "gold": 2}).choose("pass", "food")
    with pytest.raises(Refused, match="add up to 3"):
        game.choose({"wood": 2})
    assert game.choose({"wood": 3}).state.stocks[0] == {"wood": 0, "stone": 0, "gold": 2, "food": 1}


def test_ZM_R10_a_player_with_nothing_on_land_starts_again():
    game = after_moving(HOME, FAR_AWAY, top=["one", "one"])
    assert (game.prompt.key, game.prompt.seat) == ("settle", 0)
    assert pieces(game.choose(at("Shingle")), "Shingle") == {OUTPOST: [0], M: [0]}


def test_ZM16_ZM_R11_the_last_cube_ends_it_and_outposts_on_routes_score():
    game = building(HOME | {"Far End": [OUTPOST]}, {"stone": 3}, cubes=[5, 4]).choose("cube")
    assert (game.totals, game.result.winners, game.result.cause) == ([7, 4], (0,), "last cube")
    assert building(HOME, {"stone": 3}, cubes=[5, 4], cubes_only=True).choose("cube").totals == [6, 4]


def test_ZM_R11_a_tie_goes_to_the_longest_route_and_then_is_shared():
    assert building(HOME, {"stone": 3}, cubes=[4, 5], cubes_only=True).choose("cube").result.winners == (0,)
    assert building({"Shingle": [OUTPOST]}, {"stone": 4}, cubes=[4, 5]).choose("cube").result.winners == (0, 1)


def test_ZM17_only_the_deck_is_hidden():
    quiet, doomed = (isles(HOME, FAR_AWAY, stocks=[{"gold": 2}], top=[card]) for card in ("none", "volcano"))
    assert quiet.play.sight(0) == doomed.play.sight(0)
    assert quiet.play.sight(None).stocks[0]["gold"] == 2


@pytest.mark.parametrize("things", range(1, 37))
def test_ZM_R12_a_throw_picks_each_thing_equally_often(things):
    picks = Counter(position(Die("double_d6", o, (i,)), things) for o in range(1, 7) for i in range(1, 7))
    assert picks.pop(None, 0) == 36 % things and picks == dict.fromkeys(range(things), 36 // things)


def test_ZM_R12_dice_draw_the_cards_and_the_bag_unless_it_holds_more_than_36():
    assert attacked([{M: [1, 0, 2]}], "6/2", "1/3", by_dice=True)["left"] == [{M: [0, 1]}]
    assert len(attacked([{M: [0] + [1, 2, 3, 4] * 9}], "6/2", by_dice=True)["left"][0][M]) == 36


@pytest.mark.parametrize(
    ("route", "setup", "inputs", "cause"),
    [
        ([{"tank": [0]}], {}, [], "no piece 'tank'"),
        ([{OUTPOST: [0, 1]}], {}, [], "one outpost"),
        ([{M: [5]}], {}, [], "less than 5"),
        ([{M: [0]}], {"volcano": [1]}, [], "no position 1"),
        ([{M: [0]}], {"deck": {"none": 37}, "by_dice": True}, [], "at most 36"),
        ([{OUTPOST: [0]}], {"deck": {"none": 1}}, [], "only 1 left"),
        ([{M: [0]}], {}, [["none", "none"]], "draws 1 card, not 2"),
        ([{M: [0]}], {}, [["three"]], "no 'three'"),
        ([{M: [0, 1]}], {}, [["one"], 2], "not a legal choice"),
    ],
)
def test_the_referee_names_what_is_illegal(route, setup, inputs, cause):
    with pytest.raises(Refused, match=cause):
        attacked(route, *inputs, **setup)


def test_ZM9_the_referee_takes_a_home_made_territory_with_boats_and_land_pieces():
    result = attacked([{M: [0], SMALL: [0], OUTPOST: [1]}], ["none", "none", "two"])
    assert (result["cards"], result["left"]) == ([3], [{OUTPOST: [1]}])


def test_the_bot_ferries_a_mercenary_to_a_third_resource():
    game = isles({"Heath": [OUTPOST, M]}, {"Haven": [OUTPOST, M]}, stocks=[dict.fromkeys(RESOURCES, 2)], dice=True)
    while game.table.turn_number < 5 and M not in pieces(game, "Oaks"):
        if game.prompt.key == "card":
            game.roll("1/1")  # no attack
        else:
            game.submit(bot_input(game.play, game.prompt.seat, Chance(0)))
    game.let_bots_play(until=lambda game: game.prompt.key == "card")
    assert (at("Oaks"), at("Swirl"), at("Glitter"), at("Heath")) in routes(CONTENT, game.state.board, 0)


def test_ZM_R13_the_last_mercenary_or_outpost_is_replaced_free():
    game = after_moving(HOME, FAR_AWAY, top=["one"], relief=True)
    assert pieces(game, "Haven") == {OUTPOST: [0], M: [0]}
    game = after_moving({"Quarry": [M]}, FAR_AWAY, relief=True)
    assert game.offered == [at("Haven"), at("Shingle"), at("Cove")]
    assert pieces(game.choose(at("Haven")), "Haven") == {OUTPOST: [0]}
    assert pieces(after_moving(HOME, FAR_AWAY, relief=True), "Haven") == {OUTPOST: [0]}


def test_ZM_R14_the_latest_cube_breaks_the_last_tie():
    game = building({"Shingle": [OUTPOST]}, {"stone": 4}, cubes=[4, 5], last_cube_wins_ties=True)
    assert game.choose("cube").result.winners == (0,)


def test_ZM_R15_the_table_may_agree_to_score_as_it_stands():
    game = isles(HOME, FAR_AWAY, cubes=[1, 3]).agree()
    assert (game.totals, game.result.winners, game.result.cause) == ([2, 3], (1,), "agreement")


def test_ZM_R16_late_settlers_start_with_more():
    game = Sitting(GAME.id, 5, late_settlers=True).let_bots_play(lambda game: game.table.turn_number)
    assert [sum(game.state.stocks[seat].values()) for seat in game.state.order] == [8, 8, 9, 12, 15]
