"""Loads and runs a set of models."""

import copy
import hashlib
import os
from pathlib import Path

import numpy as np
import onnxruntime

from vision.arrays import Array
from vision.reader import calibration, outputs
from vision.reader.calibration import Calibration
from vision.reader.taught import Lesson

SHIPPED = Path(__file__).parents[1] / "models"
FILES = (*(f"{net}.onnx" for net in outputs.NETS), calibration.FILE)


class ModelError(ValueError):
    """A folder of models cannot be used; the message says why."""


class Networks:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("DOUBLEDICE_MODELS") or SHIPPED)
        if missing := [name for name in FILES if not (self.folder / name).is_file()]:
            raise ModelError(f"{self.folder} is not a folder of dice models: it lacks {', '.join(missing)}.")
        try:
            self.calibration = Calibration.load(self.folder)
        except ValueError as error:
            raise ModelError(f"{self.folder / calibration.FILE} {error}") from error
        self._sessions = {net: _session(self.folder / f"{net}.onnx") for net in outputs.NETS}
        weights = b"".join((self.folder / f"{net}.onnx").read_bytes() for net in outputs.NETS)
        self.fingerprint = hashlib.sha256(weights).hexdigest()
        self.lesson = Lesson()

    def taught(self, lesson: Lesson) -> "Networks":
        """The same nets with that lesson, if it was learned with them."""
        other = copy.copy(self)
        other.lesson = lesson if lesson.models == self.fingerprint else Lesson()
        return other

    def find(self, picture: Array) -> Array:
        return np.asarray(self._sessions["finder"].run(None, {"pictures": picture[None]})[0][0])

    def run(self, net: str, pictures: Array | list[Array], **others: Array) -> tuple[Array, Array, Array]:
        """Values, maps and features. Models of format 1 give no features, so their values serve."""
        values, maps, *rest = self._sessions[net].run(None, {"pictures": np.asarray(pictures), **others})
        features = rest[0] if rest else values
        if net == "die":
            absent = np.full((len(values), outputs.TAUGHT_DIE_WIDTH - values.shape[1]), outputs.NEVER, np.float32)
            values = np.hstack([values, absent])
        if memory := self.lesson.memories.get(net):
            values = values + memory.resemblance(features) @ memory.shifts
        return values, maps, features


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the reader runs dice side by side instead, which a busy machine stalls less
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise ModelError(f"{path} is not a usable ONNX model: {error}") from error
