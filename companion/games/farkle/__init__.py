"""Farkle: six dice, and the nerve to throw them again."""

from companion.engine import Agreement, Call, Game, HouseRule, Rules, Score
from companion.games.farkle import drawing, turn
from companion.games.farkle.bot import bot
from companion.games.farkle.scoring import DICE, Scoring, luck

GAME = Game(
    id="farkle",
    title="Farkle",
    blurb="Set aside what scores and throw the rest, or bank before it all goes. First past 10,000.",
    players=(2, 12),
    minutes=(20, 40),
    age=8,
    difficulty="easy",
    dice={"d6": DICE},
    package=__name__,
    luck=luck,
    content=Scoring,
    house_rules=(
        HouseRule("goal", "Play to", 10_000, choices={goal: f"{goal:,}" for goal in (10_000, 5000, 2500, 20_000)}),
        HouseRule("opening", "A first bank needs", 500, choices={500: "500", 0: "nothing", 350: "350", 1000: "1,000"}),
        HouseRule("three_farkles", "Three farkles running cost", 0, choices={0: "nothing", 500: "500", 1000: "1,000"}),
        HouseRule("big_ones", "Three 1s are worth 1,000"),
        HouseRule("doubling", "Each die beyond three alike doubles their worth"),
        HouseRule("no_sets_of_six", "No straight, three pairs, two triples, or four alike and a pair"),
        HouseRule("sudden_end", "The first to the goal wins at once"),
        HouseRule("show_odds", "Show the odds", True),
    ),
    full=Rules(
        state=turn.Standing,
        set_up=turn.set_up,
        turn=turn.turn,
        scores=lambda _, state: [Score(total) for total in state.totals],
        see=lambda _table, state, _seat: state,
        draw=drawing.draw,
        sheet=drawing.sheet,
        bot=bot,
        agreement=Agreement("End the game, with the scores as they stand", turn.finish),
        seating=turn.SEATING,
    ),
    dice_only=None,
    calls={
        "hot-dice": Call("Hot dice", "#c2410c", "fanfare"),
        "farkle": Call("Farkle", "#4a3b63", "doom"),
        "three-farkles": Call("Three farkles", "#33264a", "storm"),
        "on-the-board": Call("On the board", "#2c7a52", "chime"),
        "last-round": Call("Last round", "#8a6116", "horn"),
    },
    colour="#7a2e2a",
)
