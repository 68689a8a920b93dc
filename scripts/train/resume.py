"""Go on training from an ONNX file."""

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from scripts.train.half import HALF

_LAYERS = ("Conv", "MatMul", "BatchNormalization", "Gemm")
_USUAL_WEIGHT = 0.06


def load_onnx(model: nn.Module, path: Path, run_a_batch: Callable[[], object]) -> None:
    """Exporting folded each batch norm into its convolution; a batch's statistics part them."""
    graph = onnx.load(path).graph
    stored = {
        each.name.removesuffix(HALF): torch.tensor(numpy_helper.to_array(each)).float()
        for each in graph.initializer
    }
    layers = [module for module in model.modules() if list(module.parameters(recurse=False))]
    hooks = []
    for node in graph.node:
        if node.op_type not in _LAYERS or node.input[1] not in stored:
            continue
        layer = layers.pop(0)
        weights, *more = (stored[name] for name in node.input if name in stored)
        own = next(layer.parameters()).data
        if node.op_type == "MatMul":
            own.copy_(weights.T)
        elif node.op_type == "Conv" and more and getattr(layer, "bias", None) is None:
            sizes = weights.square().mean((1, 2, 3)).sqrt() / _USUAL_WEIGHT + 1e-12
            own.copy_(weights / sizes[:, None, None, None])
            hooks.append(layers.pop(0).register_forward_pre_hook(_undoing(sizes, more[0])))
        else:
            for target, source in zip(layer.state_dict().values(), (weights, *more), strict=False):
                _fill(target, source)
    # The bias after a MatMul is a node of its own, which has kept its name.
    for name, target in model.state_dict().items():
        if name in stored:
            _fill(target, stored[name])
    model.eval()
    with torch.no_grad():
        run_a_batch()
    model.train()
    for hook in hooks:
        hook.remove()


def _fill(target: Tensor, source: Tensor) -> None:
    """A last layer may have gained outputs, which start from nothing."""
    if target.shape == source.shape:
        target.copy_(source)
    else:
        target.zero_()[: len(source)] = source


def _undoing(sizes: Tensor, bias: Tensor) -> Callable[[nn.Module, tuple[Tensor]], None]:
    def set_norm(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        mean, variance = inputs[0].mean((0, 2, 3)), inputs[0].var((0, 2, 3))
        values = (sizes * (variance + 1e-5).sqrt(), bias + sizes * mean, mean, variance)
        for target, value in zip(norm.state_dict().values(), values, strict=False):
            target.copy_(value)

    return set_norm
