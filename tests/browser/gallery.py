"""Contact sheets of every game in mid-play, both ways to play, on a phone, a tablet and a TV.

python -m tests.browser.gallery [GAME...] --out FOLDER [--way full|dice-only] [--size phone|tablet|tv] [--dark]

Each screenshot is kept too, as WAY-SIZE/GAME.png.
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image

from companion.shelf import all_games, find_game
from tests.browser.parts import PHONE_SIZE, Site, prepare
from tests.browser.preview import photograph
from tests.support import chromium

SIZES = {"phone": PHONE_SIZE, "tablet": {"width": 1024, "height": 768}, "tv": {"width": 1920, "height": 1080}}
MOVES = {"full": 60, "dice-only": 12}
SHEET_WIDTH = 2000
GAP = 8


def contact_sheet(paths, columns, width=SHEET_WIDTH):
    pictures = [Image.open(path) for path in paths]
    across = (width - GAP * (columns - 1)) // columns
    down = across * pictures[0].height // pictures[0].width
    sheet = Image.new("RGB", (width, -(-len(pictures) // columns) * (down + GAP) - GAP), "white")
    for place, picture in enumerate(pictures):
        row, column = divmod(place, columns)
        sheet.paste(picture.resize((across, down), Image.LANCZOS), (column * (across + GAP), row * (down + GAP)))
    return sheet


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="the games that have both ways to play, unless named")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--way", choices=MOVES, action="append")
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    games = [find_game(name).id for name in asked.games] or [
        game.id for game in all_games().values() if game.full and game.dice_only
    ]
    ways, scheme = asked.way or MOVES, "dark" if asked.dark else "light"

    def put_on_table(game, way):
        def is_far_enough(play):
            return play.position >= MOVES[way]

        return prepare(data, f"{game}-{way}", game, is_far_enough, seed=asked.seed, dice_only=way == "dice-only")

    with tempfile.TemporaryDirectory() as data, chromium() as browser:
        plays = {(game, way): put_on_table(game, way) for game in games for way in ways}
        with Site(browser, data) as site:
            for way in ways:
                for size in asked.size or SIZES:
                    folder = asked.out / f"{way}-{size}"
                    for game in games:
                        play, table = plays[game, way], f"{game}-{way}"
                        if size == "phone":
                            page = site.phone(
                                table, play.table.names[next(iter(play.waiting), 0) or 0], color_scheme=scheme
                            )
                        else:
                            page = site.open("/", table, viewport=SIZES[size], color_scheme=scheme)
                        photograph(page, folder / f"{game}.png")
                        site.close_pages()
                    sheet = contact_sheet([folder / f"{game}.png" for game in games], 5 if size == "phone" else 3)
                    sheet.save(folder.with_suffix(".png"))
            print(*site.errors, sep="\n")


if __name__ == "__main__":
    main()
