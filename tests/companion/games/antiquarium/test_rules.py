from collections import Counter

import pytest

from companion.engine import Refused, Roll
from companion.games.antiquarium.state import Stack
from tests.companion.games.sitting import Sitting, refereed

CROWN, CROWN_LORE, MORE_CROWN_LORE, TRIDENT, TRIDENT_LORE, PEARL, SHARK, OCTOPUS = 0, 1, 2, 3, 4, 6, 35, 49
AMPHORA, OTHER_AMPHORA, AMPHORA_LORE = 15, 16, 17
FLOOR, SEARCH = 30, ("search",)


def seabed(*stacks, hand=(), spacers=(), supply=20, players=2, **options):
    """Ann's turn, at (0, 0). Everyone else stands on the lone chip at (1, 0)."""
    game = Sitting("antiquarium", players, **options)
    ocean = game.state
    floor = {cell: Stack(cell, [FLOOR]) for cell in [(0, 0), (1, 0)]}
    ocean.stacks = list((floor | {stack.cell: stack for stack in stacks}).values())
    ocean.seat, ocean.spacers, ocean.supply = 0, list(spacers), ocean.supply[:supply]
    ocean.explorers[0].hand = list(hand)
    for other in ocean.explorers[1:]:
        other.cell = (1, 0)
    return game.restart_turn()


def facing(hazard, hand, **options):
    return seabed(Stack((0, 1), [FLOOR, PEARL, hazard], True), hand=hand, **options).choose(("swim", 0, 1))


def place_of(game, chip):
    return game.state.explorers[0].hand.index(chip)


def hand_of(game, seat=0):
    return sorted(game.state.explorers[seat].hand)


def swims(game):
    return {choice[1:] for choice in game.offered if choice[0] == "swim"}


def heights(game):
    return {stack.cell: len(stack.chips) for stack in game.state.stacks if stack.cell not in [(0, 0), (1, 0)]}


def test_AQ1_AQ_R10_the_chips():
    game = Sitting("antiquarium")
    chips = game.content.chips
    assert Counter(chip.kind for chip in chips) == {"artifact": 15, "lore": 20, "hazard": 15}
    assert sorted(Counter(c.subject for c in chips if c.kind == "artifact").values()) == [1] * 5 + [2] * 5
    assert Counter(c.subject for c in chips if c.kind == "hazard") == {"shark": 8, "octopus": 7}
    assert game.state.supply != Sitting("antiquarium", seed=2).state.supply
    printed = Counter(card.title for sheet in game.play.game.printables(game.content) for card in sheet.counters)
    assert printed >= Counter(chip.name for chip in chips) and printed["Spacer"] == 20


