"""Store a network's weights in half precision. It still computes in single, on any runtime."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

HALF = ".half"
_FEWEST = 1000


def halve(path: Path) -> None:
    """Each large tensor is followed by a cast, which onnxruntime folds as it loads the file."""
    model = onnx.load(path, format="protobuf")
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= _FEWEST:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), name + HALF))
            cast = helper.make_node("Cast", [name + HALF], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    path.write_bytes(model.SerializeToString())
