"""Players are renamed, leave, come back and join late, and the game loses nothing by it."""

import pytest

from companion.engine import Chance, Refused
from companion.engine.history import replay
from companion.store import inputs, plays
from companion.tracker.taps.base import Forbidden
from tests.companion.tracker.evening import phone

NINE = ["antiquarium", "ants", "evolution", "how-much-wood", "lowly-tale", "mors-atlantis", "scavenge-hunt"]
NINE += ["secret-society", "zombie-merfolk"]
OTHERS = ["free-play", "pig", "omens", "five-dice", "farkle", "harvest", "battle", "times-tables"]
SCORING = {"add_rolls": True}


def words(evening):
    return [*evening.history, str(evening.screen()["play"]), str(evening.state)]


def events_of(evening):
    heard = []
    evening.tracker.listeners.append(lambda news: heard.extend(event.to_json() for event in news.events))
    return heard


@pytest.mark.parametrize("game", ["lowly-tale", "mors-atlantis", "secret-society"])
async def test_a_new_name_shows_everywhere_and_changes_nothing_else(evening, game):
    evening.start(game, names=("Annn", "Bo", "Cy")).play_on(lambda: evening.match.play.position >= 25)
    state, ask = evening.match.play.state, evening.match.open_ask
    evening.tap("rename", player="annn", name=" Eve ")
    assert [text for text in words(evening) if "Annn" in text] == ["Annn is now called Eve."]
    assert (evening.match.play.state, evening.match.open_ask) == (state, ask)
    assert evening.restarted().state["players"] == ["Eve", "Bo", "Cy"]


async def test_a_new_name_outlasts_undo_and_corrections_and_keeps_its_phone(evening):
    heard = events_of(evening)
    evening.start("farkle", names=("Annn", "Bo"), options={"opening": 0}).tap("sit", phone("a"), seat=0)
    first = evening.throw("1 2 3 4 6 6")
    evening.answer("bank").throw("2 2 3 4 6 6")
    evening.tap("correct", roll=first.id, dice="1 2 3 3 6 6")
    evening.tap("rename", phone("a"), player="Annn", name="Ann")
    assert heard[-1]["type"] == "players" and heard[-1]["players"] == ["Ann", "Bo"]
    evening.tap("correct", roll=first.id, dice="1 2 4 4 6 6")  # No later move reads differently for the name.
    evening.tap("undo").tap("undo")
    assert evening.roll(first.id).player == "Ann" and evening.screen(phone("a"))["seat"] == 0
    assert [name for (name,) in evening.tracker.db.execute("SELECT value FROM labels WHERE value LIKE 'Ann%'")] == [
        "Ann"
    ]
    assert evening.start("pig", names=("Bo", "Ann")).screen(phone("a"))["seat"] == 1


async def test_a_game_begun_under_other_rules_is_renamed_from_its_last_snapshot(evening):
    evening.start("ants", names=("Annn", "Bo")).play_on(lambda: evening.match.play.position >= 40)
    stored, state = evening.match.stored, evening.match.play.state
    evening.tracker.db.execute("UPDATE inputs SET body = json_set(body, '$.key', 'gone') WHERE position = 0")
    evening.tap("rename", player="Annn", name="Eve")
    assert evening.match.play.state == state and plays.find(evening.tracker.db, stored.id).setup.names == ("Eve", "Bo")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"do": "rename", "player": "Ann", "name": "bo"}, "Two players are called Bo"),
        ({"do": "rename", "player": "Ann", "name": "  "}, "1 to 40 printable"),
        ({"do": "rename", "player": "Di", "name": "Eve"}, "Nobody called"),
        ({"do": "join", "name": "ann"}, "Two players are called ann"),
        ({"do": "join", "name": "Di"}, "nobody can have a new seat. Di can take over from Cy"),
        ({"do": "join", "name": "Di", "instead_of": "Bo"}, "Bo's seat is not free. Free to take over: Cy"),
        ({"do": "leave", "player": "Cy"}, "A bot plays for Cy already"),
        ({"do": "leave", "player": "Bo", "sit_out": True}, "cannot go on with an empty seat"),
        ({"do": "return", "player": "Bo"}, "Bo is playing already"),
    ],
)
async def test_what_cannot_be_done_is_refused_in_a_sentence(evening, command, cause):
    before = evening.start("lowly-tale", bots=["Cy"]).state
    with pytest.raises(Refused, match=cause):
        evening.tap(**command)
    assert evening.state == before


