"""For a group with its own board: calls each slam, and referees the Showdown and the Wiki-Tiki challenge."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.engine import (
    ACTION,
    DOUBLE_D6,
    Agreement,
    Die,
    Entry,
    Fact,
    Flow,
    Menu,
    Next,
    Panel,
    Picture,
    Rules,
    Score,
    Seat,
    Seating,
    Setting,
    Strip,
    Table,
    View,
    against,
    counted,
    listed,
    pick_player,
    pick_players,
    roll,
    whole_dice,
    yes_or_no,
)
from companion.games.secret_society.content import Content
from companion.games.secret_society.drawing import word_cards
from companion.games.secret_society.showdown import SHOWDOWN_DICE, doubles_among, showdown
from companion.games.secret_society.slam import actions_strip, clashes, in_acting_order, settle, slam, word_of
from companion.games.secret_society.state import challenge_scores
from companion.games.secret_society.tower import Tower
from companion.games.secret_society.wiki_tiki import call_devices, finale


@dataclass
class Tally:
    qualified: list[int] = field(default_factory=list)
    tower: Tower | None = None


def _turn(table: Table[Content], tally: Tally) -> Flow[None]:
    """A table with action dice just slams them, all at once or one by one. Double dice are read out."""
    if ACTION in table.stand_ins:
        return MENU.turn(table, tally)
    slamming = replace(
        MENU,
        text="Slam the action dice. For anything else, tap first",
        rolling="Slam",
        kind=ACTION,
        most_dice=len(table.present),
        other_dice=[DOUBLE_D6] * SHOWDOWN_DICE,
        on_roll=lambda table, tally, die: _heard(table, tally, (die,)),
        on_handful=_heard,
    )
    return slamming.turn(table, tally)


def _heard(table: Table[Content], tally: Tally, dice: tuple[Die, ...]) -> Flow[Next]:
    if dice[0].kind == DOUBLE_D6:
        _double_dice(table, tally, dice)
    else:
        missing = [ACTION] * (len(table.present) - len(dice))
        _call_slam(table, [*dice, *(yield from roll(table, None, "slam", "Slam the other action dice", missing))])
    return None


def _call_slam(table: Table[Content], dice: Sequence[Die]) -> None:
    """The companion knows neither whose die is whose nor where the pawns are, so it says what may clash."""
    order = [dice[n] for n in in_acting_order(dict(enumerate(dice)), range(len(dice)))]
    table.say(
        f"Slam! In order: {listed([f'{word_of(die)} {die.core}' for die in order])}.",
        picture=Picture([actions_strip("In order", order)]),
    )
    for clash in clashes(dict(enumerate(order)), [None] * len(order)):
        inners = [order[n].core for n in clash.seats]
        then = f"At one location, only the {'higher' if len(inners) == 2 else 'highest'} inner die acts."
        if len(set(inners)) < len(inners):
            then += " If that is a tie, tap Showdown."
        table.say(f"{len(inners)} chose {word_of(order[clash.seats[0]])}.", then)


def _double_dice(table: Table[Content], _: Tally, dice: tuple[Die, ...]) -> None:
    count = len(doubles_among(dice))
    if len(dice) == 1:
        table.say(f"The inner die is {dice[0].core}{', and it is a double' if count else ''}.")
    else:
        doubles = whole_dice(die for die in dice if die.shell == die.core)
        table.say(
            f"{counted(count, 'double')} in {len(dice)} dice.",
            picture=Picture([Strip("Doubles", doubles, count)]) if count else None,
        )


def _slam_by_name(table: Table[Content], _: Tally) -> Flow[Next]:
    table.begin_turn(None)
    dice = yield from slam(table)
    locations = list(table.seats)
    for place, seat in enumerate(table.present):
        for other in table.present[:place]:
            if dice[other].outer == dice[seat].outer and locations[other] == other:
                question = f"Are {table.named((other, seat))} at the same location?"
                if (yield from yes_or_no(None, "together", question)):
                    locations[seat] = other
                    break
    yield from settle(table, dice, locations)
    return None


def _showdown(table: Table[Content], _: Tally) -> Flow[Next]:
    yield from showdown(table, (yield from pick_players(table, "players", "Who is in the Showdown?", 2)))
    return None


def _devices(table: Table[Content], tally: Tally) -> Flow[Next]:
    was_last_turn = bool(tally.qualified)
    others = [seat for seat in table.present if seat not in tally.qualified]
    text = "Who else has finished a device, if anyone?" if was_last_turn else "Who has every part on their list?"
    newcomers = yield from pick_players(table, "players", text, 0 if was_last_turn else 1, others)
    tally.qualified = sorted(tally.qualified + newcomers)
    if call_devices(table, newcomers, tally.qualified, was_last_turn):
        yield from _finale(table, tally, tally.qualified)
    return None


def _latecomers(table: Table[Content], tally: Tally) -> dict[str, dict[str, list[int]]]:
    others = {f"{table.names[s]} finished too": {"players": [s]} for s in table.present if s not in tally.qualified}
    return {"Nobody else finished": {"players": []}, **others}


def _leave(table: Table[Content], tally: Tally, seat: int) -> None:
    """The challenge cannot wait for an empty seat."""
    tally.qualified = [other for other in tally.qualified if other != seat]
    if table.active == seat:
        table.begin_turn(None)


def _own_tower(table: Table[Content], tally: Tally) -> Flow[Next]:
    """The players have stacked real dice and judged the lines themselves, so no die needs a tap."""
    winner = yield from pick_player(table, "winner", "Who won the Wiki-Tiki challenge?")
    tally.qualified = sorted({*tally.qualified, winner})
    table.count("wiki-tiki")
    table.finish([winner], "Wiki-Tiki at the table")


def _challenge(table: Table[Content], tally: Tally) -> Flow[Next]:
    yield from _finale(table, tally, (yield from pick_players(table, "players", "Who takes the challenge?", 2)))
    return None


def _finale(table: Table[Content], tally: Tally, seats: Sequence[int]) -> Flow[None]:
    tally.tower = Tower(dict.fromkeys(seats, 0))
    return finale(table, tally.tower)


def _scores(table: Table[Content], tally: Tally) -> list[Score]:
    if table.result and not tally.tower:
        return [Score(int(s in tally.qualified), [Fact("Devices", int(s in tally.qualified))]) for s in table.seats]
    return challenge_scores(tally.tower, [seat in tally.qualified for seat in table.seats])


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> list[int]:
    return [*tally.qualified]


def _draw(_: Setting[Content], qualified: list[int]) -> View:
    headline = "The last turn to finish a device" if qualified else "First collect the parts on your card"
    return View(None, [Panel("The actions, in order", word_cards())], headline)


MENU: Menu[Content, Tally] = Menu(
    text="Tap Slam to start a turn",
    rolling="Read a double die",
    on_roll=lambda table, tally, die: _double_dice(table, tally, (die,)),
    most_dice=SHOWDOWN_DICE,
    on_handful=_double_dice,
    takes_turns=False,
    entries=[
        Entry("slam", "Slam, player by player", _slam_by_name, "clash"),
        Entry("showdown", "Showdown", _showdown, "showdown", on_card=against("players")),
        Entry(
            "device",
            "Device complete",
            _devices,
            "button",
            lambda _, tally: not tally.qualified,
            on_card=lambda _t, _s, seat: {"": {"players": [seat]}},
        ),
        Entry(
            "last turn",
            "The last turn is over",
            _devices,
            "timer",
            lambda _, tally: bool(tally.qualified),
            chips=_latecomers,
        ),
        Entry("wiki-tiki", "Wiki-Tiki, for the game", _challenge, "wiki-tiki", fits=False),
        Entry(
            "won",
            "Won on our own tower",
            _own_tower,
            "wiki-tiki",
            on_card=lambda _t, tally, seat: {"": {"winner": seat}} if tally.qualified else {},
        ),
    ],
)

DICE_ONLY: Rules[Content, Tally, list[int]] = Rules(
    state=Tally,
    set_up=lambda _: Tally(),
    turn=_turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(join=lambda _table, _tally: None, leave=_leave),
    agreement=Agreement(
        "Send everyone to the Wiki-Tiki challenge", lambda table, tally: _finale(table, tally, table.present)
    ),
)
