"""One table: its game, and what becomes of each roll that lands on it."""

import logging
import sqlite3
import time
from dataclasses import replace
from itertools import takewhile
from typing import Any

from companion.engine import Chance, Die, Refused, Roll, Seat
from companion.engine.bots import bot_input, random_input
from companion.engine.hand import HandThrow
from companion.engine.play import Input, RulesFault, roll_awaited
from companion.engine.prompts import Surplus, WrongFace
from companion.engine.table import Said
from companion.store import die_names, lines, plays, rolls
from companion.store.database import all_or_nothing
from companion.store.inputs import END
from companion.store.rolls import LoggedRoll
from companion.tracker.herald import Herald
from companion.tracker.match import Match
from companion.tracker.news import News
from drivers.dice import DiceError, parse_throw
from drivers.event import RollEvent, new_id, now_text

LATE = "It was thrown before this turn began."
THROWS_THAT_MAY_WAIT = 4

log = logging.getLogger(__name__)


class LiveTable:
    """Its methods write to the database, so they run inside `Tracker.changing`."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self.db, self.name = db, name
        self.match: Match | None = None
        self.trouble: str | None = None
        self.is_loaded = False
        self.last_active = time.monotonic()
        self._news, self._herald = News(name), Herald(db, None)

    def load(self) -> None:
        """Take up the game as the database has it, forgetting whatever is in memory."""
        before = self.match
        self.match, self.trouble, self._news = None, None, News(self.name)
        if stored := plays.on_table(self.db, self.name):
            try:
                with all_or_nothing(self.db):
                    self.match = Match.resume(self.db, stored)
            except sqlite3.Error:
                raise
            except Exception as error:
                cause = error if isinstance(error, Refused | RulesFault) else repr(error)
                self.trouble = f"{stored.title} cannot be opened, and is kept as it was. {cause}"
                log.warning("%s", self.trouble)
        if before and self.match and before.stored.progress.turn_opened == self.match.stored.progress.turn_opened:
            self.match.turn_opened = before.turn_opened  # The wall clock may have jumped since.
        self._herald, self.is_loaded = Herald(self.db, self.match), True

    def note_events(self) -> None:
        self._news.events += self._herald.catch_up(self.match)

    def collect_news(self) -> News:
        news, self._news = self._news, News(self.name)
        news.withheld = frozenset(self._herald.withheld)
        if self.match:
            news.announcements, self.match.announcements = self.match.announcements, []
        return news

    def put_away(self) -> None:
        """Clear the table. Its game can be resumed."""
        if stored := plays.on_table(self.db, self.name):
            stored.is_open = False
            if self.match:
                stored.progress.sheet = self.match.sheet()
            plays.save(self.db, stored)
        self.match, self.trouble = None, None

    @property
    def playing(self) -> Match | None:
        return self.match if self.match and self.match.play.waiting else None

    def take(self, event: RollEvent, waited: float = 0.0) -> None:
        """Log a roll, and apply it if the game can use it now. `waited` is its time in the tracker's own queue."""
        if rolls.has(self.db, self.name, event.id):
            return
        roll = self._heard(event)
        match, thrown = self.playing, time.monotonic() - waited - (event.age_ms or 0) / 1000
        is_late = match is not None and (event.late or (event.age_ms is not None and thrown < match.turn_opened))
        if not all(die.sure for die in roll.dice):
            doubt = next((die.doubt for die in roll.dice if die.doubt), None)
            roll.status, roll.why = "unsure", LATE if is_late else doubt  # So that it is still late once confirmed.
            self._aside("That roll is hard to read.", "Check it on the screen.")
        elif is_late:
            roll.status, roll.why = "late", LATE
        elif match and self._follows_unsure_throw(match):
            roll.status, roll.why = "stray", "The throw before it must be checked first."
        elif match:
            self.offer(roll)
        self._add(roll, event)
        self.note_events()  # The next roll may share this one's transaction.

    def _follows_unsure_throw(self, match: Match) -> bool:
        """A hand's throws mean something only in their order."""
        if not any(isinstance(roll_awaited(prompt), HandThrow) for prompt in match.play.waiting.values()):
            return False
        earlier = reversed(rolls.latest_of_play(self.db, match.stored.id, THROWS_THAT_MAY_WAIT, END))
        unused = takewhile(lambda other: other.status != "applied", earlier)
        return any(other.status == "unsure" and other.why != LATE for other in unused)

    def set_aside(self, event: RollEvent, why: str) -> None:
        """Log a roll without showing it to the game."""
        if not rolls.has(self.db, self.name, event.id):
            roll = self.log(event)
            rolls.set_status(self.db, self.name, roll.id, "stray", why)

    def log(self, event: RollEvent) -> LoggedRoll:
        self._add(roll := self._heard(event), event)
        return roll

    def _heard(self, event: RollEvent) -> LoggedRoll:
        roll = LoggedRoll(self.name, event.id, event.at or now_text(), event.source, self._as_awaited(event))
        roll.player, roll.simulated, roll.kept = event.player, event.simulated, event.kept
        if match := self.playing:
            roll.game, roll.play = match.stored.game, match.stored.id
            if (owner := self._owner(roll)) is not None:
                roll.player = match.play.table.names[owner]
        return roll

    def _add(self, roll: LoggedRoll, event: RollEvent) -> None:
        rolls.add(self.db, roll, event.crops)
        self._news.rolls.append(roll)
        self._herald.logged(roll)
        self.last_active = time.monotonic()

    def awaited_kinds(self) -> tuple[str, ...]:
        awaited = map(roll_awaited, self.playing.play.waiting.values()) if self.playing else ()
        return next((roll.kinds for roll in awaited if roll and roll.kinds), ())

    def _as_awaited(self, event: RollEvent) -> tuple[Die, ...]:
        """A typed 3/4 is a double d10 where the game waits for one."""
        if event.text is None or not (kinds := self.awaited_kinds()):
            return event.dice
        try:
            read = parse_throw(event.text, kinds)
        except DiceError:
            return event.dice
        if [(die.outer, die.inner) for die in read] != [(die.outer, die.inner) for die in event.dice]:
            return event.dice
        return tuple(replace(die, kind=again.kind) for die, again in zip(event.dice, read, strict=True))

    def offer(self, roll: LoggedRoll) -> None:
        """Apply a roll if the game can take it, and otherwise note why not. The caller saves it."""
        try:
            self.apply(roll, self.seat_for(roll))
        except Refused as refusal:
            roll.status, roll.why = "surplus" if isinstance(refusal, Surplus) else "stray", str(refusal)
            if isinstance(refusal, WrongFace) and self.match:
                said = Said(str(refusal), roll=roll.id)
                self.match.announcements.append(lines.add(self.db, self.match.stored.id, None, said))
            elif isinstance(refusal, Surplus):
                self._aside("That is more dice than the game waits for.", "Tap those that count.")
        except RulesFault as fault:
            log.error("%s", fault)
            roll.status, roll.why = "stray", f"{fault} Please report this. The game stands as before the roll."

    def rollers(self) -> list[Seat]:
        """The seats at which a person's roll is awaited: those that share the dice first, as they were asked."""
        if (match := self.playing) is None:
            return []
        waiting = match.play.waiting
        seats = (seat for seat, prompt in waiting.items() if roll_awaited(prompt) and not self._is_automatic(seat))
        owners = {seat for seat, chair in enumerate(match.chairs) if chair.dice}
        return sorted(seats, key=lambda seat: (seat in owners, match.play.asked_at(seat), seat or 0))

    def seat_for(self, roll: LoggedRoll, *, whoever_owns_it: bool = False) -> Seat:
        """Shared dice go to the first person whose roll is awaited; a player's own dice only to that player."""
        if (match := self.playing) is None:
            raise Refused("No game is waiting for a roll.")
        rollers, owner = self.rollers(), self._owner(roll)
        if not rollers:
            raise Refused("The game is not waiting for a roll.")
        throwers = [self._thrower(seat) for seat in rollers]
        if owner in throwers and owner is not None:
            return rollers[throwers.index(owner)]
        if owner is None or throwers == [None] or whoever_owns_it:
            return rollers[0]
        awaited = match.play.table.named(seat for seat in throwers if seat is not None)
        raise Refused(f"These are {match.play.table.names[owner]}'s dice, and the game waits for {awaited}.")

    def _thrower(self, seat: Seat) -> Seat:
        """A question to the whole table may await one player's dice."""
        assert self.match is not None
        awaited = roll_awaited(self.match.play.waiting[seat])
        return awaited.seat if awaited and seat is None else seat

    def _owner(self, roll: LoggedRoll) -> int | None:
        """Where several players' dice are thrown together, one who is awaited comes first."""
        assert self.match is not None
        if not (roll.player or any(chair.dice for chair in self.match.chairs)):
            return None
        aliases = die_names.aliases(self.db, (die.die_id for die in roll.dice if die.die_id))
        marks = {mark.casefold() for mark in (*aliases, *(die.colour for die in roll.dice)) if mark}
        named = (roll.player or "").strip().casefold()
        owners = (
            seat
            for seat, (name, chair) in enumerate(zip(self.match.play.table.names, self.match.chairs, strict=True))
            if name.casefold() == named or marks.intersection(map(str.casefold, chair.dice))
        )
        waiting = self.match.play.waiting
        return min(owners, key=lambda seat: seat not in waiting, default=None)

    def apply(
        self, roll: LoggedRoll, seat: Seat, places: tuple[int, ...] | None = None, *, automatic: bool = False
    ) -> None:
        """Give the game this roll, or its dice in these places. It may be Refused. The caller saves it."""
        assert self.match is not None
        play = self.match.play
        awaited, thrower = roll_awaited(play.waiting[seat]), self._thrower(seat)
        given = Input(seat, "roll", roll=roll.id).take_dice(roll.dice, places, roll.kept, roll.reading)
        self.match.submit(given, automatic=automatic)
        roll.status, roll.why, roll.game, roll.play = "applied", None, self.match.stored.game, self.match.stored.id
        roll.hidden = roll.id in play.secret_rolls()
        if thrower is not None:
            roll.player = play.table.names[thrower]
        if awaited and awaited.is_shake:
            roll.dice = tuple(replace(die, set_by_hand=True) for die in roll.dice)

    def settled(self, roll: LoggedRoll) -> None:
        rolls.save(self.db, roll)
        self._news.settled.append(roll)
        self._herald.settled(roll)

    def put_back(self, then: dict[str, Any], now: dict[str, Any]) -> None:
        """Return a roll to an earlier copy of itself. Listeners hear of it if what it counts as is different."""
        roll = rolls.put_back(self.db, then)
        self._herald.settled(roll)
        if then["dice"] != now["dice"] or "voided" in (then["status"], now["status"]):
            self._news.settled.append(roll)

    def dropped(self, roll: LoggedRoll, no_dice: tuple[Die, ...]) -> None:
        if no_dice:
            self._news.dropped[roll.id] = no_dice

    def _aside(self, text: str, then: str) -> None:
        if match := self.playing:
            self._news.asides.append(lines.add(self.db, match.stored.id, None, Said(text, then=then)))

    def _is_automatic(self, seat: Seat) -> bool:
        assert self.match is not None
        prompt = self.match.play.waiting[seat]
        chairs = [self.match.chairs[each] for each in (self.match.play.table.present if seat is None else [seat])]
        return (isinstance(prompt, Roll) and prompt.by_companion) or (bool(chairs) and all(c.bot for c in chairs))

    def automatic_seats(self) -> list[Seat]:
        """The awaited seats for which a bot, or the companion, will answer."""
        return [seat for seat in self.playing.play.waiting if self._is_automatic(seat)] if self.playing else []

    def move_automatically(self) -> None:
        if not (seats := self.automatic_seats()):
            return
        assert self.match is not None
        play = self.match.play
        # Seeded by the place in the game, so that an undo does not give a bot another throw.
        chance = Chance(play.setup.seed + play.position).fork()
        is_easy = seats[0] is not None and self.match.chairs[seats[0]].easy
        try:
            self.submit_made_up(bot_input(play, seats[0], chance, easy=is_easy), automatic=True)
        except sqlite3.Error:
            raise
        except Exception:
            log.exception("A bot failed, and plays this move at random.")
            self.submit_made_up(random_input(play.waiting[seats[0]], chance), automatic=True)

    def submit_made_up(self, given: Input, *, automatic: bool) -> None:
        """An input whose dice, if it has any, nobody threw."""
        assert self.match is not None
        if given.action != "roll":
            self.match.submit(given, automatic=automatic)
            return
        roll = self.log(RollEvent(given.dice, "companion", new_id(), simulated=True))
        self.apply(roll, given.seat, automatic=automatic)
        rolls.save(self.db, roll)
