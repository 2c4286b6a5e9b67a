"""The standings and a recap, on years of evenings: `python -m tests.benchmarks.standings [GAMES [ROLLS]]`.

Bots play each game once, and those plays are copied under other names, with their rolls. The baseline reads every
stored result and parses it. Times are CPU milliseconds, the best of three.
"""

import contextlib
import json
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from companion.records.history.selection import Selection
from companion.records.recap.report import recap_of
from companion.records.standings import standings
from companion.shelf import all_games
from companion.store.database import transaction
from companion.store.opening import open_database
from tests.browser.parts import prepare

PEOPLE = [f"Player {number}" for number in range(40)]


def copy_plays(db, games, rolls):
    played, chance = db.execute("SELECT id, setup FROM plays").fetchall(), Random(1)
    for number in range(len(played) + 1, games + 1):
        original, setup = chance.choice(played)
        setup = json.loads(setup)
        setup["names"] = chance.sample(PEOPLE, len(setup["names"]))
        values = {"new": number, "old": original, "setup": json.dumps(setup)}
        for copying in (
            "plays SELECT :new, uid, table_name, game, title, :setup, started, content FROM plays WHERE id = :old",
            "progress SELECT :new, 0, updated, details FROM progress WHERE play = :old",
            "snapshots SELECT :new, position, totals, of_table, state FROM snapshots WHERE play = :old LIMIT 10",
        ):
            db.execute(f"INSERT INTO {copying}", values)
    db.execute(
        """WITH RECURSIVE counting(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counting WHERE n < :rolls)
        INSERT INTO rolls (table_name, id, at, source, dice, status, play, simulated, hidden, place)
        SELECT 'main', n, '', 'tray', '[{"kind":"d6","outer":1,"inner":[]}]', 'applied', n * :games / :rolls, 0, 0, n
        FROM counting""",
        {"rolls": rolls, "games": games},
    )
    return [play for play, _ in played]


def milliseconds(job, tries=3):
    def once():
        start = time.process_time()
        job()
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(tries))


def main(games=5000, rolls=1_000_000):
    with tempfile.TemporaryDirectory() as data:
        for game in all_games().values():
            prepare(data, game.id, game.id, lambda play: play.position > 5000)
        with contextlib.closing(open_database(Path(data))) as db:
            with transaction(db):
                played = copy_plays(db, games, rolls)
            baseline = milliseconds(lambda: [json.loads(row[0]) for row in db.execute("SELECT details FROM progress")])
            print(f"{games:,} games and {rolls:,} rolls\nbaseline: {baseline:.0f} ms")
            print(f"standings: {milliseconds(lambda: standings(db, Selection())):.0f} ms")
            recaps = sorted(milliseconds(lambda play=play: recap_of(db, play), tries=1) for play in played)
            print(f"a recap, the first time: median {recaps[len(recaps) // 2]:.0f} ms, slowest {recaps[-1]:.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
