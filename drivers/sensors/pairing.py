"""Two sensor dice as one double die: matching their halves, and choosing them by rolling."""

from dataclasses import dataclass

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag
from drivers.sensors.receiver import Receiver

HALF_SECONDS = 30.0
"""How long half a throw waits for the other half."""
KEPT_SECONDS = 1.5
"""A roll older than this was kept by its die while the link was down."""
TOGETHER_SECONDS = 2.0
"""Two rolls that come in late belong to one throw only if the dice came to rest this close in time."""
PAIRING_SECONDS = 60.0


@dataclass(eq=False)
class Rest:
    """One sensor die, come to rest after a throw."""

    receiver: Receiver
    die_id: str
    face: int
    at: float
    heard: float
    roll_id: str | None = None
    receipt: bytes | None = None
    on_table: bool = True
    """The die still lies as it fell, so a partner that is thrown afterwards completes it."""
    set_by_hand: bool = False
    asked: bool = False

    @property
    def was_kept(self) -> bool:
        return self.heard - self.at > KEPT_SECONDS


class Halves:
    """The rolls of paired dice that still lack their other half."""

    def __init__(self) -> None:
        self.waiting: list[Rest] = []

    def lying(self, die_id: str) -> Rest | None:
        return next((rest for rest in self.waiting if rest.die_id == die_id and rest.on_table), None)

    def disturb(self, die_id: str, face: int | None = None) -> None:
        """The die now shows `face`, or nobody knows what. Its roll stays, in case the partner has kept its own."""
        if (rest := self.lying(die_id)) and rest.face != face:
            rest.on_table = False

    def thrown_with(self, rest: Rest, partner: str) -> Rest | None:
        near = [other for other in self.waiting if other.die_id == partner]
        nearest = min(near, key=lambda other: abs(other.at - rest.at), default=None)
        return nearest if nearest and abs(nearest.at - rest.at) <= TOGETHER_SECONDS else None

    def remove(self, *rests: Rest) -> None:
        self.waiting = [rest for rest in self.waiting if rest not in rests]

    def expire(self, now: float) -> list[Rest]:
        expired = [rest for rest in self.waiting if now - rest.heard > HALF_SECONDS]
        self.remove(*expired)
        return expired


class PairingByRoll:
    """Asks for the outer die to be rolled, then the inner one. These rolls do not reach the game."""

    def __init__(self, bag: Bag, now: float) -> None:
        self._bag = bag
        self._outer: str | None = None
        self._deadline = now + PAIRING_SECONDS
        self.active = True
        self.prompt = "Roll the outer die now."

    def rolled(self, die_ids: list[str]) -> None:
        role = "inner" if self._outer else "outer"
        if len(die_ids) > 1:
            self.prompt = f"More than one die rolled. Roll only the {role} die now."
        elif self._outer is None:
            self._outer = die_ids[0]
            self.prompt = f"{self._bag.dice[self._outer].name} is the outer die. Roll the inner die now."
        elif die_ids[0] == self._outer:
            self.prompt = "That was the outer die again. Roll the inner die now."
        else:
            self._finish(self._outer, die_ids[0])

    def _finish(self, outer: str, inner: str) -> None:
        self.active = False
        try:
            self._bag.pair(outer, inner)
            self.prompt = f"Paired: {self._bag.dice[outer].name} outside, {self._bag.dice[inner].name} inside."
        except Refusal as refusal:
            self.prompt = str(refusal)

    def tick(self, now: float) -> None:
        if self.active and now > self._deadline:
            self.active = False
            self.prompt = "Pairing has stopped, because two dice were not rolled within a minute."
