"""How Much Wood..., by DanogNellows: beavers fetch the wood on their lists, and knock each other off logs."""

from companion.engine import DOUBLE_D6, TRIPLE_D6, Agreement, Game, HouseRule, Rules
from companion.games.how_much_wood.bot import bot
from companion.games.how_much_wood.building import build_river
from companion.games.how_much_wood.content import FULL_STACK, Content
from companion.games.how_much_wood.dice_only import DICE_ONLY
from companion.games.how_much_wood.drawing import draw, printables
from companion.games.how_much_wood.luck import luck
from companion.games.how_much_wood.referee import MINIGAMES
from companion.games.how_much_wood.state import River, scores, see, set_up
from companion.games.how_much_wood.turn import score_as_it_stands, turn

GAME = Game(
    id="how-much-wood",
    title="How Much Wood...",
    blurb="Haul home the wood on your beaver's list, raid the neighbours, and try to stay on the log.",
    players=(2, 4),
    minutes=(45, 75),
    age=8,
    difficulty="easy",
    dice={DOUBLE_D6: 1, TRIPLE_D6: 1},
    package=__name__,
    luck=luck,
    content=Content,
    colour="#7a5222",
    house_rules=[
        HouseRule("slippery_log", "Slippery log: to stay on, the shell must beat each inner die", recommended=True),
        HouseRule("rob_the_rich", "Scavenge only in a lodge that holds more wood than you have", recommended=True),
        HouseRule("driftwood", "Five wood are washed up from the start", recommended=True, full_game_only=True),
        HouseRule("equal_steals", "A scavenge whose shell equals the sum steals at random"),
        HouseRule("carried_scores", "Carried wood scores too"),
        HouseRule("real_coins", "Flip real coins for Log Rolling, and enter them"),
        HouseRule(
            "stack_size",
            "Length",
            FULL_STACK,
            choices={FULL_STACK: "Full: stacks of 5", 3: "Shorter: stacks of 3", 2: "Short: stacks of 2"},
            full_game_only=True,
        ),
    ],
    full=Rules(
        state=River,
        set_up=set_up,
        opening=build_river,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        agreement=Agreement("Score the game as it stands", score_as_it_stands),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
