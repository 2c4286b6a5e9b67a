"""For a group with its own tiles and cards: reads the dice, runs the contests, and counts the turns to the tide."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from companion.engine import (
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
    ask_number,
    both_faces,
    pick_one,
    pick_player,
    pick_players,
    with_chips,
)
from companion.games.scavenge_hunt import minigames
from companion.games.scavenge_hunt.content import LIST_SIZES, TIDE_AFTER, Content
from companion.games.scavenge_hunt.drawing import ROLLS, tide_warning
from companion.games.scavenge_hunt.shouting import blanks, shouting, words_wanted

NOBODY = -1
LONGEST_TRACK = 60


@dataclass
class Tally:
    contests_won: list[int]
    spoiled: list[int] = field(default_factory=list)
    """The seats that can no longer fire the Cannon."""
    finishers: list[int] = field(default_factory=list)
    still_turns: int = 0


def _set_up(table: Table[Content]) -> Tally:
    return Tally([0] * len(table.names))


def _scores(table: Table[Content], tally: Tally) -> list[Score]:
    size = LIST_SIZES[len(table.names)]
    return [
        Score(size if seat in tally.finishers else None, [Fact("Contests won, for no points", won)])
        for seat, won in enumerate(tally.contests_won)
    ]


def _read(table: Table[Content], _: Tally, die: Die) -> None:
    """Nothing says which of the four rolls this is, so it is read as each."""
    hit, spoiled = minigames.shot(die, table.options["two_low_dice_are_safe"])
    table.say(
        f"Run {sum(die.faces)}, or shout {words_wanted(die)}. "
        f"At tea, {'go back' if minigames.leaves_tea(die) else 'stay'}. "
        f"The Cannon {'hits' if hit else 'misses'}{' and is spoiled' if spoiled else ''}.",
        picture=Picture([Strip("Run", both_faces(die, "+"), sum(die.faces)), blanks(die)]),
    )


def _holder(table: Table[Content], item: str, seats: Sequence[int]) -> Flow[int | None]:
    options = [Option(NOBODY, "None of them"), *(Option(seat, table.names[seat]) for seat in seats)]
    seat = yield from pick_one(None, item, f"Who has the {table.content.items[item].name}?", options)
    return None if seat == NOBODY else seat


def _race(table: Table[Content], tally: Tally) -> Flow[Next]:
    seats = yield from pick_players(table, "runners", "Who races?", 2)
    tracks = sorted((tile.track, tile.name) for tile in table.content.tiles if tile.track)
    options = [*(Option(length, f"{length}: {name}") for length, name in tracks), Option(0, "Another length")]
    wearers = {"No Sneakers": NOBODY} | {f"{table.names[seat]} has the Sneakers": seat for seat in seats}
    rows = [
        ChipRow(title, [Chip(str(length), {"track": length, "sneakers": wearer}) for length in dict(tracks)])
        for title, wearer in wearers.items()
    ]
    length = yield from with_chips(pick_one(None, "track", "How long is the track?", options), rows)
    length = length or (yield from ask_number(None, "length", "Circles to the finish", least=1, most=LONGEST_TRACK))
    winner, _ = yield from minigames.race(table, seats, length, (yield from _holder(table, "sneakers", seats)))
    _award(table, tally, winner)
    return None


def _shouting(table: Table[Content], tally: Tally) -> Flow[Next]:
    seats = yield from pick_players(table, "shouters", "Who shouts?", 2)
    winner, _ = yield from shouting(table, seats, (yield from _holder(table, "megaphone", seats)))
    _award(table, tally, winner)
    return None


def _shouters(table: Table[Content], _: Tally, seat: int) -> dict[tuple[str, str], dict[str, object]]:
    return {
        (title, table.names[other]): {"shouters": [seat, other], "megaphone": holder}
        for title, holder in (("Shout, no Megaphone", NOBODY), ("Shout, my Megaphone", seat))
        for other in table.clockwise(seat)[1:]
    }


def _award(table: Table[Content], tally: Tally, winner: int) -> None:
    tally.contests_won[winner] += 1
    table.say(f"{table.names[winner]} may take the item.")


def _tea(table: Table[Content], _: Tally) -> Flow[Next]:
    yield from minigames.pink_steve(table, (yield from pick_players(table, "visitors", "Who visits Pink Steve?", 1)))
    return None


def _cannon(table: Table[Content], tally: Tally) -> Flow[Next]:
    gunner = yield from pick_player(table, "gunner", "Who fires?", [s for s in table.present if s not in tally.spoiled])
    _, spoiled = yield from minigames.cannon(table, gunner)
    if spoiled:
        tally.spoiled.append(gunner)
    return None


def _gunner(_: Table[Content], tally: Tally, seat: int) -> dict[str, dict[str, int]]:
    return {} if seat in tally.spoiled else {"": {"gunner": seat}}


def _end_turn(table: Table[Content], tally: Tally, *, item_moved: bool) -> None:
    table.begin_turn(None)
    tally.still_turns = 0 if item_moved else tally.still_turns + 1
    if tally.still_turns < TIDE_AFTER:
        table.say("A new turn.", "Set your compasses.")
        return
    tally.still_turns = 0
    table.say("The tide comes in!", "Put each item that is not on its holder's list on a random empty tile.")


def _list_complete(table: Table[Content], tally: Tally) -> Flow[Next]:
    seats = tally.finishers = yield from pick_players(table, "finishers", "Who holds every item on their list?", 1)
    table.finish((yield from _final_shout(table, seats)), "list complete" if len(seats) == 1 else "final shout")


def _agree(table: Table[Content], _: Tally) -> Flow[None]:
    seats = yield from pick_players(table, "leaders", "Who holds most items on their list? Tap all who are level", 1)
    table.finish((yield from _final_shout(table, seats)), "agreement")


def _final_shout(table: Table[Content], seats: list[int]) -> Flow[list[int]]:
    if len(seats) == 1:
        return seats
    winner, _ = yield from shouting(table, seats, (yield from _holder(table, "megaphone", seats)), "The final shout")
    return [winner]


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> tuple[list[int], int]:
    return [*tally.spoiled], tally.still_turns


def _draw(setting: Setting[Content], sight: tuple[list[int], int]) -> View:
    spoiled, still_turns = sight
    panels = [Panel("", facts=[Fact("Cannon", "spoiled", "cannon")], seat=seat) for seat in spoiled]
    headline = tide_warning(setting, still_turns) or f"{LIST_SIZES[len(setting.names)]} list cards each"
    return View(None, [Panel("What a roll means", facts=ROLLS), *panels], headline)


def _has_tide(table: Table[Content], _: Tally) -> bool:
    return not table.options["no_tide"]


MENU: Menu[Content, Tally] = Menu(
    text="Tap a contest to have it refereed, or just roll",
    rolling="Read the die",
    on_roll=_read,
    takes_turns=False,
    entries=[
        Entry("race", "Race", _race, "race", on_card=against("runners")),
        Entry("shouting", "Shouting", _shouting, "shouting", on_card=_shouters),
        Entry(
            "pink-steve",
            "Tea with Pink Steve",
            _tea,
            "pink-steve",
            on_card=lambda _t, _s, seat: {"": {"visitors": [seat]}},
        ),
        Entry(
            "cannon",
            "Cannon",
            _cannon,
            "cannon",
            lambda table, tally: not set(table.present) <= set(tally.spoiled),
            on_card=_gunner,
        ),
        Entry(
            "moved",
            "Turn over: an item moved",
            partial(_end_turn, item_moved=True),
            "compass",
            _has_tide,
            fits=lambda _, tally: tally.still_turns > 0,
        ),
        Entry("still", "Turn over: no item moved", partial(_end_turn, item_moved=False), "compass", _has_tide),
        Entry(
            "complete",
            "A list is complete",
            _list_complete,
            "chest",
            on_card=lambda _t, _s, seat: {"": {"finishers": [seat]}},
        ),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=_set_up,
    turn=MENU.turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(),
    agreement=Agreement("Stop, and count what is found", _agree),
)
