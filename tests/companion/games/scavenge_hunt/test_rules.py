from collections import Counter

import pytest

from companion.engine import Refused
from tests.companion.games.sitting import Sitting, refereed

LISTS = (["rum", "hook", "hat"], ["bell", "key", "map"], ["anchor", "parrot", "lantern"])
GULL_ROCK, ECHO_CAVE, STEVE, NATIVES = 0, 2, 3, 7


def hunt(*places, lying=None, held=(), **options):
    """The tiles lie in the order of content.toml, bare but for `lying`. Each list has three items."""
    game = Sitting("scavenge-hunt", len(places), **options)
    game.state.turned_up = True
    for place, island in enumerate(game.state.islands):
        island.tile, island.item = place, (lying or {}).get(place)
    for seat, pirate in enumerate(game.state.pirates):
        pirate.place, pirate.wanted = places[seat], LISTS[seat]
        pirate.held = list(held[seat]) if seat < len(held) else []
    return game.restart_turn()


def places(game):
    return [pirate.place for pirate in game.state.pirates]


def shout(die, *lists, **setup):
    words = [(seat, {"choice": written}) for seat, written in enumerate(lists)]
    return refereed("scavenge-hunt", "shouting", setup, (0, die), *words)


def test_SH1_starting_tiles_are_picked_blind():
    game = Sitting("scavenge-hunt")
    assert game.offered == list(range(16))
    assert game.choose(5).play.sight(1).islands == []
    tiles = [island.tile for island in game.choose(9).play.sight(1).islands]
    assert sorted(tiles) == list(range(16)) != tiles and places(game) == [5, 9]


def test_SH2_each_tile_has_an_item_of_its_colour():
    game = Sitting("scavenge-hunt")
    tiles, items = game.content.tiles, game.content.items
    assert all(items[island.item].colour == tiles[island.tile].colour for island in game.state.islands)
    assert set(Counter(tile.colour for tile in tiles).values()) == {4}
    assert sum(12 <= (tile.track or 0) <= 20 for tile in tiles) == 8
    assert len({item.colour for item in items.values() if item.power}) == 4


@pytest.mark.parametrize(("players", "size"), [(2, 5), (3, 5), (4, 4), (5, 3), (6, 3)])
def test_SH3_SH_R1_lists_are_dealt_without_pairs_or_deadlock(players, size):
    for seed in range(60):
        game = Sitting("scavenge-hunt", players, seed=seed)
        hands = [set(pirate.wanted) for pirate in game.state.pirates]
        assert len(game.content.list_cards) == 18 and {len(hand) for hand in hands} == {size}
        assert Counter(item for hand in hands for item in hand) <= Counter(game.content.list_cards)
        assert sum({"rum", "doubloon"} <= hand for hand in hands) < 2


def test_SH4_all_move_when_the_last_compass_is_down():
    game = hunt(5, 10).choose("south")
    assert places(game) == [5, 10] and "south" not in game.heard
    assert places(game.choose("east")) == [9, 11]


def test_SH5_a_move_off_the_square_bounces():
    game = hunt(0, 15).choose("north", "east")
    assert places(game) == [4, 14] and "Ann bounces south" in game.heard


def test_SH6_alone_you_may_take_the_item():
    game = hunt(1, 15, lying={0: "rum"}).choose("west", "west", "take")
    assert game.state.pirates[0].held == ["rum"] and game.state.islands[0].item is None
    assert "Ann takes the item" in game.heard and "Rum" not in game.heard


def test_SH7_full_hands_must_leave_one():
    game = hunt(1, 15, lying={0: "rum"}, held=[["key", "map", "bell"]]).choose("west", "west")
    assert game.offered == ["key", "map", "bell", "leave"]
    game.choose("map")
    assert game.state.pirates[0].held == ["key", "bell", "rum"] and game.state.islands[0].item == "map"


def test_SH8_the_tile_says_which_contest():
    assert hunt(1, 4, lying={GULL_ROCK: "rum"}).choose("west", "north").triggers == ["race"]
    assert hunt(1, 6, lying={ECHO_CAVE: "rum"}).choose("east", "north").triggers == ["shouting"]


def test_SH9_furthest_past_the_line_gets_the_item():
    game = hunt(1, 4, lying={GULL_ROCK: "rum"}).choose("west", "north").roll("3/4", "2/2", "4/1", "6/3")
    assert game.choose("take").state.pirates[1].held == ["rum"]


