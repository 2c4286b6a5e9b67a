from collections import Counter
from itertools import combinations, product

import pytest

from companion.engine import Refused
from companion.games.secret_society.guessing import CANNOT_TELL, OWN_WORDS
from companion.games.secret_society.tower import lines_through
from tests.companion.games.sitting import Sitting, refereed

VILLAGE, MOUNT, REEF, ATOLL, CAVE = range(5)
CLEOPATRA, CAESAR, JOAN = range(3)
CLEOPATRAS = ["laser", "magnet", "antenna", "rocket"]
CAESARS = ["magnet", "reactor", "timer", "flask"]
IDLE = "BOAT/1"
"""Does nothing in the cave."""


def society(*locations, parts=(), **options):
    """Ann is Cleopatra, Bo is Caesar, and the cards from 7 up are face up. A cog and a laser lie everywhere."""
    game = Sitting("secret-society", len(locations), **options)
    state = game.state
    state.cards, state.spares, state.face_up = list(range(len(locations))), [4, 5, 6], [7, 8, 9]
    state.hidden = [["cog", "laser"] for _ in range(5)]
    for member, location in zip(state.members, locations, strict=True):
        member.location = location
    for member, held in zip(state.members, parts, strict=False):
        member.parts = sorted(held)
    return game.restart_turn()


def ten(doubles):
    return " ".join(["3/3"] * doubles + ["1/2"] * (10 - doubles))


def held(game):
    return [member.parts for member in game.state.members]


def challenge(**options):
    return society(VILLAGE, CAVE, **options).agree()


def place(game, *moves):
    for value, square in moves:
        game.roll(f"1/{value}").choose(square)
    return game


def alternate(anns, bos):
    return [move for pair in zip(anns, bos, strict=False) for move in pair] + list(anns[len(bos) :])


SCATTERED = [(1, (0, 3)), (1, (3, 3)), (1, (0, 3)), (1, (3, 3))]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_SS1_SS2_the_cast_and_the_parts_are_dealt(players):
    state = Sitting("secret-society", players).state
    assert (len(state.cards), len(state.spares), len(state.face_up)) == (players, 3, 7 - players)
    assert [len(pile) for pile in state.hidden] == [4] * 5
    assert list(Counter(part for pile in state.hidden for part in pile).values()) == [2] * 10


def test_the_map_and_the_cast_are_as_specified():
    content = Sitting("secret-society").content
    assert sum(map(len, content.exits)) == 2 * len(content.paths), "no vehicle has two paths from one place"
    assert list(content.exits[CAVE]) == ["SUBMARINE"]
    assert all(len(ways) == 5 and max(map(len, ways.values())) <= 3 for ways in content.journeys)
    assert Counter(part for card in content.cast for part in set(card.parts)) == dict.fromkeys(content.parts, 4)
    assert all(
        len({*a.parts} & {*b.parts}) <= 2 and {*a.traits} != {*b.traits} for a, b in combinations(content.cast, 2)
    )


def test_SS3_words_stay_secret_until_the_last_is_in():
    game = society(VILLAGE, CAVE).roll("SUBMARINE/4", seat=1)
    assert "submarine" not in f"{game.heard} {game.play.view(0).panels}".lower()
    assert "Slam! Ann boat 2, Bo submarine 4" in game.roll("BOAT/2").heard


def test_SS4_SS_R1_the_highest_inner_die_acts_and_only_those_tied_have_a_showdown():
    game = society(VILLAGE, VILLAGE, REEF).roll("BOAT/2", "BOAT/5", "BOAT/2")
    assert [member.location for member in game.state.members] == [VILLAGE, MOUNT, ATOLL]
    assert "Ann is blocked" in game.heard and not game.triggers
    assert "Showdown: Ann and Cy" in society(REEF, REEF, REEF).roll("BOAT/5", "BOAT/4", "BOAT/5").heard


def test_SS5_most_doubles_acts_and_the_dice_may_come_one_by_one():
    game = society(VILLAGE, VILLAGE).roll("BOAT/3", "BOAT/3", ten(1), *ten(2).split())
    assert [member.location for member in game.state.members] == [VILLAGE, MOUNT]


def test_SS_R2_only_those_tied_for_most_roll_again():
    rolls = [(0, 0), (1, 0), (2, 0), (0, 2), (1, 1), (2, 2), (0, 0), (2, 1)]
    result = refereed("secret-society", "showdown", {"players": 3}, *[(seat, ten(n)) for seat, n in rolls])
    assert result == {"winner": 2, "doubles": [0, 1, 1]}


