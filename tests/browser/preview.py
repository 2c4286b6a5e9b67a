"""Pictures of a game as players see it, to look at while drawing a board.

python -m tests.browser.preview GAME... --out FOLDER [--inputs N] [--until MINIGAME] [--phone] [--sheets]
"""

import argparse
import tempfile
from pathlib import Path

from companion.shelf import find_game
from tests.browser.parts import Site, on_stage, prepare
from tests.support import chromium


def photograph(page, path, ready=".scenery"):
    page.wait_for_selector(ready, state="attached")
    page.wait_for_load_state("networkidle")
    page.screenshot(path=path)
    print(path)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--inputs", type=int, default=60, help="how many moves bots play first")
    parser.add_argument("--until", help="then play on until this mini-game has the stage")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--dice-only", action="store_true")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--phone", action="store_true", help="also the phone of the player who is awaited")
    parser.add_argument("--sheets", action="store_true", help="also the print-and-play kit, as a PDF")
    asked = parser.parse_args()
    asked.out.mkdir(parents=True, exist_ok=True)
    scheme = "dark" if asked.dark else "light"

    def is_far_enough(play):
        return play.position >= asked.inputs and asked.until in (None, on_stage(play))

    with tempfile.TemporaryDirectory() as data, chromium() as browser:
        games = [find_game(name).id for name in asked.games]
        plays = [prepare(data, game, game, is_far_enough, seed=asked.seed, dice_only=asked.dice_only) for game in games]
        with Site(browser, data) as site:
            for game, play in zip(games, plays, strict=True):
                photograph(site.open("/", game, color_scheme=scheme), asked.out / f"{game}.png")
                if asked.phone and play.waiting:
                    phone = site.phone(game, play.table.names[next(iter(play.waiting)) or 0], color_scheme=scheme)
                    photograph(phone, asked.out / f"{game}-phone.png")
                if asked.sheets:
                    kit = site.open(f"/print?game={game}")
                    kit.wait_for_selector(".sheet")
                    kit.pdf(path=asked.out / f"{game}.pdf", format="A4")
                site.close_pages()
            print(*site.errors, sep="\n")


if __name__ == "__main__":
    main()
