"""Events are the difference between how a table stands and what was last told of it, so no tap has to raise one."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from companion.engine import Die
from companion.engine.play import roll_awaited
from companion.engine.table import Said
from companion.store import told
from companion.store.rolls import LoggedRoll
from companion.tracker.events import Corrected, Event, Finished, Reseated, Rolled, Scored, Staged, Started, TurnBegan
from companion.tracker.match import Match
from drivers.dice import dice_text

_VOIDED = "voided"


class Herald:
    """It begins with a table as it was loaded, all of which counts as told. It runs inside the table's transactions."""

    def __init__(self, db: sqlite3.Connection, match: Match | None) -> None:
        self.db = db
        self._game = match and _GameAsTold(match)
        self._new: dict[int, LoggedRoll] = {}
        self._changed: set[int] = set()
        self.withheld = told.untold(db, match.stored.id) if match else set()
        """The `seq` of each roll that waits for a reveal."""

    def logged(self, roll: LoggedRoll) -> None:
        self._new[roll.seq] = roll

    def settled(self, roll: LoggedRoll) -> None:
        self._changed.add(roll.seq)

    def catch_up(self, match: Match | None) -> Iterator[Event]:
        if self._game and self._game.match is not match:
            yield from self._game.left()
            self._game, self.withheld = None, set()
        if match and not self._game:
            self._game, self.withheld = _GameAsTold(match), told.untold(self.db, match.stored.id)
            yield from self._game.opened()
        yield from self._roll_events(match)
        yield from self._game.changes() if self._game else ()

    def _roll_events(self, match: Match | None) -> Iterator[Event]:
        # A throw that strays during a round of secret rolls may be somebody's answer, and be used as that later.
        asked_in_secret = match.play.waiting.values() if match and match.play.together else ()
        rolls_in_secret = any(map(roll_awaited, asked_in_secret))
        new, changed, self._new, self._changed = self._new, self._changed, {}, set()
        for seq in sorted(new.keys() | changed | self.withheld):
            roll, was = new.get(seq), None
            if roll is None or roll.status != "applied" or roll.hidden:  # Most rolls are spared this round trip.
                if roll:
                    told.note(self.db, seq, None)
                roll, was = told.of_roll(self.db, seq)
            is_in_the_round = rolls_in_secret or (asked_in_secret and seq in self.withheld)
            if roll.hidden or (is_in_the_round and roll.status != "applied" and was is None):
                self.withheld.add(seq)
                continue
            self.withheld.discard(seq)
            now = _VOIDED if roll.status == "voided" else dice_text(roll.dice)
            is_worth_telling = was is not None if now == _VOIDED else all(die.sure for die in roll.dice)
            if is_worth_telling and now != was:
                told.note(self.db, seq, now)
                yield _rolled(roll) if was is None else _corrected(roll)


def _dice(dice: Iterable[Die]) -> list[dict[str, Any]]:
    return [
        Die(die.kind, die.outer, die.inner, die.bearings, die.colour, die.die_id, die.set_by_hand).to_json()
        for die in dice
    ]


def _about(roll: LoggedRoll) -> dict[str, Any]:
    return {"table": roll.table, "game": roll.game, "roll": roll.id, "player": roll.player}


def _showing(roll: LoggedRoll) -> dict[str, Any]:
    total = sum(face for die in roll.dice for face in (die.outer, *die.inner) if isinstance(face, int))
    return {"dice": _dice(roll.dice), "text": dice_text(roll.dice), "total": total}


def _rolled(roll: LoggedRoll) -> Rolled:
    return Rolled(
        **_about(roll),
        **_showing(roll),
        source=roll.source,
        status=roll.status,
        kept=None if roll.kept is None else _dice(roll.kept),
        simulated=True if roll.simulated else None,
    )


def _corrected(roll: LoggedRoll) -> Corrected:
    if roll.status == "voided":
        return Corrected(**_about(roll), voided=True)
    return Corrected(**_about(roll), **_showing(roll))


