from collections import Counter

import pytest

from companion.engine import Refused, hex_distance
from companion.games.evolution.content import HEXES, NEIGHBOURS
from tests.companion.games.sitting import Sitting, refereed

at = HEXES.index
MIDDLE, EAST, FAR_EAST, WEST = at((0, 0)), at((1, 0)), at((2, 0)), at((-1, 0))
CHERRY, MUSHROOM, BANANA = at((0, -1)), at((0, 1)), at((1, -3))
END = ("end", 0)
YES, NO = {"choice": True}, {"choice": False}
CARD = ["spiral", "star", "cross"]  # requirement 0


def dish(*germs, genes=(), levels=None, **options):
    """Ann's turn. Each player has the germs and genes given, Ann holds cards 0 to 2, and Cherry has two genes."""
    game = Sitting("evolution", len(germs), **options)
    state = game.state
    state.seat, state.genes = 0, {space: [] for space in state.genes} | {CHERRY: ["eye", "hook"]}
    for colony, own in zip(state.colonies, germs, strict=True):
        colony.germs = dict(own)
    for colony, own in zip(state.colonies, genes, strict=False):
        colony.genes = list(own)
    state.colonies[0].hand, state.deck = [0, 1, 2], [40, 41]
    state.colonies[0].levels.update(levels or {})
    return game.restart_turn()


def alone(space=MIDDLE, genes=(), levels=None, **options):
    return dish({space: 3}, {BANANA: 3}, genes=[genes], levels=levels, **options)


def meeting(*others, **arrangement):
    """Ann's three germs have just moved east, onto the others'."""
    return dish({MIDDLE: 3}, *({EAST: count} for count in others), **arrangement).choose(("go", EAST), 3)


def ann(game):
    return game.state.colonies[0]


def test_EV1_the_dish_and_its_genes():
    game = Sitting("evolution")
    islands, cards = game.content.islands, game.content.requirements
    assert len(HEXES) == 37 and len(islands) == 8
    assert all(hex_distance(a.hex, b.hex) > 1 for a in islands for b in islands if a is not b)
    assert [len(genes) for genes in game.state.genes.values()] == [2] * 8
    assert len({gene for genes in game.state.genes.values() for gene in genes}) == 16
    assert len({frozenset(card) for card in cards}) == 48 and {len(set(card)) for card in cards} == {3}
    assert set(Counter(gene for card in cards for gene in card).values()) == {9}


def test_EV2_EV_R13_everyone_starts_with_three_cards_and_three_germs_on_an_island_of_their_own():
    game = Sitting("evolution", 3)
    first = game.prompt.seat
    assert CHERRY not in game.choose(CHERRY).offered and game.prompt.seat == (first + 1) % 3
    game.choose(BANANA, MUSHROOM)
    assert game.prompt.seat == first and game.state.colonies[first].germs == {CHERRY: 3}
    assert [len(colony.hand) for colony in game.state.colonies] == [3, 3, 3]
    assert {Sitting("evolution", 3, seed=seed).prompt.seat for seed in range(20)} == {0, 1, 2}


def test_EV3_EV_R1_three_actions_then_the_next_player():
    game = alone().choose(("go", EAST), 3, ("go", MIDDLE), 3)
    assert game.prompt.seat == 0
    assert game.choose(("go", WEST), 3).prompt.seat == 1
    assert game.choose(END).prompt.seat == 0


def test_EV4_EV_R9_germs_move_through_their_own_kind_and_passing_starts_nothing():
    game = dish({MIDDLE: 2, EAST: 1}, {EAST: 3}).choose(("lift", MIDDLE))
    assert set(game.offered) == {*NEIGHBOURS[MIDDLE], *NEIGHBOURS[EAST], -1} - {MIDDLE}
    game.choose(FAR_EAST, 1)
    assert ann(game).germs == {MIDDLE: 1, EAST: 1, FAR_EAST: 1}
    assert game.prompt.key == "action" and "Contact" not in game.heard


def test_changing_your_mind_about_a_move_costs_nothing():
    assert dish({MIDDLE: 2, EAST: 1}, {BANANA: 3}).choose(("lift", EAST), -1).state.actions == 3


def test_EV5_EV_R4_one_absorption_against_one_player_who_has_a_gene():
    game = meeting(1, 1, 1, genes=[[], ["star"], [], ["moon"]])
    assert game.offered == [1, 3, -1]
    assert game.choose(3).roll("2/6", "2/1").choose("").prompt.key == "targets"
    assert meeting(1).prompt.key == "declare"


