"""Zombie Merfolk, by Xaqery: string trade routes between the islands, and see what the zombies leave of them."""

from companion.engine import DOUBLE_D6, Agreement, Game, HouseRule, Rules
from companion.games.zombie_merfolk.bot import bot
from companion.games.zombie_merfolk.building import scoring_round
from companion.games.zombie_merfolk.content import Content
from companion.games.zombie_merfolk.dice_only import DICE_ONLY
from companion.games.zombie_merfolk.drawing import draw, printables
from companion.games.zombie_merfolk.referee import MINIGAMES
from companion.games.zombie_merfolk.state import Isles, scores, see, set_up
from companion.games.zombie_merfolk.turn import opening, turn

GAME = Game(
    id="zombie-merfolk",
    title="Zombie Merfolk",
    blurb="Gather, build and trade among the islands. The longer your route, the more the zombies find to chew on.",
    players=(2, 5),
    minutes=(45, 90),
    age=12,
    difficulty="hard",
    dice={DOUBLE_D6: 1},
    package=__name__,
    content=Content,
    colour="#2f5d3a",
    house_rules=[
        HouseRule("supply_lines", "Only mercenaries on a trade route gather", recommended=True, full_game_only=True),
        HouseRule(
            "late_settlers",
            "The third, fourth and fifth to settle start with more",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule("relief", "Your last outpost or mercenary is replaced free", recommended=True, full_game_only=True),
        HouseRule("last_cube_wins_ties", "A tie on points and routes goes to the latest cube bought", recommended=True),
        HouseRule("refill", "Resource territories refill to 8 every turn", full_game_only=True),
        HouseRule("cubes_only", "Only victory cubes score"),
        HouseRule("dice", "Roll a double die for the deck and the battle bag", full_game_only=True),
    ],
    full=Rules(
        state=Isles,
        set_up=set_up,
        opening=opening,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        agreement=Agreement("Stop, and score as it stands", scoring_round),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
