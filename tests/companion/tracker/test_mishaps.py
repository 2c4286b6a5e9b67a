"""A full disk, faulty or corrected rules, a jumping clock, floods and too many tables."""

import asyncio
import time

import pytest

from companion.engine import Refused
from companion.engine.play import Play
from companion.games.lowly_tale import dice_only
from companion.store.backup import back_up
from companion.store.recovery import restore
from companion.tracker import inbox, tracker
from companion.tracker.inbox import Inbox
from companion.tracker.taps.base import Stale
from companion.tracker.tracker import CannotWrite
from drivers.dice import parse_dice
from drivers.event import RollEvent


async def test_on_a_full_disk_nothing_is_half_done_or_announced(evening):
    evening.start(dice_only=True)
    db = evening.tracker.db
    db.execute(f"PRAGMA max_page_count={db.execute('PRAGMA page_count').fetchone()[0]}")
    with pytest.raises(CannotWrite, match="full"):
        for number in range(1000):
            evening.throw("3/4", f"roll {number}")
    assert (len(evening.triggers), evening.match.play.position) == (number, number)
    assert evening.roll(f"roll {number}") is None and "disk" in evening.tracker.troubles
    db.execute("PRAGMA max_page_count=1000000")
    evening.throw("3/4", f"roll {number}")
    assert (len(evening.triggers), evening.tracker.troubles) == (number + 1, {})


async def test_an_error_in_one_games_rules_stops_neither_the_log_nor_another_table(evening, monkeypatch):
    monkeypatch.setitem(dice_only.PERILS, "pirates", lambda *_: 1 / 0)
    evening.start(dice_only=True).start(dice_only=True, table="next door")
    failed = evening.throw("1/5")
    assert failed.status == "stray" and "ZeroDivisionError" in failed.why
    assert [evening.throw("3/4", table=name).status for name in ("next door", "main")] == ["applied", "applied"]


async def test_a_game_resumes_after_a_corrected_rule_rejects_a_stored_move_and_says_so(evening, monkeypatch):
    evening.start(dice_only=True).answer("quest", 1, 8).throw("1/5")
    evening.throw("2/2", "for the pirate")
    monkeypatch.delitem(dice_only.TRIGGERS, (1, 5))
    evening = evening.restarted()
    assert (evening.state["scores"], evening.state["minigame"]) == ([0, 8, 0], None)
    assert "rules were corrected" in evening.history[-1] and "1 move had to be taken back" in evening.history[-1]
    assert evening.roll("for the pirate").status == "undone"
    assert evening.throw("3/4").status == "applied"


@pytest.mark.parametrize("jump", [-86_400, 86_400])
async def test_a_clock_that_jumps_makes_no_roll_late_or_fresh(evening, monkeypatch, jump):
    evening.start(dice_only=True)
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + jump)
    with pytest.raises(Refused):
        evening.answer("no such choice")  # A refused tap reads the game from the database again.
    assert [evening.throw("2/2", age_ms=age).status for age in (0, 3_600_000)] == ["applied", "late"]


async def test_past_the_limit_a_new_table_is_refused_until_one_has_long_been_idle(evening, monkeypatch):
    monkeypatch.setattr(tracker, "MAX_TABLES", 2)
    evening.throw("5", table="second")
    with pytest.raises(Refused, match="at most 2 tables"):
        evening.throw("5", table="third")
    evening.tracker.tables["second"].last_active -= tracker.IDLE_SECONDS
    assert evening.throw("5", table="third").status == "logged"


def event(number, source="tray"):
    return RollEvent(parse_dice("5"), source, str(number))


def test_a_flood_on_one_table_does_not_hold_up_another():
    waiting = Inbox()
    for number in range(5000):
        waiting.add("flooded", event(number), 200)
    waiting.add("quiet", event(0), 200)
    assert [arrival.table for arrival in waiting.take_batch()[:3]] == ["flooded", "quiet", "flooded"]


def test_past_its_rate_a_source_is_passed_over_and_resumes_in_order(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(inbox.time, "monotonic", lambda: now[0])
    waiting = Inbox()
    taken = [waiting.add("main", event(number), 200) for number in range(inbox.BURST + 2)]
    assert taken == [True] * inbox.BURST + [False, False]
    assert waiting.add("main", event(0, "another source"), 200)
    now[0] += 1
    assert [waiting.add("main", event(inbox.BURST + later), 200) for later in (1, 0, 1)] == [False, True, True]


async def test_a_game_that_cannot_be_opened_stops_neither_the_start_nor_the_log(evening, monkeypatch):
    evening.start(dice_only=True).throw("1/5")
    with monkeypatch.context() as faulty_release:
        faulty_release.setattr(Play, "scores", lambda _: 1 / 0)
        evening = evening.restarted()
        assert "cannot be opened" in evening.tracker.look_at("main").trouble
        assert evening.throw("2/2").status == "logged"
    assert evening.restarted().state["minigame"] == "pirates"


async def test_a_stuck_bots_notice_goes_when_a_person_takes_its_seat(evening, monkeypatch):
    monkeypatch.setattr(tracker, "BOT_SECONDS", 0)
    monkeypatch.setattr(Play, "submit", lambda *_: 1 / 0)
    table = evening.start(bots=("Ann", "Bo", "Cy")).tracker.look_at("main")
    while not table.trouble:
        await asyncio.sleep(0)
    evening.tap("bot", seat=evening.prompt.seat, on=False)
    assert table.trouble is None


async def test_the_screens_hear_of_a_restore_even_if_a_stale_tap_meets_it_first(evening, tmp_path):
    backup = back_up(evening.start(dice_only=True).data)
    evening.throw("1/5")
    version, told = evening.match.version, []
    evening.tracker.listeners.append(told.append)
    restore(tmp_path, backup)
    with pytest.raises(Stale):
        evening.tap("undo", version=version)
    evening.tracker.look_for_restore()
    assert told and evening.history[-1] == "The game was restored from a backup."