@pytest.mark.parametrize(
    ("slam", "order"),
    [
        ("BOAT/6 TRADE/5 SEARCH/4 GUESS/1", [3, 2, 1, 0]),
        ("JET-PACK/6 SUBMARINE/1 BOAT/1 SUBMARINE/2", [2, 3, 1, 0]),
        ("BOAT/2 BOAT/3 BOAT/2 BOAT/3", [1, 3, 0, 2]),
    ],
)
def test_SS6_SS_R3_by_word_then_inner_die_then_seat(slam, order):
    assert refereed("secret-society", "clash", {"locations": list("abcd")}, *enumerate(slam.split()))["acts"] == order


def test_SS6_a_trade_comes_before_the_partner_can_leave():
    game = society(VILLAGE, VILLAGE, parts=[["cog"], ["laser"]]).roll("TRADE/1", "BOAT/6").choose((1, "laser"))
    assert held(game) == [["laser"], ["cog"]] and game.state.members[1].location == MOUNT


def test_the_referee_keeps_a_blocked_seat_out_of_the_showdown():
    slam = enumerate(["BOAT/1", "BOAT/2", "BOAT/2", "BOAT/2"])
    result = refereed("secret-society", "clash", {"locations": list("aaaa")}, *slam)
    assert result == {"acts": [], "showdowns": [[1, 2, 3]], "blocked": [0]}


def test_SS7_a_stock_question_is_answered_from_the_card():
    game = society(VILLAGE, CAVE).roll("GUESS/1", IDLE).choose(("ask", 1), (1, "woman"))
    assert "Are you a woman? The answer is no." in game.heard
    assert game.play.sight(None).members[1].answers == {"woman": False}


def test_SS7_SS_R4_a_question_in_ones_own_words_is_answered_by_the_player():
    game = society(VILLAGE, CAVE).roll("GUESS/1", IDLE).choose(("ask", 1), (1, OWN_WORDS), "Bald?", CANNOT_TELL)
    assert game.choose((1, OWN_WORDS), "Stabbed?").prompt.seat == 1
    assert "Ann asks Bo: Stabbed?" in game.choose("yes").heard and "Bo says yes." in game.heard


def test_SS_R4_the_question_goes_to_a_showdown_winner_if_there_is_one():
    def askable(game):
        return [seat for verb, seat in game.offered if verb == "ask"]

    assert askable(society(VILLAGE, CAVE, CAVE).roll("GUESS/1", IDLE, IDLE, ten(0), ten(1))) == [2]
    assert askable(society(CAVE, CAVE, CAVE).roll("GUESS/1", "GUESS/1", IDLE, ten(1), ten(0))) == [1, 2]
    assert askable(society(VILLAGE, CAVE, questions_need_a_showdown=True).roll("GUESS/1", IDLE)) == []


@pytest.mark.parametrize("seed", range(6))
def test_SS8_SS_R5_named_rightly_a_player_draws_a_spare_and_keeps_their_parts(seed):
    game = society(VILLAGE, CAVE, parts=[[], ["cog"]], seed=seed).roll("GUESS/1", IDLE).choose(("name", 1), (1, CAESAR))
    assert game.state.cards[0] == CLEOPATRA and game.state.cards[1] in (4, 5, 6) and CAESAR in game.state.spares
    assert held(game) == [[], ["cog"]]
    new_name = game.content.cast[game.state.cards[1]].name
    assert [said.to for said in game.said if new_name in said.text] == [1]


def test_SS9_a_wrong_guesser_is_shown_and_swapped():
    game = society(VILLAGE, CAVE).roll("GUESS/1", IDLE).choose(("name", 1), (1, JOAN))
    assert "Wrong! Ann was Cleopatra." in game.heard
    assert game.state.cards[0] in (4, 5, 6) and game.state.cards[1] == CAESAR


def test_SS10_a_search_takes_one_and_a_sixth_part_puts_one_back():
    game = society(VILLAGE, CAVE).roll("SEARCH/1", IDLE).choose("laser")
    assert (held(game)[0], game.state.hidden[VILLAGE]) == (["laser"], ["cog"])
    game = society(VILLAGE, CAVE, parts=[[*CAESARS, "button"]]).roll("SEARCH/1", IDLE).choose("laser", "timer")
    assert len(held(game)[0]) == 5 and game.state.hidden[VILLAGE] == ["cog", "timer"]


