"""Plays games to their end by clicking in Chromium: the full game, and with dice only.

python -m tests.browser.play_through [GAME...] [--way full|dice-only] [--pictures FOLDER]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from companion.engine.bots import bot_input, random_input
from companion.engine.stand_ins import STAND_INS
from companion.shelf import all_games, find_game
from tests.browser.clicking import Group
from tests.browser.parts import NAMES, Site, on_stage, prepare, short_game
from tests.support import chromium


def at_random(play, seat, chance):
    return random_input(play.waiting[seat], chance)


def play_through(browser, game, dice_only, pictures):
    """Everyone shares the table screen, so secrets pass behind the curtain. Dice only uses one double d6."""
    names, choose = NAMES[: max(2, game.players[0])], at_random if dice_only else bot_input
    choices = {"dice_only": dice_only, "stand_ins": set(game.dice) & set(STAND_INS) if dice_only else ()}
    seed, name = short_game(game, names, choose, **choices), f"{game.id}{'-dice-only' * dice_only}"
    with tempfile.TemporaryDirectory() as data:
        prepare(data, "main", game.id, lambda _: True, names=names, seed=seed, **choices)
        with Site(browser, data) as site:
            page, began, seen = site.open(), time.monotonic(), set()
            group = Group(site, "main", page, seed=seed)
            try:
                while group.move(choose):
                    if pictures and (stage := on_stage(site.play("main").play)) not in seen:
                        seen.add(stage)
                        page.screenshot(path=pictures / f"{name}-{stage or 'turn'}.png")
                page.wait_for_selector(".result")
            finally:
                if pictures:
                    page.screenshot(path=pictures / f"{name}-last.png")
            assert not site.errors, site.errors
            verdict = page.inner_text(".result h2")
            print(f"{name}: {group.moves} moves clicked in {time.monotonic() - began:.0f} s. {verdict}.", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--way", choices=["full", "dice-only"])
    parser.add_argument("--pictures", type=Path, help="keep a picture of each mini-game and of the end")
    asked = parser.parse_args()
    if asked.pictures:
        asked.pictures.mkdir(parents=True, exist_ok=True)
    os.environ["DOUBLEDICE_BOT_SECONDS"] = "0"
    games = [find_game(name) for name in asked.games] or [
        game for game in all_games().values() if game.full and game.minigames
    ]
    failures = 0
    with chromium() as browser:
        for game in games:
            for way in [asked.way] if asked.way else ["full", "dice-only"]:
                try:
                    play_through(browser, game, way == "dice-only", asked.pictures)
                except Exception as error:
                    failures += 1
                    print(f"{game.id}, {way}: FAILED. {error!r}", flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
