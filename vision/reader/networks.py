"""Loads and runs a set of models."""

import json
import os
from pathlib import Path

import numpy as np
import onnxruntime

from vision.arrays import Array
from vision.reader import outputs

SHIPPED = Path(__file__).parents[1] / "models"
CALIBRATION = "calibration.json"
FORMAT = 1


class ModelError(ValueError):
    """A folder of models cannot be used; the message says why."""


class Networks:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("DOUBLEDICE_MODELS") or SHIPPED)
        names = [*(f"{net}.onnx" for net in outputs.NETS), CALIBRATION]
        if missing := [name for name in names if not (self.folder / name).is_file()]:
            raise ModelError(f"{self.folder} is not a folder of dice models: it lacks {', '.join(missing)}.")
        self.calibration = _calibration(self.folder / CALIBRATION)
        self._sessions = {net: _session(self.folder / f"{net}.onnx") for net in outputs.NETS}

    def run(self, net: str, pictures: Array | list[Array], **others: Array) -> list[Array]:
        results = list(self._sessions[net].run(None, {"pictures": np.asarray(pictures), **others}))
        if net == "die" and results[0].shape[1] < outputs.DIE_WIDTH:
            results[0] = np.pad(results[0], ((0, 0), (0, 1)), constant_values=-30)
        return results


def _calibration(path: Path) -> dict[str, tuple[float, float]]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        version, curves = stored["format"], {kind: (float(a), float(b)) for kind, (a, b) in stored["kinds"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    if version != FORMAT:
        raise ModelError(f"{path} has format {version}, and this release of doubledice reads format {FORMAT}.")
    return curves


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the reader runs dice side by side instead, which a busy machine stalls less
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise ModelError(f"{path} is not a usable ONNX model: {error}") from error
