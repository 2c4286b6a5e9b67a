import gzip

import pytest

from companion.records.recap.report import recap_of
from companion.store import plays
from companion.store.database import FILE
from companion.store.opening import reading
from tests.companion.store.saved_games import SAVED

SCORING = {"add_rolls": True}


def end(evening):
    evening.answer("end", True)


def play_free(evening, throws, **options):
    evening.start("free-play", ("Ann", "Bo"), options=SCORING | options)
    thrown = [evening.throw(dice) for dice in throws.split()]
    end(evening)
    return thrown


async def test_it_tells_how_the_lead_changed(evening, recap):
    play_free(evening, "1/2 6/5 1/2 1/1 6/6 1/2")
    lead = recap().lead
    assert [(point.totals, point.leader) for point in lead.points[:7]] == [
        ([0, 0], None),
        ([3, 0], 0),
        ([3, 11], 1),
        ([6, 11], 1),
        ([6, 13], 1),
        ([18, 13], 0),
        ([18, 16], 0),
    ]
    assert lead.text == "The lead changed hands twice. Ann took it for good in turn 5 of 6, after trailing by 8 points."


async def test_where_fewest_points_win_low_is_ahead_and_lucky(evening, recap):
    play_free(evening, "6/5 1/2 6/4 1/3 5/5 2/2", winner="lowest")
    found = recap()
    assert found.lowest_wins and found.lead.points[-1].leader == 1
    assert (found.luck.title, found.luck.seats) == ("Luckiest", [1]) and "low" in found.luck.text


async def test_it_waits_for_the_end_and_follows_a_correction_a_void_and_an_undo(evening, recap):
    first, *_, last = play_free(evening, "6/6 3/4 2/4 3/4 3/4 3/5 1/2")
    assert (recap().rarest.seat, recap().rarest.chance) == (0, pytest.approx(1 / 36))
    evening.tap("correct", roll=first.id, text="3/4", force=True)
    assert recap().rarest.text == "A total of 3 or less on 2d6 comes up once in 12 throws."
    assert recap().lead.points[1].totals == [7, 0]
    evening.tap("void", roll=last.id, force=True)
    assert recap().throws == 6 and recap().rarest.chance > 1 / 12
    while evening.match.play.table.result:
        evening.step("undo")
    assert recap() is None


async def test_what_came_up_leaves_out_what_was_voided(evening, recap):
    evening.start("pig", ("Ann", "Bo"))
    _, voided, _ = (evening.throw("1") for _ in range(3))
    evening.tap("void", roll=voided.id, force=True).step("agree")
    assert [(each.title, each.times) for each in recap().minigames] == [("Bust", 2)]


async def test_a_late_joiner_has_no_line_until_then_and_someone_sitting_out_does_not_lead(evening, recap):
    evening.start("free-play", ("Ann", "Bo"), options=SCORING)
    evening.throw("6/6"), evening.throw("1/1")
    evening.tap("join", name="Cy").tap("leave", player="Ann").tap("rename", player="Bo", name="Bob")
    evening.throw("1/2"), evening.throw("1/1"), evening.throw("1/2")
    end(evening)
    points = recap().lead.points
    assert (points[0].totals, points[1].leader) == ([0, 0, None], 0)
    assert (points[-1].totals[0], points[-1].leader) == (12, 1) and "Bob took it" in recap().lead.text


async def test_the_last_player_left_leads_and_percentile_dice_are_as_lucky_as_their_number(evening, recap):
    evening.start("free-play", ("Ann", "Bo"), options=SCORING)
    for dice in ("d%:00 d10:10", "d%:10 d10:9") * 3:
        evening.throw(dice)
    end(evening.tap("leave", player="Ann"))
    assert "Bo took it" in recap().lead.text
    assert [(share.count, share.percent) for share in recap().luck.shares] == [(3, 100), (3, 18)]


async def test_a_last_turn_that_scores_nothing_is_still_a_turn(evening, recap):
    evening.start("yatzy", ("Ann",))
    while evening.match.play.waiting:
        evening.throw("1 3 3 4 6")
        evening.answer(min(option.value for option in evening.prompt.options))
    before, last = recap().lead.points[-2:]
    assert last.after == 15 and last.totals == before.totals


@pytest.mark.parametrize("version", [1, 2])
def test_the_games_of_earlier_releases_have_recaps_with_their_secret_scores_told(tmp_path, version):
    (tmp_path / FILE).write_bytes(gzip.decompress((SAVED / f"format-{version}.sqlite3.gz").read_bytes()))
    with reading(tmp_path) as db:
        found = {play.table: (play, recap_of(db, play.id)) for play in plays.latest(db, 1000)}
    for play, recap in found.values():
        assert (recap is None) == (play.progress.result is None)
        if recap and not play.setup.dice_only:
            assert recap.lead.points[-1].totals == [score.total for score in play.progress.scores]
    antiquarium = found["antiquarium finished"][1].lead
    assert antiquarium.points[0].totals == [0, 0] and len({tuple(point.totals) for point in antiquarium.points}) > 3
    assert found["lowly-tale finished"][1].luck.title == "Luckiest"
