"""Train one network, with checkpoints, and write it as ONNX."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.crops import DIE_CROP, PIECE_CROP, TILE_CROP
from paniclab_vision.vision.hand_crops import CLOSE_UP, LONG, WIDE
from scripts.training.die_reader import DieReader, load_pretrained
from scripts.training.half import halve
from scripts.training.hand_lessons import HandLessons, touch_loss
from scripts.training.landing_lessons import landing_loss
from scripts.training.lessons import PATCH, die_loss, finder_loss, reader_loss
from scripts.training.muon import Optimizer
from scripts.training.networks import Mapper, build
from scripts.training.resume import load_onnx
from scripts.training.shards import read_shards

_CHECKPOINT_STEPS = 1000
_INPUTS = {
    "finder": (PATCH, PATCH, 3),
    "tiles": (TILE_CROP, TILE_CROP, 3),
    "pieces": (PIECE_CROP, PIECE_CROP, 3),
    "dice": (DIE_CROP, DIE_CROP, 3),
    "arms": (PATCH // 2, PATCH // 2, 9),
    "hands": (WIDE, LONG, 9),
    "touches": (CLOSE_UP, CLOSE_UP, 12),
    "landings": (20, labels.SIGNS),
}

Lesson = Callable[[Generator, nn.Module, dict[str, Array]], Tensor]


def fit(
    network: str, shards: list[Path], steps: int, rate: float, folder: Path, start: Path | None
) -> None:
    """Go on from the checkpoint in `folder`, else from the ONNX file in `start`, if any."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    model = DieReader() if network == "dice" else build(network)
    for module in model.modules():
        if isinstance(module, nn.Conv2d):
            module.weight.data = module.weight.data.contiguous(memory_format=torch.channels_last)
    optimizer = Optimizer(model)
    checkpoint, done = folder / f"{network}.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimizer.adam.load_state_dict(saved["adam"])
        done = saved["step"]
    data = read_shards(shards) if done < steps else {}
    lessons: dict[str, Lesson] = {
        "finder": finder_loss,
        "dice": die_loss,
        "arms": HandLessons().finder_loss,
        "hands": HandLessons().reader_loss,
        "touches": touch_loss,
        "landings": landing_loss,
    }
    lesson = lessons.get(network, reader_loss)
    rng, losses, began = np.random.default_rng([done, steps]), [], time.monotonic()
    if network == "dice" and not done:
        load_pretrained(model)
    elif start and not done:
        load_onnx(model, start / f"{network}.onnx", lambda: lesson(rng, model, data))
    has_bfloat = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for step in range(done + 1, steps + 1):
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat):
            loss = lesson(rng, model, data)
        model.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimizer.step(rate * min(step / 200, 1, (steps - step) / (0.8 * steps) + 0.005))
        losses.append(loss.item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            state = {"model": model.state_dict(), "adam": optimizer.adam.state_dict(), "step": step}
            torch.save(state, unfinished := checkpoint.with_suffix(".part"))
            unfinished.replace(checkpoint)
            _export(network, model, folder)
            minutes = (time.monotonic() - began) / 60
            print(
                f"{folder.name} {network}: step {step}/{steps}, "
                f"loss {np.mean(losses):.4f}, {minutes:.1f} min",
                flush=True,
            )
            losses = []


def _export(network: str, model: nn.Module, folder: Path) -> None:
    free = {1: "height", 2: "width"} if isinstance(model, Mapper) else {0: "batch"}
    free |= {1: "frames"} if network == "landings" else {}
    part = folder / f"{network}.onnx.part"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(),
            (torch.zeros(1, *_INPUTS[network], dtype=torch.uint8),),
            part,
            input_names=["bgr"],
            output_names=["output"],
            dynamic_axes={"bgr": free},
            opset_version=17,
            dynamo=False,
        )
    halve(part)
    part.replace(part.with_suffix(""))
    model.train()
