"""Runs axe-core, in light and in dark, on every page and dialog, and on every game both ways to play.

python -m tests.browser.axe_sweep [pages] [GAME...] [--stages]
"""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout

from companion.shelf import games_at
from companion.web.app import STATIC
from tests.browser.parts import NAMES, PHONE_SIZE, TABLE_SIZE, Site, on_stage, prepare, serious_findings
from tests.support import chromium

BEGUN, UNDER_WAY = 4, 30
SETTLES_WITHIN_MS = 4000
LONGEST = 3000
OF_A_GAME = {"guide": "?game=lowly-tale", "print": "?game=lowly-tale", "play": "?id=1"}
THROWS = ("d20:17", "d10:3/9", "SEARCH/4", "DOT/3@N,5@SE,2@W")
DIALOGS = (["Sound"], ["Menu"], ["Menu", "Read out, and keys"], ["Menu", "Type a roll"], ["What has happened"])


class Sweep:
    def __init__(self, site):
        self.site, self.page, self.looks, self.findings = site, site.open("/tables"), 0, 0

    def visit(self, path, table=None, size=TABLE_SIZE):
        self.page.set_viewport_size(size)
        self.page.goto(self.site.address(path, table))
        self.page.wait_for_selector("main", state="attached")
        with contextlib.suppress(BrowserTimeout):  # The pages for cameras and dice never stop asking.
            self.page.wait_for_load_state("networkidle", timeout=SETTLES_WITHIN_MS)

    def look(self, what):
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            self.looks += 1
            for rule, element in serious_findings(self.page):
                self.findings += 1
                print(f"{what}, {scheme}: {rule}: {element}", flush=True)

    def press(self, name):
        self.page.get_by_role("button", name=name).last.press("Enter")

    def pages(self):
        for name in sorted(path.stem for path in STATIC.glob("*.html")):
            self.visit(path := "/" if name == "index" else f"/{name}{OF_A_GAME.get(name, '')}")
            self.look(path)
        self.visit("/")
        self.page.press("[data-game=ants]", "Enter")
        self.look("setting up")
        for dice in THROWS:
            self.site.do("main", "roll", text=dice)
            self.visit("/")
            self.page.press(".thrown", "Enter")
            self.look(f"correcting {dice}")
        for way in DIALOGS:
            self.visit("/", "dialogs")
            for name in way:
                self.press(name)
            self.page.wait_for_selector("dialog[open]")
            self.look(way[-1])

    def game(self, game, tables):
        for table in tables:
            self.visit("/", table)
            self.look(table)
        self.visit("/phone", tables[0], PHONE_SIZE)
        self.page.press("button.seat", "Enter")
        self.page.wait_for_selector(".player.own")
        self.look(f"{tables[0]}, on a phone")
        self.visit(f"/guide?game={game.id}")
        self.look(f"{game.id}, guide")


def set_tables(data, game, stages):
    """The game under way in each way to play it, at its end, and with `stages` in each mini-game that bots reach."""
    in_full = UNDER_WAY if game.minigames else BEGUN  # A short game would be over by then.
    moments = {
        f"{game.id}{suffix}": (dice_only, lambda play: play.position >= (BEGUN if play.setup.dice_only else in_full))
        for suffix, dice_only, rules in (("", False, game.full), ("-dice-only", True, game.dice_only))
        if rules
    }
    moments[f"{game.id}-end"] = (not game.full, lambda _: False)
    for stage in game.minigames if stages else ():
        moments[f"{game.id}-{stage}"] = (not game.full, lambda play, stage=stage: on_stage(play) == stage)
    names, tables = NAMES[: max(game.players[0], min(3, game.players[1]))], []
    for table, (dice_only, has_come) in moments.items():
        longest = LONGEST if game.full else UNDER_WAY

        def until(play, has_come=has_come, longest=longest):
            return has_come(play) or play.position >= longest

        play = prepare(data, table, game.id, until, names=names, dice_only=dice_only)
        if has_come(play) or table.endswith("-end") or not tables:
            tables.append(table)
    return tables


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="'pages', or games' ids. Without any, everything.")
    parser.add_argument("--stages", action="store_true", help="also each mini-game on stage")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        games = [game for game in games_at(Path(data)).values() if game.id in asked.parts or not asked.parts]
        prepare(data, "finished", "lowly-tale", lambda _: False)
        prepare(data, "dialogs", "lowly-tale", lambda play: play.position >= UNDER_WAY)
        tables = {game.id: set_tables(data, game, asked.stages) for game in games}
        with chromium() as browser, Site(browser, data) as site:
            sweep = Sweep(site)
            if "pages" in asked.parts or not asked.parts:
                sweep.pages()
            for game in games:
                sweep.game(game, tables[game.id])
            assert not site.errors, site.errors
    print(f"{sweep.findings} serious or critical findings in {sweep.looks} runs of axe-core.")
    sys.exit(sweep.findings > 0)


if __name__ == "__main__":
    main()