def test_SS_R7_a_search_may_take_nothing_and_a_useless_action_is_wasted():
    game = society(VILLAGE, CAVE, parts=[[*CAESARS, "button"]])
    game.roll("SEARCH/1", IDLE).choose("nothing").roll("SEARCH/1", IDLE).choose("cog", "cog").roll("TRADE/1", IDLE)
    assert game.state.hidden[VILLAGE] == ["cog", "laser"] and "Cog" not in game.heard
    assert (game.prompt.key, game.state.members[1].location) == ("word", CAVE)


def test_SS11_SS_R6_the_trader_picks_both_parts_from_someone_there():
    parts = [["cog", "timer"], ["flask", "laser"], ["rocket"]]
    game = society(CAVE, CAVE, REEF, parts=parts).roll("TRADE/1", IDLE, IDLE)
    assert game.offered == [(1, "flask"), (1, "laser"), (0, "nothing")]
    assert held(game.choose((1, "laser"), "timer"))[:2] == [["cog", "laser"], ["flask", "timer"]]
    assert society(CAVE, CAVE, parts=[[], ["cog"]]).roll("TRADE/1", IDLE).prompt.key == "word"


@pytest.mark.parametrize("agrees", [True, False])
def test_SS_R6_by_consent(agrees):
    game = society(CAVE, CAVE, parts=[["cog"], ["laser"]], trade_by_consent=True).roll("TRADE/1", IDLE)
    game.choose((1, "laser")).choose((agrees, "laser", "cog"), seat=1)
    assert held(game)[0] == ["laser" if agrees else "cog"]


@pytest.mark.parametrize(("word", "goal"), [("BOAT", MOUNT), ("SUBMARINE", CAVE), ("JET-PACK", ATOLL)])
def test_SS12_each_vehicle_follows_its_path(word, goal):
    assert society(VILLAGE, CAVE).roll(f"{word}/1", IDLE).state.members[0].location == goal


def test_SS13_everyone_with_a_full_list_takes_the_challenge_with_ten_dice():
    game = society(CAVE, CAVE, CAVE, parts=[CLEOPATRAS, CAESARS]).roll("BOAT/1", "BOAT/2", "BOAT/3")
    assert game.triggers == ["wiki-tiki"] and list(game.state.tower.points) == [0, 1] and "of 10" in game.prompt.text


def test_SS_R8_a_lone_finisher_wins_whatever_else_they_hold():
    game = society(VILLAGE, CAVE, parts=[[*CLEOPATRAS[1:], "cog"]]).roll("SEARCH/1", IDLE).choose("laser")
    assert (game.result.winners, game.result.cause) == ((0,), "lone finisher")


def test_SS_R8_with_a_last_chance_the_first_finisher_stays_in():
    def last_turn():
        parts = [CLEOPATRAS, ["cog", *CAESARS[1:]]]
        return society(CAVE, CAVE, parts=parts, last_chance=True).roll("BOAT/1", "BOAT/2")

    assert last_turn().roll("BOAT/1", "BOAT/2").result.winners == (0,)
    game = last_turn().roll(IDLE, "TRADE/1").choose((0, "magnet"), "cog")
    assert list(game.state.tower.points) == [0, 1]


def test_SS14_SS_R9_dice_pile_up_four_high_and_only_the_inner_die_counts():
    game = challenge()
    assert game.prompt.seat == 0
    place(game, *[(value, (1, 2)) for value in (2, 3, 4, 5)]).roll("6/1")
    assert [(die.seat, die.value) for die in game.state.tower.pile((1, 2))] == [(0, 2), (1, 3), (0, 4), (1, 5)]
    with pytest.raises(Refused):
        game.choose((1, 2))


def test_SS15_four_in_a_line_beats_any_score():
    game = place(challenge(), *alternate([(1, (0, 0))] * 4, [(6, (x, 3)) for x in range(3)]))
    assert (game.result.winners, game.result.cause, game.totals) == ((0,), "four in a row", [3, 18])


def test_SS16_a_rising_three_scores_its_inner_dice():
    game = place(challenge(), (2, (0, 0)), (1, (1, 0)), (3, (1, 0)), (1, (2, 0)), (1, (0, 3)), (1, (2, 0)), (5, (2, 0)))
    assert game.totals == [10, 0] and "Three in a row, for 10!" in game.heard


