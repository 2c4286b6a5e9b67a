"""The Secret-Society-of-Deadly-Dead-Celebrities, by Xaqery: a race for doomsday parts, under false names."""

from companion.engine import ACTION, DOUBLE_D6, Agreement, Game, HouseRule, Luck, Rules
from companion.games.secret_society.bot import bot
from companion.games.secret_society.content import Content
from companion.games.secret_society.dice_only import DICE_ONLY
from companion.games.secret_society.drawing import draw, printables
from companion.games.secret_society.referee import MINIGAMES
from companion.games.secret_society.state import Society, scores, see, set_up
from companion.games.secret_society.turn import everyone_to_the_challenge, take_places, turn

GAME = Game(
    id="secret-society",
    title="The Secret-Society-of-Deadly-Dead-Celebrities",
    blurb="Comb the islands for the parts of your doomsday device, before anyone works out who you used to be.",
    players=(2, 4),
    minutes=(25, 45),
    age=10,
    difficulty="medium",
    dice={ACTION: 1, DOUBLE_D6: 10},
    package=__name__,
    luck=lambda _: Luck(
        "a high inner die under your word, and doubles in a Showdown",
        {"word": lambda die: die.core, "showdown": lambda die: die.shell == die.core},
    ),
    content=Content,
    colour="#5a3d8a",
    house_rules=[
        HouseRule("last_chance", "Once a device is complete, the others have one more turn", recommended=True),
        HouseRule("showdown_to_start", "A Showdown decides who starts Wiki-Tiki", recommended=True),
        HouseRule(
            "challenger",
            "A lone finisher plays Wiki-Tiki against the nearest rival, with a head start",
            recommended=True,
            full_game_only=True,
        ),
        HouseRule("start_together", "Two players start at one location", recommended=True, full_game_only=True),
        HouseRule("questions_need_a_showdown", "Only a Showdown winner may be questioned", full_game_only=True),
        HouseRule("trade_by_consent", "A trade needs both players to agree", full_game_only=True),
        HouseRule("best_line_only", "In Wiki-Tiki, a die scores only its best line"),
    ],
    full=Rules(
        state=Society,
        set_up=set_up,
        opening=take_places,
        turn=turn,
        scores=scores,
        see=see,
        draw=draw,
        bot=bot,
        no_slips=["answer"],  # A wrong answer about who it is would be a lie.
        agreement=Agreement("Send everyone to the Wiki-Tiki challenge", everyone_to_the_challenge),
    ),
    dice_only=DICE_ONLY,
    minigames=MINIGAMES,
    printables=printables,
)
