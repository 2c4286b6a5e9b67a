"""What the game awaits, as a driver is told it on `state`."""

from dataclasses import dataclass
from typing import Any

from drivers.dice import KINDS, MAX_DICE


@dataclass(frozen=True, slots=True)
class Awaited:
    kinds: tuple[str, ...] = ()
    """One entry for each die still awaited. Empty if that is unknown, or if anything goes."""
    stand_ins: tuple[str, ...] = ()
    """Other kinds that the game would take. Where a double d6 stands in for a rarer die, `kinds` names it already."""
    shake: bool = False
    """The outer face is set by hand, and only the inner die is thrown."""
    hand: bool = False
    """More throws of a hand are awaited, so a die that is set aside with the same face is kept, not thrown."""

    def to_json(self) -> dict[str, Any]:
        """Its part of `state.awaiting`."""
        return {"dice": list(self.kinds), "stand_ins": list(self.stand_ins), "shake": self.shake, "hand": self.hand}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Awaited":
        """Whatever cannot be made out counts as unknown: the tracker may be of another version."""
        if not isinstance(awaiting := state.get("awaiting"), dict):
            return cls()
        kinds, stand_ins = _kinds(awaiting.get("dice")), _kinds(awaiting.get("stand_ins"))
        return cls(kinds, stand_ins, awaiting.get("shake") is True, awaiting.get("hand") is True)

    def with_pairs(self) -> "Awaited":
        """What will be thrown at a table where two ordinary dice stand in for a double d6."""
        if "double_d6" not in self.kinds + self.stand_ins:
            return self
        kinds = tuple(half for kind in self.kinds for half in (("d6", "d6") if kind == "double_d6" else (kind,)))
        others = dict.fromkeys([*self.stand_ins, "double_d6", "d6"])
        return Awaited(kinds, tuple(kind for kind in others if kind not in kinds), self.shake, self.hand)


def _kinds(listed: object) -> tuple[str, ...]:
    if isinstance(listed, list) and all(isinstance(kind, str) and kind in KINDS for kind in listed):
        return tuple(listed[:MAX_DICE])
    return ()
