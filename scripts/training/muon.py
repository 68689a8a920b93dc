"""PyTorch's Muon takes only matrices, so it is given the convolutions flattened."""

import torch
from torch import Tensor, nn

_MOMENTUM, _DECAY = 0.9, 0.05


class Optimizer:
    """Muon for the hidden layers' weights, and AdamW for the rest."""

    def __init__(self, model: nn.Module) -> None:
        first, *self._hidden, last = (each for each in model.parameters() if each.ndim > 1)
        # Muon steps these views, and so the weights whose memory they share.
        self._matrices = [_matrix(weights.data) for weights in self._hidden]
        rest = [first, last, *(each for each in model.parameters() if each.ndim == 1)]
        self.parts: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(
                self._matrices,
                momentum=_MOMENTUM,
                weight_decay=_DECAY,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        )

    def step(self, rate: float) -> None:
        for matrix, weights in zip(self._matrices, self._hidden, strict=True):
            matrix.grad = None if weights.grad is None else _matrix(weights.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _matrix(weights: Tensor) -> Tensor:
    """A view with a row for each output. Convolutions must be stored channels last."""
    return weights.permute(0, 2, 3, 1).view(len(weights), -1) if weights.ndim == 4 else weights
