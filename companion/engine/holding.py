"""What a player holds, worked out from the throws alone. Where they leave it open, each possible hand goes on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from companion.engine.prompts import Refused, Surplus
from companion.engine.rolling import as_plain
from companion.engine.table import counted
from drivers.dice import KINDS, Die, dice_text

Faces: TypeAlias = tuple[int, ...]
Places: TypeAlias = tuple[int, ...]

MOST_VERSIONS = 64
"""Five dice thrown three times stay well within this. Only a long run of dice set aside unseen can pass it."""


class Held(NamedTuple):
    face: int
    read_as: int
    """Before a correction. A camera may go on calling the die so."""
    die_id: str | None


def usual_keep(faces: Faces) -> Any:
    """Players keep dice that are alike or in a row, and then high ones."""
    alike = sum(count for count in Counter(faces).values() if count > 1)
    is_run = len(set(faces)) == len(faces) > 2 and faces[-1] - faces[0] < len(faces)
    return len(faces) if is_run else alike, -len(set(faces)), sum(faces)


@dataclass(frozen=True)
class Keeping:
    """A game's rules for its hand."""

    size: int
    kind: str
    sets_aside: bool
    objection: Callable[[Faces], str | None]
    likely: Callable[[Faces], Any]

    def objection_to(self, kept: Faces) -> str | None:
        if not kept:
            return "Set aside at least one die before you throw again." if self.sets_aside else None
        return self.objection(kept)


@dataclass(frozen=True)
class Version:
    """One way in which the hand may stand."""

    dice: tuple[Held, ...] = ()
    """Those carried over come first. A tap names a die by its place here, so it outlasts a correction of the face."""
    carried: int = 0
    aside: tuple[Faces, ...] = ()
    spares: Faces = ()
    """Seen lying there, and no part of the hand."""

    def faces(self, places: Iterable[int] | None = None) -> Faces:
        return tuple(sorted(die.face for die in (self.dice if places is None else [self.dice[p] for p in places])))

    @property
    def kept(self) -> tuple[Faces, ...]:
        """What tells it from the other versions."""
        return self.aside or (self.faces(range(self.carried)),)

    def seen_among(self, places: Iterable[int], lying: Counter[int]) -> Places:
        """Which of the dice in these places can be among the faces that lie there."""
        left, seen = lying.copy(), []
        for as_read in (False, True):
            for place in places:
                face = self.dice[place].read_as if as_read else self.dice[place].face
                if place not in seen and left[face] > 0:
                    left[face] -= 1
                    seen.append(place)
        return tuple(sorted(seen))


