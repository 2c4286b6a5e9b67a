from collections import Counter

import pytest

from companion.engine import Refused
from companion.games.mors_atlantis.content import BLACK, ELEMENTS, MAJOR, Monster
from companion.games.mors_atlantis.magic import PASS, REST
from tests.companion.games.sitting import Sitting

HOME = ("parapet", {"parapet": 10})
RICH = dict.fromkeys(ELEMENTS, 6)


def number(game, name):
    return [card.name for card in game.content.cards].index(name)


def isles(players=2, *, hand=(), purse=None, ring=(), nemesis=None, turn=1, **options):
    """Ann starts. Her island is earth and Bo's is water. Every guardian is the Minotaur: 3 melee dice."""
    game = Sitting("mors-atlantis", players, **options)
    atlantis, ann = game.state, game.state.players[0]
    atlantis.first, game.table.turn_number = 0, turn - 1
    atlantis.guardians = dict.fromkeys(atlantis.guardians, number(game, "Minotaur"))
    for player in atlantis.players:
        player.elements = dict.fromkeys(ELEMENTS, 0)
    ann.elements |= purse or {}
    atlantis.bank = {element: 20 - ann.elements[element] for element in ELEMENTS}
    ann.hand = [number(game, name) for name in hand]
    ann.ring[: len(ring)] = [name and number(game, name) for name in ring]
    atlantis.nemesis = nemesis or ["Ares", "Hecate", "Hades", "Blank", "Blank"]
    return game.restart_turn()


def assign(game, *assignments):
    """Skip the trading and fill the cups. Whoever is not listed stays on the parapet."""
    while game.prompt.key == "trade":
        game.choose("done")
    for seat in game.table.seats:
        at_home = ("parapet", {"parapet": game.state.players[seat].soldiers})
        game.choose(*(assignments[seat] if seat < len(assignments) else at_home), seat=seat)
    return game


def act(game, verb, name):
    return game.choose((verb, number(game, name)))


def hero_sails(**soldiers):
    return ("boat 1", soldiers or {"parapet": 10})


def purse(game, seat=0):
    return {element: amount for element, amount in game.state.players[seat].elements.items() if amount}


def slay_the_guardian(game):
    return game.choose({"missile": 6}).roll("6/1 " * 6, "1")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_MA1_MA2_the_set_up(players):
    game = Sitting("mors-atlantis", players)
    atlantis, cards = game.state, game.content.cards
    assert list(atlantis.guardians) == list(range(players, 5))
    assert all(cards[card].monster and card not in atlantis.deck for card in atlantis.guardians.values())
    assert Counter(atlantis.nemesis) == {"Blank": 2 * players, "Ares": 1, "Hecate": 1, "Hades": 1}
    assert all(player.soldiers == 10 and not player.hand for player in atlantis.players)
    assert list(atlantis.bank.values()) == [19] * players + [20] * (4 - players)


def test_the_deck_is_even_and_every_island_can_be_ringed_with_and_without_black():
    content = Sitting("mors-atlantis").content
    cards = content.cards
    assert (len(cards), sum(bool(c.monster) for c in cards), sum(c.is_black for c in cards)) == (48, 12, 12)
    assert all(card.permanent.amount < 0 for card in cards if card.is_black)
    assert len(set(Counter(e for c in cards for e in (*c.cost, *c.borders) if e != BLACK).values())) == 1

    def can_finish(island, ring, usable):
        edge = 6 - ring.count(None)
        fitting = (card for card in usable if card not in ring and content.fits(island, ring, card, edge))
        return edge == 6 or any(can_finish(island, [*ring[:edge], c, *ring[edge + 1 :]], usable) for c in fitting)

    for island, element in enumerate(ELEMENTS):
        assert Counter(content.edges[element]) == dict.fromkeys(ELEMENTS, 1) | {element: 3}
        for black in (False, True):
            assert can_finish(island, [None] * 6, [n for n, card in enumerate(cards) if card.is_black == black])


