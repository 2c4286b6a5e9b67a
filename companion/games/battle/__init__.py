"""Battle: the dice of a war game, compared and counted down."""

from companion.engine import Agreement, Call, Game, HouseRule, Luck, Rules, Score, pips
from companion.games.battle import drawing, turn
from companion.games.battle.bot import bot
from companion.games.battle.state import Content, War

GAME = Game(
    id="battle",
    title="Battle",
    blurb="For war games: three dice against two. It counts both armies down, and gives the odds of going on.",
    players=(2, 8),
    minutes=(0, 0),
    age=8,
    difficulty="easy",
    dice={"d6": 5},
    package=__name__,
    luck=lambda _: Luck("high", {"attack": pips, "defend": pips}),
    content=Content,
    house_rules=(
        HouseRule("one_stays", "The attacker's count includes one army that must stay behind"),
        HouseRule("defence_dice", "The defender throws up to", 2, choices={2: "two dice", 3: "three dice"}),
        HouseRule("ties", "Ties go to", "defender", choices={"defender": "the defender", "attacker": "the attacker"}),
        HouseRule("fortified", "Fortified: the defender's highest die counts one more"),
        HouseRule("show_odds", "Show the odds", True),
    ),
    full=Rules(
        state=War,
        set_up=lambda _: War(),
        turn=turn.turn,
        scores=lambda table, war: [Score(war.wins(seat)) for seat in table.seats],
        see=lambda _table, war, _seat: war,
        draw=drawing.draw,
        sheet=drawing.sheet,
        bot=bot,
        agreement=Agreement("End the game, with the battles as they stand", turn.finish),
        seating=turn.SEATING,
    ),
    dice_only=None,
    calls={
        "taken": Call("Taken", "#b3362d", "fanfare"),
        "held": Call("Beaten off", "#2f5d9e", "clash"),
        "retreat": Call("Retreat", "#55606b", "drum"),
    },
    colour="#41513a",
)
