import json
import subprocess

import pytest

from companion.records.history.selection import Selection
from companion.records.standings import standings
from companion.records.winning import lowest_seems_to_win
from tests.support import COMMAND


@pytest.fixture(autouse=True)
def quickly(evening):
    evening.tracker.db.execute("PRAGMA synchronous=OFF")


def play(evening, points, finish=True, **choices):
    evening.start("free-play", tuple(points), **choices)
    for name, amount in points.items():
        if amount:
            evening.tap("points", player=name, points=amount)
    if finish:
        evening.answer("end", True)


def found(evening, **chosen):
    return standings(evening.tracker.db, Selection(**chosen))


def counts(evening, *columns, **chosen):
    players = found(evening, **chosen).players
    return {player.name: tuple(getattr(player, column) for column in columns) for player in players}


def bests(records):
    return [(entry.name, entry.best and entry.best.score) for entry in records.players]


async def test_a_player_is_one_however_the_name_was_typed_and_two_at_one_table_stay_two(evening):
    play(evening, {"mary ann": 3, "Bo": 1})
    play(evening, {"MaryAnn": 3, "BO": 1})
    play(evening, {"Mary  Ann": 1, "Bo": 3})
    assert counts(evening, "played", "won") == {"Mary Ann": (3, 2), "Bo": (3, 1)}
    assert counts(evening, "played", player=" MARYANN") == {"Mary Ann": (3,)}
    play(evening, {"Jo Ann": 2, "Joann": 1})
    assert counts(evening, "played", "won").items() >= {"Jo Ann": (1, 1), "Joann": (1, 0)}.items()


async def test_a_shared_win_keeps_a_streak_and_a_game_that_was_not_played_out_changes_none(evening):
    play(evening, {"Ann": 5, "Bo": 1})
    play(evening, {"Ann": 0, "Bo": 99}, finish=False)
    play(evening, {"Ann": 4, "Bo": 4})
    play(evening, {"Ann": 0, "Bo": 0})
    play(evening, {"Ann": 7})
    play(evening, {"Ann": 1, "Bo": 2})
    assert counts(evening, "played", "won", "shared", "streak", "longest_streak", "unfinished", "alone") == {
        "Ann": (3, 2, 1, 0, 2, 1, 1),
        "Bo": (3, 2, 1, 2, 2, 1, 0),
    }
    assert bests(found(evening).games[0]) == [("Ann", 7), ("Bo", 4)]


async def test_a_discarded_game_leaves_no_trace(evening):
    play(evening, {"Annn": 1, "Bo": 0}, finish=False)
    mistyped = evening.match.stored.id
    play(evening, {"Ann": 1, "Bo": 0})
    evening.tap("discard", play=mistyped)
    assert counts(evening, "played", "unfinished") == {"Ann": (1, 0), "Bo": (1, 0)}


async def test_an_ending_that_is_undone_counts_no_longer(evening):
    play(evening, {"Ann": 5, "Bo": 1})
    evening.step("undo")
    assert counts(evening, "played", "unfinished") == {"Ann": (0, 1), "Bo": (0, 1)} and not found(evening).games


async def test_where_fewest_points_win_the_best_score_is_the_lowest_of_a_game_played_out(evening):
    play(evening, {"Ann": 5, "Bo": 9}, options={"winner": "lowest"})
    play(evening, {"Ann": 8, "Bo": 3}, options={"winner": "lowest"})
    play(evening, {"Ann": 8, "Bo": 1})
    assert {records.lowest_wins: bests(records) for records in found(evening).games} == {
        True: [("Bo", 3), ("Ann", 5)],
        False: [("Ann", 8), ("Bo", 1)],
    }
    evening.start("shut-the-box", ("Ann", "Bo")).throw("1/1")
    evening.step("agree")
    (box,) = found(evening, game="shut-the-box").games
    assert box.lowest_wins and bests(box) == [("Ann", None), ("Bo", None)]


def test_a_package_s_game_is_judged_by_who_won_it():
    assert lowest_seems_to_win([([3, 9], [0]), ([4, 4], [0, 1]), ([None, None], [1])])
    assert not lowest_seems_to_win([([3, 9], [0]), ([3, 9], [1]), ([5], [0])])


async def test_bots_stand_apart_and_someone_who_left_has_neither_won_nor_lost(evening):
    play(evening, {"Ann": 1, "Cy": 2})
    evening.start("pig", ("Ann", "Bo", "Cy"), bots=("Cy",)).tap("points", player="Bo", points=9)
    evening.tap("bot", seat=1, on=True).step("agree")
    play(evening, {"Ann": 1, "Bo": 2, "Di": 0}, finish=False)
    evening.tap("leave", player="Di").tap("rename", player="Bo", name="Bob").answer("end", True)
    assert {(p.name, p.bot): (p.played, p.won, p.unfinished) for p in found(evening).players} == {
        ("Ann", False): (3, 0, 0),
        ("Bo", False): (0, 0, 1),
        ("Bob", False): (1, 1, 0),
        ("Cy", False): (1, 1, 0),
        ("Cy", True): (1, 0, 0),
        ("Di", False): (0, 0, 1),
    }


async def test_an_evening_goes_on_past_midnight_and_games_count_in_the_order_in_which_they_ended(evening):
    for ended, winner in (("2026-02-07T21:00", "Bo"), ("2026-01-31T23:00", "Ann"), ("2026-02-01T01:00", "Ann")):
        play(evening, {"Ann": 1, "Bo": 1} | {winner: 2})
        play_id = evening.match.stored.id
        evening.tap("shelve").tracker.db.execute("UPDATE progress SET updated = ? WHERE play = ?", (ended, play_id))
    assert counts(evening, "evenings", "streak") == {"Ann": (2, 0), "Bo": (2, 1)}
    assert counts(evening, "won", since="2026-02-02") == {"Bo": (1,), "Ann": (0,)}


async def test_the_command_prints_names_as_they_were_typed(evening):
    play(evening, {"[bold]Ann :smile:": 5, "Bo": 1})

    def output(*options):
        command = [*COMMAND, "standings", "--data", evening.data, *options]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout

    assert output().splitlines()[1].split()[:4] == ["[bold]Ann", ":smile:", "1", "1"]
    assert json.loads(output("--json", "--player", "bo"))["games"][0]["players"][0]["best"]["score"] == 1