def test_MA3_islands_produce_and_fallen_heroes_and_guardians_return():
    game = assign(isles(), hero_sails()).choose(MAJOR, {"melee": 6}).roll("1/6 " * 6, "1/6 " * 3, "1", "1")
    assert "Both sides fall" in game.heard and [purse(game, 0), purse(game, 1)] == [{"earth": 2}, {"water": 2}]
    assign(game, hero_sails()).choose(MAJOR)
    assert game.prompt.most == 6 and game.triggers == ["raid", "raid"]


def test_MA4_a_trade_needs_both_players():
    game = isles().choose("seat 1", {"give earth": 1, "take water": 1}, False)
    assert purse(game) == {"earth": 1}
    game.choose("seat 1", {"give earth": 1, "take water": 1}, True)
    assert [purse(game, 0), purse(game, 1)] == [{"water": 1}, {"earth": 1}]


def test_MA4_MA20_MA_R10_every_unit_is_assigned_and_nothing_shows_until_all_are():
    game = isles().choose("done", "done")
    before = game.play.view(1)
    with pytest.raises(Refused, match="add up to 10"):
        game.choose("boat 1", {"parapet": 9}, seat=0)
    game.choose({"parapet": 10}, seat=0)
    assert game.play.view(1) == before and game.prompt.secret
    assert game.choose(*HOME, seat=1).play.sight(1).players[0].cups["boat 1"].hero


@pytest.mark.parametrize(
    ("hero", "soldiers", "seen"),
    [("parapet", 0, 0), ("parapet", 2, 1), ("temple", 0, 2), ("parapet", 5, 2), ("temple", 3, 3), ("parapet", 10, 3)],
)
def test_MA5_MA_R10_the_temple_shows_cards_and_the_rest_go_under(hero, soldiers, seen):
    game = isles()
    deck = [*game.state.deck]
    assign(game, (hero, {"temple": soldiers, "parapet": 10 - soldiers}))
    if seen > 1:
        assert game.offered == deck[:seen]
        game.choose(deck[0])
    assert game.state.players[0].hand == deck[:seen][:1] and game.state.deck == deck[seen:] + deck[1:seen]


def test_MA5_the_coliseum_recruits_for_next_turn_as_far_as_the_reserve_goes():
    game = assign(isles(), ("coliseum", {"coliseum": 2, "parapet": 8}), ("coliseum", {"coliseum": 10}))
    assert [player.soldiers for player in game.state.players] == [15, 20]


def test_MA_R10_the_discards_are_reshuffled():
    game = isles()
    game.state.deck, game.state.discards = [0], [1, 2]
    assert sorted(assign(game, ("temple", {"temple": 10})).offered) == [0, 1, 2]


def test_MA6_MA_R9_boats_go_out_one_at_a_time_and_merge_before_any_fighting():
    game = assign(isles(), ("parapet", {"boat 1": 2, "boat 2": 3, "parapet": 5}), ("boat 2", {"parapet": 10}))
    for seat in (0, 1, 0):
        assert game.prompt.seat == seat and not game.triggers
        game.choose(MAJOR)
    assert game.triggers == ["naval"] and len(game.prompt.kinds) == 5


def test_MA_R9_a_boat_at_home_only_fights_at_sea_and_the_start_player_rotates():
    game = assign(isles(), hero_sails(), ("parapet", {"boat 1": 1, "parapet": 9})).choose(0, 0)
    game.roll("2/6 " * 6, "1/1").choose(False).roll("1")
    assert game.triggers == ["naval"] and (game.prompt.key, game.prompt.seat) == ("trade", 1)
    assert [player.soldiers for player in game.state.players] == [10, 9]


def test_MA10_the_last_boat_afloat_raids():
    game = assign(isles(), hero_sails(), hero_sails()).choose(2, 2).roll("2/6 " * 6, "2/1 " * 6, "6", "6")
    assert game.triggers == ["naval", "raid"] and list(game.play.waiting) == [0]


def test_MA15_MA_R7_the_others_take_turns_to_run_a_guardian():
    game, runners = assign(isles(3, stalemate=2), hero_sails()).choose(3), []
    for _ in range(2):
        game.choose({"melee": 1, "defense": 5}).roll("1/1")
        runners.append(game.prompt.seat)
        game.roll("1/1 " * 3, "1/6 " * 5 + "6", "6")
    assert runners == [1, 2] and "Ann is driven off" in game.heard


