"""Takes the pictures of the README and the manual afresh.

python -m tests.browser.manual_pictures [FOLDER]
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from companion.engine.play import roll_awaited
from tests.browser.gallery import GAMES, GAP, contact_sheet, show_a_call
from tests.browser.parts import PHONE_SIZE, Site, on_stage, prepare
from tests.browser.preview import photograph
from tests.support import chromium

PHONES_WIDTH = 3 * PHONE_SIZE["width"] + 2 * GAP


def awaits_the_pirate(play):
    return play.position > 100 and on_stage(play) == "pirates" and all(map(roll_awaited, play.waiting.values()))


def main(folder=Path(__file__).parents[2] / "docs" / "pictures"):
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        data = Path(scratch) / "data"

        def shot(name, page, ready=".scenery"):
            # The first tap takes away the invitation to tap for sound.
            page.wait_for_selector(ready, state="attached")
            page.mouse.click(1, 1)
            return photograph(page, Path(scratch) / f"{name}.png", ready)

        prepare(data, "sea", "lowly-tale", awaits_the_pirate)
        dish = prepare(data, "dish", "evolution", lambda play: play.position >= 50)
        for game in GAMES:
            prepare(data, game, game, lambda _: True, dice_only=True)
        with Site(browser, data) as site:
            site.do("sea", "roll", text="1/4")
            for game in GAMES:
                show_a_call(site, game, game)
            pictures = {
                "table": Image.open(shot("table", site.open("/", "sea"))),
                "games": Image.open(shot("games", site.open("/"), ".cover use")),
            }
            phones = [
                shot("move", site.phone("dish", dish.table.names[dish.table.active])),
                shot("call", site.phone("lowly-tale", "Ann", color_scheme="dark")),
            ]
            correcting = site.phone("how-much-wood", "Bo")
            correcting.click(".thrown")
            phones.append(photograph(correcting, Path(scratch) / "correction.png"))
            pictures["phones"] = contact_sheet(phones, len(phones), PHONES_WIDTH)
            looks = []
            for game in GAMES:
                site.close_pages()
                looks.append(shot(game, site.open("/", game)))
            pictures["dice-only"] = contact_sheet(looks, 3, 1600)
        for name, picture in pictures.items():
            picture.convert("RGB").quantize(dither=Image.Dither.NONE).save(Path(folder) / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