def test_SH10_most_rs_wins_and_tied_leaders_go_again():
    game = hunt(1, 6, 1, lying={ECHO_CAVE: "rum"}).choose("east", "north", "east").roll("1/3")
    game.choose(["cat"], ["red"], ["rat"], [])
    assert game.prompt.seat == 1 and list(game.roll("2/4").play.waiting) == [1, 2]
    game.choose(["rope", "port"], ["roar ", " rust"], [], "take")
    assert game.state.pirates[2].held == ["rum"]


@pytest.mark.parametrize(("die", "place"), [("1/4", 2), ("4/1", 2), ("2/2", STEVE)])
def test_SH11_a_one_at_tea_sends_you_back(die, place):
    assert places(hunt(2, 15).choose("east", "west").roll(die))[0] == place


def test_SH12_the_natives_only_trade():
    game = hunt(6, 15, lying={NATIVES: "rum"}, held=[["key"]]).choose("east", "west")
    assert game.offered == ["key", "leave"]
    assert game.choose("key").state.islands[NATIVES].item == "key"


@pytest.mark.parametrize(
    ("die", "place", "spoiled"), [("5/3", 4, False), ("3/4", 0, False), ("2/4", 0, True), ("1/6", 4, True)]
)
def test_SH13_the_cannon_hits_and_spoils(die, place, spoiled):
    game = hunt(1, 4, held=[["cannon"]]).choose("west", "north", 1).roll(die)
    assert (places(game)[1], game.state.pirates[0].spoiled_cannon) == (place, spoiled)


def test_SH14_the_megaphone_doubles():
    assert shout("1/5", ["error"], ["river"], megaphone=1) == {"winner": 1, "scores": [3, 4]}


def test_SH15_the_telescope_looks_once_before_its_holder_chooses():
    game = hunt(5, 10, held=[["telescope"], ["rum"]]).choose(1, "east")
    assert game.play.sight(0).spied == (1, ["rum"]) and game.play.sight(1).spied is None
    assert game.offered == ["north", "east", "south", "west"]
    assert "Rum" not in game.heard and "east" not in game.heard
    assert places(game.choose("south")) == [9, 11]


def test_SH16_SH_R11_sneakers_add_four_though_not_on_the_list():
    game = hunt(1, 4, lying={0: "rum"}, held=[[], ["sneakers"]]).choose("west", "north").roll("6/5", "4/4")
    assert "Bo runs 8" not in game.heard and (game.prompt.seat, game.prompt.key) == (1, "take")


def test_SH17_a_complete_list_wins():
    game = hunt(1, 15, lying={0: "rum"}, held=[["hook", "hat"]]).choose("west", "west", "take")
    assert (game.result.winners, game.totals) == ((0,), [3, 0])


def test_SH17_SH_R11_finishers_shout_and_the_megaphone_counts():
    game = hunt(1, 15, lying={0: "rum", 14: "megaphone"}, held=[["hook", "hat"], ["bell", "key"]])
    game.state.pirates[1].wanted = ["bell", "key", "megaphone"]
    game.choose("west", "west", "take", "take").roll("1/5").choose(["error"], ["river"], [])
    assert (game.result.winners, game.result.cause) == ((1,), "final shout")


def test_SH18_others_see_only_how_many_items():
    game = hunt(1, 15, held=[["hook", "key"]])
    mine, theirs = (game.play.sight(seat).pirates[0] for seat in (0, 1))
    assert (mine.held, mine.wanted) == (["hook", "key"], LISTS[0])
    assert (theirs.holds, theirs.held, theirs.wanted, game.totals) == (2, [], [], [None, None])


def test_SH18_words_stay_off_the_stage_until_all_are_written():
    game = hunt(1, 6, lying={ECHO_CAVE: "rum"}).choose("east", "north").roll("1/4").choose(["roar"])
    assert "ROAR" not in game.heard + repr(game.table.stages[-1].scene())
    assert "ROAR" in repr(game.choose([]).table.stages[-1].scene())