def test_MA16_MA_R8_loot():
    game = assign(isles(), hero_sails(), ("coliseum", {"coliseum": 10})).choose(1)
    assert "Ann loots 1 water from Bo, and 1 water from the bank." in game.heard
    assert purse(slay_the_guardian(assign(isles(), hero_sails()).choose(2))) == {"earth": 2, "fire": 1}
    game = slay_the_guardian(assign(isles(), hero_sails()).choose(MAJOR)).choose({"air": 2, "fire": 1})
    assert purse(game) == {"earth": 2, "fire": 1, "air": 2}
    assert purse(slay_the_guardian(assign(isles(purse={"fire": 20}), hero_sails()).choose(2)))["fire"] == 20


def test_MA17_an_instant_is_paid_once_and_discarded():
    game = act(assign(isles(hand=["Deep Quarry"], purse={"earth": 1})), "cast", "Deep Quarry")
    assert purse(game) == {"earth": 1, "water": 3} and game.state.discards == [number(game, "Deep Quarry")]


def test_MA17_weaving_costs_double_and_starts_the_lasting_effect():
    assert ("weave", 0) not in assign(isles(hand=["Deep Quarry"], purse={"earth": 2})).offered
    game = act(assign(isles(hand=["Deep Quarry"], purse={"earth": 3})), "weave", "Deep Quarry")
    assert game.offered == [0, 2, 4]
    assert game.choose(2).totals == [1, 0] and purse(game) == {"earth": 2}


def test_MA17_MA18_borders_must_match_the_neighbours_unless_black():
    game = isles(ring=[None, "Sacred Spring"])
    ring = game.state.players[0].ring
    names = ("Deep Quarry", "Dragon's Teeth", "Tremor", "Copper Vein", "Styx Iron", "Tartarus Gate")
    places = [game.content.places_for(0, ring, number(game, name)) for name in names]
    assert places == [[4], [0, 2, 4], [0, 4], [2, 4], [0, 2, 4], [0, 2, 3, 4, 5]]


def test_MA18_MA_R12_weaving_black_turns_one_nemesis_card_and_casting_none():
    game = assign(isles(hand=["Tartarus Gate", "Styx Iron"], purse=RICH))
    assert act(game, "cast", "Styx Iron").state.turned == []
    assert act(game, "weave", "Tartarus Gate").choose(0).state.turned == ["Blank"]


def test_MA19_MA_R12_a_sixth_spell_wins_before_its_nemesis_card():
    game = isles(hand=["Tartarus Gate"], purse=RICH, ring=["Tremor"] * 5, nemesis=["Hades"])
    game.state.turned = ["Ares", "Hecate"]
    act(assign(game), "weave", "Tartarus Gate")
    assert (game.result.winners, game.result.cause, game.state.nemesis) == ((0,), "six spells", ["Hades"])


@pytest.mark.parametrize(
    ("setting", "bos_air", "winners"),
    [({"ring": ["Tremor"]}, 5, (0,)), ({}, 1, (1,)), ({}, 0, (0, 1)), ({"gods_win": True}, 1, ())],
)
def test_MA18_MA_R13_three_gods_end_the_game(setting, bos_air, winners):
    game = isles(turn=25, nemesis=["Hades"], **setting)
    game.state.turned, game.state.players[1].elements["air"] = ["Ares", "Hecate"], bos_air
    assert (assign(game).result.winners, game.result.cause) == (winners, "three gods")


@pytest.mark.parametrize(("turn", "doom", "turned"), [(24, True, 0), (25, True, 1), (25, False, 0)])
def test_MA_R14_doom_from_turn_25(turn, doom, turned):
    assert len(assign(isles(turn=turn, doom=doom)).state.turned) == turned


def test_MA20_a_hand_is_its_owners_and_a_window_does_not_show_what_can_be_cast():
    games = [assign(isles(hand=[name])) for name in ("Minotaur", "Tartarus Gate")]
    assert games[0].prompt.describe(False) == games[1].prompt.describe(False) and games[1].offered == [PASS]
    assert ["Tartarus" in repr(games[1].play.view(seat)) for seat in (0, 1, None)] == [True, False, False]


