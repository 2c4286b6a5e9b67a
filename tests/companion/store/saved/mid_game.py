"""How format-1-mid-game.* were made. It runs only in a checkout of 33b856d, the release that wrote format 1:

python mid_game.py FOLDER
"""

import asyncio
import contextlib
import gzip
import json
import sys
import tempfile
from pathlib import Path

from companion.engine import Chance, Refused
from companion.engine.bots import random_input
from companion.engine.prompts import random_die
from companion.shelf import all_games
from companion.store import rolls
from companion.tracker.screen import Viewer, screen
from companion.tracker.taps.base import Stale
from drivers.dice import dice_text
from tests.companion.tracker.evening import TABLE, Evening

RARE = ["double_d10", "triple_d6", "sonar", "action"]
ENDINGS = {"end", "complete", "wiki-tiki", "device"}


def play(evening, table, chance, steps):
    """Random moves, with a correction or a void now and then, and two undos left to redo."""

    def match():
        return evening.tracker.look_at(table).match

    for step in range(1, steps + 1):
        if not match().play.waiting:
            return
        seat, prompt = chance.choice(list(match().play.waiting.items()))
        given = random_input(prompt, chance)
        while prompt.key == "menu" and given.action == "choose" and given.choice in ENDINGS:
            given = random_input(prompt, chance)
        fields = {"text": dice_text(given.dice)} if given.dice else {"choice": json.loads(json.dumps(given.choice))}
        evening.tap("roll" if given.dice else "answer", table=table, ask=match().ask_token(seat), **fields)
        if step % 9 == 0 and (recent := rolls.latest(evening.tracker.db, table, 2)):
            roll = chance.choice(recent)
            text = dice_text(random_die(die.kind, chance) for die in roll.dice)
            with contextlib.suppress(Refused, Stale):
                evening.tap("correct" if step % 2 else "void", table=table, roll=roll.id, text=text, force=True)
    for _ in range(2):
        evening.tap("undo", table=table, version=match().version)


def standing(evening, table):
    live = evening.tracker.look_at(table)
    shown = screen(live, Viewer(TABLE), ())
    return {
        "scores": [score.total for score in live.match.play.scores()],
        "active": live.match.play.table.active,
        "waiting": [[seat, prompt.key] for seat, prompt in live.match.play.waiting.items()],
        "last line": shown["history"][-1]["text"],
        "can_redo": shown["play"]["can_redo"],
        "rolls": [roll.status for roll in rolls.latest(evening.tracker.db, table, 1000)],
    }


async def make(target):
    with tempfile.TemporaryDirectory() as folder:
        evening, names = Evening(Path(folder)), ["Ann", "Bo", "Cy", "Di"]
        for game in all_games().values():
            for way in ("full", "dice only"):
                table, stand_ins = f"{game.id} {way}", [kind for kind in RARE if kind in game.dice]
                players = names[: max(2, game.players[0])]
                evening.start(game.id, players, table=table, dice_only=way != "full", stand_ins=stand_ins)
                play(evening, table, Chance(len(table)), 50)
        for game, options in (("free-play", {"add_rolls": True}), ("pig", {}), ("omens", {})):
            evening.start(game, names[:2], table=game, options=options)
            play(evening, game, Chance(1), 40)

        evening.start("lowly-tale", table="quest", dice_only=True)
        for number, step in enumerate(["pass", 0, "2/2", "2/3", "2/3", "4/1", "5/5", "quest", 1, 8]):
            if "/" in str(step):
                evening.throw(step, f"roll {number}", "quest")
            else:
                match = evening.tracker.look_at("quest").match
                evening.tap("answer", table="quest", ask=match.ask_token(next(iter(match.play.waiting))), choice=step)
        evening.start("how-much-wood", names[:2], table="wood", dice_only=True, stand_ins=["triple_d6"])
        for dice in ("6/6", "3/4", "2/2", "1/5", "1/1"):
            evening.throw(dice, dice, "wood")
        evening.start("pig", names[:2], table="surplus").throw("3 5", "two", "surplus")
        evening.tap("use", table="surplus", roll="two", keep=[1])

        tables = {table: standing(evening, table) for table, live in evening.tracker.tables.items() if live.match}
        evening.tracker.db.execute("VACUUM INTO ?", (str(compact := Path(folder) / "compact"),))
        (target / "format-1-mid-game.sqlite3.gz").write_bytes(gzip.compress(compact.read_bytes()))
        for table, saved in tables.items():
            while evening.tracker.look_at(table).match.stored.progress.redo:
                evening.tap("redo", table=table, version=evening.tracker.look_at(table).match.version)
            saved["redone"] = {name: standing(evening, table)[name] for name in ("scores", "active", "waiting")}
        written = ",\n".join(f"{json.dumps(table)}: {json.dumps(saved)}" for table, saved in tables.items())
        (target / "format-1-mid-game.json").write_text(f"{{\n{written}\n}}\n")
        evening.tracker.close()


if __name__ == "__main__":
    asyncio.run(make(Path(sys.argv[1])))
