"""Island Scavenge Hunt Game, by Nandalf: all move at once, and race or shout for what is left of Bill's ship."""

from companion.engine import DOUBLE_D6, Agreement, Game, HouseRule, Luck, Rules, pips
from companion.games.scavenge_hunt.bot import bot
from companion.games.scavenge_hunt.content import Content
from companion.games.scavenge_hunt.dice_only import DICE_ONLY
from companion.games.scavenge_hunt.drawing import draw, printables
from companion.games.scavenge_hunt.minigames import leaves_tea
from companion.games.scavenge_hunt.referee import MINIGAMES
from companion.games.scavenge_hunt.state import Hunt, scores, see, set_up
from companion.games.scavenge_hunt.turn import opening, score_as_it_stands, turn

GAME = Game(
    id="scavenge-hunt",
    title="Island Scavenge Hunt Game",
    blurb="Comb sixteen islands for what is left of Bill's ship. When pirates meet, they race or shout for it.",
    players=(2, 6),
    minutes=(20, 40),
    age=8,
    difficulty="easy",
    dice={DOUBLE_D6: 1},
    package=__name__,
    luck=lambda _: Luck("high in a race, and no 1 at tea", {"run": pips, "tea": lambda die: not leaves_tea(die)}),
    content=Content,
    colour="#b5651d",
    house_rules=[
        HouseRule("face_up", "All items are face up", full_game_only=True),
        HouseRule("timer", "60 seconds to write your words"),
        HouseRule("two_low_dice_are_safe", "Two low dice do not spoil the Cannon"),
        HouseRule("no_tide", "No tide: the sea never takes an item"),
        HouseRule(
            "fair_start",
            "Fair start: lists share no item, and all start on squares that can meet",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule(
            "plunder",
            "Plunder: pirates who meet with nothing to find fight for each other's items",
            recommended=True,
            full_game_only=True,
        ),
    ],
    full=Rules(
        state=Hunt,
        set_up=set_up,
        opening=opening,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        agreement=Agreement("Stop, and count what is found", score_as_it_stands),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
