"""A tracker on a real database, driven without a broker or a page. It needs a running event loop."""

from pydantic_core import from_json, to_json

from companion.engine import Chance
from companion.engine.bots import bot_input, random_input
from companion.engine.game import adapter
from companion.store import rolls
from companion.store.opening import open_database
from companion.tracker.screen import Viewer, screen
from companion.tracker.state import public_state
from companion.tracker.taps import AnyTap
from companion.tracker.taps.base import Actor
from companion.tracker.tracker import Tracker
from drivers.dice import dice_text, parse_dice
from drivers.event import RollEvent, new_id

TABLE = Actor(is_table=True)


def phone(name):
    return Actor(is_table=False, device=name)


class Evening:
    def __init__(self, data):
        self.data, self.spoken = data, []
        self.tracker = Tracker(open_database(data))
        self.tracker.listeners.append(lambda news: self.spoken.extend(line.said for line in news.announcements))
        self.tracker.open_tables()

    def restarted(self):
        self.tracker.close()
        return Evening(self.data)

    def start(self, game="lowly-tale", names=("Ann", "Bo", "Cy"), bots=(), dice=None, table="main", **choices):
        players = [{"name": name, "bot": name in bots, "dice": (dice or {}).get(name, [])} for name in names]
        return self.tap("start", table=table, game=game, players=players, **choices)

    def tap(self, do, by=TABLE, table="main", **fields):
        self.tracker.tap(table, adapter(AnyTap).validate_python({"id": new_id(), "do": do, **fields}), by)
        return self

    def throw(self, dice, roll_id=None, table="main", **fields):
        event = RollEvent(parse_dice(dice) if isinstance(dice, str) else dice, "tray", roll_id or new_id(), **fields)
        with self.tracker.changing():
            self.tracker.table(table).take(event)
        return self.roll(event.id, table)

    def roll(self, roll_id, table="main"):
        return rolls.find(self.tracker.db, table, roll_id)

    def screen(self, by=TABLE, looking_at=None):
        return from_json(to_json(screen(self.tracker.look_at("main"), Viewer(by, looking_at), ())))

    def answer(self, *choices, by=TABLE):
        for choice in choices:
            self.tap("answer", by, ask=self.match.ask_token(next(iter(self.match.play.waiting))), choice=choice)
        return self

    def move(self, chance, rarely=(), like_a_bot=False):
        """One legal move at random, by whichever device may make it. Choices in `rarely` are drawn twice more."""
        seat, prompt = chance.choice(list(self.match.play.waiting.items()))
        device = seat is not None and self.match.chairs[seat].device
        given, by, ask = random_input(prompt, chance), phone(device) if device else TABLE, self.match.ask_token(seat)
        given = bot_input(self.match.play, seat, chance) if like_a_bot else given
        for _ in range(2):
            given = random_input(prompt, chance) if given.choice in rarely else given
        if given.action == "roll":
            return self.tap("roll", by, ask=ask, text=dice_text(given.dice))
        return self.tap("answer", by, ask=ask, choice=from_json(to_json(given.choice)))

    def play_on(self, until):
        chance = Chance(1)
        while not until():
            self.move(chance)
        return self

    def step(self, do, by=TABLE):
        return self.tap(do, by, version=self.match.version)

    match = property(lambda self: self.tracker.look_at("main").match)
    state = property(lambda self: public_state(self.tracker.look_at("main")))
    prompt = property(lambda self: next(iter(self.match.play.waiting.values())))
    triggers = property(lambda self: [said.trigger for said in self.spoken if said.trigger])
    history = property(lambda self: [line["text"] for line in self.screen()["history"] if not line["struck"]])
