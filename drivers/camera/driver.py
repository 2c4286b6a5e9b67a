"""Watches a source of frames and hands each throw to a sink."""

import contextlib
import logging
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from drivers.camera.events import as_die, as_event
from drivers.camera.frames import FrameSource, Trouble
from drivers.camera.sighting import Keeper, Sighting
from drivers.dice import MAX_DICE
from drivers.event import RollEvent
from drivers.publisher import Sink
from drivers.refusal import Refusal
from vision.pictures import Picture
from vision.reader import ModelError, Reader, taught
from vision.reader.advice import advise
from vision.reader.hints import NO_HINTS, Hints
from vision.reading import Reading
from vision.watching.evening import Expected
from vision.watching.standin import StandIn
from vision.watching.throws import Throw, ThrowWatcher
from vision.watching.tray import WHOLE_PICTURE, Tray

_UNTAUGHT = "What the camera was taught %s. It reads untaught until `serve` or `doubledice teach` has learnt it again."

log = logging.getLogger(__name__)


def taught_in(data: Path) -> Path:
    return data / "taught"


def load_reader(data: Path | None = None) -> Reader:
    """With what that data folder has been taught. A lesson that cannot be used stops nothing."""
    home, lesson = data and taught_in(data), taught.Lesson()
    if home:
        try:
            lesson = taught.Lesson.load(home)
        except ValueError:
            log.warning(_UNTAUGHT, "cannot be read")
            try:
                (home / taught.FILE).unlink()  # Its pictures hold all that it did.
            except OSError:
                home = None
    try:
        reader = Reader(taught=home)
    except ModelError as error:
        raise Refusal(str(error), reason="bad_models") from None
    if lesson.models not in ("", reader.networks.fingerprint):
        log.warning(_UNTAUGHT, "was for other models")
    return reader


@dataclass(frozen=True)
class WatchOptions:
    tray: Tray = WHOLE_PICTURE
    north: float = 0.0
    """Degrees clockwise from the top of the picture."""
    stand_in: StandIn | None = None
    kinds: tuple[str, ...] | None = None


class CameraDriver:
    """`run` blocks, so give it a thread. Others may set `options`, read `picture` and `dice`, and call `stop`."""

    def __init__(
        self,
        reader: Reader,
        sink: Sink,
        options: WatchOptions,
        *,
        keepers: Sequence[Keeper] = (),
        timed: bool = False,
        simulated: bool = False,
    ) -> None:
        """`timed`: give each event `t`, its second by the source's clock."""
        self.options = options
        self.picture: Picture | None = None
        self.dice: list[Reading] = []
        self._reader, self._sink, self._keepers = reader, sink, keepers
        self._timed, self._simulated = timed, simulated
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()

    def run(self, source: FrameSource) -> None:
        """Until the source ends or `stop` is called."""
        self._sink.report("connecting")
        options = self.options
        watcher = self._watcher()
        with contextlib.closing(source.frames(lambda time: watcher.wants(time), self._stopped)) as frames:
            for item in frames:
                if isinstance(item, Trouble):
                    self.picture, self.dice = None, []
                    watcher.forget()
                    self._sink.report("error", item.message)
                    continue
                if self.picture is None:
                    self._sink.report("online")
                if options != self.options:
                    options, watcher = self.options, self._watcher()
                if throw := watcher.see(item.picture, item.time, expected=self._expected):
                    self.publish(throw)
                self.picture, self.dice = item.picture, watcher.dice
        if not self._stopped.is_set() and (throw := watcher.finish(expected=self._expected)):
            self.publish(throw)

    def publish(self, throw: Throw) -> tuple[RollEvent, str | None]:
        """Returns the event, and what the table was told along with it."""
        dice, kept, problem = list(throw.dice), list(throw.kept or ()), None
        if stand_in := self.options.stand_in:
            awaited = self._sink.awaited
            dice, problem = stand_in.pair(dice, throw.others if awaited.shake else ())
            if awaited.shake and dice != list(throw.dice):
                kept = stand_in.without_outer(kept)  # It lay still, but is half of the thrown die.
            elif "d6" not in awaited.kinds:
                kept, _ = stand_in.pair(kept)
        event = as_event(dice, throw.picture, self._sink.source, simulated=self._simulated)
        if throw.kept is not None and len(dice) + len(kept) <= MAX_DICE:
            event = replace(event, kept=tuple(map(as_die, kept)))
        self._sink.publish(event, **({"t": round(throw.time, 3)} if self._timed else {}))
        message = problem or next(iter(advise(throw.picture, throw.dice)), None)
        self._sink.report("online", message)
        joined = self.options.stand_in if dice != list(throw.dice) else None
        for keeper in self._keepers:
            keeper.keep(Sighting(event.id, throw.dice, throw.others, joined), throw.picture)
        return event, message

    def read(self, frames: list[Picture], hints: Hints = NO_HINTS) -> list[Reading]:
        return self._reader.read_still(frames, kinds=self.options.kinds, north=self.options.north, hints=hints)

    def _watcher(self) -> ThrowWatcher:
        return ThrowWatcher(self.read, self.options.tray)

    @property
    def _expected(self) -> Expected:
        """What will come to lie under the camera."""
        return Expected(**asdict(self._sink.awaited.with_pairs() if self.options.stand_in else self._sink.awaited))
