"""Frames in, settled throws out. This module decides when to look; `vision.watching.table` decides what was thrown."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.pictures import Picture
from vision.reading import IN_HAND, NO_DIE, Reading
from vision.watching.motion import Fidgets, Frame, Mask, changes, grown, is_solid, is_something
from vision.watching.table import Survey, Table
from vision.watching.tray import WHOLE_PICTURE, Tray

ReadStill = Callable[[list[Picture]], Sequence[Reading]]
"""Reads several frames of the same resting dice."""

REST_SECONDS = 0.195
"""Just under a whole number of frames at the usual rates, so that jitter does not cost one more."""
IDLE_GAP_SECONDS = 0.095
BUSY_GAP_SECONDS = 0.025
LOOK_GAP_SECONDS = 0.3
IN_HAND_SECONDS = 0.6
STRAGGLER_SECONDS = 2.0
FURNITURE_SECONDS = 3.0


@dataclass(frozen=True)
class Throw:
    dice: tuple[Reading, ...]
    others: tuple[Reading, ...]
    """The dice in view that were not thrown."""
    picture: Picture
    time: float


class ThrowWatcher:
    """Give it frames in order, with their times in seconds. The dice in the first one are no throw."""

    def __init__(self, read_still: ReadStill, tray: Tray = WHOLE_PICTURE) -> None:
        self._read_still = read_still
        self._tray = tray
        self._recent: deque[Frame] = deque()
        self._shape: tuple[int, ...] = ()
        self._last_seen = -math.inf
        self._busy = False

    @property
    def dice(self) -> list[Reading]:
        """The dice that lay in the tray at the last look."""
        return self._in_tray(self._table.dice) if self._shape else []

    def forget(self) -> None:
        """Start afresh, as after a gap in the pictures: what lies there then was thrown at some unknown time."""
        self._shape = ()

    def wants(self, time: float) -> bool:
        """Whether a frame of this time is worth decoding. A quiet table needs ten a second."""
        return time - self._last_seen >= (BUSY_GAP_SECONDS if self._busy else IDLE_GAP_SECONDS)

    def see(self, picture: Picture, time: float, *, shake: bool = False) -> Throw | None:
        """`shake`: the game awaits a die that is picked up, shaken and put back."""
        frame = Frame.of(self._tray.cut(picture), time)
        self._picture, self._last_seen = picture, time
        # Cameras start black, and dice that the first light shows were there before it.
        if picture.shape != self._shape or (self._table.is_dark and not frame.is_dark):
            self._start(frame)
            self._shape = picture.shape
            return None
        self._recent.append(frame)
        if not self._busy:
            self._recent, self._busy_since = deque([frame]), time
            self._busy = is_something(changes(frame, self._accepted))
        while len(self._recent) > 1 and self._recent[1].time <= time - REST_SECONDS:
            self._recent.popleft()
        if time - self._recent[0].time < REST_SECONDS:
            return None
        frames = [self._recent[index] for index in sorted({0, len(self._recent) // 2, len(self._recent) - 1})]
        moving = _movement(frames)
        return self._amid_movement(frames, moving, shake) if is_something(moving) else self._in_calm(frames, shake)

    def finish(self, *, shake: bool = False) -> Throw | None:
        """The video is over: dice that rest in its last two frames need rest no longer."""
        if len(self._recent) < 2 or not self._busy:
            return None
        frames = list(self._recent)[-2:]
        moving = _movement(frames)
        return self._accept(self._survey(frames, moving if is_something(moving) else frames[0].nothing(), shake))

    def _start(self, frame: Frame) -> None:
        self._recent = deque([frame])
        self._table = Table(frame, [] if frame.is_dark else self._read_still([frame.picture]))
        self._accepted = frame
        self._fidgets = Fidgets(frame)
        self._busy, self._busy_since = True, frame.time
        self._calm_since: float | None = None
        self._next_calm_look = 0.0
        self._last_look = -math.inf
        self._waiting: list[Reading] = []
        self._waiting_since = frame.time

    def _in_calm(self, frames: list[Frame], shake: bool) -> Throw | None:
        now = frames[-1]
        if self._calm_since is None:
            self._calm_since, self._next_calm_look = frames[0].time, 0.0
        calm_for = now.time - self._calm_since
        if calm_for < self._next_calm_look:
            return None
        survey = self._survey(frames, now.nothing(), shake)
        if survey.in_hand and calm_for < IN_HAND_SECONDS:
            self._next_calm_look = IN_HAND_SECONDS
            return None
        # No hand keeps this still, as a rule. It may be a new mat, so the table is asked.
        if survey.thrown or any(die.doubt != NO_DIE for die in survey.in_hand):
            survey.thrown += [replace(die, sure=False, doubt=IN_HAND) for die in survey.in_hand]
        furniture = calm_for >= FURNITURE_SECONDS
        self._busy = bool(survey.hands.any()) and not furniture
        self._next_calm_look = FURNITURE_SECONDS
        if not self._busy:
            self._calm_since = None
        return self._accept(survey, calm=True, furniture=furniture)

    def _amid_movement(self, frames: list[Frame], moving: Mask, shake: bool) -> Throw | None:
        """Dice at rest need not wait for a hand to leave, but they do wait for a die that still rolls."""
        now = frames[-1]
        self._calm_since = None
        self._fidgets.note(moving, now.time)
        # With someone always stirring at the edge there is no calm, yet the view of the table must be kept fresh.
        is_stale = now.time - max(self._table.viewed_at, self._busy_since) > FURNITURE_SECONDS
        landed = changes(now, self._accepted, shake=True) & ~grown(moving, 3)
        if not (is_stale or is_solid(landed)):
            return None
        hands = grown(np.logical_or.reduce([self._table.hands_in(frame, self._waiting) for frame in frames]), 4)
        is_rolling = is_solid(moving & ~hands & ~self._fidgets.places)
        gap = LOOK_GAP_SECONDS if is_rolling or is_stale else LOOK_GAP_SECONDS / 4
        if now.time - self._last_look < gap or not (is_stale or is_solid(landed & ~hands)):
            return None
        survey = self._survey(frames, moving, shake)
        if len(survey.thrown) != len(self._waiting):
            self._waiting_since = now.time
        self._waiting = survey.thrown
        if survey.thrown and (is_rolling or survey.moving) and now.time - self._waiting_since < STRAGGLER_SECONDS:
            return None
        return self._accept(survey, furniture=is_stale and not survey.moving)

    def _survey(self, frames: list[Frame], moving: Mask, shake: bool) -> Survey:
        now = frames[-1]
        self._last_look = now.time
        dice = [] if now.is_dark else self._read_still([frame.picture for frame in frames])
        return self._table.survey(frames, dice, moving, shake=shake)

    def _accept(self, survey: Survey, *, calm: bool = False, furniture: bool = False) -> Throw | None:
        self._table.accept(survey, calm=calm, furniture=furniture)
        self._accepted, self._waiting = survey.frame, []
        thrown = sorted(self._in_tray(survey.thrown), key=lambda die: die.center)
        if not thrown:
            return None
        others = self._in_tray([lying.die for lying in survey.left])
        return Throw(tuple(thrown), tuple(others), self._picture, survey.frame.time)

    def _in_tray(self, dice: Sequence[Reading]) -> list[Reading]:
        return self._tray.placed(dice, self._shape)


def _movement(frames: list[Frame]) -> Mask:
    moving = frames[-1].nothing()
    for earlier in frames[:-1]:
        moving |= changes(frames[-1], earlier, shake=True)
    return moving
