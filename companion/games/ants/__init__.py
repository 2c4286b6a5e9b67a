"""The Ants Go Marching, by Horoku: squads forage for a secret shopping list, and fight over what they carry."""

from companion.engine import DOUBLE_D10, Agreement, Game, HouseRule, Rules
from companion.games.ants.bot import bot
from companion.games.ants.content import Content
from companion.games.ants.dice_only import DICE_ONLY
from companion.games.ants.drawing import draw, printables
from companion.games.ants.luck import luck
from companion.games.ants.muster import opening
from companion.games.ants.referee import MINIGAMES
from companion.games.ants.state import Archipelago, see, set_up
from companion.games.ants.turn import score_as_it_stands, scores, turn

GAME = Game(
    id="ants",
    title="The Ants Go Marching",
    blurb="March your squads across the Rubbish Archipelago, and haul a secret shopping list home before winter.",
    players=(2, 4),
    minutes=(60, 120),
    age=12,
    difficulty="medium",
    dice={DOUBLE_D10: 4},
    package=__name__,
    luck=luck,
    content=Content,
    colour="#4c7a2b",
    house_rules=[
        HouseRule("short_game", "Short game: half the counters and half the needs", recommended=True),
        HouseRule("zero_is_zero", "A 0 on a d10 counts as zero, not as 10"),
    ],
    full=Rules(
        state=Archipelago,
        set_up=set_up,
        opening=opening,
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
