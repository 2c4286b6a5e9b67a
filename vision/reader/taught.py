"""What an owner has taught the reader about their own dice, and its file.

The nets stay as they are. A lesson shifts a net's answer by how much the view resembles ones that the owner labelled,
so its effect fades on dice that look like none of theirs.
"""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vision.arrays import Array
from vision.reader import outputs
from vision.writing import replacing

FILE = "lesson.npz"
FORMAT = 1


def directions(features: Array) -> Array:
    """A net's features as unit vectors. The root keeps a few strong features from drowning the rest."""
    roots = np.sign(features) * np.sqrt(np.abs(features))
    return np.asarray(roots / (np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class Memory:
    """What one net was taught."""

    anchors: Array
    """The directions of labelled views."""
    reach: float
    """How fast resemblance falls with distance from an anchor."""
    shifts: Array
    """For each anchor, what a view just like it adds to the net's outputs."""

    def resemblance(self, features: Array) -> Array:
        return np.asarray(np.exp((directions(features) @ self.anchors.T - 1) / self.reach))


@dataclass(frozen=True)
class Lesson:
    models: str = ""
    """The fingerprint of the nets that it was learned with. It means nothing to others."""
    memories: dict[str, Memory] = field(default_factory=dict)
    spans: tuple[float, float] = (0, 0)
    """The least and the greatest span of the dice, as shares of a picture's shorter side."""

    def save(self, folder: Path) -> None:
        arrays = {
            f"{net}.{name}": np.asarray(value, np.float32)
            for net, memory in self.memories.items()
            for name, value in vars(memory).items()
        }
        with replacing(folder / FILE) as file:
            np.savez(file, allow_pickle=False, format=FORMAT, models=self.models, spans=self.spans, **arrays)

    @classmethod
    def load(cls, folder: Path) -> "Lesson":
        """Raises ValueError if the file is damaged."""
        try:
            with np.load(folder / FILE) as stored:
                if stored["format"] != FORMAT:
                    raise ValueError(f"it has format {stored['format']}, which a later release wrote")
                memories = {
                    net: Memory(stored[f"{net}.anchors"], float(stored[f"{net}.reach"]), stored[f"{net}.shifts"])
                    for net in outputs.NETS
                    if f"{net}.anchors" in stored
                }
                return cls(str(stored["models"]), memories, (float(stored["spans"][0]), float(stored["spans"][1])))
        except FileNotFoundError:
            return cls()
        except (OSError, EOFError, LookupError, TypeError, RuntimeError, zipfile.BadZipFile) as error:
            raise ValueError(error) from error