async def test_a_bot_keeps_the_seat_warm_and_the_secrets_stay_on_the_phone(evening):
    evening.start("scavenge-hunt").tap("sit", phone("a"), seat=0).tap("sit", phone("b"), seat=1)
    with pytest.raises(Forbidden):
        evening.tap("leave", phone("b"), player="Ann")
    evening.tap("leave", phone("a"), player="Ann")
    assert evening.state["bots"] == ["Ann"] and evening.screen(looking_at=0)["seat"] is None
    assert not any(prompt["mine"] for prompt in evening.screen(phone("a"))["play"]["prompts"] if prompt["seat"] == 0)
    evening = evening.restarted().tap("return", phone("a"), player="Ann")
    assert evening.state["bots"] == [] and evening.screen(phone("a"))["seat"] == 0
    evening.tap("leave", player="Ann").tap("join", name="Di", instead_of="Ann")
    assert evening.state["players"][0] == "Di" and evening.screen(phone("a"))["seat"] is None


async def test_undo_takes_the_seat_back_from_the_bot_with_what_it_played(evening):
    evening.start("pig").tap("leave", player="Ann")
    with evening.tracker.changing():
        evening.tracker.table("main").move_automatically()
    assert evening.tap("undo").state["bots"] == [] and evening.match.play.position == 0
    assert evening.tap("redo").state["bots"] == ["Ann"] and evening.match.play.position == 1


async def test_undoing_a_leaving_gives_no_second_go_at_a_revealed_round(evening):
    play = evening.start("scavenge-hunt").play_on(lambda: evening.match.play.together).match.play
    evening.play_on(lambda: len(play.waiting) == 1).tap("leave", player=play.table.names[next(iter(play.waiting))])
    assert evening.screen()["play"]["can_undo"]
    with evening.tracker.changing():
        evening.tracker.table("main").move_automatically()
    assert not evening.screen()["play"]["can_undo"]


@pytest.mark.parametrize("command", [{"do": "leave", "player": "Ann"}, {"do": "agree"}])
async def test_what_cuts_a_secret_round_short_can_be_undone(evening, command):
    evening.start("ants", dice_only=True).answer("battle", 0, 1).play_on(lambda: evening.match.play.together)
    awaited = list(evening.match.play.waiting)
    assert list(evening.tap(**command).tap("undo").match.play.waiting) == awaited


@pytest.mark.parametrize("sit_out", [False, True])
async def test_one_undo_takes_back_the_whole_of_a_take_over(evening, sit_out):
    def seats():
        return evening.state["players"], [vars(chair).copy() for chair in evening.match.chairs]

    players = [{"name": "Ann", "dice": ["red"]}, "Bo", {"name": "Cy", "bot": True, "easy": True}]
    evening.tap("start", game="farkle", players=players).tap("sit", phone("a"), seat=0)
    before = evening.tap("leave", player="Ann", sit_out=sit_out) and seats()
    evening.tap("join", name="Di", instead_of="Ann").tap("sit", phone("d"), seat=0)
    after = evening.tap("join", name="Ed", instead_of="Cy") and seats()
    evening = evening.tap("undo").restarted().tap("undo")
    assert seats() == before
    evening.tap("redo").tap("redo")
    assert seats() == after
    with pytest.raises(Refused, match="Two players are called Cy"):
        evening.tap("rename", player="Bo", name="Cy").tap("undo")
    assert evening.state["players"] == ["Di", "Cy", "Ed"]


async def test_a_latecomer_outlasts_a_correction_an_undo_and_a_restart(evening):
    evening.start("free-play", names=("Ann", "Bo"), options=SCORING)
    first = evening.throw("3")
    evening.tap("join", name="Cyy").tap("sit", phone("c"), seat=2).tap("rename", player="Cyy", name="Cy")
    assert evening.tap("undo").state["players"] == ["Ann", "Bo"] and evening.screen(phone("c"))["seat"] is None
    evening = evening.restarted().tap("redo")
    evening.throw("4")
    assert evening.throw("5").player == "Cy" and evening.screen(phone("c"))["seat"] == 2
    evening = evening.tap("correct", roll=first.id, dice="6").restarted()
    assert (evening.state["players"], evening.state["scores"]) == (["Ann", "Bo", "Cy"], [6, 4, 5])