def test_EV6_the_outer_die_is_set_and_strength_adds_the_germs():
    game = meeting(2).choose(True)
    with pytest.raises(Refused, match="set it to 2"):
        game.roll("5/4")
    assert "Ann 9, Bo 5." in game.roll("2/4", "2/1").heard


def test_EV7_the_takers_die_falls_by_their_genes_until_it_is_below_one():
    game = meeting(1, genes=[[], ["star", "moon", "leaf"]]).choose(1).roll("2/6", "2/1").choose("moon")
    assert game.prompt.outer == 1
    game.roll("1/6", "2/1").choose("leaf")
    assert (ann(game).genes, game.state.colonies[1].genes, game.prompt.key) == (["moon", "leaf"], ["star"], "declare")


def test_EV_R3_the_target_can_win_and_take():
    game = meeting(3, genes=[["leaf"], ["star"]]).choose(1).roll("2/1", "2/6")
    assert (game.prompt.seat, game.offered) == (1, ["leaf", ""])
    assert game.choose("leaf").state.colonies[1].genes == ["star", "leaf"]


def test_EV_R4_a_tie_is_shaken_again_and_a_loser_without_genes_ends_it():
    inputs = [(0, "2/3"), (1, "2/3"), (0, "2/1"), (1, "2/2")]
    result = refereed("evolution", "absorb", {"germs": [1, 1], "genes": [0, 1]}, *inputs)
    assert result == {"genes": [0, 1], "outer": [2, 2]}


def test_EV8_EV_R8_all_declare_clockwise_and_then_the_mover_orders_the_fights():
    game = meeting(1, 1, 1).choose([2])
    assert game.prompt.seat == 1 and game.choose(False).prompt.seat == 3
    assert game.choose(True).triggers == [] and game.offered == [2, 3]
    assert "Wipe-out! Di against Ann." in game.choose([3, 2]).heard


def test_EV9_EV_R5_whoever_is_behind_may_re_roll_until_their_die_shows_one():
    inputs = [(0, "2/3"), (1, "2/4"), (0, YES), (0, "1/6"), (1, YES), (1, "1/1")]
    assert refereed("evolution", "wipe-out", {"germs": [1, 1]}, *inputs) == {
        "winner": 0,
        "totals": [8, 3],
        "germs": [1, 0],
    }


def test_EV_R5_a_wipe_out_starts_from_fresh_outer_faces():
    game = meeting(1, genes=[[], ["star"]]).choose(1).roll("2/6", "2/1").choose("star").roll("1/6", "2/1")
    assert game.choose(True).prompt.outer == 2


@pytest.mark.parametrize("ties_kill", [False, True])
def test_EV_R6_when_level_the_attacker_is_asked_first(ties_kill):
    game = meeting(3, ties_kill=ties_kill).choose(False, True).roll("2/3", "2/3")
    assert game.prompt.seat == 1 and game.choose(False).prompt.seat == 0
    game.choose(False)
    assert [EAST in colony.germs for colony in game.state.colonies] == [not ties_kill] * 2


def test_EV10_EV_R8_the_loser_is_removed_and_survivors_retreat_free_to_a_space_without_enemies():
    game = dish({MIDDLE: 3}, {EAST: 1, FAR_EAST: 2}).choose(("go", EAST), 3, True).roll("2/6", "2/1").choose(False)
    assert game.state.colonies[1].germs == {FAR_EAST: 2}
    assert set(game.offered) == {*NEIGHBOURS[EAST], -1} - {FAR_EAST}
    game.choose(MIDDLE)
    assert (ann(game).germs, game.state.actions) == ({MIDDLE: 3}, 2)


def test_EV_R8_colours_share_a_space_in_peace():
    game = meeting(3).choose(False, False)
    assert game.prompt.key == "action" and all(EAST in colony.germs for colony in game.state.colonies)


def test_EV_R7_germs_already_there_count_genes_stay_and_later_fights_lapse():
    game = dish({WEST: 1, MIDDLE: 1, EAST: 1}, {EAST: 3}, {EAST: 3}, genes=[["star"]])
    game.choose(("lift", MIDDLE), EAST, [1, 2], [1, 2]).roll("2/1", "2/6").choose(False)
    assert "Ann 5, Bo 11." in game.heard and game.triggers == ["wipe-out"]
    assert (ann(game).germs, ann(game).genes, game.prompt.key) == ({WEST: 1}, ["star"], "retreat")


