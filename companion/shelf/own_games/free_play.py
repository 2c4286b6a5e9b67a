"""Free play: an own game's turns and score sheet, with no triggers, where each throw is added up and read."""

from dataclasses import dataclass, field, replace
from typing import Any, get_args

from companion.engine import DOUBLE_D10, Card, Die, Flow, HouseRule, Option, Panel, Refused, Setting, Text, View, pips
from companion.engine.rolling import one_throw, pick_or
from companion.shelf.own_games import rules
from companion.shelf.own_games.conditions import showing
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.notation import EXAMPLES, PERCENTILE_DICE, Reading, Way, dice_named, parse_notation
from companion.shelf.own_games.rules import OwnTable
from drivers.dice import PLAIN_KINDS, percentile_of

_WAYS: dict[Way, str] = dict(
    zip(get_args(Way), ("Sum", "Highest", "Lowest", "Hits", "Percentile", "Against the last"), strict=True)
)
_USUAL_THROWS = ("d6", "2d6", "3d6", "4d6", "5d6", "6d6", "d20", "d100", "d%+d10")

HOUSE_RULES = (
    HouseRule(
        "turns",
        "The turn passes",
        "one roll",
        choices={"one roll": "after each throw", "until passed": "when someone taps Pass", "none": "never: no turns"},
    ),
    HouseRule("dice", "A throw is", "any", choices={"any": "whatever lands together"} | {d: d for d in _USUAL_THROWS}),
    HouseRule("add_rolls", "Add each throw to the score of whoever threw it"),
    HouseRule("winner", "The winner has", "highest", choices={"highest": "most points", "lowest": "fewest points"}),
)


@dataclass(frozen=True)
class Thrown:
    seat: int | None
    faces: list[int]
    kinds: tuple[str, ...]
    is_percentile: bool = False
    """Dice that make one number from 1 to 100, which is then the only face."""


@dataclass
class FreeSheet(rules.Sheet):
    reading: Reading = field(default_factory=Reading)
    latest: list[Thrown] = field(default_factory=list)
    """The last two throws."""


@dataclass(slots=True)
class _Notation(Text):
    def accept(self, answer: Any) -> Any:
        parse_notation(line := Text.accept(self, answer))
        return line


def _set_up(table: OwnTable) -> FreeSheet:
    return FreeSheet(**vars(rules.set_up(table)), reading=parse_notation(table.options["dice"]))


def _turn(table: OwnTable, sheet: FreeSheet) -> Flow[None]:
    unclaimed: int | None = None
    while True:
        text = "Roll again" if sheet.has_rolled else "Roll"
        claims = [
            Option(f"claim:{seat}", f"{unclaimed} for {table.names[seat]}", follow_up=True)
            for seat in (() if unclaimed is None else table.present)
        ]
        readings = [Option(value, label, value) for value, label in _readings(sheet).items()]
        options = [*claims, *rules.menu(table, sheet), *readings]
        heard = yield from pick_or(table.active, "menu", text, options, _throw(table, text, sheet.reading.dice))
        if not isinstance(heard, str):
            if (unclaimed := _rolled(table, sheet, heard)) is not None:
                continue
        elif heard.startswith("claim:"):
            rules.score_points(table, sheet, int(heard.removeprefix("claim:")), unclaimed or 0)
        elif heard in _readings(sheet):
            yield from _read_otherwise(table, sheet, heard)
        else:
            yield from rules.chosen(table, sheet, heard)
        return


def _throw(table: OwnTable, text: str, kinds: tuple[str, ...]) -> Flow[tuple[Die, ...]]:
    if kinds != PERCENTILE_DICE:
        return (yield from rules.ask_throw(table, text, kinds))
    dice = yield from one_throw(table, table.active, "throw", text, kinds, others=("d00", "d10", DOUBLE_D10, "d100"))
    if len(dice) == 1 and dice[0].kind in ("d00", "d10"):
        tens = ("d00",) if dice[0].kind == "d10" else ()
        dice += yield from one_throw(table, table.active, "throw", text, kinds[1:], others=tens, thrown=dice)
    if percentile_of(dice) is None and tuple(die.kind for die in dice) != kinds:
        raise Refused("A d100 is two d10, a percentile die with a d10, or one double d10.")
    return dice


def _faces(die: Die) -> list[int]:
    return [die.outer, *die.inner] if isinstance(die.outer, int) else list(die.inner)


