"""Antiquarium, by Gamebot: merfolk map the seabed by sonar, and dig for artifacts and their lore."""

from companion.engine import SONAR, Agreement, Game, HouseRule, Rules
from companion.games.antiquarium.bot import bot
from companion.games.antiquarium.content import Content
from companion.games.antiquarium.dice_only import DICE_ONLY
from companion.games.antiquarium.drawing import draw, printables
from companion.games.antiquarium.referee import MINIGAMES
from companion.games.antiquarium.state import Ocean, scores, see, set_up
from companion.games.antiquarium.turn import score_as_it_stands, turn

GAME = Game(
    id="antiquarium",
    title="Antiquarium",
    blurb="Map the seabed by sonar, dig up artifacts and their lore, and bluff your way past the sharks.",
    players=(2, 4),
    minutes=(20, 30),
    age=8,
    difficulty="easy",
    dice={SONAR: 1},
    package=__name__,
    content=Content,
    colour="#0f6b6b",
    house_rules=[
        HouseRule("choose_opponent", "Choose who plays the hazard, instead of your left-hand neighbour"),
        HouseRule("strict_pairs", "Strict pairs: each lore needs an artifact of its own"),
        HouseRule("artifacts_win_ties", "A tie goes to the most artifacts, then to the next to play", recommended=True),
    ],
    full=Rules(
        state=Ocean,
        set_up=set_up,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        agreement=Agreement("Stop, and score as it stands", score_as_it_stands),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