def test_EV11_EV_R10_a_gene_costs_as_many_actions_as_are_held_and_needs_a_germ_there():
    game = alone(CHERRY).choose(("pick", "eye"))
    assert game.state.actions == 3 and game.choose(("pick", "hook")).state.actions == 2
    assert ("pick", "eye") not in alone(CHERRY, ["moon", "leaf", "wave", "drop"]).offered
    assert ("pick", "eye") not in alone().offered


def test_EV_R10_a_first_gene_is_free_even_after_the_last_action():
    game = alone().choose(("go", EAST), 3, ("go", MIDDLE), 3, ("go", CHERRY), 3)
    assert game.offered == [("pick", "eye"), ("pick", "hook"), END]
    assert game.choose(("pick", "eye")).prompt.seat == 1


def test_EV12_each_card_of_a_type_needs_one_more_gene_and_three_is_the_most():
    levels = {"germs": 0, "strength": 1, "vitality": 2, "mutation": 1}
    offered = [alone(genes=CARD[:count], levels=levels).choose(("evolve", 0)).offered for count in (1, 2, 3)]
    assert [len(traits) for traits in offered] == [2, 4, 5]
    assert "strength" not in alone(genes=CARD, levels={"strength": 3}).choose(("evolve", 0)).offered
    assert ("evolve", 0) not in alone(genes=["eye"]).offered


@pytest.mark.parametrize(("trait", "hand"), [("germs", [1, 2, 41]), ("victory", [1, 2])])
def test_EV13_the_card_is_replaced_unless_it_bought_victory(trait, hand):
    game = alone(genes=["spiral"]).choose(("evolve", 0), trait, BANANA)
    assert (ann(game).hand, game.state.discards) == (hand, [0])


def test_EV14_EV_R10_exactly_the_genes_needed_go_to_an_island_with_fewest_of_your_germs():
    game = alone(CHERRY, CARD, {"strength": 1}).choose(("evolve", 0), "strength", ["spiral", "cross"])
    assert set(game.offered) == set(game.state.genes) - {CHERRY}
    game.choose(BANANA)
    assert (game.state.genes[BANANA], ann(game).genes, game.state.actions) == (["spiral", "cross"], ["star"], 2)


@pytest.mark.parametrize(("level", "germs", "outer", "actions"), [(1, 5, 3, 5), (2, 7, 4, 7), (3, 10, 6, 10)])
def test_EV15_what_the_cards_give(level, germs, outer, actions):
    game = meeting(1, levels=dict.fromkeys(["germs", "strength", "vitality"], level)).choose(True)
    assert (sum(ann(game).germs.values()), game.prompt.outer, game.state.actions + 1) == (germs, outer, actions)


@pytest.mark.parametrize(("quick", "prices"), [(False, [3, 3, 2, 1]), (True, [3, 2, 1, 1])])
def test_EV16_EV_R1_mutation_saves_genes_but_one_is_always_needed(quick, prices):
    for level, price in enumerate(prices):
        game = alone(genes=CARD, levels={"mutation": level, "germs": 2}, quick_mutation=quick).choose(("evolve", 0))
        labels = {option.value: option.label for option in game.prompt.options}
        assert f"({price} gene" in labels["germs"] and "(1 gene)" in labels["victory"]


def test_EV17_the_third_victory_card_wins_at_once():
    assert "One more wins" in alone(genes=CARD[:2], levels={"victory": 1}).choose(("evolve", 0), "victory").heard
    game = alone(genes=CARD, levels={"victory": 2}).choose(("evolve", 0), "victory")
    assert (game.result.winners, game.totals) == ((0,), [3, 0])


def test_EV18_a_requirement_is_secret_until_it_is_used():
    game = alone(genes=["spiral"])
    assert game.play.sight(0).hand == [0, 1, 2] and game.play.sight(None).hand == []
    assert "evolve" not in str(game.prompt.describe(False)) and game.play.sight(1).colonies[0].genes == ["spiral"]
    assert game.choose(("evolve", 0)).play.sight(1).shown == 0 and "Spiral, Star and Cross" in game.heard


