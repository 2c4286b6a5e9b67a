from collections import Counter

import pytest

from companion.engine import Refused, hex_distance
from companion.games.lowly_tale.content import BOARD
from tests.companion.games.sitting import Sitting, refereed

FAR = {"touches": [[3, 0]], "hold": []}


def at_sea(players=3, **options):
    """Ann's turn, every ship at home and empty, and ten counters on Ann's island."""
    game = Sitting("lowly-tale", players, **options)
    sea = game.state
    sea.seat, sea.pirate = 0, (0, 0)
    sea.islands = [list(range(10))] + [[] for _ in range(10)] + [list(range(10, 20))]
    return game


def counters_for(game, quest):
    free, chosen = list(range(60)), []
    for item in game.content.quests[quest].items:
        chosen.append(next(c for c in free if game.content.counters[c].item == item and c not in chosen))
    return chosen


def corner_of(game, *hexes):
    return next(n for n, berth in enumerate(game.content.berths) if n >= 12 and berth.touches >= set(hexes))


def test_LT1_LT_R12_the_map_and_the_homes():
    game = Sitting("lowly-tale", 3)
    islands = game.content.islands
    assert len(BOARD) == 37 and len(islands) == 12
    assert all(hex_distance(a.hex, b.hex) > 1 for a in islands for b in islands if a is not b)
    assert sorted(island.hex[0] for island in islands if island.home) == [-3, -3, 3, 3]
    assert [ship.berth for ship in game.state.ships] == [0, 1, 2]
    assert game.state.islands[:4] == [[], [], [], []]


def test_LT2_markers_and_pirate_share_the_other_islands():
    game = Sitting("lowly-tale")
    stocks = {
        island.hex: len(pile) for island, pile in zip(game.content.islands[4:], game.state.islands[4:], strict=True)
    }
    assert sorted(stocks.values()) == [0, 6, 7, 8, 9, 9, 10, 11]
    assert stocks[game.state.pirate] == 0


def test_LT3_five_quests_a_random_first_player_then_clockwise():
    assert {Sitting("lowly-tale", seed=seed).prompt.seat for seed in range(20)} == {0, 1, 2}
    game = at_sea().restart_turn()
    assert (len(game.state.offer), len(game.state.deck)) == (5, 25)
    assert [game.choose(("end", 0)).prompt.seat for _ in range(3)] == [1, 2, 0]


def test_the_quests_are_as_specified():
    quests = Sitting("lowly-tale").content.quests
    assert Counter((len(quest.items), quest.points) for quest in quests) == {(2, 3): 12, (3, 5): 12, (4, 8): 6}
    assert set(Counter(item for quest in quests for item in quest.items).values()) <= {8, 9}
    assert all(quest.items.count(item) <= 2 for quest in quests for item in quest.items)


def test_LT4_LT5_LT_R4_casting_off_each_edge_and_landing_cost_a_point_of_five():
    game = at_sea().restart_turn()
    corner = corner_of(game, (3, -3), (2, -2), (3, -2))
    assert game.choose(("sail", corner)).state.points == 4
    assert game.choose(("sail", corner_of(game, (2, -2), (3, -2), (2, -1)))).state.points == 3
    assert game.choose(("sail", 6)).state.points == 2
    with pytest.raises(Refused):
        game.choose(("sail", 0))
    game.choose(("end", 0), ("end", 0), ("end", 0))
    assert (game.prompt.seat, game.state.points) == (0, 5)


def test_LT_R4_ships_never_block():
    game = at_sea()
    game.state.ships[1].berth = 6
    assert game.restart_turn().choose(("sail", 6)).state.ships[0].berth == 6


def test_LT6_LT_R1_the_outer_die_looks_and_the_inner_keeps_only_while_landed():
    game = at_sea().restart_turn().roll("5/2")
    seen = list(game.state.ships[0].in_hand)
    assert len(seen) == 5
    with pytest.raises(Refused):
        game.choose(seen[:3])
    game.choose(seen[:2])
    assert (game.state.ships[0].hold, len(game.state.islands[0]), game.state.points) == (seen[:2], 8, 4)
    assert len(game.roll("2/5").state.ships[0].in_hand) == 2
    game.choose([], ("sail", corner_of(game, (3, -3), (2, -2))))
    with pytest.raises(Refused, match="not for a roll"):
        game.roll("5/2")


