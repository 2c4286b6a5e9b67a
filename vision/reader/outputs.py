"""What the numbers that come out of each net mean. Places and lengths are in sides of the net's view."""

from itertools import accumulate

from vision.reading import COLOURS, KINDS, WORDS


def _slices(**lengths: int) -> dict[str, slice]:
    ends = accumulate(lengths.values())
    return {name: slice(end - length, end) for (name, length), end in zip(lengths.items(), ends, strict=True)}


NETS = ("finder", "die", "pips", "numeral", "word")

FINDER_STRIDE = 8
FINDER_SPAN = 48
"""The finder's maps are a die's odds, its offset in cells, and the logarithm of its span over this many pixels."""

NOT_A_DIE = len(KINDS)
OTHER_DIE = NOT_A_DIE + 1
"""A numbered or polyhedral die."""
_DIE = _slices(
    kind=len(KINDS) + 1,
    pips=6,
    digit=10,
    word=len(WORDS),
    colour=len(COLOURS),
    cocked=1,
    glare=1,
    center=2,
    log_span=1,
    log_inner=1,
    lean=2,
    slant=1,
    other=1,
    familiar=1,
)
DIE_WIDTH, TAUGHT_DIE_WIDTH = _DIE["other"].stop, _DIE["familiar"].stop
"""No net says that a die is familiar: only an owner's lesson does."""
NEVER = -6.0
"""The logit of an output that a net lacks."""
# Models of format 1 end before "other", which is why it stands apart from the rest of the kinds.
DIE: dict[str, slice | list[int]] = {**_DIE, "kind": [*range(OTHER_DIE), _DIE["other"].start]}
TOP_MAP, PIP_MAP, INNER_MAP = range(3)
SLANT_UNIT = 45.0
INNER_UNIT = 0.25

INNER_COLOURS = ("red", "white", "blue")
"""The order in which three inner dice are reported; any other colour is the next class."""
PIPS = _slices(pips=6, colour=len(INNER_COLOURS) + 1, visible=1, center=2)

NUMERAL = _slices(mark=10 + 1, visible=1)
WORD = _slices(mark=len(WORDS) + 1)
"""These two nets read only marks that stand nearly upright, and their last class is for any other turn."""


def hint_weight(error: float) -> float:
    """How far the die net may trust a lean that is known to within `error`."""
    return 1 / (1 + (error / 0.2) ** 2)
