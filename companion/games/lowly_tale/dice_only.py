"""For a group with its own board: calls the dice and the triggers, and keeps the score from the quests entered."""

from dataclasses import dataclass

from companion.engine import (
    Agreement,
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
    ask_number,
    counted,
    listed,
    pick_one,
    pick_player,
    roll_one,
    split,
)
from companion.games.lowly_tale.content import ACTION_POINTS, QUESTS_TO_END, Content
from companion.games.lowly_tale.ending import call_quest, end_game
from companion.games.lowly_tale.minigames import (
    CALLS,
    MOST_PER_ISLAND,
    TOLL,
    TRIGGERS,
    course_picture,
    deal,
    heading,
    look_and_keep,
    search_picture,
)
from companion.games.lowly_tale.state import score

MOST_POINTS = 99


@dataclass
class Tally:
    scored: list[list[int]]
    """The points of each player's scored quests."""
    unfinished: list[list[int]]
    """The items on each quest that a player still holds, entered at the end."""
    explorations: int = 0
    explored_in_turn: int = 0


def _set_up(table: Table[Content]) -> Tally:
    return Tally([[] for _ in table.seats], [[] for _ in table.seats])


def _join(table: Table[Content], tally: Tally) -> None:
    tally.scored.append([])
    tally.unfinished.append([])


def _scores(_: Table[Content], tally: Tally) -> list[Score]:
    return [score(scored, unfinished) for scored, unfinished in zip(tally.scored, tally.unfinished, strict=True)]


def _explore(table: Table[Content], tally: Tally, die: Die) -> Flow[Next]:
    if tally.explored_in_turn != table.turn_number:
        tally.explored_in_turn, tally.explorations = table.turn_number, 0
    tally.explorations += 1
    if tally.explorations >= ACTION_POINTS:
        table.active = None  # The turn is spent, whether or not anyone taps: the next roller is unknown.
    table.count("explore")
    look, keep = look_and_keep(die, die.shell)
    table.say(f"Look at {look}, keep up to {keep}.", picture=search_picture(look, keep))
    return (yield from _trigger(table, tally, die))


def _trigger(table: Table[Content], tally: Tally, die: Die) -> Flow[Next]:
    if die.faces not in TRIGGERS:
        return None
    return (yield from PERILS[TRIGGERS[die.faces]](table, tally))


def _chains(table: Table[Content], die: Die) -> bool:
    return table.options["chain_reactions"] and die.faces in TRIGGERS


def _pirates(table: Table[Content], tally: Tally) -> Flow[Next]:
    stops = " He stops once he is paid in full." if table.options["pirate_stops"] else ""
    follow_ups = [Option("blocked", "Blocked at once: roll again"), Option("sailed", "He has sailed")]
    text = "Move the pirate, as far as the edge. If he cannot take the first step, tap Blocked"
    with table.minigame("pirates", CALLS["pirates"], "Finish exploring, then roll for the pirate."):
        heard: str | Die = "blocked"
        while True:
            if heard == "blocked":
                die = yield from roll_one(table, table.active, "pirate", "Roll for the pirate")
            elif isinstance(heard, Die) and heard.faces in TRIGGERS and (yield from _was_a_reroll(table, heard)):
                die = heard
            else:
                break
            table.say(
                f"The pirate sails {heading(die)}.",
                f"Each ship that he touches pays ${TOLL}.{stops}",
                course_picture(die, "pirates"),
            )
            heard = yield from _follow_up(table, tally, die, text, follow_ups)
    return (yield from _trigger(table, tally, die)) if _chains(table, die) else None if heard == "sailed" else heard


def _follow_up(
    table: Table[Content], tally: Tally, die: Die, text: str, follow_ups: list[Option[str]]
) -> Flow[str | Die]:
    """Play may simply go on, unless the monster's roll is about to set off a chain reaction."""
    if _chains(table, die):
        return pick_one(table.active, "chain", text, follow_ups)
    return MENU.ask(table, tally, text, follow_ups)


def _was_a_reroll(table: Table[Content], die: Die) -> Flow[bool]:
    """Someone may have rolled again for a blocked pirate without tapping, and a re-roll must set nothing off."""
    table.say(f"{die.shell} and {die.core}. Exploring, or the pirate's re-roll?", "Tap to say which.")
    options = [Option(False, "Exploring"), Option(True, "The pirate's re-roll")]
    return pick_one(None, "re-roll", f"What was the {die} for?", options)


def _hurricane(table: Table[Content], tally: Tally) -> Flow[Next]:
    then = (
        "Finish exploring. Sweep up the islands and the side pile, and deal the counters out, roller first. "
        f"Each puts theirs back, at most {MOST_PER_ISLAND} on an island."
    )
    follow_ups = [Option("calm", "All counters are back"), Option("deal", "Work out the shares")]
    with table.minigame("hurricane", CALLS["hurricane"], then):
        while (
            heard := (yield from MENU.ask(table, tally, "Deal out the counters, and put them back", follow_ups))
        ) == "deal":
            yield from _work_out_shares(table)
    return None if heard == "calm" else heard