def _rolled(table: OwnTable, sheet: FreeSheet, dice: tuple[Die, ...]) -> int | None:
    """Returns points that are to be scored by someone, if it is not known by whom."""
    roller, faces = table.active, [face for die in dice for face in _faces(die)]
    kinds = [kind for die in dice for kind in [die.kind.removeprefix("double_")] * len(_faces(die))]
    # A double d10 is as often added up, so only the reading makes that a percentile.
    if whole := percentile_of(dice) if dice[0].kind != DOUBLE_D10 else None:
        faces = [whole]
    sheet.latest = [*sheet.latest[-1:], Thrown(roller, faces, tuple(kinds), bool(whole))]
    sheet.count_throw(roller)
    in_order = dice if whole or sheet.reading.way == "percentile" else sorted(dice, key=pips)
    rolls = "Rolled" if roller is None else f"{table.names[roller]} rolls"
    total = f": total {sum(faces)}" if len(faces) > 1 else ""
    value, reading = _read(table, sheet)
    words = f"{rolls} {' '.join(map(showing, in_order))}{total}. {reading}".strip()
    scorer = table.present[0] if len(table.present) == 1 else roller
    if table.options["add_rolls"] and scorer is None:
        table.say(words, "Tap whose it is.")
        return value
    table.say(words)
    if table.options["add_rolls"] and scorer is not None:
        rules.score_points(table, sheet, scorer, value)
    if rules.turns(table.setting) == "one roll":
        rules.end_turn(table, sheet)
    return None


def _read(table: OwnTable, sheet: FreeSheet) -> tuple[int, str]:
    """Of the last throw."""
    value, words = sheet.reading.of(sheet.latest[-1].faces, is_percentile=sheet.latest[-1].is_percentile)
    if sheet.reading.way != "against" or len(sheet.latest) < 2:
        return value, words
    earlier = sheet.latest[0]
    to_beat, _ = sheet.reading.of(earlier.faces, is_percentile=earlier.is_percentile)
    whose = "the" if earlier.seat is None else f"{table.names[earlier.seat]}'s"
    verdict = "beats" if value > to_beat else "ties with" if value == to_beat else "loses to"
    return value, f"{words} That {verdict} {whose} {to_beat}.".strip()


def _readings(sheet: FreeSheet) -> dict[str, str]:
    """The label of each tap that changes the reading."""
    reading = sheet.reading
    taps = dict[str, str](_WAYS.items())
    if reading.way != "hits":
        taps |= {"less": "−1", "more": "+1"}
    else:
        taps |= {"less": f"On {reading.target - 1}+"} if reading.target > 1 else {}
        taps |= {"more": f"On {reading.target + 1}+"}
    if reading.dice:
        taps["any"] = "Any dice"
    elif sheet.latest and set(sheet.latest[-1].kinds) <= set(PLAIN_KINDS):
        taps["always"] = f"Always {dice_named(sheet.latest[-1].kinds)}"
    return taps | {"notation": "Notation…"}


def _read_otherwise(table: OwnTable, sheet: FreeSheet, tap: Any) -> Flow[None]:
    reading, step = sheet.reading, 1 if tap == "more" else -1
    if tap == "notation":
        question = "What is a throw? Write it as in 2d6+1, 2d20kh1, 6d6>=5 or d100, or write “any”."
        reading = parse_notation((yield _Notation(table.active, "notation", question, False, examples=EXAMPLES)))
    elif tap in ("any", "always"):
        reading = replace(reading, dice=sheet.latest[-1].kinds if tap == "always" else ())
    elif tap in _WAYS:
        reading = Reading(reading.dice, tap, target=reading.target)
    elif reading.way == "hits":
        reading = replace(reading, target=reading.target + step)
    else:
        reading = replace(reading, modifier=reading.modifier + step)
    sheet.reading = reading
    if sheet.latest and tap not in ("notation", "any", "always"):
        table.say(f"Total {sum(sheet.latest[-1].faces)}. {_read(table, sheet)[1]}".strip())
    else:
        table.say(f"{reading}.")


def _draw(setting: Setting[Definition], sheet: FreeSheet) -> View:
    taps = [Card(tap, label, badge="✓" if tap == sheet.reading.way else "") for tap, label in _readings(sheet).items()]
    return replace(rules.draw(setting, sheet), panels=[Panel(str(sheet.reading), taps, small=True)])


RULES = replace(rules.RULES, state=FreeSheet, set_up=_set_up, turn=_turn, draw=_draw)