@pytest.mark.parametrize("players", [2, 3, 4])
def test_AQ2_each_pawn_starts_on_its_own_face_down_chip(players):
    ocean = Sitting("antiquarium", players).state
    assert [(s.cell, len(s.chips), s.face_up) for s in ocean.stacks] == [(e.cell, 1, False) for e in ocean.explorers]
    assert len(ocean.spaces()) == players and ocean.spaces() <= {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert len(ocean.supply) == 50 - players


def test_AQ3_AQ4_AQ_R1_three_steps_over_touching_spaces_and_then_one_action():
    game = seabed(Stack((3, 2), [FLOOR, CROWN]), spacers=[(2, 1), (4, 3), (-2, 0)])
    assert swims(game) == {(1, 0), (2, 1), (3, 2)}
    game.choose(("swim", 3, 2))
    assert game.offered == [SEARCH]
    assert game.choose(SEARCH).prompt.seat == 1


def test_AQ5_a_face_up_hazard_stops_the_move_and_a_hidden_one_does_not():
    assert (0, 2) in swims(seabed(Stack((0, 1), [FLOOR, SHARK]), spacers=[(0, 2)]))
    game = seabed(Stack((0, 1), [FLOOR, SHARK], True), spacers=[(0, 2)])
    assert (0, 2) not in swims(game)
    assert game.choose(("swim", 0, 1)).triggers == ["shark"]


def test_AQ6_AQ7_the_sonar_places_stacks_beyond_spacers_where_there_is_room():
    game = seabed().roll("DOT/3@N,5@E,2@SW")
    assert heights(game) == {(0, -2): 3, (-2, 2): 2} and game.state.spacers == [(0, -1), (-1, 1)]
    assert len(game.state.supply) == 15 and "No room east" in game.heard


def test_AQ6_no_scouting_from_a_spacer():
    game = seabed(spacers=[(0, 1)]).choose(("swim", 0, 1))
    assert game.prompt.seat == 1 and "Ann has no action" in game.heard


def test_AQ_R2_the_far_cell_must_be_empty_too_and_only_the_highest_die_on_a_bearing_counts():
    game = seabed(spacers=[(0, -2)]).roll("DOT/6@N,4@W,2@W")
    assert heights(game) == {(-2, 0): 4} and (0, -1) not in game.state.spacers


def test_AQ_R3_AQ_R2_a_short_supply_runs_out_clockwise():
    game = seabed(supply=5, spacers=[(9, n) for n in range(20)]).roll("DOT/6@W,4@S,3@N")
    assert heights(game) == {(0, -2): 3, (0, 2): 2} and len(game.state.spacers) == 22
    assert "supply is empty" in game.heard and game.prompt.roll is None
    assert "supply is low: 10" in seabed(supply=12).roll("DOT/1@N,1@N,2@N").heard
    with pytest.raises(Refused, match="needs a chip"):
        refereed("antiquarium", "scout", {"supply": 0}, (0, "DOT/1@N,1@N,2@N"))


def test_AQ_R4_a_triple_die_serves():
    assert heights(seabed().roll("4/1,2,3").choose("N", "S", "W")) == {(0, -2): 1, (0, 2): 2, (-2, 0): 3}


def test_AQ8_take_one_of_the_top_two_and_turn_the_other_up():
    game = seabed(Stack((0, 0), [FLOOR, PEARL, CROWN, SHARK])).choose(SEARCH)
    assert game.offered == [CROWN, SHARK] and game.prompt.secret
    game.choose(CROWN)
    assert game.state.stacks[0] == Stack((0, 0), [FLOOR, PEARL, SHARK], True) and hand_of(game) == [CROWN]
    assert "turns up a shark" in game.heard


def test_AQ_R5_AQ_R6_short_stacks_face_up_chips_and_the_floor():
    game = seabed(Stack((0, 0), [CROWN, PEARL])).choose(SEARCH)
    assert hand_of(game) == [PEARL] and game.state.stacks[0] == Stack((0, 0), [CROWN])
    assert isinstance(game.choose(("swim", 0, 0)).prompt, Roll)
    assert game.agree().totals == [1, 0]
    assert SEARCH not in seabed(Stack((0, 1), [FLOOR, PEARL])).offered
    assert hand_of(seabed(Stack((0, 0), [FLOOR, PEARL, SHARK], True)).choose(SEARCH, SHARK)) == [SHARK]


def test_AQ9_recovered_chips_are_safe():
    game = seabed(Stack((0, 1), [FLOOR, SHARK], True), hand=[CROWN, CROWN_LORE])
    game.choose(("recover", CROWN, CROWN_LORE)).roll("DOT/1@N,1@N,1@N").choose(("swim", 0, 1))
    assert game.state.explorers[0].recovered == [CROWN, CROWN_LORE] and hand_of(game) == [SHARK]
    assert not [choice for choice in seabed(hand=[CROWN, TRIDENT_LORE]).offered if choice[0] == "recover"]


@pytest.mark.parametrize("hazard", [SHARK, OCTOPUS])
def test_AQ10_AQ13_an_empty_hand_passes_and_takes_the_hazard(hazard):
    game = facing(hazard, [])
    assert hand_of(game) == [hazard] and game.state.stack_at((0, 1)) == Stack((0, 1), [FLOOR, PEARL])


def test_AQ11_AQ_R7_a_right_guess_keeps_the_chip_and_the_action_still_follows():
    game = facing(SHARK, [CROWN, TRIDENT_LORE])
    game.choose(place_of(game, CROWN), "artifact")
    assert (hand_of(game), hand_of(game, 1)) == ([TRIDENT_LORE], [CROWN])
    assert game.state.stack_at((0, 1)).showing == SHARK and game.state.explorers[0].cell == (0, 1)
    assert (game.prompt.seat, game.prompt.key) == (0, "action")


def test_AQ_R8_only_the_left_hand_neighbour_sees_a_chip_wrongly_guessed():
    game = facing(SHARK, [CROWN], players=3)
    assert game.prompt.seat == 1
    game.choose("lore")
    assert hand_of(game) == [CROWN, SHARK] and [said.to for said in game.said if "Crown" in said.text] == [1]
    assert facing(SHARK, [CROWN], players=3, choose_opponent=True).choose(2).prompt.seat == 2


def test_AQ12_AQ_R6_an_artifact_drawn_costs_any_chip_which_becomes_floor():
    game = facing(OCTOPUS, [CROWN, TRIDENT_LORE])
    assert game.prompt.seat == 1
    game.choose(place_of(game, CROWN), place_of(game, TRIDENT_LORE))
    assert (2, 0) in game.offered and not {(3, 0), (1, 0)} & set(game.offered)
    game.choose((2, 0))
    assert hand_of(game) == [CROWN] and game.state.stack_at((2, 0)) == Stack((2, 0), [TRIDENT_LORE])


def test_AQ12_AQ_R9_a_hazard_in_hand_is_a_decoy_worth_nothing():
    game = facing(OCTOPUS, [CROWN, SHARK])
    game.choose(place_of(game, SHARK))
    assert hand_of(game) == [CROWN, SHARK, OCTOPUS] and game.agree().totals == [1, 0]


def test_AQ12_the_draw_is_blind():
    hand = [CROWN, TRIDENT_LORE, SHARK]
    assert {place_of(facing(OCTOPUS, hand, seed=seed), CROWN) for seed in range(15)} == {0, 1, 2}


def test_AQ_R7_a_hazard_underfoot_is_met_only_by_swimming_out_and_back():
    game = seabed(Stack((0, 0), [FLOOR, CROWN, SHARK])).choose(SEARCH, CROWN).roll("DOT/1@N,1@N,1@N")
    assert game.triggers == [] and game.prompt.seat == 0
    assert game.choose(("swim", 0, 0)).triggers == ["shark"]


@pytest.mark.parametrize(("left", "supply", "ends"), [(SHARK, 0, True), (PEARL, 0, False), (SHARK, 1, False)])
def test_AQ14_AQ_R12_the_end(left, supply, ends):
    game = seabed(Stack((0, 0), [FLOOR, left, CROWN]), supply=supply).choose(SEARCH, CROWN)
    assert (game.result is not None) == ends == ("last stack is searched" in game.heard)


@pytest.mark.parametrize(("strict", "total"), [(False, 6), (True, 5)])
def test_AQ15_AQ_R10_hand_and_recovered_chips_score_together(strict, total):
    hand = [CROWN, CROWN_LORE, MORE_CROWN_LORE, AMPHORA, OTHER_AMPHORA, AMPHORA_LORE, TRIDENT_LORE]
    game = seabed(hand=hand, strict_pairs=strict).choose(("recover", CROWN, MORE_CROWN_LORE)).agree()
    assert game.totals == [total, 0] and game.result.winners == (0,)


def test_AQ16_hands_and_searches_are_seen_by_their_owner_only():
    game = seabed(Stack((0, 0), [FLOOR, PEARL, TRIDENT]), hand=[CROWN]).choose(SEARCH)
    for word in ("Crown", "Pearl", "Trident"):
        assert [word in repr(game.play.view(seat)) for seat in (0, 1, None)] == [True, False, False]
    assert game.play.sight(1).explorers[0].hand_size == 1 and game.totals == [None, None]


def test_AQ16_the_table_cannot_tell_whether_a_hand_holds_a_pair():
    games = [seabed(hand=[CROWN, lore]).choose(("swim", 1, 0)) for lore in (CROWN_LORE, TRIDENT_LORE)]
    assert games[0].prompt.describe(False) == games[1].prompt.describe(False)


def test_AQ_R11_pawns_share_and_an_action_is_compulsory():
    game = seabed(hand=[CROWN, CROWN_LORE], spacers=[(2, 0)])
    assert swims(game) == {(1, 0), (2, 0)} and ("stay",) not in game.offered
    assert game.choose(("swim", 2, 0)).state.explorers[0].recovered == [CROWN, CROWN_LORE]
    assert {Sitting("antiquarium", 3, seed=seed).prompt.seat for seed in range(12)} == {0, 1, 2}


def test_AQ_R12_a_stalled_table_may_stop_and_a_tie_is_shared():
    result = seabed().agree().result
    assert (result.winners, result.cause) == ((0, 1), "agreement")


@pytest.mark.parametrize(("tie_break", "winners"), [(False, (0, 1)), (True, (1,))])
def test_AQ_R13_a_tie_goes_to_the_most_artifacts(tie_break, winners):
    game = Sitting("antiquarium", dice_only=True, artifacts_win_ties=tie_break)
    game.choose("end", {"crown": 1}, {"crown": 1}, {"lyre": 1, "key": 1}, {})
    assert (game.totals, game.result.winners) == ([2, 2], winners)


def test_AQ_R13_level_artifacts_go_to_whoever_would_have_played_next():
    game = Sitting("antiquarium", 3, artifacts_win_ties=True)
    assert game.agree().result.winners == (game.table.left_of(game.table.active),)
