"""Mors Atlantis, by Kreitler: raid for elements and ring your island with spells, before the gods sink it."""

from functools import partial

from companion.engine import D6, DOUBLE_D6, Agreement, Game, HouseRule, Luck, Rules
from companion.games.mors_atlantis.bot import bot
from companion.games.mors_atlantis.content import DOOM_TURN, Content
from companion.games.mors_atlantis.dice_only import DICE_ONLY
from companion.games.mors_atlantis.drawing import draw, printables
from companion.games.mors_atlantis.raid import die_strength
from companion.games.mors_atlantis.referee import MINIGAMES
from companion.games.mors_atlantis.state import Atlantis, scores, see, set_up
from companion.games.mors_atlantis.turn import score_as_it_stands, turn

GAME = Game(
    id="mors-atlantis",
    title="Mors Atlantis",
    blurb="Worship, train and raid for the four elements, and ring your island with spells before the gods sink it.",
    players=(2, 4),
    minutes=(75, 150),
    age=14,
    difficulty="hard",
    dice={DOUBLE_D6: 6, D6: 1},
    package=__name__,
    luck=lambda _: Luck(
        "dice that hit hard", {use: partial(die_strength, use) for use in ("missile", "melee", "volley")}
    ),
    content=Content,
    colour="#4b3585",
    house_rules=[
        HouseRule("choose_losses", "The owner chooses which units fall"),
        HouseRule("no_pool_limit", "A raid's pool has no limit, only 6 dice in any one roll"),
        HouseRule(
            "stalemate",
            "A raider is driven off after",
            5,
            choices={rounds: f"{rounds} rounds without a loss" for rounds in (2, 3, 5, 10)},
        ),
        HouseRule("gods_win", "When the three gods wake, everyone loses"),
        HouseRule("doom", f"From turn {DOOM_TURN}, a Nemesis card is turned each turn", True),
    ],
    full=Rules(
        state=Atlantis,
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