def test_LT7_a_full_hold_makes_room_by_leaving_counters():
    game = at_sea()
    game.state.ships[0].hold = list(range(30, 37))
    seen = game.restart_turn().roll("3/2").state.ships[0].in_hand[0]
    with pytest.raises(Refused, match="hold takes 7"):
        game.choose([seen])
    game.choose([seen, 30])
    assert game.state.ships[0].hold == [seen, *range(31, 37)] and 30 in game.state.islands[0]
    assert "hold is full" in game.heard


def test_LT_R2_look_and_keep_are_capped_and_a_bare_island_still_triggers():
    assert refereed("lowly-tale", "explore", {"island": 2}, (0, "4/6")) == {"look": 2, "keep": 2, "trigger": None}
    game = at_sea()
    game.state.islands[0] = []
    assert game.restart_turn().roll("1/5").triggers == ["pirates"]


def test_LT8_LT_R11_the_row_is_refilled_until_the_deck_is_empty():
    game = at_sea()
    game.state.deck = game.state.deck[:1]
    first, second, top = *game.state.offer[:2], game.state.deck[0]
    game.restart_turn().choose(("take", first))
    assert (game.state.offer[0], game.state.points) == (top, 4)
    assert len(game.choose(("take", second)).state.offer) == 4
    assert game.state.ships[0].quests == [first, second]


def test_LT9_a_quest_from_an_earlier_turn_goes_under_the_deck():
    game = at_sea().restart_turn()
    quest = game.state.offer[0]
    assert ("discard", quest) not in game.choose(("take", quest)).offered
    game.choose(("end", 0), ("end", 0), ("end", 0), ("discard", quest))
    assert (game.state.deck[-1], game.state.points) == (quest, 2)


def test_LT10_the_side_pile_is_spread_before_the_spent_items_join_it():
    game = at_sea()
    ship, items = game.state.ships[0], counters_for(game, 0)
    ship.quests, ship.hold, game.state.side = [0, 29], list(items), [58, 59]
    assert ("score", 29) not in game.restart_turn().offered
    with pytest.raises(Refused):
        game.choose(("score", 0), [4, 4])
    game.choose([4, 5])
    assert sorted(game.state.islands[4] + game.state.islands[5]) == [58, 59]
    assert (sorted(game.state.side), game.state.points, game.state.ships[0].scored) == (sorted(items), 3, [0])


def test_LT_R11_what_does_not_fit_stays_aside():
    game = at_sea()
    game.state.ships[0].quests, game.state.ships[0].hold, game.state.side = [0], counters_for(game, 0), [59] * 14
    game.restart_turn().choose(("score", 0))
    assert all(59 in island for island in game.state.islands) and game.state.side.count(59) == 2


def test_LT11_LT_R5_a_trade_needs_a_shared_hex_consent_and_room():
    game = at_sea()
    ann, bo, _ = game.state.ships
    ann.hold, bo.hold, bo.berth = [30, 31], list(range(40, 47)), corner_of(game, (3, -3), (2, -2))
    assert [action for action in game.restart_turn().offered if action[0] == "trade"] == [("trade", 1)]
    assert game.choose(("trade", 1), [30], False).state.points == 5
    with pytest.raises(Refused):
        game.choose(("trade", 1), [30, 31], True, [40])
    game.choose([40, 41], True)
    assert (game.state.ships[0].hold, game.state.points) == ([40, 41], 4)
    assert game.choose(("end", 0)).state.points == 4


@pytest.mark.parametrize(
    ("throw", "triggers"), [("1/5", ["pirates"]), ("3/4", ["hurricane"]), ("1/1", ["rlyeh"]), ("5/1", []), ("4/3", [])]
)
def test_LT12_LT_R3_three_rolls_trigger_once_the_exploring_is_done(throw, triggers):
    game = at_sea().restart_turn().roll(throw)
    assert game.triggers == []
    assert game.choose([]).triggers == triggers
    assert [said.roll for said in game.said if said.trigger] == ["roll 0"] * len(triggers)


@pytest.mark.parametrize(("chained", "triggers"), [(False, ["pirates"]), (True, ["pirates", "hurricane"])])
def test_LT_R3_a_monsters_roll_triggers_only_with_chain_reactions(chained, triggers):
    game = at_sea(chain_reactions=chained).restart_turn().roll("1/5").choose([]).roll("3/4")
    assert game.triggers == triggers


