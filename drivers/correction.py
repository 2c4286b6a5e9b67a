"""What a person said of a roll, as it travels back to its driver on the `correction` topic."""

from dataclasses import dataclass
from typing import Any

from drivers.dice import Die, dice_from_json


@dataclass(frozen=True, slots=True)
class Correction:
    roll: str
    dice: tuple[Die, ...]
    """None are left if the roll was voided. Each has the `center` of its reading, unless it cannot be told which."""
    dropped: tuple[Die, ...] = ()
    """Readings that were no die at all."""

    def to_json(self) -> dict[str, Any]:
        verdict = {"dice": [die.to_json() for die in self.dice]} if self.dice else {"voided": True}
        dropped = {"dropped": [die.to_json() for die in self.dropped]} if self.dropped else {}
        return {"id": self.roll, **verdict, **dropped}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Correction":
        """Raises DiceError."""
        dice = () if data.get("voided") else dice_from_json(data.get("dice"))
        return cls(str(data.get("id")), dice, dice_from_json(data["dropped"]) if data.get("dropped") else ())
