"""One network in training: its steps, its checkpoint and its ONNX file."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from scripts.train.architectures import Mapper, build
from scripts.train.half import halve
from scripts.train.muon import Optimizer
from scripts.train.pool import Pool
from scripts.train.resume import load_onnx

_WARM_UP, _RECENT, _COOLING = 300, 100, 0.8
"""In steps; and the share of a run in which the rate falls to nothing."""
_FEWEST_FOR_STATISTICS = 8
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Lesson:
    network: str
    pool: str
    loss: Callable[[nn.Module, dict[str, Tensor]], Tensor]
    batch: int
    rate: float
    shape: tuple[int, ...]
    """Of one input."""


class Course:
    def __init__(self, lesson: Lesson, pool: Pool, start: Path | None) -> None:
        """It goes on from the ONNX file `start`, if there is one."""
        self._lesson, self._pool, self.model = lesson, pool, build(lesson.network)
        for module in self.model.modules():
            if isinstance(module, nn.Conv2d):
                module.weight.data = module.weight.data.contiguous(
                    memory_format=torch.channels_last
                )
        if start:
            load_onnx(
                self.model, start, lambda: lesson.loss(self.model, pool.draw(8 * lesson.batch))
            )
        if start and lesson.batch < _FEWEST_FOR_STATISTICS:
            # It would learn to lean on each picture's own statistics, which it lacks in use.
            self.model.eval()
        self._optimizer, self.steps, self.loss = Optimizer(self.model), 0, 0.0

    def step(self, progress: float) -> None:
        """`progress` goes from 0 to 1."""
        lesson, self.steps = self._lesson, self.steps + 1
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            loss = lesson.loss(self.model, self._pool.draw(lesson.batch))
        self.model.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), 5)
        self._optimizer.step(lesson.rate * min(self.steps / _WARM_UP, 1, (1 - progress) / _COOLING))
        self.loss += (loss.item() - self.loss) / min(self.steps, _RECENT)

    def export(self, path: Path) -> None:
        model, part = deepcopy(self.model).eval(), path.with_suffix(".part")
        free = {1: "height", 2: "width"} if isinstance(model, Mapper) else {0: "batch"}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                model,
                (torch.zeros(1, *self._lesson.shape, dtype=torch.uint8),),
                part,
                input_names=["bgr"],
                output_names=["output"],
                dynamic_axes={"bgr": free},
                opset_version=17,
                dynamo=False,
            )
        halve(part)
        part.replace(path)