def test_LT13_the_pirate_rolls_again_when_blocked_and_stops_at_the_edge():
    result = refereed("lowly-tale", "pirates", {"at": [0, -3], "ships": [FAR] * 3}, (0, "1/2"), (0, "3/6"))
    assert result["at"] == [3, -3]


def test_LT14_LT_R6_LT_R7_each_ship_met_pays_once_clockwise_and_stops_at_five():
    ships = [
        {"touches": [[0, -1], [0, -2]], "hold": [3, 0, 3, 2]},
        {"touches": [[0, -1]], "hold": [2, 0]},
        {"touches": [[0, 0]], "hold": [3]},
    ]
    setup = {"at": [0, 0], "ships": ships}
    result = refereed("lowly-tale", "pirates", setup, (0, "1/3"), (0, {"choice": [0, 2]}))
    assert result == {"at": [0, -3], "attacked": [0, 1], "holds": [[0, 2], [], [3]]}
    for illegal in ([0, 1], [0, 2, 1]):
        with pytest.raises(Refused):
            refereed("lowly-tale", "pirates", setup, (0, "1/3"), (0, {"choice": illegal}))


@pytest.mark.parametrize(("stops", "rests"), [(False, (0, -3)), (True, (0, -1))])
def test_LT_R6_the_pirate_may_stop_once_paid(stops, rests):
    game = at_sea(pirate_stops=stops)
    game.state.ships[1].hold, game.state.ships[1].berth = [30, 31], corner_of(game, (0, -1), (-1, 0))
    game.restart_turn().roll("1/5").choose([]).roll("1/3")
    assert (game.state.pirate, sorted(game.state.side)) == (rests, [30, 31])


def test_LT15_LT_R10_the_hurricane_deals_islands_and_side_pile_but_not_holds():
    game = at_sea(sort_hurricane=True)
    game.state.side, game.state.ships[1].hold = [50, 51], [40]
    game.restart_turn().roll("3/4").choose([])
    assert [len(ship.in_hand) for ship in game.state.ships] == [8, 7, 7]
    with pytest.raises(Refused):
        game.choose({"0": 6, "1": 2})
    order = game.state.ships[0].in_hand[::-1]
    game.choose({"0": 5, "1": 3}, order)
    assert game.state.islands[:2] == [order[:5], order[5:]]
    game.let_bots_play(until=lambda game: game.prompt.key == "action")
    assert (sum(map(len, game.state.islands)), game.state.side, game.state.ships[1].hold) == (22, [], [40])


def test_LT16_the_right_hand_neighbour_places_cthulhu_away_from_ships():
    game = at_sea().restart_turn().roll("1/1").choose([])
    assert game.prompt.seat == 2 and (3, -3) not in game.offered and len(game.offered) == 34
    assert game.choose((0, 0)).prompt.seat == 0


def test_LT17_LT_R8_the_first_ship_stops_cthulhu_even_an_empty_one():
    ships = [FAR, {"touches": [[0, -2]], "hold": []}, {"touches": [[0, -2]], "hold": [3]}]
    result = refereed("lowly-tale", "rlyeh", {"ships": ships}, (2, {"choice": [0, 0]}), (0, "1/6"))
    assert result == {"at": [0, -2], "attacked": [1], "holds": [[], [], [3]], "game_over": False}


def test_LT17_cthulhu_counts_stars_not_dollars():
    game = at_sea()
    game.state.ships[1].hold = [30, 31, 32]  # $2, $3 and two stars: worth 4 to him, so he takes all without asking
    game.restart_turn().roll("1/1").choose([], (0, 0)).roll("3/3")
    assert (game.state.ships[1].hold, game.state.cthulhu, game.prompt.key) == ([], None, "action")


@pytest.mark.parametrize("stops", [False, True])
def test_LT17_LT_R9_cthulhu_off_the_board_ends_the_game(stops):
    game = at_sea(cthulhu_stops=stops)
    game.state.ships[2].scored = [0]
    game.restart_turn().roll("1/1").choose([], (0, 0)).roll("1/4")
    assert (game.result and game.result.winners) == (None if stops else (2,))


