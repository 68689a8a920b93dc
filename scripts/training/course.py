"""One network in training: its steps, its checkpoint and its ONNX file."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from scripts.training.half import halve
from scripts.training.muon import Optimizer
from scripts.training.networks import Mapper, build
from scripts.training.pool import Pool
from scripts.training.resume import load_onnx

_WARM_UP, _SMALLER_BATCH, _SMALLER_RATE = 300, 16, 2.5


@dataclass(frozen=True)
class Lesson:
    network: str
    pool: str
    loss: Callable[[nn.Module, dict[str, Tensor]], Tensor]
    batch: int
    rate: float
    """Both are for a GPU. A processor takes smaller ones."""
    shape: tuple[int, ...]
    """Of one input."""


class Course:
    def __init__(self, lesson: Lesson, pool: Pool, start: Path | None) -> None:
        """It goes on from the ONNX file `start`, if there is one."""
        self._lesson, self._pool, self._device = lesson, pool, torch.get_default_device()
        is_gpu = self._device.type == "cuda"
        self._batch = lesson.batch // (1 if is_gpu else _SMALLER_BATCH)
        self._rate = lesson.rate / (1 if is_gpu else _SMALLER_RATE)
        self.model = build(lesson.network).to(self._device)
        for module in self.model.modules():
            if isinstance(module, nn.Conv2d):
                module.weight.data = module.weight.data.contiguous(
                    memory_format=torch.channels_last
                )
        if start:
            load_onnx(self.model, start, lambda: lesson.loss(self.model, pool.draw(self._batch)))
        self._optimizer, self.steps, self.loss = Optimizer(self.model), 0, torch.zeros(())
        self._step = _recorded(self._learn) if is_gpu else self._learn

    def step(self, progress: float) -> None:
        """`progress` goes from 0 to 1."""
        self.steps += 1
        share = min(self.steps / _WARM_UP, 1, max(1 - progress, 0) / 0.8 + 0.003)
        self._optimizer.rate.fill_(self._rate * share)
        self._step()

    def _learn(self) -> None:
        kind = self._device.type
        is_quick = kind == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        with torch.autocast(kind, torch.bfloat16, enabled=is_quick, cache_enabled=False):
            loss = self._lesson.loss(self.model, self._pool.draw(self._batch))
        self.model.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), 5)
        self._optimizer.step()
        self.loss.lerp_(loss.detach(), 0.01)

    def export(self, path: Path) -> None:
        model, part = deepcopy(self.model).cpu().eval(), path.with_suffix(".part")
        free = {1: "height", 2: "width"} if isinstance(model, Mapper) else {0: "batch"}
        free |= {1: "frames"} if self._lesson.network == "landings" else {}
        with warnings.catch_warnings(action="ignore"), torch.device("cpu"):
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


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """Such small networks would keep a GPU waiting for Python, so one step is replayed."""
    with torch.Stream("cuda") as aside:
        aside.wait_stream(torch.cuda.default_stream())
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        step()
    return graph.replay
