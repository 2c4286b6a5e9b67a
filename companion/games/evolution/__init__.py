"""Evolution, by Sebastian: germs race round a petri dish for genes, and fight over them with set dice."""

from companion.engine import DOUBLE_D6, Agreement, Game, HouseRule, Luck, Rules
from companion.games.evolution.bot import bot
from companion.games.evolution.content import Content
from companion.games.evolution.dice_only import DICE_ONLY
from companion.games.evolution.drawing import draw, printables
from companion.games.evolution.referee import MINIGAMES
from companion.games.evolution.state import Dish, agree_to_end, scores, see, set_up
from companion.games.evolution.turn import opening, turn

GAME = Game(
    id="evolution",
    title="Evolution",
    blurb="Swarm round a petri dish, gather genes or suck them out of your rivals, and be the first germ to evolve.",
    players=(2, 4),
    minutes=(20, 45),
    age=10,
    difficulty="medium",
    dice={DOUBLE_D6: 2},
    package=__name__,
    luck=lambda _: Luck("a high inner die", dict.fromkeys(("shake", "menu"), lambda die: die.core)),
    content=Content,
    colour="#1f7a6d",
    house_rules=[
        HouseRule(
            "slow_return",
            "A colony that is wiped out starts again at home, with one germ",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule(
            "evolve_first",
            "Each Victory card needs two other types at its level first",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule("dear_victory", "Mutation saves no genes on a Victory card", recommended=True),
        HouseRule("quick_mutation", "Mutation saves 1, 2 and 2 genes, instead of 0, 1 and 2"),
        HouseRule("paid_germs", "Each new germ costs an action"),
        HouseRule("ties_kill", "A level wipe-out kills both sides"),
    ],
    full=Rules(
        state=Dish,
        set_up=set_up,
        opening=opening,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        agreement=Agreement("End a stalled game", agree_to_end),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
