"""Writes a net as ONNX, and reads it back for more training."""

import copy
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from vision.reader import crops
from vision.training import nets
from vision.writing import replacing

_HALF = ".half"


def export(name: str, net: nn.Module, folder: Path) -> None:
    shape = (64, 64) if name == "finder" else (crops.FRAMINGS[name].rows, crops.FRAMINGS[name].view)
    inputs = {"pictures": torch.zeros(2, *shape, 3, dtype=torch.uint8)}
    if name == "die":
        inputs["hints"] = torch.zeros(2, 3)
    results = ["maps"] if name == "finder" else ["values", "maps", "features"]
    axes = {key: {0: "batch"} for key in [*inputs, *results]}
    if name == "finder":
        axes["pictures"] |= {1: "height", 2: "width"}
        axes["maps"] |= {2: "rows", 3: "columns"}
    written = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the newer exporter would need onnxscript
        torch.onnx.export(
            nets.fold_norms(copy.deepcopy(net)),
            tuple(inputs.values()),
            written,
            input_names=list(inputs),
            output_names=results,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    _halve(model.graph)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / f"{name}.onnx") as file:
        file.write(model.SerializeToString())


def _halve(graph: onnx.GraphProto) -> None:
    """Stores weights in 16 bits; the runtime widens them once, as it loads."""
    for stored in graph.initializer:
        if stored.data_type == onnx.TensorProto.FLOAT:
            name = stored.name
            stored.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(stored).astype("f2"), name + _HALF))
            graph.node.insert(0, onnx.helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT))


def load(name: str, folder: Path) -> nn.Module:
    net = nets.fold_norms(nets.build(name))
    stored = onnx.load(folder / f"{name}.onnx").graph.initializer
    arrays = {each.name.removesuffix(_HALF): onnx.numpy_helper.to_array(each).astype(np.float32) for each in stored}
    for key, weight in net.state_dict().items():
        weight[: len(arrays[key])] = torch.from_numpy(arrays[key])  # a die net of format 1 has one output fewer
    return net.requires_grad_()
