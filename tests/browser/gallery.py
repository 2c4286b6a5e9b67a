"""Contact sheets of every game in mid-play, both ways to play, on a phone, a tablet and a TV.

python -m tests.browser.gallery [GAME...] --out FOLDER [--way full|dice-only] [--size phone|tablet|tv] [--dark]

Each screenshot is kept too, as WAY-SIZE/GAME.png.
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image

from companion.engine.play import roll_awaited
from companion.shelf import all_games, find_game
from tests.browser.parts import PHONE_SIZE, SEEDS_TRIED, Site, on_stage, prepare
from tests.browser.preview import photograph
from tests.support import chromium

GAMES = [game.id for game in all_games().values() if game.full and game.minigames]
SIZES = {"phone": PHONE_SIZE, "tablet": {"width": 1024, "height": 768}, "tv": {"width": 1920, "height": 1080}}
MOVES = {"full": 60, "dice-only": 12}
THROWS = {
    "antiquarium": ["DOT/5@N,2@SE,3@W"],
    "ants": ["d10:8/3"],
    "evolution": ["4/5"],
    "how-much-wood": ["5/1,1,2"],
    "lowly-tale": ["1/5", "2/4"],
    "mors-atlantis": ["6/2 3/5 4/1"],
    "scavenge-hunt": ["3/5"],
    "secret-society": ["3/3 5/2 6/6"],
    "zombie-merfolk": ["6/3"],
}
"""What makes each game, with dice only, show a picture."""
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


def show_a_call(site, table, game):
    for dice in THROWS.get(game, ()):
        site.do(table, "roll", text=dice)


def in_mid_play(data, game, way, first_seed):
    """Its table and its play. With dice only the moves are random, so many a seed ends the game at once."""

    def is_far_enough(play):
        is_idle = not on_stage(play) and all(map(roll_awaited, play.waiting.values()))
        return play.position >= MOVES[way] and (way == "full" or is_idle)

    for seed in range(first_seed, first_seed + SEEDS_TRIED):
        table = f"{game}-{way}-{seed}"
        play = prepare(data, table, game, is_far_enough, seed=seed, dice_only=way == "dice-only")
        if play.waiting:
            break
    return table, play


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="the nine double-dice games, unless named")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--way", choices=MOVES, action="append")
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    games = [find_game(name).id for name in asked.games] or GAMES
    ways, scheme = asked.way or MOVES, "dark" if asked.dark else "light"

    with tempfile.TemporaryDirectory() as data, chromium() as browser:
        plays = {(game, way): in_mid_play(data, game, way, asked.seed) for game in games for way in ways}
        with Site(browser, data) as site:
            for game in games if "dice-only" in ways else ():
                show_a_call(site, plays[game, "dice-only"][0], game)
            for way in ways:
                for size in asked.size or SIZES:
                    folder = asked.out / f"{way}-{size}"
                    for game in games:
                        table, play = plays[game, way]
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
