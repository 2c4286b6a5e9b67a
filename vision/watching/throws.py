"""Frames in, settled throws out. This module decides when to look; `tabletop` decides what was thrown."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.pictures import Picture
from vision.reader.hints import Arrival, Hints
from vision.reading import IN_HAND, NO_DIE, NOT_READ_YET, UNREAD, Reading
from vision.watching.evening import ANYTHING, Evening, Expected
from vision.watching.keeping import Trail, set_aside
from vision.watching.motion import Frame, Mask, RestlessPlaces, changes, grown, is_solid, is_something
from vision.watching.tabletop import Survey, Tabletop, is_unchanged, widths_apart
from vision.watching.tray import WHOLE_PICTURE, Tray

ReadStill = Callable[[list[Picture], Hints], Sequence[Reading]]
"""Reads several frames of the same resting dice."""

REST_SECONDS = 0.16
"""Just under a whole number of frames at the usual rates, so that jitter does not cost one more."""
IDLE_GAP_SECONDS = 0.095
BUSY_GAP_SECONDS = 0.025
LOOK_GAP_SECONDS = 0.3
IN_HAND_SECONDS = 0.6
STRAGGLER_SECONDS = 2.0
FURNITURE_SECONDS = 3.0
FOCUS_SECONDS = 0.9
"""How long a throw waits for a die that cannot be read yet."""
_SAME_THING, _HAND_REACH = 0.7, 1.3
"""In die widths."""


@dataclass(frozen=True)
class Throw:
    dice: tuple[Reading, ...]
    others: tuple[Reading, ...]
    """The dice in view that were not thrown."""
    picture: Picture
    time: float
    kept: tuple[Reading, ...] | None = None
    """Those of the others that are known to be dice. None for a single photograph, which cannot tell."""


class ThrowWatcher:
    """Give it frames in order, with their times in seconds. The dice in the first one are no throw."""

    def __init__(self, read_still: ReadStill, tray: Tray = WHOLE_PICTURE) -> None:
        self._read_still = read_still
        self._tray = tray
        self._recent: deque[Frame] = deque()
        self._shape: tuple[int, ...] = ()
        self._last_seen = -math.inf
        self._busy = False
        self._evening, self._expected = Evening(), ANYTHING

    @property
    def dice(self) -> list[Reading]:
        """The dice that lay in the tray at the last look."""
        return self._in_tray(self._tabletop.dice) if self._shape else []

    def forget(self) -> None:
        """Start afresh, as after a gap in the pictures: what lies there then was thrown at some unknown time."""
        self._shape = ()

    def wants(self, time: float) -> bool:
        """Whether a frame of this time is worth decoding. A quiet table needs ten a second."""
        return time - self._last_seen >= (BUSY_GAP_SECONDS if self._busy else IDLE_GAP_SECONDS)

    def see(self, picture: Picture, time: float, *, expected: Expected = ANYTHING) -> Throw | None:
        frame = Frame.of(self._tray.cut(picture), time)
        self._picture, self._last_seen, self._expected = picture, time, expected
        # Cameras start black, and dice that the first light shows were there before it.
        if picture.shape != self._shape or (self._tabletop.is_dark and not frame.is_dark):
            self._start(frame)
            self._shape = picture.shape
            return None
        self._recent.append(frame)
        if not self._busy:
            self._recent, self._busy_since = deque([frame]), time
            self._busy = is_something(changes(frame, self._accepted))
        if self._busy and expected.hand:
            self._trail.note(frame, self._tabletop.hands_in)
        while len(self._recent) > 1 and self._recent[1].time <= time - REST_SECONDS:
            self._recent.popleft()
        if time - self._recent[0].time < REST_SECONDS:
            return None
        frames = [self._recent[index] for index in sorted({0, len(self._recent) // 2, len(self._recent) - 1})]
        moving = _movement(frames)
        return self._amid_movement(frames, moving) if is_something(moving) else self._in_calm(frames)

    def finish(self, *, expected: Expected = ANYTHING) -> Throw | None:
        """The video is over: dice that rest in its last two frames need rest no longer."""
        if len(self._recent) < 2 or not self._busy:
            return None
        frames, self._expected = list(self._recent)[-2:], expected
        moving = _movement(frames)
        survey = self._survey(frames, moving if is_something(moving) else frames[0].nothing())
        return self._accept(self._lost_by(survey) or survey)

    def _start(self, frame: Frame) -> None:
        self._recent = deque([frame])
        self._tabletop = Tabletop(frame, [] if frame.is_dark else self._read([frame]))
        self._accepted, self._trail = frame, Trail(frame)
        self._restless = RestlessPlaces(frame)
        self._busy, self._busy_since = True, frame.time
        self._calm_since: float | None = None
        self._next_calm_look = 0.0
        self._last_look = -math.inf
        self._pending: Survey | None = None
        """A throw that waits for a die which still rolls, or cannot be read yet."""
        self._waiting_since = frame.time

    def _in_calm(self, frames: list[Frame]) -> Throw | None:
        now = frames[-1]
        if self._calm_since is None:
            self._calm_since, self._next_calm_look = frames[0].time, 0.0
        calm_for = now.time - self._calm_since
        if calm_for < self._next_calm_look:
            return None
        survey = self._survey(frames, now.nothing())
        if survey.in_hand and calm_for < IN_HAND_SECONDS:
            self._next_calm_look = IN_HAND_SECONDS
            return None
        if pending := self._lost_by(survey):
            return self._accept(pending)
        if self._may_come_into_focus(survey) and calm_for < FOCUS_SECONDS:
            self._pending, self._next_calm_look = survey, calm_for + LOOK_GAP_SECONDS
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

    def _amid_movement(self, frames: list[Frame], moving: Mask) -> Throw | None:
        """Dice at rest need not wait for a hand to leave, but they do wait for a die that still rolls."""
        now = frames[-1]
        self._calm_since = None
        self._restless.note(moving, now.time)
        # With someone always stirring at the edge there is no calm, yet the view of the table must be kept fresh.
        is_stale = now.time - max(self._tabletop.viewed_at, self._busy_since) > FURNITURE_SECONDS
        landed = changes(now, self._accepted, shake=True) & ~grown(moving, 3)
        if not (is_stale or is_solid(landed) or self._pending):
            return None
        waiting = self._pending.thrown if self._pending else []
        hands = grown(np.logical_or.reduce([self._tabletop.hands_in(frame, waiting) for frame in frames]), 4)
        is_rolling = is_solid(moving & ~hands & ~self._restless.places)
        gap = LOOK_GAP_SECONDS if is_rolling or is_stale else LOOK_GAP_SECONDS / 4
        if now.time - self._last_look < gap or not (is_stale or waiting or is_solid(landed & ~hands)):
            return None
        survey = self._survey(frames, moving)
        if len(survey.thrown) != len(waiting):
            self._waiting_since = now.time
        is_unsettled = (survey.thrown or waiting) and (is_rolling or survey.moving)
        patience = STRAGGLER_SECONDS if is_unsettled else FOCUS_SECONDS if self._may_come_into_focus(survey) else 0
        may_wait = now.time - self._waiting_since < patience
        if pending := self._lost_by(survey):
            # Dice that rested were thrown, though they are being picked up. One that was knocked will rest again.
            is_knocked = may_wait and not (survey.hands & now.discs(waiting, 1)).any()
            return None if is_knocked else self._accept(pending)
        if may_wait:
            self._pending = survey
            return None
        return self._accept(survey, furniture=is_stale and not survey.moving)

    def _survey(self, frames: list[Frame], moving: Mask) -> Survey:
        now = frames[-1]
        self._last_look = now.time
        dice = [] if now.is_dark else self._read(frames)
        if self._pending:  # A die that was read a moment ago still lies there if its pixels do.
            earlier = self._pending.frame
            dice = _joined(now, dice, [die for die in _legible(self._pending) if is_unchanged(earlier, now, die)])
        survey = self._tabletop.survey(frames, dice, moving, self._expected)
        if (better := self._look_closer(frames, dice, survey, moving)) != dice:
            survey = self._tabletop.survey(frames, better, moving, self._expected)
        return survey

    def _look_closer(self, frames: list[Frame], dice: list[Reading], survey: Survey, moving: Mask) -> list[Reading]:
        """The dice, and one for each other thing that has landed. What may be no die is read again, as it did land."""
        doubted = [die for die in survey.thrown if die.doubt == NO_DIE]
        things = self._tabletop.unexplained(survey, dice, moving)
        if not (places := [*doubted, *(thing.unread for thing in things)]):
            return dice
        closer = self._read(frames, tuple(Arrival(die.center, die.size) for die in places))
        is_complete = self._expected.is_met_by(sum(die.sure for die in survey.thrown))
        unread = [thing.unread for thing in things if thing.is_solid and not (is_complete and thing.is_attached)]
        return _joined(survey.frame, [die for die in dice if die not in doubted], [*closer, *doubted, *unread])

    def _lost_by(self, survey: Survey) -> Survey | None:
        """The pending throw, if some of its dice no longer lie there, or a hand has reached one that is unread."""
        if (pending := self._pending) is None:
            return None
        unseen = _joined(survey.frame, survey.thrown, pending.thrown)[len(survey.thrown) :]
        reached = survey.hands & survey.frame.discs([die for die in unseen if die.doubt == UNREAD], _HAND_REACH)
        return pending if len(_legible(survey)) < len(_legible(pending)) or reached.any() else None

    def _may_come_into_focus(self, survey: Survey) -> bool:
        unread = sum(die.doubt == UNREAD for die in survey.thrown)
        return bool(unread) and not self._expected.is_met_by(len(survey.thrown) - unread)

    def _read(self, frames: list[Frame], arrivals: tuple[Arrival, ...] = ()) -> list[Reading]:
        hints = Hints(self._evening.priors(self._expected), arrivals)
        return list(self._read_still([frame.picture for frame in frames], hints))

    def _accept(self, survey: Survey, *, calm: bool = False, furniture: bool = False) -> Throw | None:
        if self._expected.hand:
            set_aside(survey, self._tabletop.gone, self._trail)
        if calm:
            self._trail = Trail(survey.frame)
        self._tabletop.accept(survey, calm=calm, furniture=furniture)
        self._accepted, self._pending = survey.frame, None
        thrown = sorted(self._in_tray(survey.thrown), key=lambda die: die.center)
        if not thrown:
            return None
        self._evening.note(thrown)
        others = tuple(self._in_tray([lying.die for lying in survey.left]))
        kept = tuple(die for die in others if die.doubt not in (NO_DIE, UNREAD, NOT_READ_YET))
        return Throw(tuple(map(self._expected.questioned, thrown)), others, self._picture, survey.frame.time, kept)

    def _in_tray(self, dice: Sequence[Reading]) -> list[Reading]:
        return self._tray.placed(dice, self._shape)


def _joined(frame: Frame, known: list[Reading], more: list[Reading]) -> list[Reading]:
    """With those of `more` that lie elsewhere. The earlier of two readings of one place counts."""
    joined = list(known)
    for die in more:
        if all(widths_apart(frame, die, other) > _SAME_THING for other in joined):
            joined.append(die)
    return joined


def _legible(survey: Survey) -> list[Reading]:
    return [die for die in survey.thrown if die.doubt not in (UNREAD, NO_DIE)]


def _movement(frames: list[Frame]) -> Mask:
    moving = frames[-1].nothing()
    for earlier in frames[:-1]:
        moving |= changes(frames[-1], earlier, shake=True)
    return moving
