"""How any own game is played: turns, triggers, the pot, the score sheet and the end."""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from companion.engine import (
    D6,
    Die,
    Flow,
    Option,
    Row,
    Rules,
    Score,
    Seat,
    Seating,
    Setting,
    Table,
    View,
    ask_points,
    counted,
    roll,
    yes_or_no,
)
from companion.engine.rolling import one_throw, pick_or
from companion.shelf.own_games.conditions import Throw, within
from companion.shelf.own_games.definition import Definition, Trigger, Turn

ROUNDS_KEPT = 100
"""Each turn stores them all, so those before are added up in one row."""

OwnTable = Table[Definition]


@dataclass
class Sheet:
    scores: list[int]
    rounds: list[list[int]]
    """What each seat gained in each round. The last is under way."""
    round: int = 1
    rolls: int = 0
    pot: int = 0
    has_rolled: bool = False
    streaks: dict[str, int] = field(default_factory=dict)
    thrown_in: dict[int, int] = field(default_factory=dict)
    """The round of each seat's last throw."""
    has_just_gone_round: bool = False
    """The last seat's turn has ended, and nothing has been done since."""

    def add(self, seat: int, points: int, *, a_round_ago: bool = False) -> None:
        self.scores[seat] += points
        self.rounds[-2 if a_round_ago else -1][seat] += points

    def count_throw(self, seat: Seat) -> None:
        self.rolls += 1
        if seat is not None:
            self.has_rolled, self.thrown_in[seat] = True, self.round

    def begin_round(self) -> None:
        self.round += 1
        self.rounds = [*self.rounds[1 - ROUNDS_KEPT :], [0] * len(self.scores)]

    def reopen_round(self) -> None:
        self.round -= 1
        self.rounds.pop()


def turns(setting: Setting[Definition]) -> Turn:
    """Free play leaves this to the table."""
    turn: Turn = setting.options.get("turns", setting.content.turn)
    return turn


def set_up(table: OwnTable) -> Sheet:
    if turns(table.setting) != "none":
        table.begin_turn(0)
        table.say(f"{table.names[0]} begins.")
    return Sheet([table.content.start_score] * len(table.names), [[0] * len(table.names)])


def _turn(table: OwnTable, sheet: Sheet) -> Flow[None]:
    if sheet.has_just_gone_round and table.active not in (None, table.present[0]):
        # A correction has ended the last seat's turn sooner, and it is handed back for its later rolls.
        sheet.reopen_round()
    sheet.has_just_gone_round = False
    text = "Roll" if not sheet.has_rolled else "Roll again, or hold" if sheet.pot else "Roll again"
    heard = yield from pick_or(
        table.active, "menu", text, menu(table, sheet), ask_throw(table, text, table.content.dice)
    )
    if isinstance(heard, str):
        yield from chosen(table, sheet, heard)
    else:
        _rolled(table, sheet, Throw(heard))


def menu(table: OwnTable, sheet: Sheet) -> list[Option[str]]:
    options = [Option("points", "Add or take points"), Option("end", "End the game")]
    if table.active is not None:
        passing = f"Pass to {table.names[table.left_of(table.active)]}" if len(table.present) > 1 else "Next round"
        options.insert(0, Option("pass", f"Hold {sheet.pot}" if sheet.pot else passing))
    return options


def chosen(table: OwnTable, sheet: Sheet, heard: str) -> Flow[None]:
    if heard == "pass":
        end_turn(table, sheet)
    elif heard == "points":
        yield from _enter_points(table, sheet)
    elif (yield from yes_or_no(table.active, "end", "End the game, with the scores as they stand?")):
        _finish(table, sheet, "agreement")


def ask_throw(table: OwnTable, text: str, kinds: tuple[str, ...]) -> Flow[tuple[Die, ...]]:
    if kinds:
        # A double die serves for plain dice as it falls, so a game of nothing else needs no guiding.
        return roll(table, table.active, "throw", text, kinds, guided=set(kinds) != {D6})
    return one_throw(table, table.active, "throw", text, ())


