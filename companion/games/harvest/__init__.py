"""Harvest: who collects what, for trading games on 2d6."""

from companion.engine import Agreement, Call, Game, HouseRule, Rules, Score
from companion.games.harvest import drawing, turn
from companion.games.harvest.bot import bot
from companion.games.harvest.state import Content, Land

GAME = Game(
    id="harvest",
    title="Harvest",
    blurb="For trading games on 2d6: each roll says who collects what, and a seven moves the raider.",
    players=(2, 6),
    minutes=(0, 0),
    age=8,
    difficulty="easy",
    dice={"d6": 2},
    package=__name__,
    content=Content,
    house_rules=(
        HouseRule("goal", "Play to", 10, choices={goal: f"{goal} points" for goal in (10, 8, 12, 13, 14, 15)}),
        HouseRule("calm_start", "A seven in the first two rounds is thrown again"),
        HouseRule("no_raider", "No raider: a seven just yields nothing"),
        HouseRule("show_odds", "Show the odds", True),
    ),
    full=None,
    dice_only=Rules(
        state=Land,
        set_up=turn.set_up,
        turn=turn.turn,
        scores=lambda _, land: [Score(score) for score in land.scores],
        see=lambda _table, land, _seat: land,
        draw=drawing.draw,
        sheet=drawing.sheet,
        bot=bot,
        agreement=Agreement("End the game, with the scores as they stand", turn.finish),
        seating=turn.SEATING,
    ),
    calls={
        "harvest": Call("Harvest", "#8a6116", "chime"),
        "seven": Call("Seven", "#7d1f1a", "horn"),
        "drought": Call("Drought", "#8a6116", "doom"),
    },
    colour="#8a6116",
)
