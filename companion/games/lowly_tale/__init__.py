"""Quest for the Lowly Tale, by buthrukaur: sail, explore and run errands, until the dice wake something."""

from companion.engine import DOUBLE_D6, Agreement, Game, HouseRule, Luck, Rules, pips
from companion.games.lowly_tale.bot import bot
from companion.games.lowly_tale.content import MOST_QUESTS_HELD, Content
from companion.games.lowly_tale.dice_only import DICE_ONLY
from companion.games.lowly_tale.drawing import draw, printables
from companion.games.lowly_tale.referee import MINIGAMES
from companion.games.lowly_tale.state import Sea, scores, see, set_up
from companion.games.lowly_tale.turn import score_as_it_stands, turn

GAME = Game(
    id="lowly-tale",
    title="Quest for the Lowly Tale",
    blurb="Run silly errands between the islands, and hope that the dice wake no pirates, hurricanes or elder gods.",
    players=(3, 4),
    minutes=(60, 90),
    age=10,
    difficulty="medium",
    dice={DOUBLE_D6: 1},
    package=__name__,
    luck=lambda _: Luck("high when exploring", {"action": pips, "menu": pips}),
    content=Content,
    colour="#1d6f8f",
    house_rules=[
        HouseRule("cthulhu_stops", "Cthulhu stops at the edge, instead of ending the game", recommended=True),
        HouseRule("pirate_stops", "The pirate stops once he is paid in full"),
        HouseRule("chain_reactions", "Chain reactions: a monster's roll can set off another trigger"),
        HouseRule("sort_hurricane", "After a hurricane, choose which counter lands where", True, full_game_only=True),
        HouseRule(
            "no_hoarding",
            f"Hold at most {MOST_QUESTS_HELD} quests; when none is left to take, one last round",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule("longest_wait", "A tie goes to whoever has waited longest for a turn", recommended=True),
    ],
    full=Rules(
        state=Sea,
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