def _enter_points(table: OwnTable, sheet: Sheet) -> Flow[None]:
    entered = yield from ask_points(table, table.active)
    for seat, points in entered.items():
        score_points(table, sheet, seat, points)
    _end_if_reached(table, sheet)


def score_points(table: OwnTable, sheet: Sheet, seat: int, points: int) -> None:
    """Points belong to their player's last throw, though it may have ended the round. With no turns, rows just fill."""
    if table.active is None and sheet.rounds[-1][seat]:
        sheet.begin_round()
    has_begun_anew = seat == table.active and turns(table.setting) == "until passed"
    sheet.add(seat, points, a_round_ago=sheet.thrown_in.get(seat) == sheet.round - 1 and not has_begun_anew)
    table.say(_change(table, sheet, seat, points))


def _change(table: OwnTable, sheet: Sheet, seat: int, points: int) -> str:
    return f"{table.names[seat]} {'scores' if points >= 0 else 'loses'} {abs(points)}, and has {sheet.scores[seat]}."


def _rolled(table: OwnTable, sheet: Sheet, throw: Throw) -> None:
    assert table.active is not None
    roller, before = table.active, list(sheet.scores)
    sheet.count_throw(roller)
    set_off = [trigger for trigger in table.content.triggers if _goes_off(trigger, sheet, throw)]
    for trigger in set_off:
        _score(table, sheet, trigger, throw, roller)
        if trigger.is_called:
            table.call(trigger.id, _announcement(table, sheet, trigger, throw, roller))
    gains = {seat: sheet.scores[seat] - before[seat] for seat in table.clockwise(roller)}
    changes = " ".join(_change(table, sheet, seat, gain) for seat, gain in gains.items() if gain)
    if not any(trigger.is_called for trigger in set_off):
        # Say something, or the screen would show this throw beside the last one's call.
        pot = f" That makes {sheet.pot} in the pot." if sheet.pot else ""
        table.say(changes or f"{table.names[roller]} rolls {throw}.{pot}")
    elif changes:
        table.note(changes)
    if finishing := next((trigger for trigger in set_off if trigger.finish), None):
        if finishing.finish == "win":
            _bank(table, sheet)
            table.finish([roller], finishing.title)
        _finish(table, sheet, finishing.title)
    _end_if_reached(table, sheet)
    if sheet.rolls == table.content.end.rolls:
        _finish(table, sheet, "the last roll")
    wishes = {trigger.turn for trigger in set_off}
    if "end" in wishes or (turns(table.setting) == "one roll" and "again" not in wishes):
        end_turn(table, sheet)


def _goes_off(trigger: Trigger, sheet: Sheet, throw: Throw) -> bool:
    is_met = throw.meets(trigger)
    if trigger.streak:
        length = sheet.streaks.get(trigger.id, 0) + 1 if is_met else 0
        sheet.streaks[trigger.id] = length % trigger.streak
        return length == trigger.streak
    return is_met and (not trigger.nth or within(sheet.rolls, trigger.nth)) and sheet.rolls % (trigger.every or 1) == 0


def _score(table: OwnTable, sheet: Sheet, trigger: Trigger, throw: Throw, roller: int) -> None:
    everyone = table.clockwise(roller)
    for seat in {"roller": everyone[:1], "others": everyone[1:], "everyone": everyone}[trigger.to]:
        sheet.add(seat, throw.points(trigger.score) - (sheet.scores[seat] if trigger.lose == "score" else 0))
    loses_pot = trigger.lose == "pot" or (trigger.lose == "score" and trigger.to != "others")
    sheet.pot = throw.points(trigger.pot) + (0 if loses_pot else sheet.pot)


def _announcement(table: OwnTable, sheet: Sheet, trigger: Trigger, throw: Throw, roller: int) -> str:
    words = {"player": table.names[roller], "dice": throw, "score": sheet.scores[roller], "pot": sheet.pot}
    return re.sub(r"\{(\w+)\}", lambda name: str((words | throw.numbers)[name[1]]), trigger.say)