def test_SH_R2_an_item_is_seen_by_those_on_its_tile():
    game = hunt(1, 4, 15, lying={0: "rum"}).choose("west", "north", "west")
    assert game.play.sight(0).islands[0].item is None
    game.roll("6/6", "1/1").choose("leave")
    seen = [game.play.sight(seat).islands[0] for seat in (0, 1, 2)]
    assert [(island.item, island.colour) for island in seen] == [("rum", "red"), ("rum", "red"), (None, "red")]
    assert hunt(5, 15, lying={0: "rum"}, face_up=True).play.sight(None).islands[0].item == "rum"


def test_SH_R2_the_cannon_is_revealed_by_firing_and_not_by_the_offer():
    armed, unarmed = (hunt(1, 4, held=[[item]]).choose("west", "north") for item in ("cannon", "rum"))
    assert armed.heard == unarmed.heard and list(armed.play.waiting) == list(unarmed.play.waiting) == [0]
    assert armed.prompt.secret and unarmed.offered == ["hold fire"]
    assert armed.play.sight(1).pirates[0].held == []
    assert armed.choose(1).play.sight(1).pirates[0].held == ["cannon"]


def test_SH_R3_shared_starts_and_swapped_places_are_no_meeting():
    game = Sitting("scavenge-hunt").choose(5, 5)
    assert game.triggers == [] and game.offered == ["north", "east", "south", "west"]
    assert hunt(0, 1, lying={0: "rum", 1: "key"}).choose("east", "west").triggers == []


def test_SH_R4_tea_then_cannon_then_contest_then_pick_ups_in_reading_order():
    game = hunt(2, 7, 1, lying={0: "key", STEVE: "rum"}, held=[["cannon"]]).choose("east", "north", "west")
    game.roll("3/3", "3/3").choose(1).roll("3/3", "1/3").choose(["red"], [], [])
    assert game.triggers == ["pink-steve", "cannon", "shouting"]
    assert [game.prompt.seat, game.choose("take").prompt.seat] == [2, 0]


def test_SH_R5_a_player_sent_back_is_out_of_the_turn():
    game = hunt(2, 1, lying={2: "rum"}, held=[[], ["cannon"]]).choose("east", "east").roll("1/1")
    assert places(game) == [2, 2] and (game.prompt.seat, game.prompt.key) == (1, "take")
    shot_to_tea = hunt(1, STEVE, held=[["cannon"]]).choose("east", "west", 1).roll("5/5")
    assert places(shot_to_tea)[1] == STEVE and shot_to_tea.triggers == ["cannon"]


def test_SH_R6_no_item_no_contest_and_a_winner_may_go_without():
    assert hunt(1, 4).choose("west", "north").triggers == []
    declined = hunt(1, 4, lying={0: "rum"}).choose("west", "north").roll("6/6", "1/1").choose("leave")
    empty_handed = hunt(6, 15, lying={NATIVES: "rum"}).choose("east", "west")
    assert declined.state.islands[0].item == empty_handed.state.islands[NATIVES].item == "rum"
    assert declined.prompt.key == empty_handed.prompt.key == "compass"


def test_SH_R7_whole_rounds_and_a_run_off_for_the_tied():
    rolls = [(0, "4/4"), (1, "3/4"), (2, "5/3"), (0, "1/1"), (2, "1/1"), (0, "1/1"), (2, "1/2")]
    result = refereed("scavenge-hunt", "race", {"players": 3, "length": 8}, *rolls)
    assert result == {"winner": 2, "positions": [12, 7, 13]}


def test_SH_R8_which_words_score():
    result = shout("5/3", ["ERR", "err", "rr!", "ré r", "rrß", "rrr"], ["", "rat", " rat", "roar"])
    assert result == {"winner": 0, "scores": [2, 1]}


def test_SH_R9_the_table_strikes_out_words_and_may_set_a_timer():
    game = hunt(1, 6, lying={ECHO_CAVE: "rum"}).choose("east", "north").roll("1/3")
    assert game.prompt.seconds is None
    assert game.choose(["rrr"], ["red"], ["RRR"]).prompt.seat == 1
    assert hunt(1, 6, lying={ECHO_CAVE: "rum"}, timer=True).choose("east", "north").roll("1/3").prompt.seconds == 60


@pytest.mark.parametrize("safe", [False, True])
def test_SH_R10_two_low_dice(safe):
    game = hunt(1, 4, held=[["cannon"]], two_low_dice_are_safe=safe).choose("west", "north", 1).roll("1/2")
    assert game.prompt.key == "put down"
    assert (game.choose("leave", "east", "east").prompt.key == "aim") == safe