async def test_seats_stay_as_they_are_when_a_correction_takes_back_a_full_games_moves(evening):
    first = evening.start("farkle", options={"opening": 0}).throw("1 2 3 4 6 6")
    evening.answer("bank").tap("join", name="Di").tap("leave", player="Cy", sit_out=True)
    evening.tap("void", roll=first.id, force=True)
    assert (evening.state["players"][3:], evening.state["sitting_out"]) == (["Di"], ["Cy"])


async def test_the_turn_passes_an_empty_seat_which_cannot_win(evening):
    evening.start("free-play", options=SCORING | {"winner": "lowest"}).tap("leave", player="Ann")
    assert [evening.throw(dice).player for dice in "2345"] == ["Bo", "Cy", "Bo", "Cy"]
    evening.tap("join", name="Di")
    assert evening.state["scores"] == [0, 6, 8, 8] and evening.screen()["play"]["view"]["headline"] == "Round 3"
    assert evening.answer("end", True).state["result"]["winners"] == ["Bo"]


async def test_farkles_last_round_ends_although_the_closer_has_left(evening):
    evening.start("farkle", options={"goal": 2500}).throw("1 1 1 1 1 1")
    evening.answer("bank").tap("leave", player="Ann", sit_out=True)
    with pytest.raises(Refused, match=r"the last round has begun\. Di can take over from Ann"):
        evening.tap("join", name="Di")
    for _ in range(2):
        evening.throw("2 2 3 4 6 6")
    assert evening.state["result"]["cause"] == "the last round"


async def test_a_sheet_of_fixed_rounds_takes_latecomers_in_the_first_alone(evening):
    evening.start("omens", names=["Ann", "Bo"]).throw("d10:1/2")
    evening.tap("join", name="Cy").throw("d10:1/2")
    assert evening.throw("d10:1/2").player == "Cy"
    with pytest.raises(Refused, match="the first round is over"):
        evening.tap("join", name="Di")


async def test_a_dice_only_question_is_not_cut_short_and_the_last_two_stay(evening):
    evening.start("lowly-tale", dice_only=True).answer("pass")
    with pytest.raises(Refused, match="in the middle of something"):
        evening.tap("leave", player="Cy")
    assert evening.answer(2).tap("leave", player="Cy").state["turn"] == "Ann"
    with pytest.raises(Refused, match="Too few players"):
        evening.tap("leave", player="Bo")
    assert evening.tap("join", name="cy").state["sitting_out"] == []


def come_and_go(evening, game, seed, steps):
    """Random moves among random changes of players. Nobody who sits out is awaited, and it all replays."""
    chance = Chance(seed)
    evening.start(game, dice_only=game in NINE, options={"show_odds": False} if game in ("pig", "five-dice") else {})
    for step in range(steps):
        if evening.match.play.table.result:
            evening.tap("undo")
        player = chance.choice(evening.state["players"])
        changes = [
            {"do": "join", "name": f"Late {step}"},
            {"do": "leave", "player": player, "sit_out": True},
            {"do": "return", "player": player},
            {"do": "rename", "player": player, "name": f"Called {step}"},
            {"do": "undo"},
            {"do": "redo"},
        ]
        if chance.below(3):
            evening.move(chance, rarely=["end"])
        else:
            try:
                evening.tap(**chance.choice(changes))
            except Refused:
                continue
        play = evening.match.play
        # A dice-only table's final count still asks what an absent player holds.
        awaited = play.waiting if game in OTHERS or play.together else ()
        assert not play.table.away & {play.table.active, *awaited} or play.table.result
        assert len(evening.screen()["play"]["players"]) == len(play.scores()) == len(evening.match.stored.setup.names)
    play, stored = evening.match.play, plays.find(evening.tracker.db, evening.match.stored.id)
    again = replay(play.game, stored.setup, inputs.record_from(evening.tracker.db, stored.id, 0))
    assert not again.lost and (again.play.state, again.play.table.away) == (play.state, play.table.away)


@pytest.mark.parametrize("game", NINE + OTHERS)
async def test_players_come_and_go_at_random(evening, game):
    come_and_go(evening, game, seed=1, steps=25)
