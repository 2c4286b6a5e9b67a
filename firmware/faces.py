"""Which way gravity points for each face. The sensor may be glued in at any angle, so each die is taught this."""

import json
import os

from firmware.vectors import degrees_between, mean, minus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.vectors import Vector

FILE = "faces.json"
COCKED_DEGREES = 12
SQUARE_DEGREES = 25  # how far from a right angle two faces may seem while the sensor's offset is unknown


class Faces:
    def __init__(self, gravities: "list[Vector]") -> None:
        """`gravities` holds the reading with the 1 on top, then the 2, and so on."""
        self._gravities = gravities
        # Opposite faces cancel out, which leaves the sensor's own offset.
        self._offset = mean(gravities)

    def read(self, gravity: "Vector") -> "tuple[int, bool]":
        """The face on top, and whether the die lies flat."""
        tilts = [degrees_between(minus(gravity, self._offset), minus(face, self._offset)) for face in self._gravities]
        return tilts.index(min(tilts)) + 1, min(tilts) <= COCKED_DEGREES

    def save(self) -> None:
        with open(FILE + ".new", "w") as file:
            json.dump({"v": 1, "gravities": self._gravities}, file)
        os.rename(FILE + ".new", FILE)


def load() -> "Faces | None":
    try:
        with open(FILE) as file:
            gravities = [(float(x), float(y), float(z)) for x, y, z in json.load(file)["gravities"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Faces(gravities) if len(gravities) == 6 else None


class Calibration:
    """Takes the six faces in order. A face that was shown already, or a tilted die, is not taken."""

    def __init__(self) -> None:
        self._gravities: list[Vector] = []

    @property
    def wanted(self) -> int:
        return len(self._gravities) + 1

    def show(self, gravity: "Vector") -> "Faces | None":
        angles = [degrees_between(gravity, earlier) for earlier in self._gravities]
        if all(abs(angle - 90) < SQUARE_DEGREES or angle > 180 - SQUARE_DEGREES for angle in angles):
            self._gravities.append(gravity)
        return Faces(self._gravities) if len(self._gravities) == 6 else None