def test_EV_R2_germs_are_topped_up_free_on_one_space():
    game = dish({MIDDLE: 1, EAST: 1}, {BANANA: 3}).choose(EAST)
    assert (ann(game).germs, game.state.actions) == ({MIDDLE: 1, EAST: 2}, 3)
    islands = set(game.state.genes)
    assert set(dish({}, {BANANA: 3}).offered) == islands - {BANANA}
    assert set(dish({}, dict.fromkeys(islands, 1)).offered) == set(range(37)) - islands


def test_EV_R2_or_for_an_action_each():
    game = dish({MIDDLE: 1}, {BANANA: 3}, paid_germs=True).choose(("grow", 1), ("grow", 1))
    assert (ann(game).germs, game.state.actions) == ({MIDDLE: 3}, 1) and ("grow", 1) not in game.offered


def test_EV_R11_a_gene_can_be_put_down_on_an_island():
    game = alone(CHERRY, ["moon"]).choose(("drop", "moon"))
    assert (game.state.genes[CHERRY], game.state.actions) == (["eye", "hook", "moon"], 2)
    assert ("drop", "moon") not in alone(MIDDLE, ["moon"]).offered


def test_EV_R12_actions_and_germs_wait_a_turn_and_strength_does_not():
    game = alone(genes=["spiral"]).choose(("evolve", 0), "vitality", BANANA)
    assert game.state.actions == 2 and game.choose(END, END).state.actions == 5
    assert ("grow", 1) not in alone(genes=["spiral"], paid_germs=True).choose(("evolve", 0), "germs", BANANA).offered
    game = dish({MIDDLE: 3}, {EAST: 3}, genes=[["spiral"]]).choose(("evolve", 0), "strength", BANANA)
    assert game.choose(("go", EAST), 3, True).prompt.outer == 3


def test_EV_R12_the_discards_make_a_new_deck():
    game = alone(genes=["spiral"])
    game.state.deck, game.state.discards = [], [30, 31]
    game.choose(("evolve", 0), "germs", BANANA)
    assert sorted(game.state.deck + ann(game).hand) == [0, 1, 2, 30, 31] and len(ann(game).hand) == 3


def test_EV_R13_an_agreed_end_counts_victory_cards_and_then_all_cards():
    assert alone().agree().result.winners == (0, 1)
    assert alone(levels={"germs": 1}).agree().result.winners == (0,)
    game = alone(levels={"germs": 3})
    game.state.colonies[1].levels["victory"] = 1
    assert game.agree().result.winners == (1,)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"germs": [0, 1], "genes": [1, 1]}, "germs"),
        ({"germs": [1, 1], "genes": [1, 0]}, "holds a gene"),
        ({"germs": [1, 1], "genes": [9, 8]}, "only 16"),
        ({"germs": [1, 1], "genes": [1, 1], "strength": [7, 2]}, "strength"),
    ],
)
def test_the_referee_refuses_an_impossible_absorption(setup, cause):
    with pytest.raises(Refused, match=cause):
        refereed("evolution", "absorb", setup)


def test_the_referee_asks_nobody_whose_die_shows_one():
    result = refereed("evolution", "wipe-out", {"germs": [2, 1], "strength": [1, 2]}, (0, "1/3"), (1, "2/3"), (1, NO))
    assert result == {"winner": None, "totals": [6, 6], "germs": [2, 1]}


def test_EV_R14_a_wiped_out_colony_returns_with_one_germ_at_home_or_nearby():
    def returned(rival):
        game = dish({MIDDLE: 3}, {rival: 3}, slow_return=True)
        ann(game).germs, ann(game).home = {}, CHERRY
        return game.restart_turn()

    game = returned(BANANA)
    assert ann(game).germs == {CHERRY: 1}
    assert ann(game.choose(END, END)).germs == {CHERRY: 3}
    assert set(returned(CHERRY).offered) == {MUSHROOM, BANANA, at((-2, -1))}


@pytest.mark.parametrize(("strength", "may"), [(1, False), (2, True)])
def test_EV_R15_victory_waits_for_two_other_types_at_its_level(strength, may):
    game = alone(genes=CARD, levels={"victory": 1, "germs": 2, "strength": strength}, evolve_first=True).choose(
        ("evolve", 0)
    )
    assert ("victory" in game.offered) is may


@pytest.mark.parametrize("dear", [False, True])
def test_EV_R16_mutation_saves_nothing_on_victory(dear):
    game = alone(genes=CARD[:2], levels={"victory": 2, "mutation": 3, "germs": 2}, dear_victory=dear)
    assert "germs" in game.choose(("evolve", 0)).offered and ("victory" in game.offered) is not dear