@pytest.mark.parametrize(("players", "last"), [(3, 10), (4, 8)])
def test_LT18_LT_R12_the_last_quest_ends_the_game_at_once(players, last):
    game = at_sea(players)
    ship = game.state.ships[0]
    ship.quests, ship.scored = [0, 1], list(range(2, last))
    ship.hold = counters_for(game, 0)
    game.restart_turn().choose(("score", 0))
    assert game.result is None and "one quest from the end" in game.heard
    game.state.ships[0].hold, game.state.side = counters_for(game, 1), []
    assert game.restart_turn().choose(("score", 1)).result.winners == (0,)


def test_LT19_LT_R12_held_quests_cost_their_items_and_a_tie_is_shared():
    players = [{"scored": [8], "open": [3]}, {"scored": [5], "open": []}, {"scored": [], "open": [2]}]
    assert refereed("lowly-tale", "score", {"players": players}) == {"scores": [5, 5, -2], "winners": [0, 1]}


def test_LT20_only_the_owner_sees_a_hold_and_what_is_looked_at():
    game = at_sea()
    game.state.ships[0].hold = [33]
    game.restart_turn().roll("2/1")
    own, other = game.play.sight(0), game.play.sight(1)
    assert (own.hold, len(own.in_hand), game.prompt.secret) == ([33], 2, True)
    assert (other.hold, other.in_hand, other.ships[0].hold, other.islands[0]) == ([], [], 1, 8)


def test_LT9_a_quest_discarded_after_the_deck_ran_out_can_be_taken_again():
    game = at_sea()
    game.state.offer, game.state.deck, game.state.ships[0].quests = [], [], [7]
    assert ("take", 7) in game.restart_turn().choose(("discard", 7)).offered


def test_LT20_scoring_a_quest_does_not_tell_whether_the_hold_has_a_spare():
    def asked(has_a_spare):
        game = at_sea()
        ship, items = game.state.ships[0], counters_for(game, 0)
        wanted, counters = game.content.quests[0].items, game.content.counters
        extra = next(c for c in range(60) if c not in items and (counters[c].item in wanted) == has_a_spare)
        ship.quests, ship.hold = [0], [*items, extra]
        return game.restart_turn().choose(("score", 0)).prompt.key

    assert asked(True) == asked(False) == "spend"


@pytest.mark.parametrize(
    ("minigame", "setup"),
    [("rlyeh", {"ships": [FAR] * 2}), ("hurricane", {"players": 2, "counters": 0}), ("score", {"players": [{}] * 2})],
)
def test_the_referee_refuses_fewer_than_three_players(minigame, setup):
    with pytest.raises(Refused, match=r"(least|equal to) 3"):
        refereed("lowly-tale", minigame, setup)


def test_LT_R13_four_quests_are_the_most_and_the_last_on_offer_starts_the_last_round():
    game = at_sea(no_hoarding=True).restart_turn()
    for _ in range(4):
        game.choose(("take", game.state.offer[0]))
    assert "take" not in [verb for verb, _ in game.offered]
    game = at_sea(no_hoarding=True)
    game.state.offer, game.state.deck = [0], []
    game.restart_turn().choose(("take", 0), *[("end", 0)] * 3)
    assert "each of you has one more" in game.heard and game.prompt.seat == 0
    assert game.choose(("end", 0)).result.cause == "quests ran out"


def test_LT_R14_the_table_may_agree_to_score_as_it_stands():
    game = at_sea()
    game.state.ships[1].scored = [0]
    assert game.restart_turn().agree().result.winners == (1,)


def test_LT_R15_cthulhu_does_not_rise_beside_the_ship_of_whoever_places_him():
    ships = [FAR, FAR, {"touches": [[0, 0]], "hold": []}]
    with pytest.raises(Refused):
        refereed("lowly-tale", "rlyeh", {"ships": ships}, (2, {"choice": [0, 0]}), (0, "1/1"))
    assert refereed("lowly-tale", "rlyeh", {"ships": ships}, (2, {"choice": [0, 2]}), (0, "1/1"))["at"] == [0, 1]


@pytest.mark.parametrize(("longest_wait", "winners"), [(False, (0, 1, 2)), (True, (1,))])
def test_LT_R16_a_tie_goes_to_whoever_has_waited_longest(longest_wait, winners):
    assert at_sea(longest_wait=longest_wait).restart_turn().agree().result.winners == winners
