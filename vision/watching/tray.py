"""The part of the picture in which throws count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from vision.reading import Reading

if TYPE_CHECKING:
    from vision.pictures import Picture

LEAST_SIDE = 0.05
MARGIN = 0.07
"""Watched beyond the tray's edge, so that a die which lies across it is seen whole."""
_FORM = (
    "A tray area is left,top,right,bottom as fractions of the picture, such as 0.2,0.1,0.8,0.9, "
    f"and at least {LEAST_SIDE} across."
)


@dataclass(frozen=True)
class Tray:
    """Fractions of the picture's width and height, from the top left."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    def __post_init__(self) -> None:
        spans = (self.left, self.right), (self.top, self.bottom)
        if not all(start >= 0 and start + LEAST_SIDE <= end <= 1 for start, end in spans):
            raise ValueError(_FORM)

    @classmethod
    def of(cls, edges: Sequence[str | float]) -> "Tray":
        try:
            left, top, right, bottom = map(float, edges)
        except ValueError:
            raise ValueError(_FORM) from None
        return cls(left, top, right, bottom)

    def cut(self, picture: "Picture") -> "Picture":
        left, top, right, bottom = self._watched(picture.shape)
        return picture[top:bottom, left:right]

    def placed(self, dice: Sequence[Reading], shape: tuple[int, ...]) -> list[Reading]:
        """Of dice read in the cut, those in the tray, with their places in the whole picture."""
        left, top, right, bottom = self._watched(shape)
        placed = []
        for die in dice:
            x = (left + die.center[0] * (right - left)) / shape[1]
            y = (top + die.center[1] * (bottom - top)) / shape[0]
            if self.left <= x <= self.right and self.top <= y <= self.bottom:
                placed.append(replace(die, center=(x, y)))
        return placed

    def _watched(self, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
        height, width = shape[:2]
        margin = max(1.0, MARGIN * max(height, width))
        left, top = max(0, int(self.left * width - margin)), max(0, int(self.top * height - margin))
        return left, top, min(width, int(self.right * width + margin)), min(height, int(self.bottom * height + margin))


WHOLE_PICTURE = Tray()
