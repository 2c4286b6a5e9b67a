"""Remembers the dice that lie on the table, and tells them from dice that were thrown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from vision.reading import IN_HAND, KEPT_OR_THROWN, UNREAD, Faces, Reading
from vision.watching.bare import BareTable, Thing
from vision.watching.evening import Expected
from vision.watching.knocks import is_knocked
from vision.watching.likeness import NUDGE_TURNS, Patch, compare, surroundings
from vision.watching.motion import Frame, Mask, changes, grown, hands, is_other_ground, recoloured, share

NUDGE_WIDTHS = 0.5
LATE_SECONDS = 2.0
MAX_REMEMBERED = 60
_ROUGHLY_ALIKE = 0.6
_KNOCKED = "the camera or the tray may have been knocked: if nothing was thrown, ignore this"


@dataclass(eq=False)
class Lying:
    die: Reading
    patch: Patch
    was_hidden: bool = False
    was_lifted: bool = False
    is_buried: bool = False
    """Whatever hides it has become part of the view of the table."""


@dataclass
class Survey:
    """The dice of one frame, sorted by what happened to them."""

    frame: Frame
    hands: Mask
    thrown: list[Reading] = field(default_factory=list)
    in_hand: list[Reading] = field(default_factory=list)
    moving: list[Reading] = field(default_factory=list)
    left: list[Lying] = field(default_factory=list)
    missing: list[Lying] = field(default_factory=list)
    nudged: list[Lying] = field(default_factory=list)
    """Those of `left` that only their faces and their nearness tell from thrown dice."""
    fetched: list[Lying] = field(default_factory=list)
    """Dice that were missing or gone, and have been set down again."""

    def keep(self, die: Reading, was: Lying) -> None:
        self.left.append(_lying(self.frame, _moved(was.die, die)))
        self.missing = [lying for lying in self.missing if lying is not was]
        self.fetched.append(was)


class Tabletop:
    def __init__(self, first: Frame, dice: Sequence[Reading]) -> None:
        self._lying = [_lying(first, die) for die in dice]
        self._views = [first]
        """The last two views with no hand in them. With two, a hand that was taken for furniture leaves no ghost."""
        self._bare = BareTable(first, dice)
        self.gone: list[Lying] = []
        """The dice that have left the table since the last throw."""
        self._last_thrown: list[Reading] = []
        self._has_been_calm = False
        self._last_view_held_a_throw = False

    @property
    def dice(self) -> list[Reading]:
        return [lying.die for lying in self._lying if not lying.was_hidden]

    @property
    def is_dark(self) -> bool:
        return not self._lying and self._views[-1].is_dark

    @property
    def viewed_at(self) -> float:
        return self._views[-1].time

    def hands_in(self, frame: Frame, dice: Sequence[Reading] = ()) -> Mask:
        return hands(frame, self._views, [*dice, *(lying.die for lying in self._lying)], self._last_thrown)

    def unexplained(self, survey: Survey, dice: Sequence[Reading], moving: Mask) -> list[Thing]:
        """What has come to rest beside the `dice` that were read."""
        if survey.frame.is_dark:
            return []
        known, ignored = [*dice, *(lying.die for lying in survey.left)], grown(survey.hands | moving, 2)
        usual = [*self._last_thrown, *(lying.die for lying in self._lying)]
        return self._bare.unexplained(survey.frame, self._views[-1], known, usual, ignored)

    def survey(self, frames: Sequence[Frame], dice: Sequence[Reading], moving: Mask, expected: Expected) -> Survey:
        frame = frames[-1]
        # The very first frame may have had a hand in it, so it cannot tell what a hand is once all is calm.
        trusted = self._has_been_calm or moving.any()
        survey = Survey(frame, self.hands_in(frame, dice) if trusted else frame.nothing(), missing=list(self._lying))
        skin = survey.hands & recoloured(frame, self._views[-1]) if survey.hands.any() else survey.hands
        for die in dice:
            before = min(survey.missing, key=lambda lying: widths_apart(frame, lying.die, die), default=None)
            if before and widths_apart(frame, before.die, die) > NUDGE_WIDTHS:
                before = None
            covered = share(skin, frame.ring(die))
            if before and covered > 0.1:
                continue  # Half a die under a finger reads as anything.
            if share(moving, frame.discs([die], 0.6)) > 0.02 and not _only_trembles(frames, die):
                survey.moving.append(die)
                continue
            if before:
                survey.missing.remove(before)
            if left := self._as_left(survey, die, before, expected.shake):
                survey.left.append(left)
            else:
                (survey.in_hand if covered > 0.3 else survey.thrown).append(die)
        self._find_overlooked(survey)
        if survey.thrown and survey.nudged and expected.is_met_by(len(survey.thrown) + len(survey.nudged)):
            survey.left = [lying for lying in survey.left if lying not in survey.nudged]
            survey.thrown += [replace(lying.die, sure=False, doubt=KEPT_OR_THROWN) for lying in survey.nudged]
        if not survey.thrown:
            self._find_late(survey)
        elif self._is_knocked(survey):
            survey.thrown = [
                die if die.doubt == UNREAD else replace(die, sure=False, doubt=_KNOCKED) for die in survey.thrown
            ]
        elif trusted and all(is_other_ground(frame, view) for view in self._views):
            # A palm that fills the picture has no outline by which to know it.
            survey.thrown = [replace(die, sure=False, doubt=IN_HAND) for die in survey.thrown]
        return survey

    def _is_knocked(self, survey: Survey) -> bool:
        """Only dice that are read for sure are compared: those that cross the picture's edge read as anything."""
        before = [lying.die for lying in self._lying if not lying.was_lifted]
        moves = [
            [(was, die) for was in before if values(was.faces) == values(die.faces)]
            for die in survey.thrown
            if die.sure
        ]
        return bool(moves) and is_knocked(self._views[-1], survey.frame, moves)

    def _as_left(self, survey: Survey, die: Reading, before: Lying | None, shake: bool) -> Lying | None:
        """What to remember of a die that was not thrown, or None if it was."""
        frame = survey.frame
        now = _lying(frame, die)
        in_last_view = compare(now.patch, surroundings(self._views[-1].picture, die))
        if before is None:
            return now if in_last_view.is_similar else None
        if shake and (before.was_lifted or (before.was_hidden and widths_apart(frame, before.die, die) > 0.12)):
            return None
        place = surroundings(frame.picture, before.die)
        if compare(before.patch, place).is_same or in_last_view.is_same:
            return Lying(before.die, before.patch)
        likeness = compare(before.patch, place, reach=NUDGE_WIDTHS + 0.1, turns=NUDGE_TURNS)
        if likeness.is_same or (likeness.is_similar and likeness.relit):
            return _lying(frame, _moved(before.die, die))
        if shake or die.doubt == UNREAD:
            return None
        if before.die.doubt == UNREAD:  # a blur that has come into focus is like itself, but only roughly
            return now if not before.was_hidden and likeness.correlation > _ROUGHLY_ALIKE else None
        if die.sure and not before.die.sure and likeness.is_similar:
            return now
        if values(die.faces) == values(before.die.faces):
            survey.nudged.append(now)
            return now
        return None

    def _find_overlooked(self, survey: Survey) -> None:
        """A die that the reader missed this time still lies there if its pixels do."""
        for lying in list(survey.missing):
            if compare(lying.patch, surroundings(survey.frame.picture, lying.die)).is_similar:
                survey.missing.remove(lying)
                survey.left.append(Lying(lying.die, lying.patch, lying.was_hidden, lying.was_lifted))

    def _find_late(self, survey: Survey) -> None:
        """Dice that landed a moment ago and can be read only now, as when the camera had to find its focus."""
        if not self._has_been_calm or survey.frame.time - self.viewed_at > LATE_SECONDS:
            return
        for lying in list(survey.left):
            is_known = any(widths_apart(survey.frame, lying.die, known.die) <= NUDGE_WIDTHS for known in self._lying)
            if not is_known and not compare(lying.patch, surroundings(self._views[0].picture, lying.die)).is_similar:
                survey.left.remove(lying)
                straggler = replace(lying.die, sure=False, doubt="seen only after the other dice of its throw")
                survey.thrown.append(straggler if self._last_view_held_a_throw else lying.die)

    def accept(self, survey: Survey, *, calm: bool, furniture: bool) -> None:
        """Take the survey as the state of the table. `furniture`: what looks like a hand has lain too long for one."""
        frame = survey.frame
        is_new_view = (furniture or (calm and not survey.hands.any())) and not frame.is_dark
        hidden, gone = [], [lying for lying in self.gone if lying not in survey.fetched]
        for lying, is_bare in zip(survey.missing, self._bare_places(survey), strict=True):
            is_replaced = bool(survey.thrown) and not survey.hands.any() and not lying.is_buried
            if not ((calm or furniture) and (is_bare or is_replaced)):
                hidden.append(Lying(lying.die, lying.patch, True, lying.was_lifted or is_bare, lying.is_buried))
                hidden[-1].is_buried |= is_new_view
            else:
                gone.append(replace(lying, was_lifted=True))
        self.gone = [] if survey.thrown else gone[-MAX_REMEMBERED:]
        self._lying = [*survey.left, *(_lying(frame, die) for die in survey.thrown), *hidden][:MAX_REMEMBERED]
        self._last_thrown = survey.thrown or self._last_thrown
        if is_new_view:
            self._views = [self._views[-1], frame] if self._has_been_calm else [frame]
            self._bare.refresh(frame, [lying.die for lying in self._lying])
            self._has_been_calm = True
            self._last_view_held_a_throw = bool(survey.thrown)

    def _bare_places(self, survey: Survey) -> Iterator[bool]:
        """For each missing die, whether its place is in plain sight: then it is gone, and not just covered."""
        frame = survey.frame
        changed_since_earlier, changed = (changes(frame, self._views[age], shake=True) for age in (0, -1))
        dice = frame.discs([*survey.thrown, *(lying.die for lying in self._lying)], 0.9)
        for lying in survey.missing:
            place, ring = frame.discs([lying.die], 0.5), frame.ring(lying.die)
            is_covered = share(survey.hands, place | ring) > 0.05 or share(changed, ring & ~dice) > 0.6
            is_covered = is_covered or frame.is_dark or (lying.is_buried and share(changed, place) < 0.2)
            # A fingertip can hide a die and little else, so the place must also look like table.
            yield not is_covered and (share(changed_since_earlier, place) < 0.3 or frame.blends(place, ring & ~changed))


def _lying(frame: Frame, die: Reading) -> Lying:
    return Lying(die, surroundings(frame.picture, die))


def _moved(before: Reading, now: Reading) -> Reading:
    """The same die in another place. What was once read for sure still holds."""
    return replace(before, center=now.center) if before.sure or not now.sure else now


def _only_trembles(frames: Sequence[Frame], die: Reading) -> bool:
    """As all dice do under a camera held in the hand."""
    return all(is_unchanged(frames[-1], frame, die) for frame in frames[:-1])


def is_unchanged(one: Frame, other: Frame, die: Reading) -> bool:
    return compare(surroundings(one.picture, die), surroundings(other.picture, die)).is_same


def values(faces: Faces) -> tuple[object, ...]:
    """Without bearings, which turn with a nudge."""
    return faces.kind, faces.outer, sorted(faces.inner)


def widths_apart(frame: Frame, one: Reading, other: Reading) -> float:
    height, width = frame.picture.shape[:2]
    pixels = math.hypot((one.center[0] - other.center[0]) * width, (one.center[1] - other.center[1]) * height)
    return pixels / max(1.0, (one.size + other.size) / 2)
