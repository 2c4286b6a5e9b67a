"""For a group with its own pieces: referees battles, counts woven spells and gods, and settles the end."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from companion.engine import (
    D6,
    DOUBLE_D6,
    Agreement,
    Chip,
    ChipRow,
    Die,
    Entry,
    Fact,
    Flow,
    Mark,
    Menu,
    Next,
    Option,
    Panel,
    Part,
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
    leaders,
    listed,
    pick_one,
    pick_player,
    pick_players,
    split,
    with_chips,
    yes_or_no,
)
from companion.games.mors_atlantis.content import ELEMENTS, GODS, ISLANDS, RING, SOLDIERS, Content, Monster
from companion.games.mors_atlantis.drawing import charts
from companion.games.mors_atlantis.ending import (
    call_nemesis,
    call_woven,
    doom_is_due,
    end_by_agreement,
    nemesis_deck,
    sink,
)
from companion.games.mors_atlantis.forces import MOST_DICE, Battle, Force, Side
from companion.games.mors_atlantis.naval import naval
from companion.games.mors_atlantis.raid import die_strength, raid

MOST_MONSTERS = 12
LEAST_BONUS, MOST_BONUS = -30, 30
_COUNTING = ("its owner", "the next boat", "the second", "the third", "the fourth", "the fifth")
_FORCES = [
    ChipRow(title, [Chip(str(n), {"force": {"soldiers": n, "hero": hero}}) for n in range(7)], icon, tallies=True)
    for hero, (title, icon) in enumerate([("Soldiers, no Hero", "soldier"), ("Soldiers and Hero", "hero")])
]


@dataclass
class Chronicle:
    woven: list[int]
    turned: list[str] = field(default_factory=list)


def _open(table: Table[Content], _: Chronicle) -> None:
    table.begin_turn(None)
    table.say(
        f"Turn {table.turn_number}. Each island produces, and Heroes and monsters return.",
        "Trade, assign in secret, and reveal.",
    )


def _next_turn(table: Table[Content], chronicle: Chronicle) -> Flow[Next]:
    if doom_is_due(table):
        table.say("Doom draws near.", "Turn up a Nemesis card.")
        yield from _nemesis(table, chronicle)
    _open(table, chronicle)
    return None


def _read_dice(table: Table[Content], _: Chronicle, dice: tuple[Die, ...]) -> None:
    """Outside a battle, a throw is told what it would be worth in one."""
    plain = sum(die.shell for die in dice if die.kind == D6)
    if plain:
        table.say(f"Defence {plain + sum(die.core for die in dice if die.kind != D6)}.")
        return
    missile, melee = (sum(die_strength(use, die) for die in dice) for use in ("missile", "melee"))
    sent = [
        f"{sum(die.core for die in dice if die.shell == outer)} to {_COUNTING[outer - 1]}"
        for outer in sorted({die.shell for die in dice})
    ]
    lines = [
        Strip("Missile: the gaps", [Mark("step", die_strength("missile", die)) for die in dice], missile),
        Strip("Melee: the inner dice", [Mark("inner", die.core) for die in dice], melee),
    ]
    table.say(f"Missile {missile}; melee or defence {melee}. At sea, {listed(sent)}.", picture=Picture(lines))


def _muster(side: Side, where: str, ashore: bool, may_be_empty: bool = False) -> Flow[None]:
    """Ask what a side has, starting from what it had. The screen remembers a force for each `where`."""

    def objection(facts: dict[str, int]) -> str | None:
        has_units = facts["soldiers"] or facts["hero"] or facts.get("monsters")
        return None if has_units or may_be_empty else "A boat needs at least one unit."

    force = side.force
    had = {"soldiers": force.soldiers, "hero": int(force.hero), "attack": side.attack}
    parts = [
        Part("soldiers", "Soldiers", SOLDIERS, icon="soldier"),
        Part("hero", "Hero", 1, icon="hero"),
        Part("attack", "Attack from spells", MOST_BONUS, LEAST_BONUS, icon="attack"),
    ]
    if ashore:
        had |= {"defence": side.defence, "monsters": len(force.monsters)}
        parts.append(Part("defence", "Defence from spells", MOST_BONUS, LEAST_BONUS, icon="defense"))
        parts.append(Part("monsters", "Monsters", MOST_MONSTERS, icon="monster"))
    text = f"What does {side.name} have {where}?"
    facts = yield from with_chips(split(side.seat, "force", text, parts, objection=objection, suggested=had), _FORCES)
    force.soldiers, force.hero = facts["soldiers"], bool(facts["hero"])
    side.attack, side.defence = facts["attack"], facts.get("defence", 0)
    del force.monsters[facts.get("monsters", 0) :]
    while len(force.monsters) < facts.get("monsters", 0):
        force.monsters.append((yield from _monster(side.seat, f"{side.name}'s monster {len(force.monsters) + 1}")))


def _monster(seat: Seat, title: str) -> Flow[Monster]:
    parts = [Part(use, f"{use.capitalize()} dice", MOST_DICE, icon=use) for use in ("missile", "melee")]
    dice = yield from split(seat, "monster", f"{title}: which dice are on its card?", parts)
    return Monster(dice["missile"], dice["melee"], "monster")


def _spell_pause(sides: list[Side], ashore: bool) -> Flow[Callable[[], Flow[None]] | None]:
    def pause() -> Flow[None]:
        while True:
            options = [Option(-1, "Fight on")]
            options += [Option(n, f"A spell changes {s.name}'s force") for n, s in enumerate(sides) if s.force.units]
            if (place := (yield from pick_one(None, "spell", "Spells may be cast before this round", options))) < 0:
                return
            yield from _muster(sides[place], f"now, in place of {sides[place].force}", ashore, may_be_empty=True)

    options = [Option(True, "Pause"), Option(False, "No spells", preset=True)]
    wanted = yield from pick_one(None, "pause", "Pause for spells before each round?", options)
    return pause if wanted else None


def _naval(table: Table[Content], _: Chronicle) -> Flow[Next]:
    seats = yield from pick_players(table, "fleets", "Whose boats are at this island?", 2)
    sides = [Side(seat, table.names[seat], Force(1)) for seat in seats]
    for side in sides:
        yield from _muster(side, "at sea", ashore=False)
    winner = yield from naval(Battle(table, sides, before_round=(yield from _spell_pause(sides, ashore=False))))
    if winner is None or winner.seat is None:
        return None
    if (yield from yes_or_no(None, "land", f"Does {winner.name} raid the island?", "Raid", "No: it is their own")):
        yield from _land(table, winner.seat, winner, has_fought=True)
    return None


def _targets(table: Table[Content], _: Chronicle, seat: int) -> dict[str, dict[str, int | str]]:
    islands: dict[str, int | str] = {table.names[other]: other for other in table.clockwise(seat)[1:]}
    if len(table.seats) < len(ELEMENTS):
        islands["No owner"] = "wild"
    return {name: {"raider": seat, "target": target} for name, target in (islands | {ISLANDS[-1]: "major"}).items()}


def _raid(table: Table[Content], _: Chronicle) -> Flow[Next]:
    seat = yield from pick_player(table, "raider", "Who raids?")
    yield from _land(table, seat, Side(seat, table.names[seat], Force(1)))
    return None


def _land(table: Table[Content], seat: int, raider: Side, *, has_fought: bool = False) -> Flow[None]:
    others = table.clockwise(seat)[1:]
    options: list[Option[int | str]] = [Option(other, f"{table.names[other]}'s island") for other in others]
    if len(table.seats) < len(ELEMENTS):
        options.append(Option("wild", "An island with no owner"))
    target = yield from pick_one(None, "target", "Which island?", [*options, Option("major", ISLANDS[-1])])
    yield from _muster(raider, f"to raid with ({raider.force} survived)" if has_fought else "in the boat", ashore=True)
    if isinstance(target, int):
        defender = Side(target, table.names[target], Force())
        yield from _muster(defender, "on the island", ashore=True, may_be_empty=True)
        loot = f"any 1 element from {defender.name}, and 1 of the island's from the bank"
    else:
        guardian = yield from _monster(None, f"The guardian{f' of {ISLANDS[-1]}' if target == 'major' else ''}")
        defender = Side(others[0], "the guardian", Force(monsters=[guardian]), run_by=others)
        loot = "any 3 elements from the bank" if target == "major" else "1 of the island's element from the bank"
    sides = [raider, defender]
    pause = (yield from _spell_pause([s for s in sides if not s.run_by], ashore=True)) if defender.force.units else None
    if (yield from raid(Battle(table, sides, before_round=pause))) is raider:
        table.say(f"{raider.name} loots {loot}.")
    table.note(f"{raider.name} is left with {raider.force}, and {defender.name} with {defender.force}.")


def _woven(table: Table[Content], chronicle: Chronicle) -> Flow[Next]:
    seat = yield from pick_player(table, "weaver", "Who wove a spell?")
    is_last = chronicle.woven[seat] == RING - 1
    is_black = not is_last and (yield from yes_or_no(None, "black", "Has it a black border?"))
    chronicle.woven[seat] += 1
    call_woven(table, seat, "a spell", chronicle.woven[seat], "Turn up a Nemesis card." if is_black else None)
    if is_black:
        yield from _nemesis(table, chronicle)
    return None


def _borders(_table: Table[Content], _: Chronicle, seat: int) -> dict[str, dict[str, int]]:
    return {"Plain": {"weaver": seat, "black": False}, "Black": {"weaver": seat, "black": True}}


def _nemesis(table: Table[Content], chronicle: Chronicle) -> Flow[None]:
    unturned = Counter(nemesis_deck(len(table.seats))) - Counter(chronicle.turned)
    options = [Option(card, card, icon=card.lower() if card in GODS else None) for card in unturned]
    chronicle.turned.append((yield from pick_one(None, "nemesis", "Which Nemesis card turns up?", options)))
    if call_nemesis(table, chronicle.turned):
        uncounted = [0 for _ in table.seats]
        sink(table, chronicle.woven, uncounted if table.options["gods_win"] else (yield from _chips(table, chronicle)))


def _agree(table: Table[Content], chronicle: Chronicle) -> Flow[None]:
    end_by_agreement(table, chronicle.woven, (yield from _chips(table, chronicle)))


def _chips(table: Table[Content], chronicle: Chronicle) -> Flow[list[int]]:
    """Counted only for those who tie on spells."""
    elements, tied = [0 for _ in table.seats], leaders(chronicle.woven)
    if len(tied) > 1:
        most = table.content.chips_per_element * len(ELEMENTS)
        for seat in tied:
            text = f"A tie! How many element chips does {table.names[seat]} hold?"
            elements[seat] = yield from ask_number(seat, "elements", text, most=most)
    return elements


def _draw(_: Setting[Content], turned: tuple[int, list[str]]) -> View:
    number, cards = turned
    gods = [Fact(god, "awake" if god in cards else "asleep", god.lower()) for god in GODS]
    return View(None, [Panel("Nemesis", facts=gods), Panel("At a glance", charts())], f"Turn {number}")


MENU: Menu[Content, Chronicle] = Menu(
    text="Start a battle, or record a spell",
    rolling="Read the dice",
    on_roll=lambda table, chronicle, die: _read_dice(table, chronicle, (die,)),
    most_dice=MOST_DICE,
    other_dice=[*[DOUBLE_D6] * MOST_DICE, D6],
    on_handful=_read_dice,
    takes_turns=False,
    entries=[
        Entry("naval", "Naval battle", _naval, "naval", on_card=against("fleets")),
        Entry("raid", "Raid", _raid, "raid", on_card=_targets),
        Entry("woven", "Spell woven", _woven, "magic", on_card=_borders),
        Entry("turn", "Next turn", _next_turn, "major", ends_turn=True),
    ],
)

DICE_ONLY = Rules(
    state=Chronicle,
    set_up=lambda table: Chronicle([0 for _ in table.seats]),
    opening=_open,
    turn=MENU.turn,
    scores=lambda _, chronicle: [Score(count, [Fact("Spells woven", count)]) for count in chronicle.woven],
    see=lambda table, chronicle, _: (table.turn_number, [*chronicle.turned]),
    draw=_draw,
    seating=Seating(),
    agreement=Agreement("Stop, and score as it stands", _agree),
    one_screen=True,
    remembered=("force", "monster", "pause"),
)
