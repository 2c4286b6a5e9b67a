"""For a group with its own pieces: reads the dice, referees the contests, and scores the lodges that are entered."""

from dataclasses import dataclass, field, replace

from companion.engine import (
    DOUBLE_D6,
    TRIPLE_D6,
    Agreement,
    Chip,
    ChipRow,
    Die,
    Entry,
    Fact,
    Flow,
    Menu,
    Next,
    Option,
    Panel,
    Part,
    Rules,
    Score,
    Seat,
    Seating,
    Setting,
    Table,
    View,
    against,
    pick_player,
    put_in_order,
    split,
    with_chips,
)
from companion.games.how_much_wood.content import (
    FULL_STACK,
    ISLANDS_AT_THE_END,
    MOST_CARRIED,
    STACKS_PER_WOOD,
    WILDS,
    Content,
)
from companion.games.how_much_wood.contests import award, reading, scavenge, shell_against_core, thumps
from companion.games.how_much_wood.drawing import charts
from companion.games.how_much_wood.layout import ISLANDS
from companion.games.how_much_wood.log_rolling import ANY_WOOD, Duel, log_rolling
from companion.games.how_much_wood.scoring import Haul, call_islands, end_game

STEALS = {"random": "Steal one wood, at random.", "choose": "Steal one wood of your choice.", None: "Steal nothing."}


@dataclass
class Entered:
    values: dict[str, int] = field(default_factory=dict)
    wood: dict[str, int] = field(default_factory=dict)
    wilds: int = 0


@dataclass
class Tally:
    lodges: list[Entered]
    stocked: int = len(ISLANDS)

    @property
    def hauls(self) -> list[Haul]:
        return [Haul(lodge.values, lodge.wood, lodge.wilds) for lodge in self.lodges]

    @property
    def wilds_left(self) -> int:
        return max(0, WILDS - sum(lodge.wilds for lodge in self.lodges))


def _scavenge(table: Table[Content], _: Tally, die: Die) -> None:
    table.say(f"Scavenge: {reading(die)}.", STEALS[scavenge(table, die)], shell_against_core(die))


def _log_rolling(table: Table[Content], _: Tally) -> Flow[Next]:
    active = yield from pick_player(table, "walker", "Who stepped onto the log?")
    others = [seat for seat in table.present if seat != active]
    rival = others[0] if len(others) == 1 else (yield from pick_player(table, "rival", "Who was on it?", others))
    parts = [Part(str(seat), table.names[seat], MOST_CARRIED, icon=ANY_WOOD) for seat in (active, rival)]
    loads = yield from with_chips(split(None, "carrying", "How much wood does each carry?", parts), _loads(*parts))
    duel = Duel({int(seat): [ANY_WOOD] * load for seat, load in loads.items()}, table.options["real_coins"])
    winner, faller = yield from log_rolling(table, duel)
    then = f"Put {table.names[faller]}'s beaver in its lodge."
    if duel.aside and (salvage := duel.salvage(winner)):
        then += f" {table.names[winner]} may take {salvage} of the {len(duel.aside)} put aside. The rest washes up."
    elif duel.aside:
        then += " All that was put aside washes up."
    table.say(f"{table.names[winner]} keeps the log.", then)
    return None


def _loads(walker: Part, rival: Part) -> list[ChipRow]:
    def chip(own: int, other: int) -> Chip:
        return Chip(f"{rival.label} {other}", {"carrying": {walker.key: own, rival.key: other}})

    loads = range(MOST_CARRIED + 1)
    return [ChipRow(f"{walker.label} {own}", [chip(own, other) for other in loads], ANY_WOOD) for own in loads]


def _printed_lists(content: Content) -> list[ChipRow]:
    """A row for each wood that can head a list."""
    values = [content.values(number) for number in range(len(content.lists))]
    orders = sorted(sorted(each, key=each.__getitem__, reverse=True) for each in values)
    chips = [Chip(", ".join(order[1:]), {"list": order}, order[1:]) for order in orders]
    return [
        ChipRow(f"{wood.capitalize()}, then", [chip for chip in chips if chip.answers["list"][0] == wood], wood)
        for wood in content.woods
    ]


def _thump_off(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "challenger", "Who challenges the Great Beaver?")
    return (yield from _thump(table, tally, seat))


def _double_die(table: Table[Content], tally: Tally, dice: tuple[Die, ...]) -> Flow[Next]:
    """Only a Thump Off uses the double die, and the Great Beaver throws first."""
    return _thump(table, tally, None, dice[0])


def _thump(table: Table[Content], tally: Tally, seat: Seat, thrown: Die | None = None) -> Flow[Next]:
    great, own = yield from thumps(table, seat, thrown)
    prize = award(table, seat, great, own, table.fixed(tally.wilds_left), can_take_wood=True)
    if prize.wood:
        table.note(f"That needs wood on Great Beaver Island, and fewer than {MOST_CARRIED} carried.")
    if prize.wild:
        seat = (yield from pick_player(table, "challenger", "Who won the wild?")) if seat is None else seat
        tally.lodges[seat].wilds += 1
    return None


