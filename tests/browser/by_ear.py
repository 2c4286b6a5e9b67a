"""Plays a whole turn of each game, both ways, by the keyboard and by what Chromium would tell a screen reader.

python -m tests.browser.by_ear [GAME...] [--transcript]
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections import Counter

from playwright.sync_api import expect

from companion.shelf import all_games
from tests.browser.parts import NAMES, Site, prepare
from tests.support import chromium

MOST_STEPS = 400
"""A large raid in Mors Atlantis takes over a hundred."""
WITHOUT_TURNS = 8
"""How many inputs stand for a turn at a dice-only table that keeps no turns."""
MOST_TABS = 300
CONTROLS = ("button", "textbox", "DisclosureTriangle")
NO_MOVE = re.compile(r"Hide|Clear|Cancel|Close|Enlarge|Hint|Change|.*(my answer|correct or void|and score|breakdown)")
LAST_RESORT = re.compile(r"Type a roll|Show .*'s secrets|More")
GOES_ON = re.compile(r"Done|No more|Choose for me|Pass to|End |Roll (\d+ )?for me")


class Listener:
    """A player who sees nothing, and picks at random among what the accessibility tree offers, but heeds "too many"."""

    def __init__(self, page, seed=1):
        self.page, self.devtools, self.random = page, page.context.new_cdp_session(page), random.Random(seed)
        self.tabs, self.steps = 0, []

    def controls(self):
        """Those that can be used, in the dialog or else the page's main part: each as its role, name and node."""
        nodes = {node["nodeId"]: node for node in self.devtools.send("Accessibility.getFullAXTree")["nodes"]}

        def under(node):
            yield node
            for child in node.get("childIds", ()):
                yield from under(nodes[child]) if child in nodes else ()

        def is_usable(node):
            state = {each["name"]: each["value"].get("value") for each in node.get("properties", ())}
            return not node["ignored"] and node["role"]["value"] in CONTROLS and not state.get("disabled")

        main = next(node for node in nodes.values() if node.get("role", {}).get("value") in ("dialog", "main"))
        return [(n["role"]["value"], n["name"]["value"], n["backendDOMNodeId"]) for n in under(main) if is_usable(n)]

    def ask(self, node, question):
        element = self.devtools.send("DOM.resolveNode", {"backendNodeId": node})["object"]["objectId"]
        call = {"objectId": element, "functionDeclaration": f"function () {{ return {question}; }}"}
        return self.devtools.send("Runtime.callFunctionOn", call)["result"].get("value")

    def tab_to(self, name, node):
        """False if the control has gone meanwhile, as when the server's reply redraws a form."""
        for _ in range(MOST_TABS):
            if self.ask(node, "!this.isConnected || this.disabled"):
                return False
            if self.ask(node, "this === document.activeElement"):
                return True
            self.page.keyboard.press("Tab")
            self.tabs += 1
        raise AssertionError(f"Tab does not reach “{name}”")

    def step(self):
        controls = self.controls()
        assert all(name.strip() for _, name, _ in controls), f"a control has no name, among {controls}"
        repeated = {name for name, count in Counter(name for _, name, _ in controls).items() if count > 1}
        # Two cards in a hand may really be alike. Two places never are.
        places = [name for _, name, node in controls if name in repeated and self.ask(node, "this.matches('.spot')")]
        alike = {name for name in places if places.count(name) > 1}
        assert not alike, f"places sound alike: {alike}"
        moves = [control for control in controls if not NO_MOVE.match(control[1])]
        if self.random.random() < 0.9:
            moves = [control for control in moves if not LAST_RESORT.match(control[1])] or moves
        if self.page.locator(".prompt").get_by_text(re.compile(r"\d+ too many")).count():
            moves = [control for control in moves if control[1].endswith("one fewer")]
        onward = [control for control in moves if GOES_ON.match(control[1])]
        role, name, node = self.random.choice(onward if onward and self.random.random() < 0.5 else moves or controls)
        if not self.tab_to(name, node):
            self.steps.append(f"{name} (gone)")
            return
        if role == "textbox":
            self.page.keyboard.type("rum")
        self.page.keyboard.press("Enter")
        self.steps.append(name)


def play_a_turn(site, table):
    """Until two turns have begun, so that one was played from its start to its end."""
    page = site.open("/", table)
    page.wait_for_selector(".prompt")
    listener, match = Listener(page), site.play(table)
    first = match.play.table.turn_number
    while match.play.waiting and match.play.table.turn_number < first + 2:
        if not match.play.table.turn_number and match.play.position >= WITHOUT_TURNS:
            break
        assert len(listener.steps) < MOST_STEPS, f"the turn does not end: {listener.steps[-12:]}"
        listener.step()
        page.wait_for_timeout(150)
        match = site.play(table)
        page.wait_for_selector(f'[data-version="{match.version}"]', state="attached")
        expect(page.locator(":focus"), f"focus lost after “{listener.steps[-1]}”").to_be_attached(timeout=5000)
    return listener


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--transcript", action="store_true", help="print the name of each control that was used")
    asked = parser.parse_args()
    os.environ["DOUBLEDICE_BOT_SECONDS"] = "0"
    games = [game for game in all_games().values() if game.id in asked.games or (not asked.games and game.minigames)]
    failures, tables = 0, []
    with tempfile.TemporaryDirectory() as data:
        for game in games:
            for dice_only in [way for way, rules in enumerate((game.full, game.dice_only)) if rules]:
                tables.append(f"{game.id}-dice-only" if dice_only else game.id)
                names = NAMES[: max(2, game.players[0])]
                is_under_way = (lambda _: True) if dice_only else (lambda play: play.table.turn_number > 2)
                prepare(data, tables[-1], game.id, is_under_way, names=names, dice_only=bool(dice_only))
        with chromium() as browser, Site(browser, data) as site:
            for table in tables:
                try:
                    listener = play_a_turn(site, table)
                    print(f"{table}: {len(listener.steps)} controls used, with {listener.tabs} tabs.", flush=True)
                    if asked.transcript:
                        print("  " + " | ".join(listener.steps))
                except AssertionError as fault:
                    failures += 1
                    print(f"{table}: FAILED. {fault}", flush=True)
                site.close_pages()
            assert not site.errors, site.errors
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