@pytest.mark.parametrize(("best_only", "points"), [(False, 8 + 12), (True, 12)])
def test_SS_R10_a_die_scores_every_three_even_a_short_diagonal(best_only, points):
    anns = [(1, (0, 0)), (2, (2, 0)), (3, (2, 1)), (4, (3, 2)), (5, (1, 0))]
    assert place(challenge(best_line_only=best_only), *alternate(anns, SCATTERED)).totals == [points, 0]


def test_SS_R10_the_cube_has_all_its_lines():
    cells = list(product(range(4), repeat=3))
    assert [sum(len(lines_through(cell, n)) for cell in cells) / n for n in (3, 4)] == [224, 76]


def test_SS16_SS_R11_after_the_last_die_points_decide_and_a_tie_is_a_showdown():
    def ends_with(*moves):
        game = challenge()
        pairs = [(1, square) for square in [(0, 0)] * 4 + [(3, 1)] * 4 + [(1, 3)] * 4 + [(2, 0), (2, 0)]]
        return place(game, *pairs, *moves)

    game = ends_with(*[(1, square) for square in [(2, 0), (2, 0), *[(0, 2)] * 4]])
    assert game.totals == [0, 0] and game.triggers[-1] == "showdown"
    assert game.roll(ten(0), ten(3)).result.winners == (1,)
    game = ends_with(*[(2, square) for square in [(1, 0), (0, 2), (0, 2), (0, 2), (0, 2), (3, 3)]])
    assert (game.totals, game.result.winners, game.result.cause) == ([4, 0], (0,), "Wiki-Tiki points")


def test_SS17_a_card_and_a_search_are_seen_by_their_owner_alone():
    game = society(VILLAGE, CAVE).roll("SEARCH/1", IDLE)
    assert game.prompt.secret and game.play.sight(0).found == {VILLAGE: ["cog", "laser"]}
    game.choose("laser")
    sights = [game.play.sight(seat) for seat in (1, None)]
    assert [(sight.card, sight.found, sight.members[0].parts) for sight in sights] == [
        (CAESAR, {}, ["laser"]),
        (None, {}, ["laser"]),
    ]


def test_SS_R12_starts_are_chosen_in_seat_order_and_a_stalled_table_goes_to_the_challenge():
    game = Sitting("secret-society", 3).choose(REEF, seat=0).choose(REEF, seat=1).choose(CAVE, seat=2)
    assert [member.location for member in game.state.members] == [REEF, REEF, CAVE]
    assert list(game.agree().state.tower.points) == [0, 1, 2]


@pytest.mark.parametrize(
    ("minigame", "setup", "cause"),
    [("clash", {"locations": ["a"] * 5}, "locations"), ("wiki-tiki", {"players": 4, "dice": 17}, "takes 64 dice")],
)
def test_the_referee_refuses_with_the_cause(minigame, setup, cause):
    with pytest.raises(Refused, match=cause):
        refereed("secret-society", minigame, setup)


def test_SS_R8_after_a_lone_finisher_the_scores_count_listed_parts():
    game = society(VILLAGE, CAVE, parts=[CLEOPATRAS[1:], CAESARS[:2]]).roll("SEARCH/1", IDLE)
    assert game.totals == [0, 0]
    assert game.choose("laser").totals == [4, 2]


def test_SS_R13_the_winner_of_a_showdown_starts_the_challenge():
    game = challenge(showdown_to_start=True).roll(ten(1), ten(2))
    assert game.triggers == ["showdown", "wiki-tiki"] and game.prompt.seat == 1


def test_SS_R14_a_lone_finisher_meets_the_nearest_rival_with_a_head_start():
    game = society(CAVE, CAVE, CAVE, parts=[CLEOPATRAS, CAESARS[:2]], challenger=True).roll(
        "BOAT/1", "BOAT/2", "BOAT/3"
    )
    assert game.state.tower.points == {0: 40, 1: 0} and game.triggers == ["wiki-tiki"]
    game = society(CAVE, CAVE, CAVE, parts=[CLEOPATRAS], challenger=True).roll("BOAT/1", "BOAT/2", "BOAT/3")
    assert game.roll(ten(1), ten(2)).state.tower.points == {0: 80, 2: 0}


@pytest.mark.parametrize(("players", "starts"), [(2, [REEF, REEF]), (3, [REEF, None, None])])
def test_SS_R15_only_two_players_start_together(players, starts):
    game = Sitting("secret-society", players, start_together=True).choose(REEF)
    assert [member.location for member in game.state.members] == starts
