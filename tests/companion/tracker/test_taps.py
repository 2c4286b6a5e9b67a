"""Undo, stale taps, bots, seats and secrets."""

import asyncio
import json

import pytest

from companion.engine import Chance, Refused
from companion.tracker import tracker
from companion.tracker.taps.base import Forbidden, Stale
from tests.companion.tracker.evening import TABLE, phone

NAMES = ("Ann", "Bo", "Cy")


def seat_phones(evening, count=3):
    for seat in range(count):
        evening.tap("sit", phone(NAMES[seat]), seat=seat)
    return evening


async def test_a_double_tap_and_a_tap_from_before_an_undo_change_nothing(evening):
    ask = evening.start().match.ask_token(evening.prompt.seat)
    evening.tap("answer", ask=ask, choice=["end", 0])
    version = evening.match.version
    with pytest.raises(Stale):
        evening.tap("answer", ask=ask, choice=["end", 0])
    evening.step("undo")
    for tap in ({"do": "answer", "ask": ask, "choice": ["end", 0]}, {"do": "undo", "version": version}):
        with pytest.raises(Stale):
            evening.tap(**tap)
    assert evening.match.play.position == 0


async def test_undo_and_redo_cross_turns_and_restarts_and_say_who(evening):
    seat_phones(evening.start())
    first = evening.prompt.seat
    evening.answer(["end", 0], ["end", 0])
    with pytest.raises(Forbidden):
        evening.step("undo", phone(NAMES[first]))
    second = NAMES[(first + 1) % 3]
    evening = evening.step("undo", phone(second)).step("undo").restarted()
    assert evening.prompt.seat == first
    evening.step("redo").step("redo")
    assert evening.prompt.seat == (first + 2) % 3 and evening.spoken == []
    told = {line.partition("“")[0] for line in evening.history}
    assert {f"{second} undid {second}'s choice ", f"The table redid {second}'s choice "} <= told
    assert not evening.screen()["play"]["can_redo"]


async def test_bots_play_on_with_simulated_rolls_and_an_undo_goes_back_to_the_person(evening, monkeypatch):
    monkeypatch.setattr(tracker, "BOT_SECONDS", 0)

    async def until_anns_turn():
        while evening.prompt.seat != 0:
            await asyncio.sleep(0)

    evening.start(bots=("Bo", "Cy"))
    await until_anns_turn()
    for _ in range(2):
        position = evening.match.play.position
        evening.answer(["end", 0] if evening.prompt.key == "action" else evening.prompt.random_answer(Chance(1)))
        await until_anns_turn()
    assert {(roll["simulated"], roll["source"]) for roll in evening.screen()["rolls"]} == {(True, "companion")}
    assert evening.step("undo").match.play.position == position
    with pytest.raises(Refused, match="Bots need the full game"):
        evening.start(bots=("Bo",), dice_only=True)


async def test_a_seat_gets_its_own_secrets_and_nobody_elses(evening):
    evening.start()
    seat = evening.prompt.seat
    evening.match.play.state.islands[seat] = [0, 1, 2]
    evening.throw("3/2")
    owner, other = phone("owner"), phone("other")
    assert "Keep Rum" in json.dumps(evening.screen(looking_at=seat))
    evening.tap("sit", owner, seat=seat).tap("sit", other, seat=(seat + 1) % 3)
    assert "Keep Rum" in json.dumps(evening.screen(owner))
    for elsewhere in (evening.screen(), evening.screen(looking_at=seat), evening.screen(other, seat), evening.state):
        assert "counter 0" not in json.dumps(elsewhere) and "Keep" not in json.dumps(elsewhere)
    ask = evening.match.ask_token(seat)
    for intruder in (TABLE, other, phone("nobody")):
        with pytest.raises(Forbidden):
            evening.tap("answer", intruder, ask=ask, choice=[])


async def test_a_phone_has_its_seat_and_no_more(evening):
    seat_phones(evening.start(), 1)
    for by, tap in [
        ("Ann", {"do": "sit", "seat": 1}),
        ("Eve", {"do": "sit", "seat": 0}),
        ("Ann", {"do": "release", "seat": 0}),
        ("Ann", {"do": "bot", "seat": 1, "on": True}),
        ("Ann", {"do": "shelve"}),
        ("Eve", {"do": "roll", "text": "3/4"}),
    ]:
        with pytest.raises(Forbidden):
            evening.tap(by=phone(by), **tap)
    assert evening.start(names=("Bo", "Cy", "Ann")).screen(phone("Ann"))["seat"] == 2


async def test_a_secret_roll_stays_off_other_screens_until_the_reveal(evening):
    seat_phones(evening.start("secret-society", NAMES[:2]), 2)
    while not evening.match.play.together:
        evening.answer(evening.prompt.options[0].value)
    asks = [evening.match.ask_token(seat) for seat in (0, 1)]
    evening.tap("roll", phone("Ann"), text="SUBMARINE/4", ask=asks[0])
    assert evening.screen(phone("Ann"))["rolls"][-1]["text"] == "SUBMARINE/4"
    for elsewhere in (evening.screen(), evening.screen(phone("Bo"))):
        assert [(roll["hidden"], roll["dice"]) for roll in elsewhere["rolls"]] == [(True, [])]
    evening.step("undo").step("redo")
    assert "SUBMARINE/4" not in json.dumps([evening.screen(), evening.state])
    evening.tap("roll", phone("Bo"), text="BOAT/1", ask=evening.match.ask_token(1))
    assert [roll["text"] for roll in evening.screen()["rolls"]] == ["SUBMARINE/4", "BOAT/1"]


async def test_a_new_game_puts_the_old_one_away_and_it_can_be_resumed(evening):
    first = evening.start(dice_only=True).answer("quest", 1, 8).match.stored.id
    assert evening.start(names=("Di", "Ed", "Flo")).state["scores"] == [0, 0, 0]
    assert evening.restarted().tap("resume", play=first).state["scores"] == [0, 8, 0]


async def test_the_table_offers_a_hand_even_while_the_first_seat_has_none(evening):
    evening.start("mors-atlantis")
    assert not evening.screen()["play"]["has_secrets"]
    state = evening.match.play.state
    state.players[1].hand.append(state.deck.pop())
    assert evening.screen()["play"]["has_secrets"]
