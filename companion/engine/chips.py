"""Chips on a question: each gives its answer, and those of the next few questions, in one tap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Chip:
    label: str
    answers: Mapping[str, Any]
    """In order, by their questions' keys."""
    icons: Sequence[str] = ()
    """Drawn in place of the label."""


@dataclass(frozen=True, slots=True)
class ChipRow:
    title: str
    chips: Sequence[Chip]
    icon: str | None = None
    tallies: bool = False
    """Its chips only set some parts of the numbers on one screen, whose own keys then wait under "More"."""