class _GameAsTold:
    def __init__(self, match: Match) -> None:
        table = match.play.table
        self.match = match
        self._epoch, self._result = match.stored.progress.epoch, table.result
        self._turn, self._roster = self._turn_now(), match.roster
        self._scores = [total or 0 for total in self._totals()]
        """A score that is secret stays as it was last told."""
        self._stages = self._on_stage()
        self._running = list(self._stages)
        """The mini-games whose start was told, and not yet their end. An undo into one does not start it again."""
        self._last_line = 0
        self._about: dict[str, Any] = {"table": match.stored.table, "game": match.stored.game}

    def opened(self) -> Iterator[Event]:
        """A person has begun this game, or taken it from the shelf."""
        if self._result is None:
            yield Started(**self._about, **self._standings(), resumed=True if self.match.play.position else None)
            self._turn, self._stages, self._running = (0, None), [], []

    def left(self) -> Iterator[Event]:
        return self._ending(self._running[:])

    def changes(self) -> Iterator[Event]:
        epoch = self.match.stored.progress.epoch
        self._about["revised"], self._epoch = True if epoch != self._epoch else None, epoch
        fresh = takewhile(lambda line: line.seq > self._last_line, reversed(self.match.announcements))
        lines = list(fresh)[::-1]
        self._last_line = lines[-1].seq if lines else self._last_line
        over, brief, lasting = self._restage([line.said for line in lines if line.said.trigger])

        yield from self._reseating()
        yield from self._ending(over)
        for said in brief:
            yield self._starting(said)
            yield from self._ending([self._running[-1]], at_once=True)
        yield from self._scoring()
        yield from self._turning()
        yield from map(self._starting, lasting)
        yield from self._finishing()
        self._about["revised"] = None

    def _restage(self, called: list[Said]) -> tuple[list[str], list[Said], list[Said]]:
        """The mini-games that are over, those just called that are over too, and those just called that go on."""
        was, self._stages = self._stages, self._on_stage()
        older, brief, lasting = list(self._stages), list[Said](), list[Said]()
        for said in reversed(called):
            if older[-1:] == [said.trigger]:
                older.pop()
                lasting.insert(0, said)
            else:
                brief.insert(0, said)
        going_on = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(was, older, strict=False))))
        return was[going_on:], brief, lasting

    def _starting(self, said: Said) -> Staged:
        assert said.trigger is not None
        self._running.append(said.trigger)
        return Staged(**self._about, **self._naming(said.trigger), stage="start", text=said.text, roll=said.roll)

    def _ending(self, triggers: list[str], *, at_once: bool = False) -> Iterator[Event]:
        for trigger in reversed(triggers):
            if self._running[-1:] == [trigger]:
                self._running.pop()
                yield Staged(**self._about, **self._naming(trigger), stage="end", at_once=True if at_once else None)

    def _reseating(self) -> Iterator[Event]:
        was, self._roster = self._roster, self.match.roster
        if self._roster != was:
            self._scores = [*self._scores, *[0] * len(self.match.chairs)][: len(self.match.chairs)]
            yield Reseated(**self._about | self._roster)

    def _scoring(self) -> Iterator[Event]:
        for seat, total in enumerate(self._totals()):
            if total is not None and total != self._scores[seat]:
                change, self._scores[seat] = total - self._scores[seat], total
                yield Scored(**self._about, player=self.match.play.table.names[seat], score=total, change=change)

    def _turning(self) -> Iterator[Event]:
        (number_was, seat_was), (number, seat) = self._turn, self._turn_now()
        self._turn = number, seat
        if seat is not None and (seat != seat_was or (number != number_was and not self._about["revised"])):
            yield TurnBegan(**self._about, player=self.match.play.table.names[seat])

    def _finishing(self) -> Iterator[Event]:
        table, progress = self.match.play.table, self.match.stored.progress
        was, self._result = self._result, table.result
        if table.result is None or (was and was.winners == table.result.winners):
            return
        if not (self._about["revised"] and progress.told_winners == table.result.winners):
            progress.told_winners = table.result.winners
            self.match.save()
            winners = [table.names[seat] for seat in table.result.winners]
            yield Finished(**self._about, **self._standings(), winners=winners)

    def _turn_now(self) -> tuple[int, int | None]:
        table = self.match.play.table
        return table.turn_number, None if table.result else table.active

    def _naming(self, trigger: str) -> dict[str, Any]:
        known = self.match.play.game.triggers.get(trigger)
        return {"trigger": trigger, "title": known.title if known else trigger}

    def _standings(self) -> dict[str, Any]:
        return {"title": self.match.stored.title, "players": self.match.play.table.names, "scores": self._totals()}

    def _totals(self) -> list[int | None]:
        return [score.total for score in self.match.stored.progress.scores]

    def _on_stage(self) -> list[str]:
        return [stage.minigame for stage in self.match.play.table.stages]
