"""Average a network with the one that it went on from.

Going on from few scenes forgets some of what many taught. Halfway reads better than either end.
"""

from pathlib import Path

import onnx
from onnx import numpy_helper

from scripts.training.half import HALF
from scripts.training.resume import LAYERS


def blend(tuned: Path, start: Path, out: Path) -> None:
    model = onnx.load(tuned)
    for tensor, other in zip(_weights(model), _weights(onnx.load(start)), strict=True):
        values = numpy_helper.to_array(tensor)
        mean = (values.astype(float) + numpy_helper.to_array(other)) / 2
        tensor.CopyFrom(numpy_helper.from_array(mean.astype(values.dtype), tensor.name))
    onnx.save(model, out)


def _weights(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    stored = {each.name.removesuffix(HALF): each for each in model.graph.initializer}
    nodes = (node for node in model.graph.node if node.op_type in LAYERS)
    return [stored[name] for node in nodes for name in node.input[1:]]
