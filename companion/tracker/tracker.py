"""The tables of one data folder, and the one way in which they change: commit, acknowledge, announce."""

import asyncio
import contextlib
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence

from companion.engine import Refused
from companion.engine.history import Work, at_once
from companion.store import plays, taps
from companion.store.database import meta, transaction
from companion.store.opening import GENERATION
from companion.tracker.aloud import aloud
from companion.tracker.news import News
from companion.tracker.slicing import in_slices
from companion.tracker.sources import Sources
from companion.tracker.state import State, public_state
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Tap
from drivers.refusal import Refusal
from drivers.topics import checked_name

MAX_TABLES = 2000
IDLE_SECONDS = 3600
"""At the limit, a table with no game and no roll for this long makes room."""
BOT_SECONDS = float(os.environ.get("DOUBLEDICE_BOT_SECONDS", "0.7"))
SECONDS_PER_LETTER = 0.045
"""A bot waits until what was just announced has been spoken."""

log = logging.getLogger(__name__)


class CannotWrite(Refusal):
    """A passing fault, such as a full disk. Nothing was changed."""

    reason = "cannot_write"


class Tracker:
    def __init__(self, db: sqlite3.Connection, only: Sequence[str] = ()) -> None:
        self.db = db
        self.id = ""
        """What `state` calls it, once it is on a broker."""
        self.only = tuple(only)
        self.home = only[0] if only else "main"
        self.tables: dict[str, LiveTable] = {}
        self.sources = Sources()
        self.listeners: list[Callable[[News], None]] = []
        self.troubles: dict[str, str] = {}
        """What is wrong for every table, by its kind: the broker, the disk, the backups."""
        self.held_elsewhere: Callable[[str], bool] = lambda _: False
        self.busy: dict[str, asyncio.Event] = {}
        """The tables at which a tap is being worked out. Their rolls, bots and other taps wait for it."""
        self._touched: dict[str, LiveTable] = {}
        self._generation = meta(db, GENERATION)
        self._bot_timers: dict[str, asyncio.TimerHandle] = {}
        # Another writer, such as an import, must not freeze the screens: wait briefly, then try again later.
        db.execute("PRAGMA busy_timeout=250")

    def takes(self, name: str) -> bool:
        return not self.only or name in self.only

    def open_tables(self) -> None:
        with self.changing():
            for name in dict.fromkeys([self.home, *self.only, *plays.tables_in_use(self.db)[: MAX_TABLES - 1]]):
                if self.takes(name):
                    self.table(name)

    def table(self, name: str) -> LiveTable:
        """A table to change, inside `changing`."""
        if name not in self.tables:
            self._admit(name)
            self.tables[name] = LiveTable(self.db, name)
        table = self._touched[name] = self.tables[name]
        if not table.is_loaded:
            table.load()
        return table

    def look_at(self, name: str) -> LiveTable:
        """A table to read. Looking does not bring one into being."""
        table = self.tables.get(name)
        if table is None:
            self.check_name(name)
            return LiveTable(self.db, name)
        if not table.is_loaded:
            with contextlib.suppress(sqlite3.Error):
                table.load()
        return table

    def state(self, name: str) -> State:
        return {"tracker": self.id, **public_state(self.look_at(name))}

    def check_name(self, name: str) -> None:
        if not self.takes(checked_name(name, "table")):
            raise Refused(f"This tracker does not take table {name}. It takes: {', '.join(self.only)}.")

    def check_held(self, name: str) -> None:
        if self.held_elsewhere(name):
            raise Refused(f"Another tracker holds table {name}.", reason="in_use")

    def _admit(self, name: str) -> None:
        self.check_name(name)
        if len(self.tables) >= MAX_TABLES:
            bare = (table for table in self.tables.values() if table.playing is None and table.name != self.home)
            idlest = min(bare, key=lambda table: table.last_active, default=None)
            if idlest is None or time.monotonic() - idlest.last_active < IDLE_SECONDS:
                raise Refused(f"A tracker takes at most {MAX_TABLES} tables at once.")
            del self.tables[idlest.name]

    @contextlib.contextmanager
    def changing(self, once_on_disk: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One transaction. If it fails, the tables that it touched are read again from the database."""
        touched: dict[str, LiveTable] = {}
        self._touched = touched
        try:
            with transaction(self.db):
                if (generation := meta(self.db, GENERATION)) != self._generation:
                    self._follow_restore()
                yield
                for table in touched.values():
                    table.note_events()
        except BaseException as error:
            for table in touched.values():
                table.is_loaded = False
            if isinstance(error, sqlite3.DatabaseError):
                raise CannotWrite(self._cannot_write(error)) from None
            raise
        self._generation = generation
        once_on_disk()
        self.set_trouble("disk", None)
        for table in touched.values():
            news = table.collect_news()
            news.game = table.match.play.game if table.match else None
            self._time_bots(table, news)
            self.tell(news)

    def _cannot_write(self, error: sqlite3.DatabaseError) -> str:
        if "locked" in str(error):
            return "Another program is writing to the database. Try again in a moment."
        message = f"The data folder cannot be written ({error}). Rolls wait, and are logged once it can."
        self.set_trouble("disk", message)
        return message

    def _follow_restore(self) -> None:
        for table in self.tables.values():
            table.is_loaded = False
        for name in dict.fromkeys([*self.tables, *plays.tables_in_use(self.db)]):
            with contextlib.suppress(Refused):  # Another tracker's table, or one too many.
                if match := self.table(name).match:
                    match.stored.progress.epoch = int(time.time())  # Taps made before the restore are stale.
                    match.remark("The game was restored from a backup.")
                    match.save()

    def look_for_restore(self) -> None:
        with contextlib.suppress(CannotWrite, sqlite3.Error):
            if meta(self.db, GENERATION) != self._generation:
                with self.changing():
                    pass

    def tell(self, news: News) -> None:
        for listener in list(self.listeners):
            try:
                listener(news)
            except Exception:
                log.exception("A listener failed at table %s.", news.table)

    def set_trouble(self, kind: str, message: str | None) -> None:
        if self.troubles.get(kind) == message:
            return
        if message is None:
            del self.troubles[kind]
        else:
            self.troubles[kind] = message
            log.warning("%s", message)
        for name in list(self.tables):
            self.tell(News(name))

    def tap(self, name: str, tap: Tap, actor: Actor) -> None:
        """As `do`, without a pause."""
        at_once(self._doing(name, tap, actor))

    async def do(self, name: str, tap: Tap, actor: Actor) -> None:
        """Raises a Refusal or Unanswered, and then nothing has changed. Other tables go on during a long replay."""
        while name in self.busy:
            await self.busy[name].wait()
        self.busy[name] = asyncio.Event()
        try:
            await in_slices(self._doing(name, tap, actor))
        finally:
            self.busy.pop(name).set()

    def _doing(self, name: str, tap: Tap, actor: Actor) -> Work[None]:
        """A tap that this table has taken is sent again when its sender missed the reply."""
        self.look_for_restore()
        is_new = name not in self.tables
        try:
            while not taps.has(self.db, name, str(tap.id)):
                self.check_held(name)
                match = (table := self.look_at(name)).match
                version = match and match.version
                write = yield from tap.plan(table, actor)
                with self.changing():
                    table = self.table(name)
                    if table.match is not match or version != (match and match.version):
                        continue  # The game is another now, as after a restore, so the plan is made anew.
                    write(table)
                    taps.add(self.db, name, str(tap.id))
                    if table.match:
                        table.trouble = None  # It was about a stuck bot, which now gets another try.
                yield  # Freeing a long replay is a step of its own.
                yield from self._saving_snapshots(name)
        except sqlite3.DatabaseError as error:
            raise CannotWrite(self._cannot_write(error)) from None
        except Refusal as refusal:
            refusal.field = refusal.field or tap.subject
            if is_new:
                self.tables.pop(name, None)
            raise

    def _saving_snapshots(self, name: str) -> Work[None]:
        """The tap has taken effect. If this is cut short, it is finished when the game is next read."""
        with contextlib.suppress(CannotWrite):
            while (match := self.look_at(name).match) and match.unsaved_snapshots:
                with self.changing():
                    if match is self.table(name).match:
                        match.save_snapshots()
                yield

    def _time_bots(self, table: LiveTable, news: News) -> None:
        if table.name not in self._bot_timers and table.automatic_seats():
            letters = sum(len(utterance.text) for utterance in aloud(news))
            self._move_later(table.name, BOT_SECONDS and BOT_SECONDS + min(4.0, letters * SECONDS_PER_LETTER))

    def _move_later(self, name: str, seconds: float) -> None:
        self._bot_timers[name] = asyncio.get_running_loop().call_later(seconds, self._move_bot, name)

    def _move_bot(self, name: str) -> None:
        del self._bot_timers[name]
        if name in self.busy:
            self._move_later(name, 0.05)
            return
        try:
            with self.changing():
                self.table(name).move_automatically()
        except CannotWrite:
            self._move_later(name, 1.0)
        except Exception as error:
            log.exception("A bot cannot move at table %s.", name)
            self.look_at(name).trouble = f"A bot cannot move ({error}). Undo, or have a person take its seat."
            self.tell(News(name))

    def close(self) -> None:
        for timer in self._bot_timers.values():
            timer.cancel()
        self.db.close()
