"""A running companion as browsers on its network meet it, and games put on its tables beforehand."""

import contextlib
import json
import os
from itertools import count
from pathlib import Path

import pytest

from companion.engine import Chance
from companion.engine.bots import bot_input
from companion.engine.history import replay
from companion.engine.play import Play
from companion.shelf import find_game, new_setup
from companion.store import inputs, plays
from companion.store.database import transaction
from companion.store.opening import open_database, reading
from companion.store.plays import Chair
from companion.store.running import local_broker
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from tests.support import Listener, Server

NAMES = ("Ann", "Bo", "Cyrus", "Dilys", "Emeka", "Fen")
TABLE_SIZE = {"width": 1280, "height": 800}
PHONE_SIZE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000
SEEDS_TRIED = 40
LEAST_MOVES = 40
AXE = Path(__file__).parent / "node_modules" / "axe-core" / "axe.min.js"


class Site:
    """`serve --lan`, reached as http://table.test: an insecure origin, as a phone's is."""

    def __init__(self, browser, data, *arguments):
        self.browser, self.server = browser, Server(data, "--lan", *arguments)
        self.origin = f"http://table.test:{self.server.port}"
        self.errors, self._contexts, self._taps = [], [], count()

    def __enter__(self):
        self.server.start()
        self.keys = json.loads((self.server.data / "keys.json").read_text())
        return self

    def __exit__(self, *_):
        self.close_pages()
        self.server.__exit__()

    def close_pages(self):
        while self._contexts:
            self._contexts.pop().close()

    def open(self, path="/", table=None, *, key="host", script=None, **options):
        """A page in a browser of its own. What it throws, or its security policy blocks, lands in `errors`."""
        context = self.browser.new_context(**{"viewport": TABLE_SIZE, "reduced_motion": "reduce", **options})
        context.set_default_timeout(PATIENCE_MS)
        self._contexts.append(context)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.goto(self.address(path, table) + f"&key={self.keys[key]}")
        return page

    def address(self, path, table=None):
        return f"{self.origin}{path}{'&' if '?' in path else '?'}table={table or 'main'}"

    def phone(self, table, name=None, **options):
        page = self.open("/phone", table, key="join", viewport=PHONE_SIZE, has_touch=True, **options)
        if name:
            page.locator("button.seat", has_text=name).click()
            page.wait_for_selector(".player.own")
        return page

    def do(self, table, what, **fields):
        """A tap as the table screen would send it."""
        body = {"id": f"test-{os.getpid()}-{next(self._taps)}", "do": what, **fields}
        return self.server.post(f"/api/do?table={table}&key={self.keys['host']}", body)

    def start(self, table, game, names=NAMES[:3], **fields):
        self.do(table, "start", game=game, players=[{"name": name} for name in names], **fields)

    def driver(self):
        """An MQTT client, to publish what a camera would."""
        broker = local_broker(self.server.data)
        return Listener(broker.port, login=(broker.username, broker.password))

    def play(self, table):
        """The game as the database has it, secrets and all."""
        with reading(self.server.data) as db:
            db.execute("BEGIN")
            stored = plays.on_table(db, table)
            record = inputs.record_from(db, stored.id)
        return Match(None, stored, replay(find_game(stored.game), stored.setup, record).play)


def prepare(data, table_name, game_id, until, *, names=None, seed=1, **choices):
    """Put a game on a table, played by bots until `until(play)` holds. Returns the play."""
    game = find_game(game_id, Path(data))
    names = names or NAMES[: min(4, game.players[1])]
    Path(data).mkdir(parents=True, exist_ok=True)
    with contextlib.closing(open_database(Path(data))) as db, transaction(db):
        table, chance = LiveTable(db, table_name), Chance(seed)
        setup = new_setup(game, names, seed=seed, **choices)
        table.match = Match.begin(db, table_name, game, setup, [Chair(False, None, []) for _ in names])
        play = table.match.play
        while play.waiting and not until(play):
            table.submit_made_up(bot_input(play, next(iter(play.waiting)), chance), automatic=False)
    return play


def short_game(game, names, choose, **choices):
    """The seed of the shortest game that is not trivial: clicking is slow, and a long game repeats itself."""

    def length(seed):
        play, chance = Play(game, new_setup(game, names, seed=seed, **choices)), Chance(seed)
        while play.waiting and play.position < 5000:
            play.submit(choose(play, next(iter(play.waiting)), chance))
        return (play.position < LEAST_MOVES, play.position)

    return min(range(SEEDS_TRIED), key=length)


def on_stage(play):
    return play.table.stages[-1].minigame if play.table.stages else None


def serious_findings(page):
    """What axe-core holds against the page as it stands."""
    if not AXE.exists():
        give_up = pytest.fail if os.environ.get("DOUBLEDICE_NO_SKIPS") else pytest.skip
        give_up("needs axe-core: run `npm ci --prefix tests/browser`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    return [(violation["id"], node["html"][:200]) for violation in serious for node in violation["nodes"]]