def _count(table: Table[Content], tally: Tally, seat: int, last_time: bool = False) -> Flow[None]:
    lodge, name, woods = tally.lodges[seat], table.names[seat], table.content.woods
    if not lodge.values:
        options = [Option(wood, wood.capitalize(), icon=wood) for wood in woods]
        ordering = put_in_order(seat, "list", f"{name}'s list, the most valuable wood first", options)
        ranked = yield from with_chips(ordering, _printed_lists(table.content))
        lodge.values = {wood: len(woods) - place for place, wood in enumerate(ranked)}
    parts = [Part(wood, wood.capitalize(), STACKS_PER_WOOD * FULL_STACK, icon=wood) for wood in lodge.values]
    parts.append(Part("wilds", "Wilds", WILDS, icon="wild"))
    so_far = dict.fromkeys(lodge.values, 0) | lodge.wood | {"wilds": lodge.wilds}
    or_carried = ", or carried" if last_time and table.options["carried_scores"] else ""
    question = f"What is in {name}'s lodge{or_carried}?"
    counts = yield from split(seat, "lodge", question, parts, suggested=so_far)
    lodge.wood, lodge.wilds = {wood: counts[wood] for wood in lodge.values}, counts["wilds"]


def _count_a_lodge(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "owner", "Whose lodge?")
    yield from _count(table, tally, seat)
    table.say(f"{table.names[seat]} has {tally.hauls[seat].score.total}.")
    return None


def _island_bare(table: Table[Content], tally: Tally) -> None:
    tally.stocked -= 1
    call_islands(table, "An island is bare.", tally.stocked)
    if tally.stocked <= ISLANDS_AT_THE_END:
        table.say("The game ends with this turn.", "Finish it, then tap End and score.")


def _island_stocked(table: Table[Content], tally: Tally) -> None:
    tally.stocked += 1
    call_islands(table, "An island has wood again.", tally.stocked)


def _final_scoring(table: Table[Content], tally: Tally) -> Flow[Next]:
    table.say("Time to count.", "Enter what each lodge holds.")
    for seat in table.seats:
        yield from _count(table, tally, seat, last_time=True)
    end_game(table, tally.hauls, "islands bare" if tally.stocked <= ISLANDS_AT_THE_END else "agreement")


def _scores(_: Table[Content], tally: Tally) -> list[Score]:
    return [haul.score for haul in tally.hauls]


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> Tally:
    return Tally([replace(lodge) for lodge in tally.lodges], tally.stocked)


def _draw(setting: Setting[Content], tally: Tally) -> View:
    cards = charts(equal_steals=setting.options["equal_steals"], rob_the_rich=setting.options["rob_the_rich"])
    stocks = [Fact("Islands with wood", tally.stocked, "stack"), Fact("Wilds to win", tally.wilds_left, "wild")]
    return View(None, [Panel("The river", cards, stocks)], f"Ends when only {ISLANDS_AT_THE_END} islands have wood")


MENU: Menu[Content, Tally] = Menu(
    text="Roll the triple die to scavenge, or the double die for the Great Beaver",
    rolling="Scavenge",
    kind=TRIPLE_D6,
    on_roll=_scavenge,
    other_dice=[DOUBLE_D6],
    on_handful=_double_die,
    entries=[
        Entry("log-rolling", "Log Rolling", _log_rolling, "log-rolling", on_card=against("walker", "rival")),
        Entry(
            "thump-off", "Thump Off", _thump_off, "thump-off", on_card=lambda _t, _s, seat: {"": {"challenger": seat}}
        ),
        Entry("lodge", "Count a lodge", _count_a_lodge, "lodge", fits=False),
        Entry("bare", "An island is bare", _island_bare, "island", lambda _, tally: tally.stocked > 0),
        Entry(
            "stocked",
            "Wood on a bare island",
            _island_stocked,
            "stack",
            lambda _, t: t.stocked < len(ISLANDS),
            fits=False,
        ),
        Entry(
            "end", "End and score", _final_scoring, "score", fits=lambda _, tally: tally.stocked <= ISLANDS_AT_THE_END
        ),
    ],
)

STAND_IN_MENU = replace(MENU, text="Roll to scavenge. For anything else, tap first")
"""Where the double die serves as the triple one too, a throw cannot tell which is meant."""

DICE_ONLY: Rules[Content, Tally, Tally] = Rules(
    state=Tally,
    set_up=lambda table: Tally([Entered() for _ in table.seats]),
    turn=lambda table, tally: (STAND_IN_MENU if TRIPLE_D6 in table.stand_ins else MENU).turn(table, tally),
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(join=lambda _, tally: tally.lodges.append(Entered())),
    agreement=Agreement("Stop, and score as it stands", _final_scoring),
    one_screen=True,
    remembered=("carrying",),
)