def _bank(table: OwnTable, sheet: Sheet) -> None:
    if sheet.pot and table.active is not None:
        sheet.add(table.active, sheet.pot)
        table.say(_change(table, sheet, table.active, sheet.pot))
        sheet.pot = 0


def end_turn(table: OwnTable, sheet: Sheet) -> None:
    assert table.active is not None
    _bank(table, sheet)
    _end_if_reached(table, sheet)
    passer, following = table.active, table.left_of(table.active)
    if is_new_round := following <= passer:
        if sheet.round == table.content.end.rounds:
            _finish(table, sheet, "the last round")
        sheet.begin_round()
    sheet.has_rolled, sheet.has_just_gone_round = False, is_new_round
    table.begin_turn(following)
    if following != passer:
        table.say(f"{table.names[following]}'s turn.")


def _end_if_reached(table: OwnTable, sheet: Sheet) -> None:
    if (goal := table.content.end.score) and max(sheet.scores) >= goal:
        _finish(table, sheet, f"reaching {counted(goal, 'point')}")


def _finish(table: OwnTable, sheet: Sheet, cause: str) -> NoReturn:
    _bank(table, sheet)
    table.finish(table.leaders([-score if _lowest_wins(table) else score for score in sheet.scores]), cause)


def _lowest_wins(table: OwnTable) -> bool:
    return bool(table.options.get("winner", table.content.end.winner) == "lowest")


def _join(table: OwnTable, sheet: Sheet) -> None:
    """Where points are bad, a latecomer must not gain by the rounds missed."""
    worst = max(total - gained for total, gained in zip(sheet.scores, sheet.rounds[-1], strict=True))
    sheet.scores.append(worst if _lowest_wins(table) else table.content.start_score)
    for gained in sheet.rounds:
        gained.append(0)


def _too_late(table: OwnTable, sheet: Sheet) -> str | None:
    return (
        "everyone has the same number of turns, and the first round is over"
        if table.content.end.rounds and sheet.round > 1
        else None
    )


def _leave(table: OwnTable, sheet: Sheet, seat: int) -> None:
    if seat == table.active:
        end_turn(table, sheet)


def draw(setting: Setting[Definition], sheet: Sheet) -> View:
    end, has_turns = setting.content.end, turns(setting) != "none"
    standing = [
        has_turns and f"Round {sheet.round}{f' of {end.rounds}' if end.rounds else ''}",
        end.rolls and f"{sheet.rolls} of {end.rolls} rolls",
        end.score and f"playing to {end.score}",
        sheet.pot and f"{sheet.pot} in the pot",
    ]
    return View(headline=" · ".join(str(part) for part in standing if part))


def _rows(table: OwnTable, sheet: Sheet) -> list[Row]:
    """A game in which nobody scores has no sheet, and leaves the room to the dice."""
    if not (table.content.end.score or table.content.end.rounds or any(map(any, [sheet.scores, *sheet.rounds]))):
        return []
    first = sheet.round - len(sheet.rounds) + 1
    rows = [Row(f"Round {number}", list(gained)) for number, gained in enumerate(sheet.rounds, first)]
    so_far = [p if p or sheet.thrown_in.get(seat) == sheet.round else None for seat, p in enumerate(sheet.rounds[-1])]
    rows[-1:] = [] if table.result and set(so_far) == {None} else [Row(rows[-1].label, so_far)]
    before = [total - sum(gained[seat] for gained in sheet.rounds) for seat, total in enumerate(sheet.scores)]
    if any(before):
        rows.insert(0, Row("Earlier" if first > 1 else "Start", before))
    return [*rows, Row("Total", list(sheet.scores), is_total=True)]


RULES: Rules[Definition, Any, Any] = Rules(
    state=Sheet,
    set_up=set_up,
    turn=_turn,
    scores=lambda _, sheet: [Score(total) for total in sheet.scores],
    see=lambda _table, sheet, _seat: sheet,
    draw=draw,
    sheet=_rows,
    seating=Seating(join=_join, too_late=_too_late, leave=_leave),
)