def test_MA_R11_windows_open_after_the_boats_before_each_round_and_at_the_end():
    game = assign(isles(hand=["Tremor"]), hero_sails()).choose(2)
    assert game.prompt.key == "cast boats" and game.choose(PASS).prompt.key == "cast round"
    assert slay_the_guardian(game.choose(PASS)).prompt.key == "cast end"
    game = assign(isles(hand=["Tremor"]), hero_sails()).choose(2, REST)
    assert slay_the_guardian(game).prompt.key == "cast end"


def test_MA_R6_a_monster_sinks_with_its_boat_and_adds_no_dice_at_sea():
    game = assign(
        isles(hand=["Minotaur", "Tremor"], purse=RICH), ("parapet", {"boat 1": 1, "parapet": 9}), hero_sails()
    )
    act(game.choose(2, 2), "cast", "Minotaur").choose(2, REST)
    assert game.state.fleets[0].force.monsters == [Monster(0, 3, "Minotaur")] and len(game.prompt.kinds) == 1
    assert game.roll("2/1", "2/6 " * 6, "1", "6").state.fleets[0].force.units == 0


def test_MA_R3_the_owner_may_choose_the_losses():
    game = assign(isles(choose_losses=True), hero_sails(**{"boat 1": 10})).choose(2, {"melee": 6})
    game.roll("1/1 " * 6, "1/6 " * 3, "1", "1").choose({"soldiers": 2, "hero": 1})
    assert game.state.players[0].soldiers == 8


def test_MA_R4_without_a_pool_limit_each_roll_still_takes_six():
    game = assign(isles(no_pool_limit=True), hero_sails(**{"boat 1": 10})).choose(2, {"melee": 8, "defense": 8})
    assert len(game.prompt.kinds) == 6 and len(game.roll("1/1 " * 6, "1/6 " * 3).prompt.kinds) == 7


def test_bonuses_are_added_to_attack_and_defence():
    game = assign(isles(hand=["Styx Iron"], ring=["Tremor", None, "Cyclopean Wall"], purse=RICH), hero_sails())
    act(game.choose(2, PASS), "cast", "Styx Iron").choose({"melee": 6}).roll("1/1 " * 6, "1/1 " * 3, "1", "6")
    assert "Attack 3 against defence 3: Ann holds" in game.heard and "Attack 11 against defence 6" in game.heard
    assert game.play.sight(0).players[0].attack == 1


def test_the_other_instants():
    names = ["Tremor", "Grave Robbery", "Dragon's Teeth", "Midas Touch", "Copper Vein"]
    game = assign(isles(hand=names, purse=RICH))
    for name in names[:4]:
        act(game, "cast", name)
    game.choose({"give fire": 3, "take air": 3})
    assert [game.state.in_play(seat) for seat in (0, 1)] == [13, 8]
    assert (purse(game), purse(game, 1)) == ({"earth": 3, "water": 6, "fire": 3, "air": 8}, {})
    assert len(act(game, "cast", "Copper Vein").offered) == 3


def test_the_other_lasting_effects():
    game = isles(ring=["Midas Touch", "Undertow", "Minotaur", "Tartarus Gate"])
    game.choose("bank", {"give earth": 1, "take air": 1})
    assert purse(game) == {"air": 1} and "bank" not in game.offered
    assign(game, ("parapet", {"temple": 1, "parapet": 8}))
    assert len(game.offered) == 2 and len(game.state.players[0].cups["parapet"].monsters) == 1


@pytest.mark.parametrize("chooses", [False, True])
def test_MA_R6_a_monster_does_not_shield_the_hero_at_sea(chooses):
    game = isles(hand=["Minotaur", "Tremor"], purse=RICH, choose_losses=chooses)
    assign(game, hero_sails(), ("parapet", {"boat 1": 1, "parapet": 9}))
    act(game.choose(2, 2), "cast", "Minotaur").choose(2, REST)
    game.roll("2/1 " * 6, "2/6", "1", "6")
    assert "Ann is wiped out" in game.heard and "Bo wins the sea" in game.heard


def test_MA_R15_an_agreed_end_has_a_winner_even_where_the_gods_would_win():
    game = Sitting("mors-atlantis", gods_win=True)
    game.state.players[1].elements["fire"] += 1
    assert (game.agree().result.winners, game.result.cause) == ((1,), "agreement")
