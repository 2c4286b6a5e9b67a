"""A game described as data, which one renderer draws on screen and on paper.

An `icon` is the id of a symbol in the game's art.svg. A colour is "#rrggbb". Ids of spaces, tokens and cards share one
namespace, which an option's `spot` points into; players never see them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Terrain = Literal["water", "deep", "sand", "grass", "forest", "rock", "lava", "wood", "jelly", "paper", "night", "none"]


@dataclass(frozen=True, slots=True)
class Space:
    """Board units are free, with y downward; the renderer fits the whole. An ordinary space is about 1 across."""

    id: str
    x: float
    y: float
    shape: Literal["hex", "circle", "square", "island", "polygon", "point"] = "circle"
    """A hex is flat-topped. An island has a ragged coast. A point is unseen until it holds a token or can be tapped."""
    size: float = 1.0
    """Its width: for a hex, corner to corner."""
    terrain: Terrain = "paper"
    name: str = ""
    """What a screen reader or a tooltip calls it."""
    label: str = ""
    """Written on the board."""
    icon: str | None = None
    badge: str = ""
    """A number or a few letters, in a bubble."""
    border: str | None = None
    seat: int | None = None
    """Its owner, whose colour and mark it carries."""
    outline: Sequence[Point] = ()
    """A polygon's corners, in board units."""


@dataclass(frozen=True, slots=True)
class Link:
    start: str
    end: str
    style: Literal["path", "dashed", "log", "arrow"] = "path"
    colour: str | None = None
    icon: str | None = None
    bend: float = 0.0
    """How far its middle bows to the side, in board units, so that two links can join the same spaces."""


@dataclass(frozen=True, slots=True)
class Token:
    """Tokens on one space are laid out side by side. One that keeps its id glides when it moves."""

    id: str
    space: str
    icon: str
    name: str
    seat: int | None = None
    colour: str | None = None
    badge: str = ""
    size: float = 0.5


@dataclass(frozen=True, slots=True)
class Board:
    spaces: Sequence[Space]
    links: Sequence[Link] = ()
    tokens: Sequence[Token] = ()
    backdrop: Terrain = "deep"
    compass: bool = False


@dataclass(frozen=True, slots=True)
class Fact:
    """A thing and how many of it, or any short labelled value."""

    label: str
    value: int | str = ""
    icon: str | None = None


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    title: str
    icon: str | None = None
    text: str = ""
    facts: Sequence[Fact] = ()
    badge: str = ""
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    cards: Sequence[Card] = ()
    facts: Sequence[Fact] = ()
    small: bool = False
    """Draw the cards as counters or chips."""
    seat: int | None = None
    """Whose things these are: they are shown with that player."""
    private: bool = False
    """Marks for its owner that the others cannot see this."""
    board: Board | None = None


@dataclass(frozen=True, slots=True)
class View:
    board: Board | None = None
    panels: Sequence[Panel] = ()
    headline: str = ""
    """Where the turn stands, as in "3 action points left"."""


@dataclass(frozen=True, slots=True)
class Score:
    total: int | None
    """None while it is secret."""
    parts: Sequence[Fact] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """A round or a box of the score sheet."""

    label: str
    cells: Sequence[int | str | None]
    """One for each seat. None is open."""
    id: str = ""
    """An option with this `spot` is tapped in the cell of the seat that is asked."""
    note: str = ""
    """How it scores."""
    is_total: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    """Part of the print-and-play kit: a board on its own page, or pieces to cut out, listed as often as needed."""

    title: str
    board: Board | None = None
    cards: Sequence[Card] = ()
    counters: Sequence[Card] = ()
    note: str = ""