@dataclass(frozen=True)
class Holding:
    rules: Keeping
    versions: tuple[Version, ...] = (Version(),)
    """The likeliest first."""
    marks: Places | None = None
    """The dice that were tapped to be kept."""
    arriving: tuple[Held, ...] = ()
    """A throw that is not yet whole."""
    thrown: int = 0
    shares_dice: bool = False
    """One sensor die has served as two, so its id no longer tells a place."""

    @property
    def shown(self) -> Version:
        return self.versions[0]

    def legal_keeps(self) -> list[Places]:
        """The likeliest first."""
        count = len(self.shown.dice)
        keeps = (keep for size in range(count + self.rules.sets_aside) for keep in combinations(range(count), size))
        legal = [keep for keep in keeps if not self.rules.objection_to(self.shown.faces(keep))]
        return sorted(legal, key=lambda keep: self.rules.likely(self.shown.faces(keep)), reverse=True)

    def to_throw(self, keep: Places) -> int:
        """Once every die is set aside, all of them are thrown again."""
        left = len(self.shown.dice) - len(keep)
        return left if left or (self.thrown and not self.rules.sets_aside) else self.rules.size

    @property
    def awaited(self) -> int:
        """Where nothing is tapped, any number may come: this is the most, or for dice set aside the likeliest."""
        untapped = self.legal_keeps()[:1] if self.rules.sets_aside and self.thrown and self.marks is None else []
        return self.to_throw(untapped[0] if untapped else self.marks or ()) - len(self.arriving)

    def marked(self, places: Places) -> "Holding":
        """Tapping dice also says that the hand is as shown."""
        objection = self.rules.objection_to(self.shown.faces(places))
        if places and objection and (self.arriving or not any(set(places) <= set(k) for k in self.legal_keeps())):
            raise Refused(objection)
        if self.arriving and (objection or self.to_throw(places) < len(self.arriving)):
            raise Refused(objection or f"{counted(len(self.arriving), 'die is', 'dice are')} thrown again already.")
        marks = places if places or self.arriving or not self.rules.sets_aside else None
        return replace(self, versions=self.versions[:1], marks=marks)._once_whole()

    def after(self, dice: Sequence[Die], kept: Sequence[Die] | None, reading: Sequence[Die] | None) -> "Holding":
        """With this throw. Raises Refused."""
        kind = self.rules.kind
        lying = None if kept is None else Counter(die.shell for die in kept if die.kind == kind)
        has_doubles = any(die.kind != kind for die in dice)
        now = self
        if self.thrown and not self.arriving:
            if not (has_doubles or self.shares_dice) and len(dice) <= len(self.shown.dice) - self.rules.sets_aside:
                throw = self._held(dice, reading, len(dice))
                ways, is_told = self._ways_to_keep(throw, lying)
                if is_told or self.marks is None:
                    return self._thrown_again(ways, throw, lying)
            if self.marks is None:
                now = replace(self, marks=self._untapped(lying, has_doubles))
            if objection := self.rules.objection_to(self.shown.faces(now.marks or ())):
                raise Refused(objection)
        arriving = now.arriving + now._held(dice, reading, now.awaited)
        ids = [die.die_id for die in arriving if die.die_id]
        shares_dice = self.shares_dice or (len(set(ids)) < len(ids) and not has_doubles)
        versions = now.versions
        if lying is not None:
            ours = Counter(die.face for die in now.arriving)
            ours.update(() if self.rules.sets_aside else self.shown.faces(now.marks or ()))
            versions = tuple(replace(each, spares=tuple((lying - ours).elements())) for each in versions)
        return replace(now, versions=versions, arriving=arriving, shares_dice=shares_dice)._once_whole()

    def _held(self, dice: Sequence[Die], reading: Sequence[Die] | None, most: int) -> tuple[Held, ...]:
        kind = self.rules.kind
        plain = as_plain(dice, most) if kind == "d6" else dice
        usable = [die for die in plain if die.kind == kind]
        wanted = f"{most} × {KINDS[kind].label}"
        if not usable:
            raise Refused(f"The game waits for {wanted}, not for {dice_text(dice) or 'no dice'}.")
        faces = sum(1 + len(die.inner) for die in dice)
        # Only the last double die may have a face to spare.
        if len(usable) > most or len(usable) < len(plain) or faces > most + 1:
            raise Surplus(f"The game waits for {wanted}, and {len(dice)} dice were thrown.")
        is_alike = reading and [die.kind for die in reading] == [die.kind for die in plain]
        read = reading if reading and is_alike else plain
        return tuple(Held(die.shell, was.shell, die.die_id) for die, was in zip(plain, read, strict=True))

    def _untapped(self, lying: Counter[int] | None, has_doubles: bool) -> Places:
        """What was kept, where the number of dice thrown cannot tell."""
        every = tuple(range(len(self.shown.dice)))
        if not (has_doubles or self.shares_dice):
            is_hot = self.rules.sets_aside and not self.rules.objection_to(self.shown.faces())
            return every if is_hot else ()
        if lying and (seen := self.shown.seen_among(every, lying - Counter(self.shown.spares))):
            return seen
        if not self.rules.sets_aside:
            return ()
        if len({self.shown.faces(keep) for keep in self.legal_keeps()}) != 1:
            raise Refused("Tap the dice that you set aside, and then use this roll.")
        return self.legal_keeps()[0]

    def _ways_to_keep(
        self, throw: tuple[Held, ...], lying: Counter[int] | None
    ) -> tuple[list[tuple[Version, Places]], bool]:
        """Those that fit the evidence best, and whether it accounts for every die."""
        ids, count = {die.die_id for die in throw} - {None}, len(self.shown.dice) - len(throw)

        def fit(version: Version, keep: Places) -> tuple[int, int]:
            by_id = sum(die.die_id in ids for place, die in enumerate(version.dice) if place not in keep)
            return by_id, len(version.seen_among(keep, lying - Counter(version.spares))) if lying else 0

        ways = [(each, keep) for each in self.versions for keep in combinations(range(len(each.dice)), count)]
        fits = [fit(*way) for way in ways]
        best = max(fits)
        is_told = best[0] == len(throw) or (best[1] == count and (count > 0 or lying is not None))
        return [way for way, its_fit in zip(ways, fits, strict=True) if its_fit == best], is_told

    def _thrown_again(
        self, ways: list[tuple[Version, Places]], throw: tuple[Held, ...], lying: Counter[int] | None
    ) -> "Holding":
        def likelihood(way: tuple[Version, Places]) -> Any:
            version, keep = way
            seen = len(version.seen_among(keep, lying)) if lying else 0
            return seen, -self.versions.index(version), self.rules.likely(version.faces(keep))

        ways.sort(key=likelihood, reverse=True)
        legal = [(version, keep) for version, keep in ways if not self.rules.objection_to(version.faces(keep))]
        if not legal:
            raise Refused(self.rules.objection_to(ways[0][0].faces(ways[0][1])) or "")
        versions = (self._next(version, keep, throw, lying) for version, keep in legal)
        return replace(self, versions=tuple(_distinct(versions))[:MOST_VERSIONS], marks=None, thrown=self.thrown + 1)

    def _next(self, version: Version, keep: Places, throw: tuple[Held, ...], lying: Counter[int] | None) -> Version:
        if self.rules.sets_aside and self.thrown:
            spares = version.spares + version.faces(keep) if lying is None else tuple(lying.elements())
            return Version(throw, 0, (*version.aside, version.faces(keep)), spares)
        kept = tuple(version.dice[place] for place in keep)
        spares = version.spares
        if lying is not None:
            # A kept die may lie out of view, so a spare one that shows its face is still spare.
            spares = tuple(((lying - Counter(version.faces(keep))) | (lying & Counter(spares))).elements())
        return Version(kept + throw, len(kept), (), spares)

    def _once_whole(self) -> "Holding":
        if not self.arriving or self.awaited:
            return self
        keep = self.marks or ()
        is_hot = self.rules.sets_aside and len(self.arriving) == self.rules.size
        following = (self._next(version, keep, self.arriving, None) for version in self.versions)
        versions = tuple(_distinct(replace(each, spares=self.shown.spares) if is_hot else each for each in following))
        # What was tapped stays tapped for the next throw.
        marks = tuple(range(len(keep))) if keep and not self.rules.sets_aside else None
        return replace(self, versions=versions, marks=marks, arriving=(), thrown=self.thrown + 1)


def _distinct(versions: Iterable[Version]) -> Iterator[Version]:
    seen = set()
    for version in versions:
        if (gist := tuple(sorted(version.kept))) not in seen:
            seen.add(gist)
            yield version