def _work_out_shares(table: Table[Content]) -> Flow[None]:
    roller = table.active if table.active is not None else (yield from pick_player(table, "roller", "Who rolled?"))
    counters = yield from ask_number(
        None, "counters", "How many counters were swept up?", most=len(table.content.counters)
    )
    shares = zip(table.clockwise(roller), deal(counters, len(table.present)), strict=True)
    table.say(f"The shares: {listed([f'{table.names[seat]} {share}' for seat, share in shares])}.")


def _rlyeh(table: Table[Content], tally: Tally) -> Flow[Next]:
    placer = "The roller's right-hand neighbour" if table.active is None else table.names[table.right_of(table.active)]
    follow_ups = [Option("sank", "He stayed on the board")]
    if not table.options["cthulhu_stops"]:
        follow_ups.append(Option("left", "He left the board"))
    then = f"Finish exploring. {placer} puts Cthulhu on a hex that touches no ship. Then roll for him."
    with table.minigame("rlyeh", CALLS["rlyeh"], then):
        die = yield from roll_one(table, table.active, "cthulhu", "Place Cthulhu, then roll for him")
        edge = "He stops at the edge." if table.options["cthulhu_stops"] else "If he leaves the board, the world ends."
        table.say(
            f"Cthulhu wades {heading(die)}.",
            f"The first ship that he meets pays {TOLL} stars. {edge}",
            course_picture(die, "rlyeh"),
        )
        heard = yield from _follow_up(table, tally, die, "Move Cthulhu, then take him off the board", follow_ups)
    if heard == "left":
        table.say("Cthulhu leaves the board, and the world ends!")
        yield from _final_scoring(table, tally, "Cthulhu")
    if _chains(table, die):
        return (yield from _trigger(table, tally, die))
    return None if heard == "sank" else heard


def _quest_scored(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "scorer", "Who scored a quest?")
    sizes = sorted({(quest.points, len(quest.items)) for quest in table.content.quests})
    options = [Option(points, f"{items} items, {points} points") for points, items in sizes]
    points = yield from pick_one(None, "quest", "Which kind of quest?", [*options, Option(0, "Another card")])
    points = points or (yield from ask_number(None, "points", "The points on that card", least=1, most=MOST_POINTS))
    tally.scored[seat].append(points)
    if call_quest(table, seat, points, len(tally.scored[seat]), _scores(table, tally)):
        yield from _final_scoring(table, tally, "last quest")
    return None


def _quests(table: Table[Content], _: Tally, seat: int) -> dict[str, dict[str, int]]:
    worths = sorted({quest.points for quest in table.content.quests})
    return {f"+{points}": {"scorer": seat, "quest": points} for points in worths}


def _final_scoring(table: Table[Content], tally: Tally, cause: str = "agreement") -> Flow[Next]:
    table.say("The game is over.", "Enter the quests that each player still holds.")
    sizes = [len(quest.items) for quest in table.content.quests]
    parts = [Part(str(size), f"Quests of {size} items", sizes.count(size)) for size in sorted(set(sizes))]
    for seat in table.seats:
        held = yield from split(seat, "unfinished", f"Which quests does {table.names[seat]} still hold?", parts)
        tally.unfinished[seat] = [int(size) for size, count in held.items() for _ in range(count)]
    end_game(table, _scores(table, tally), cause)


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> list[int]:
    return [len(scored) for scored in tally.scored]


def _draw(setting: Setting[Content], quests: list[int]) -> View:
    goal = QUESTS_TO_END[len(setting.names)]
    triggers = [Fact(CALLS[trigger], f"{outer}/{inner}", trigger) for (outer, inner), trigger in TRIGGERS.items()]
    panels = [Panel("", facts=[Fact("Quests", f"{n} of {goal}", "quest")], seat=s) for s, n in enumerate(quests)]
    return View(None, [Panel("Watch for", facts=triggers), *panels], f"First to {counted(goal, 'quest')} ends the game")


PERILS = {"pirates": _pirates, "hurricane": _hurricane, "rlyeh": _rlyeh}

MENU: Menu[Content, Tally] = Menu(
    text="Roll to explore",
    rolling="Explore",
    on_roll=_explore,
    entries=[
        Entry("quest", "Quest scored", _quest_scored, "quest", on_card=_quests),
        Entry("pirates", "Pirates", _pirates, "pirates", fits=False),
        Entry("hurricane", "Hurricane", _hurricane, "hurricane", fits=False),
        Entry("rlyeh", "R'lyeh", _rlyeh, "rlyeh", fits=False),
        Entry("end", "End and score", _final_scoring, "score", fits=False),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=_set_up,
    turn=MENU.turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(join=_join),
    agreement=Agreement("Stop, and score as it stands", _final_scoring),
    one_screen=True,
)
