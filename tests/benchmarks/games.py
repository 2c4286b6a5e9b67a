"""The engine's speed beside a baseline, and how each game plays out between bots.

python -m tests.benchmarks.games speed | figures [GAMES]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from companion.engine import Chance
from companion.engine.bots import bot_input, play_out, simulate
from companion.engine.history import at_once
from companion.engine.play import Play
from companion.shelf import all_games, new_setup
from companion.store.database import transaction
from companion.store.opening import open_database
from companion.store.plays import Chair
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor
from companion.tracker.taps.undoing import Undo
from tests.companion.games.sitting import NAMES

RANDOM_INPUTS = 30_000
INPUTS_PER_GAME = 1500


def random_inputs_a_second(game):
    """Snapshots and set-up included. A random player may never finish, so each game is cut off."""
    inputs, seed, started = 0, 0, time.process_time()
    while inputs < RANDOM_INPUTS:
        play = Play(game, new_setup(game, NAMES[: game.players[1]], seed=(seed := seed + 1)))
        play_out(play, Chance(seed), at_random=play.table.seats, limit=INPUTS_PER_GAME)
        inputs += play.position
    return inputs / (time.process_time() - started)


def undo_milliseconds(game):
    """Twenty undos at the end of a whole game, each through SQLite with its synced commit; and replaying all of it."""
    setup = new_setup(game, NAMES[: game.players[1]], seed=1)
    with tempfile.TemporaryDirectory() as folder:
        db, chance, inputs = open_database(Path(folder)), Chance(1), []
        with transaction(db):
            match = Match.begin(db, "main", game, setup, [Chair() for _ in setup.names])
            while match.play.waiting:
                inputs.append(bot_input(match.play, next(iter(match.play.waiting)), chance))
                match.submit(inputs[-1])
        undos, table = [], LiveTable(db, "main")
        table.match = match
        for _ in range(20):
            started = time.perf_counter()
            write = at_once(Undo(id="undo", do="undo", version=match.version).plan(table, Actor(is_table=True)))
            with transaction(db):
                write(table)
            undos.append((time.perf_counter() - started) * 1000)
        db.close()
    started, play = time.perf_counter(), Play(game, setup)
    for given in inputs:
        play.submit(given)
    return len(inputs), statistics.median(undos), max(undos), (time.perf_counter() - started) * 1000


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def speed():
    heading(
        "Game", "Random inputs a second", "Inputs in the game", "Undo, median", "Undo, worst", "Replay from the start"
    )
    for game in all_games().values():
        length, *times = undo_milliseconds(game)
        row(f"`{game.id}`", f"{random_inputs_a_second(game):,.0f}", length, *(f"{taken:.1f} ms" for taken in times))


def figures(games):
    shares = ("Wins by seat, %", "A random seat wins, %", "Endings, %")
    heading("Game", "Players", "Finished", "Turns", "Inputs", *shares, "Mini-games in a game")
    for game in all_games().values():
        for players in range(game.players[0], game.players[1] + 1):
            setup = new_setup(game, NAMES[:players], seed=2030)
            tally, mixed = simulate(game, setup, games), simulate(game, setup, games // 2, at_random=[0])
            cells = [
                f"`{game.id}`",
                players,
                f"{tally.finished}/{games}",
                f"{tally.turns / games:.0f}",
                f"{tally.inputs / games:.0f}",
                " ".join(f"{100 * wins / games:.0f}" for wins in tally.wins),
                f"{100 * mixed.wins[0] / mixed.games:.0f}",
                ", ".join(f"{cause} {100 * times / games:.0f}" for cause, times in tally.endings.most_common()),
                ", ".join(f"{name} {times / games:.1f}" for name, times in tally.minigames.items() if name != "score"),
            ]
            row(*cells)


if __name__ == "__main__":
    if sys.argv[1:2] == ["figures"]:
        figures(int(sys.argv[2]) if sys.argv[2:] else 100)
    else:
        speed()
