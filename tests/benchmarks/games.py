"""The engine's speed beside a baseline, and how each game plays out between bots.

python -m tests.benchmarks.games speed | figures [GAMES [ID...]] | stubborn [GAMES [ID...]] | easy [GAMES [ID...]]
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from companion.engine import Chance
from companion.engine.bots import bot_input, play_out, random_input, simulate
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
from tests.companion.games.stubborn import REMEDIES, STUBBORN, with_stubborn_seat

RANDOM_INPUTS = 30_000
INPUTS_PER_GAME = 1500
FIRST_SEED = 2030
GIVE_UP_AFTER = 3000
"""Inputs: five times what bots need for the longest game."""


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
    for game in (game for game in all_games().values() if game.full):
        length, *times = undo_milliseconds(game)
        row(f"`{game.id}`", f"{random_inputs_a_second(game):,.0f}", length, *(f"{taken:.1f} ms" for taken in times))


def played(game, setup):
    """A whole game between bots, and the seats in the order in which they first had to act in a turn."""
    play, chance, order = Play(game, setup), Chance(setup.seed).fork(), {}
    while play.waiting and play.position < GIVE_UP_AFTER:
        seat = next(iter(play.waiting))
        if play.table.turn_number:
            order.setdefault(seat if play.table.active is None else play.table.active)
        play.submit(bot_input(play, seat, chance))
    return play, [seat for seat in dict.fromkeys([*order, *play.table.seats]) if seat is not None]


def series(game, players, games, options=None):
    seeds = range(FIRST_SEED, FIRST_SEED + games)
    return [played(game, new_setup(game, NAMES[:players], options=options, seed=seed)) for seed in seeds]


def winners(play):
    return play.table.result.winners if play.table.result else ()


def percent(truths):
    return f"{100 * statistics.mean(truths):.0f}"


def chosen(ids):
    return [game for game in all_games().values() if game.id in ids or (not ids and game.full and game.minigames)]


def figures(games, ids):
    shares = ("Tied, %", "Wins by order of play, %", "A random seat wins, %", "Endings, %")
    heading("Game", "Players", "Finished", "Turns", *shares, "Games with each mini-game, %")
    for game in chosen(ids):
        for players in range(game.players[0], game.players[1] + 1):
            results = series(game, players, games)
            tables = [play.table for play, _ in results]
            endings = Counter(table.result.cause for table in tables if table.result)
            setup = new_setup(game, NAMES[:players], seed=FIRST_SEED)
            mixed = simulate(game, setup, max(1, games // 5), at_random=[0], limit=GIVE_UP_AFTER)
            row(
                f"`{game.id}`",
                players,
                f"{endings.total()}/{games}",
                f"{statistics.mean(table.turn_number for table in tables):.0f}",
                percent(len(winners(play)) > 1 for play, _ in results),
                " ".join(percent(order[n] in winners(play) for play, order in results) for n in range(players)),
                f"{100 * mixed.wins[0] / mixed.games:.0f}",
                ", ".join(f"{cause} {100 * times / games:.0f}" for cause, times in endings.most_common()),
                ", ".join(
                    f"{name} {percent(table.played[name] > 0 for table in tables)}"
                    for name in game.minigames
                    if name != "score"
                ),
            )


def stubborn(games, ids):
    """The baseline is the same seats and seeds without the house rules that are meant to check such a player."""
    heading("Game", "Stubborn seat", "Players", "Finished", "It wins", "Finished, baseline", "It wins, baseline")
    for game in chosen(ids):
        for kind in STUBBORN.get(game.id, ()):
            for players in game.players:
                cells = []
                for options in (None, dict.fromkeys(REMEDIES[game.id], False)):
                    results = series(with_stubborn_seat(game, kind), players, games, options)
                    cells += [f"{sum(play.table.result is not None for play, _ in results)}/{games}"]
                    cells += [sum(0 in winners(play) for play, _ in results)]
                row(f"`{game.id}`", kind, players, *cells)


def contest(game, seed, first, others):
    """One seat, a different one each game, plays unlike the rest. Gives its share of the win, and whether it ended."""
    play, chance = Play(game, new_setup(game, NAMES[: max(2, game.players[0])], seed=seed)), Chance(seed).fork()
    own = seed % len(play.table.names)
    while play.waiting and play.position < GIVE_UP_AFTER:
        seat, prompt = next(iter(play.waiting.items()))
        level = first if seat == own else others
        at_random = level == "random" and seat is not None
        play.submit(random_input(prompt, chance) if at_random else bot_input(play, seat, chance, easy=level == "easy"))
    return (1 / len(winners(play)) if own in winners(play) else 0), not play.waiting


def easy(games, ids):
    """With the fewest players, and at least two. An even share is the baseline."""
    wins = ("An even share, %", "Easy among usual bots wins, %", "A random seat among easy bots wins, %")
    heading("Game", *wins, "Easy bots alone finish", "All finish")
    for game in chosen(ids):
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        pairs = (("easy", "usual"), ("random", "easy"), ("easy", "easy"))
        weaker, stronger, alone = ([contest(game, seed, *pair) for seed in seeds] for pair in pairs)
        row(
            f"`{game.id}`",
            f"{100 / max(2, game.players[0]):.0f}",
            *(percent(share for share, _ in results) for results in (weaker, stronger)),
            *(f"{sum(ended for _, ended in results)}/{len(results)}" for results in (alone, weaker + stronger + alone)),
        )


if __name__ == "__main__":
    if report := {"figures": figures, "stubborn": stubborn, "easy": easy}.get("".join(sys.argv[1:2])):
        report(int(sys.argv[2]) if sys.argv[2:] else 50, sys.argv[3:])
    else:
        speed()
