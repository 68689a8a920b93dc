"""One training step of the readers of tiles, pieces and dice: a batch, and its loss."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.crops import DIE_CROP, DIE_PIXELS
from scripts.training.die_crops import PLAY
from scripts.training.staging import NO_POSE
from scripts.training.variation import either, jogged, recolored, some, windows, worsened

_DOUBT, _OWN_DECK = 0.001, 0.7


def tile_loss(model: nn.Module, batch: dict[str, Tensor], *, leaves_out: bool = False) -> Tensor:
    """If it `leaves_out` some boxes, their tiles teach it nothing."""
    crops, (names, poses), count = batch["image"], batch["label"].T, len(batch["image"])
    if leaves_out:
        # Even unscored, they would shape the batch norms.
        kept = torch.cummax(torch.arange(count) * ~batch["is_left_out"], 0)[0]
        kept = torch.maximum(kept, (~batch["is_left_out"]).int().argmax())
        crops, names, poses = crops[kept], names[kept], poses[kept]
    quarter, half, mirrored = (some(0.5, count) for _ in range(3))
    crops = either(quarter, crops.transpose(1, 2).flip(2), crops)
    crops = either(half, crops.flip(1, 2), crops)
    tops = poses + quarter + 2 * half
    tops = torch.where(poses == NO_POSE, poses, torch.where(mirrored, 4 + -tops % 4, tops % 4))
    logits = model(recolored(either(mirrored, crops.flip(2), crops))).float()
    named = functional.cross_entropy(logits[:, : -labels.POSES], names, label_smoothing=_DOUBT)
    return named + 0.5 * functional.cross_entropy(
        logits[:, -labels.POSES :], tops, ignore_index=NO_POSE, label_smoothing=_DOUBT
    )


def piece_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    crops = either(some(0.5, len(batch["image"])), batch["image"].flip(2), batch["image"])
    crops = recolored(crops)
    logits = model(worsened(either(some(0.5, len(crops)), jogged(crops), crops))).float()
    return _named(logits, batch["label"][:, 0])


def die_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    count, truth = len(batch["image"]), batch["label"]
    shifts, mirrored = torch.randint(2 * PLAY + 1, (count, 2)), some(0.5, count)
    crops, ways = windows(batch["image"], shifts, DIE_CROP), batch["way"].float()
    ways = ways - (shifts - PLAY) / DIE_PIXELS
    ways[:, 0] *= 1 - 2 * mirrored
    read = model(worsened(recolored(either(mirrored, crops.flip(2), crops)))).float()
    misses = (read[:, labels.TO_THE_TOP] - ways).abs().sum(1)
    placed: Tensor = (misses * (truth != labels.DICE.index("nothing"))).mean()
    return _named(read[:, : len(labels.DICE)], truth) + 0.7 * placed


def _named(logits: Tensor, truth: Tensor) -> Tensor:
    """The ring tells the deck, so a face must above all be told from those of its own."""
    among_own = functional.cross_entropy(logits - _foreign(logits.shape[1])[truth], truth)
    among_all = functional.cross_entropy(logits, truth, label_smoothing=_DOUBT)
    return _OWN_DECK * among_own + (1 - _OWN_DECK) * among_all


@cache
def _foreign(names: int) -> Tensor:
    """For each label, what rules out the other deck's faces."""
    box, kit = (torch.tensor(kinds.any(axis=0)) for kinds in labels.DIE_KINDS.values())
    is_foreign = box[:, None] & kit
    return functional.pad(30.0 * (is_foreign | is_foreign.T), (0, names - len(box)) * 2)
