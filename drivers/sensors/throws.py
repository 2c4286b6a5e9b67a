"""Turns what the sensor dice of one table say into roll events: one event for the dice that were thrown together."""

import asyncio
import contextlib
import hashlib
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from drivers.dice import MAX_DICE, Die
from drivers.event import RollEvent, new_id
from drivers.refusal import Refusal
from drivers.sensors.bag import DOUBLES, Bag, KnownDie
from drivers.sensors.meaning import Meaning
from drivers.sensors.pairing import KEPT_SECONDS, Halves, PairingByRoll, Rest
from drivers.sensors.receiver import Receiver

STRAGGLER_SECONDS = 4.0
"""How long dice at rest wait for one that is still rolling. Its ending may never come."""
IN_HAND_SECONDS = 20.0
"""A die that began to roll longer ago than this is in somebody's hand, not in this throw."""
ASK_SECONDS = 0.6
ASK_KEPT_SECONDS = 5.0
TICK_SECONDS = 0.2
REMEMBERED_ROLLS = 4096


@dataclass
class _Gathering:
    rolling: set[str]
    deadline: float
    rests: list[Rest] = field(default_factory=list)


class Throws:
    """Each player's dice are gathered apart, and the shared dice together. Call it from one event loop."""

    def __init__(self, bag: Bag, clock: Callable[[], float] = time.monotonic) -> None:
        self.bag = bag
        self.clock = clock
        self.receivers: list[Receiver] = []
        self.faces: dict[str, int] = {}
        """What each die shows, where that is known."""
        self.pairing: PairingByRoll | None = None
        self.absent_partners: dict[str, str] = {}
        """Dice that are half of a pair whose other die has never been seen, with what that die was called."""
        self._rolling: dict[str, float] = {}
        self._lost: dict[str, float] = {}
        self._gatherings: dict[str | None, _Gathering] = {}
        self._halves = Halves()
        self._is_done: OrderedDict[str, bool] = OrderedDict()

    def name(self, die_id: str) -> str:
        return self.bag.dice[die_id].name if die_id in self.bag.dice else die_id

    def is_wanted_as_half(self, die_id: str) -> bool:
        return bool(
            self.bag.pair_of(die_id) or die_id in self.absent_partners or (self.pairing and self.pairing.active)
        )

    def hear(self, receiver: Receiver, die_id: str, meaning: Meaning) -> None:
        if die_id not in self.bag.dice:
            return
        if meaning.face is not None or meaning.event in ("rolling", "handling"):
            self._lost.pop(die_id, None)
        if meaning.event == "settled" and meaning.face is not None:
            self._settle(receiver, die_id, meaning.face, meaning)
        elif meaning.event == "rolling":
            self._close_gathering_of(die_id)
            self._rolling[die_id] = self.clock()
            self.faces.pop(die_id, None)
        elif meaning.event == "handling":
            self.faces.pop(die_id, None)
            self._stop_waiting_for(die_id)
        elif meaning.event == "moved":
            self._lie(die_id, meaning.face)
        elif meaning.event == "crooked":
            receiver.say(die_id, f"{self.name(die_id)} is cocked: roll it again.")
            self._lie(die_id, None)
        elif meaning.event == "identity" and meaning.face is not None:
            self._lie(die_id, meaning.face)

    def lose(self, receiver: Receiver, die_id: str) -> None:
        """The link to a die is down, so nobody knows what becomes of it."""
        self._lost[die_id] = self.clock()
        if die_id in self._rolling:
            receiver.say(die_id, f"Lost {self.name(die_id)} while it moved. If its roll does not show, roll it again.")
            self._lie(die_id, None)

    def _settle(self, receiver: Receiver, die_id: str, face: int, meaning: Meaning) -> None:
        now, age = self.clock(), (meaning.age_ms or 0) / 1000
        rest = Rest(receiver, die_id, face, now - age, now, meaning.roll_id, meaning.receipt)
        if self._is_resent(rest):
            return
        if partner := self.absent_partners.get(die_id):
            receiver.say(die_id, f"{self.name(die_id)} is not counted until its partner, {partner}, is found. Wake it.")
            self._acknowledge(rest)
            self._lie(die_id, face)
            return
        receiver.unsay(die_id)
        if rest.was_kept:
            self._take_kept(rest)
            return
        self._close_gathering_of(die_id)
        self._halves.disturb(die_id)
        self.faces[die_id] = face
        owner = self._owner(die_id)
        if owner not in self._gatherings:
            rolling = {other for other, since in self._rolling.items() if now - since < IN_HAND_SECONDS}
            together = {other for other in rolling if self._owner(other) == owner}
            self._gatherings[owner] = _Gathering(together, now + STRAGGLER_SECONDS)
        self._gatherings[owner].rests.append(rest)
        self._stop_waiting_for(die_id)

    def _is_resent(self, rest: Rest) -> bool:
        if rest.roll_id is None:
            return False
        if rest.roll_id in self._is_done:
            if self._is_done[rest.roll_id]:
                self._acknowledge(rest)
            return True
        self._is_done[rest.roll_id] = False
        if len(self._is_done) > REMEMBERED_ROLLS:
            self._is_done.popitem(last=False)
        return False

    def _take_kept(self, rest: Rest) -> None:
        rest.on_table = False
        if self.bag.pair_of(rest.die_id) is None:
            self._publish([(rest,)])
        else:
            self._halves.waiting.append(rest)
            self._join_kept(rest)

    def _join_kept(self, rest: Rest) -> None:
        """Halves of which either came in late are matched by when they fell."""
        pair = self.bag.pair_of(rest.die_id)
        if pair is None or rest not in self._halves.waiting:
            return
        is_outer = pair[0].id == rest.die_id
        other = self._halves.thrown_with(rest, pair[is_outer].id)
        if other and (rest.was_kept or other.was_kept):
            self._halves.remove(rest, other)
            self._publish([(rest, other) if is_outer else (other, rest)])

    def _lie(self, die_id: str, face: int | None) -> None:
        """A die has stopped without a roll."""
        if face is None:
            self.faces.pop(die_id, None)
        else:
            self.faces[die_id] = face
        self._halves.disturb(die_id, face)
        self._stop_waiting_for(die_id)

    def _owner(self, die_id: str) -> str | None:
        return self.bag.dice[die_id].player if die_id in self.bag.dice else None

    def _stop_waiting_for(self, die_id: str) -> None:
        self._rolling.pop(die_id, None)
        owner = self._owner(die_id)
        gathering = self._gatherings.get(owner)
        if gathering:
            gathering.rolling.discard(die_id)
        if not gathering or not gathering.rolling or len(gathering.rests) >= MAX_DICE:
            self._close(owner)

    def _close_gathering_of(self, die_id: str) -> None:
        """A die that is thrown again has ended the throw that it was part of."""
        for owner, gathering in list(self._gatherings.items()):
            if any(rest.die_id == die_id for rest in gathering.rests):
                self._close(owner)

    def _close(self, owner: str | None) -> None:
        gathering = self._gatherings.pop(owner, None)
        rests = [rest for rest in gathering.rests if rest.die_id in self.bag.dice] if gathering else []
        if rests and self.pairing and self.pairing.active:
            self.pairing.rolled([rest.die_id for rest in rests])
            self._acknowledge(*rests)
            return
        loose = [rest for rest in rests if self.bag.pair_of(rest.die_id) is None]
        self._halves.waiting += [rest for rest in rests if rest not in loose]
        if dice := [*self._whole_pairs(owner), *((rest,) for rest in loose)]:
            self._publish(dice)
        for rest in rests:
            self._join_kept(rest)

    def _whole_pairs(self, owner: str | None) -> list[tuple[Rest, ...]]:
        whole: list[tuple[Rest, ...]] = []
        for inner in [rest for rest in self._halves.waiting if rest.on_table and self._owner(rest.die_id) == owner]:
            pair = self.bag.pair_of(inner.die_id)
            # A die whose face is unknown is in the air or in a hand.
            if pair is None or pair[1].id != inner.die_id or any(die.id not in self.faces for die in pair):
                continue
            if outer := self._outer_half(pair[0], inner):
                self._halves.remove(outer, inner)
                whole.append((outer, inner))
        return whole

    def _outer_half(self, die: KnownDie, inner: Rest) -> Rest | None:
        outer = self._halves.lying(die.id)
        if inner.receiver.sink.awaited.shake:
            outer = outer or Rest(inner.receiver, die.id, self.faces[die.id], inner.at, inner.heard)
            outer.set_by_hand = True
        return outer

    def _publish(self, dice: list[tuple[Rest, ...]]) -> None:
        rests = [rest for halves in dice for rest in halves]
        last = max(rests, key=lambda rest: rest.heard)
        age = self.clock() - max(rest.at for rest in rests)
        event = RollEvent(
            dice=tuple(self._die(*halves) for halves in dice),
            source=last.receiver.sink.source,
            id=_event_id(rests),
            age_ms=round(age * 1000) if age > KEPT_SECONDS else None,
            player=self._owner(last.die_id),
        )
        last.receiver.sink.publish(event)
        for rest in rests:
            rest.receiver.unsay(f"half of {rest.die_id}")
        self._acknowledge(*rests)

    def _die(self, outer: Rest, inner: Rest | None = None) -> Die:
        known = self.bag.dice[outer.die_id]
        if inner is None:
            return Die(known.kind, outer.face, colour=known.colour, die_id=known.id)
        return Die(
            DOUBLES[known.kind],
            outer.face,
            (inner.face,),
            colour=known.colour,
            die_id=f"{outer.die_id}+{inner.die_id}",
            set_by_hand=outer.set_by_hand,
        )

    def _acknowledge(self, *rests: Rest) -> None:
        for rest in rests:
            if rest.roll_id and rest.roll_id in self._is_done:
                self._is_done[rest.roll_id] = True
            if rest.receipt:
                rest.receiver.send(rest.die_id, rest.receipt)

    def tick(self) -> None:
        """Do what is due by the clock."""
        now = self.clock()
        for owner, gathering in list(self._gatherings.items()):
            if now >= gathering.deadline:
                for die_id in gathering.rolling:
                    self._rolling.pop(die_id, None)
                    self._halves.disturb(die_id)
                self._close(owner)
        for die_id, since in list(self._lost.items()):
            # It may be thrown again unheard, so its face holds only for the throw that was under way.
            if now - since >= STRAGGLER_SECONDS:
                del self._lost[die_id]
                self._lie(die_id, None)
        for rest in self._halves.expire(now):
            self._acknowledge(rest)
            if rest.on_table:
                notice = f"{self.name(rest.die_id)} was rolled without its partner: not counted."
                rest.receiver.say(f"half of {rest.die_id}", notice)
        for rest in self._halves.waiting:
            self._ask_for_other_half(rest, now)
        if self.pairing:
            self.pairing.tick(now)
        for receiver in self.receivers:
            receiver.report()

    def _ask_for_other_half(self, rest: Rest, now: float) -> None:
        pair = self.bag.pair_of(rest.die_id)
        if pair is None:
            return
        role, missing = ("inner", pair[1]) if pair[0].id == rest.die_id else ("outer", pair[0])
        about, waited = f"half of {rest.die_id}", now - rest.heard
        if rest.on_table:
            if not rest.asked and waited > ASK_SECONDS:
                rest.receiver.say(about, f"Roll the {role} die too ({missing.name}).")
                rest.asked = True
        elif rest.was_kept:
            if not rest.asked and waited > ASK_KEPT_SECONDS:
                rest.receiver.say(about, f"The {role} die ({missing.name}) missed a throw. Roll both again.")
                rest.asked = True
        elif rest.asked:
            rest.receiver.unsay(about)
            rest.asked = False

    def finish(self) -> None:
        """Publish the dice that are at rest, without waiting for any others."""
        for owner in list(self._gatherings):
            self._close(owner)

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                # A bag that has become unreadable must not stop the game: the dice go on as last read.
                with contextlib.suppress(Refusal):
                    self.bag.refresh()
                self.tick()
        finally:
            self.finish()


def _event_id(rests: list[Rest]) -> str:
    """Where the dice number their rolls, the same throw always gets the same id, and the tracker logs it once."""
    ids = sorted(rest.roll_id for rest in rests if rest.roll_id)
    if len(ids) < len(rests):
        return new_id()
    return ids[0] if len(ids) == 1 else hashlib.sha256("+".join(ids).encode()).hexdigest()[:32]