def test_SH_R10_a_spoiled_cannon_fires_for_its_next_holder():
    game = hunt(1, 4, held=[["cannon"]]).choose("west", "north", 1).roll("1/3").choose("cannon")
    game.choose("east", "east", "west", "west").roll("1/1", "6/6").choose("take", "east", "east")
    assert (game.prompt.seat, game.offered) == (1, [0, "hold fire"])


def test_SH_R12_an_item_may_be_put_on_an_empty_tile():
    game = hunt(1, 4, held=[["key"], ["hat"]]).choose("west", "north", "key")
    assert game.state.islands[0].item == "key" and game.prompt.key == "compass"


@pytest.mark.parametrize("no_tide", [False, True])
def test_SH_R12_the_tide_takes_unlisted_items_after_ten_still_turns(no_tide):
    game = hunt(0, 12, held=[["key", "hat"]], no_tide=no_tide)
    for way in ["east", "west"] * 5:
        assert game.state.pirates[0].held == ["key", "hat"]
        game.choose(way, way, "leave")
    assert game.state.pirates[0].held == (["key", "hat"] if no_tide else ["hat"])
    assert any(island.item == "key" for island in game.state.islands) != no_tide


@pytest.mark.parametrize(
    ("minigame", "setup", "cause"),
    [("race", {"sneakers": 2}, "seat 2"), ("race", {"length": 0}, "length"), ("shouting", {"players": 1}, "players")],
)
def test_the_referee_names_what_is_illegal(minigame, setup, cause):
    with pytest.raises(Refused, match=cause):
        refereed("scavenge-hunt", minigame, setup)


def test_SH_R8_the_referee_takes_any_number_of_words_of_any_length():
    lists = [(0, {"choice": ["r" * 500, "err", *["row"] * 500]}), (1, {"choice": ["\0", "red"]})]
    assert refereed("scavenge-hunt", "shouting", {}, (0, "2/3"), *lists) == {"winner": 0, "scores": [2, 1]}


@pytest.mark.parametrize("players", range(2, 6))
def test_SH_R13_a_fair_start_has_no_item_on_two_lists_and_pirates_who_can_meet(players):
    for seed in range(10):
        game = Sitting("scavenge-hunt", players, seed=seed, fair_start=True)
        assert set(Counter(item for pirate in game.state.pirates for item in pirate.wanted).values()) == {1}
    assert game.choose(5).offered == [0, 2, 5, 7, 8, 10, 13, 15]


def race_on_a_bare_tile(*held):
    return hunt(1, 4, held=held, plunder=True).choose("west", "north").roll("6/6", "1/1")


def test_SH_R14_the_winner_on_a_bare_tile_plunders_in_secret():
    game = race_on_a_bare_tile([], ["hook", "bell"])
    assert game.prompt.secret and game.offered == ["hook", "bell", "leave"]
    assert [pirate.held for pirate in game.choose("hook").state.pirates] == [["hook"], ["bell"]]
    assert "Ann plunders an item from Bo." in game.heard and "Hook" not in game.heard


def test_SH_R14_full_hands_give_one_back_and_empty_hands_have_nothing_to_lose():
    game = race_on_a_bare_tile(["hat", "key", "anchor"], ["hook"]).choose("hook", "anchor")
    assert [pirate.held for pirate in game.state.pirates] == [["hat", "key", "hook"], ["anchor"]]
    assert "nothing to plunder" in race_on_a_bare_tile(["hat"], []).heard
    assert hunt(1, 4, plunder=True).choose("west", "north").triggers == []


def test_SH_R14_two_who_swap_tiles_fight_for_plunder():
    game = hunt(1, 0, held=[["bell"], []], plunder=True).choose("west", "east").roll("1/1", "6/6").choose("bell")
    assert [pirate.held for pirate in game.state.pirates] == [[], ["bell"]] and places(game) == [0, 1]


def test_SH_R15_an_agreed_end_goes_to_most_listed_items_and_then_to_a_shout():
    assert hunt(0, 5, held=[["key", "map"], ["bell"]]).agree().result.winners == (1,)
    game = hunt(0, 5).agree().let_bots_play(lambda game: game.result)
    assert game.triggers[0] == "shouting" and len(game.result.winners) == 1
