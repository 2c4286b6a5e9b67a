"""Dice only: a menu with a trigger, a follow-up, handfuls, an entered fact and a question of its own."""

from dataclasses import dataclass

from companion.engine import (
    D6,
    DOUBLE_D6,
    Agreement,
    Die,
    Entry,
    Fact,
    Flow,
    Menu,
    Next,
    Option,
    Panel,
    PickOne,
    Roll,
    Rules,
    Table,
    View,
    ask_number,
    counted,
    pick_player,
)
from lighthouse.rules import Content, gale, scores, stop


@dataclass
class Tally:
    light: list[int]
    throws: int = 0


def _on_roll(table: Table[Content], tally: Tally, die: Die) -> Flow[Next]:
    tally.throws += 1
    if die.faces == table.content.gale:
        tally.light[(yield from gale(table, table.active or 0))] += 3
        return None
    table.say(f"Row {die.shell}, and trim {die.core}.")
    if die.shell < 6:
        return None
    heard = yield from MENU.ask(table, tally, "Did the boat get through?", [Option("aground", "It ran aground")])
    if heard != "aground":
        return heard
    table.say("Back to the jetty.")
    return None


def _on_handful(table: Table[Content], tally: Tally, dice: tuple[Die, ...]) -> None:
    table.say(f"{counted(len(dice), 'die', 'dice')}, with {sum(die.shell for die in dice)} outside.")


def _enter_light(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "keeper", "Who gained light?")
    tally.light[seat] += yield from ask_number(None, "light", "How much?", least=1, most=9)
    if tally.light[seat] >= table.content.goal:
        table.finish([seat], "lamp lit")
    return None


def _weather(table: Table[Content], tally: Tally) -> Flow[Next]:
    """Prompts may be yielded as they are."""
    throw = Roll(None, "weather", "Roll for it", False, (DOUBLE_D6,))
    answer = yield PickOne(None, "weather", "What is the weather?", False, [Option("fair", "Fair")], throw)
    table.say("Fair weather." if answer == "fair" else f"Wind force {answer[0].core}.")
    return None


def _count(table: Table[Content], tally: Tally) -> None:
    table.say(f"{counted(tally.throws, 'throw')} so far.")


MENU: Menu[Content, Tally] = Menu(
    text="Roll, or enter light",
    rolling="Row",
    on_roll=_on_roll,
    kind=DOUBLE_D6,
    takes_turns=True,
    most_dice=3,
    other_dice=[D6, D6],
    on_handful=_on_handful,
    entries=[
        Entry("light", "Light gained", _enter_light, icon="lamp"),
        Entry("weather", "Weather", _weather, "gale"),
        Entry("count", "Count the throws", _count, offered=lambda _, tally: tally.throws > 0),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=lambda table: Tally([0] * len(table.names)),
    turn=MENU.turn,
    scores=scores,
    see=lambda _table, tally, _seat: tally.throws,
    draw=lambda _, throws: View(None, [Panel("The log", facts=[Fact("Throws", throws)])], f"Throw {throws + 1}"),
    agreement=Agreement("Put out the lamp", stop),
)
