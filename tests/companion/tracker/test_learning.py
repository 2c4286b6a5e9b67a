"""Hints, the guided round, easy bots and discarded games, at a table."""

import pytest

from companion.engine import Refused
from companion.store import plays
from companion.tracker.advice import hint_for
from companion.tracker.taps.base import Forbidden, Stale
from tests.companion.tracker.evening import TABLE, phone


def ask(evening, by, seat, **how):
    return hint_for(evening.tracker.look_at("main"), by, evening.match.play.table.names[seat], **how)


async def test_a_hint_with_secrets_goes_only_to_the_seats_own_device_and_leaves_no_trace(evening):
    seat = next(iter(evening.start("evolution").match.play.waiting))
    other = (seat + 1) % 3
    own = ask(evening, TABLE, seat, secrets=True)
    evening.tap("sit", phone("own"), seat=seat).tap("sit", phone("other"), seat=other)
    before = (evening.screen(), evening.tracker.db.total_changes, len(evening.spoken))

    assert ask(evening, phone("own"), seat, secrets=True) == own
    assert ask(evening, TABLE, seat, secrets=False)["without_secrets"]
    for by, secrets in ((TABLE, True), (phone("other"), True), (phone("other"), False), (phone("seatless"), False)):
        with pytest.raises(Forbidden):
            ask(evening, by, seat, secrets=secrets)
    with pytest.raises(Refused, match="no choice"):
        ask(evening, phone("other"), other, secrets=True)
    assert before == (evening.screen(), evening.tracker.db.total_changes, len(evening.spoken))


async def test_a_hint_names_and_marks_its_place_and_can_be_followed(evening):
    play = evening.start("zombie-merfolk").match.play
    advice = ask(evening, TABLE, next(iter(play.waiting)), secrets=False)
    [space] = [space for space in play.view(None).board.spaces if [space.id] == advice["spots"]]
    assert advice["text"] == f"Build here: {space.name}" and not advice["without_secrets"]
    evening.answer(advice["choice"])
    assert space.id in {token.space for token in play.view(None).board.tokens}


async def test_a_hint_for_a_question_that_has_gone_is_stale(evening):
    seat = next(iter(evening.start("evolution").match.play.waiting))
    token = evening.match.ask_token(seat)
    evening.answer(ask(evening, TABLE, seat, secrets=False, ask=token)["choice"])
    with pytest.raises(Stale):
        ask(evening, TABLE, seat, secrets=False, ask=token)


async def test_the_guide_and_each_bots_level_outlast_a_restart(evening):
    players = ["Ann", {"name": "Bo", "bot": True, "easy": True}, {"name": "Cy", "bot": True}]
    evening = evening.tap("start", game="ants", players=players, guided=True).restarted()
    play = evening.screen()["play"]
    assert play["guided"] and [player["easy"] for player in play["players"]] == [False, True, False]
    assert all("steps" not in prompt for prompt in play["prompts"])  # They are secret questions.
    assert evening.screen(looking_at=0)["play"]["prompts"][0]["steps"]
    evening = evening.tap("bot", seat=1, on=True).tap("bot", seat=2, on=True, easy=True).restarted()
    assert [chair.easy for chair in evening.match.chairs] == [False, False, True]


async def test_an_easy_seat_plays_otherwise_than_the_usual_bot(evening):
    def played(easy):
        evening.tap("start", game="evolution", players=[{"name": name, "bot": True, "easy": easy} for name in "AB"])
        with evening.tracker.changing():
            for _ in range(15):
                evening.tracker.table("main").move_automatically()
        return evening.match.play.state

    assert played(False) == played(False) != played(True)


async def test_a_discarded_game_is_kept_whole_and_can_be_resumed(evening):
    evening.start(dice_only=True).throw("4/2")
    play = evening.match.stored.id
    with pytest.raises(Refused, match="put away"):
        evening.tap("discard", play=play)
    evening.tap("shelve")
    with pytest.raises(Forbidden):
        evening.tap("discard", phone("Ann"), play=play)
    assert plays.find(evening.tap("discard", play=play).tracker.db, play).progress.discarded
    assert evening.tap("resume", play=play).match.play.position == 1
    assert not plays.find(evening.tracker.db, play).progress.discarded
