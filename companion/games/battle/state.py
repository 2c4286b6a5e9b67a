"""The battles so far, and the one under way."""

from dataclasses import dataclass, field
from typing import Literal

Faces = tuple[int, ...]
Ending = Literal["taken", "held", "retreat"]


@dataclass(frozen=True)
class Content:
    attack_dice: int
    most_armies: int


@dataclass
class Side:
    seat: int
    began_with: int
    armies: int
    """Those still in the fight."""
    faces: Faces = ()
    """Its last throw, from high to low."""
    colour: str | None = None
    """Of its dice, once the camera has seen them by themselves."""

    @property
    def lost(self) -> int:
        return self.began_with - self.armies


@dataclass
class Battle:
    attack: Side
    defence: Side
    ending: Ending | None = None

    @property
    def winner(self) -> int:
        return (self.attack if self.ending == "taken" else self.defence).seat


@dataclass
class War:
    battles: list[Battle] = field(default_factory=list)

    @property
    def under_way(self) -> Battle | None:
        return self.battles[-1] if self.battles and self.battles[-1].ending is None else None

    def wins(self, seat: int) -> int:
        return sum(battle.ending is not None and battle.winner == seat for battle in self.battles)
