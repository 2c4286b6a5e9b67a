"""The curtain, whose phone is whose, and secrets that cannot be had twice."""

import pytest

from companion.engine import Chance, Refused
from companion.engine.asking import JointPick
from companion.tracker.curtain import Curtain, lone_seat
from companion.tracker.taps.base import Forbidden
from tests.companion.tracker.evening import TABLE, phone

PHONES = ANN, BO, CY = phone("a"), phone("b"), phone("c")


def seated(evening):
    for seat, device in enumerate(PHONES):
        evening.tap("sit", device, seat=seat)
    return evening


def at_the_slam(evening, **choices):
    evening.start("secret-society", **choices)
    return seated(evening.play_on(lambda: evening.match.play.together))


def reply(evening, seat, do, **fields):
    return evening.tap(do, PHONES[seat], ask=evening.match.ask_token(seat), **fields)


@pytest.mark.parametrize("game", ["secret-society", "scavenge-hunt", "mors-atlantis"])
async def test_no_secret_is_on_the_shared_screen_when_anything_public_happens(evening, game):
    evening.start(game).tracker.db.execute("PRAGMA synchronous=OFF")
    curtain, chance, stayed_open, unread = Curtain(), Chance(3), 0, 0
    while evening.match.play.waiting and evening.match.play.position < 80:
        seat = next(iter(evening.match.play.waiting))
        curtain.open(evening.match, seat)
        before, own_before = evening.screen()["history"], evening.screen(looking_at=seat)["history"]
        evening.move(chance)
        if curtain.follow(evening.match) is not None:
            stayed_open += 1
            assert evening.screen()["history"] == before
        elif any(line["private"] for line in evening.screen(looking_at=seat)["history"] if line not in own_before):
            unread += 1
            assert seat in curtain.unread
    assert stayed_open + unread


async def test_a_bot_that_takes_over_leaves_the_curtain_up(evening):
    assert lone_seat(evening.start(bots=("Bo", "Cy")).match) == 0
    evening.start(bots=("Cy",)).tap("bot", seat=1, on=True)
    assert lone_seat(evening.restarted().match) is None


@pytest.mark.parametrize("is_taken_by_another", [True, False])
async def test_a_phone_that_lost_its_seat_has_it_in_no_other_game(evening, is_taken_by_another):
    shelved = evening.start().tap("sit", ANN, seat=0).match.stored.id
    evening.start().tap("release", seat=0)
    if is_taken_by_another:
        evening.tap("sit", BO, seat=0)
    for begin in (evening.start, lambda: evening.tap("resume", play=shelved)):
        evening.tap("shelve")
        begin().tap("sit", ANN, seat=0, following=True)
        assert evening.screen(ANN)["seat"] is None
        evening.tap("sit", BO, seat=0, following=True)
        assert (evening.screen(BO)["seat"] == 0) == is_taken_by_another


async def test_a_secret_roll_cannot_be_had_twice(evening):
    at_the_slam(evening, stand_ins=["action"])
    reply(evening, 0, "answer", choice="SEARCH").tap("withdraw", ANN, seat=0)
    reply(reply(evening, 0, "answer", choice="SEARCH"), 0, "roll_for_me")
    first = evening.screen(ANN)["rolls"][-1]
    for do, fields in (("withdraw", {"seat": 0}), ("void", {"roll": first["id"]})):
        with pytest.raises(Refused, match="A secret roll stands"):
            evening.tap(do, ANN, **fields)
    with pytest.raises(Forbidden):
        evening.step("undo", ANN)
    for _ in range(3):
        reply(evening.step("undo", TABLE), 0, "roll_for_me")
        assert evening.screen(ANN)["rolls"][-1]["dice"] == first["dice"]
    for _ in range(3):
        evening.tap("void", TABLE, roll=evening.screen(ANN)["rolls"][-1]["id"])  # The word goes with its throw.
        reply(reply(evening, 0, "answer", choice="SEARCH"), 0, "roll_for_me")
        assert evening.screen(ANN)["rolls"][-1]["dice"] == first["dice"]


async def test_a_reveal_is_not_undone_or_voided_but_a_misreading_is_corrected(evening):
    at_the_slam(evening)
    for seat, faces in enumerate(("SEARCH/1", "SEARCH/2", "SEARCH/3")):
        reply(evening, seat, "roll", text=faces)
    evening = evening.restarted()
    last = evening.screen()["rolls"][-1]["id"]
    for by in (CY, TABLE):
        assert not evening.screen(by)["play"]["can_undo"]
        with pytest.raises(Refused):
            evening.step("undo", by)
        with pytest.raises(Refused, match="A secret roll stands"):
            evening.tap("void", by, roll=last, force=True)
    evening.tap("correct", roll=last, text="SEARCH/4")
    assert any("Cy search 4" in line for line in evening.history)
    assert evening.move(Chance(1)).screen()["play"]["can_undo"]


async def test_the_shared_die_goes_to_whoever_was_told_to_throw(evening):
    at_the_slam(evening, stand_ins=["action"])
    assert evening.screen()["play"]["thrower"] is None
    for seat in (2, 0):
        reply(evening, seat, "answer", choice="SEARCH")
    for seat, name in ((2, "Cy"), (0, "Ann")):
        assert evening.screen(BO)["play"]["thrower"] == seat
        assert evening.throw("3/4").player == name


async def test_no_one_phone_ends_the_strike_out(evening):
    seated(evening.start("scavenge-hunt", dice_only=True))
    evening.answer("shouting").play_on(lambda: evening.match.play.together)
    for seat in list(evening.match.play.waiting):
        reply(evening, seat, "answer", choice=["r" * letters(evening)])
    assert isinstance(evening.prompt, JointPick) and not evening.screen(ANN)["play"]["prompts"][0]["mine"]
    with pytest.raises(Forbidden):
        evening.answer([], by=ANN)
    evening.answer([])


def letters(evening):
    return evening.screen()["rolls"][-1]["dice"][0]["inner"][0]


async def test_a_secret_answer_is_shown_back_to_its_own_seat_alone_until_it_is_withdrawn_or_revealed(evening):
    evening.start("mors-atlantis", ("Ann", "Bo")).play_on(lambda: evening.match.play.together)
    ann, bo = phone("ann"), phone("bo")
    evening.tap("sit", ann, seat=0).tap("sit", bo, seat=1)
    evening.tap("answer", ann, ask=evening.match.ask_token(0), choice="temple")

    def shown(by):
        return [each["answer"] for each in evening.screen(by)["play"]["own_answers"]]

    assert [shown(by) for by in (ann, bo, TABLE, phone("watcher"))] == [["Temple"], [], [], []]
    evening.tap("answer", ann, ask=evening.match.ask_token(0), choice={"boat 1": 10})
    assert shown(ann)[1] == "Boat 1: 10"
    assert not evening.tap("withdraw", ann, seat=0).screen(ann)["play"]["own_answers"]
    evening.play_on(lambda: not evening.match.play.together)
    assert shown(ann) == shown(bo) == []
