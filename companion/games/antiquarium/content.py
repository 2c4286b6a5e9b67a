"""The discovery chips, as content.toml gives them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

ChipClass = Literal["artifact", "lore", "hazard"]
CLASSES: dict[ChipClass, str] = {"artifact": "an artifact", "lore": "lore", "hazard": "a hazard"}


@dataclass(frozen=True)
class Artifact:
    id: str
    name: str
    copies: int


@dataclass(frozen=True)
class Chip:
    kind: ChipClass
    subject: str
    """The artifact that it is or tells of, or the hazard's mini-game."""
    name: str

    @property
    def icon(self) -> str:
        return f"{self.subject}-lore" if self.kind == "lore" else self.subject


@dataclass(frozen=True)
class Content:
    artifacts: tuple[Artifact, ...]
    lore_per_artifact: int
    hazards: dict[str, int]

    @cached_property
    def chips(self) -> list[Chip]:
        """In this order, a sorted hand has each artifact beside its lore."""
        chips = []
        for artifact in self.artifacts:
            chips += [Chip("artifact", artifact.id, artifact.name)] * artifact.copies
            chips += [Chip("lore", artifact.id, f"{artifact.name} lore")] * self.lore_per_artifact
        for hazard, copies in self.hazards.items():
            chips += [Chip("hazard", hazard, hazard.capitalize())] * copies
        return chips
