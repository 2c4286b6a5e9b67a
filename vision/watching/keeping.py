"""While a hand of dice is played: which dice that moved were set aside, and which were thrown to the same face."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vision.reading import KEPT_OR_THROWN, UNREAD, Reading
from vision.watching.likeness import compare, surroundings
from vision.watching.motion import Frame, Mask, changes, grown, share
from vision.watching.tabletop import Lying, Survey, values

_SLIDE_TURNS = (-6, -3, 0, 3, 6)
_ROLLED_OVER = 0.2
"""The share of a die's place that its own tumbling stirs, at the least."""
_HAND_REACH = 4
"""In thumbnail pixels."""


class Trail:
    """Where a hand has moved since the table was calm, and where something has moved by itself."""

    def __init__(self, frame: Frame) -> None:
        self.by_hand, self.by_itself = frame.nothing(), frame.nothing()
        self._frame, self._hands, self._free = frame, frame.nothing(), frame.nothing()

    def note(self, frame: Frame, find_hands: Callable[[Frame], Mask]) -> None:
        moving = changes(frame, self._frame, shake=True)
        if moving.any():
            hands = grown(find_hands(frame), _HAND_REACH)
            free = moving & ~hands & ~self._hands
            # One change by itself is a cut in the video, or a frame rate too low to tell.
            rolling = free if self._free.any() else frame.nothing()
            self.by_hand |= moving & ~free
            self.by_itself |= rolling
            self._hands, self._free = hands, free
        else:
            self._free = moving
        self._frame = frame


def set_aside(survey: Survey, gone: Sequence[Lying], trail: Trail) -> None:
    """Moves the kept dice from `survey.thrown` to `survey.left`, and puts a question on those that may be either.

    `gone` are the dice that left the table since the last throw.
    """
    frame, away = survey.frame, [*survey.missing, *gone]
    origins: dict[Reading, tuple[Lying, bool]] = {}
    matches = [(die, was, _lies_as(frame, die, was)) for die in survey.thrown for was in away if _may_be(die, was.die)]
    for die, was, is_unturned in sorted(matches, key=lambda match: not match[2]):
        place = frame.discs([die], 0.6)
        has_rolled = share(trail.by_itself, place) > _ROLLED_OVER
        has_glided = is_unturned and not was.was_lifted
        if die not in origins and was in away and (has_glided or not has_rolled):
            origins[die] = was, is_unturned
            away.remove(was)

    is_a_throw = len(origins) < len(survey.thrown)
    all_came_back = not away and all(was.was_lifted for was, _ in origins.values())
    for die, (was, is_unturned) in origins.items():
        place = frame.discs([die], 0.6)
        was_placed = bool(trail.by_hand[place].any())
        was_followed = was_placed or bool(trail.by_itself[place].any())
        if is_a_throw and was.was_lifted:
            continue  # It was picked up, and came down with the others.
        if is_a_throw:
            is_kept = is_unturned and was_followed
        elif all_came_back:
            is_kept = was_placed
        else:  # Two dice are thrown to the faces they had once in 18 times at most, and one to its face and turn less.
            is_kept = len(origins) > 1 or is_unturned or (was_placed and not was.was_lifted)
        survey.thrown.remove(die)
        if is_kept:
            survey.keep(die, was)
        else:
            survey.thrown.append(replace(die, sure=False, doubt=KEPT_OR_THROWN))


def _may_be(die: Reading, before: Reading) -> bool:
    """Colours are compared only where the difference is plain: the reader may call one die white, then yellow."""
    is_other_colour = die.colour != before.colour and {die.colour, before.colour} <= {"red", "green", "blue", "black"}
    return UNREAD not in (die.doubt, before.doubt) and values(die.faces) == values(before.faces) and not is_other_colour


def _lies_as(frame: Frame, die: Reading, was: Lying) -> bool:
    place = surroundings(frame.picture, replace(die, size=was.die.size))
    return compare(was.patch, place, reach=0.2, turns=_SLIDE_TURNS).is_similar
