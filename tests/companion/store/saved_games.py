"""Makes the saved database of today's format. Run it once for each new format, and never change an older file.

python -m tests.companion.store.saved_games
"""

import asyncio
import contextlib
import gzip
import json
import tempfile
from pathlib import Path

from companion.engine import Chance
from companion.engine.bots import bot_input
from companion.shelf import all_games
from companion.store import plays
from companion.store.database import FILE, connect
from companion.store.schema import MIGRATIONS
from tests.companion.games.sitting import NAMES
from tests.companion.tracker.evening import Evening

SAVED = Path(__file__).parent / "saved"


def play_on(evening, table, inputs):
    """The bots' choices, given as if by people."""
    with evening.tracker.changing():
        live = evening.tracker.table(table)
        play = live.match.play
        chance, stop = Chance(play.position), play.position + inputs
        while play.waiting and play.position < stop:
            live.submit_made_up(bot_input(play, next(iter(play.waiting)), chance), automatic=False)
    return play


def standing(db):
    """What a later release must still find: in words that do not depend on how it stores them."""
    return {
        play.table: {
            "game": play.game,
            "players": list(play.setup.names),
            "scores": [score.total for score in play.progress.scores],
            "winners": play.progress.result and list(play.progress.result.winners),
            "rolls": db.execute("SELECT count(*) FROM rolls WHERE table_name = ?", (play.table,)).fetchone()[0],
        }
        for play in plays.latest(db, 1000)
    }


async def make():
    target = SAVED / f"format-{len(MIGRATIONS)}.sqlite3.gz"
    assert not target.exists(), "a saved database is never rewritten"
    with tempfile.TemporaryDirectory() as folder:
        evening = Evening(Path(folder))
        for game in all_games().values():
            for label, dice_only, inputs in (
                ("finished", False, 10**6),
                ("unfinished", False, 25),
                ("dice only", True, 3),
            ):
                table = f"{game.id} {label}"
                evening.start(game.id, NAMES[: game.players[0]], table=table, dice_only=dice_only)
                play_on(evening, table, inputs)
        evening.throw("3/5", "misread", table="free play")
        evening.tap("correct", table="free play", roll="misread", text="3/4")
        SAVED.mkdir(exist_ok=True)
        (SAVED / f"format-{len(MIGRATIONS)}.json").write_text(
            json.dumps(standing(evening.tracker.db), indent=1, sort_keys=True) + "\n"
        )
        with contextlib.closing(connect(Path(folder) / FILE)) as db:
            db.execute("VACUUM INTO ?", (str(compact := Path(folder) / "compact"),))
        target.write_bytes(gzip.compress(compact.read_bytes()))
        evening.tracker.close()


if __name__ == "__main__":
    asyncio.run(make())
