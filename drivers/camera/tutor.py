"""Teaches the reader its owner's dice, from what people confirm and correct, and never holds up a roll."""

import atexit
import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from drivers.camera.driver import taught_in
from drivers.camera.sighting import Sighting, Verdict
from drivers.correction import Correction
from drivers.refusal import Refusal
from vision.pictures import Picture, decode_picture, jpeg
from vision.training import teaching
from vision.training.teaching import LEAST_PICTURES

RECENT_THROWS = 40
RECENT_BYTES = 40 * 10**6
"""The pictures of recent throws wait in memory, in case somebody corrects one."""
QUIET_SECONDS = 20.0
"""Learning starts this long after a correction, so that a few in a row are learnt at once."""

log = logging.getLogger(__name__)


class Tutor:
    def __init__(self, data: Path, nets: str) -> None:
        """`nets` is the fingerprint of the reader's models."""
        self.home = taught_in(data)
        self.is_behind = teaching.is_behind(self.home, nets)
        """Its pictures hold something that it has not begun to learn."""
        self.outcome: dict[str, Any] | None = None
        """The latest report, or {"error": its cause}."""
        self._recent: dict[str, tuple[Sighting, bytes]] = {}
        self._clerk = ThreadPoolExecutor(1, "tutor")
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self._learner: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop_learning)
        if self.is_behind:  # The models are new, the lesson is lost, or the last run ended before it had learnt.
            self._learn_later()

    @property
    def shown(self) -> int:
        return teaching.shown(self.home)

    def keep(self, sighting: Sighting, picture: Picture) -> None:
        packed = jpeg(picture, 95)
        with self._lock:
            recent = self._recent
            recent[sighting.roll] = sighting, packed
            while len(recent) > RECENT_THROWS or sum(len(each) for _, each in recent.values()) > RECENT_BYTES:
                del recent[next(iter(recent))]

    def correct(self, correction: Correction) -> None:
        if seen := self._recent.get(correction.roll):
            self.show(seen[1], seen[0].verdict(correction)).add_done_callback(self._learn_later)

    def show(self, packed: bytes, verdict: Verdict | None) -> Future[None]:
        """Add or replace a picture, which is a JPEG. With no verdict, take it back."""
        name = teaching.name_of(packed)
        if verdict is None or not (verdict.dice or verdict.no_dice):
            return self._file(lambda: teaching.withdraw(self.home, name))
        return self._file(lambda: teaching.show(self.home, name, decode_picture(packed), verdict.dice, verdict.no_dice))

    def forget(self) -> Future[None]:
        self.stop_learning()
        self.outcome = None
        return self._file(lambda: teaching.forget(self.home))

    @property
    def is_learning(self) -> bool:
        return self._learner is not None

    @property
    def will_learn(self) -> bool:
        return self._timer is not None

    def learn(self, *, gently: bool = False) -> None:
        """Returns at once, and the reader takes up the result by itself. `gently`: in the computer's spare time."""
        if self.shown < LEAST_PICTURES:
            raise Refusal(f"Check at least {LEAST_PICTURES} throws first.")
        command = [sys.executable, "-P", "-m", "drivers.camera.learner", str(self.home)]
        priority = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0) if gently else 0
        with self._lock:
            self.stop_learning()
            self.outcome, self.is_behind = None, False
            self._learner = subprocess.Popen(command, stdout=subprocess.PIPE, creationflags=priority)
            if gently and sys.platform != "win32":
                # At once, since on Linux a thread keeps the priority with which it began.
                os.setpriority(os.PRIO_PROCESS, self._learner.pid, 19)
            threading.Thread(target=self._await_report, args=(self._learner,), daemon=True).start()

    def stop_learning(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._learner:
                self._learner.kill()
                self._learner.wait()
            self._timer = self._learner = None

    def _file(self, change: Callable[[], object]) -> Future[None]:
        def file() -> None:
            try:
                change()
            except OSError as error:
                raise Refusal(f"Cannot write in {self.home}: {error.strerror}.", reason="cannot_write") from None
            self.is_behind = True

        return self._clerk.submit(file)

    def _learn_later(self, filed: Future[None] | None = None) -> None:
        if filed and filed.exception():
            log.warning("The camera cannot learn from that correction. %s", filed.exception())
            return
        with self._lock:
            if self._timer is None and self.shown >= LEAST_PICTURES:
                self._timer = threading.Timer(QUIET_SECONDS, self._learn_when_free)
                self._timer.daemon = True
                self._timer.start()

    def _learn_when_free(self) -> None:
        with self._lock:
            if self._timer is not threading.current_thread():
                return
            self._timer = None
            if self.is_learning:
                self._learn_later()
            elif self.shown >= LEAST_PICTURES:
                self.learn(gently=True)

    def _await_report(self, learner: "subprocess.Popen[bytes]") -> None:
        printed, _ = learner.communicate()
        with self._lock:
            if learner is self._learner:
                failure = {"error": "Learning failed. The terminal says why: please report it."}
                self.outcome, self._learner = failure if learner.returncode else json.loads(printed), None
