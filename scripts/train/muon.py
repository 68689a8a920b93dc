"""Muon, for convolutions and in float32. PyTorch's own takes only matrices, and works in
bfloat16, which crawls on a processor that lacks it."""

import torch
from torch import Tensor, nn

_MOMENTUM, _DECAY = 0.9, 0.05
_NEWTON_SCHULZ, _ROUNDS = (3.4445, -4.775, 2.0315), 3


class Optimizer:
    """Muon for the hidden layers' weights, and AdamW for the rest."""

    def __init__(self, model: nn.Module) -> None:
        first, *self._hidden, last = (each for each in model.parameters() if each.ndim > 1)
        self._momenta = [torch.zeros_like(_matrix(weights.data)) for weights in self._hidden]
        rest = [first, last, *(each for each in model.parameters() if each.ndim == 1)]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def step(self, rate: float) -> None:
        for weights, momentum in zip(self._hidden, self._momenta, strict=True):
            if weights.grad is not None:
                slope = _matrix(weights.grad)
                way = _orthogonal(slope.lerp(momentum.lerp_(slope, 1 - _MOMENTUM), _MOMENTUM))
                # As large a step as AdamW's.
                step = 0.2 * rate * max(way.shape) ** 0.5
                _matrix(weights.data).mul_(1 - rate * _DECAY).sub_(way, alpha=step)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    # The rounds work on the small Gram matrix, and touch the wide one only once.
    gram = matrix @ matrix.T
    size = (gram @ gram).norm() ** 0.25 + 1e-12
    gram, whole = gram / size**2, torch.eye(len(gram)) / size
    a, b, c = _NEWTON_SCHULZ
    for _ in range(_ROUNDS):
        step = torch.addmm(gram, gram, gram, beta=b, alpha=c)
        step.diagonal().add_(a)
        gram, whole = step @ gram @ step, step @ whole
    orthogonal: Tensor = whole @ matrix
    return orthogonal


def _matrix(weights: Tensor) -> Tensor:
    """A view with a row for each output. Convolutions must be stored channels last."""
    return weights.permute(0, 2, 3, 1).view(len(weights), -1) if weights.ndim == 4 else weights
