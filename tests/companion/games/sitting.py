"""A game under test, played by hand."""

from companion.engine import Chance, PickOne, Roll
from companion.engine.bots import bot_input
from companion.engine.play import Input, Play, roll_awaited
from companion.engine.referee import decide
from companion.shelf import content_of, find_game, new_setup
from drivers.dice import parse_dice

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


class Sitting:
    """House rules are as written, unless `options` says otherwise."""

    def __init__(self, game_id, players=None, *, dice_only=False, seed=1, stand_ins=(), **options):
        game = find_game(game_id)
        names = NAMES[: players or game.players[0]]
        setup = new_setup(
            game, names, dice_only=dice_only, options=game.options(options), stand_ins=stand_ins, seed=seed
        )
        self.play = Play(game, setup)
        self.said = list(self.play.first_step.said)

    state = property(lambda self: self.play.state)
    table = property(lambda self: self.play.table)
    content = property(lambda self: self.play.table.content)
    result = property(lambda self: self.play.table.result)
    prompt = property(lambda self: next(iter(self.play.waiting.values())))
    totals = property(lambda self: [score.total for score in self.play.scores()])
    triggers = property(lambda self: [said.trigger for said in self.said if said.trigger])
    heard = property(lambda self: " ".join(f"{s.text} {s.then or ''}" for s in self.said if s.to is None))

    @property
    def offered(self):
        return [option.value for option in self.prompt.options]

    def restart_turn(self):
        """Begin a turn from the state as the test has arranged it."""
        self.play._opened = True
        self.play._take_snapshot()
        self.play = Play(self.play.game, self.play.setup, self.play.snapshot)
        self.said = list(self.play.first_step.said)
        return self

    def submit(self, given):
        self.said += self.play.submit(given).said
        return self

    def choose(self, *choices, seat=None):
        for choice in choices:
            self.submit(Input(self.prompt.seat if seat is None else seat, "choose", choice))
        return self

    def roll(self, *throws, seat=None):
        for throw in throws:
            prompt = self.prompt if seat is None else self.play.waiting[seat]
            awaited = roll_awaited(prompt) if isinstance(prompt, Roll | PickOne) else None
            dice = parse_dice(throw, awaited.kinds[0] if awaited and awaited.kinds else None)
            self.submit(Input(prompt.seat, "roll", dice=dice, roll=f"roll {self.play.position}"))
        return self

    def agree(self):
        return self.submit(Input(None, "agree"))

    def let_bots_play(self, until):
        chance = Chance(self.play.position)
        while not until(self):
            self.submit(bot_input(self.play, self.prompt.seat, chance))
        return self


def refereed(game_id, minigame, setup, *inputs):
    """Each input is (seat, "3/4 6/1") for a roll, or (seat, {"choice": …})."""
    game = find_game(game_id)
    entries = [
        {"player": seat, **(given if isinstance(given, dict) else {"dice": given.split()})} for seat, given in inputs
    ]
    return decide(game, content_of(game.package), minigame, {"setup": setup, "inputs": entries})
