"""The solitaire bots of the sheet games, beside perfect play by the same files.

python -m tests.benchmarks.sheets bots | perfect  five-dice | yatzy  [GAMES]

Published means of perfect play: 254.59 in five-dice, and 248.44 in yatzy.
"""

import statistics
import sys
import time
from functools import cache

import numpy as np

from companion.engine import Chance
from companion.engine.bots import bot_input
from companion.engine.play import Play
from companion.shelf import new_setup
from companion.shelf.own_games.folder import EXAMPLES, load
from companion.shelf.own_games.rulebook.keeping import Keeps
from tests.companion.shelf.own_games.rulebook.positions import gains, start_of, text_of

BONUS_AT = 63
UPPER_BOXES = 6


def bots(name, games):
    """Times are the processor's, so that other work on the computer does not count."""
    game, scores, seconds = load(EXAMPLES / f"{name}.toml"), [], []
    started = time.thread_time()
    Play(game, new_setup(game, ["Bot"]))
    print(f"The first game takes {1000 * (time.thread_time() - started):.0f} ms to open.")
    for seed in range(games):
        play, chance = Play(game, new_setup(game, ["Bot"], seed=seed)), Chance(seed).fork()
        while play.waiting:
            started = time.thread_time()
            given = bot_input(play, 0, chance)
            seconds.append(time.thread_time() - started)
            play.submit(given)
        scores.append(play.scores()[0].total)
    error = statistics.stdev(scores) / games**0.5
    print(f"{name}: {statistics.fmean(scores):.1f} ± {error:.1f} over {games} games, {min(scores)} to {max(scores)}")
    slowest, second = (1000 * each for each in sorted(seconds)[:-3:-1])
    mean = 1000 * statistics.fmean(seconds)
    print(f"A move takes {mean:.2f} ms. The slowest took {slowest:.0f} ms, and the next {second:.0f} ms.")


def perfect(name):
    """Every sheet, backward from the full one, with a column for each upper sum."""
    text, keeps = text_of(name), Keeps(5, 6)
    start = start_of(text)
    boxes = [box.id for box in start.book.boxes]
    bonus = gains(start_of(text, {"sixes": BONUS_AT}), [2] * 5)["ones"]
    plain = np.array([[found[box] for box in boxes] for found in (gains(start, hand) for hand in keeps.hands)])
    alike, fifty = [keeps.place[(face,) * 5] for face in range(1, 7)], boxes.index("five-of-a-kind")
    uppers = np.arange(BONUS_AT + 1)

    @cache
    def joker(face, is_own_box_used, is_lower_used, has_fifty):
        used = [*([boxes[face - 1]] if is_own_box_used else []), *(boxes[UPPER_BOXES:] if is_lower_used else [])]
        return gains(start_of(text, dict.fromkeys(used, 0) | {boxes[fifty]: 50 if has_fifty else 0}), [face] * 5)

    full = 2 ** len(boxes) - 1
    worth = np.zeros((full + 1, 2, len(uppers)), np.float32)
    has_jokers = "jokers" in start.options
    for used in range(full - 1, -1, -1):
        has_joker = has_jokers and used >> fifty & 1
        is_lower_used = used >> UPPER_BOXES == full >> UPPER_BOXES
        for has_fifty in (0, 1) if has_joker else (0,):
            best = np.full((len(plain), len(uppers)), -np.inf, np.float32)
            for box in (box for box in range(len(boxes)) if not used >> box & 1):
                points, after = plain[:, box], worth[used | 1 << box]
                gain = points.astype(np.float32)
                for face, hand in enumerate(alike, 1) if has_joker else ():
                    gain[hand] = joker(face, used >> face - 1 & 1, is_lower_used, has_fifty).get(boxes[box], -np.inf)
                if box < UPPER_BOXES:
                    sums = np.minimum(uppers + np.arange(31)[:, None], BONUS_AT)
                    later = (after[has_fifty][sums] + np.float32(bonus) * ((uppers < BONUS_AT) & (sums == BONUS_AT)))[
                        points
                    ]
                else:
                    later = after[(points > 0).astype(int)] if box == fifty and has_jokers else after[has_fifty]
                np.maximum(best, gain[:, None] + later, out=best)
            worth[used, has_fifty] = keeps.whole_turn(best, 3)
    print(f"{name}: perfect play averages {worth[0, 0, 0]:.2f}")


if __name__ == "__main__":
    what, name, *games = sys.argv[1:]
    bots(name, int(games[0]) if games else 2000) if what == "bots" else perfect(name)
